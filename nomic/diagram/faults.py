"""What would make a diagram misleading."""

from collections.abc import Iterator
from itertools import pairwise
from math import dist

from nomic.diagram.geometry import Box, Index, distance_to_segment, is_octilinear
from nomic.diagram.labels import label_box
from nomic.model.diagram import Diagram, Point

# Track keeps this far from a Station that it does not serve. Stretches may share track only under their own Station.
CLEARANCE, _UNDER_STATION = 0.25, 0.5
Leg = tuple[tuple[str, str], Point, Point]


def faults_of(diagram: Diagram) -> list[str]:
    """Each fault, as a sentence."""
    return list(dict.fromkeys([*_track_faults(diagram), *_name_faults(diagram)]))


def _stations(diagram: Diagram) -> Index[str]:
    index: Index[str] = Index()
    for name, at in diagram.stations.items():
        index.add(Box.around(at), name)
    return index


def _shared_ends(one: Leg, other: Leg) -> list[Point]:
    """The two ends of the track that these legs have in common, if they have any."""
    ends = [end for end in one[1:] if distance_to_segment(end, other[1], other[2]) < 1e-7]
    ends += [end for end in other[1:] if distance_to_segment(end, one[1], one[2]) < 1e-7]
    return ends if ends and dist(min(ends), max(ends)) > 1e-6 else []


def _track_faults(diagram: Diagram) -> Iterator[str]:
    stations = _stations(diagram)
    legs: Index[Leg] = Index()
    for pair, track in diagram.tracks.items():
        said = f"The track from {pair[0]} to {pair[1]}"
        for start, end in pairwise(track):
            leg, box = (pair, start, end), Box.around(start, end).grown(CLEARANCE)
            if not is_octilinear(start, end):
                yield f"{said} is not at a multiple of 45 degrees."
            for name in stations.near(box):
                if name not in pair and distance_to_segment(diagram.stations[name], start, end) < CLEARANCE:
                    yield f"{said} runs through {name}."
            for other in legs.near(box):
                if other[0] != pair and (ends := _shared_ends(leg, other)):
                    common = [diagram.stations[name] for name in pair if name in other[0]]
                    if not common or any(dist(common[0], point) > _UNDER_STATION for point in ends):
                        yield f"{said} lies on that from {other[0][0]} to {other[0][1]}."
            legs.add(box, leg)


def _name_faults(diagram: Diagram) -> Iterator[str]:
    stations = _stations(diagram)
    boxes: Index[tuple[str, Box]] = Index()
    for name, at in diagram.stations.items():
        if name not in diagram.labels:
            yield f"{name} is not named."
            continue
        box = label_box(at, diagram.labels[name])
        for other in stations.near(box.grown(1)):
            if other != name and box.distance(diagram.stations[other]) <= box.distance(at):
                yield f"The name of {name} is nearer to {other}."
        for other, other_box in boxes.near(box):
            if box.overlaps(other_box):
                yield f"The names of {other} and {name} overlap."
        boxes.add(box, (name, box))
