"""Where each Site goes on the page."""

from collections import defaultdict
from itertools import product
from math import asinh, cos, radians, sqrt
from statistics import median
from typing import NamedTuple

from nomic.model.scene import Scene, Site
from nomic.views.markup import unit

CELL = 40
_HEADINGS = 34
_MARGIN = complex(85, 55)
_APART = 25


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
    spread = _fitted(_enlarged(scene.sites), max(640, 78 * sqrt(len(scene.sites))))
    spread = _from_corner(_parted(spread))
    far = _extent(spread) + 2 * _MARGIN
    points = {site.name: point + _MARGIN for site, point in zip(scene.sites, spread, strict=True)}
    return Projection(points, max(640, round(far.real)), round(far.imag))


def _enlarged(sites: tuple[Site, ...]) -> list[complex]:
    """A fish-eye: true to scale among the innermost quarter of the Sites, and ever smaller further out."""
    x, y = median(site.x for site in sites), median(site.y for site in sites)
    flat = [complex((site.x - x) * cos(radians(y)), y - site.y) for site in sites]
    core = sorted(map(abs, flat))[len(flat) // 4] or 1
    return [unit(point) * asinh(abs(point) / core) for point in flat]


def _from_corner(points: list[complex]) -> list[complex]:
    corner = complex(min(point.real for point in points), min(point.imag for point in points))
    return [point - corner for point in points]


def _extent(points: list[complex]) -> complex:
    return complex(max(point.real for point in points), max(point.imag for point in points))


def _fitted(points: list[complex], side: float) -> list[complex]:
    points = _from_corner(points)
    far = _extent(points)
    return [point * side / (max(far.real, far.imag) or 1) for point in points]


def _parted(points: list[complex]) -> list[complex]:
    """Push apart the Sites that are too close for each to carry a Mark."""
    for _ in range(30):
        cells: dict[tuple[int, int], list[int]] = defaultdict(list)
        for index, point in enumerate(points):
            column, row = int(point.real // _APART), int(point.imag // _APART)
            for cell in product((column - 1, column, column + 1), (row - 1, row, row + 1)):
                for other in cells.get(cell, ()):
                    if abs(gap := points[index] - points[other]) < _APART:
                        push = unit(gap) * (_APART - abs(gap)) / 3
                        points[index] += push
                        points[other] -= push
            cells[column, row].append(index)
    return points
