"""The `random` bot: any legal Move, among Actions of every kind."""

from datetime import UTC, datetime, timedelta
from random import Random

from nomic import Game, Option, Refusal

_TRIES = 6
_FIRST_POSTING = datetime(1999, 9, 13, 9, tzinfo=UTC)


def with_posting_time(game: Game) -> Game:
    """The game with a made-up `@posted`, if its rules need one. Plays are two working days apart."""
    if not game.needs_posting_time():
        return game
    if not (last := game.last_posted):
        return game.posted(_FIRST_POSTING)
    return game.posted(last + timedelta(days=2 if last.weekday() < 3 else 4))


def _with_actions(game: Game, play: str, chance: Random) -> str:
    ids = game.action_ids()
    for _ in range(chance.choice((0, 1, 1, 2, 3)) if ids else 0):
        for id in chance.sample(ids, min(_TRIES, len(ids))):
            if options := game.legal_actions(play, [id]):
                play = chance.choice(options).play
                break
    return play


def _moves(game: Game, chance: Random) -> list[Option]:
    # Most games are dull at LV 0, so speeding up is tried more often than the other Actions.
    faster = game.legal_actions("", ["lv-up"]) if chance.random() < 0.4 else []
    try:
        return game.legal_moves(_with_actions(game, chance.choice(faster).play if faster else "", chance))
    except Refusal:
        return []


def random_play(game: Game, chance: Random) -> str | None:
    """A legal Play, or None if there is none."""
    moves = _moves(game, chance) or game.legal_moves()
    if not moves:
        return None
    going = [move for move in moves if move.destination]
    return _with_actions(game, chance.choice(going if going and chance.random() < 0.9 else moves).play, chance)
