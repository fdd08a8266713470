"""Whose a Play is, and who else might write it."""

import re

from nomic.game.game import Game
from nomic.model.names import listed, name_key
from nomic.model.verdict import Refusal


def author_of(play: str) -> str:
    return play.partition(":")[0].strip()


def player_key(author: str) -> str:
    """A name's key, without a Piece's number or a label in brackets."""
    return name_key(re.sub(r"\s*(?:-\s*[0-9]+|\(.*\))$", "", author))


def is_timeout(play: str) -> bool:
    return name_key(re.sub(r"\{[^{}]*\}|\[[^\[\]]*\]", "", play.partition(":")[2])) == "timeout"


def player_of(game: Game, play: str) -> str:
    """The Player whose Play this is, legal or not."""
    author = author_of(play)
    for name in game.players:
        if name_key(name) in (name_key(author), player_key(author)):
            return name
    try:
        return game.so_far.referee.player_named(game.state, author)
    except Refusal:
        return author


def proxies(game: Game, player: str) -> tuple[str, ...]:
    return tuple(game.so_far.referee.proxies(game.state, player))


def label_of(game: Game, player: str) -> str:
    """What to call a Player. A side is called after those who play for it, as in `Ann and Cat (A)`."""
    people = [name for name in proxies(game, player) if name not in game.players]
    return f"{listed(people)} ({player})" if people else player


def is_same_author(game: Game, play: str, other: str, may_be_misspelt: bool) -> bool:
    """Whether two Plays are one Player's. If the first could not be read, its slip may have been in the name."""
    was, now = player_of(game, play), player_of(game, other)
    if was == now or not may_be_misspelt or was in game.players:
        return was == now
    from rapidfuzz import fuzz

    return fuzz.ratio(player_key(author_of(play)), player_key(author_of(other))) >= 80
