"""Space a chain's stops evenly along its way, and keep them off crossings and bends."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import dist

from nomic.diagram.geometry import Cell, corners_of
from nomic.diagram.routing import Grid, NoRoomError
from nomic.model.diagram import Point

_PARTS = 4


def _drawbacks(way: Sequence[Cell], grid: Grid) -> dict[int, float]:
    """For each part of the way at which a stop may stand, how poor a place it is."""
    drawbacks = dict.fromkeys(range(1, _PARTS * (len(way) - 1)), 0.0)
    corners = corners_of(way)[1:-1]
    crossings = []
    for number, (cell, following) in enumerate(pairwise(way)):
        part = number * _PARTS
        if cell in corners:
            drawbacks.update({part - 1: 1.0, part: 0.8, part + 1: 1.0})
        if grid.is_shared(cell):
            crossings.append(part)
        if grid.is_crossed(cell, following):
            crossings.append(part + _PARTS // 2)
    for crossing in crossings:
        for part in range(crossing - 2, crossing + 3):
            drawbacks.pop(part, None)
        for part in drawbacks.keys() & {crossing - 3, crossing + 3}:
            drawbacks[part] += 2
    return drawbacks


def stretches_along(way: Sequence[Cell], stretches: int, grid: Grid) -> list[tuple[Point, ...]]:
    """The way, cut into this many pieces."""
    points: list[Point] = [
        (x + (to_x - x) * part / _PARTS, y + (to_y - y) * part / _PARTS)
        for (x, y), (to_x, to_y) in pairwise(way)
        for part in range(_PARTS)
    ]
    points.append(way[-1])
    along = list(accumulate((dist(*pair) for pair in pairwise(points)), initial=0.0))
    even, drawbacks = along[-1] / stretches, _drawbacks(way, grid)
    # The cheapest cuts so far that end at each part.
    best: dict[int, tuple[float, list[int]]] = {0: (0, [0])}
    for places in [*[drawbacks] * (stretches - 1), {len(points) - 1: 0.0}]:
        before, best = best, {}
        for part, drawback in places.items():
            choices = [
                (cost + drawback + (along[part] - along[last] - even) ** 2, cuts)
                for last, (cost, cuts) in before.items()
                if along[part] - along[last] >= 1
            ]
            if choices:
                cost, cuts = min(choices)
                best[part] = cost, [*cuts, part]
    if not best:
        raise NoRoomError
    return [corners_of(points[start : end + 1]) for start, end in pairwise(best[len(points) - 1][1])]
