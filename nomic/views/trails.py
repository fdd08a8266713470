"""Draw a Trail: along the Lines of a map, or from square to square of a grid."""

from collections.abc import Iterator
from itertools import pairwise

from nomic.model.scene import Trail
from nomic.views.glyphs import Owner, arrowhead
from nomic.views.label_placing import Box
from nomic.views.markup import INK, PAPER, element, moved, pair, path_through, unit
from nomic.views.network import Network
from nomic.views.projection import CELL


def step_between(network: Network, site: str, other: str) -> complex:
    """The way from one Site to the next. It leads along the stub of a link, or off the edge of a grid that wraps."""
    step = network.points[other] - network.points[site]
    if not network.columns:
        linked = other in network.links.get(site, ()) and other not in network.neighbours[site]
        return network.stub(site) - network.points[site] if linked else step

    def wrapped(distance: float, squares: int) -> float:
        return -distance / (squares - 1) if squares > 2 and abs(distance) == CELL * (squares - 1) else distance

    return complex(wrapped(step.real, len(network.columns)), wrapped(step.imag, len(network.rows)))


def legs(network: Network, trail: Trail) -> Iterator[tuple[complex, complex, bool]]:
    """The start and end of each straight part, and whether it is a jump between Sites that no Line joins."""
    for site, other in pairwise(trail.sites):
        start, end = network.points[site], network.points[other]
        if trail.label and site != other:
            yield start, end, True
        elif (step := step_between(network, site, other)) != end - start:
            share = 0.5 if network.columns else 1
            yield start, start + step * share, False
            yield end + step_between(network, other, site) * share, end, False
        elif site != other:
            yield start, end, not network.columns and other not in network.neighbours[site]


def trail_path(path: str, colour: str, dashed: bool, on_grid: bool) -> str:
    return element(
        "path",
        d=path,
        fill="none",
        stroke=colour,
        stroke_width=3.5 if on_grid else 17,
        stroke_opacity=None if on_grid else 0.4,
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
    path = "".join(path_through((start + aside, end + aside)) for start, end, _ in legs(network, trail))
    bead = element(
        "path", d=owner.shape, fill=PAPER if trail.dashed else owner.colour, stroke=owner.colour, stroke_width=3
    )
    beads = "".join(moved(network.points[site] + aside, bead, 0.42) for site in trail.sites)
    return trail_path(path, owner.colour, trail.dashed, on_grid=True) + beads


def on_map(network: Network, trail: Trail, owner: Owner) -> tuple[str, str]:
    """The band that goes under the Lines, and the arrows and dotted jumps that go over them."""
    band, arrows, jumps = "", "", ""
    for start, end, jump in legs(network, trail):
        middle, heading = (start + end) / 2, unit(end - start)
        if jump:
            bow = (end - start) * 0.1j
            jumps += f"M{pair(start)}Q{pair(middle + 2 * bow)} {pair(end)}"
            middle += bow
        else:
            band += path_through((start, end))
            spots = (start + (end - start) * share for share in (0.5, 0.3, 0.7))
            middle = min(spots, key=lambda spot: network.solid.covered(Box.around(spot, 8, 8)))
        arrows += arrowhead(middle + 4 * heading, heading, 8)
    over = element("path", d=arrows, fill=INK, stroke=PAPER) if arrows else ""
    if trail.label and trail.sites:
        over += departure(network.points[trail.sites[0]], owner.colour)
    if jumps:
        over = jump_path(jumps, owner.colour) + over
    return trail_path(band, owner.colour, trail.dashed, on_grid=False) if band else "", over
