"""Rule 1.8.b: Bridges."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Action, Barrier, Table, Turn, action, directive, hookimpl, suggest

_LOWER_THEM = suggest("Play {} first.", Action("bridges-down"))


class Bridges(NamedTuple):
    up: bool = False


def _word(table: Table) -> str:
    return "Up" if table.get(Bridges).up else "Down"


@action("bridges-up", "bridges-down")
def work_bridges(turn: Turn) -> None:
    bridges = Bridges(up=bool(turn.action and turn.action.id == "bridges-up"))
    if turn.get(Bridges) == bridges:
        turn.forbid("1.8", f"The Bridges are {_word(turn)} already.")
    turn.put(bridges)
    turn.log(f"The Bridges are {_word(turn)}", "1.8.b")


@hookimpl
def terrain(turn: Turn) -> list[Barrier]:
    if not turn.get(Bridges).up:
        return []
    why = f"The Bridges are Up, so no normal Move may cross {turn.board.river}."
    return [Barrier(turn.board.river_crossings, "1.8.b", why, _LOWER_THEM)]


@directive("set bridges up")
def set_up(table: Table) -> None:
    if not table.board.river:
        raise table.illegal("3.0.c", "This Map has no river.")
    table.put(Bridges(up=True))


@directive("set bridges down")
def set_down(table: Table) -> None:
    table.put(Bridges(up=False))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if table.board.river:
        yield f"The Bridges are {_word(table)}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if table.get(Bridges).up:
        yield "@set bridges up"
