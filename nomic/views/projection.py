"""Where each Site goes on the page."""

from collections import defaultdict
from itertools import product
from math import asinh, cos, exp, radians, sqrt
from statistics import median
from typing import NamedTuple

from nomic.model.scene import Scene, Site
from nomic.views.markup import unit

CELL = 40
_HEADINGS = 34
_MARGIN = complex(85, 55)
_APART = 39
_REACH = 70
_FLOW = 0.022


class Projection(NamedTuple):
    points: dict[str, complex]
    width: float
    height: float


def project(scene: Scene) -> Projection:
    if scene.columns:
        first = (_HEADINGS + CELL / 2) * (1 + 1j)
        points = {site.name: first + CELL * complex(site.x, site.y) for site in scene.sites}
        return Projection(points, 2 * _HEADINGS + CELL * len(scene.columns), 2 * _HEADINGS + CELL * len(scene.rows))
    if not scene.sites:
        return Projection({}, 640, 0)
    side = max(470, 82 * sqrt(len(scene.sites)))
    spread = _fitted(_evened(_fitted(_enlarged(scene.sites), side)), side)
    spread = _from_corner(_parted(spread, [_APART / 2 if site.major else _APART / 3 for site in scene.sites]))
    far = _extent(spread) + 2 * _MARGIN
    points = {site.name: point + _MARGIN for site, point in zip(scene.sites, spread, strict=True)}
    return Projection(points, max(640, round(far.real)), round(far.imag))


def _enlarged(sites: tuple[Site, ...]) -> list[complex]:
    """A fish-eye: true to scale among the innermost quarter of the Sites, and ever smaller further out."""
    x, y = median(site.x for site in sites), median(site.y for site in sites)
    flat = [complex((site.x - x) * cos(radians(y)), y - site.y) for site in sites]
    core = sorted(map(abs, flat))[len(flat) // 4] or 1
    return [unit(point) * asinh(abs(point) / core) for point in flat]


def _evened(points: list[complex]) -> list[complex]:
    """Let the Sites flow from crowded parts to empty ones. Neighbours move together, so Lines keep their shapes."""
    for _ in range(8):
        cells: dict[tuple[float, float], list[complex]] = defaultdict(list)
        for point in points:
            cells[point.real // _REACH, point.imag // _REACH].append(point)
        crowds = [(sum(cell) / len(cell), len(cell)) for cell in cells.values()]
        points = [
            point
            + _FLOW
            * sum(
                size * gap * exp(-((abs(gap) / _REACH) ** 2) / 2)
                for centre, size in crowds
                if abs(gap := point - centre) < 3 * _REACH
            )
            for point in points
        ]
    return points


def _from_corner(points: list[complex]) -> list[complex]:
    corner = complex(min(point.real for point in points), min(point.imag for point in points))
    return [point - corner for point in points]


def _extent(points: list[complex]) -> complex:
    return complex(max(point.real for point in points), max(point.imag for point in points))


def _fitted(points: list[complex], side: float) -> list[complex]:
    points = _from_corner(points)
    far = _extent(points)
    return [point * side / (max(far.real, far.imag) or 1) for point in points]


def _parted(points: list[complex], radii: list[float]) -> list[complex]:
    """Push apart the Sites that are too close for each to carry a Mark."""
    for _ in range(20):
        cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, point in enumerate(points):
            column, row = int(point.real // _APART), int(point.imag // _APART)
            for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                for other in cells.get(cell, ()):
                    gap = points[index] - points[other]
                    if (lack := radii[index] + radii[other] - abs(gap)) > 0:
                        push = unit(gap) * lack / 3
                        points[index] += push
                        points[other] -= push
            cells[column, row].append(index)
    return points
