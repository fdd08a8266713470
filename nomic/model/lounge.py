"""What a Lounge's record keeps besides its members, its rules and its Assembly."""

from datetime import datetime
from typing import NamedTuple

from nomic.model.frozen_map import FrozenMap


class Notice(NamedTuple):
    """A directive that every running game is to be given. One about a `member` is only for the games that they are in.

    A change to the rules that Vanilla cannot take names the `variant` that can.
    """

    text: str
    member: str = ""
    posted: datetime | None = None
    is_change: bool = False
    variant: str = ""


class Result(NamedTuple):
    """How a game ended, if it `is_over`. `points` has what each Player gained or lost by it."""

    is_over: bool = False
    winners: tuple[str, ...] = ()
    points: tuple[tuple[str, int], ...] = ()


class Lounge(NamedTuple):
    """A slice of the State, which only a Lounge has. `results` are by file name, in the order in which they came."""

    is_open: bool = False
    notices: tuple[Notice, ...] = ()
    results: FrozenMap[str, Result] = FrozenMap()

    def with_notice(self, notice: Notice) -> "Lounge":
        return self._replace(notices=(*self.notices, notice))
