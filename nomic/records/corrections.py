"""The end of a record as mail needs it: which messages it has dealt with, and how its last Play may be struck out."""

import re
from collections.abc import Callable, Iterable
from datetime import datetime
from typing import NamedTuple

from nomic.notation.dates import read_moment
from nomic.notation.records import Entry, Record
from nomic.records.bookkeeping import Fate, read_mark

_STRUCK = "# Corrected: "
_LINES = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")


class Kept(NamedTuple):
    """A Play in a record, with the `@posted`, `@by`, `@allow` and `@roll` above it and its side lines below.

    It `is_marked` if it came by mail.
    """

    play: Entry
    envelope: tuple[Entry, ...]
    is_marked: bool
    side_lines: list[Entry]

    @property
    def posted(self) -> datetime | None:
        return next((read_moment(entry.value) for entry in self.envelope if entry.name == "posted"), None)

    @property
    def by(self) -> str:
        return next((entry.value for entry in self.envelope if entry.name == "by"), "")


class Marked(NamedTuple):
    """Where a record has a message's `@message`, and what came of the message."""

    line: int
    fate: Fate


class Contents(NamedTuple):
    """`is_open` is true if the last Play was not a ruling's, and only the referee's own marks have followed it.

    Those are `@message`, `@clock` and `@kept-roll`.
    """

    plays: list[Kept]
    marks: dict[str, Marked]
    is_open: bool
    corrected: list[str]


def contents(text: str, continues: Callable[[str], bool]) -> Contents:
    plays: list[Kept] = []
    marks: dict[str, Marked] = {}
    envelope: list[Entry] = []
    is_open = is_marked = False
    record = Record(text)
    for entry in record.main_line(continues):
        if entry.kind == "play":
            plays.append(Kept(entry, tuple(envelope), is_marked, []))
            is_open, is_marked, envelope = all(each.name != "allow" for each in envelope), False, []
        elif entry.kind == "side line" and plays:
            plays[-1].side_lines.append(entry)
        elif entry.name == "message":
            mark, fate = read_mark(entry.value)
            marks[mark] = Marked(entry.line, fate)
            is_marked = True
        elif entry.kind != "note" and entry.name not in ("clock", "kept-roll"):
            is_open, envelope = False, [*envelope, entry] if entry.declared.room == "envelope" else []
    return Contents(plays, marks, is_open, re.findall(rf"(?m)^{_STRUCK}([^@\s].*)", record.text))


def with_entry(text: str, entry: str) -> str:
    """A record with one more entry, in the line ends that it has."""
    found = re.search(r"\r\n|\r|\n", text)
    newline = found[0] if found else "\n"
    gap = newline if text and not text.endswith(("\r", "\n")) else ""
    return text + gap + entry.replace("\n", newline) + newline


def struck(text: str) -> str:
    """These lines as comments."""
    return "".join(_STRUCK + line for line in _LINES.findall(text))


def as_comments(text: str, entries: Iterable[Entry], lead: str = "# ") -> str:
    """A record with these entries as comments, and every line where it was."""
    lines = _LINES.findall(text)
    for entry in entries:
        for index in range(entry.line - 1, entry.line + entry.text.count("\n")):
            lines[index] = lead + lines[index]
    return "".join(lines)


def with_struck(text: str, kept: Kept) -> str:
    """A record with this Play, its envelope and its side lines as comments, and every other line as it was."""
    return as_comments(as_comments(text, kept.side_lines), (*kept.envelope, kept.play), _STRUCK)
