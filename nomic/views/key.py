"""The key to a picture: a sign and its meaning for each thing that is drawn."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from nomic.model.scene import Scene
from nomic.views.glyphs import NOBODY, Owner, glyph
from nomic.views.line_signs import badge, badges, line_codes, rings, river_path, stroke_path, ticks
from nomic.views.markup import INK, moved
from nomic.views.network import network_of
from nomic.views.trails import count, departure, jump_path, legs, rebound, trail_path

_GREY = "#868f98"


class Entry(NamedTuple):
    """`sign` is SVG, drawn about the origin and no larger than 44 by 26."""

    sign: str
    meaning: str


def key_to(scenes: Sequence[Scene], owners: Mapping[str, Owner]) -> list[list[Entry]]:
    """The entries for Players, for Marks and Trails, and for the network. An empty group is left out."""
    players = [Entry(glyph("piece", owner), name) for name, owner in owners.items()]
    signs = [*_marks(scenes, owners), *_trails(scenes), *_features(scenes[-1])]
    return [group for group in (players, signs, list(_lines(scenes))) if group]


def _marks(scenes: Sequence[Scene], owners: Mapping[str, Owner]) -> list[Entry]:
    marks = [mark for scene in scenes for mark in scene.marks]
    kinds = {(mark.kind, mark.meaning, mark.owner if mark.kind == "shade" else ""): 0 for mark in marks}
    pointing = any(mark.towards for mark in marks)
    return [
        Entry(
            glyph(kind, owners.get(owner, NOBODY), [1] if pointing else []),
            _whose(meaning or kind.title(), owner),
        )
        for kind, meaning, owner in kinds
    ]


def _trails(scenes: Sequence[Scene]) -> Iterator[Entry]:
    network = network_of(scenes[-1])
    trails = [trail for scene in scenes for trail in scene.trails]
    routes = [trail for trail in trails if not trail.label]
    for meaning, dashed in dict.fromkeys((trail.meaning, trail.dashed) for trail in routes):
        band = trail_path("M-10 0H10", INK, dashed, bool(network.columns))
        yield Entry(band if network.columns else band + count(0, "1", INK), meaning)
    for meaning, pushed in dict.fromkeys((trail.meaning, trail.pushed) for trail in trails if trail.label):
        way = trail_path("M-9 0H10", INK, dashed=False, on_grid=False) if pushed else jump_path("M8 0H18", INK)
        yield Entry(way + moved(-9, departure(0, INK), 0.8), meaning)
    if any(leg.jump for trail in routes for leg in legs(network, trail)):
        yield Entry(jump_path("M-18 0H19", INK), "A jump")
    if any(trail.rebounds for trail in trails):
        yield Entry(rebound(0, INK), "A rebound")


def _features(scene: Scene) -> Iterator[Entry]:
    if scene.columns:
        return
    if scene.strokes:
        yield Entry(stroke_path("M-16 0H16", _GREY, dashed=False) + ticks("M0 0V-8", _GREY), "Station")
    if any(site.major for site in scene.sites):
        yield Entry(rings([(0, 6)]), "Interchange")
    if network_of(scene).river:
        yield Entry(river_path("M-20 0H20"), "The river")


def _lines(scenes: Sequence[Scene]) -> Iterator[Entry]:
    strokes = scenes[-1].strokes
    codes = {} if scenes[-1].columns else line_codes(strokes)
    solid = {stroke.line for stroke in strokes if not stroke.dashed}
    for line, colour in {stroke.line: stroke.colour for stroke in strokes}.items():
        sign = stroke_path("M-19 0H19", colour, line not in solid)
        if code := codes.get(line):
            yield Entry(sign + badges(badge(code, colour)), line.removesuffix(f"({code})").strip() or line)
        else:
            yield Entry(sign, line)
    remarks = {(stroke.remark, stroke.dashed): 0 for scene in scenes for stroke in scene.strokes if stroke.remark}
    for remark, dashed in remarks:
        yield Entry(stroke_path("M-19 0H19", _GREY, dashed), remark)


def _whose(meaning: str, owner: str) -> str:
    return meaning if owner in meaning else f"{meaning}: {owner}"
