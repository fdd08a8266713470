"""What every front does round a Play or a directive: stamp the time before it, and say what comes next."""

from datetime import UTC, datetime

from nomic.game.game import Game
from nomic.model.clock import write_moment
from nomic.model.names import listed
from nomic.notation.records import Entry
from nomic.records.buzzing import BUZZING
from nomic.records.so_far import OWN


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def directed(game: Game, directive: str, moment: datetime) -> Game:
    """The Game after a directive. One that happens in the game is stamped, if the record keeps times."""
    directive = "@" + directive.strip().removeprefix("@")
    if Entry("directive", directive, 1, 0).name not in OWN and game.needs_posting_time():
        game = game.posted(moment)
    return game.direct(directive)


def is_buzzing(directive: str) -> bool:
    """Whether this is a `@buzz` or a `@ruling`."""
    return Entry("directive", "@" + directive.strip().removeprefix("@"), 1, 0).name in BUZZING


def what_next(game: Game) -> str:
    if buzz := game._so_far.buzz:
        return buzz.waiting()
    if game.is_over:
        return f"Won by {listed(game.winners)}." if game.winners else "The game is over."
    if not game.to_play:
        return ""
    return f"{game.to_play} is to play" + (f", by {write_moment(game.deadline)}." if game.deadline else ".")
