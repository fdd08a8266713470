"""Rules 2.10.1 and 2.10.9: each Player's Pieces."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Action, Author, Piece, Table, Turn, counted, directive, hookimpl, name_key, suggest, unreadable
from nomic.vanilla import new_name


class PiecesEach(NamedTuple):
    """How many Pieces each Player has. It is settled as the game begins."""

    pieces: int = 0


@hookimpl
def pieces_for(table: Table, player: str, players: int) -> list[Piece]:
    if not table.get(PiecesEach).pieces:
        fewer = sum(players >= table.figure(f"pieces.{step}-players", int) for step in ("few", "more", "many"))
        table.put(PiecesEach(max(1, table.figure("pieces.most", int) - fewer)))
    return [Piece(f"{player}-{number}", player) for number in range(1, table.get(PiecesEach).pieces + 1)]


@hookimpl
def read_name(table: Table, text: str) -> Author | None:
    found = re.fullmatch(r"(.*?\S) ?- ?([0-9]{1,9})", text)
    if not found or text in table.players:
        return None
    owners = table.players or ([new_name(found[1])] if isinstance(table, Turn) else [])
    for owner in owners:
        if name_key(owner) == name_key(found[1]):
            each = table.get(PiecesEach).pieces or table.figure("pieces.most", int)
            if not 1 <= int(found[2]) <= each:
                raise table.illegal("2.10.9", f"There is no {text}: each Player has {counted(each, 'Piece')}.")
            return Author(owner, f"{owner}-{int(found[2])}")
    return None


@hookimpl
def check_move(turn: Turn) -> None:
    if not (turn.play.move and turn.play.move.to):
        return
    if not turn.piece:
        raise turn.illegal("2.10.1", "A Move must say which Piece makes it.", f"Start the Play {turn.mover}-1 :")
    if not turn.place and turn.player.started and not turn.played("home"):
        turn.forbid("2.10.1/entering", f"{turn.piece} is in the pool.", suggest("It comes on by {}.", Action("home")))


@directive("pieces {number}")
def set_pieces_each(table: Table, number: int) -> None:
    """Give each Player so many Pieces, however many Players there now are."""
    if table.players or not 1 <= number <= 9:
        raise unreadable("@pieces takes a number from 1 to 9, and comes before the Players.")
    table.put(PiecesEach(number))


@hookimpl
def preamble(table: Table) -> Iterator[str]:
    yield f"@pieces {table.get(PiecesEach).pieces}"
