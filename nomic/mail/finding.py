"""Find the Plays in one message's text, among its chat, quotations, GSD and signature."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nomic.model.verdict import Outcome, Verdict
from nomic.notation.margins import without_margin
from nomic.notation.records import Record
from nomic.records.gsd_reading import documents_in

# What follows one of these is someone's earlier mail, or a signature.
_END = re.compile(r"(?im)^(?:-- |-{2,} ?(?:original|forwarded) message ?-{2,}|begin forwarded message:|_{20,})\s*$")
# "Garden wrote:" over lines that have no quoting marks.
_ATTRIBUTION = re.compile(r"(?m)^[^>\n]{0,200} wrote:[^\S\n]*+$(?=\s*+[^>])")
_BARE_NAME = re.compile(r"(?m)^([^\n\[\]{}:>]{1,60}:)[^\S\n]*+\n(?:[^\S\n]*+\n)++")
_NAME = re.compile(r"[^\S\n]*+([^\s\[\]{}:@#>][^\[\]{}:]{0,100}+):")
# No mail client wraps a line as short as this.
_UNWRAPPED = 50


class Posting(NamedTuple):
    """Text that looks like a Play or a directive. `skipped` is why it is not to be taken as one, if it is not."""

    text: str
    skipped: str = ""

    @property
    def author(self) -> str:
        return self.text.partition(":")[0].strip()


def postings(text: str, check: Callable[[str], Verdict], continues: Callable[[str], bool]) -> Iterator[Posting]:
    """Everything that starts with a name and a colon, or with `@`. `check` judges a Play's form."""
    for found in reversed(list(documents_in(text))):
        # Where a GSD is cut short, Plays may still follow it.
        if found.whole:
            text = text[: found.start] + text[found.end :]
    own, *below = _END.split(_ATTRIBUTION.sub("-- ", text), maxsplit=1)
    own = _BARE_NAME.sub(r"\1\n", own)
    lines = own.split("\n")
    quoted = [line if re.match(r"\s*>", line) else "" for line in lines]
    for old in ("\n".join(line.lstrip() for line in quoted), *below):
        for entry in Record(old).entries(continues):
            if entry.kind == "play":
                yield Posting(entry.text, "it is quoted from another message, or in a signature")
    fresh = "\n".join("" if old else _to_margin(line, continues) for line, old in zip(lines, quoted, strict=True))
    for entry in Record(without_margin(fresh)).entries(continues):
        if entry.kind == "directive" and re.match(r"@[a-z-]+(?:\s|$)", entry.text):
            yield Posting(entry.text, "mail cannot give directives: add it to the record if the Referee agrees")
        elif entry.kind == "play":
            yield from _without_chat(entry.text, check)
        elif entry.kind == "stray" and re.match(r"[\[{]", entry.text):
            yield Posting(entry.text, "a blank line or other text cuts it off from any Play")


def _to_margin(line: str, continues: Callable[[str], bool]) -> str:
    """People indent Plays in mail, so there an indented name and colon starts a new one."""
    return line.lstrip() if _NAME.match(line) and not continues(line.lstrip()) else line


def _without_chat(text: str, check: Callable[[str], Verdict]) -> Iterator[Posting]:
    """Leave out remarks written straight under a Play, but never anything that could be part of it."""
    lines = text.split("\n")
    if len(lines) > 1 and check(text).outcome is Outcome.UNREADABLE:
        for keep in range(min(len(lines) - 1, 20), 0, -1):
            play, chat = "\n".join(lines[:keep]), "\n".join(lines[keep:])
            if re.search(r"[\[\]{}]|\([A-Z]{2}\)|^\s*via\b", chat):
                break
            ended = len(lines[keep - 1]) < _UNWRAPPED or re.search(r"(?i)(?:[\])}]|pass)\s*$", play)
            if ended and check(play).outcome is not Outcome.UNREADABLE:
                yield Posting(play)
                yield Posting(chat.strip(), "it was taken for a remark under the Play")
                return
    yield Posting(text)
