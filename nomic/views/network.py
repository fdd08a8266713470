"""The fixed part of a picture: the Lines and Sites of a map, or the squares of a grid."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from nomic.model.scene import Scene, Stroke
from nomic.views.glyphs import badge, badge_width
from nomic.views.label_placing import Box, Space, beside
from nomic.views.markup import INK, PAPER, clipped, element, escaped, moved, path_through, text_at, text_width, unit
from nomic.views.projection import CELL, project

NAME_SIZE = 10
GAUGE = 3.4
_STUB = 26
_BADGES_APART = 230


class Name(NamedTuple):
    box: Box
    markup: str


def line_code(line: str) -> str:
    found = re.search(r"\(([^()]{1,5})\)$", line)
    return found[1] if found else ""


def _is_dark(colour: str) -> bool:
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        return True
    red, green, blue = bytes.fromhex(colour[1:])
    return 0.3 * red + 0.59 * green + 0.11 * blue < 66


def stroke_path(path: str, colour: str, dashed: bool) -> str:
    """A dark Line lies on a casing, which has no colour until a dark theme gives it one."""
    dashes, cap = ("5 3", "butt") if dashed else (None, "round")
    line = partial(element, "path", d=path, fill="none", stroke_dasharray=dashes, stroke_linecap=cap)
    casing = line(stroke_width=GAUGE + 1.6, class_="casing") if _is_dark(colour) else ""
    return casing + line(stroke=colour, stroke_width=GAUGE)


def site_dot(radius: float, major: bool, point: complex = 0, name: str = "") -> str:
    title = element("title", escaped(name)) if name else ""
    return element(
        "circle",
        title,
        cx=point.real,
        cy=point.imag,
        r=radius,
        fill=PAPER,
        stroke=INK,
        stroke_width=1.7 if major else 1,
    )


class Network:
    """`solid` is what no name may cover, and `inked` what it had better not. `names` are those that fit.

    `markup` lists each Site with its point in `data-sites`, for map.js.
    """

    def __init__(self, scene: Scene) -> None:
        self.points, self.width, self.height = project(scene)
        self.columns, self.rows = scene.columns, scene.rows
        self.solid, self.inked, self.dots = Space(self.width), Space(self.width), Space(self.width)
        self.stretches: dict[frozenset[str], list[Stroke]] = defaultdict(list)
        self.neighbours: dict[str, list[str]] = defaultdict(list)
        self.links: dict[str, list[str]] = defaultdict(list)
        for stroke in scene.strokes:
            for here, there in ((stroke.one, stroke.other), (stroke.other, stroke.one)):
                (self.links if stroke.link else self.neighbours)[here].append(there)
            if not stroke.link:
                self.stretches[frozenset((stroke.one, stroke.other))].append(stroke)
        self.radii = {site.name: self._radius(site.name, site.major) for site in scene.sites}
        self._majors = {site.name for site in scene.sites if site.major}
        self.names: dict[str, Name] = {}
        listed = [(site, round(point.real), round(point.imag)) for site, point in self.points.items()]
        sites = element("g", data_sites=json.dumps(listed, separators=(",", ":")))
        if self.columns:
            self.markup = "".join((sites, *self._squares(), *self._lines(scene)))
            return
        self.markup = "".join((sites, *self._lines(scene), *self._dots(), *self._badges()))
        space = self.solid.copy()
        for site in sorted(self.points, key=self._rank):
            if name := self.name(site, space):
                self.names[site] = name

    def _rank(self, site: str) -> tuple[bool, bool, int]:
        """The ends of links and of Lines are named first, and then interchanges."""
        return (
            site not in self.links,
            len(set(self.neighbours[site])) != 1,
            -len(self.neighbours[site]) * (site in self._majors),
        )

    def _radius(self, site: str, major: bool) -> float:
        widest = max((len(self.stretches[frozenset((site, other))]) for other in self.neighbours[site]), default=1)
        return min(8, max(4.4, widest * GAUGE / 2 + 1)) if major else 2.6

    def dot(self, site: str) -> Box:
        return Box.around(self.points[site], 2 * self.radii[site], 2 * self.radii[site])

    def stub(self, site: str) -> complex:
        """Where the stub of a link ends: straight on from the Site, as if its Line went further."""
        here = self.points[site]
        behind = sum(unit(self.points[other] - here) for other in sorted(set(self.neighbours[site])))
        return here + _STUB * unit(-behind if abs(behind) > 0.3 else here - complex(self.width, self.height) / 2)

    def _squares(self) -> Iterator[str]:
        wide, high = CELL * len(self.columns), CELL * len(self.rows)
        edge = (self.width - wide) / 2
        yield element("rect", x=edge, y=edge, width=wide, height=high, fill="#fafaf7", stroke=INK, class_="board")
        rules = [f"M{edge + CELL * n:g} {edge:g}v{high}" for n in range(1, len(self.columns))]
        rules += [f"M{edge:g} {edge + CELL * n:g}h{wide}" for n in range(1, len(self.rows))]
        yield element("path", d="".join(rules), stroke="#d3d6db", class_="ruled")
        for far in (False, True):
            x, y = (self.width - edge / 2, self.height - edge / 2) if far else (edge / 2, edge / 2)
            columns = [(complex(edge + CELL * (n + 0.5), y), column) for n, column in enumerate(self.columns)]
            rows = [(complex(x, edge + CELL * (n + 0.5)), row) for n, row in enumerate(self.rows)]
            yield self._headings(columns, "" if far else "columns", self.width, edge - 6)
            yield self._headings(rows, "" if far else "rows", edge - 6, self.height)

    def _headings(self, headings: list[tuple[complex, str]], pinned: str, wide: float, high: float) -> str:
        """Those that are `pinned` have a strip behind them, since map.js keeps them in view over the squares."""
        for at, _ in headings:
            self.solid.take(Box.around(at, 26, 26))
        strip = element("rect", width=wide, height=high, fill=PAPER) if pinned else ""
        texts = "".join(text_at(at + 5j, clipped(heading, 4)) for at, heading in headings)
        name = f"headings {pinned}".strip()
        return element(
            "g", strip + texts, font_size=14, font_weight="bold", text_anchor="middle", fill=INK, class_=name
        )

    def _side_by_side(self) -> Iterator[tuple[Stroke, complex, complex]]:
        for strokes in self.stretches.values():
            ends = self.points[strokes[0].one], self.points[strokes[0].other]
            start, end = sorted(ends, key=lambda point: point.real + point.imag / 3)
            for place, stroke in enumerate(strokes):
                shift = unit(end - start) * 1j * GAUGE * (place - (len(strokes) - 1) / 2)
                yield stroke, start + shift, end + shift

    def _lines(self, scene: Scene) -> Iterator[str]:
        stubs = {
            site: (stroke, self.points[site], self.stub(site))
            for stroke in scene.strokes
            if stroke.link
            for site in (stroke.one, stroke.other)
        }
        paths: dict[tuple[str, bool], list[str]] = defaultdict(list)
        for stroke, start, end in (*self._side_by_side(), *stubs.values()):
            paths[stroke.colour, stroke.dashed].append(path_through((start, end)))
            (self.solid if stroke.link else self.inked).take_line(start, end, 2)
        yield from (stroke_path("".join(parts), *look) for look, parts in paths.items())

    def _dots(self) -> Iterator[str]:
        for site, point in self.points.items():
            self.solid.take(self.dot(site))
            self.dots.take(self.dot(site))
            yield site_dot(self.radii[site], site in self._majors, point, site)

    def _badges(self) -> Iterator[str]:
        """Each Line's code, at intervals, on its longest stretches and by choice on those that it has to itself."""
        placed: dict[str, list[complex]] = defaultdict(list)
        for stroke, start, end in sorted(
            self._side_by_side(),
            key=lambda part: (len(self.stretches[frozenset(part[0][:2])]), -abs(part[2] - part[1])),
        ):
            if not (code := line_code(stroke.line)):
                continue
            for share in (0.5, 0.3, 0.7):
                at = start + (end - start) * share
                box = Box.around(at, badge_width(code), 11)
                clear = all(abs(box.nearest(stop) - stop) > 9 for stop in (start, end))
                if clear and self.solid.is_free(box) and all(abs(at - other) > _BADGES_APART for other in placed[code]):
                    self.solid.take(box)
                    placed[code].append(at)
                    yield moved(at, badge(code, stroke.colour), class_="code")

    def leads_to(self, site: str) -> list[str]:
        return [f"to {clipped(other)}" for other in self.links.get(site, ())]

    def name(self, site: str, space: Space) -> Name | None:
        """Write a Site's name beside it, on one line or two, and take the room. None if there is no room."""
        words, onward = clipped(site), self.leads_to(site)
        breaks = [found.start() for found in re.finditer(" ", words)]
        cut = min(breaks, key=lambda at: abs(2 * at - len(words)), default=0)
        choices = []
        layouts = [[words], [words[:cut], words[cut + 1 :]]] if cut else [[words]]
        for lines in layouts:
            wide = max(text_width(line, NAME_SIZE) for line in lines + onward) + 2
            high = (NAME_SIZE + 0.5) * len(lines + onward)
            for gap in (4, 7, 12) if onward else (4, 7):
                for box in beside(self.points[site], max(4, self.radii[site]) + gap, wide, high):
                    if space.is_free(box):
                        askew = min(
                            abs((box.centre - self.points[site]).imag), abs((box.centre - self.points[site]).real)
                        )
                        choices.append((self.inked.covered(box) + 14 * len(lines) + 5 * gap + askew, box, lines))
        if not choices:
            return None
        _, box, lines = min(choices)
        if self.inked.covered(box) > 170 and not (onward or site in self._majors):
            return None
        space.take(box)
        lean = (box.centre - self.points[site]).real
        anchor, x = (
            ("start", box.left + 1)
            if lean > 5
            else ("end", box.right - 1)
            if lean < -5
            else ("middle", box.centre.real)
        )
        texts = (
            text_at(
                complex(x, box.top + 8.5 + (NAME_SIZE + 0.5) * row),
                line,
                text_anchor=None if anchor == "start" else anchor,
                font_style="italic" if row >= len(lines) else None,
                fill="#5b3fa8" if row >= len(lines) else None,
            )
            for row, line in enumerate(lines + onward)
        )
        return Name(box, "".join(texts))


_networks = lru_cache(maxsize=4)(Network)


def network_of(scene: Scene) -> Network:
    return _networks(Scene(scene.sites, scene.strokes, columns=scene.columns, rows=scene.rows))
