"""Keep track of which parts of a picture are taken, and find room in the rest."""

from collections.abc import Iterator
from functools import cache
from math import ceil, cos, sin, tau
from typing import NamedTuple

_GRAIN = 2


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @staticmethod
    def around(centre: complex, width: float, height: float) -> "Box":
        x, y = centre.real, centre.imag
        return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)

    @property
    def corner(self) -> complex:
        return complex(self.left, self.top)

    @property
    def centre(self) -> complex:
        return complex(self.left + self.right, self.top + self.bottom) / 2

    def nearest(self, point: complex) -> complex:
        return complex(min(max(point.real, self.left), self.right), min(max(point.imag, self.top), self.bottom))


class Space:
    """A coarse bitmap, with an integer for each row. It has sides and a top, and goes on downwards."""

    def __init__(self, width: float, rows: list[int] | None = None) -> None:
        self._width, self._rows = width, rows or []

    def copy(self) -> "Space":
        return Space(self._width, self._rows.copy())

    @staticmethod
    def _cells(box: Box) -> tuple[int, int, int]:
        left = max(0, int(box.left / _GRAIN))
        mask = ((1 << max(0, ceil(box.right / _GRAIN) - left)) - 1) << left
        return mask, max(0, int(box.top / _GRAIN)), max(0, ceil(box.bottom / _GRAIN))

    def take(self, box: Box) -> None:
        mask, top, bottom = self._cells(box)
        self._rows += [0] * (bottom - len(self._rows))
        self._rows[top:bottom] = [row | mask for row in self._rows[top:bottom]]

    def take_line(self, start: complex, end: complex, width: float) -> None:
        steps = max(1, int(abs(end - start) / 3))
        for step in range(steps + 1):
            self.take(Box.around(start + (end - start) * step / steps, width, width))

    def is_free(self, box: Box) -> bool:
        if box.left < 0 or box.top < 0 or box.right > self._width:
            return False
        # In a crowd, a look at the middle settles most boxes.
        middle = int((box.top + box.bottom) / (2 * _GRAIN))
        if middle < len(self._rows) and self._rows[middle] >> int((box.left + box.right) / (2 * _GRAIN)) & 1:
            return False
        mask, top, bottom = self._cells(box)
        return not any(map(mask.__and__, self._rows[top:bottom]))

    def covered(self, box: Box) -> int:
        """How much of the box is taken, as an area."""
        mask, top, bottom = self._cells(box)
        return sum((row & mask).bit_count() for row in self._rows[top:bottom]) * _GRAIN**2


@cache
def _ways(ways: int) -> list[tuple[float, float, float, float]]:
    """Each heading, and the share of a box's width and height that then lies to the left of its point and above it."""
    headings = [(cos(tau * way / ways), sin(tau * way / ways)) for way in range(ways)]
    return [(x, y, (1 - max(-1, min(1, 1.6 * x))) / 2, (1 - max(-1, min(1, 1.6 * y))) / 2) for x, y in headings]


def beside(point: complex, gap: float, width: float, height: float, ways: int = 16) -> Iterator[Box]:
    """Boxes all round a point, each `gap` from it. The first is to its right."""
    for x, y, leftward, upward in _ways(ways):
        left, top = point.real + gap * x - leftward * width, point.imag + gap * y - upward * height
        yield Box(left, top, left + width, top + height)
