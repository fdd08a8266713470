"""The few simple shapes that a chain may take between two junctions, and what each costs by itself."""

from functools import lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

from nomic.diagram.geometry import Cell, cells_along, corners_of, elbow, heading, turn

# By the angle, in eighths of a circle.
BEND_COSTS = (0.0, 2.0, 4.5, 12.0, 40.0)


class Shape(NamedTuple):
    """A way from (0, 0). `ports` are the headings on which it leaves each of its two ends."""

    cells: tuple[Cell, ...]
    ports: tuple[int, int]
    length: float
    cost: float


def _shape(cells: list[Cell]) -> Shape:
    legs = list(pairwise(corners_of(cells)))
    headings = [heading(*leg) for leg in legs]
    cost = sum(BEND_COSTS[turn(*pair)] + 0.5 for pair in pairwise(headings))
    # Level and upright track is a little easier on the eye.
    if any(way % 2 for way in headings):
        cost += 0.4
    return Shape(tuple(cells), (headings[0], (headings[-1] + 4) % 8), sum(dist(*leg) for leg in legs), cost)


@lru_cache(maxsize=4096)
def shapes_to(end: Cell) -> tuple[Shape, ...]:
    """A straight line if there is one. Otherwise each way with one bend, and one with a diagonal in the middle."""
    start = (0, 0)
    corner, other_corner = elbow(start, end), elbow(end, start)
    if corner in (start, end):
        return (_shape(cells_along(start, end)),)
    ways = [cells_along(start, corner, end), cells_along(start, other_corner, end)]
    half = (int(other_corner[0] / 2), int(other_corner[1] / 2))
    if half != start:
        ways.append(cells_along(start, half, (half[0] + corner[0], half[1] + corner[1]), end))
    return tuple(map(_shape, ways))
