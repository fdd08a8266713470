"""The Map as the fixed part of a Scene, and a Turn as its Trails."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from nomic.diagram.cities import diagram_of
from nomic.model.board import Map, Place
from nomic.model.scene import Scene, Site, Stroke, Trail
from nomic.model.state import State
from nomic.model.verdict import Shift, Verdict


@lru_cache(maxsize=8)
def network(board: Map) -> Scene:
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
        yield Trail(last.route, "The last route", last.player, rebounds=tuple(_rebounds(board, last.route)))
    for shift in last.shifts:
        piece, how = shift.piece, shift.how
        owner = state.pieces[piece].owner if piece in state.pieces else None
        label = f"{piece} {how.removesuffix(' to')} here" if shift.end else f"{piece} {how}"
        if sites := _rolled(board, shift):
            yield Trail(sites, "A push: its label says how", owner or "", label=label, pushed=True)
        elif sites := tuple(site for site in (shift.start, shift.end) if site and site in board.stations):
            yield Trail(sites, "A leap: its label says how", owner or "", label=label)


def _rebounds(board: Map, route: tuple[str, ...]) -> Iterator[str]:
    """Where a route turns back: the way it came, or down the other arm of a fork that no other Line shares."""
    for before, here, after in zip(route, route[1:], route[2:], strict=False):
        if here not in board.stations:
            continue
        lines = [line for line in board.lines_at(here) if {before, after} & set(board.neighbours(here, line))]
        forked = len(lines) == 1 and {before, after} <= set(board.neighbours(here, lines[0]))
        if before == after or (forked and after not in board.ways(Place(here, lines[0], before)).ahead):
            yield here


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
