"""Rules 2.10.2 and 2.10.8: the tour of the Homes that ends at MC."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from nomic.plugin import (
    Action,
    Advice,
    Piece,
    Place,
    Section,
    Table,
    Turn,
    directive,
    hookimpl,
    listed,
    quoted,
    unreadable,
)
from nomic.vanilla import MC, home_owners, win

from .homes import abbreviations


class Circuit(NamedTuple):
    """The Homes that a Piece has visited, in order, and whether it has reached MC."""

    visited: tuple[str, ...] = ()
    finished: bool = False


def is_ready(piece: Piece) -> bool:
    visited = piece.get(Circuit).visited
    return len(visited) > 1 and visited[0] == visited[-1]


def still_to_visit(table: Table, piece: Piece) -> list[str]:
    """The Homes so far declared that a Piece has yet to visit, in order, with the closing visit last."""
    own = table.players[str(piece.owner)].home
    if not own or is_ready(piece):
        return []
    loop, homes, visited = list(abbreviations(table)), home_owners(table), piece.get(Circuit).visited
    start = loop.index(own)
    return [*(name for name in loop[start:] + loop[:start] if name in homes and name not in visited), own]


def _visit(turn: Turn, name: str, stations: Iterable[str]) -> None:
    for station in stations:
        piece = turn.pieces[name]
        due = still_to_visit(turn, piece) if station in abbreviations(turn) else []
        undeclared = any(player.active and not player.home for player in turn.players.values())
        if due[:1] == [station] and not (len(due) == 1 and undeclared):
            turn.put_on_piece(name, Circuit((*piece.get(Circuit).visited, station)))
            turn.log(f"{name} visits {station}", "2.10.8")


def _visit_where_they_stand(turn: Turn) -> None:
    for piece in turn.pieces_of(turn.mover):
        if piece.place:
            _visit(turn, piece.name, [piece.place.station])


def _check_ready(turn: Turn) -> None:
    piece = turn.pieces[str(turn.piece)]
    if not is_ready(piece):
        due = still_to_visit(turn, piece)
        hint = f"It has still to visit {listed(due)}." if due else ""
        raise turn.illegal(
            "2.10.2", f"{piece.name} has not finished its tour of the Homes, so may not stop at MC.", hint
        )


def _finish_if_at_mc(turn: Turn) -> None:
    if turn.piece and turn.place and turn.place.station == MC:
        turn.displace(turn.piece, None, "2.10.2", "has finished, and leaves the game")
        turn.put_on_piece(turn.piece, turn.pieces[turn.piece].get(Circuit)._replace(finished=True))


@hookimpl
def check_play(turn: Turn) -> None:
    if turn.piece and turn.pieces[turn.piece].get(Circuit).finished and not turn.winners:
        raise turn.illegal("2.10.2", f"{turn.piece} has reached MC and left the game.")


@hookimpl
def start_turn(turn: Turn) -> None:
    _visit_where_they_stand(turn)


@hookimpl
def waypoints(turn: Turn) -> list[str]:
    to = turn.play.move and turn.play.move.to
    return still_to_visit(turn, turn.pieces[turn.piece]) if turn.piece and to and to.station == MC else []


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id == "striling" and action["spot"].station in home_owners(turn):
        raise turn.illegal("2.10.8/terms", f"{action['spot'].station} is a Home, and no Piece may Strile to one.")


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    """A normal Move is checked afterwards, since it may make the closing visit on its way."""
    if leap and place.station == MC:
        _check_ready(turn)


@hookimpl
def after_move(turn: Turn) -> None:
    if turn.piece and turn.route:
        _visit(turn, turn.piece, turn.passed)
        if turn.route.end.station == MC:
            _check_ready(turn)


@hookimpl
def collect(turn: Turn) -> None:
    _finish_if_at_mc(turn)


@hookimpl
def after_action(turn: Turn, action: Action) -> None:
    if action.id == "striling":
        _finish_if_at_mc(turn)


@hookimpl
def end_turn(turn: Turn) -> None:
    _visit_where_they_stand(turn)
    if all(piece.get(Circuit).finished for piece in turn.pieces_of(turn.mover)):
        win(turn, turn.mover)


@hookimpl
def settle(table: Table) -> None:
    """A finished Piece that the Referee puts back on the Map is in the game again."""
    for name, piece in table.pieces.items():
        if piece.place and piece.get(Circuit).finished:
            table.put_on_piece(name, Circuit(piece.get(Circuit).visited))


@hookimpl
def advise(turn: Turn) -> Advice | None:
    """Once its tour is over, a Piece is like any other."""
    piece = turn.pieces[str(turn.piece)]
    if is_ready(piece):
        return None
    due = still_to_visit(turn, piece)[:1] if turn.player.home else abbreviations(turn)
    return Advice(tuple(due), "the next Home on its tour")


@directive("set {piece} visited {text}")
def set_visited(table: Table, piece: str, text: str) -> None:
    stations = {short.lower(): station for station, short in abbreviations(table).items()}
    shorts = [] if text.lower() == "none" else text.lower().replace(",", " ").split()
    if any(short not in stations for short in shorts) or len(shorts) > 2 * len(stations):
        hint = f"The abbreviations are {', '.join(abbreviations(table).values())}."
        raise unreadable(f"{quoted(text)} is not a list of Homes.", hint)
    table.put_on_piece(piece, table.pieces[piece].get(Circuit)._replace(visited=tuple(stations[s] for s in shorts)))


@directive("set {piece} finished")
def set_finished(table: Table, piece: str) -> None:
    table.place_piece(piece, None)
    table.put_on_piece(piece, table.pieces[piece].get(Circuit)._replace(finished=True))


def _visits(table: Table, piece: Piece) -> list[str]:
    return [abbreviations(table)[station] for station in piece.get(Circuit).visited]


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [(name, ",".join(_visits(table, p)), "MC" * p.get(Circuit).finished) for name, p in table.pieces.items()]
    yield Section("Home Stations Visited", rows, ("Piece", "Visited", "MC"))


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, piece in table.pieces.items():
        if visits := _visits(table, piece):
            yield f"@set {name} visited {', '.join(visits)}"
        if piece.get(Circuit).finished:
            yield f"@set {name} finished"


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    for name, piece in table.pieces.items():
        data["pieces"][name].update(visited=_visits(table, piece), finished=piece.get(Circuit).finished)
