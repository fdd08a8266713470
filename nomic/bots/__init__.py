"""Players that need no person."""

from collections.abc import Callable, Iterator, Mapping
from datetime import UTC, datetime, timedelta
from random import Random

from nomic import Game
from nomic.bots.chance import random_play
from nomic.bots.planner import planned_play
from nomic.bots.searcher import searched_play, turns_from_win
from nomic.bots.threats import warnings

__all__ = ["BOTS", "autoplay", "hint", "planned_play", "random_play", "searched_play", "turns_from_win"]

Bot = Callable[[Game, str, Random], str | None]
BOTS: dict[str, Bot] = {"planner": planned_play, "random": random_play, "searcher": searched_play}

_FIRST_POSTING = datetime(1999, 9, 13, 9, tzinfo=UTC)


def with_posting_time(game: Game) -> Game:
    """The game with a made-up `@posted`, if its rules need one. Plays are two working days apart."""
    if not game.needs_posting_time():
        return game
    if not (last := game.last_posted):
        return game.posted(_FIRST_POSTING)
    return game.posted(last + timedelta(days=2 if last.weekday() < 3 else 4))


def candidates(game: Game) -> list[str]:
    """Who is to play; or, where there is no order, every Active Player, whoever has waited longest first."""
    if game.is_over or game.describe().get("buzz"):
        return []
    if to_play := game.to_play:
        return [to_play]
    last = {turn.player: turn.number for turn in game.turns[-200:]}
    facts = game.describe().get("players", {})
    active = [player for player in game.players if facts.get(player, {}).get("active", True)]
    return sorted(active, key=lambda player: last.get(player, 0))


def seat_of(game: Game, player: str) -> str:
    """Whose Plays these are to write: the Drone's belong to the holder of its Stick."""
    players = game.describe().get("players", {})
    holders = [name for name, each in players.items() if "Drone Stick" in each.get("possessions", ())]
    return holders[0] if player == "Drone" and holders else player


def autoplay(game: Game, bots: Mapping[str, Bot], chance: Random) -> Iterator[Game]:
    """The game after each Play, until it is over or nobody can play. `bots` gives each Player's bot.

    The bots and the dice both draw on `chance`.
    """
    while True:
        game = with_posting_time(game)
        plays = (bots[seat_of(game, player)](game, player, chance) for player in candidates(game))
        if not (play := next(filter(None, plays), None)):
            return
        yield (game := game.play(play, chance))


def hint(game: Game, player: str, chance: Random) -> str:
    """The searcher's Play, with any threat in a Comment, so that it can be posted as it is. Empty with no Play."""
    if not (play := searched_play(game, player, chance)):
        return ""
    return "\n".join([play, *(f"    {{ {warning} }}" for warning in warnings(game, player, play))])
