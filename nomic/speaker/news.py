"""What came of a submission, and what comes next."""

from typing import NamedTuple

from nomic.game.game import Game
from nomic.model.clock import write_moment
from nomic.model.names import listed
from nomic.model.verdict import Verdict


class Receipt(NamedTuple):
    """`kind` is `play`, or a directive's name. `player` is in whose name it was done, if in anyone's.

    One that `is_barred` was refused for who wrote it, not for what it said. `replaced` is the Play that it corrects.
    """

    kind: str
    verdict: Verdict
    player: str = ""
    is_taken: bool = False
    is_barred: bool = False
    replaced: str = ""
    # It was sent to a game, and went to that game's Lounge.
    is_for_lounge: bool = False


def what_next(game: Game, with_deadline: bool = True) -> str:
    if buzz := game.so_far.buzz:
        return buzz.waiting()
    if game.is_over:
        return f"Won by {listed(game.winners)}." if game.winners else "The game is over."
    if not game.to_play:
        return ""
    if with_deadline and game.deadline:
        return f"{game.to_play} is to play, by {write_moment(game.deadline)}."
    return f"{game.to_play} is to play."
