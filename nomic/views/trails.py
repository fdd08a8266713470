"""Draw a Trail: along the Lines of a map, or from square to square of a grid."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from nomic.model.scene import Trail
from nomic.views.glyphs import Owner, arrowhead
from nomic.views.label_placing import Box, Space
from nomic.views.markup import INK, PAPER, element, moved, pair, path_through, text_at, text_width, unit
from nomic.views.network import BEND, CELL, Network
from nomic.views.track import Corners, along, length, rounded, rounded_path


class Leg(NamedTuple):
    """A part of a Trail. A `jump` goes between Sites without following any track."""

    corners: Corners
    jump: bool = False


def way_off(network: Network, site: str, other: str) -> complex | None:
    """Where the way to the next Site breaks off, if it does: at a link's stub, or at the edge of a grid that wraps."""
    if not network.columns:
        linked = other in network.links.get(site, ()) and other not in network.neighbours[site]
        return network.stub(site) if linked else None

    def wrapped(distance: float, squares: int) -> float:
        return -distance / (squares - 1) if squares > 2 and abs(distance) == CELL * (squares - 1) else distance

    step = network.points[other] - network.points[site]
    short = complex(wrapped(step.real, len(network.columns)), wrapped(step.imag, len(network.rows)))
    return network.points[site] + short / 2 if short != step else None


def setting_off(network: Network, site: str, other: str) -> complex:
    """The heading on which a Piece leaves one Site for the next."""
    off = way_off(network, site, other)
    return network.heading(site, other) if off is None else unit(off - network.points[site])


def legs(network: Network, trail: Trail) -> Iterator[Leg]:
    for site, other in pairwise(trail.sites):
        if site == other:
            continue
        start, end = network.points[site], network.points[other]
        off, on = way_off(network, site, other), way_off(network, other, site)
        if trail.label and not trail.pushed:
            yield Leg((start, end), jump=True)
        elif off is not None and on is not None:
            yield Leg((start, off))
            yield Leg((on, end))
        else:
            yield Leg(network.track(site, other), jump=not network.columns and other not in network.neighbours[site])


def trail_path(path: str, colour: str, dashed: bool, on_grid: bool) -> str:
    return element(
        "path",
        d=path,
        fill="none",
        stroke=colour,
        stroke_width=3.5 if on_grid else 20,
        stroke_opacity=None if on_grid else 0.35,
        stroke_linecap=None if dashed else "round",
        stroke_dasharray="6 4" if dashed else None,
        class_="trail",
    )


def jump_path(path: str, colour: str) -> str:
    dots = element("path", d=path, stroke=colour, stroke_width=5, stroke_dasharray="0.1 9")
    casing = element("path", d=path, stroke=PAPER, stroke_width=9, stroke_opacity=0.8)
    return element("g", casing + dots, fill="none", stroke_linecap="round", class_="jump")


def departure(point: complex, colour: str) -> str:
    """A broken ring round the Site where a leap begins."""
    ring = element("circle", r=14, fill="none", stroke=colour, stroke_width=2.5, stroke_dasharray="5 3")
    return moved(point, ring, class_="departure")


def on_grid(network: Network, trail: Trail, owner: Owner, lane: float) -> str:
    """The owner's shape stands in each square. Those who share a Trail keep to a `lane` either side of its middle."""
    aside = lane * (8 + 8j)
    path = "".join(path_through(corner + aside for corner in leg.corners) for leg in legs(network, trail))
    bead = element(
        "path", d=owner.shape, fill=PAPER if trail.dashed else owner.colour, stroke=owner.colour, stroke_width=3
    )
    beads = "".join(moved(network.points[site] + aside, bead, 0.42) for site in trail.sites)
    return trail_path(path, owner.colour, trail.dashed, on_grid=True) + beads


def rebound(point: complex, colour: str) -> str:
    """An arrow that turns back on itself, in a disc."""
    disc = element("circle", r=9.5, fill=PAPER, stroke=colour, stroke_width=2)
    turn = element("path", d="M3.5 5.5V-1.5a3.2 3.2 0 0 0-6.4 0V1", fill="none", stroke=colour, stroke_width=2)
    return moved(point, disc + turn + element("path", d=arrowhead(-2.9 + 6j, 1j, 5), fill=colour), class_="rebound")


def count(point: complex, figures: str, colour: str) -> str:
    """How many Stations along a route this one is."""
    wide = max(15, text_width(figures, 10, bold=True) + 6)
    disc = element("rect", x=-wide / 2, y=-7.5, width=wide, height=15, rx=7.5, fill=colour, stroke=PAPER)
    words = text_at(3.6j, figures, font_size=10, font_weight="bold", text_anchor="middle", fill=PAPER)
    return moved(point, disc + words, class_="count")


def on_map(network: Network, trail: Trail, owner: Owner, solid: Space) -> tuple[str, str]:
    """The band that goes under the Lines, and the arrows, dotted jumps and counts that go over them."""
    parts = list(legs(network, trail))
    band = "".join(rounded_path(leg.corners, BEND) for leg in parts if not leg.jump)
    jumps = "".join(f"M{pair(leg.corners[0])}{_steps(leg)}" for leg in parts if leg.jump)
    over = jump_path(jumps, owner.colour) if jumps else ""
    if parts:
        arrows = "".join(_arrow(leg, solid) for leg in parts)
        over += element("path", d=arrows, fill=INK, stroke=PAPER) + _runner(parts, trail, owner)
    if trail.label and trail.sites:
        over += departure(network.points[trail.sites[0]], owner.colour)
    if trail.pushed or not trail.label:
        over += "".join(_counts(network, trail, owner))
    for site in dict.fromkeys(trail.rebounds):
        over += rebound(_beyond(network, trail, site), owner.colour)
    return trail_path(band, owner.colour, trail.dashed, on_grid=False) if band else "", over


def _bow(leg: Leg) -> complex:
    """The middle of a jump's arc."""
    start, end = leg.corners
    return (start + end) / 2 + (end - start) * 0.1j


def _steps(leg: Leg) -> str:
    if not leg.jump:
        return rounded(leg.corners, BEND)
    start, end = leg.corners
    return f"Q{pair(2 * _bow(leg) - (start + end) / 2)} {pair(end)}"


def _arrow(leg: Leg, solid: Space) -> str:
    """On track it is short of the middle, so that one for the way back has room, and clear of any code."""
    if leg.jump:
        at, heading = _bow(leg), unit(leg.corners[1] - leg.corners[0])
    else:
        spots = (along(leg.corners, length(leg.corners) / 2 - short) for short in (5, 16, -16))
        at, heading = min(spots, key=lambda spot: solid.covered(Box.around(spot[0], 8, 8)))
    return arrowhead(at + 4 * heading, heading, 8)


def _runner(parts: list[Leg], trail: Trail, owner: Owner) -> str:
    """A path that is not seen until map.css sends a dot along it. A Piece that is pushed or leaps goes second."""
    path, reached = "", None
    for leg in parts:
        if leg.corners[0] != reached:
            path += f"M{pair(leg.corners[0])}"
        path += _steps(leg)
        reached = leg.corners[-1]
    name = "runner second" if trail.label else "runner"
    return element("path", d=path, pathLength=1, fill="none", stroke=owner.colour, stroke_width=0, class_=name)


def _counts(network: Network, trail: Trail, owner: Owner) -> Iterator[str]:
    visits = defaultdict(list)
    for number, site in enumerate(trail.sites[1:], 1):
        visits[site].append(str(number))
    for site, numbers in visits.items():
        figures = ",".join(numbers) if len(numbers) < 3 else f"{numbers[0]}\u2026{numbers[-1]}"
        yield count(network.points[site], figures, owner.colour)


def _beyond(network: Network, trail: Trail, site: str) -> complex:
    """A place for the sign of a rebound: next to the Site, and clear of its name and of the route."""
    point, (name, _) = network.points[site], network.names[site]
    trodden = [setting_off(network, site, other) for other in network.neighbours[site] if other in trail.sites]

    def room(at: complex) -> float:
        return min([2 * abs(name.nearest(at) - at), *(abs(point + 20 * way - at) for way in trodden)])

    return max((point + 20 * 1j ** (eighth / 2) for eighth in range(8)), key=room)
