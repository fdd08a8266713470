"""What lies in each direction from where a player stands, and so which squares they may aim at."""

from enum import Enum, auto
from typing import NamedTuple

from .grid import Direction, Square
from .sector import Ending, Player, Sector


class Obstacle(Enum):
    DEBRIS = auto()
    USED_SIDE = auto()
    OWN_ROAD = auto()
    OWN_JUNCTION = auto()
    BASE = auto()
    COMPLETED = auto()
    UNFINISHED = auto()


CONTACTS = (Obstacle.BASE, Obstacle.COMPLETED, Obstacle.UNFINISHED)


class Way(NamedTuple):
    """Of the squares `ahead`, `to_edge` come before the edge, and `clear` before the `obstacle`."""

    direction: Direction
    ahead: tuple[Square, ...]
    to_edge: int
    clear: int
    obstacle: Obstacle | None

    @property
    def has_contact(self) -> bool:
        return self.obstacle in CONTACTS

    @property
    def reach(self) -> int:
        """How many squares could be built on, were there no edge."""
        return self.clear + self.has_contact

    def aims(self, wrapping: bool) -> tuple[Square, ...]:
        aims = self.ahead if self.obstacle is Obstacle.DEBRIS and self.clear else self.ahead[: self.reach]
        return aims if wrapping else aims[: self.to_edge]

    def squares_to(self, aim: Square) -> tuple[Square, ...]:
        """The squares that a move builds on."""
        return self.ahead[: min(self.ahead.index(aim) + 1, self.reach)]


def obstacle_at(sector: Sector, player: Player, square: Square) -> Obstacle | None:
    if sector.is_free(square):
        return None
    if square in sector.grid.debris:
        return Obstacle.DEBRIS
    if square == player.base or square in player.road:
        return Obstacle.OWN_ROAD
    if square in sector.bases:
        return Obstacle.BASE
    if square in sector.unfinished:
        return Obstacle.UNFINISHED
    joins = (route for route in sector.completed[square] if route.ending is Ending.JOINED)
    again = any(route.squares[-1] == square and player.name in route.builders for route in joins)
    return Obstacle.OWN_JUNCTION if again else Obstacle.COMPLETED


def survey(sector: Sector, player: Player, direction: Direction) -> Way:
    ahead, to_edge = sector.grid.ahead(player.at, direction), sector.grid.to_edge(player.at, direction)
    if not player.road and sector.route_by_side(player.base, ahead[0]):
        return Way(direction, ahead, to_edge, 0, Obstacle.USED_SIDE)
    for clear, square in enumerate(ahead):
        if obstacle := obstacle_at(sector, player, square):
            return Way(direction, ahead, to_edge, clear, obstacle)
    return Way(direction, ahead, to_edge, len(ahead), None)


def ways_out(sector: Sector, player: Player) -> list[Way]:
    """The ways that need no wrapping and lead elsewhere than straight into a route of their own."""

    def is_own(way: Way) -> bool:
        adjoins = way.obstacle is Obstacle.COMPLETED and not way.clear
        return adjoins and any(player.name in route.builders for route in sector.completed[way.ahead[0]])

    ways = (survey(sector, player, direction) for direction in Direction)
    return [way for way in ways if way.aims(wrapping=False) and not is_own(way)]


def open_ways(sector: Sector, player: Player) -> list[tuple[Way, tuple[Square, ...]]]:
    """Each way that the grid leaves open, with the squares that may be aimed at."""
    wrapping = not ways_out(sector, player)
    ways = (survey(sector, player, direction) for direction in Direction)
    return [(way, aims) for way in ways if (aims := way.aims(wrapping))]
