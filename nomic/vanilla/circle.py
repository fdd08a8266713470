"""Rule 1.8.c: the Circle Line's state."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from nomic.plugin import (
    Barrier,
    Map,
    Place,
    Table,
    Turn,
    action,
    directive,
    hookimpl,
    name_key,
    quoted,
    slot,
    unreadable,
)

_STATES = ("Normal", "Clockwise", "Anticlockwise")


class Circle(NamedTuple):
    """The state last declared, if any has been."""

    state: str = ""


def circle_state(table: Table) -> str:
    return table.get(Circle).state or table.figure("circle.start", str)


@slot("circle-state", shown="<Normal, Clockwise or Anticlockwise>")
def read_circle_state(table: Table, text: str) -> str:
    for state in _STATES:
        if name_key(state) == name_key(text):
            return state
    raise unreadable(f"The Circle Line is Normal, Clockwise or Anticlockwise, not {quoted(text)}.")


@action("circle-clockwise", "circle-anticlockwise", "circle-normal")
def declare_circle(turn: Turn) -> None:
    state = turn.action.id.removeprefix("circle-").title() if turn.action else ""
    if circle_state(turn) == state:
        turn.forbid("1.8", f"The Circle Line is {state} already.")
    turn.put(Circle(state))
    turn.log(f"The Circle Line is {state}", "1.8.c")


@lru_cache(maxsize=32)
def _one_way(board: Map, line: str, state: str) -> Barrier:
    clockwise = board.lines[line].tracks[0].stations
    barred = pairwise(clockwise[::-1] if state == "Clockwise" else clockwise)
    steps = frozenset(Place(station, line, before) for before, station in barred)
    return Barrier(steps, "1.8.c/one-way", f"The Circle Line runs {state} only.", turns_round=True)


@hookimpl
def terrain(turn: Turn) -> list[Barrier]:
    line, state = turn.board.city.circle, circle_state(turn)
    return [_one_way(turn.board, line, state)] if line and state != "Normal" else []


@directive("set circle {state:circle-state}")
def set_circle(table: Table, state: str) -> None:
    if not table.board.city.circle:
        raise table.illegal("3.0.c", "This Map has no Circle Line.")
    table.put(Circle(state))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if table.board.city.circle:
        yield f"The Circle Line is {circle_state(table)}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if state := table.get(Circle).state:
        yield f"@set circle {state.lower()}"
