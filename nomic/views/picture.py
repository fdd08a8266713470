"""Lay out a Scene as pieces of SVG in layers. What does not change from Turn to Turn comes out as the same text."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping
from enum import IntEnum
from functools import lru_cache, partial
from itertools import count, pairwise
from math import ceil, sqrt
from typing import NamedTuple

from nomic.model.scene import Mark, Scene
from nomic.views import trails
from nomic.views.backdrop import backdrop_of
from nomic.views.glyphs import NOBODY, POINTING, SIDE, Owner, beacon, glyph
from nomic.views.label_placing import Box, Space, beside
from nomic.views.markup import (
    FONT,
    INK,
    clipped,
    element,
    escaped,
    moved,
    path_through,
    text_at,
    text_width,
    unit,
)
from nomic.views.names import name_board
from nomic.views.network import CELL, Network, network_of

_LABEL_SIZE = 11
_LEADING = 12.5
# Which of several Marks at a Site stands nearest to it.
_PRECEDENCE = ("piece", "goal", "block", "wild", "home", "stack", "flag")
# With more Marks than this, whatever has not changed stays where it was on the Turn before.
_CROWD = 16


class Layer(IntEnum):
    UNDER = 0
    NETWORK = 1
    SHADES = 2
    OVER = 3
    LEADERS = 4
    MARKS = 5
    LABELS = 6


_LOOKS: dict[Layer, dict[str, str | float]] = {
    Layer.LEADERS: {"stroke": INK, "stroke_width": 1.2},
    Layer.LABELS: {"font_size": _LABEL_SIZE, "fill": INK},
}


Part = tuple[Layer, str]
_Lines = tuple[tuple[str, str], ...]


class _Placed(NamedTuple):
    box: Box
    parts: tuple[Part, ...]


def layered(parts: list[Part]) -> str:
    layers = (
        element("g", inside, class_=layer.name.lower(), **_LOOKS.get(layer, {}))
        for layer in Layer
        if (inside := "".join(markup for part, markup in parts if part is layer))
    )
    return element("g", "\n".join(layers), font_family=FONT, stroke_linejoin="round")


def _headings(network: Network, mark: Mark) -> list[complex]:
    return [trails.setting_off(network, mark.site, other) for other in dict.fromkeys(mark.towards)]


def _sign(network: Network, mark: Mark, owner: Owner, at: complex, scale: float = 1) -> Part:
    title = element("title", escaped(f"{mark.site}: {mark.label or mark.meaning or mark.kind}"))
    sign = glyph(mark.kind, owner._replace(initials=owner.initials + mark.tag), _headings(network, mark))
    return Layer.MARKS, moved(at, title + sign, scale, class_=mark.kind, data_site=network.numbers[mark.site])


def _outline(network: Network, mark: Mark, at: complex) -> Box:
    reach = [at + SIDE / 2 * (1 + 1j), at - SIDE / 2 * (1 + 1j)]
    reach += [at + POINTING * way for way in _headings(network, mark)]
    across, down = [point.real for point in reach], [point.imag for point in reach]
    return Box(min(across), min(down), max(across), max(down))


@lru_cache(maxsize=2048)
def _standing(network: Network, mark: Mark, owner: Owner) -> _Placed:
    point = network.points[mark.site]
    return _Placed(_outline(network, mark, point), (_sign(network, mark, owner, point),))


@lru_cache(maxsize=2048)
def _shade(network: Network, site: str, owner: Owner) -> Part:
    """It goes over the Site's dot, and is the larger."""
    scale = 1.5 if network.columns else (network.radius(site) + 2.6) / 8
    return Layer.SHADES, moved(network.points[site], glyph("shade", owner), scale, class_="shade")


class Picture:
    """`parts` is what to draw. `boxes` has the room taken by each Mark and label, by Site; none overlaps another.

    `before` is the picture of an earlier position in the same game, which saves laying out a crowd afresh.
    """

    def __init__(self, scene: Scene, owners: Mapping[str, Owner], before: "Picture | None" = None) -> None:
        self.network = network = network_of(scene)
        self._backdrop = backdrop = backdrop_of(network)
        self.parts = [(Layer.NETWORK, backdrop.markup)]
        self.boxes: dict[str, list[Box]] = defaultdict(list)
        self._owners = owners
        self._taken = backdrop.solid.copy() if network.columns else Space(network.width)
        self._busy = backdrop.solid.copy()
        self._trodden = {} if network.columns else {site: None for trail in scene.trails for site in trail.sites[::-1]}
        self._placed: dict[Hashable, _Placed] = {}
        standing = sorted((m for m in scene.marks if m.kind != "shade"), key=lambda m: _PRECEDENCE.index(m.kind))
        self._earlier: dict[Hashable, _Placed] = {}
        if before and before.network is network and len(standing) > _CROWD:
            self._earlier = before._placed
        marked: dict[str, list[Mark]] = {site: [] for site in self._trodden}
        for mark in standing:
            marked.setdefault(mark.site, []).append(mark)
        for mark in standing:
            if mark.kind == "goal" and not network.columns:
                self._show_goal(mark.site)
        self._draw_trails(scene)
        self.parts += [_shade(network, m.site, self._owner(m.owner)) for m in scene.marks if m.kind == "shade"]
        self._lay_out(scene, marked)
        self.width = network.width
        self.height = max([network.height, *(box.bottom + 4 for boxes in self.boxes.values() for box in boxes)])

    def _owner(self, name: str) -> Owner:
        return self._owners.get(name, NOBODY)

    def _show_goal(self, site: str) -> None:
        self.parts += [(Layer.UNDER, beacon(self.network.points[site])), (Layer.OVER, name_board(self.network, site))]

    def _draw_trails(self, scene: Scene) -> None:
        network = self.network
        for trail in scene.trails:
            if network.columns:
                alike = [other for other in scene.trails if other.sites == trail.sites]
                lane = alike.index(trail) - (len(alike) - 1) / 2
                self.parts.append((Layer.OVER, trails.on_grid(network, trail, self._owner(trail.owner), lane)))
            else:
                under, over = trails.on_map(network, trail, self._owner(trail.owner), self._backdrop.solid)
                self.parts += [(Layer.UNDER, under), (Layer.OVER, over)]
            for leg in trails.legs(network, trail):
                if not leg.jump:
                    for start, end in pairwise(leg.corners):
                        self._busy.take_line(start, end, 12 if network.columns else 16)

    def _lay_out(self, scene: Scene, marked: Mapping[str, list[Mark]]) -> None:
        """The Sites on a Trail choose their places first. Then what can stay put does so, and the rest find room."""
        waiting: dict[str, list[Mark]] = {}
        if self.network.columns:
            self._fill_squares(marked)
        else:
            waiting = self._stand_marks(marked)
        told = defaultdict(list)
        for trail in scene.trails:
            if trail.label and trail.sites:
                told[trail.sites[-1]].append((trail.label, self._owner(trail.owner).colour))
        wanted: list[tuple[str, Hashable, Callable[[], _Placed]]] = [
            (site, (mark, marks[:place].count(mark)), partial(self._tethered, mark))
            for site, marks in waiting.items()
            for place, mark in enumerate(marks)
        ]
        for site in {**marked, **told}:
            lines = [(mark.label, self._owner(mark.owner).colour) for mark in marked.get(site, ()) if mark.label]
            if lines or site in told:
                key = site, (*lines, *told.get(site, ()))
                wanted.append((site, key, partial(self._label, *key)))
        homeless = []
        for site, name, place in sorted(wanted, key=lambda each: each[0] not in self._trodden):
            earlier = self._earlier.get(name)
            if site in self._trodden:
                self._placed[name] = self._put(site, place())
            elif earlier and self._taken.is_free(earlier.box):
                self._placed[name] = self._put(site, earlier)
            else:
                homeless.append((site, name, place))
        for site, name, place in homeless:
            self._placed[name] = self._put(site, place())

    def _put(self, site: str, placed: _Placed) -> _Placed:
        self._taken.take(placed.box)
        self.boxes[site].append(placed.box)
        self.parts += placed.parts
        return placed

    def _fill_squares(self, marked: Mapping[str, list[Mark]]) -> None:
        for site, marks in marked.items():
            across = ceil(sqrt(len(marks)))
            side, down = (CELL - 2) / across, ceil(len(marks) / across)
            for place, mark in enumerate(marks):
                row, column = divmod(place, across)
                at = self.network.points[site] + side * complex(column - (across - 1) / 2, row - (down - 1) / 2)
                scale = min(1.3, side / (2 * POINTING if mark.towards else SIDE + 2))
                sign = _sign(self.network, mark, self._owner(mark.owner), at, scale)
                self._put(site, _Placed(Box.around(at, side, side), (sign,)))

    def _stand_marks(self, marked: Mapping[str, list[Mark]]) -> dict[str, list[Mark]]:
        """The first Mark at each Site stands on it if there is room. Gives the others, which stand by on a tether."""
        waiting = dict(marked)
        for site, marks in marked.items():
            if marks:
                first = _standing(self.network, marks[0], self._owner(marks[0].owner))
                if self._taken.is_free(first.box):
                    self._put(site, first)
                    waiting[site] = marks[1:]
        for site in marked:
            if site not in self.boxes:
                self._taken.take(self.network.dot(site))
        return waiting

    def _tethered(self, mark: Mark) -> _Placed:
        point, shape = self.network.points[mark.site], _outline(self.network, mark, 0)
        box = self._room(point, shape.right - shape.left, shape.bottom - shape.top)
        at = box.corner - shape.corner
        return _Placed(box, (_sign(self.network, mark, self._owner(mark.owner), at), self._leader(point, at)))

    def _room(self, point: complex, width: float, height: float) -> Box:
        """The free place that is nearest to a point and hides least. Below the picture there is always one."""
        best: tuple[float, Box] | None = None
        for gap in self._gaps():
            if best and best[0] <= 9 * gap:
                break
            for box in beside(point, gap, width, height, 16 if gap < 60 else 32):
                if self._taken.is_free(box):
                    cost = 9.0 * gap + 4 * self._busy.covered(box) + 0.4 * self._backdrop.inked.covered(box)
                    cost += 5000 * (box.bottom > self.network.height)
                    best = min(best, (cost, box)) if best else (cost, box)
            if not best and gap > self.network.width + self.network.height:
                below = (Box(0, top, min(width, self.network.width), top + height) for top in count(0, 8))
                return next(filter(self._taken.is_free, below))
        assert best
        return best[1]

    @staticmethod
    def _gaps() -> Iterator[float]:
        return (10 + 4 * ring + ring**2 / 2 for ring in count())

    def _leader(self, start: complex, end: complex) -> Part:
        self._busy.take_line(start, end, 4)
        return Layer.LEADERS, element("path", d=path_through((start, end)))

    def _label(self, site: str, said: _Lines) -> _Placed:
        """One label for a Site, with a line for each Mark and leap."""
        lines = [(clipped(words, 52), colour) for words, colour in said]
        width = max(text_width(words, _LABEL_SIZE) for words, _ in lines) + 6
        height = _LEADING * len(lines) + 2
        point = self.network.points[site]
        box = self._room(point, width + 2, height + 2)
        leader = self._leader(point, box.nearest(point) + 2 * unit(box.centre - point))
        frame = element("rect", width=width, height=height, rx=3, fill="#fffdf2", stroke=INK, stroke_width=0.8)
        texts = "".join(
            text_at(
                complex(3, 11 + _LEADING * row),
                words,
                fill=None if colour == INK else colour,
            )
            for row, (words, colour) in enumerate(lines)
        )
        label = moved(box.corner + 1 + 1j, frame + texts, data_site=self.network.numbers[site])
        return _Placed(box, (leader, (Layer.LABELS, label)))
