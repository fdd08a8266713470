"""What every front does round a Play or a directive: stamp the time before it, and say what comes next."""

from datetime import UTC, datetime

from nomic.game.game import Game
from nomic.model.clock import write_moment
from nomic.model.dated import DATED
from nomic.model.names import listed
from nomic.notation.records import Entry
from nomic.records.buzzing import BUZZING
from nomic.records.so_far import OWN


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def stamped_for(game: Game, directive: str, moment: datetime) -> Game:
    """The Game with the time of a directive that happens in it, if the record keeps times.

    A proposal or a count never makes do with a `@posted` that was left waiting.
    """
    name = Entry("directive", as_directive(directive), 1, 0).name
    if name in OWN:
        return game
    is_stale = name in DATED and game.last_posted not in (None, moment)
    return game.posted(moment) if is_stale or game.needs_posting_time() else game


def as_directive(text: str) -> str:
    return "@" + text.strip().removeprefix("@")


def directed(game: Game, directive: str, moment: datetime) -> Game:
    """The Game after a directive, stamped if need be."""
    return stamped_for(game, directive, moment).direct(as_directive(directive))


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
