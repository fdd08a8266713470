"""Rule 2.10.2: which Pieces may stop at MC, and what becomes of them."""

from nomic.plugin import Action, Advice, Place, Table, Turn, hookimpl, listed
from nomic.vanilla import win

from .circuit import Circuit, change_circuit
from .homes import abbreviations
from .visiting import has_toured, still_to_visit, yet_to_declare


def _check_tour(turn: Turn) -> None:
    piece = turn.pieces[str(turn.piece)]
    if has_toured(piece):
        return
    own, due = turn.player.home, still_to_visit(turn, piece)
    if not own:
        why = f"{turn.mover} has no Home for its tour to begin at"
    elif not piece.get(Circuit).visited:
        why = f"it has not begun its tour at its own Home, {own}"
    elif len(due) > 1:
        why = "it has not visited the Homes of all the Players"
    elif homeless := yet_to_declare(turn):
        why = f"its tour cannot end while there is no Home for {listed(homeless)}"
    else:
        why = f"it has not ended its tour at its own Home, {own}"
    hint = f"It has still to visit {listed(due)}." if due else ""
    turn.forbid("2.10.2", f"{piece.name} may not stop at MC: {why}.", hint, subject=piece.name)


def _finish_if_at_mc(turn: Turn) -> None:
    if turn.piece and turn.place and turn.place.station == turn.board.goal:
        turn.displace(turn.piece, None, "2.10.2", "has finished, and leaves the game")
        change_circuit(turn, turn.piece, finished=True)


@hookimpl
def check_play(turn: Turn) -> None:
    if turn.piece and turn.pieces[turn.piece].get(Circuit).finished and not turn.winners:
        turn.forbid("2.10.2", f"{turn.piece} has reached MC and left the game.", subject=turn.piece)


@hookimpl
def waypoints(turn: Turn) -> list[str]:
    to = turn.play.move and turn.play.move.to
    return still_to_visit(turn, turn.pieces[turn.piece]) if turn.piece and to and to.station == turn.board.goal else []


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if leap and place.station == turn.board.goal:
        _check_tour(turn)


@hookimpl
def after_move(turn: Turn) -> None:
    """A normal Move is checked afterwards, since it may make the closing visit on its way."""
    if turn.piece and turn.route and turn.route.end.station == turn.board.goal:
        _check_tour(turn)


@hookimpl
def collect(turn: Turn) -> None:
    _finish_if_at_mc(turn)


@hookimpl
def after_action(turn: Turn, action: Action) -> None:
    if action.id == "striling":
        _finish_if_at_mc(turn)


@hookimpl
def end_turn(turn: Turn) -> None:
    """2.10.1: whoever has brought every Piece to MC wins."""
    if all(piece.get(Circuit).finished for piece in turn.pieces_of(turn.mover)):
        win(turn, turn.mover)


@hookimpl
def settle(table: Table) -> None:
    """A finished Piece that is put back on the Map is in the game again."""
    for name, piece in table.pieces.items():
        if piece.place and piece.get(Circuit).finished:
            change_circuit(table, name, finished=False)


@hookimpl
def advise(turn: Turn) -> Advice | None:
    """Once its tour is over, a Piece is like any other."""
    piece = turn.pieces[str(turn.piece)]
    if has_toured(piece) or not turn.applies("2.10.2", piece.name):
        return None
    due = still_to_visit(turn, piece)[:1] if turn.player.home else abbreviations(turn)
    return Advice(tuple(due), "the next Home on its tour")
