"""What must be known before a record can be replayed: its edition, its Variants, its Map and its Players."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nomic.discovery.installed import named_ids
from nomic.model.city import City
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import Entry, Record
from nomic.records.bookkeeping import read_edition
from nomic.records.game_so_far import GameSoFar
from nomic.records.map_files import city_named
from nomic.records.titles import title_above


class Header(NamedTuple):
    """`implied` is the directives that the record leaves out, or None for a fragment. Entries start at `skip`."""

    so_far: GameSoFar
    implied: list[str] | None
    skip: int


def read_header(record: Record, folder: Path | None) -> Header:
    skip, title = title_above(record)
    variants: Entry | None = None
    ids: tuple[str, ...] = ()
    edition: int | None = None
    city: City | None = None
    leading = list(_leading(record, skip))
    for entry in sorted(leading, key=lambda entry: entry.name != "edition"):
        try:
            if entry.name == "edition":
                edition = edition or read_edition(entry.value, 1)
            elif entry.name == "variants":
                variants, ids = entry, named_ids([*ids, *re.split("[,;]", entry.value)])
            elif entry.name == "map" and entry.value:
                city = city or city_named(entry.value, folder)
        except Refusal as refusal:
            raise record.locate(refusal, entry) from None
    try:
        so_far = GameSoFar.at_start(ids, edition or 1, title, folder, city)
    except Refusal as refusal:
        raise (record.locate(refusal, variants) if variants else refusal) from None
    referee = so_far.referee
    directives = [entry for entry in leading if entry.kind == "directive"]
    if not any(entry.name == "players" for entry in directives):
        directives = [entry for entry in record.main_line(referee.continues) if entry.kind == "directive"]
        late = next((entry for entry in directives if entry.name == "players"), None)
        if late:
            raise record.locate(unreadable("@players must come before the first Play or @set."), late)
    plays = (
        entry.text for entry in record.main_line(referee.continues) if entry.kind == "play" and entry.start >= skip
    )
    return Header(so_far, referee.opening(plays, directives), skip)


def _leading(record: Record, skip: int) -> Iterator[Entry]:
    """The entries before the first Play or `@set`."""
    for entry in record.entries():
        if entry.start >= skip:
            if entry.kind == "play" or entry.name == "set":
                return
            yield entry
