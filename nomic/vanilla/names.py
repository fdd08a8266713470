"""Slots for the names of Players and Pieces."""

import re
import unicodedata

from nomic.plugin import (
    Author,
    Spell,
    Table,
    Turn,
    did_you_mean,
    hookspecs,
    limits,
    listed,
    name_key,
    quoted,
    slot,
    unreadable,
)


def new_name(text: str) -> str:
    """A name that Plays and directives can hold without being misread."""
    name = unicodedata.normalize("NFC", text)
    if not name_key(name) or len(name) > limits.NAME_LENGTH:
        raise unreadable(f"{quoted(name)} cannot be a name.", f"A name has from 1 to {limits.NAME_LENGTH} letters.")
    if mark := re.search(r"[,:;\[\]{}()@#&|]|^>| >|\b(?:to|and)\b", name, re.IGNORECASE):
        raise unreadable(f"A name may not hold {quoted(mark[0])}, as {quoted(name)} does.")
    if not name.isprintable():
        raise unreadable(f"{quoted(name)} holds a control character.")
    return name


@slot("author")
def read_author(table: Table, text: str) -> Author:
    """A Player's name or a Piece's. With no game, any name will do."""
    if author := table.hooks.first(hookspecs.read_name, table, text):
        return author
    if text in table.players:
        return _as_author(table, text)
    if not table.players and isinstance(table, Turn):
        return Author(new_name(text), text)
    key = name_key(text)
    for name in table.players:
        if name_key(name) == key:
            return _as_author(table, name)
    for piece in table.pieces.values():
        if piece.owner and name_key(piece.name) == key:
            return Author(piece.owner, piece.name)
    hint = did_you_mean(text, table.players) or (f"They are {listed(table.players)}." if table.players else "")
    raise unreadable(f"No Player is called {quoted(text)}.", hint or "@players comes first.", kind="unknown-player")


def _as_author(table: Table, player: str) -> Author:
    pieces = table.pieces_of(player)
    return Author(player, pieces[0].name, not pieces[0].owner) if len(pieces) == 1 else Author(player, None)


def _others_first(turn: Turn) -> list[str]:
    return sorted(turn.players, key=lambda name: name == turn.mover)


def _other_pieces_first(turn: Turn) -> list[str]:
    return sorted(turn.pieces, key=lambda name: turn.pieces[name].owner == turn.mover)


@slot("player", domain=_others_first)
def read_player(table: Table, text: str) -> str:
    return read_author.read(table, text).player


@slot("piece", shown="<player>", domain=_other_pieces_first)
def read_piece(table: Table, text: str) -> str:
    for name in table.pieces:
        if name_key(name) == name_key(text):
            return name
    player, piece, _ = read_author.read(table, text)
    if not piece and table.players:
        pieces = listed((piece.name for piece in table.pieces_of(player)), "or")
        raise unreadable(f"{player} has several Pieces.", f"Name one: {pieces}.")
    return piece or player


def _write_names(names: tuple[str, ...], spell: Spell) -> str:
    return listed(names, most=limits.PLAYERS)


def _names(text: str) -> list[str]:
    return [name.strip() for name in re.split(r",\s*and\b|,|&|\band\b", text, flags=re.IGNORECASE)]


@slot("pieces", _write_names, "<player>", lambda turn: zip(_other_pieces_first(turn)))
def read_pieces(table: Table, text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(read_piece.read(table, name) for name in _names(text)))


@slot("players", _write_names, domain=lambda turn: zip(_others_first(turn)))
def read_players(table: Table, text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(read_player.read(table, name) for name in _names(text)))
