"""What is on the grid so far, and what it would cost to put a junction or a chain among it."""

from collections import defaultdict
from itertools import pairwise, product

from nomic.diagram.geometry import Cell

_CROSSING, _BESIDE, _JUNCTION = 5.0, 0.7, 8
# A spot is one number, on a grid twice as fine, so that two diagonals meet at a spot where they cross.
_ROW = 1 << 14
_AROUND = (-2, 2, -2 * _ROW, 2 * _ROW)
_TOO_NEAR = {1: 30.0, 2: 20.0, 4: 4.0, 5: 3.0, 8: 1.0}


def _spot(cell: Cell) -> int:
    return 2 * (cell[0] + cell[1] * _ROW)


_NEAR = [(_spot((x, y)), _TOO_NEAR[x * x + y * y]) for x, y in product(range(-2, 3), repeat=2) if x or y]


class Crowd:
    def __init__(self) -> None:
        self.junctions: set[Cell] = set()
        self._junction_spots: set[int] = set()
        self._weight: dict[int, int] = defaultdict(int)
        self._footprints: dict[tuple[Cell, ...], tuple[list[int], list[int]]] = {}

    def _footprint(self, cells: tuple[Cell, ...]) -> tuple[list[int], list[int]]:
        """The spots under a way, and those beside it."""
        if (known := self._footprints.get(cells)) is None:
            spots = list(map(_spot, cells))
            under = spots[1:-1] + [(one + other) // 2 for one, other in pairwise(spots)]
            beside = [spot + step for spot in spots[1:-1] for step in _AROUND if spot + step not in spots]
            known = self._footprints[cells] = under, beside
        return known

    def way_cost(self, start: Cell, cells: tuple[Cell, ...]) -> float:
        origin, weight = _spot(start), self._weight
        under, beside = self._footprint(cells)
        crossings = sum([weight[origin + spot] for spot in under])
        return _CROSSING * crossings + _BESIDE * sum([weight[origin + spot] for spot in beside])

    def junction_cost(self, cell: Cell) -> float:
        spot = _spot(cell)
        track = _CROSSING * self._weight[spot] + _BESIDE * sum([self._weight[spot + step] for step in _AROUND])
        return _JUNCTION * track + sum([cost for step, cost in _NEAR if spot + step in self._junction_spots])

    def count_way(self, start: Cell, cells: tuple[Cell, ...], change: int) -> None:
        origin = _spot(start)
        for spot in self._footprint(cells)[0]:
            self._weight[origin + spot] += change

    def add_junction(self, cell: Cell) -> None:
        self.junctions.add(cell)
        self._junction_spots.add(_spot(cell))
        self._weight[_spot(cell)] += _JUNCTION

    def remove_junction(self, cell: Cell) -> None:
        self.junctions.remove(cell)
        self._junction_spots.remove(_spot(cell))
        self._weight[_spot(cell)] -= _JUNCTION
