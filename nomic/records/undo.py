"""Take the last Play out of a record, and lose no other line."""

import re
from pathlib import Path
from typing import NamedTuple

from nomic.model.verdict import unreadable
from nomic.notation.records import Entry, Record
from nomic.records.corrections import as_comments
from nomic.records.header import read_header
from nomic.records.replay import run_record
from nomic.records.so_far import ENVELOPE, unclosed_side_line


class Undone(NamedTuple):
    """The record that is left, the lines taken out, and the directives that followed them and still stand."""

    rest: str
    taken: str
    standing: list[str]


def without_last_play(text: str, folder: Path) -> Undone:
    """The record without its last Play or the `@posted`, `@by` and `@allow` just above it.

    The Play's side lines become comments.
    """
    record = Record(text)
    header = read_header(record, folder)
    envelope: list[Entry] = []
    taken: list[Entry] = []
    later: list[str] = []
    side_lines: list[Entry] = []
    for entry in record.main_line(header.so_far.referee.continues):
        if entry.kind == "play" and entry.start >= header.skip:
            taken, later, side_lines = [*envelope, entry], [], []
        elif entry.kind == "note":
            continue
        elif entry.kind == "side line":
            side_lines.append(entry)
        elif entry.name == "instead":
            raise record.locate(unclosed_side_line(), entry)
        elif entry.kind == "directive":
            later.append(entry.text)
        envelope = [*envelope[-9:], entry] if entry.name in ENVELOPE else []
    if not taken:
        raise unreadable("This record has no Play to take back.")
    rest = as_comments(text, side_lines) if side_lines else text
    for entry in reversed(taken):
        start = _after_lines(rest, entry.line - 1, 0)
        rest = rest[:start] + rest[_after_lines(rest, entry.text.count("\n") + 1, start) :]
    before, after = run_record(text, folder), run_record(rest, folder)
    if before.last_buzzing > taken[-1].line:
        hint = "Rule the Turn illegal to strike it, or edit the record."
        raise unreadable("A Buzz or a ruling follows the last Play, so it cannot be taken back.", hint)
    if all(before.rulings) and not all(after.rulings):
        why = next(ruling for ruling in after.rulings if not ruling).problems[0].message
        raise unreadable(f"Without its last Play the record would not stand: {why}", "Edit the record instead.")
    return Undone(rest, "\n".join(entry.text for entry in taken), later)


def _after_lines(text: str, count: int, start: int) -> int:
    found = re.compile(rf"(?:[^\r\n]*+(?:\r\n?+|\n)){{{count}}}+").match(text, start)
    return found.end() if found else len(text)
