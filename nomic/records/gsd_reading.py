"""Read a GSD back, even from inside an email. Its Position is a record, and its tables must agree with that."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from attrs import evolve

from nomic.model import limits
from nomic.model.names import fold_space, plain_marks
from nomic.model.section import Section
from nomic.model.verdict import Refusal
from nomic.notation.margins import plain_line_ends
from nomic.records import long_words
from nomic.records.game_so_far import GameSoFar, refused
from nomic.records.gsd import DEADLINE, HEADING, POSITION, TURNS, document
from nomic.records.gsd_finding import fault, gist, lines_of, newest
from nomic.records.replay import Run, run_record
from nomic.records.steps import Asides
from nomic.views.plain import plain_document


def run_document(text: str, folder: Path | None = None) -> Run:
    try:
        text = plain_line_ends(text)
        found = newest(text)
        first = text.count("\n", 0, found.start) + 1
        if text.count("\n", found.start, found.end) > 4 * limits.ENTRIES:
            raise fault(f"A GSD may have {4 * limits.ENTRIES:,} lines.", first, HEADING)
        lines = lines_of(text, found)
        position = max(_titles(lines, POSITION), default=0)
        if not position:
            raise fault(f"This GSD has no {POSITION}.", first, HEADING, "Copy all that `nomic state` gives in a pipe.")
        turns = next(_titles(lines[:position], TURNS), position)
        directives = _as_directives(lines[position + 1 : -1])
        body = "".join(f"{line}\n" for line in directives if line)
        run = run_record("\n" * (first + position) + "\n".join(directives), folder)
        if run.rulings or not run.so_far:
            stray = fault("The Position may hold only directives.", first + position, POSITION)
            return Run(None, tuple(ruling for ruling in run.rulings if not ruling) or (refused(stray),))
        _compare(lines[:turns], first, _due(lines[:turns], run.so_far))
    except Refusal as refusal:
        return Run(None, (refused(refusal),))
    return evolve(run, text=_as_comments(lines[turns + 1 : position]) + body, asides=Asides())


def _titles(lines: Sequence[str], title: str) -> Iterator[int]:
    for index, line in enumerate(lines):
        if line.strip() == title:
            below = next(filter(None, lines[index + 1 : index + 10]), "")
            if re.fullmatch("-+", plain_marks(below).strip()):
                yield index


def _as_directives(lines: Sequence[str]) -> list[str]:
    """Each directive whole on its first line, however it was wrapped. The others are left blank, to keep the count."""
    directives, last = [""] * len(lines), None
    for index, line in enumerate(map(str.strip, lines)):
        if line.startswith("@") and (last is None or not long_words.goes_on(directives[last])):
            directives[last := index] = line
        elif last is not None and line and len(directives[last]) <= 2 * limits.PLAY_BYTES:
            directives[last] += f" {line}"
    return [long_words.joined(line) for line in directives]


def _as_comments(lines: Sequence[str]) -> str:
    """The lines under the title of the Turns, with any indentation that they lost."""
    kept = list(filter(None, lines))[1:]
    return "".join(f"# {line}\n" if re.match(r"[0-9]+\. |    ", line) else f"#     {line.strip()}\n" for line in kept)


def _due(given: Sequence[str], so_far: GameSoFar) -> list[Section]:
    """What the Position gives. The GSDs of earlier releases have no deadline, so it may be left out."""
    head, *rest = document(so_far, (), with_position=False)
    if gist("".join(given)).count(DEADLINE) < gist(plain_document([head, *rest])).count(DEADLINE):
        head = evolve(head, rows=[row for row in head.rows if not row[0].startswith(DEADLINE)])
    return [head, *rest]


def _compare(given: Sequence[str], first: int, sections: Sequence[Section]) -> None:
    """Refuse at the first line whose words are not those that the Position gives."""
    due = plain_document(sections).split("\n")
    owners = [line for line in due for _ in gist(line)]
    expected, at = "".join(map(gist, due)), 0
    for number, line in enumerate([*given, "\0"], first):
        words = gist(line)
        if not expected.startswith(words, at) and (line != "\0" or at < len(expected)):
            same = next(index for index, mark in enumerate(words) if expected[at + index : at + index + 1] != mark)
            column = next((n for n in range(1, min(len(line), 200) + 1) if len(gist(line[:n])) > same), 1)
            surplus = at + same == len(owners) or (same and owners[at + same] is not owners[at + same - 1])
            wanted = "nothing more" if surplus else f'"{fold_space(owners[at + same])}"'
            message = f"This GSD disagrees with itself: here its Position gives {wanted}."
            hint = "Change the table and the Position alike. The Position's lines alone also make a record."
            raise fault(message, number, line.strip("\0"), hint, column, 1)
        at += len(words)
