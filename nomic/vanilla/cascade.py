"""Rule 1.8.2: the Parks and Greens Cascade."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Table, Tokens, Turn, action, directive, hookimpl, listed
from nomic.vanilla.hats import name_holds


class Cascade(NamedTuple):
    running: bool = False


def _check_moved_to(turn: Turn, key: str) -> None:
    station = turn.moved_to("1.8.2").station
    if not name_holds(turn.board, station, turn.figure(key, tuple)):
        turn.forbid(key, f"This follows a Move to a {listed(turn.figure(key, tuple), 'or')}, and {station} is not one.")


@action("cascade")
def cascade(turn: Turn) -> None:
    if turn.get(Cascade).running:
        turn.forbid("1.8", "The Cascade is running already.")
    _check_moved_to(turn, "cascade.words")
    turn.put(Cascade(running=True))
    turn.log("The Parks and Greens Cascade begins", "1.8.2")


@action("terminating-cascade")
def terminating_cascade(turn: Turn) -> None:
    if not turn.get(Cascade).running:
        turn.forbid("1.8.2", "There is no Cascade to terminate.")
    _check_moved_to(turn, "terminating-cascade.words")
    turn.put(Cascade(running=False))
    turn.log("The Cascade ends", "1.8.2")


@hookimpl
def after_move(turn: Turn) -> None:
    if not turn.get(Cascade).running or not (route := turn.route) or (route.special and route.special.unstoppable):
        return
    words, toll = turn.figure("cascade.words", tuple), turn.figure("cascade.toll", Tokens)
    if (
        not name_holds(turn.board, route.end.station, words)
        and not turn.play.holds("terminating-cascade")
        and turn.applies("1.8.2")
    ):
        if not turn.player.tokens.covers(toll):
            message = (
                f"In the Cascade a Move to {route.end.station} costs {toll}; {turn.mover} has {turn.player.tokens}."
            )
            raise turn.illegal("cascade.toll", message, f"Only a Move to a {listed(words, 'or')} is free.")
        turn.spend(toll, "1.8.2")


@directive("set cascade on")
def set_on(table: Table) -> None:
    table.put(Cascade(running=True))


@directive("set cascade off")
def set_off(table: Table) -> None:
    table.put(Cascade(running=False))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if table.get(Cascade).running:
        yield "A Parks and Greens Cascade is running."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if table.get(Cascade).running:
        yield "@set cascade on"
