"""What must be known before a record can be replayed: its edition, its Variants and its Players."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nomic.game.plugins import variant_ids
from nomic.game.referees import referee_for
from nomic.game.standing import EDITION, HEADER, Standing
from nomic.model.names import fold_space, name_key, quoted
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import Entry, Record

# An Action, or what was meant as a directive.
_NO_TITLE = re.compile(
    r"(?im)\[|(?:^|\s)@(?:variants?|players|ruleset|amend|set|time)\b|^(?:variants?|ruleset|amend)\s*:"
)


class Header(NamedTuple):
    """`implied` is the directives that the record leaves out, or None for a fragment. Entries start at `skip`."""

    standing: Standing
    implied: list[str] | None
    skip: int


def read_header(record: Record, folder: Path | None) -> Header:
    skip, title = _title(record)
    variants: Entry | None = None
    ids: tuple[str, ...] = ()
    for entry in sorted(_leading(record, skip), key=lambda entry: entry.name != "edition"):
        try:
            if entry.name == "edition":
                _check_edition(entry.value)
            elif entry.name == "variants":
                variants, ids = entry, variant_ids([*ids, *re.split("[,;]", entry.value)])
        except Refusal as refusal:
            raise record.locate(refusal, entry) from None
    try:
        referee = referee_for(ids)
        standing = Standing(referee, ids, referee.start(), title, folder=folder)
    except Refusal as refusal:
        raise (record.locate(refusal, variants) if variants else refusal) from None
    directives = [entry for entry in _leading(record, skip) if entry.kind == "directive"]
    if not any(entry.name == "players" for entry in directives):
        directives = [entry for entry in record.entries(referee.continues) if entry.kind == "directive"]
        late = next((entry for entry in directives if entry.name == "players"), None)
        if late:
            raise record.locate(unreadable("@players must come before the first Play or @set."), late)
    plays = (entry.text for entry in record.entries(referee.continues) if entry.kind == "play" and entry.start >= skip)
    return Header(standing, referee.opening(plays, directives), skip)


def _leading(record: Record, skip: int) -> Iterator[Entry]:
    """The entries before the first Play or `@set`."""
    for entry in record.entries():
        if entry.start >= skip:
            if entry.kind == "play" or entry.name == "set":
                return
            yield entry


def _check_edition(value: str) -> None:
    if not re.fullmatch("[1-9][0-9]{0,8}", value):
        raise unreadable(f"{quoted(value)} is not an edition.", f"Write @edition {EDITION}.")
    if int(value) > EDITION:
        message = f"This record is of edition {value}, and this referee reads up to edition {EDITION}."
        raise unreadable(message, "Upgrade mornington-nomic.")


def _title(record: Record) -> tuple[int, str]:
    """Where the record proper starts, and the first line of any text above it.

    Text that could be a Play is no title: it has an Action, or starts with a Player's name, or no header follows it.
    """
    above: list[Entry] = []
    for entry in record.entries():
        if entry.kind == "directive" or _NO_TITLE.search(entry.text) or len(above) > 20:
            break
        above.append(entry)
    else:
        entry = Entry("stray", "", 0, len(record.text))
    if entry.kind != "directive" and "[" not in entry.text and _NO_TITLE.search(re.sub(r"\{[^{}]*\}", "", entry.text)):
        hint = 'A directive starts its line with "@". Put a "#" before any other remark.'
        raise record.locate(unreadable("This looks like a directive, but is not written as one.", hint), entry)
    if entry.name not in (*HEADER, "game"):
        strays = next((index for index, each in enumerate(above) if each.kind != "stray"), len(above))
        above, entry = above[:strays], [*above, entry][strays]
    seated = re.search(r"(?im)^@players\b(.*)", record.text[entry.start : entry.start + 10_000])
    players = {name_key(name.partition("(")[0]) for name in seated[1].split(",")} if seated else set()
    for each in above:
        if each.kind == "play" and name_key(each.text.partition(":")[0]) in {*players, "a", "b"}:
            return 0, ""
    if not above or entry.kind == "stray":
        return 0, ""
    title = fold_space(re.sub(r"[@#>]", " ", above[0].text.partition("\n")[0])).strip("=-*_ ")
    return entry.start, title[:60].strip()
