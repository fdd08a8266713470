"""The river: the border between the banks, straightened wherever that leaves every Station on its own side."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise, product
from math import dist, inf

from nomic.diagram.banks import border
from nomic.diagram.geometry import Box, Cell, corners_of, heading, turn
from nomic.diagram.shapes import BEND_COSTS, shapes_to
from nomic.model.diagram import Diagram, Point

_LONGEST_CUT = 48


def _cell(point: Point) -> Cell:
    return round(point[0]), round(point[1])


def _cells_under(track: Sequence[Point]) -> list[Cell]:
    cells = []
    for (x, y), (to_x, to_y) in pairwise(track):
        parts = 1 + int(2 * dist((x, y), (to_x, to_y)))
        cells += [_cell((x + (to_x - x) * part / parts, y + (to_y - y) * part / parts)) for part in range(parts)]
    return cells


class _Valley:
    """What a step of the river passes. It goes from corner to corner of cells."""

    def __init__(self, diagram: Diagram, banked: Sequence[Point]) -> None:
        self._tolls: dict[Cell, float] = defaultdict(float)
        for x, y in {cell for track in diagram.tracks.values() for cell in _cells_under(track)}:
            for corner in product((x, x + 1), (y, y + 1)):
                self._tolls[corner] += 0.8
        for at in diagram.stations.values():
            x, y = _cell(at)
            for corner in product(range(x - 1, x + 3), range(y - 1, y + 3)):
                self._tolls[corner] += 14 * max(0, 1.5 - dist(at, (corner[0] - 0.5, corner[1] - 0.5))) ** 2
        self._columns: dict[int, list[tuple[int, Point]]] = defaultdict(list)
        for number, at in enumerate(banked):
            self._columns[_cell(at)[0]].append((1 << 2 * number, at))
        self._steps: dict[tuple[Cell, Cell], tuple[float, int]] = {}

    def step(self, start: Cell, end: Cell) -> tuple[float, int]:
        """Its cost, and the Stations above it as one number, which is negative if it goes west.

        Two ways between the same corners have the same sum of these when no Station lies between them.
        """
        if (start, end) not in self._steps:
            cost, above = dist(start, end) + self._tolls[end], 0
            if across := end[0] - start[0]:
                for bit, (x, y) in self._columns[min(start[0], end[0])]:
                    level = start[1] - 0.5 + (end[1] - start[1]) * (x + 0.5 - start[0]) * across
                    above += bit * across if y < level else 0
                    cost += 200 if abs(y - level) < 0.3 else 0
            self._steps[start, end] = cost, above
        return self._steps[start, end]


def _straightened(way: Sequence[Cell], valley: _Valley) -> list[Cell]:
    passed = [0]
    for start, end in pairwise(way):
        passed.append(passed[-1] + valley.step(start, end)[1])
    best: dict[int, tuple[float, list[Cell]]] = {0: (0, [way[0]])}
    for last in range(1, len(way)):
        best[last] = inf, []
        for first in range(max(0, last - _LONGEST_CUT), last):
            (x, y), (so_far, before) = way[first], best[first]
            if way[first] == way[last]:
                continue
            for shape in shapes_to((way[last][0] - x, way[last][1] - y))[:2]:
                cells = [(x + across, y + down) for across, down in shape.cells]
                steps = [valley.step(*pair) for pair in pairwise(cells)]
                bend = turn(heading(before[-2], before[-1]), shape.ports[0]) if first else 0
                cost = so_far + 2 * (shape.cost + BEND_COSTS[bend]) + sum(toll for toll, _ in steps)
                if cost < best[last][0] and sum(above for _, above in steps) == passed[last] - passed[first]:
                    best[last] = cost, before + cells[1:]
    return best[len(way) - 1][1]


def river_of(diagram: Diagram, banks: Mapping[str, str]) -> tuple[Point, ...]:
    """It parts the two banks that have most Stations. Any other Station may be on either side."""
    counts = Counter(banks[name] for name in diagram.stations if banks.get(name))
    if len(counts) < 2:
        return ()
    (one, _), (other, _) = counts.most_common(2)
    sides = {name: banks[name] == one for name in diagram.stations if banks.get(name) in (one, other)}
    stations = {_cell(diagram.stations[name]): side for name, side in sides.items()}
    if len(set(stations.values())) < 2:
        return ()
    track = {
        cell: sides[start]
        for (start, end), corners in diagram.tracks.items()
        if start in sides and sides[start] == sides.get(end)
        for cell in _cells_under(corners)
    }
    way = border(stations, track, Box.around(*diagram.stations.values(), *track))
    if not way:
        return ()
    valley = _Valley(diagram, [diagram.stations[name] for name in sides])
    return corners_of([(x - 0.5, y - 0.5) for x, y in _straightened(way, valley)])
