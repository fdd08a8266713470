"""Rule 1.7.a: Striles."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nomic.plugin import Spot, Table, Turn, action, directive, hookimpl
from nomic.vanilla.drone import DRONE
from nomic.vanilla.stacks import changed_this_turn, spelt, token_stacks


class DroneStacks(NamedTuple):
    """The Stacks that the Drone changed, if the last Turn was its."""

    stations: frozenset[str] = frozenset()


def _other_stacks(turn: Turn) -> Iterator[dict[str, Any]]:
    if turn.place and turn.place.station in token_stacks(turn):
        yield from ({"spot": Spot(name, line)} for name in token_stacks(turn) for line in turn.board.lines_at(name))


@action("striling", options=_other_stacks)
def striling(turn: Turn, spot: Spot) -> None:
    ends = here, there = turn.here("1.7.a").station, spot.station
    if here == there:
        turn.forbid("1.7.a", "A Strile goes to another Station.")
    for station in ends:
        if station not in token_stacks(turn):
            raise turn.illegal("1.7.a", f"{station} has no Token Stack.")
    if token_stacks(turn)[here] != token_stacks(turn)[there]:
        facts = " and ".join(f"{station} has {spelt(token_stacks(turn)[station])}" for station in ends)
        turn.forbid("1.7.a/identical", f"The Stacks differ: {facts}.", subject=ends)
    for station in ends:
        if station in changed_this_turn(turn) | turn.get(DroneStacks).stations:
            turn.forbid("1.7.a/settled", f"The Stack at {station} has only just changed.", "Wait a Turn.")
    place = turn.landing(spot)
    turn.check_leap(place)
    turn.displace(str(turn.piece), place, "1.7.a", "Striles to")


@hookimpl
def pass_turn(table: Table, player: str, before: Table) -> None:
    if player == DRONE or DroneStacks in table.slices:
        table.put(DroneStacks(changed_this_turn(table) if player == DRONE else frozenset()))


@directive("set drone stacked {stations}")
def set_drone_stacked(table: Table, stations: tuple[str, ...]) -> None:
    table.put(DroneStacks(frozenset(stations)))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for station in sorted(table.get(DroneStacks).stations):
        yield f"The Drone has just changed the Stack at {station}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if stations := table.get(DroneStacks).stations:
        yield f"@set drone stacked {', '.join(sorted(stations))}"
