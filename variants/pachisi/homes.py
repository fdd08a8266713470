"""Rule 2.10.7: which Stations may be Homes."""

import re

from nomic.plugin import Action, Ruleset, Table, Turn, hookimpl, listed
from nomic.vanilla import blocked, home_owners


def _read_list(rules: Ruleset) -> dict[str, str]:
    return {entry[3:]: entry[:2] for entry in rules.value("pachisi.homes", tuple)}


def abbreviations(table: Table) -> dict[str, str]:
    """The Stations that may be Homes, in the list's order, each with its two letters."""
    return table.rules.derived(_read_list)


def abbreviation(table: Table, station: str) -> str:
    """A Home that is off the list, where 2.10.7 is lifted, goes by its name run together."""
    return abbreviations(table).get(station) or re.sub(r"\W", "", station)


def homes_in_order(table: Table) -> list[str]:
    """The declared Homes in the list's order, and then any that are off it."""
    homes, on_the_list = home_owners(table), abbreviations(table)
    return [station for station in on_the_list if station in homes] + sorted(set(homes) - set(on_the_list))


def _check_listed(table: Table, station: str) -> None:
    if station not in abbreviations(table):
        table.forbid(
            "2.10.7",
            f"{station} may not be a Home.",
            f"Choose from {', '.join(abbreviations(table))}.",
            subject=station,
        )


def _gap_to_nearest_home(table: Table, station: str) -> int:
    """How many places round the list it is to the nearest Home."""
    loop = list(abbreviations(table))
    gaps = [abs(loop.index(station) - loop.index(home)) for home in home_owners(table) if home in loop]
    return min((min(gap, len(loop) - gap) for gap in gaps), default=len(loop))


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id != "declare-home" or turn.player.home:
        return
    _check_listed(turn, station := action["station"])
    if station not in abbreviations(turn):
        return
    available = {name: _gap_to_nearest_home(turn, name) for name in abbreviations(turn) if name not in blocked(turn)}
    apart = turn.figure("pachisi.apart", int)
    while apart > max(available.values(), default=0):
        apart -= turn.figure("pachisi.apart-falls-by", int)
    if (room := _gap_to_nearest_home(turn, station)) < apart:
        hint = f"Choose {listed((name for name, its_room in available.items() if its_room >= apart), 'or')}."
        turn.forbid(
            "2.10.7", f"A Home must be {apart} places from the others, and {station} is {room}.", hint, subject=station
        )


@hookimpl
def check_players(table: Table) -> None:
    if len(table.players) > (most := len(abbreviations(table))):
        table.forbid("2.10.7", f"There are Homes for only {most} Players.")


@hookimpl
def settle(table: Table) -> None:
    """A Home that is `@set` must be on the list too."""
    for station in home_owners(table):
        _check_listed(table, station)
