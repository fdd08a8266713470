"""The grid: its squares, their names and the four directions."""

import re
from enum import StrEnum
from typing import NamedTuple

from attrs import frozen

from nomic.plugin import listed, quoted

from .excerpt import Excerpt

DIGITS = "#"


class Square(NamedTuple):
    """Both count from 0."""

    row: int
    column: int


class Direction(StrEnum):
    UP = "up"
    RIGHT = "right"
    DOWN = "down"
    LEFT = "left"

    @property
    def is_vertical(self) -> bool:
        return self in (Direction.UP, Direction.DOWN)

    @property
    def sign(self) -> int:
        return 1 if self in (Direction.RIGHT, Direction.DOWN) else -1


@frozen
class Grid:
    columns: tuple[str, ...]
    rows: int
    debris: frozenset[Square] = frozenset()

    def squares(self) -> list[Square]:
        return [Square(row, column) for row in range(self.rows) for column in range(len(self.columns))]

    def name(self, square: Square) -> str:
        return f"{self.columns[square.column]}{square.row + 1:02}"

    def read(self, words: Excerpt) -> Square:
        found = re.fullmatch(r"(#|[A-Z]+)\s*([0-9]+)", words.text.upper())
        if not found:
            example = self.name(Square(3, 1))
            raise words.unreadable(f"{quoted(words.text)} is not a square.", f"Write a column and a row: {example}.")
        letters, row = found.groups()
        off = f"{quoted(words.text)} is off the grid"
        if len(row) > 2 or not 1 <= int(row) <= self.rows:
            raise words.unreadable(f"{off}.", f"The rows are 01 to {self.rows:02}.")
        if letters not in self.columns:
            near = [f"{column}{int(row):02}" for column in self.columns if set(column) & set(letters)]
            hint = f"Did you mean {listed(near, 'or')}?" if 0 < len(near) <= 3 else ""
            raise words.unreadable(f"{off}: it has no such column.", hint or f"It has {' '.join(self.columns)}.")
        return Square(int(row) - 1, self.columns.index(letters))

    def step(self, square: Square, direction: Direction, distance: int = 1) -> Square:
        """The square so far that way, round the edge if need be."""
        if direction.is_vertical:
            return Square((square.row + direction.sign * distance) % self.rows, square.column)
        return Square(square.row, (square.column + direction.sign * distance) % len(self.columns))

    def ahead(self, square: Square, direction: Direction) -> tuple[Square, ...]:
        """The other squares of a row or column, in the order of a move that wraps."""
        size = self.rows if direction.is_vertical else len(self.columns)
        return tuple(self.step(square, direction, distance) for distance in range(1, size))

    def to_edge(self, square: Square, direction: Direction) -> int:
        """How many squares lie that way before the edge."""
        place, size = (square.row, self.rows) if direction.is_vertical else (square.column, len(self.columns))
        return size - 1 - place if direction.sign > 0 else place

    def heading(self, square: Square, neighbour: Square) -> Direction:
        return next(direction for direction in Direction if self.step(square, direction) == neighbour)


def towards(start: Square, aim: Square) -> Direction | None:
    """The direction that leads to a square without wrapping, if one does."""
    if start.column == aim.column and start.row != aim.row:
        return Direction.DOWN if aim.row > start.row else Direction.UP
    if start.row == aim.row and start.column != aim.column:
        return Direction.RIGHT if aim.column > start.column else Direction.LEFT
    return None
