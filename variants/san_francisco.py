"""Section 2.8, San Francisco 1849."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Table, Variant, Verdict, directive, hookimpl, listed, name_key
from nomic.vanilla import new_name, people

VARIANT = Variant.bundled("san-francisco-1849")


class Mentors(NamedTuple):
    names: tuple[str, ...] = ()


@hookimpl
def annotate(verdict: Verdict) -> Iterator[str]:
    """2.8.1: Notes become part of the Play."""
    yield from (f"{{ Note: {note} }}" for note in verdict.notes)


@directive("mentors {text}")
def mentors(table: Table, text: str) -> None:
    table.put(Mentors(tuple(new_name(name.strip()) for name in text.split(",") if name.strip())))
    check_players(table)


@hookimpl
def check_players(table: Table) -> None:
    """2.8.2: only Mentors may play, if any are named."""
    if not (names := table.get(Mentors).names):
        return
    for player in people(table):
        if name_key(player) not in map(name_key, names):
            table.forbid("2.8.2", f"{player} is not a Mentor.", f"This game is for {listed(names)}.", subject=player)


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if (names := table.get(Mentors).names) and table.applies("2.8.2"):
        yield f"Only Mentors may play: {', '.join(names)}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if names := table.get(Mentors).names:
        yield f"@mentors {', '.join(names)}"
