"""Points, boxes and lines at multiples of 45 degrees."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import atan2, floor, hypot, pi
from typing import Generic, NamedTuple, TypeVar

from nomic.model.diagram import Point

T = TypeVar("T")
Cell = tuple[int, int]
# A heading is a place in this list, which goes clockwise from the east.
STEPS = ((1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1))


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(*points: Point) -> "Box":
        xs, ys = zip(*points, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def distance(self, point: Point) -> float:
        x, y = point
        return hypot(max(self.left - x, 0, x - self.right), max(self.top - y, 0, y - self.bottom))

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def is_cut_by(self, start: Point, end: Point) -> bool:
        if not self.overlaps(Box.around(start, end)):
            return False
        corners = product((self.left, self.right), (self.top, self.bottom))
        sides = [(end[0] - start[0]) * (y - start[1]) - (end[1] - start[1]) * (x - start[0]) for x, y in corners]
        return min(sides) < 0 < max(sides)


class Index(Generic[T]):
    """Things by where they are, so that nobody need compare every pair."""

    def __init__(self, square: float = 4) -> None:
        self._square = square
        self._things: dict[tuple[int, ...], list[T]] = defaultdict(list)

    def _squares(self, box: Box) -> Iterator[tuple[int, ...]]:
        left, top, right, bottom = (floor(edge / self._square) for edge in box)
        return product(range(left, right + 1), range(top, bottom + 1))

    def add(self, box: Box, thing: T) -> None:
        for square in self._squares(box):
            self._things[square].append(thing)

    def near(self, box: Box) -> list[T]:
        """Everything in the box, and perhaps a little more."""
        return list({thing: None for square in self._squares(box) for thing in self._things.get(square, ())})


def heading(start: Point, end: Point) -> int:
    return round(atan2(end[1] - start[1], end[0] - start[0]) * 4 / pi) % 8


def turn(before: int, after: int) -> int:
    """The angle between two headings, in eighths of a circle."""
    return min((before - after) % 8, (after - before) % 8)


def is_octilinear(start: Point, end: Point) -> bool:
    across, down = abs(end[0] - start[0]), abs(end[1] - start[1])
    return min(across, down, abs(across - down)) < 1e-6


def elbow(start: Point, end: Point) -> Point:
    """The corner of a way that goes diagonally and then straight."""
    across, down = end[0] - start[0], end[1] - start[1]
    run = min(abs(across), abs(down))
    return start[0] + (run if across > 0 else -run), start[1] + (run if down > 0 else -run)


def cells_along(*corners: Point) -> list[Cell]:
    """Every cell of a way whose corners are on the grid."""
    cells = [(round(corners[0][0]), round(corners[0][1]))]
    for corner in corners[1:]:
        x, y = cells[-1]
        across, down = STEPS[heading((x, y), corner)]
        length = round(max(abs(corner[0] - x), abs(corner[1] - y)))
        cells += [(x + across * step, y + down * step) for step in range(1, length + 1)]
    return cells


def corners_of(points: Sequence[Point]) -> tuple[Point, ...]:
    """The same way, with only its ends and the points at which it turns."""
    kept = list(points[:1])
    for point in points[1:]:
        if point == kept[-1]:
            continue
        if len(kept) > 1 and heading(kept[-2], kept[-1]) == heading(kept[-1], point):
            kept.pop()
        kept.append(point)
    return tuple(kept)


def distance_to_segment(point: Point, start: Point, end: Point) -> float:
    across, down = end[0] - start[0], end[1] - start[1]
    share = ((point[0] - start[0]) * across + (point[1] - start[1]) * down) / (across**2 + down**2 or 1)
    share = min(1, max(0, share))
    return hypot(start[0] + share * across - point[0], start[1] + share * down - point[1])
