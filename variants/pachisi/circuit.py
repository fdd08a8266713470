"""Each Piece's record of its tour of the Homes: how it is set, and how it is shown."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nomic.plugin import Piece, Section, Table, directive, hookimpl, quoted, unreadable

from .homes import abbreviation, abbreviations


class Circuit(NamedTuple):
    """The Homes that a Piece has visited, in order, and whether it has reached MC."""

    visited: tuple[str, ...] = ()
    finished: bool = False


def change_circuit(table: Table, piece: str, **changes: Any) -> None:
    table.put_on_piece(piece, table.pieces[piece].get(Circuit)._replace(**changes))


@directive("set {piece} visited {text}")
def set_visited(table: Table, piece: str, text: str) -> None:
    homes = abbreviations(table)
    stations = {abbreviation(table, station).lower(): station for station in table.board.stations}
    shorts = [] if text.lower() == "none" else text.lower().replace(",", " ").split()
    visited = tuple(stations[short] for short in shorts if short in stations)
    off_the_list = any(station not in homes and table.applies("2.10.7", station) for station in visited)
    if len(visited) < len(shorts) or off_the_list or len(visited) > 2 * len({*homes, *visited}):
        raise unreadable(
            f"{quoted(text)} is not a list of Homes.", f"The abbreviations are {', '.join(homes.values())}."
        )
    change_circuit(table, piece, visited=visited)


@directive("set {piece} finished")
def set_finished(table: Table, piece: str) -> None:
    table.place_piece(piece, None)
    change_circuit(table, piece, finished=True)


def _abbreviated_visits(table: Table, piece: Piece) -> list[str]:
    return [abbreviation(table, station) for station in piece.get(Circuit).visited]


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [
        (name, ",".join(_abbreviated_visits(table, p)), "MC" if p.get(Circuit).finished else "")
        for name, p in table.pieces.items()
    ]
    circuits = {name: piece.get(Circuit) for name, piece in table.pieces.items()}
    in_full = [(name, ", ".join(each.visited), "finished" * each.finished) for name, each in circuits.items()]
    yield Section("Home Stations Visited", rows, ("Piece", "Visited", "MC"), spelt_out=in_full)


@hookimpl
def whereabouts(piece: Piece) -> str:
    return "finished" if piece.get(Circuit).finished else "in the pool"


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, piece in table.pieces.items():
        if visits := _abbreviated_visits(table, piece):
            yield f"@set {name} visited {', '.join(visits)}"
        if piece.get(Circuit).finished:
            yield f"@set {name} finished"


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    for name, piece in table.pieces.items():
        data["pieces"][name].update(visited=_abbreviated_visits(table, piece), finished=piece.get(Circuit).finished)
