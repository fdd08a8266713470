"""From geography to a sketch, in which each stretch keeps its direction and all are of much the same length."""

from cmath import phase, rect
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from math import cos, pi, radians
from statistics import median

from nomic.diagram.network import Chain, Network
from nomic.model.scene import Site

# A place in a sketch is x + yj.
Sketch = dict[str, complex]
_ROUNDS = 160
_ROOM = 3.8
# By the number of stretches that meet there.
_JUNCTION_ROOM = (0.0, 0.0, 0.0, 0.5, 1.2, 1.5, 1.8)


def stretch_length(network: Network, one: str, other: str) -> float:
    """In steps of the grid. Junctions need more room than stops."""
    return 2.1 + sum(_JUNCTION_ROOM[min(len(network[name]), 6)] for name in (one, other))


def _magnified(sites: Sequence[Site], network: Network) -> Sketch:
    """The geography under a lens, which is over the middle of the junctions."""
    busy = [site for site in sites if len(network[site.name]) > 2] or sites
    lat = median(site.y for site in busy)
    flat = {s.name: complex(((s.x - sites[0].x + 180) % 360 - 180) * cos(radians(lat)), -s.y) for s in sites}
    middle = complex(median(flat[site.name].real for site in busy), -lat)
    offsets = {name: place - middle for name, place in flat.items()}
    core = median(map(abs, offsets.values())) / 3 or 1
    bent = {name: offset / core / (1 + abs(offset) / core) ** 0.5 for name, offset in offsets.items()}
    lengths = [abs(bent[one] - bent[other]) for one in network for other in network[one]]
    scale = 2.8 / (median(lengths or [1]) or 1)
    scale = min(scale, 6 * len(sites) ** 0.5 / (max(map(abs, bent.values())) or 1))
    # A slight scatter parts Stations that are at one spot.
    return {
        name: bent[name] * scale + rect(0.01 * (1 + number) ** 0.5, 2.4 * number) for number, name in enumerate(network)
    }


def _push_apart(sketch: Sketch, network: Network) -> None:
    squares = defaultdict(list)
    for name, place in sketch.items():
        squares[place.real // _ROOM, place.imag // _ROOM].append(name)
    for (x, y), names in squares.items():
        beside = [
            name for key in ((x + 1, y - 1), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for name in squares.get(key, ())
        ]
        for one, other in [*combinations(names, 2), *((one, other) for one in names for other in beside)]:
            gap = sketch[other] - sketch[one]
            room = 2.1 if other in network[one] else _ROOM
            if abs(gap) < room:
                push = rect((room - abs(gap)) * 0.4, phase(gap))
                sketch[one] -= push
                sketch[other] += push


def sketched(sites: Sequence[Site], network: Network, chains: Sequence[Chain]) -> Sketch:
    geography = _magnified(sorted(sites), network)
    sketch = dict(geography)
    for number in range(_ROUNDS):
        # Chains follow the geography at first, and then settle on the nearest multiple of 45 degrees.
        is_settling = number > _ROUNDS // 2
        pulls: dict[str, list[tuple[str, complex]]] = defaultdict(list)
        for chain in chains:
            angle = phase(geography[chain[-1]] - geography[chain[0]])
            if is_settling:
                angle = round(phase(sketch[chain[-1]] - sketch[chain[0]] + rect(len(chain), angle)) * 4 / pi) * pi / 4
            for one, other in pairwise(chain):
                least = stretch_length(network, one, other)
                now = ((sketch[other] - sketch[one]) / rect(1, angle)).real
                step = rect(max(least, least + 0.6 * (now - least)), angle)
                pulls[one].append((other, -step))
                pulls[other].append((one, step))
        for name, wishes in pulls.items():
            wished = sum(sketch[other] + step for other, step in wishes)
            sketch[name] = (wished + 0.004 * geography[name]) / (len(wishes) + 0.004)
        _push_apart(sketch, network)
    return sketch
