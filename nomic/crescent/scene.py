"""The Map as the fixed part of a Scene."""

from functools import lru_cache
from itertools import pairwise

from nomic.model.board import Map, Place
from nomic.model.scene import Scene, Site, Stroke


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
    return Scene(tuple(sites), (*strokes, *links))
