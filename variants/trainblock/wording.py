"""Connections, journeys and endings in words."""

from nomic.plugin import listed

from .board import Board
from .journeys import Connection, Journey, fence
from .network import Network
from .position import Position, other


def by_line(network: Network, connection: Connection) -> str:
    start, end = (network.names[connection.stations[index]] for index in (0, -1))
    return f"{start} to {end} ({connection.line})"


def ways(network: Network, journey: Journey) -> str:
    return "; ".join(by_line(network, connection) for connection in journey)


def hemmed_in(position: Position, board: Board) -> str:
    """Why the side to move has lost."""
    side, rival = position.called(position.turn), position.called(other(position.turn))
    if board.own is None:
        return f"{side} has no stop to open at."
    cut = board.network.named(fence(board, board.own))
    reason = f": {rival} blocks the way at {listed(cut)}" if cut else ""
    return f"{side} has no legal move from {position.at[position.turn]}{reason}."
