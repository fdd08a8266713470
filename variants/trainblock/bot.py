"""The planner's move. It takes a win in one, gives none away if it can help it, and looks for a win in two."""

from random import Random

from nomic.plugin import counted

from .board import Board
from .network import members

# Once it has a safe move, the search for a better one stops after so many positions.
_BUDGET = 3000


class _Search:
    def __init__(self) -> None:
        self.positions = 0
        # A move that has won once is likely to win again, so it is tried first.
        self.winners: list[int] = []

    def has_win(self, board: Board) -> bool:
        moves = board.moves()
        likely = [station for station in self.winners if moves >> station & 1]
        for stations in likely, members(moves):
            for station in stations:
                self.positions += 1
                if board.after(station).is_lost():
                    if station not in likely:
                        self.winners.append(station)
                    return True
        return False

    def is_doomed(self, board: Board) -> bool:
        """Whether every move gives the other side a win in one."""
        return all(self.has_win(board.after(station)) for station in members(board.moves()))


def choose(board: Board, opponent: str, chance: Random) -> tuple[int, str]:
    """A move and its reason, for a side that has one."""
    moves = list(members(board.moves()))
    chance.shuffle(moves)
    replies = {station: board.after(station).moves().bit_count() for station in moves}
    if board.opponent is not None:
        moves.sort(key=replies.__getitem__)
    if winning := [station for station in moves if not replies[station]]:
        return winning[0], f"This leaves {opponent} no move."
    search, safe = _Search(), None
    for station in moves:
        if safe is not None and (search.positions > _BUDGET or board.opponent is None):
            break
        if search.has_win(board.after(station)):
            continue
        if search.is_doomed(board.after(station)):
            return station, f"Whatever {opponent} does, I win next move."
        safe = station if safe is None else safe
    if safe is None:
        widest = max(moves, key=replies.__getitem__)
        return widest, f"Every move gives {opponent} a win, if {opponent} can find it."
    return safe, f"This leaves {opponent} {counted(replies[safe], 'move')}, and no win in one."
