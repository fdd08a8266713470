"""Put the junctions on the grid and give each chain a shape, by simulated annealing."""

from cmath import phase
from collections.abc import Mapping, Sequence
from itertools import count, pairwise, product
from math import inf, log, pi
from random import Random

from nomic.diagram.crowding import Crowd
from nomic.diagram.geometry import STEPS, Cell, turn
from nomic.diagram.network import Chain, Network, ways_through
from nomic.diagram.shapes import BEND_COSTS, Shape, shapes_to
from nomic.diagram.warping import Sketch, stretch_length

_SAME_PORT, _DRIFT, _SKEW, _SHORT, _LONG = 40.0, 0.03, 3.0, 5.0, 0.35
# What a pair of chains costs at a junction, by the angle between them: if a Line runs through, and if none does.
_THROUGH, _APART = (_SAME_PORT, *BEND_COSTS[3::-1]), (_SAME_PORT, 0.5, 0.0, 0.0, 0.0)
# A chain's number, and 0 for its start or 1 for its end.
End = tuple[int, int]


class Arrangement:
    """`cells` has each junction's place, and `shapes` each chain's shape by its number."""

    def __init__(self, network: Network, chains: Sequence[Chain], sketch: Sketch, roominess: float) -> None:
        self.cells: dict[str, Cell] = {}
        self.shapes: dict[int, Shape] = {}
        self._chains, self._crowd, self._random = chains, Crowd(), Random(0)
        self._sketch = {name: place * roominess for name, place in sketch.items()}
        self._lengths = [roominess * sum(stretch_length(network, *pair) for pair in pairwise(c)) for c in chains]
        stops = {name for chain in chains for name in chain[1:-1]}
        self._ends: dict[str, dict[str, End]] = {name: {} for name in network if name not in stops}
        for number, chain in enumerate(chains):
            self._ends[chain[0]][chain[1]] = (number, 0)
            self._ends[chain[-1]][chain[-2]] = (number, 1)
        self._meetings: list[list[tuple[int, End, Sequence[float]]]] = [[] for _ in chains]
        for name in self._ends:
            self._note_meetings(network, name)
            self._add_junction(name, self._free_cell(self._sketch[name]))
        for number in range(len(chains)):
            self._add_chain(number, self._best_shape(number)[1])

    def _note_meetings(self, network: Network, name: str) -> None:
        ways, sketch = ways_through(network, name), self._sketch
        for (one, (number, side)), (other, end) in product(self._ends[name].items(), repeat=2):
            if one != other:
                is_sure = ways.get((one, other), ways.get((other, one)))
                angle = abs(phase((sketch[one] - sketch[name]) * (sketch[other] - sketch[name]).conjugate()))
                is_through = is_sure or (is_sure is not None and angle > 0.6 * pi)
                self._meetings[number].append((side, end, _THROUGH if is_through else _APART))

    def _free_cell(self, place: complex) -> Cell:
        x, y = round(place.real), round(place.imag)
        around = ((x + across * reach, y + down * reach) for reach in count() for across, down in STEPS)
        return next(cell for cell in around if cell not in self._crowd.junctions)

    def _add_junction(self, name: str, cell: Cell) -> None:
        self.cells[name] = cell
        self._crowd.add_junction(cell)

    def _add_chain(self, number: int, shape: Shape) -> None:
        self.shapes[number] = shape
        self._crowd.count_way(self.cells[self._chains[number][0]], shape.cells, 1)

    def _remove_chain(self, number: int) -> Shape:
        shape = self.shapes.pop(number)
        self._crowd.count_way(self.cells[self._chains[number][0]], shape.cells, -1)
        return shape

    def _junction_cost(self, name: str, cell: Cell) -> float:
        return self._crowd.junction_cost(cell) + _DRIFT * abs(complex(*cell) - self._sketch[name]) ** 2

    def _own_cost(self, number: int, shape: Shape) -> float:
        """For its bends, for being too short or too long, and for straying from its direction in the sketch."""
        chain = self._chains[number]
        spare = shape.length - self._lengths[number]
        skew = phase(complex(*shape.cells[-1]) * (self._sketch[chain[-1]] - self._sketch[chain[0]]).conjugate())
        misfit = _LONG * spare if spare > 0 else _SHORT * spare * spare / len(chain)
        return shape.cost + misfit + _SKEW * skew * skew

    def _chain_cost(self, number: int, shape: Shape, limit: float = inf) -> float:
        """It stops counting at the limit."""
        cost = self._own_cost(number, shape)
        for side, (other, other_side), costs in self._meetings[number]:
            if other in self.shapes:
                cost += costs[turn(shape.ports[side], self.shapes[other].ports[other_side])]
        if cost < limit:
            cost += self._crowd.way_cost(self.cells[self._chains[number][0]], shape.cells)
        return cost

    def _shapes_for(self, number: int) -> tuple[Shape, ...]:
        chain = self._chains[number]
        start, end = self.cells[chain[0]], self.cells[chain[-1]]
        return shapes_to((end[0] - start[0], end[1] - start[1]))

    def _best_shape(self, number: int) -> tuple[float, Shape]:
        shapes = self._shapes_for(number)
        least, best = inf, shapes[0]
        for shape in shapes:
            if (cost := self._chain_cost(number, shape, least)) < least:
                least, best = cost, shape
        return least, best

    def _try(self, moved: dict[str, Cell], allowance: float) -> None:
        """Move these junctions, unless it costs more than the allowance."""
        before = {name: self.cells[name] for name in moved}
        if any(cell in self._crowd.junctions and cell not in before.values() for cell in moved.values()):
            return
        numbers = list({number: None for name in moved for number, _ in self._ends[name].values()})
        self._random.shuffle(numbers)
        shapes = {}
        for number in numbers:
            shapes[number] = self._remove_chain(number)
            allowance += self._chain_cost(number, shapes[number])
        for name, cell in before.items():
            self._crowd.remove_junction(cell)
            allowance += self._junction_cost(name, cell)
        for name, cell in moved.items():
            allowance -= self._junction_cost(name, cell)
            self._add_junction(name, cell)
        for number in numbers:
            if allowance < 0:
                break
            cost, shape = self._best_shape(number)
            allowance -= cost
            self._add_chain(number, shape)
        if allowance < 0:
            self._put_back(before, shapes)

    def _put_back(self, cells: Mapping[str, Cell], shapes: Mapping[int, Shape]) -> None:
        for number in shapes:
            if number in self.shapes:
                self._remove_chain(number)
        for name in cells:
            self._crowd.remove_junction(self.cells[name])
        for name, cell in cells.items():
            self._add_junction(name, cell)
        for number, shape in shapes.items():
            self._add_chain(number, shape)

    def _neighbours(self, name: str) -> list[str]:
        return [self._chains[number][side - 1] for number, side in self._ends[name].values()]

    def _proposal(self, name: str) -> dict[str, Cell]:
        """A short move for this junction, or for it and some near it, so that a straight run can move as one."""
        random = self._random
        across, down = random.choice(STEPS)
        group = [name]
        if self._ends[name] and random.random() < 0.35:
            for _ in range(random.randint(1, 5)):
                group.append(random.choice(self._neighbours(random.choice(group))))
        elif random.random() < 0.4:
            across, down = random.randint(-3, 3), random.randint(-3, 3)
        return {each: (self.cells[each][0] + across, self.cells[each][1] + down) for each in group}

    def shake(self, temperature: float) -> None:
        """Try one move for each junction. The hotter it is, the worse a move may be and still be kept."""
        for name in self._ends:
            self._try(self._proposal(name), -temperature * log(1 - self._random.random()))
