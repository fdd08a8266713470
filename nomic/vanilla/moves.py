"""Section 1.5 and rule 1.7.10: first Moves, Line Changes, Construction Lines and Walking."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from nomic.plugin import Action, Barrier, FrozenMap, Map, Place, SpecialMove, Turn, action, hookimpl, listed, suggest

_HARD_HAT = suggest("{} gets one.", Action("purchasing", FrozenMap({"possession": "Hard Hat"})))


@hookimpl
def check_form(turn: Turn) -> None:
    """With a game, a Line Code is asked for only once the Special Move or Strile is known to be allowed."""
    if turn.players:
        return
    move = turn.play.move
    if move and move.to and any(turn.row(action).stops for action in turn.judged):
        turn.span = move.span
        turn.landing(move.to)
    for played in turn.judged:
        if played.id == "striling":
            turn.span = played.span
            turn.landing(played["spot"])


@hookimpl
def check_move(turn: Turn) -> None:
    move = turn.play.move
    if move and not move.to and not move.timeout and not turn.player.started:
        turn.forbid("1.5.0/first", f"A Pass may not be {turn.mover}'s first Move.")


@action("line-change")
def line_change(turn: Turn) -> None:
    turn.changes += 1


def _why_one_way(board: Map) -> str:
    """A Map's only one-way stretch is named, if it is a loop whose Stations all start with one word."""
    stretches = [stretch for line in board.lines.values() for stretch in line.one_way]
    if len(stretches) == 1 and stretches[0][0] == stretches[0][-1]:
        stations = stretches[0][1:-1]
        place, _, first = stations[0].partition(" ")
        if all(station.startswith(f"{place} ") for station in stations):
            return f"The {place} loop runs one way, {first} first."
    return "That stretch runs one way only."


@lru_cache(maxsize=32)
def _barriers(board: Map) -> tuple[Barrier, Barrier]:
    return (
        Barrier(board.wrong_way, "1.5.c/one-way", _why_one_way(board)),
        Barrier(board.construction, "1.5.c", "That stretch is being built, and needs a Hard Hat.", _HARD_HAT),
    )


@hookimpl
def terrain(turn: Turn) -> list[Barrier]:
    one_way, being_built = _barriers(turn.board)
    return [one_way] if "Hard Hat" in turn.player.possessions else [one_way, being_built]


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if turn.board.under_construction(place.station, place.line) and "Hard Hat" not in turn.player.possessions:
        turn.forbid("1.5.c", f"{place} is being built, and needs a Hard Hat.", _HARD_HAT)


def _walkable(turn: Turn, station: str) -> list[str]:
    linked = [far for walk in turn.board.walks for near, far in (walk, walk[::-1]) if near == station]
    return [*turn.board.neighbours(station), *linked]


def _walks(turn: Turn) -> Iterator[dict[str, Any]]:
    if turn.place:
        yield from ({"station": station} for station in _walkable(turn, turn.place.station))


@action("walking", options=_walks)
def walking(turn: Turn, station: str) -> None:
    here = turn.here("1.7.10").station
    if station not in (near := _walkable(turn, here)):
        hint = f"A Walk from there leads to {listed(near, 'or')}."
        turn.forbid("1.7.10", f"{station} is too far to walk from {here}.", hint)
    turn.grant(SpecialMove({station}, "1.7.10", f"{station}, where the Walk leads"))
