"""A run of Scenes as one SVG that holds each part once, and the changes that lead from each Scene to the next."""

from collections.abc import Sequence
from typing import NamedTuple

from nomic.model.scene import Scene
from nomic.views.glyphs import Owner, owners_in
from nomic.views.key import Entry, key_to
from nomic.views.markup import element
from nomic.views.picture import Layer, Picture, layered


class Frame(NamedTuple):
    """`flips` numbers the parts to show or hide. `action` has the points where things changed, the chief one first."""

    flips: list[int]
    action: list[tuple[int, int]]


class Animation(NamedTuple):
    """`markup` shows the last Scene. Part `n` has the id `pn`, and the class `off` while it is hidden."""

    markup: str
    width: int
    height: int
    frames: list[Frame]
    key: list[list[Entry]]
    owners: dict[str, Owner]


def animation_of(scenes: Sequence[Scene]) -> Animation:
    owners = owners_in(*scenes)
    numbers: dict[tuple[Layer, str], int] = {}
    showing: set[int] = set()
    frames, width, height = [], 0.0, 0.0
    picture = None
    for before, scene in zip([Scene(()), *scenes], scenes, strict=False):
        picture = Picture(scene, owners, picture)
        wanted = {numbers.setdefault(part, len(numbers)) for part in picture.parts if part[1]}
        points = [picture.network.points[site] for site in _changed(before, scene)]
        frames.append(Frame(sorted(wanted ^ showing), [(round(point.real), round(point.imag)) for point in points]))
        showing, width, height = wanted, max(width, picture.width), max(height, picture.height)
    parts = [
        (layer, element("g", markup, id=f"p{number}", class_=None if number in showing else "off"))
        for (layer, markup), number in numbers.items()
    ]
    return Animation(layered(parts), round(width), round(height), frames, key_to(scenes, owners), owners)


def _changed(before: Scene, scene: Scene) -> list[str]:
    """A map's Trails are the Turn's own, whichever Scene came before. A grid's pile up, so only new ones count."""
    if scene.focus:
        return list(scene.focus)
    old = set(before.marks)
    marks = sorted((m for m in scene.marks if m not in old and m.kind != "shade"), key=lambda m: m.kind != "piece")
    new = [trail for trail in scene.trails if not scene.columns or trail not in before.trails]
    trodden = [site for trail in new for site in reversed(trail.sites)]
    return list(dict.fromkeys([*trodden, *(mark.site for mark in marks)]))
