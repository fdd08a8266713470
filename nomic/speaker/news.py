"""What came of a submission, and what comes next."""

from typing import NamedTuple

from nomic.game.authors import label_of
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
        winners = listed(label_of(game, player) for player in game.winners)
        return f"Won by {winners}." if winners else "The game is over."
    if not game.to_play:
        return ""
    player = label_of(game, game.to_play)
    if with_deadline and game.deadline:
        return f"{player} is to play, by {write_moment(game.deadline)}."
    return f"{player} is to play."
