"""The Map as the fixed part of a Scene, and a Turn as its Trails."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from nomic.diagram.cities import diagram_of
from nomic.model.board import Map, Place
from nomic.model.scene import Scene, Site, Stroke, Trail
from nomic.model.state import State
from nomic.model.verdict import Verdict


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
    """The Move's route, and a leap for each Piece that got anywhere by other means."""
    if len(last.route) > 1:
        yield Trail(last.route, "The last route", last.player)
    for piece, start, end, how in last.shifts:
        sites = tuple(site for site in (start, end) if site and site in state.board.stations)
        owner = state.pieces[piece].owner if piece in state.pieces else None
        label = f"{piece} {how.removesuffix(' to')} here" if end else f"{piece} {how}"
        if sites:
            yield Trail(sites, "A leap: its label says how", owner or "", label=label)
