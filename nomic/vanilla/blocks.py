"""Rule 1.9.1: Blocks."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from nomic.plugin import (
    Action,
    Blocked,
    Cost,
    FrozenMap,
    State,
    Table,
    Tokens,
    Turn,
    action,
    directive,
    hookimpl,
    suggest,
)
from nomic.vanilla.rounds import Effect, begin, effects, renew, until


def block_on(station: str) -> Effect:
    """The effect that is a Block on this Station."""
    return Effect("blocking", station)


def blocked(table: Table | State) -> list[str]:
    """The Stations under a Block. Homes are not among them."""
    return [effect.station for effect in effects(table) if effect.kind == "blocking"]


def _price(turn: Turn, cost: Cost, station: str) -> Cost:
    earlier = len(turn.played("blocking"))
    return evolve(cost, tokens=cost.tokens + turn.figure("blocking.extra", Tokens) * earlier) if earlier else cost


def _adjacent(turn: Turn) -> Iterator[dict[str, Any]]:
    if turn.place:
        yield from ({"station": station} for station in turn.board.neighbours(turn.place.station))


@action("blocking", price=_price, options=_adjacent)
def blocking(turn: Turn, station: str) -> None:
    here = turn.here("1.9.1").station
    if station not in (near := turn.board.neighbours(here)):
        others = [Action("blocking", FrozenMap({"station": each})) for each in near]
        turn.forbid("1.9.1", f"{station} is not adjacent to {here}.", suggest("Try {}.", *others, instead=True))
    if station in blocked(turn):
        turn.forbid("1.9.1/again", f"{station} is Blocked already, {until(turn, block_on(station))}.")
    renew(turn, block_on(station))
    turn.log(f"{station} is Blocked", "1.9.1")


@hookimpl
def terrain(turn: Turn) -> Iterator[Blocked]:
    for station in blocked(turn):
        yield Blocked(station, "1.9.1", f"{station} is Blocked.", f"The Block holds {until(turn, block_on(station))}.")


@directive("set {player} blocking {station}")
def set_blocking(table: Table, player: str, station: str) -> None:
    begin(table, block_on(station), player)


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield from (f"{station} is Blocked {until(table, block_on(station))}." for station in sorted(blocked(table)))


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["blocked"] = sorted(blocked(table))
