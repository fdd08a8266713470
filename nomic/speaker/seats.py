"""What the holder of one seat may do just now, and what the bots in theirs would play."""

from collections.abc import Mapping
from random import Random

from nomic.bots import BOTS, candidates
from nomic.game.authors import proxies
from nomic.game.game import Game
from nomic.speaker.door import Door
from nomic.speaker.writers import Writer


def ready_for(door: Door, seat: str, player: str) -> Game:
    """The position, ready for a Play that this seat makes for that Player."""
    by = seat if seat != player and seat in door.position.players else ""
    return door.ready(Writer((seat,)), by, position=door.record.game())


def authors_for(door: Door, seat: str) -> dict[str, str]:
    """The names with which a seat may sign a Play now, each with the Player whose it is."""
    game = door.position
    if game.is_over or seat not in game.players:
        return {}
    if not game.action_ids():
        return {seat: seat} if any(move.player == seat for move in ready_for(door, seat, seat).legal_moves()) else {}
    found: dict[str, str] = {}
    for player in [game.to_play] if game.to_play else game.players:
        if player == seat or seat in proxies(game, player):
            found |= {each.author: player for each in ready_for(door, seat, player).prospects(player)}
    return found


def buzzable_by(game: Game, player: str) -> list[int]:
    """The Turns that a Player could still Buzz."""
    window = game.so_far.referee.buzzing_window(game.state)
    if window is None or game.so_far.buzz or player not in game.players:
        return []
    return [turn.number for turn in game.turns[-window - 1 :] if turn.player != player]


def next_bot_play(door: Door, bots: Mapping[str, str], chance: Random) -> tuple[str, str] | None:
    """The seat and the Play of the bot that has waited longest, of those that can play. `bots` names each one's."""
    waiting = candidates(door.record.game())
    for seat in sorted(bots, key=lambda name: waiting.index(name) if name in waiting else len(waiting)):
        for player in dict.fromkeys(authors_for(door, seat).values()):
            if play := BOTS.get(bots[seat], BOTS["planner"])(ready_for(door, seat, player), player, chance):
                return seat, play
    return None
