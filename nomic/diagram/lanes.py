"""Track for the stretches that the grid has no room for, as when more than eight meet at a Station.

Such a stretch leaves from the edge of the Station's ring, and runs in a lane of its own between the lines of the grid.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise, product
from math import dist

from nomic.diagram.faults import CLEARANCE
from nomic.diagram.geometry import Box, corners_of, distance_to_segment
from nomic.diagram.network import PORTS, Chain, Network
from nomic.model.diagram import Diagram, Point


def surplus(network: Network, chains: Sequence[Chain], is_clear: Mapping[Chain, bool]) -> list[Chain]:
    """The chains that need lanes. None of them has a stop. Those that are not clear on the grid are the first to go."""
    left = Counter({name: len(neighbours) for name, neighbours in network.items()})
    chosen = []
    for chain in sorted(chains, key=lambda chain: is_clear[chain]):
        if max(left[chain[0]], left[chain[-1]]) > PORTS:
            chosen.append(chain)
            left.subtract(chain)
    return chosen


def _lanes(start: Point, end: Point, offset: float) -> Iterator[tuple[Point, ...]]:
    for across, down, last_across, last_down in product((offset, -offset), repeat=4):
        first, last = (start[0] + across, start[1] + down), (end[0] + last_across, end[1] + last_down)
        for corner in (last[0], first[1]), (first[0], last[1]):
            yield corners_of([start, first, corner, last, end])


def _badness(lane: Sequence[Point], others: Sequence[Point]) -> tuple[int, float]:
    legs = list(pairwise(lane))
    gaps = [min(distance_to_segment(at, *leg) for leg in legs) for at in others]
    return sum(gap < CLEARANCE for gap in gaps), sum(dist(*leg) for leg in legs) + 5 * sum(gap < 0.6 for gap in gaps)


def with_lanes(diagram: Diagram, chains: Sequence[Chain]) -> Diagram:
    """No two lanes are the same distance from the grid, so none lies on another."""
    tracks = dict(diagram.tracks)
    for number, (one, other) in enumerate(map(sorted, chains)):
        start, end = diagram.stations[one], diagram.stations[other]
        reach = Box.around(start, end).grown(1)
        others = [at for at in diagram.stations.values() if at not in (start, end) and not reach.distance(at)]
        lanes = _lanes(start, end, round(0.35 - 0.08 * number / len(chains), 6))
        tracks[one, other] = min(lanes, key=partial(_badness, others=others))
    return diagram._replace(tracks=dict(sorted(tracks.items())))
