"""Read a move, and the names in it."""

import re
from functools import cache
from importlib.resources import files
from typing import NamedTuple, cast

from lark import Lark, Token, UnexpectedInput

from nomic.plugin import (
    Refusal,
    Span,
    did_you_mean,
    fold_space,
    limits,
    listed,
    name_key,
    plain_marks,
    quoted,
    unreadable,
)

from .network import MODES, members, network_of
from .position import SIDES, Position

_SHAPE = 'A move is a side, a colon and a station: "A: Chesham", or "B (Trellis): Abbey Wood" for a team.'
_NOTE = re.compile(r"(?is)\{\s*note\s*:(.*)\}")
_VIA = re.compile(r"(?is)(?<=[\s,(])via\s+(\S.*)")


class Move(NamedTuple):
    """`player` is who moved for the side, or empty."""

    side: str
    player: str
    station: str
    notes: tuple[str, ...] = ()
    side_span: Span | None = None
    player_span: Span | None = None
    station_span: Span | None = None
    via: str = ""

    def __str__(self) -> str:
        return f"{self.side} ({self.player}): {self.station}" if self.player else f"{self.side}: {self.station}"


@cache
def _grammar() -> Lark:
    return Lark((files("nomic_grammars") / "trainblock.lark").read_text(encoding="utf-8"), parser="lalr")


def _span(token: Token) -> Span:
    return Span(token.start_pos or 0, token.end_pos or 0)


def _tokens(text: str) -> list[Token]:
    try:
        return cast(list[Token], _grammar().parse(plain_marks(text)).children)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        raise _misshapen(text, len(text) if ended else error.pos_in_stream or 0) from None


def _misshapen(text: str, at: int) -> Refusal:
    rest, span = text[at:], Span(at, len(text))
    if not rest:
        lack = "names no station" if ":" in text else "has no colon"
        return unreadable(f"This move {lack}.", _SHAPE, Span(0, len(text)))
    if rest[0] == "[":
        return unreadable("Trainblock has no Actions.", "Remarks go in { }.", span)
    if rest[0] == "{" and not re.match(r"\{[^{}]*\}", rest):
        return unreadable("This brace is not closed.", "End the remark with }, and put no braces inside it.", span)
    return unreadable(f"{quoted(rest)} does not belong here.", _SHAPE, span)


def read_move(position: Position, text: str, by: str | None = None) -> Move:
    """`by` is the player that `@by` has named."""
    tokens = _tokens(text)
    parts = {token.type: token for token in tokens}
    side, player = read_mover(position, parts["SIDE"], _span(parts["SIDE"]))
    named = parts.get("PLAYER", parts["SIDE"])
    for name in filter(None, (parts.get("PLAYER"), by)):
        if (given := read_player(position, name, _span(named))) and player and name_key(given) != name_key(player):
            raise unreadable(f"This move is said to be by both {player} and {given}.", "Name one.", _span(named))
        player = player or given
    station, where, via = str(parts["STATION"]), _span(parts["STATION"]), ""
    if found := _VIA.search(station):
        station, via = station[: found.start()].rstrip(" \t\n,("), fold_space(found[1])
        via = via.removesuffix(")") if via.count(")") > via.count("(") else via
        where = Span(where.start, where.start + len(station))
    notes = (_NOTE.fullmatch(text[slice(*_span(token))]) for token in tokens if token.type == "BRACES")
    return Move(
        side,
        player,
        read_station(position, station, where),
        tuple(fold_space(note[1]) for note in notes if note),
        _span(parts["SIDE"]),
        _span(named),
        where,
        via,
    )


def side_named(text: str) -> str | None:
    found = re.fullmatch("(?:team|player|side)?([ab])", name_key(text))
    return found[1].upper() if found else None


def read_side(text: str, span: Span | None = None) -> str:
    if side := side_named(text):
        return side
    raise unreadable(f"{quoted(text)} is not a side.", f"The sides are {listed(SIDES)}.", span)


def read_mover(position: Position, text: str, span: Span | None = None) -> tuple[str, str]:
    """The side and the player before a colon. A player whose team is known may leave the side out."""
    if side := side_named(text):
        return side, ""
    if (player := position.known_as(text)) in position.teams:
        return position.teams[player], player
    raise unreadable(f"{quoted(text)} is not a side, nor a player with a team.", _SHAPE, span)


def read_player(position: Position, text: str, span: Span | None = None) -> str:
    name = fold_space(text)
    if len(name) > limits.NAME_LENGTH or not name.isprintable() or re.search(r"[,()\[\]{}:@#>]", name):
        hint = f"A name has up to {limits.NAME_LENGTH} characters, and no comma, colon, bracket, @, # or >."
        raise unreadable(f"{quoted(name)} cannot be a player's name.", hint, span)
    if not name_key(name) or side_named(name):
        raise unreadable(f"{quoted(name)} cannot be a player's name.", "Use a name that is not a side's.", span)
    if (name := position.known_as(name)) not in position.teams and len(position.teams) >= limits.PLAYERS:
        raise unreadable(f"A game may have {limits.PLAYERS} players.", span=span)
    return name


def read_station(position: Position, text: str, span: Span | None = None) -> str:
    network, key = network_of(position.modes), name_key(text)
    names = network.named(network.spelt.get(key, 0))
    if len(names) == 1:
        return names[0]
    if names:
        raise unreadable(f"Two stations are called {quoted(text)}.", f"Write {listed(names, 'or')}.", span)
    if key in network_of(MODES).spelt:
        hint = f"It has only these modes: {', '.join(position.modes)}."
        raise unreadable(f"No line in this game serves {quoted(text)}.", hint, span)
    spellings = (name for station in members(network.served) for name in network.stations[station].spellings)
    sure = (name for name in spellings if network.spelt[name_key(name)].bit_count() == 1)
    raise unreadable(f"No station is called {quoted(text)}.", did_you_mean(text, sure), span, kind="unknown-station")
