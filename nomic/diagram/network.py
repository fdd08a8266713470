"""A network as the layout sees it: junctions, and the chains of plain stops between them."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from nomic.model.scene import Stroke

# For each Station, the Lines that run to each of its neighbours.
Network = Mapping[str, Mapping[str, set[str]]]
Chain = tuple[str, ...]
PORTS = 8
_LONGEST_CHAIN = 7


def network_of(names: Iterable[str], strokes: Iterable[Stroke]) -> Network:
    network: dict[str, dict[str, set[str]]] = {name: {} for name in sorted(names)}
    for stroke in sorted(strokes):
        if not stroke.link and stroke.one != stroke.other:
            network[stroke.one].setdefault(stroke.other, set()).add(stroke.line)
            network[stroke.other].setdefault(stroke.one, set()).add(stroke.line)
    return network


def _is_junction(network: Network, name: str) -> bool:
    if len(network[name]) != 2:
        return True
    return any(len(network[other]) > PORTS for other in network[name])


def _chains_between(network: Network, junctions: set[str]) -> list[Chain]:
    chains = []
    for start in sorted(junctions):
        for second in network[start]:
            chain = [start, second]
            while chain[-1] not in junctions:
                chain.append(next(name for name in network[chain[-1]] if name != chain[-2]))
            if chain < chain[::-1]:
                chains.append(tuple(chain))
    return chains


def chains_of(network: Network) -> list[Chain]:
    """Every stretch is in one chain. A chain is cut in two if it is long, or if another way joins its ends."""
    junctions = {name for name in network if _is_junction(network, name)}
    while True:
        chains = sorted(_chains_between(network, junctions), key=len)
        joined, cuts = set(), set()
        for chain in chains:
            ends = frozenset((chain[0], chain[-1]))
            if len(ends) == 1 or ends in joined or len(chain) > _LONGEST_CHAIN + 1:
                cuts.add(chain[len(chain) // 2])
            joined.add(ends)
        if on_bare_rings := network.keys() - junctions - {name for chain in chains for name in chain}:
            cuts.add(min(on_bare_rings))
        if not cuts:
            return chains
        junctions |= cuts


def ways_through(network: Network, name: str) -> dict[tuple[str, str], bool]:
    """The pairs of neighbours that a Line may join here, and whether it surely does, having no fork here."""
    neighbours = network[name]
    ways = {}
    for one, other in combinations(neighbours, 2):
        shared = neighbours[one] & neighbours[other]
        if shared or len(neighbours) == 2:
            arms = [sum(line in lines for lines in neighbours.values()) for line in shared]
            ways[one, other] = 2 in arms or len(neighbours) == 2
    return ways
