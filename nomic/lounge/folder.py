"""Which folders are Lounges, and which records are their games."""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import nomic
from nomic.game.record_file import LOUNGE_FILE
from nomic.model.verdict import Refusal, unreadable
from nomic.storage.files import as_text, file_stamp, read_bytes, read_file, replace_private_file

T = TypeVar("T")
FILE = LOUNGE_FILE
_TOP_BYTES = 1024
_IS_A_LOUNGE = re.compile(r"(?im)(?:^|\r)@lounge(?![\w-])")
_MARK = re.compile(r"(?m)(?:^|\r)@lounge-game +([\w-]+\.mn)(?: +([0-9]{1,9}) +(\w+))?")


class Mark(NamedTuple):
    """A game's last `@lounge-game`: its file's name, how many of the Lounge's Notices it has had, and their digest.

    With no number, it is taken to have had them all.
    """

    file: str
    had: int | None
    digest: str

    def __str__(self) -> str:
        return f"@lounge-game {self.file} {self.had} {self.digest}"


def mark_in(text: str) -> Mark | None:
    found = _MARK.findall(text)
    if not found:
        return None
    file, had, digest = found[-1]
    return Mark(file, int(had) if had else None, digest)


def set_up_of(text: str) -> str:
    """What the Lounge wrote as it started a game."""
    found = _MARK.search(text)
    return text[: found.start()] if found else ""


def _is_a_lounge(record: Path) -> bool:
    """`@lounge` is near the top, so years of votes are read only if a long preamble hides it."""
    if not record.is_file():
        return False
    with record.open("rb") as file:
        top = as_text(file.read(_TOP_BYTES)) or ""
    return bool(_IS_A_LOUNGE.search(top) or _IS_A_LOUNGE.search(read_file(record).text))


def lounge_of(path: Path) -> Path | None:
    """The folder of the Lounge that this folder is, or that this record belongs to."""
    with suppress(Refusal, OSError, ValueError, RuntimeError):
        real = path.resolve()
        folder = real if real.is_dir() else real.parent
        if _is_a_lounge(folder / FILE) and (real in (folder, folder / FILE) or mark_in(read_file(real).text)):
            return folder
    return None


def open_lounge(path: Path) -> Path:
    if not (folder := lounge_of(path)):
        raise unreadable(f"{path} is not a Lounge.", f"Start one: nomic lounge new {path} Rushton Garden")
    return folder


def stamp_of(path: Path) -> list[int]:
    """A file's stamp as a cache holds it."""
    return list(file_stamp(path) or ())


def game_files(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        names = [entry.name for entry in entries if entry.name.endswith(".mn") and entry.is_file()]
    return sorted(name for name in names if name != FILE and not name.startswith(".") and name.isprintable())


def read_cache(path: Path, read: Callable[[Any], T]) -> T | None:
    """A cache holds nothing that is not in the records, so one that cannot be used is passed over."""
    with suppress(Refusal, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        kept = json.loads(read_bytes(path))
        if kept["version"] == nomic.__version__:
            return read(kept["data"])
    return None


def write_cache(path: Path, data: object) -> None:
    with suppress(Refusal):
        replace_private_file(path, json.dumps({"version": nomic.__version__, "data": data}, default=str).encode())
