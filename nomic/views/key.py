"""The key to a picture: a sign and its meaning for each thing that is drawn."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nomic.model.scene import Scene
from nomic.views.glyphs import NOBODY, Owner, badge, glyph
from nomic.views.markup import INK, moved
from nomic.views.network import line_code, network_of, site_dot, stroke_path
from nomic.views.trails import departure, jump_path, legs, trail_path


class Entry(NamedTuple):
    """`sign` is SVG, drawn about the origin and no larger than 44 by 26."""

    sign: str
    meaning: str


def key_to(scenes: Sequence[Scene], owners: Mapping[str, Owner]) -> list[list[Entry]]:
    """The entries for Players, for Marks and Trails, and for the network. An empty group is left out."""
    last = scenes[-1]
    players = [Entry(glyph("piece", owner), name) for name, owner in owners.items()]
    marks = [mark for scene in scenes for mark in scene.marks]
    kinds = {(mark.kind, mark.meaning, mark.owner if mark.kind == "shade" else ""): 0 for mark in marks}
    pointing = any(mark.towards for mark in marks)
    signs = [
        Entry(
            glyph(kind, owners.get(owner, NOBODY), [1] if pointing else []),
            _whose(meaning or kind.title(), owner),
        )
        for kind, meaning, owner in kinds
    ]
    ways = {(trail.meaning, trail.dashed): 0 for scene in scenes for trail in scene.trails if not trail.label}
    signs += [Entry(trail_path("M-12 0H12", INK, dashed, bool(last.columns)), meaning) for meaning, dashed in ways]
    leaps = {trail.meaning: 0 for scene in scenes for trail in scene.trails if trail.label}
    signs += [Entry(moved(-9, departure(0, INK), 0.8) + jump_path("M8 0H18", INK), meaning) for meaning in leaps]
    network = network_of(last)
    if any(jump for scene in scenes for trail in scene.trails if not trail.label for *_, jump in legs(network, trail)):
        signs.append(Entry(jump_path("M-18 0H19", INK), "A jump"))
    if not last.columns and any(site.major for site in last.sites):
        signs.append(Entry(site_dot(4.4, major=True), "Interchange"))
    solid = {stroke.line for stroke in last.strokes if not stroke.dashed}
    lines = [
        Entry(
            stroke_path("M-20 0H20", colour, line not in solid) + (badge(code, colour) if code else ""),
            line.removesuffix(f"({code})").strip() or line,
        )
        for line, colour in {stroke.line: stroke.colour for stroke in last.strokes}.items()
        for code in [line_code(line)]
    ]
    remarks = {(stroke.remark, stroke.dashed): 0 for scene in scenes for stroke in scene.strokes if stroke.remark}
    lines += [Entry(stroke_path("M-20 0H20", "#868f98", dashed), remark) for remark, dashed in remarks]
    return [group for group in (players, signs, lines) if group]


def _whose(meaning: str, owner: str) -> str:
    return meaning if owner in meaning else f"{meaning}: {owner}"
