"""Where the fixed things of a Scene are on the page: its Sites, their names, the track and the river."""

from collections import defaultdict
from functools import lru_cache

from nomic.diagram.labels import label_box
from nomic.diagram.layout import lay_out
from nomic.model.diagram import Diagram, Label
from nomic.model.scene import Scene, Stroke
from nomic.views.label_placing import Box
from nomic.views.markup import unit
from nomic.views.track import Corners

# The side of a grid's square, and one step of a diagram.
CELL = 40
STEP = 26
# The room that one Line takes, and how far before a corner the track starts to bend.
GAUGE = 0.16 * STEP
BEND = 0.6 * STEP
_HEADINGS = 34
_MARGIN = complex(60, 50)
_LEAST_WIDTH = 640
_STUB = 30


class Network:
    """`points` has each Site's centre, and `names` the box and words of its name. A grid has no names."""

    def __init__(self, scene: Scene) -> None:
        self.columns, self.rows, self.strokes = scene.columns, scene.rows, scene.strokes
        self.majors = {site.name for site in scene.sites if site.major}
        self.numbers = {site.name: number for number, site in enumerate(scene.sites)}
        self.stretches: dict[frozenset[str], list[Stroke]] = {}
        self.neighbours: dict[str, list[str]] = defaultdict(list)
        self.links: dict[str, list[str]] = defaultdict(list)
        for stroke in scene.strokes:
            self._join(stroke)
        self.points: dict[str, complex] = {}
        self.names: dict[str, tuple[Box, Label]] = {}
        self.river: Corners = ()
        self._tracks: dict[tuple[str, str], Corners] = {}
        self.width: float = _LEAST_WIDTH
        self.height: float = 0
        if scene.columns:
            self._place_squares(scene)
        elif scene.sites:
            self._place_diagram(scene, _diagram_for(scene))

    def _join(self, stroke: Stroke) -> None:
        if stroke.one == stroke.other:
            return
        joined = self.links if stroke.link else self.neighbours
        for here, there in ((stroke.one, stroke.other), (stroke.other, stroke.one)):
            if there not in joined[here]:
                joined[here].append(there)
        if not stroke.link:
            self.stretches.setdefault(frozenset((stroke.one, stroke.other)), []).append(stroke)

    def _place_squares(self, scene: Scene) -> None:
        first = (_HEADINGS + CELL / 2) * (1 + 1j)
        self.points = {site.name: first + CELL * complex(site.x, site.y) for site in scene.sites}
        self.width, self.height = 2 * _HEADINGS + CELL * len(self.columns), 2 * _HEADINGS + CELL * len(self.rows)

    def _place_diagram(self, scene: Scene, diagram: Diagram) -> None:
        """The diagram may have more than the Scene, and only the Scene's part of it is framed."""
        stations = {site.name: diagram.stations[site.name] for site in scene.sites}
        boxes = {name: label_box(at, diagram.labels[name]) for name, at in stations.items()}
        tracks = {ends: corners for ends, corners in diagram.tracks.items() if frozenset(ends) in self.stretches}
        extremes = [*stations.values(), *(corner for corners in tracks.values() for corner in corners)]
        for left, top, right, bottom in boxes.values():
            extremes += [(left, top), (right, bottom)]
        across, down = [STEP * x for x, _ in extremes], [STEP * y for _, y in extremes]
        self.width = max(_LEAST_WIDTH, round(max(across) - min(across) + 2 * _MARGIN.real))
        self.height = round(max(down) - min(down) + 2 * _MARGIN.imag)
        origin = complex(round((self.width - max(across) - min(across)) / 2), round(_MARGIN.imag - min(down)))

        def placed(x: float, y: float) -> complex:
            return origin + STEP * complex(x, y)

        self.points = {name: placed(*at) for name, at in stations.items()}
        self._tracks = {ends: tuple(placed(*corner) for corner in corners) for ends, corners in tracks.items()}
        self.river = tuple(placed(*corner) for corner in diagram.river)
        for name, (left, top, right, bottom) in boxes.items():
            near, far = placed(left, top), placed(right, bottom)
            self.names[name] = Box(near.real, near.imag, far.real, far.imag), diagram.labels[name]

    def track(self, start: str, end: str) -> Corners:
        """The corners from one Site to another. Where the diagram has no track the way is straight."""
        if (end, start) in self._tracks:
            return self._tracks[end, start][::-1]
        return self._tracks.get((start, end), (self.points[start], self.points[end]))

    def heading(self, start: str, end: str) -> complex:
        """The way that the track leaves a Site."""
        first, second, *_ = self.track(start, end)
        return unit(second - first)

    def lines(self, one: str, other: str) -> set[str]:
        return {stroke.line for stroke in self.stretches[frozenset((one, other))]}

    def breadth(self, site: str) -> float:
        """That of the broadest track at a Site."""
        return GAUGE * max((len(self.lines(site, other)) for other in self.neighbours[site]), default=1)

    def radius(self, site: str) -> float:
        return max(5.5, self.breadth(site) / 2 + 1) if site in self.majors else GAUGE / 2 + 1

    def dot(self, site: str) -> Box:
        return Box.around(self.points[site], 2 * self.radius(site), 2 * self.radius(site))

    def stub(self, site: str) -> complex:
        """Where the stub of a link ends: straight on from the Site if its name is not there, or else to one side."""
        here = self.points[site]
        onward = -self.heading(site, self.neighbours[site][0]) if self.neighbours[site] else 1
        ends = [here + _STUB * onward * turn for turn in (1, 1j, -1j)]
        if site not in self.names:
            return ends[0]
        name, _ = self.names[site]
        return max(ends, key=lambda end: min(_STUB / 2, abs(name.nearest(end) - end)))


def _diagram_for(scene: Scene) -> Diagram:
    """The Scene's own, unless it has none or a plugin has added Sites that it lacks."""
    if scene.diagram and all(site.name in scene.diagram.stations for site in scene.sites):
        return scene.diagram
    return lay_out(scene.sites, scene.strokes)


_networks = lru_cache(maxsize=4)(Network)


def network_of(scene: Scene) -> Network:
    return _networks(Scene(scene.sites, scene.strokes, columns=scene.columns, rows=scene.rows, diagram=scene.diagram))
