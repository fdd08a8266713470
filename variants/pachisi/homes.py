"""Rule 2.10.7: which Stations may be Homes."""

from functools import cache

from nomic.plugin import Action, Table, Turn, hookimpl, listed
from nomic.vanilla import blocked, home_owners


@cache
def _by_station(entries: tuple[str, ...]) -> dict[str, str]:
    return {entry[3:]: entry[:2] for entry in entries}


def abbreviations(table: Table) -> dict[str, str]:
    """The Stations that may be Homes, in the list's order, each with its two letters."""
    return _by_station(table.rules.value("pachisi.homes", tuple))


def _check_listed(table: Table, station: str) -> None:
    if station not in abbreviations(table):
        raise table.illegal(
            "2.10.7", f"{station} may not be a Home.", f"Choose from {', '.join(abbreviations(table))}."
        )


def _room(table: Table, station: str) -> int:
    """How many places round the list it is to the nearest Home."""
    loop = list(abbreviations(table))
    gaps = [abs(loop.index(station) - loop.index(home)) for home in home_owners(table)]
    return min((min(gap, len(loop) - gap) for gap in gaps), default=len(loop))


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id != "declare-home" or turn.player.home:
        return
    _check_listed(turn, station := action["station"])
    available = {name: _room(turn, name) for name in abbreviations(turn) if name not in blocked(turn)}
    apart = turn.figure("pachisi.apart", int)
    while apart > max(available.values(), default=0):
        apart -= turn.figure("pachisi.apart-falls-by", int)
    if (room := _room(turn, station)) < apart:
        hint = f"Choose {listed((name for name, its_room in available.items() if its_room >= apart), 'or')}."
        raise turn.illegal("2.10.7", f"A Home must be {apart} places from the others, and {station} is {room}.", hint)


@hookimpl
def check_players(table: Table) -> None:
    if len(table.players) > (most := len(abbreviations(table))):
        raise table.illegal("2.10.7", f"There are Homes for only {most} Players.")


@hookimpl
def settle(table: Table) -> None:
    """A Home that is `@set` must be on the list too."""
    for station in home_owners(table):
        _check_listed(table, station)
