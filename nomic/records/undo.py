"""Take the last thing done out of a record, and lose no other line."""

import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import Entry, Record
from nomic.records.corrections import as_comments, with_entry
from nomic.records.dice import kept_line, read_rolls
from nomic.records.game_so_far import unclosed_side_line
from nomic.records.header import read_header
from nomic.records.replay import run_record


class Undone(NamedTuple):
    """The record that is left, the `entry` that was taken back, and all the lines that went with it.

    `standing` has the directives that followed it and are still there.
    """

    rest: str
    entry: Entry
    taken: str
    standing: list[str]


def _is_deed(entry: Entry, under_way: bool) -> bool:
    """Whether a directive is something that was done, rather than set-up or book-keeping."""
    return entry.declared.shown != "never" and (under_way or entry.declared.shown != "in play")


def without_last(text: str, folder: Path | None, only_plays: bool = False) -> Undone:
    """The record without its last Play or directive, the envelope above that, or a `@clock` below it.

    A Play's side lines become comments, and its rolls are kept for its Turn.
    """
    record = Record(text)
    header = read_header(record, folder)
    last: Entry | None = None
    envelope: list[Entry] = []
    taken: list[Entry] = []
    later: list[Entry] = []
    side_lines: list[Entry] = []
    under_way = is_in_a_lounge = is_given = False
    for entry in record.main_line(header.so_far.referee.continues):
        if entry.kind == "note" or entry.start < header.skip:
            continue
        if entry.name == "instead":
            raise record.locate(unclosed_side_line(), entry)
        if entry.name == "lounge-game":
            # What the Lounge set up, or gave the game later, is not the game's to take back.
            last = last if is_in_a_lounge or (last and last.kind == "play") else None
            is_in_a_lounge, is_given = True, entry.value.endswith(" gives")
        elif is_given and entry.kind == "directive":
            is_given = entry.name == "posted"
            if not is_given:
                later.append(entry)
        elif entry.kind == "play":
            last, taken, later, side_lines, under_way = entry, [*envelope, entry], [], [], True
        elif entry.kind == "side line":
            side_lines.append(entry)
        elif entry.kind == "directive" and not only_plays and _is_deed(entry, under_way):
            stamp = [each for each in envelope[-1:] if each.name == "posted"]
            last, taken, later, side_lines, under_way = entry, [*stamp, entry], [], [], True
        elif entry.name == "clock":
            taken.append(entry)
            under_way = under_way or not last
        elif entry.kind == "directive" and entry.name != "kept-roll":
            later.append(entry)
        envelope = [*envelope[-9:], entry] if entry.declared.room == "envelope" else []
    if not last:
        raise unreadable(f"This record has {'no Play' if only_plays else 'nothing'} to take back.")
    if any(entry.declared.room == "buzzing" for entry in later):
        hint = "Rule the Turn illegal to strike it, or take those back first."
        raise unreadable("A Buzz or a ruling follows the last Play, so it cannot be taken back.", hint)
    rest = as_comments(text, side_lines) if side_lines and last.kind == "play" else text
    for entry in reversed(taken):
        start = _after_lines(rest, entry.line - 1, 0)
        rest = rest[:start] + rest[_after_lines(rest, entry.text.count("\n") + 1, start) :]
    faults = [ruling for ruling in run_record(rest, folder).rulings if not ruling]
    if faults and last.name != "ruling" and all(run_record(text, folder).rulings):
        message = f"Without that the record would not stand: {faults[0].problems[0].message}"
        raise unreadable(message, "Edit the record instead.")
    rest = _with_rolls_kept(rest, folder, taken)
    lines = "\n".join(entry.text for entry in taken if entry.name != "clock")
    return Undone(rest, last, lines, [entry.text for entry in later if not entry.declared.is_private])


def _with_rolls_kept(rest: str, folder: Path | None, taken: list[Entry]) -> str:
    roll = next((entry for entry in reversed(taken) if entry.name == "roll"), None)
    so_far = run_record(rest, folder, keep_going=True).so_far if roll else None
    if roll and so_far:
        # A `@roll` that cannot be read has nothing to keep.
        with suppress(Refusal):
            return with_entry(rest, kept_line(so_far.played + 1, read_rolls(roll.value)))
    return rest


def _after_lines(text: str, count: int, start: int) -> int:
    found = re.compile(rf"(?:[^\r\n]*+(?:\r\n?+|\n)){{{count}}}+").match(text, start)
    return found.end() if found else len(text)
