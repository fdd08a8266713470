"""The sign for each owner and each kind of Mark, drawn about the origin. No two differ by colour alone."""

from cmath import rect
from collections.abc import Iterable
from math import tau
from typing import NamedTuple

from nomic.model.scene import Scene
from nomic.views.markup import INK, PAPER, element, path_through, text_at, text_width, visible

# Every sign fits a square of this side. A Piece's arrows reach as far as POINTING.
SIDE = 22
POINTING = 21

_COLOURS = ("#c2410c", "#0b62b8", "#15803d", "#9333ea", "#be185d", "#0f766e", "#854d0e", "#475569")
_RED = "#d0202a"
GOAL_BLUE = "#10289c"


def _polygon(corners: int, radius: float, turn: float = 0, inner: float = 0) -> str:
    radii = (radius, inner or radius)
    return path_through(rect(radii[n % 2], tau * (n / corners + turn - 0.25)) for n in range(corners)) + "Z"


_SHAPES = (
    "M-10 0a10 10 0 1 0 20 0a10 10 0 1 0-20 0Z",
    _polygon(4, 12),
    _polygon(4, 12.5, 1 / 8),
    _polygon(6, 11, 1 / 12),
    "M-10-9H10V2L0 11L-10 2Z",
    "M-6-9H6L11 9H-11Z",
    "M-11-9H11L6 9H-6Z",
    _polygon(16, 11.5, inner=9),
)


class Owner(NamedTuple):
    place: int
    initials: str
    colour: str
    shape: str


NOBODY = Owner(0, "", INK, _polygon(8, 10.5, 1 / 16))


def owners_in(*scenes: Scene) -> dict[str, Owner]:
    named: list[str] = []
    for scene in scenes:
        named += (*scene.players, *(mark.owner for mark in scene.marks), *(trail.owner for trail in scene.trails))
    names = list(filter(None, dict.fromkeys(named)))
    firsts = [_letters(name)[0].upper() for name in names]
    owners: dict[str, Owner] = {}
    for place, (name, first) in enumerate(zip(names, firsts, strict=True)):
        choices = [first] if firsts.count(first) == 1 else [first + letter for letter in _letters(name)[1:]]
        used = {owner.initials for owner in owners.values()}
        initials = next((choice for choice in choices if choice not in used), str(place + 1))
        owners[name] = Owner(place, initials, _COLOURS[place % 8], _SHAPES[(place + place // 8) % 8])
    return owners


def _letters(name: str) -> list[str]:
    return [letter for letter in visible(name) if letter.isalnum()] or ["?"]


def _initials(owner: Owner, colour: str, room: float, drop: float = 0) -> str:
    if not owner.initials:
        return ""
    size = min(11, room / text_width(owner.initials, 1, bold=True))
    at = complex(0, drop + 0.36 * size)
    return text_at(at, owner.initials, font_size=size, font_weight="bold", text_anchor="middle", fill=colour)


def arrowhead(tip: complex, heading: complex, length: float) -> str:
    back = tip - heading * length
    return path_through((tip, back + heading * 0.7j * length, back - heading * 0.7j * length)) + "Z"


def piece(owner: Owner, headings: Iterable[complex] = ()) -> str:
    arrows = "".join(arrowhead(heading * POINTING, heading, 9) for heading in headings)
    return (
        (
            element("path", d=arrows, fill=INK, stroke=PAPER, stroke_width=3, paint_order="stroke", class_="direction")
            if arrows
            else ""
        )
        + element("path", d=owner.shape, fill=owner.colour, stroke=PAPER, stroke_width=1.5)
        + _initials(owner, PAPER, 14)
    )


def shade(owner: Owner) -> str:
    """The first owner's is solid. The others' are outlines that go round it, so that a Site can show several."""
    if not owner.place:
        return element("path", d=owner.shape, transform="scale(.8)", fill=owner.colour, stroke=PAPER)
    return element("path", d=owner.shape, fill="none", stroke=owner.colour, stroke_width=2)


def glyph(kind: str, owner: Owner = NOBODY, headings: Iterable[complex] = ()) -> str:
    match kind:
        case "piece":
            return piece(owner, headings)
        case "shade":
            return shade(owner)
        case "home":
            house = element("path", d="M0-10L10-2H8V9H-8V-2H-10Z", fill=PAPER, stroke=owner.colour, stroke_width=2)
            return house + _initials(owner, owner.colour, 12, drop=2)
        case "block":
            plate = element("rect", x=-9, y=-9, width=18, height=18, rx=3, fill=owner.colour, stroke=PAPER)
            return plate + element("path", d="M-4.5-4.5l9 9m0-9l-9 9", stroke=PAPER, stroke_width=2.5)
        case "stack":
            coins = (element("ellipse", cy=y, rx=8, ry=3.8) for y in (4.5, 0, -4.5))
            return element("g", "".join(coins), fill="#f6d365", stroke="#6b4e00", stroke_width=1.2)
        case "wild":
            return element("path", d=_polygon(10, 11, inner=5), fill="#c4f06e", stroke="#2f5200", stroke_width=1.3)
        case "flag":
            return element("path", d="M-7 10V-10L9-4.5L-7 1", fill="#f59e0b", stroke="#7c2d12", stroke_width=1.8)
        case _:
            ring = element("circle", r=7.8, fill=PAPER, stroke=_RED, stroke_width=4)
            return ring + element("rect", x=-11, y=-2.4, width=22, height=4.8, fill=GOAL_BLUE)


def beacon(point: complex) -> str:
    """A glow round the goal. Its rim keeps its width at any zoom, so that it stands out on the whole map."""
    return element(
        "circle",
        cx=point.real,
        cy=point.imag,
        r=38,
        fill="#ffd23c",
        fill_opacity=0.4,
        stroke=_RED,
        stroke_width=2.5,
        vector_effect="non-scaling-stroke",
        class_="beacon",
    )
