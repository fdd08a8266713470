"""The `random` bot: any legal Move, among Actions of every kind."""

from random import Random

from nomic import Game, Option, Refusal
from nomic.plugin import State

_TRIES = 6


def _own(options: list[Option], player: str) -> list[Option]:
    return [option for option in options if option.player == player]


def _with_actions(game: Game, player: str, play: str, chance: Random) -> str:
    ids = game.action_ids()
    for _ in range(chance.choice((0, 1, 1, 2, 3)) if ids else 0):
        for id in chance.sample(ids, min(_TRIES, len(ids))):
            if options := _own(game.legal_actions(play, [id], every=False), player):
                play = chance.choice(options).play
                break
    return play


def _moves(game: Game, player: str, chance: Random) -> list[Option]:
    # Most games are dull at LV 0, so speeding up is tried more often than the other Actions.
    faster = _own(game.legal_actions("", ["lv-up"], every=False), player) if chance.random() < 0.4 else []
    try:
        return game.legal_moves(_with_actions(game, player, chance.choice(faster).play if faster else "", chance))
    except Refusal:
        return []


def random_play(game: Game, player: str, chance: Random) -> str | None:
    """A legal Play for this Player, or None if they have none."""
    moves = _own(_moves(game, player, chance), player) or _own(game.legal_moves(), player)
    if not moves and isinstance(game.state, State) and game.state.rules._written:
        # An enacted rule may demand a change of LV, or leave nothing but a Timeout.
        moves = _own(game.every_move(), player)
        if not moves and game.check(timeout := f"{player} : Timeout", explain=False):
            return timeout
    if not moves:
        return None
    going = [move for move in moves if move.destination]
    return _with_actions(game, player, chance.choice(going if going and chance.random() < 0.9 else moves).play, chance)
