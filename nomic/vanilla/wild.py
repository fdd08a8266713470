"""Rule 1.11.1: Wild Stations."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nomic.plugin import SpecialMove, Table, Turn, action, directive, hookimpl, listed
from nomic.vanilla.stacks import check_passed


class Wilds(NamedTuple):
    """Oldest first."""

    stations: tuple[str, ...] = ()


def wild_stations(table: Table) -> tuple[str, ...]:
    return table.get(Wilds).stations


@action("wild")
def wild(turn: Turn) -> None:
    if not (stations := wild_stations(turn)):
        raise turn.illegal("1.11.1", "No Station is Wild.")
    turn.grant(SpecialMove(stations, "1.11.1", f"a Wild Station: {listed(stations, 'or')}"))


@action("declare-wild", passes="station")
def declare_wild(turn: Turn, station: str) -> None:
    if station == turn.board.goal:
        turn.forbid("1.11.1/declaring", f"{turn.board.short_goal} may not be declared Wild.")
    check_passed(turn, station, "1.11.1/declaring")
    were, stations = wild_stations(turn), turn.board.stations
    kept = [other for other in were if stations[other].quadrant != stations[station].quadrant]
    now = (*kept, station)[-turn.figure("declare-wild.stations", int) :] if len(kept) == len(were) else (*kept, station)
    turn.put(Wilds(now))
    turn.log(f"{station} is Wild", "1.11.1")
    for lapsed in [other for other in were if other not in now]:
        turn.log(f"{lapsed} is no longer Wild", "1.11.1")


@directive("set wild {station}")
def set_wild(table: Table, station: str) -> None:
    table.put(Wilds(tuple(dict.fromkeys((*wild_stations(table), station)))))


@directive("set wild none")
def set_none_wild(table: Table) -> None:
    table.put(Wilds())


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield from (f"{station} is Wild." for station in wild_stations(table))


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@set wild {station}" for station in wild_stations(table))


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["wild"] = list(wild_stations(table))
