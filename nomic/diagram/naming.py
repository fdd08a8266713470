"""Choose a side for each Station's name, and where to break it."""

from collections.abc import Iterator
from itertools import combinations, pairwise
from math import dist
from random import Random
from typing import NamedTuple

from nomic.diagram.geometry import Box, Index
from nomic.diagram.labels import SIDES, label_box, text_width
from nomic.model.diagram import Diagram, Label, Point

_FORBIDDEN, _ON_TRACK, _ON_RIVER, _ROUNDS = 1000.0, 30.0, 3.0, 30
_SIDE_COSTS = {"E": 0.0, "W": 0.1, "N": 0.1, "S": 0.2, "NE": 0.7, "SE": 0.8, "NW": 0.8, "SW": 0.9}
# A leg of track or river, the room that it needs on each side, and the cost of a name in that room.
Obstacle = tuple[Point, Point, float, float]


class _Choice(NamedTuple):
    cost: float
    label: Label
    box: Box


def _breaks(name: str) -> Iterator[tuple[str, ...]]:
    """The name on one line, and at its narrowest on two and on three."""
    words = name.split(" ")
    for count in range(min(3, len(words))):
        ways = [
            tuple(" ".join(words[start:end]) for start, end in pairwise((0, *cuts, len(words))))
            for cuts in combinations(range(1, len(words)), count)
        ]
        yield min(ways, key=lambda lines: max(map(text_width, lines)))


def _obstacles(diagram: Diagram, widths: dict[tuple[str, str], int]) -> Index[Obstacle]:
    index: Index[Obstacle] = Index()
    ways = [(track, 0.08 + 0.07 * min(3, widths[pair]), _ON_TRACK) for pair, track in diagram.tracks.items()]
    for way, room, cost in [*ways, (diagram.river, 0.25, _ON_RIVER)]:
        for start, end in pairwise(way):
            index.add(Box.around(start, end).grown(room), (start, end, room, cost))
    return index


def _choices(name: str, at: Point, stations: Index[Point], obstacles: Index[Obstacle]) -> list[_Choice]:
    choices = []
    for lines in _breaks(name):
        for side in SIDES:
            label = Label(side, lines)
            box = label_box(at, label)
            middle = ((box.left + box.right) / 2, (box.top + box.bottom) / 2)
            cost = _SIDE_COSTS[side] + 0.5 * (len(lines) - 1) ** 2 + 0.5 * max(0, box.right - box.left - 3)
            for other in stations.near(box.grown(2)):
                if other != at:
                    lead = box.distance(other) - box.distance(at)
                    cost += _FORBIDDEN if lead < 0.08 else 8 * max(0, 0.6 - lead)
                    cost += 4 if dist(middle, other) < dist(middle, at) else 0
            for start, end, room, toll in obstacles.near(box):
                if box.grown(room).is_cut_by(start, end):
                    cost += toll if box.is_cut_by(start, end) else toll / 4
            choices.append(_Choice(cost, label, box.grown(0.09)))
    return sorted(choices)[:12]


def labels_for(diagram: Diagram, widths: dict[tuple[str, str], int]) -> dict[str, Label]:
    """`widths` has the number of Lines on each stretch. Where there is no room, names overlap."""
    stations: Index[Point] = Index()
    for at in diagram.stations.values():
        stations.add(Box.around(at), at)
    obstacles = _obstacles(diagram, widths)
    choices = {name: _choices(name, at, stations, obstacles) for name, at in diagram.stations.items()}
    reach = {name: Box.around(*(p for c in own for p in (c.box[:2], c.box[2:]))) for name, own in choices.items()}
    names: Index[str] = Index()
    for name, box in reach.items():
        names.add(box, name)
    rivals = {name: [n for n in names.near(box) if n != name and reach[n].overlaps(box)] for name, box in reach.items()}
    chosen = {name: own[0] for name, own in choices.items()}

    def cost(name: str, choice: _Choice, overlap: float) -> float:
        return choice.cost + overlap * sum(choice.box.overlaps(chosen[rival].box) for rival in rivals[name])

    # An overlap is cheap at first, so that a name with no other place can push its neighbour aside.
    random = Random(0)
    for number in range(_ROUNDS):
        overlap, noise = 1.25**number, max(0, 2 - 2.5 * number / _ROUNDS)
        for name, own in choices.items():
            chosen[name] = min(own, key=lambda choice: cost(name, choice, overlap) + noise * random.random())
    return {name: choice.label for name, choice in chosen.items()}
