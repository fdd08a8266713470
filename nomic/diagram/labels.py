"""The room that a Station's name takes, in steps of the grid. Both the layout and the drawing go by it."""

import unicodedata
from functools import lru_cache

from nomic.diagram.geometry import STEPS, Box
from nomic.model.diagram import Label, Point

NAME_SIZE = 0.5
LINE_HEIGHT = 1.1 * NAME_SIZE
SIDES = dict(zip(("E", "SE", "S", "SW", "W", "NW", "N", "NE"), STEPS, strict=True))
# From the middle of a Station to its name: straight out, and each way towards a corner.
_GAP, _CORNER_GAP = 0.42, 0.33


def _letter_width(letter: str) -> float:
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in " ijlftrI.,'()-!/":
        return 0.32
    if letter in "mwMW":
        return 0.88
    return 0.72 if letter.isupper() or letter == "&" else 0.57


@lru_cache(maxsize=4096)
def text_width(text: str) -> float:
    """In a face as wide as Helvetica."""
    return NAME_SIZE * sum(map(_letter_width, text))


def label_box(at: Point, label: Label) -> Box:
    """The left, top, right and bottom of the name of the Station at this point.

    Its lines are `LINE_HEIGHT` apart. They are flush with the edge nearest the Station, or centred on N and S.
    """
    across, down = SIDES[label.side]
    width, height = max(map(text_width, label.lines)), LINE_HEIGHT * len(label.lines)
    gap = _CORNER_GAP if across and down else _GAP
    x, y = at[0] + across * (gap + width / 2), at[1] + down * (gap + height / 2)
    return Box(x - width / 2, y - height / 2, x + width / 2, y + height / 2)
