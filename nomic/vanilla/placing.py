"""The `@set` directives that put a Piece somewhere."""

from collections.abc import Iterator
from itertools import islice

from nomic.plugin import Place, Spot, Table, directive, hookimpl, listed, unreadable
from nomic.vanilla.places import read_spot, station_called


def _put(table: Table, piece: str, place: Place) -> None:
    table.place_piece(piece, place)
    owner = table.pieces[piece].owner
    for player in [owner] if owner else table.players:
        table.update(player, started=True)


def _on_a_line(table: Table, spot: Spot) -> Place:
    lines = [spot.line] if spot.line else table.board.usual_lines(spot.station)
    if len(lines) > 1:
        raise table.illegal("1.17.4", f"{spot.station} has several Lines.", f"Add a Line Code: {listed(lines, 'or')}.")
    return Place(spot.station, lines[0])


def _other_station(table: Table, place: Place, text: str) -> str:
    if len(table.board.stations_called(text)) > 1:
        return station_called(table, text, place.line)
    return read_spot.read(table, text).station


@directive("set {piece} at {spot}")
def set_at(table: Table, piece: str, spot: Spot) -> None:
    _put(table, piece, _on_a_line(table, spot))


@directive("set {piece} at {spot} towards {station:text}")
def set_towards(table: Table, piece: str, spot: Spot, station: str) -> None:
    """The Station named is the next one, or any further along the Line."""
    place, board = _on_a_line(table, spot), table.board
    goal, near = _other_station(table, place, station), board.neighbours(place.station, place.line)
    distances = [
        (distance, first)
        for first in near
        if board.serves(place.line, first)
        for distance, places in enumerate(islice(board.rolling(Place(first, place.line, place.station)), 100))
        if any(reached.station == goal for reached in places)
    ]
    if goal not in near and (not distances or goal == place.station):
        raise unreadable(f"{goal} lies neither way from {place}.", f"Write towards {listed(near, 'or')}.")
    _put(table, piece, place._replace(towards=goal if goal in near else min(distances)[1]))


@directive("set {piece} at {spot} from {station:text}")
def set_from(table: Table, piece: str, spot: Spot, station: str) -> None:
    place = _on_a_line(table, spot)
    last, near = _other_station(table, place, station), table.board.neighbours(place.station, place.line)
    if last not in near:
        raise unreadable(f"{last} is not next to {place}.", f"Write from {listed(near, 'or')}.")
    _put(table, piece, place._replace(came_from=last))


@directive("set {piece} off the map")
def set_off_the_map(table: Table, piece: str) -> None:
    table.place_piece(piece, None)


@directive("set {piece} free for {players}")
def set_free_for(table: Table, piece: str, players: tuple[str, ...]) -> None:
    """Say who may set a shared Piece off either way."""
    if table.pieces[piece].owner:
        raise unreadable(f"{piece} is not shared.", 'To free it, place it with no "towards".')
    table.pieces = {**table.pieces, piece: table.pieces[piece]._replace(free_for=frozenset(players))}


@directive("set {player} started")
def set_started(table: Table, player: str) -> None:
    table.update(player, started=True)


@directive("set {player} unstarted")
def set_unstarted(table: Table, player: str) -> None:
    table.update(player, started=False)


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, piece in table.pieces.items():
        if place := piece.place:
            way = (
                f" from {place.came_from}" if place.came_from else f" towards {place.towards}" if place.towards else ""
            )
            yield f"@set {name} at {place}{way}"
        if piece.free_for:
            yield f"@set {name} free for {', '.join(sorted(piece.free_for))}"
    for name, player in table.players.items():
        if player.started != any(piece.place for piece in table.pieces_of(name)):
            yield f"@set {name} {'started' if player.started else 'unstarted'}"
