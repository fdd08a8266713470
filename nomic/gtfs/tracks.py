"""Turn all the runs of a Line into the few routes of a Map's file."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from nomic.gtfs.expresses import Run
from nomic.gtfs.stops import Stop, offset


class Track(NamedTuple):
    stops: Run
    is_ring: bool = False

    @property
    def bound(self) -> tuple[str, str]:
        """What to call travel along it, and against it."""
        points = [offset(self.stops[0], stop) for stop in self.stops]
        east, north = points[-1]
        if self.is_ring:
            names = ("anticlockwise", "clockwise")
            lead = sum(x * next_y - next_x * y for (x, y), (next_x, next_y) in pairwise(points))
        elif abs(east) > abs(north):
            names, lead = ("eastbound", "westbound"), east
        else:
            names, lead = ("northbound", "southbound"), north
        return names if lead > 0 else (names[1], names[0])


def neighbours_in(runs: list[Run]) -> dict[Stop, set[Stop]]:
    neighbours: dict[Stop, set[Stop]] = defaultdict(set)
    for run in runs:
        for one, other in pairwise(run):
            neighbours[one].add(other)
            neighbours[other].add(one)
    return neighbours


def _threes(run: Run) -> list[Run]:
    return [run[place : place + 3] for place in range(len(run) - 2) if run[place] != run[place + 2]]


def tracks_of(runs: list[Run]) -> list[Track]:
    """They hold every way through a Station that a train takes, and at a fork no other."""
    ways = [way for run in runs for way in _threes((*run, run[1]) if run[0] == run[-1] else run)]
    for stop, around in neighbours_in(runs).items():
        if len(around) == 2:
            ways.append((min(around), stop, max(around)))
    onward: dict[Run, set[Stop]] = defaultdict(set)
    for before, stop, after in ways:
        onward[before, stop].add(after)
        onward[after, stop].add(before)
    tracks = []
    covered: set[Run] = set()
    for seed in (*ways, *(leg for run in runs for leg in pairwise(run))):
        if seed not in covered:
            stops = _extended(_extended(seed, onward, covered)[::-1], onward, covered)[::-1]
            is_ring = stops[0] in onward[stops[-2:]] and stops[1] in onward[stops[-1], stops[0]]
            tracks.append(Track(stops, is_ring))
            whole = stops + stops[:2] if is_ring else stops
            for way in (*_threes(whole), *pairwise(whole)):
                covered |= {way, way[::-1]}
    return tracks


def _extended(run: Run, onward: dict[Run, set[Stop]], covered: set[Run]) -> Run:
    """As far as it can go without coming to a Station twice, by new ways where there are any."""
    while choices := onward[run[-2:]].difference(run):
        if run[0] in onward[run[-2:]] and run[1] in onward[run[-1], run[0]]:
            break
        run += (min(((*run[-2:], stop) in covered, stop) for stop in choices)[1],)
    return run
