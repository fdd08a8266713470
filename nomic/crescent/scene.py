"""The Map as the fixed part of a Scene, and a Turn as its Trails."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from nomic.engine.routes import Route
from nomic.model.board import Map, Place
from nomic.model.scene import Scene, Site, Stroke, Trail
from nomic.model.state import State
from nomic.model.verdict import Shift, Verdict


@lru_cache(maxsize=8)
def network(board: Map) -> Scene:
    from nomic.diagram.cities import diagram_of

    sites = [Site(name, s.lon, s.lat, len(board.lines_at(name)) > 1) for name, s in board.stations.items()]
    strokes = {
        Stroke(
            min(pair),
            max(pair),
            f"{line.name} ({code})",
            line.colour,
            unbuilt,
            remark="Under construction" * unbuilt,
        ): None
        for code, line in board.lines.items()
        for track in line.tracks
        for pair in pairwise(track.stations)
        for unbuilt in [Place(pair[0], code, pair[1]) in board.construction]
    }
    links = [Stroke(one, other, "Linked Termini", "#7a5cc6", dashed=True, link=True) for one, other in board.links]
    return Scene(tuple(sites), (*strokes, *links), diagram=diagram_of(board.city))


def trails_of(last: Verdict, state: State) -> Iterator[Trail]:
    """The Move's route, and a push or a leap for each Piece that got anywhere by other means."""
    board = state.board
    if len(last.route) > 1:
        yield Trail(last.route, "The last route", last.player, rebounds=last.rebounds)
    for shift in last.shifts:
        piece, how = shift.piece, shift.how
        owner = state.pieces[piece].owner if piece in state.pieces else None
        label = f"{piece} {how.removesuffix(' to')} here" if shift.end else f"{piece} {how}"
        if shift.end and not shift.start:
            label = f"{piece} starts here"
        if sites := _rolled(board, shift):
            yield Trail(sites, "A push: its label says how", owner or "", label=label, pushed=True)
        elif sites := tuple(site for site in (shift.start, shift.end) if site and site in board.stations):
            yield Trail(sites, "A leap: its label says how", owner or "", label=label)


def rebounds_on(board: Map, route: Route) -> tuple[str, ...]:
    """Where a route turns back along its Line. A rebound that shows no such turn came as the Piece set off."""
    if not route.rebounds:
        return ()
    steps = [Place(*step) for step in zip(route.stations[1:], route.lines[1:], route.stations, strict=False)]
    turns = [step.station for step, after in pairwise(steps) if _turns_back(board, step, after)]
    return tuple(turns) if len(turns) >= route.rebounds else (route.stations[0], *turns)


def _turns_back(board: Map, step: Place, after: Place) -> bool:
    on_track = step.came_from in board.neighbours(step.station, step.line)
    return on_track and after in board.ways(step).back


def _rolled(board: Map, shift: Shift) -> tuple[str, ...]:
    """The Stations along which a Piece was pushed, by the shortest way that arrives as it did. A leap has none."""
    start, end, line = shift.start, shift.end, shift.line
    if not (start and end and line and start in board.stations and board.serves(line, start)):
        return ()
    arrival = Place(end, line, shift.came_from)
    ways: dict[Place, tuple[str, ...]] = {Place(start, line): (start,)}
    waiting = deque(ways)
    while waiting and arrival not in ways:
        place = waiting.popleft()
        for step in board.ways(place).onward:
            if step not in ways and step not in board.wrong_way:
                ways[step] = (*ways[place], step.station)
                waiting.append(step)
    return ways.get(arrival, ())
