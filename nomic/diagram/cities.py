"""A City's diagram. It has the optional Lines too, so it serves whichever Variants are in play."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from nomic.diagram.storing import read_diagram
from nomic.model.city import City
from nomic.model.diagram import Diagram
from nomic.model.scene import Site, Stroke
from nomic.model.verdict import Refusal, unreadable


def _strokes(city: City) -> list[Stroke]:
    return [
        Stroke(min(pair), max(pair), line.code, line.colour)
        for line in city.lines
        for track in line.tracks
        for pair in pairwise(track.stations)
    ]


def lay_out_city(city: City, progress: Callable[[float], None] | None = None) -> Diagram:
    # Most commands only read a stored diagram, and should not wait for the layout to load.
    from nomic.diagram.layout import lay_out

    sites = [Site(station.name, station.lon, station.lat) for station in city.stations]
    return lay_out(sites, _strokes(city), {station.name: station.bank for station in city.stations}, progress)


@lru_cache(maxsize=8)
def diagram_of(city: City) -> Diagram:
    """The stored diagram, or a fresh one if the file has none or its Stations or stretches have changed."""
    try:
        stored = read_diagram(city.diagram)
    except Refusal as refusal:
        problem = refusal.problems[0]
        raise unreadable(f"In {city.name}: {problem.message}", problem.hint) from None
    has_stations = stored.stations.keys() == {station.name for station in city.stations}
    if has_stations and stored.tracks.keys() >= {(stroke.one, stroke.other) for stroke in _strokes(city)}:
        return stored
    return lay_out_city(city)
