"""Lay each chain on the grid, clear of the others: in its shape if that is free, or else by the cheapest way round."""

from collections import Counter
from collections.abc import Iterable, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import dist

from nomic.diagram.geometry import STEPS, Box, Cell, heading, turn
from nomic.diagram.shapes import BEND_COSTS

_CROSSING, _BESIDE_JUNCTION, _DETOUR, _PATIENCE = 4.0, 4.0, 8, 6000


class NoRoomError(Exception):
    """The grid is too small."""


class Grid:
    def __init__(self, junctions: Iterable[Cell]) -> None:
        self._junctions = set(junctions)
        self._beside = {(x + across, y + down) for x, y in self._junctions for across, down in STEPS}
        self._steps: set[tuple[Cell, Cell]] = set()
        self._corners: set[Cell] = set()
        self._ways_at: Counter[Cell] = Counter()

    def take(self, way: Sequence[Cell]) -> None:
        self._steps.update(pairwise(way), pairwise(way[::-1]))
        self._ways_at.update(way[1:-1])
        self._corners.update(_corners(way))

    def is_free(self, way: Sequence[Cell]) -> bool:
        """Ways may cross, but not where either bends, since nobody could tell which is which."""
        if any(cell in self._junctions or cell in self._corners for cell in way[1:-1]):
            return False
        return self._steps.isdisjoint(pairwise(way)) and not any(self._ways_at[cell] for cell in _corners(way))

    def is_shared(self, cell: Cell) -> bool:
        return self._ways_at[cell] > 1

    def is_crossed(self, start: Cell, end: Cell) -> bool:
        """Whether this step is a diagonal that another crosses."""
        return start[0] != end[0] and start[1] != end[1] and ((start[0], end[1]), (end[0], start[1])) in self._steps

    def way_round(self, start: Cell, end: Cell) -> list[Cell]:
        """By A*, over cells and the headings on which they are reached. It is empty if none is found."""
        bounds = Box.around(start, end).grown(_DETOUR + dist(start, end) / 2)
        waiting: list[tuple[float, float, int, tuple[Cell, ...]]] = [(0, 0, -1, (start,))]
        seen: set[tuple[Cell, int]] = set()
        while waiting and len(seen) < _PATIENCE:
            _, cost, facing, way = heappop(waiting)
            here = way[-1]
            if here == end:
                return list(way)
            if (here, facing) in seen or bounds.distance(here):
                continue
            seen.add((here, facing))
            for onward, (across, down) in enumerate(STEPS):
                cell = (here[0] + across, here[1] + down)
                bend = turn(facing, onward) if facing >= 0 else 0
                if bend > 2 or (bend and self._ways_at[here]) or (here, cell) in self._steps or (cell, onward) in seen:
                    continue
                if cell in way or cell in self._corners or (cell in self._junctions and cell != end):
                    continue
                total = cost + dist(here, cell) + BEND_COSTS[bend] + self._toll(here, cell)
                heappush(waiting, (total + 1.3 * dist(cell, end), total, onward, (*way, cell)))
        return []

    def _toll(self, here: Cell, cell: Cell) -> float:
        toll = _BESIDE_JUNCTION if cell in self._beside else 0
        return toll + _CROSSING if self._ways_at[cell] or self.is_crossed(here, cell) else toll


def _corners(way: Sequence[Cell]) -> list[Cell]:
    triples = zip(way, way[1:], way[2:], strict=False)
    return [cell for before, cell, after in triples if heading(before, cell) != heading(cell, after)]
