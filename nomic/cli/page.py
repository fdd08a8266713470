"""Write a replay as a web page."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import nomic
from nomic.game.page import replay_page
from nomic.model.verdict import unreadable
from nomic.storage.files import failed, replace_file


def write_page(result: nomic.Replay, summary: str, file: str, out: str) -> None:
    path = _destination(file, out)
    replace_file(path, replay_page(result, "A game" if file == "-" else Path(file).name, summary).encode())


def _destination(file: str, out: str) -> Path:
    """Where the page goes: over nothing, or an earlier page, but never over a record."""
    hint = "Give the page a name of its own, such as game.html."
    if out in ("", "-"):
        raise unreadable("--html needs the name of a file.", hint)
    try:
        path = Path(out).resolve()
        if not path.exists():
            return path
        if _is_record(path, file):
            raise unreadable(f"{out} is the record itself, and is left as it is.", hint)
        if not path.is_file():
            raise unreadable(f"{out} is not an ordinary file.", hint)
        with path.open("rb") as existing:
            start = existing.read(100).strip().lower()
    except (OSError, ValueError, RuntimeError) as error:
        raise failed("write", out, error) from None
    if start and not start.startswith(b"<!doctype html") and path.suffix.lower() not in (".html", ".htm"):
        raise unreadable(f"{out} is not a web page, and is left as it is.", hint)
    return path


def _is_record(path: Path, file: str) -> bool:
    with suppress(OSError, ValueError, AttributeError):
        return os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno()) if file == "-" else Path(file).stat())
    return False
