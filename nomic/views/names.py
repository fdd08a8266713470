"""Write the Stations' names where the diagram puts them."""

from nomic.diagram.labels import NAME_SIZE
from nomic.views.glyphs import GOAL_BLUE
from nomic.views.markup import INK, PAPER, clipped, element, text_at
from nomic.views.network import STEP, Network

_SIZE = NAME_SIZE * STEP


def _name(network: Network, site: str) -> str:
    """The lines keep to the side of their box that is nearest the Station."""
    box, label = network.names[site]
    anchor: str | None = "middle"
    x = box.centre.real
    if "E" in label.side:
        anchor, x = None, box.left
    elif "W" in label.side:
        anchor, x = "end", box.right
    leading = (box.bottom - box.top) / max(1, len(label.lines))
    return "".join(
        text_at(complex(x, box.top + leading * (row + 0.5) + 0.35 * _SIZE), clipped(line, 80), text_anchor=anchor)
        for row, line in enumerate(label.lines)
    )


def names(network: Network, extra: str = "") -> str:
    inside = "".join(_name(network, site) for site in network.names) + extra
    return element(
        "g", inside, font_size=_SIZE, fill=INK, stroke=PAPER, stroke_width=2, paint_order="stroke", class_="names"
    )


def name_board(network: Network, site: str) -> str:
    """The goal's name again, in white on a blue board."""
    box, _ = network.names[site]
    wide, high = box.right - box.left + 6, box.bottom - box.top + 3
    board = element("rect", x=box.left - 3, y=box.top - 1.5, width=wide, height=high, rx=2, fill=GOAL_BLUE)
    return element("g", board + _name(network, site), font_size=_SIZE, fill=PAPER, class_="board-name")
