"""Write a replay as a web page."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import nomic
from nomic.model.verdict import unreadable
from nomic.records.gsd import HEADING, TURNS
from nomic.storage.files import failed, replace_file
from nomic.views.page import Position, Step, replay_page


def write_page(result: nomic.Replay, summary: str, file: str, out: str) -> None:
    path = _destination(file, out)
    game = result.game
    title = (game.title if game else "") or ("A game" if file == "-" else Path(file).name)
    replace_file(path, replay_page(title, summary, list(_steps(result))).encode())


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


def _position(game: nomic.Game) -> Position:
    sections = [section for section in game.sections(with_position=False) if section.title != TURNS]
    sections.sort(key=lambda section: section.title == HEADING)
    try:
        return Position(sections, game.scene())
    except nomic.Refusal:
        return Position(sections, None)


def _steps(result: nomic.Replay) -> Iterator[Step]:
    """The start, and then each ruling with the position that it left."""
    game = result.game
    if not game or game.is_fragment:
        yield from (Step(ruling, None) for ruling in result.rulings)
        return
    positions = map(_position, game.history())
    position = next(positions)
    yield Step(None, position)
    played = {turn.number for turn in game.turns}
    for ruling in result.rulings:
        if ruling.number in played:
            position = next(positions)
        yield Step(ruling, position)
