"""Say when a verdict turns on a mark that the map data flags as doubtful."""

from collections.abc import Callable

from nomic.plugin import listed

from .board import Board
from .network import members
from .position import Position, other


def _doubts(position: Position, board: Board, finding: Callable[[Board], str]) -> list[str]:
    """Each other `finding` that one changed mark would give, with the marks that would give it."""
    network, found = board.network, finding(board)
    marks: dict[str, list[tuple[str, str]]] = {}
    for station in members(network.doubtful & ~network.numbered(position.marks)):
        if (otherwise := finding(board.flipped(station))) != found:
            mark = "stop" if board.interchanges >> station & 1 else "interchange"
            marks.setdefault(otherwise, []).append((network.names[station], mark))
    return [_worded(otherwise, changed) for otherwise, changed in marks.items()]


def _worded(otherwise: str, marks: list[tuple[str, str]]) -> str:
    ifs = listed((f"{name} were {'a' if mark == 'stop' else 'an'} {mark}" for name, mark in marks), "or")
    return (
        f"This turns on a doubtful mark: if {ifs}, {otherwise}. "
        f"If your map shows that, add: @mark {marks[0][0]} {marks[0][1]}"
    )


def about_move(position: Position, board: Board, station: int) -> list[str]:
    def finding(board: Board) -> str:
        if not board.allows(station):
            return "the move would be illegal"
        return (
            "the move would be legal and win"
            if board.after(station).is_lost()
            else "the move would be legal but not win"
        )

    return _doubts(position, board, finding)


def about_ending(position: Position, board: Board) -> list[str]:
    won = f"{position.called(other(position.turn))} would have won"
    going = f"{position.called(position.turn)} would have a move"
    return _doubts(position, board, lambda board: won if board.is_lost() else going)
