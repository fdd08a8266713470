"""The grid as lines of text, which need no colour."""

from collections.abc import Iterator
from itertools import pairwise
from string import ascii_uppercase

from .grid import Direction, Square
from .sector import Sector

_WIDTH = 76
_MARGIN = "   "


def signs(sector: Sector) -> dict[str, str]:
    """A capital for each player: the first of their own letters that is not taken, while the alphabet lasts."""
    chosen: dict[str, str] = {}
    for player in sector.players:
        letters = (letter for letter in player.name.upper() + ascii_uppercase if letter in ascii_uppercase)
        chosen[player.name] = next((letter for letter in letters if letter not in chosen.values()), "?")
    return chosen


def chart(sector: Sector) -> Iterator[str]:
    grid, cells = sector.grid, _cells(sector)
    widths = [max(3, len(column) + 1) for column in grid.columns]
    if len(_MARGIN) + sum(widths) > _WIDTH:
        widths = [len(column) + 1 for column in grid.columns]
    yield (_MARGIN + "".join(map(str.ljust, grid.columns, widths))).rstrip()
    for row in range(grid.rows):
        drawn = (cells.get(Square(row, column), (".", " ")) for column in range(len(widths)))
        line = "".join(sign.ljust(width, fill) for (sign, fill), width in zip(drawn, widths, strict=True))
        yield f"{row + 1:02} {line}".rstrip()
    yield ""
    yield "Capital: a base. Small letter: its unfinished route, which ends at *."
    void = " ~: a void route." if any(route.void for route in sector.routes) else ""
    yield f"- | +: completed routes. #: Space Debris.{void}"


def _cells(sector: Sector) -> dict[Square, tuple[str, str]]:
    """The sign on each square that has one, and what fills the gap to the next column."""
    grid, letters = sector.grid, signs(sector)
    headings: dict[Square, set[Direction]] = {}
    for route in sector.routes:
        for one, other in pairwise(route.squares):
            headings.setdefault(one, set()).add(grid.heading(one, other))
            headings.setdefault(other, set()).add(grid.heading(other, one))
    cells = dict.fromkeys(grid.debris, ("#", " "))
    for square, ways in headings.items():
        upright = {direction.is_vertical for direction in ways}
        sign, fill = "+" if len(upright) > 1 else "|" if True in upright else "-", "-"
        if all(route.void for route in sector.completed[square]):
            sign = fill = "~"
        cells[square] = sign, fill if Direction.RIGHT in ways else " "
    for player in sector.players:
        letter = letters[player.name]
        cells[player.base] = letter, cells.get(player.base, ("", " "))[1]
        cells |= {square: (letter.lower() + ("*" if square == player.at else ""), " ") for square in player.road}
    return cells
