"""Rules 1.1.a, 1.1.b and 1.7.28: opening the Map's goal, winning there, and Points."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nomic.plugin import (
    Action,
    Map,
    Place,
    State,
    Table,
    Turn,
    action,
    counted,
    directive,
    fold_space,
    hookimpl,
    hookspecs,
    listed,
    suggest,
)
from nomic.vanilla.drone import DRONE, people


class Crescent(NamedTuple):
    open: bool = False


def mc_is_open(table: Table | State) -> bool:
    """Whether the Map's goal has been opened."""
    return table.get(Crescent).open


@action("opening-mc")
def opening_mc(turn: Turn) -> None:
    if mc_is_open(turn):
        turn.forbid("1.7.28/once", f"{turn.board.short_goal} is open already.")
    turn.put(Crescent(open=True))
    turn.log(f"{turn.board.goal} is open", "1.7.28")


def opens_goal(board: Map, text: str) -> bool:
    """Whether these words are `Opening` and the goal's name, which no phrase can hold because it depends on the Map."""
    verb, _, name = fold_space(text).partition(" ")
    return verb.lower() == "opening" and board.stations_called(name) == [board.goal]


@hookimpl
def read_action(table: Table, text: str) -> Action | None:
    return Action("opening-mc") if opens_goal(table.board, text) else None


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if place.station == turn.board.goal:
        if turn.mover == DRONE:
            turn.forbid("1.1.a/drone", f"The Drone may not end a Move or a Strile at {turn.board.short_goal}.")
        if not mc_is_open(turn) and turn.applies("1.5.0/closed"):
            hint = suggest("Play {} before going there.", Action("opening-mc"))
            turn.forbid("1.7.28", f"{turn.board.goal} is Closed.", hint)


def check_not_over(table: Table) -> None:
    if table.winners:
        table.forbid("1.1.a/over", f"The game is over: {listed(table.winners)} won.")


@hookimpl
def end_turn(turn: Turn) -> None:
    if turn.place and turn.place.station == turn.board.goal and turn.mover != DRONE and turn.applies("1.1.a"):
        win(turn, turn.mover)


def win(table: Table, player: str, rule: str = "1.1.a") -> None:
    """End the game in favour of this Player and their allies, under this `rule`."""
    side = {player, *table.hooks.gather(hookspecs.allies, table, player)}
    points = {name: table.players[name].points for name in people(table)}
    table.winners = tuple(name for name in points if name in side)
    table.log(f"{listed(table.winners)} {'wins' if len(table.winners) == 1 else 'win'}", rule)
    if not table.applies("1.1.b"):
        return
    for name, had in points.items():
        if name in side:
            upsets = sum(other not in side and theirs > had for other, theirs in points.items())
            now = had + table.figure("points.win", int) + upsets * table.figure("points.upset", int)
        else:
            now = max(0, had - table.figure("points.loss", int))
        if now != had:
            table.update(name, points=now)
            table.log(f"{name} now has {counted(now, 'Point')}", "1.1.b")


@directive("set mc open")
def set_open(table: Table) -> None:
    table.put(Crescent(open=True))


@directive("set mc closed")
def set_closed(table: Table) -> None:
    table.put(Crescent(open=False))


@directive("set {player} points {number}")
def set_points(table: Table, player: str, number: int) -> None:
    table.update(player, points=number)


@directive("set winners {players}")
def set_winners(table: Table, players: tuple[str, ...]) -> None:
    if DRONE in players:
        raise table.illegal("1.15.1", "The Drone cannot win.")
    table.winners = players


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield f"{table.board.goal} is {'open' if mc_is_open(table) else 'Closed'}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if mc_is_open(table):
        yield "@set mc open"
    yield from (f"@set {name} points {player.points}" for name, player in table.players.items() if player.points)
    if table.winners:
        yield f"@set winners {', '.join(table.winners)}"


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["mc_open"] = mc_is_open(table)
