"""Where a Map's Stations, track and names go on its diagram. It is worked out once, and kept in the Map's file."""

from collections.abc import Mapping
from typing import NamedTuple

# On the grid, x runs to the right and y down. One step is about the least room between two Stations.
Point = tuple[float, float]


class Label(NamedTuple):
    """A Station's name, broken into `lines`, on this `side` of it: N, NE, E, SE, S, SW, W or NW."""

    side: str
    lines: tuple[str, ...]


class Diagram(NamedTuple):
    """`tracks` has every corner of each stretch, both ends included, by its two Stations in alphabetical order."""

    stations: Mapping[str, Point]
    labels: Mapping[str, Label]
    tracks: Mapping[tuple[str, str], tuple[Point, ...]]
    river: tuple[Point, ...] = ()

    def track(self, start: str, end: str) -> tuple[Point, ...]:
        """The corners from one Station to the next."""
        return self.tracks[start, end] if start < end else self.tracks[end, start][::-1]

    def __hash__(self) -> int:
        return hash(tuple(self.stations.items()))
