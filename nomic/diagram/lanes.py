"""Track for the stretches that a Station has no direction left for, since there are only eight.

Such a stretch leaves from the edge of the Station's ring, and runs in a lane of its own between the lines of the grid.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import copysign

from nomic.diagram.geometry import corners_of
from nomic.diagram.network import PORTS, Chain, Network
from nomic.model.diagram import Point


def surplus(network: Network, chains: Sequence[Chain], is_clear: Mapping[Chain, bool]) -> list[Chain]:
    """The chains that need lanes. None of them has a stop. Those that are not clear on the grid are the first to go."""
    left = Counter({name: len(neighbours) for name, neighbours in network.items()})
    chosen = []
    for chain in sorted(chains, key=lambda chain: is_clear[chain]):
        if max(left[chain[0]], left[chain[-1]]) > PORTS:
            chosen.append(chain)
            left.subtract(chain)
    return chosen


def lane(start: Point, end: Point, number: int, of: int) -> tuple[Point, ...]:
    """No two lanes are the same distance from the grid, so none lies on another."""
    offset = round(0.35 - 0.08 * number / of, 6)
    across, down = copysign(offset, end[0] - start[0]), copysign(offset, end[1] - start[1])
    # Between two Stations in a row or a column, it keeps to one side.
    last = (
        end[0] + (across if end[0] == start[0] else -across),
        end[1] + (down if end[1] == start[1] else -down),
    )
    first = (start[0] + across, start[1] + down)
    return corners_of([start, first, (last[0], first[1]), last, end])
