"""Rule 2.4.6, Drivebacks."""

from collections.abc import Iterator
from typing import Any

from nomic.plugin import Action, FrozenMap, Map, Piece, Place, Turn, action, hookimpl, listed
from nomic.vanilla import blocked, closed_for_sunday, home_owners

from .losses import choice_for, lose_plastic


def _facing_away(board: Map, origin: str, line: str) -> dict[str, Place]:
    """For each Station of the Line, the last step of the shortest way to it from `origin`."""
    found, frontier = {origin: Place(origin, line)}, [origin]
    while frontier:
        steps = {step for station in frontier for step in board.ways(Place(station, line)).onward} - board.wrong_way
        frontier = []
        for step in sorted(steps, key=lambda step: (board.bound(step) != "clockwise", step)):
            if step.station not in found:
                found[step.station] = step
                frontier.append(step.station)
    return found


def _stops(turn: Turn, start: Place, distance: int, walls: set[str]) -> list[tuple[Place, bool]]:
    """Where a driven Piece may stop, the arms first in the alphabet first, and whether that is the full distance."""
    stops: list[tuple[Place, bool]] = []
    seen = set()

    def drive(place: Place, left: int, last_open: Place) -> None:
        if (place, left, last_open) in seen:
            return
        seen.add((place, left, last_open))
        arms = sorted(set(turn.board.ways(place).onward) - turn.board.wrong_way) if left else []
        for arm in arms:
            if arm.station in walls:
                stops.append((last_open, False))
            else:
                closed = arm.station == turn.board.goal or closed_for_sunday(turn, arm.station)
                drive(arm, left - 1, last_open if closed else arm)
        if not arms:
            stops.append((last_open, not left and last_open == place))

    drive(start, distance, start)
    return stops


def _walls(turn: Turn, piece: Piece) -> set[str]:
    walls = {
        *blocked(turn),
        *(home for home, owner in home_owners(turn).items() if owner not in (turn.mover, piece.owner)),
    }
    if turn.applies("2.4.6/own-station", piece.name):
        walls.add(turn.here("2.4.6").station)
    return walls


def _drive(turn: Turn, piece: Piece, start: Place, distance: int) -> bool:
    """Drive one Piece, and say whether it went the full distance."""
    stops = _stops(turn, start, distance, _walls(turn, piece))
    for choice in turn.choices("driven-to"):
        if choice["piece"] == piece.name:
            ends = listed(dict.fromkeys(place.station for place, _ in stops), "or")
            if not (stops := [stop for stop in stops if stop[0].station == choice["station"]]):
                raise turn.illegal("2.4.6/terms", f"{piece.name} would stop at {ends}.", span=choice.span)
    place, full = stops[0]
    turn.displace(piece.name, place, "2.4.6", "is driven to")
    turn.free_direction_at_lv_zero(piece.name)
    return full


def _options(turn: Turn) -> Iterator[dict[str, Any]]:
    if not turn.place:
        return
    for line in turn.board.lines_at(turn.place.station):
        yield from ({"number": number, "line": line} for number in range(1, min(turn.player.lv, 15) + 1))


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    """Each arm that a Piece could be driven down, where there are several."""
    if id != "driveback":
        return
    for slots in _options(turn):
        origin, line = turn.here("2.4.6").station, slots["line"]
        for piece in turn.pieces.values():
            if piece.place and piece.place.line == line and piece.place.station != origin:
                start = _facing_away(turn.board, origin, line)[piece.place.station]
                stops = _stops(turn, start, slots["number"], _walls(turn, piece))
                if len(stops) < 2:
                    continue
                for place, _ in stops:
                    arm = Action("driven-to", FrozenMap(piece=piece.name, station=place.station))
                    yield Action(id, FrozenMap(slots), (arm,))


@action("driveback", options=_options)
def driveback(turn: Turn, number: int, line: str) -> None:
    assert turn.action
    origin = turn.here("2.4.6").station
    if not turn.board.serves(line, origin):
        raise turn.illegal("2.4.6", f"{line} does not pass through {origin}.")
    if number > turn.player.lv:
        turn.forbid("2.4.6", f"A Driveback goes no further than LV, and {turn.mover}'s is {turn.player.lv}.")
    away = _facing_away(turn.board, origin, line)
    driven, short = [], []
    for piece in turn.pieces.values():
        if piece.place and piece.place.line == line and piece.place.station != origin:
            driven.append(piece.name)
            if not _drive(turn, piece, away[piece.place.station], number):
                short.append(str(piece.owner))
    for choice in turn.choices("driven-to"):
        if choice["piece"] not in driven:
            raise turn.illegal("2.4.6", f"This Driveback does not move {choice['piece']}.", span=choice.span)
    for choice in turn.choices("forfeits"):
        if choice["player"] not in short:
            raise turn.illegal("2.4.6", f"{choice['player']} is not stopped short, so loses nothing.", span=choice.span)
    for player in dict.fromkeys(short):
        lose_plastic(turn, player, choice_for(turn.action, "forfeits", player), "2.4.6")
    turn.set_lv(turn.mover, turn.player.lv - number, "2.4.6")
