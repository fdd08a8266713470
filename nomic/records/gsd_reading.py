"""Read a plain GSD back, even from inside an email. Its Position is a record, and its tables must agree with that."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from attrs import evolve

from nomic.model import limits
from nomic.model.names import fold_space, plain_marks
from nomic.model.verdict import Outcome, Problem, Refusal
from nomic.notation.margins import plain_line_ends, without_margin
from nomic.records.gsd import END, HEADING, POSITION, TURNS, document
from nomic.records.replay import Run, run_record
from nomic.records.so_far import GameSoFar, refused
from nomic.views.plain import plain_document

_MARGIN = r"(?:[^\S\n]|>)*+"
_HEADING = re.compile(rf"(?m)^({_MARGIN}){HEADING}[^\S\n]*$")


class Found(NamedTuple):
    """One GSD in a text: where it starts and ends, how deeply it is quoted, and whether its last line is there."""

    start: int
    end: int
    depth: int
    whole: bool


def documents_in(text: str) -> Iterator[Found]:
    at = 0
    while heading := _HEADING.search(text, at):
        depth = heading[1].count(">")
        # A wrapped Note is indented further than the heading, so it cannot pass for the last line.
        last = re.compile(rf"(?m)^[> \t\u00a0]{{0,{len(heading[1]) + 1}}}{re.escape(END)}").search(text, heading.end())
        at = last.end() if last else len(text)
        yield Found(heading.start(), at, depth, bool(last))


def _plainly_quoted(text: str) -> str:
    """Some mail clients put the writer's initials before the `>`."""
    return re.sub(r"(?m)^[^\S\n]{0,8}\w{1,8}>", ">", plain_line_ends(text))


def is_document(text: str) -> bool:
    """Whether this is a GSD rather than a record, in which a Note might quote one."""
    heading = _HEADING.search(text := _plainly_quoted(text)) if HEADING in text else None
    if not heading:
        return False
    above = text[: heading.start()]
    return above.rfind("{") <= above.rfind("}") and not re.search(r"(?im)^@(?:players|variants|edition)\b", above)


def run_document(text: str) -> Run:
    try:
        first, lines = _newest(_plainly_quoted(text))
        position = _title_at(lines, POSITION, first)
        turns = _title_at(lines[:position], TURNS, first, position)
        directives = _as_directives(lines[position + 1 : -1])
        body = "".join(f"{line}\n" for line in directives if line)
        run = run_record("\n" * (first + position) + "\n".join(directives))
        if run.rulings or not run.so_far:
            stray = _fault("The Position may hold only directives.", first + position, POSITION)
            return Run(None, tuple(ruling for ruling in run.rulings if not ruling) or (refused(stray),))
        _compare(lines[:turns], first, run.so_far)
    except Refusal as refusal:
        return Run(None, (refused(refusal),))
    earlier = "".join(f"# {line}\n" for line in lines[turns + 1 : position] if line.strip("- "))
    return evolve(run, text=earlier + body)


def _as_directives(lines: Sequence[str]) -> list[str]:
    """Each directive whole on its first line, however it was wrapped. The others are left blank, to keep the count."""
    directives, last = [""] * len(lines), None
    for index, line in enumerate(lines):
        if line.startswith("@"):
            directives[last := index] = line
        elif last is not None and line and len(directives[last]) <= limits.PLAY_BYTES:
            directives[last] += f" {line.strip()}"
    return directives


def _fault(message: str, line: int, source: str, hint: str = "", column: int = 1, width: int = 0) -> Refusal:
    problem = Problem(message, hint, line=line, column=column, width=width or len(source), source=source)
    return Refusal(Outcome.UNREADABLE, problem)


def _newest(text: str) -> tuple[int, list[str]]:
    """The least quoted GSD: the number of its first line, and its lines."""
    newest: Found | None = None
    for found in documents_in(text):
        if newest and found.depth == newest.depth and _gist(text[slice(*found[:2])]) != _gist(text[slice(*newest[:2])]):
            line = text.count("\n", 0, found.start) + 1
            raise _fault("This is a second GSD, and it differs from the first.", line, HEADING, "Keep just one.")
        newest = newest if newest and newest.depth <= found.depth else found
    assert newest
    first = text.count("\n", 0, newest.start) + 1
    if not newest.whole:
        raise _fault("This GSD is cut short.", first, HEADING, f'Copy it down to the line "{END}"')
    if text.count("\n", newest.start, newest.end) > 4 * limits.ENTRIES:
        raise _fault(f"A GSD may have {4 * limits.ENTRIES:,} lines.", first, HEADING)
    return first, [line.rstrip() for line in without_margin(text[newest.start : newest.end]).split("\n")]


def _title_at(lines: Sequence[str], title: str, first: int, default: int | None = None) -> int:
    for index, line in enumerate(lines):
        if line == title and re.fullmatch("-+", plain_marks(next(filter(None, lines[index + 1 : index + 4]), ""))):
            return index
    if default is None:
        raise _fault(f"This GSD has no {title}.", first, HEADING, "Only the plain GSD can be read back.")
    return default


def _gist(text: str) -> str:
    """What a line says, however it was spaced, wrapped or boxed."""
    return re.sub(r"[-+]{2,}|\s", "", unicodedata.normalize("NFC", plain_marks(text)))


def _compare(given: Sequence[str], first: int, so_far: GameSoFar) -> None:
    """Refuse at the first line whose words are not those that the Position gives."""
    due = plain_document(document(so_far, (), with_position=False)).split("\n")
    owners = [line for line in due for _ in _gist(line)]
    expected, at = "".join(map(_gist, due)), 0
    for number, line in enumerate([*given, "\0"], first):
        gist = _gist(line)
        if not expected.startswith(gist, at) and (line != "\0" or at < len(expected)):
            same = next(index for index, mark in enumerate(gist) if expected[at + index : at + index + 1] != mark)
            column = next((n for n in range(1, min(len(line), 200) + 1) if len(_gist(line[:n])) > same), 1)
            surplus = at + same == len(owners) or (same and owners[at + same] is not owners[at + same - 1])
            wanted = "nothing more" if surplus else f'"{fold_space(owners[at + same])}"'
            message = f"This GSD disagrees with itself: here its Position gives {wanted}."
            hint = "Change the table and the Position alike. The Position's lines alone also make a record."
            raise _fault(message, number, line.strip("\0"), hint, column, 1)
        at += len(gist)
