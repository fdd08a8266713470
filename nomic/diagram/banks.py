"""Share the grid between the river's two banks, and find the border. It runs along the edges of cells."""

from collections import deque
from collections.abc import Iterator, Mapping
from itertools import product

from nomic.diagram.geometry import STEPS, Box, Cell

_MARGIN, _MENDINGS = 4, 4
# True for one bank and False for the other.
Land = dict[Cell, bool]


def _beside(cell: Cell) -> Iterator[Cell]:
    return ((cell[0] + across, cell[1] + down) for across, down in STEPS[::2])


def _shared_out(seeds: Mapping[Cell, bool], bounds: Box) -> Land:
    """Each cell goes to the nearest seed's bank."""
    left, top, right, bottom = map(round, bounds.grown(_MARGIN))
    free = set(product(range(left, right + 1), range(top, bottom + 1))) - seeds.keys()
    land, waiting = dict(seeds), deque(seeds)
    while waiting:
        cell = waiting.popleft()
        for other in _beside(cell):
            if other in free:
                free.remove(other)
                land[other] = land[cell]
                waiting.append(other)
    return land


def _pieces(land: Land, bank: bool) -> list[set[Cell]]:
    """The largest is first."""
    left, pieces = {cell for cell in land if land[cell] == bank}, []
    while left:
        waiting = [min(left)]
        piece = set(waiting)
        while waiting:
            found = [cell for cell in _beside(waiting.pop()) if cell in left and cell not in piece]
            piece.update(found)
            waiting += found
        left -= piece
        pieces.append(piece)
    return sorted(pieces, key=len, reverse=True)


def _causeway(island: set[Cell], mainland: set[Cell], land: Land, barred: set[Cell]) -> list[Cell]:
    ways: dict[Cell, list[Cell]] = {cell: [] for cell in sorted(island)}
    waiting = deque(ways)
    while waiting:
        cell = waiting.popleft()
        if cell in mainland:
            return ways[cell]
        for other in _beside(cell):
            if other in land and other not in ways and other not in barred:
                ways[other] = [*ways[cell], other]
                waiting.append(other)
    return []


def _join_islands(land: Land, stations: Mapping[Cell, bool], track: Mapping[Cell, bool]) -> None:
    """A causeway goes round the other bank's track, and well clear of it, if it can."""
    causeways: Land = {}
    for bank in (True, False) * _MENDINGS:
        mainland, *islands = _pieces(land, bank)
        for island in islands:
            if island.isdisjoint(stations):
                land.update(dict.fromkeys(island, not bank))
            else:
                barred = {cell for cell, side in {**causeways, **stations}.items() if side != bank}
                avoided = {(x + i, y + j) for (x, y), side in track.items() if side != bank for i, j in STEPS}
                way = _causeway(island, mainland, land, barred | avoided) or _causeway(island, mainland, land, barred)
                causeway = dict.fromkeys(way, bank)
                causeways.update(causeway)
                land.update(causeway)


def border(stations: Mapping[Cell, bool], track: Mapping[Cell, bool], bounds: Box) -> list[Cell]:
    """The longest border between the banks, as corners of cells: (x, y) is the top left corner of that cell."""
    land = _shared_out({**track, **stations}, bounds)
    _join_islands(land, stations, track)
    onward: dict[Cell, list[Cell]] = {}
    for x, y in sorted(_pieces(land, True)[0]):
        corners = [(x + 1, y), (x + 1, y + 1), (x, y + 1), (x, y), (x + 1, y)]
        for side, other in enumerate(_beside((x, y))):
            if land.get(other) is False:
                onward.setdefault(corners[side], []).append(corners[side + 1])
    reached = {corner for corners in onward.values() for corner in corners}
    borders = []
    for start in sorted(onward, key=lambda corner: corner in reached):
        way = [start]
        while onward.get(way[-1]):
            way.append(onward[way[-1]].pop())
        borders.append(way)
    return max(borders, key=len, default=[])
