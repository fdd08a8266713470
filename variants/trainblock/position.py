"""Where a game stands."""

from attrs import evolve, frozen

from nomic.plugin import FrozenMap, name_key

from .network import MODES

SIDES = ("A", "B")


def other(side: str) -> str:
    return "B" if side == "A" else "A"


@frozen
class Position:
    """Stations are held by name. Who has won follows from the rest, unless a side has `resigned`.

    `visited` were reached by a move and `opened` by an opening or `@set`. `marks` has the record's corrections, each
    `stop` or `interchange`. `teams` gives each known player's side, and `listed` those who have yet to move.
    `last` has who made each side's latest move, if it named anyone.
    """

    turn: str = "A"
    at: FrozenMap[str, str] = FrozenMap()
    visited: frozenset[str] = frozenset()
    opened: frozenset[str] = frozenset()
    modes: tuple[str, ...] = MODES
    marks: FrozenMap[str, str] = FrozenMap()
    no_consecutive: bool = False
    teams: FrozenMap[str, str] = FrozenMap()
    listed: frozenset[str] = frozenset()
    last: FrozenMap[str, str] = FrozenMap()
    resigned: str = ""

    @property
    def used(self) -> frozenset[str]:
        return self.visited | self.opened

    def known_as(self, player: str) -> str:
        """A player's name as it was first written."""
        return next((known for known in self.teams if name_key(known) == name_key(player)), player)

    def team(self, side: str) -> list[str]:
        return sorted(player for player, team in self.teams.items() if team == side)

    def called(self, side: str) -> str:
        """A side as a sentence names it: after its people, if any are known."""
        match self.team(side):
            case []:
                return side
            case [only]:
                return only
            case team:
                return f"{team[0]}'s team"

    def placed(self, side: str, station: str) -> "Position":
        opened = self.opened if station in self.visited else self.opened | {station}
        return evolve(self, at=self.at.set(side, station), opened=opened)

    def moved_by(self, side: str, player: str) -> "Position":
        if not player:
            return evolve(self, last=self.last.without(side))
        teams = self.teams.set(player, self.teams.get(player, side))
        return evolve(self, teams=teams, listed=self.listed - {player}, last=self.last.set(side, player))

    def after(self, side: str, station: str, player: str = "") -> "Position":
        visited = self.visited | {station} if side in self.at and station not in self.opened else self.visited
        return evolve(self, turn=other(side), visited=visited).placed(side, station).moved_by(side, player)
