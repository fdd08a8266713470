"""The bots' sense of the Map: how far each Place is from a Piece's goals.

These are estimates. Every Play that comes of them is put to the referee before it is made.
"""

from collections.abc import Container
from functools import cache, lru_cache
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from nomic.plugin import Map, Place

# What things are reckoned to cost, in Turns.
_PER_STATION = 0.12
_CHANGE = 0.3
TURNING_ROUND = 0.9
_WALK = 2.0
_BLOCKED = 3.0
_FASTEST = 10


class Remaining(NamedTuple):
    """The best way on from a Place: its `bother` (changes and obstacles) in Turns, and its length."""

    goal: str
    stations: int
    bother: float


@lru_cache(maxsize=8)
def steps_into(board: Map) -> dict[Place, list[tuple[Place, float]]]:
    """For each step, the Places that it can be taken from, and at what bother. Any bother is a Line Change."""
    still = [Place(station, line) for station in board.stations for line in board.lines_at(station)]
    moving = {step for place in still for step in board.ways(place).onward + board.ways(place).changes}
    into: dict[Place, list[tuple[Place, float]]] = {}
    for place in sorted(moving) + still:
        ways = board.ways(place)
        groups = (ways.onward, 0.0), (ways.back, 0.0 if ways.buffers else TURNING_ROUND), (ways.changes, _CHANGE)
        for steps, bother in groups:
            for step in steps:
                into.setdefault(step, []).append((place, bother))
    return into


def ways_on(
    board: Map, goals: Container[str], barred: frozenset[Place], blocked: Container[str] = ()
) -> dict[Place, Remaining]:
    """The best way to a goal from everywhere. A barred step is reckoned as a Walk, where one would be allowed."""
    into, order, impassable = steps_into(board), count(), board.construction & barred
    queue = [(0.0, next(order), step, Remaining(step.station, 0, 0.0)) for step in into if step.station in goals]
    best: dict[Place, Remaining] = {}
    weights: dict[Place, float] = {}
    settled: set[Place] = set()
    while queue:
        _, _, step, (goal, stations, bother) = heappop(queue)
        if step in settled or step in impassable:
            continue
        settled.add(step)
        bother += _WALK * (step in barred) + _BLOCKED * (step.station in blocked)
        for place, extra in into.get(step, ()):
            weight = (stations + 1) * _PER_STATION + (bother + extra)
            if place not in best or weight < weights[place]:
                best[place], weights[place] = Remaining(goal, stations + 1, bother + extra), weight
                heappush(queue, (weight, next(order), place, best[place]))
    return best


@cache
def _turns_table(step: int) -> dict[tuple[int, int], int]:
    """The fewest Turns in which to stop exactly so many Stations on, from each LV, if that changes by `step` a Turn."""
    turns = {(0, lv): 0 for lv in range(_FASTEST + 1)}
    for stations in range(1, 100):
        moving = {lv: 1 + turns[stations - lv, lv] for lv in range(1, min(stations, _FASTEST) + 1)}
        from_rest = min(moving[lv] for lv in moving if lv <= step)
        for lv in range(_FASTEST + 1):
            turns[stations, lv] = min([1 + from_rest, *(n for new, n in moving.items() if abs(new - lv) <= step)])
    return turns


def turns_needed(way: Remaining | None, lv: int, step: int) -> float:
    if way is None:
        return 99.0
    return _turns_table(step)[min(way.stations, 99), min(lv, _FASTEST)] + way.bother + 0.03 * way.stations
