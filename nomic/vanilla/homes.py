"""Section 1.12: Homes and Rent."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from nomic.plugin import (
    Action,
    Blocked,
    FrozenMap,
    Place,
    SpecialMove,
    State,
    Table,
    Turn,
    action,
    directive,
    hookimpl,
    suggest,
)
from nomic.vanilla.drone import DRONE


def home_owners(table: Table | State) -> dict[str, str]:
    """Each Home, with its owner."""
    return {player.home: name for name, player in table.players.items() if player.home}


def _check_free(table: Table, player: str, station: str) -> None:
    if station == table.board.goal:
        table.forbid("1.12.2/terms", f"{table.board.short_goal} may not be a Home.")
    if (owner := home_owners(table).get(station, player)) != player:
        table.forbid("1.12.2/terms", f"{station} is {owner}'s Home.")


def _anywhere(turn: Turn) -> Iterator[dict[str, Any]]:
    if not turn.player.home and turn.mover != DRONE:
        yield from ({"station": station} for station in turn.board.stations)


@action("declare-home", options=_anywhere)
def declare_home(turn: Turn, station: str) -> None:
    if turn.mover == DRONE:
        raise turn.illegal("1.15.1", "The Drone has no Home.")
    if turn.player.home:
        turn.forbid("1.12.2/terms", f"{turn.mover}'s Home is {turn.player.home}, and a Home is declared once.")
    _check_free(turn, turn.mover, station)
    if not turn.board.open_lines(station):
        turn.forbid("1.12.2/terms", f"Only a Construction Line serves {station}.")
    turn.update(turn.mover, home=station)
    turn.log(f"{turn.mover}'s Home is {station}", "1.12.2")
    if not turn.player.started:
        turn.grant(SpecialMove({station}, "1.12.2", f"{station}, the Home just declared"))


@action("home")
def home(turn: Turn) -> None:
    if not (station := turn.player.home):
        raise turn.illegal("1.12.4", f"{turn.mover} has no Home.")
    turn.grant(SpecialMove({station}, "1.12.4", f"{station}, since the Play has [Home]"))


@action("rent")
def rent(turn: Turn, player: str) -> None:
    if player == turn.mover or not turn.players[player].home:
        turn.forbid("1.12.3/terms", "Rent is paid to another Player who has a Home.")
    turn.gain(player, turn.paid, "1.12.3", "is paid")


@hookimpl
def check_move(turn: Turn) -> None:
    if turn.player.started or turn.mover == DRONE or (turn.play.move and turn.play.move.timeout):
        return
    if not (turn.granted and turn.granted.rule != "1.11.1" and turn.player.home):
        if turn.player.home:
            hint = suggest(f"Write {{}} {turn.player.home}.", Action("home"))
        elif turn.play.move and turn.play.move.to:
            declaring = Action("declare-home", FrozenMap({"station": turn.play.move.to.station}))
            hint = suggest("Write {} before the Move.", declaring, would="It would take a Home there")
        else:
            hint = "Choose a Station that is nobody's Home."
        turn.forbid("1.12.2", "A first Turn declares a Home, and Moves to it.", hint)


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if place.station == turn.board.goal and not turn.before.players[turn.mover].started:
        turn.forbid("1.12.2/terms", f"A first Turn may not end at {turn.board.short_goal}.")


@lru_cache(maxsize=256)
def _in_the_way(station: str, owner: str) -> Blocked:
    why = f"{station} is {owner}'s Home, which counts as Blocked."
    hint = suggest("Play {} before the Move.", Action("rent", FrozenMap({"player": owner})))
    return Blocked(station, "1.12.3", why, hint, owner)


@hookimpl
def terrain(turn: Turn) -> Iterator[Blocked]:
    own, paid = turn.player.home, [rent["player"] for rent in turn.played("rent")]
    for owner, player in turn.players.items():
        if player.home and player.home != own and owner not in paid:
            yield _in_the_way(player.home, owner)


@hookimpl
def openings(turn: Turn) -> Iterator[tuple[Action, ...]]:
    if turn.player.home:
        yield (Action("home"),)
    elif not turn.player.started:
        yield from ((Action("declare-home", FrozenMap(slots)),) for slots in _anywhere(turn))


@directive("set {player} home {station}")
def set_home(table: Table, player: str, station: str) -> None:
    if player == DRONE:
        raise table.illegal("1.15.1", "The Drone has no Home.")
    _check_free(table, player, station)
    table.update(player, home=station)


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@set {name} home {player.home}" for name, player in table.players.items() if player.home)
