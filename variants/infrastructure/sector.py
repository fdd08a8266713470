"""The state of a game: one team's grid, with its players and routes."""

from datetime import datetime
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from attrs import evolve, frozen

from .excerpt import Excerpt
from .grid import Grid, Square


class Ending(StrEnum):
    """How a route was completed: at a base, at the end of an unfinished route or short of it, or on a completed one."""

    REACHED = "reached"
    MET = "met"
    CUT = "cut"
    JOINED = "joined"


class Achievement(StrEnum):
    RING = "Interplanetary Ring"
    HIGHWAY = "Galactic Highway"
    WHATEVER = "Whatever Road Works"


class Route(NamedTuple):
    """A completed route, from the base of the first of its `builders`. A `void` one holds an illegal move."""

    squares: tuple[Square, ...]
    ending: Ending
    builders: tuple[str, ...]
    void: bool = False


@frozen
class Player:
    """`road` is the squares of their unfinished route after the base.

    If it holds an illegal move, `sound` counts the squares that come before that move's.
    """

    name: str
    base: Square
    tier: str
    road: tuple[Square, ...] = ()
    sound: int | None = None
    moves: int = 0
    spent: int = 0
    gained: int = 0
    has_resigned: bool = False

    @property
    def at(self) -> Square:
        return self.road[-1] if self.road else self.base

    def sent_home(self) -> "Player":
        return evolve(self, road=(), sound=None)


@frozen(slots=False)
class Sector:
    """`waiting` names those who made the latest moves and so may not make the next, the latest last."""

    grid: Grid
    players: tuple[Player, ...] = ()
    routes: tuple[Route, ...] = ()
    waiting: tuple[str, ...] = ()
    achievement: Achievement | None = None
    ends: datetime | None = None

    @cached_property
    def bases(self) -> dict[Square, Player]:
        return {player.base: player for player in self.players}

    @cached_property
    def unfinished(self) -> dict[Square, Player]:
        return {square: player for player in self.players for square in player.road}

    @cached_property
    def completed(self) -> dict[Square, list[Route]]:
        """The routes that each square is on, the oldest first."""
        on: dict[Square, list[Route]] = {}
        for route in self.routes:
            for square in route.squares:
                on.setdefault(square, []).append(route)
        return on

    @property
    def has_begun(self) -> bool:
        return bool(self.routes or self.waiting or self.unfinished)

    def is_free(self, square: Square) -> bool:
        return not (
            square in self.grid.debris or square in self.bases or square in self.unfinished or square in self.completed
        )

    def route_by_side(self, base: Square, neighbour: Square) -> Route | None:
        """The completed route that leaves or enters a base by way of this neighbour."""
        for route in self.completed.get(base, ()):
            if route.squares[:2] == (base, neighbour) or route.squares[-2:] == (neighbour, base):
                return route
        return None

    def named(self, words: Excerpt) -> Player:
        if not self.players:
            raise words.unreadable("This game has no players yet.", "@players comes first.")
        players = {player.name: player for player in self.players}
        return players[words.one_of(players, "on this team")]

    def with_player(self, player: Player) -> "Sector":
        return evolve(self, players=tuple(player if each.name == player.name else each for each in self.players))
