"""Lay out a network as a diagram.

Contracting the plain stops, and routing on a grid with a price on bends, are from Bast, Brosi and Storandt, "Metro Maps
on Octilinear Grid Graphs" (2020). Here the junctions are placed first, by annealing from a warped geography.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from nomic.diagram.arranging import Arrangement
from nomic.diagram.faults import faults_of
from nomic.diagram.lanes import surplus, with_lanes
from nomic.diagram.naming import labels_for
from nomic.diagram.network import Chain, Network, chains_of, network_of
from nomic.diagram.river import river_of
from nomic.diagram.routing import Grid, NoRoomError
from nomic.diagram.spacing import stretches_along
from nomic.diagram.warping import sketched
from nomic.model.diagram import Diagram, Point
from nomic.model.frozen_map import FrozenMap
from nomic.model.scene import Site, Stroke

_HOT, _COLD = 2.5, 0.15
_ROOMIEST = 2.0
# The annealing has this many rounds, or fewer if they would shape more than this many chains in all.
_ROUNDS, _WORK = 400, 60_000
_NO_BANKS: Mapping[str, str] = FrozenMap()


def lay_out(
    sites: Sequence[Site],
    strokes: Sequence[Stroke],
    banks: Mapping[str, str] = _NO_BANKS,
    progress: Callable[[float], None] | None = None,
) -> Diagram:
    """The same network always gets the same diagram. `progress` is told what share of the work is done."""
    if not sites:
        return Diagram({}, {}, {})
    report = progress or (lambda share: None)
    network = network_of((site.name for site in sites), strokes)
    chains = chains_of(network)
    sketch = sketched(sites, network, chains)
    rounds = min(_ROUNDS, 10 * len(chains), _WORK // (len(chains) or 1))
    roominess, done = 1.0, 0.0
    while True:
        arrangement = Arrangement(network, chains, sketch, roominess)
        share = 0.8 * (1 - done)
        for number in range(rounds):
            arrangement.shake(_HOT * (_COLD / _HOT) ** (number / rounds))
            report(done + share * number / rounds)
        try:
            diagram, lanes = _tracks(network, chains, arrangement)
        except NoRoomError:
            roominess, rounds, done = roominess * 1.4, rounds // 2, done + share
            if roominess > _ROOMIEST:
                # Chains with no stops cannot fail, since each can have a lane.
                chains = [(one, other) for one in network for other in network[one] if one < other]
        else:
            diagram = _finished(diagram, lanes, network, banks)
            report(1.0)
            return diagram


def _tracks(network: Network, chains: Sequence[Chain], arrangement: Arrangement) -> tuple[Diagram, list[Chain]]:
    """All that fits on the grid, and the chains that need lanes."""
    cells = arrangement.cells
    grid, ways, is_clear = Grid(cells.values()), {}, {}
    for number, chain in enumerate(chains):
        x, y = cells[chain[0]]
        ways[chain] = [(x + across, y + down) for across, down in arrangement.shapes[number].cells]
        is_clear[chain] = grid.is_free(ways[chain])
        if is_clear[chain]:
            grid.take(ways[chain])
    lanes = surplus(network, chains, is_clear)
    for chain in sorted(chains, key=len, reverse=True):
        if is_clear[chain] or chain in lanes:
            continue
        ways[chain] = grid.way_round(cells[chain[0]], cells[chain[-1]])
        if ways[chain]:
            grid.take(ways[chain])
        elif len(chain) == 2:
            lanes.append(chain)
        else:
            raise NoRoomError
    stations: dict[str, Point] = dict(cells)
    tracks = {}
    for chain in chains:
        if chain in lanes:
            continue
        pieces = stretches_along(ways[chain], len(chain) - 1, grid)
        for (one, other), piece in zip(pairwise(chain), pieces, strict=True):
            stations[other] = piece[-1]
            tracks[min(one, other), max(one, other)] = piece if one < other else piece[::-1]
    return Diagram(dict(sorted(stations.items())), {}, tracks), lanes


def _enlarged(diagram: Diagram, scale: float) -> Diagram:
    def moved(point: Point) -> Point:
        return round(point[0] * scale, 9), round(point[1] * scale, 9)

    stations = {name: moved(at) for name, at in diagram.stations.items()}
    tracks = {pair: tuple(map(moved, track)) for pair, track in diagram.tracks.items()}
    return Diagram(stations, {}, tracks, tuple(map(moved, diagram.river)))


def _finished(bare: Diagram, lanes: Sequence[Chain], network: Network, banks: Mapping[str, str]) -> Diagram:
    """With its river, its lanes and its names. It is enlarged until they fit."""
    bare = bare._replace(river=river_of(bare, banks))
    widths = {(one, other): len(lines) for one in network for other, lines in network[one].items()}
    scale = 1.0
    while True:
        diagram = with_lanes(_enlarged(bare, scale), lanes)
        diagram = diagram._replace(labels=labels_for(diagram, widths))
        if not faults_of(diagram):
            return diagram
        scale += 0.25 * int(scale)
