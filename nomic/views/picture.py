"""Lay out a Scene as pieces of SVG in layers. What does not change from Turn to Turn comes out as the same text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from itertools import count
from math import ceil, sqrt

from nomic.model.scene import Mark, Scene
from nomic.views import trails
from nomic.views.glyphs import NOBODY, POINTING, SIDE, Owner, glyph
from nomic.views.label_placing import Box, Space, beside
from nomic.views.markup import (
    FONT,
    INK,
    PAPER,
    clipped,
    element,
    escaped,
    moved,
    path_through,
    text_at,
    text_width,
    unit,
)
from nomic.views.network import NAME_SIZE, network_of
from nomic.views.projection import CELL

_LABEL_SIZE = 11
_LEADING = 12.5
# Which of several Marks at a Site stands nearest to it.
_PRECEDENCE = ("piece", "goal", "block", "wild", "home", "stack")


class Layer(IntEnum):
    UNDER = 0
    NETWORK = 1
    OVER = 2
    NAMES = 3
    LEADERS = 4
    MARKS = 5
    LABELS = 6


_LOOKS: dict[Layer, dict[str, str | float]] = {
    Layer.NAMES: {
        "font_size": NAME_SIZE,
        "fill": "#3d4654",
        "stroke": PAPER,
        "stroke_width": 2.4,
        "paint_order": "stroke",
    },
    Layer.LEADERS: {"stroke": INK, "stroke_width": 1.2},
    Layer.LABELS: {"font_size": _LABEL_SIZE, "fill": INK},
}


def layered(parts: list[tuple[Layer, str]]) -> str:
    layers = (
        element("g", inside, class_=layer.name.lower(), **_LOOKS.get(layer, {}))
        for layer in Layer
        if (inside := "".join(markup for part, markup in parts if part is layer))
    )
    return element("g", "\n".join(layers), font_family=FONT, stroke_linejoin="round")


class Picture:
    """`parts` is what to draw. `boxes` has the room taken by each Mark and label, by Site; none overlaps another."""

    def __init__(self, scene: Scene, owners: Mapping[str, Owner]) -> None:
        self.network = network = network_of(scene)
        self.parts = [(Layer.NETWORK, network.markup)]
        self.boxes: dict[str, list[Box]] = defaultdict(list)
        self._owners = owners
        self._taken = network.solid.copy() if network.columns else Space(network.width)
        self._busy = network.solid.copy()
        marked: dict[str, list[Mark]] = defaultdict(list)
        for mark in sorted((m for m in scene.marks if m.kind != "shade"), key=lambda m: _PRECEDENCE.index(m.kind)):
            marked[mark.site].append(mark)
        self._draw_trails(scene)
        self._draw_shades(scene)
        if network.columns:
            self._fill_squares(marked)
        else:
            self._stand_marks(marked)
        for site, marks in marked.items():
            self._label(site, marks)
        self._name_the_rest(marked)
        self.width = network.width
        self.height = max([network.height, *(box.bottom + 4 for boxes in self.boxes.values() for box in boxes)])

    def _owner(self, name: str) -> Owner:
        return self._owners.get(name, NOBODY)

    def _draw_trails(self, scene: Scene) -> None:
        network = self.network
        for trail in scene.trails:
            if network.columns:
                alike = [other for other in scene.trails if other.sites == trail.sites]
                lane = alike.index(trail) - (len(alike) - 1) / 2
                self.parts.append((Layer.OVER, trails.on_grid(network, trail, self._owner(trail.owner), lane)))
            else:
                under, over = trails.on_map(network, trail, self._owner(trail.owner))
                self.parts += [(Layer.UNDER, under), (Layer.OVER, over)]
            for start, end, jump in trails.legs(network, trail):
                if not jump:
                    self._busy.take_line(start, end, 12 if network.columns else 6)

    def _draw_shades(self, scene: Scene) -> None:
        layer, scale = (Layer.OVER, 1.5) if self.network.columns else (Layer.UNDER, 0.9)
        for mark in scene.marks:
            if mark.kind == "shade":
                sign = glyph("shade", self._owner(mark.owner))
                self.parts.append((layer, moved(self.network.points[mark.site], sign, scale, class_="shade")))

    def _headings(self, mark: Mark) -> list[complex]:
        return [unit(trails.step_between(self.network, mark.site, other)) for other in dict.fromkeys(mark.towards)]

    def _draw_mark(self, mark: Mark, at: complex, box: Box, scale: float = 1) -> None:
        title = element("title", escaped(f"{mark.site}: {mark.label or mark.meaning or mark.kind}"))
        sign = glyph(mark.kind, self._owner(mark.owner), self._headings(mark))
        self.parts.append((Layer.MARKS, moved(at, title + sign, scale, class_=mark.kind)))
        self._claim(mark.site, box)

    def _claim(self, site: str, box: Box) -> None:
        self._taken.take(box)
        self.boxes[site].append(box)

    def _fill_squares(self, marked: Mapping[str, list[Mark]]) -> None:
        for site, marks in marked.items():
            across = ceil(sqrt(len(marks)))
            side, down = (CELL - 2) / across, ceil(len(marks) / across)
            for place, mark in enumerate(marks):
                row, column = divmod(place, across)
                at = self.network.points[site] + side * complex(column - (across - 1) / 2, row - (down - 1) / 2)
                scale = min(1.3, side / (2 * POINTING if mark.towards else SIDE + 2))
                self._draw_mark(mark, at, Box.around(at, side, side), scale)

    def _stand_marks(self, marked: Mapping[str, list[Mark]]) -> None:
        """The first Mark at each Site stands on it if there is room. The others stand by, on a tether."""
        waiting = []
        for site, (first, *others) in marked.items():
            point = self.network.points[site]
            if self._taken.is_free(box := self._outline(first, point)):
                self._draw_mark(first, point, box)
            else:
                others.insert(0, first)
            waiting += others
        for site in marked:
            self._taken.take(Box.around(self.network.points[site], 8, 8))
        for mark in waiting:
            point, shape = self.network.points[mark.site], self._outline(mark, 0)
            box = self._room(point, shape.right - shape.left, shape.bottom - shape.top)
            self._draw_mark(mark, at := box.corner - shape.corner, box)
            self._lead(point, at)

    def _outline(self, mark: Mark, at: complex) -> Box:
        reach = [
            at + SIDE / 2 * (1 + 1j),
            at - SIDE / 2 * (1 + 1j),
            *(at + POINTING * way for way in self._headings(mark)),
        ]
        across, down = [point.real for point in reach], [point.imag for point in reach]
        return Box(min(across), min(down), max(across), max(down))

    def _room(self, point: complex, width: float, height: float) -> Box:
        """The free place that is nearest to a point and hides least. Below the picture there is always one."""
        best: tuple[float, Box] | None = None
        for gap in self._gaps():
            if best and best[0] <= 9 * gap:
                break
            for box in beside(point, gap, width, height, 16 if gap < 60 else 32):
                if self._taken.is_free(box):
                    cost = 9.0 * gap + 1.2 * self._busy.covered(box) + 0.25 * self.network.inked.covered(box)
                    cost += 5000 * (box.bottom > self.network.height)
                    best = min(best, (cost, box)) if best else (cost, box)
            if not best and gap > self.network.width + self.network.height:
                below = (Box(0, top, min(width, self.network.width), top + height) for top in count(0, 8))
                return next(filter(self._taken.is_free, below))
        assert best
        return best[1]

    @staticmethod
    def _gaps() -> Iterator[float]:
        return (14 + 4 * ring + ring**2 / 2 for ring in count())

    def _lead(self, start: complex, end: complex) -> None:
        self.parts.append((Layer.LEADERS, element("path", d=path_through((start, end)))))
        self._busy.take_line(start, end, 4)

    def _label(self, site: str, marks: list[Mark]) -> None:
        """One label for a Site: its name, and a line for each Mark. A grid's headings name its squares already."""
        lines = [(clipped(mark.label), self._owner(mark.owner).colour) for mark in marks if mark.label]
        if not self.network.columns:
            lines = [(clipped(site), INK), *lines, *((words, INK) for words in self.network.leads_to(site))]
        if not lines:
            return
        named = not self.network.columns
        width = max(text_width(words, _LABEL_SIZE, named and not row) for row, (words, _) in enumerate(lines)) + 8
        height = _LEADING * len(lines) + 4
        point = self.network.points[site]
        box = self._room(point, width + 2, height + 2)
        self._claim(site, box)
        self._lead(point, box.nearest(point) + 2 * unit(box.centre - point))
        frame = element("rect", width=width, height=height, rx=3, fill="#fffdf2", stroke=INK, stroke_width=0.8)
        texts = "".join(
            text_at(
                complex(4, 12 + _LEADING * row),
                words,
                font_weight="bold" if named and not row else None,
                fill=None if colour == INK else colour,
            )
            for row, (words, colour) in enumerate(lines)
        )
        self.parts.append((Layer.LABELS, moved(box.corner + 1 + 1j, frame + texts)))

    def _name_the_rest(self, marked: Mapping[str, list[Mark]]) -> None:
        """A name keeps its usual place unless something has taken it, and then looks for another."""
        space, ousted = self.network.solid.copy(), []
        for box in (box for boxes in self.boxes.values() for box in boxes):
            space.take(box)
        for site, usual in self.network.names.items():
            if site in marked:
                continue
            if self._taken.is_free(usual.box):
                space.take(usual.box)
                self.parts.append((Layer.NAMES, usual.markup))
            else:
                ousted.append(site)
        self.parts += [(Layer.NAMES, name.markup) for site in ousted if (name := self.network.name(site, space))]
