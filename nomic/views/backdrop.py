"""The fixed part of a picture: the river, Lines, Stations and names of a map, or the squares of a grid."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from nomic.model.scene import Stroke
from nomic.views import grid, line_signs
from nomic.views.label_placing import Box, Space, beside
from nomic.views.lanes import lanes
from nomic.views.markup import clipped, element, path_through, text_at, text_width, unit
from nomic.views.names import names
from nomic.views.network import BEND, GAUGE, STEP, Network
from nomic.views.track import Corners, along, alongside, length, rounded_path

_BADGES_APART = 11 * STEP
_TICK = 4.5


class Backdrop:
    """`solid` has the Stations, codes and names, which a label had better not cover, and `inked` has the track."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self.solid, self.inked = Space(network.width), Space(network.width)
        self._lanes: list[tuple[Stroke, Corners]] = []
        for step, strokes in lanes(network):
            for place, stroke in enumerate(strokes):
                self._lanes.append((stroke, alongside(network.track(*step), GAUGE * (place - (len(strokes) - 1) / 2))))
        if network.columns:
            self.markup = "".join((_listing(network), *grid.squares(network, self.solid), *self._lines()))
            return
        for site, (name, _) in network.names.items():
            self.solid.take(name)
            self.solid.take(network.dot(site))
        river = line_signs.river_path(rounded_path(network.river, STEP)) if len(network.river) > 1 else ""
        lines = element("g", "".join(self._lines()), class_="lines")
        stations = "".join(self._stations())
        words = names(network, "".join(self._signposts()))
        self.markup = _listing(network) + river + lines + stations + line_signs.badges("".join(self._badges())) + words

    def _lines(self) -> Iterator[str]:
        network = self._network
        stubs = {
            site: (stroke, (network.points[site], network.stub(site)))
            for stroke in network.strokes
            if stroke.link
            for site in (stroke.one, stroke.other)
        }
        paths: dict[tuple[str, bool], str] = defaultdict(str)
        for stroke, corners in (*self._lanes, *stubs.values()):
            paths[stroke.colour, stroke.dashed] += rounded_path(corners, BEND)
            for start, end in pairwise(corners):
                self.inked.take_line(start, end, GAUGE)
        for (colour, dashed), path in paths.items():
            yield line_signs.stroke_path(path, colour, dashed)

    def _stations(self) -> Iterator[str]:
        """A stop has a tick in its Line's colour. An interchange has a ring, as has a Site with no track."""
        network = self._network
        ticks: dict[str, str] = defaultdict(str)
        rings = []
        for site, point in network.points.items():
            if site in network.majors or not network.neighbours[site]:
                rings.append((point, network.radius(site)))
            else:
                stroke, *_ = network.stretches[frozenset((site, network.neighbours[site][0]))]
                ticks[stroke.colour] += _tick(network, site)
        for colour, path in ticks.items():
            yield line_signs.ticks(path, colour)
        yield line_signs.rings(rings)

    def _signposts(self) -> Iterator[str]:
        """Where each link leads, at the end of its stub."""
        for site, others in self._network.links.items():
            words = "to " + ", ".join(map(clipped, others))
            places = beside(self._network.stub(site), 5, text_width(words, 11), 12)
            box = min(places, key=lambda box: self.inked.covered(box) + 1000 * (not self.solid.is_free(box)))
            self.solid.take(box)
            yield text_at(complex(box.left, box.bottom - 2), words, font_size=11, font_style="italic", fill="#5b3fa8")

    def _badges(self) -> Iterator[str]:
        """Each Line's code, at intervals, on its longest stretches and by choice on those that it has to itself."""
        network = self._network
        codes = line_signs.line_codes(network.strokes)
        placed: dict[str, list[complex]] = defaultdict(list)
        for stroke, corners in sorted(
            self._lanes, key=lambda lane: (len(network.lines(*lane[0][:2])), -length(lane[1]))
        ):
            code = codes[stroke.line]
            for share in (0.5, 0.3, 0.7):
                at, _ = along(corners, share * length(corners))
                box = Box.around(at, line_signs.badge_width(code), line_signs.BADGE_HEIGHT)
                clear = all(abs(box.nearest(stop) - stop) > 8 for stop in (corners[0], corners[-1]))
                if clear and all(abs(at - other) > _BADGES_APART for other in placed[code]) and self.solid.is_free(box):
                    self.solid.take(box)
                    placed[code].append(at)
                    yield line_signs.badge(code, stroke.colour, at)


def _tick(network: Network, site: str) -> str:
    """It stands square to the track and points at the name. At the end of a Line it is a bar."""
    point, (name, _) = network.points[site], network.names[site]
    headings = [network.heading(site, other) for other in network.neighbours[site]]
    to_name = unit(name.nearest(point) - point)

    def merit(way: complex) -> tuple[bool, float]:
        return all(abs(way - heading) > 1 for heading in headings), -abs(way - to_name)

    way = max((heading * turn for heading in headings for turn in (1j, -1j)), key=merit)
    reach = way * (network.breadth(site) / 2 + _TICK)
    return path_through((point - reach if len(headings) == 1 else point, point + reach))


def _listing(network: Network) -> str:
    """What map-sites.js reads.

    `data-sites` has each Site's name and point. `data-names` has the box of each one's name, measured from that point.
    `data-tracks` has each stretch as the numbers of its two Sites, and then the corners between them.
    """
    sites = [(site, round(point.real), round(point.imag)) for site, point in network.points.items()]
    boxes = []
    for site, (box, _) in network.names.items():
        x, y = network.points[site].real, network.points[site].imag
        boxes.append([round(edge) for edge in (box.left - x, box.top - y, box.right - x, box.bottom - y)])
    tracks = []
    for one, other in map(sorted, network.stretches):
        bends = [(round(corner.real), round(corner.imag)) for corner in network.track(one, other)[1:-1]]
        tracks.append([network.numbers[one], network.numbers[other], *bends])
    return element("g", data_sites=_json(sites), data_names=_json(boxes), data_tracks=_json(tracks))


def _json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


backdrop_of = lru_cache(maxsize=4)(Backdrop)
