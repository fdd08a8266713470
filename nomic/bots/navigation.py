"""The planner's sense of the Map: where a Piece can get this Turn, and how far that leaves it from its goals.

These are estimates. Every Play that comes of them is put to the referee before it is made.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from nomic.plugin import Map, Place, Prospect

# What things are reckoned to cost, in Turns.
_PER_STATION = 0.12
_CHANGE = 0.3
_TURNING_ROUND = 0.9
_WALK = 2.0
_BLOCKED = 3.0
_FASTEST = 10


class Remaining(NamedTuple):
    """The best way on from a Place: its `bother` (changes and obstacles) in Turns, and its length."""

    goal: str
    stations: int
    bother: float


@lru_cache(maxsize=8)
def _steps_into(board: Map) -> dict[Place, list[tuple[Place, float]]]:
    """For each step, the Places that it can be taken from, and at what bother."""
    still = [Place(station, line) for station in board.stations for line in board.lines_at(station)]
    moving = {step for place in still for step in board.ways(place).onward + board.ways(place).changes}
    into: dict[Place, list[tuple[Place, float]]] = {}
    for place in sorted(moving) + still:
        ways = board.ways(place)
        groups = (ways.onward, 0.0), (ways.back, 0.0 if ways.buffers else _TURNING_ROUND), (ways.changes, _CHANGE)
        for steps, bother in groups:
            for step in steps:
                into.setdefault(step, []).append((place, bother))
    return into


def ways_on(board: Map, prospect: Prospect, blocked: frozenset[str]) -> dict[Place, Remaining]:
    """The best way to a goal from everywhere. A barred step is reckoned as a Walk, where one would be allowed."""
    into, goals, order = _steps_into(board), set(prospect.goals), count()
    impassable = board.construction & prospect.barred
    queue = [(0.0, next(order), step, Remaining(step.station, 0, 0.0)) for step in into if step.station in goals]
    best: dict[Place, Remaining] = {}
    settled: set[Place] = set()
    while queue:
        _, _, step, (goal, stations, bother) = heappop(queue)
        if step in settled or step in impassable:
            continue
        settled.add(step)
        bother += _WALK * (step in prospect.barred) + _BLOCKED * (step.station in blocked)
        for place, extra in into.get(step, ()):
            way = Remaining(goal, stations + 1, bother + extra)
            if place not in best or _weight(way) < _weight(best[place]):
                best[place] = way
                heappush(queue, (_weight(way), next(order), place, way))
    return best


def _weight(way: Remaining) -> float:
    return way.stations * _PER_STATION + way.bother


@cache
def _turns_table() -> dict[tuple[int, int], int]:
    """The fewest Turns in which to stop exactly so many Stations on, from each LV."""
    turns = {(0, lv): 0 for lv in range(_FASTEST + 1)}
    for stations in range(1, 100):
        moving = {lv: 1 + turns[stations - lv, lv] for lv in range(1, min(stations, _FASTEST) + 1)}
        from_rest = min(moving[lv] for lv in moving if lv <= 3)
        for lv in range(_FASTEST + 1):
            turns[stations, lv] = min([1 + from_rest, *(n for new, n in moving.items() if abs(new - lv) <= 3)])
    return turns


def turns_needed(way: Remaining | None, lv: int) -> float:
    if way is None:
        return 99.0
    return _turns_table()[min(way.stations, 99), min(lv, _FASTEST)] + way.bother + 0.03 * way.stations


def reach(board: Map, prospect: Prospect, blocked: frozenset[str], most_changes: int) -> Iterator[dict[Place, int]]:
    """For LV 1, 2, 3...: each Place that a normal Move could end at, with the fewest Line Changes that it takes."""
    assert prospect.start
    layer, first = {prospect.start: 0}, True
    while True:
        following: dict[Place, int] = {}
        for place, changes in layer.items():
            ways = board.ways(place)
            rebounds = ways.buffers or not blocked.isdisjoint(ways.ahead)
            backwards = 0 if rebounds else 1 if first else most_changes + 1
            for steps, extra in ((ways.onward, 0), (ways.back, backwards), (ways.changes, 1)):
                for step in steps if changes + extra <= most_changes else ():
                    if step.station not in blocked and step not in prospect.barred:
                        following[step] = min(changes + extra, following.get(step, most_changes))
        yield (layer := following)
        first = False
