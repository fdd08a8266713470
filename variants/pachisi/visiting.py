"""Rule 2.10.8: visiting Home Stations."""

from collections.abc import Iterable

from nomic.plugin import Action, Piece, Table, Turn, hookimpl
from nomic.vanilla import home_owners

from .circuit import Circuit, change_circuit
from .homes import homes_in_order


def has_toured(piece: Piece) -> bool:
    """Whether a Piece has come back to the Home at which it began."""
    visited = piece.get(Circuit).visited
    return len(visited) > 1 and visited[0] == visited[-1]


def still_to_visit(table: Table, piece: Piece) -> list[str]:
    """The Homes so far declared that a Piece has yet to visit, in order, with the closing visit last."""
    own = table.players[str(piece.owner)].home
    if not own or has_toured(piece):
        return []
    homes, visited = homes_in_order(table), piece.get(Circuit).visited
    start = homes.index(own)
    return [*(home for home in homes[start:] + homes[:start] if home not in visited), own]


def yet_to_declare(table: Table) -> list[str]:
    """The Players for whose Homes a closing visit must wait."""
    homeless = [name for name, player in table.players.items() if player.active and not player.home]
    return homeless if homeless and table.applies("2.10.8/terms") else []


def _counts_as_a_visit(table: Table, piece: Piece, station: str) -> bool:
    if station not in home_owners(table):
        return False
    due = still_to_visit(table, piece)
    if not due:  # The tour is over, or its owner has no Home to begin at.
        return False
    if station != due[0]:  # It is out of order, or has been visited already.
        return False
    is_closing_visit = len(due) == 1
    return not (is_closing_visit and yet_to_declare(table))


def _visit(turn: Turn, piece: str, stations: Iterable[str]) -> None:
    for station in stations:
        if _counts_as_a_visit(turn, turn.pieces[piece], station):
            change_circuit(turn, piece, visited=(*turn.pieces[piece].get(Circuit).visited, station))
            turn.log(f"{piece} visits {station}", "2.10.8")


def _visit_where_they_stand(turn: Turn) -> None:
    for piece in turn.pieces_of(turn.mover):
        if piece.place:
            _visit(turn, piece.name, [piece.place.station])


@hookimpl
def start_turn(turn: Turn) -> None:
    """A Piece visits a Home by beginning a Turn there,"""
    _visit_where_they_stand(turn)


@hookimpl
def after_move(turn: Turn) -> None:
    """or by passing through it,"""
    if turn.piece:
        _visit(turn, turn.piece, turn.passed)


@hookimpl
def end_turn(turn: Turn) -> None:
    """or by ending a Turn there."""
    _visit_where_they_stand(turn)


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id == "striling" and (station := action["spot"].station) in home_owners(turn):
        turn.forbid("2.10.8/terms", f"{station} is a Home, and no Piece may Strile to one.", subject=action)
