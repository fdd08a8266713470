"""The random-play test that every ruleset must pass. Plugin authors can call it from their own tests."""

from collections.abc import Iterable
from os import PathLike
from random import Random

import nomic
from nomic.bots import candidates, random_play, with_posting_time

__all__ = ["check_random_play"]

_SAMPLE = 4


def check_random_play(
    variants: Iterable[str] = (),
    *,
    players: Iterable[str] = (),
    directives: Iterable[str] = (),
    folder: str | PathLike[str] | None = None,
    seed: int = 0,
    turns: int = 30,
) -> nomic.Game:
    """Play a seeded random game and return it. Raise AssertionError, with the record, unless all this holds:

    - there is a legal Play until the game is over, and every Play offered is legal;
    - a refused Play is refused by a Verdict, not an exception;
    - the record replays to the same state, and so does the GSD, which is at most 80 columns wide.

    `directives` may start with `@map`, and `folder` is where a Map's file is.
    """
    chance = Random(seed)
    game = nomic.new_game(players, variants, directives=directives, folder=folder, make_up=True)

    def require(holds: object, what: str) -> None:
        if not holds:
            raise AssertionError(f"{what}\n\n{game.record()}")

    for _ in range(turns):
        game = with_posting_time(game)
        moves = game.legal_moves()
        play = next(filter(None, (random_play(game, player, chance) for player in candidates(game))), None)
        if play is None:
            require(game.is_over, "There is no legal Play, yet the game is not over.")
            require(not moves, "Moves are offered, yet the game is over.")
            break
        for offered in (play, *map(str, chance.sample(moves, min(_SAMPLE, len(moves))))):
            verdict = game.check(offered)
            require(verdict, f"{offered!r} is offered but refused: {verdict.problems}")
        require(not game.check(f"{play} [No Such Action] [x"), f"{play!r} stands with nonsense after it.")
        game = game.play(play, chance)
        if chance.random() < 0.2:
            require(nomic.loads(game.gsd(), folder=folder).state == game.state, "The GSD reads back as another state.")
    require(nomic.loads(game.record(), folder=folder).state == game.state, "The record replays to another state.")
    require(nomic.loads(game.gsd(), folder=folder).state == game.state, "The GSD reads back as another state.")
    require(max(map(len, game.gsd().splitlines())) <= 80, "The GSD is over 80 columns wide.")
    return game
