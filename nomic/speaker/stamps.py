"""What time goes into the record. A message's Date is its writer's word, and can cost nobody a Turn or a vote."""

from datetime import UTC, datetime
from typing import NamedTuple

from nomic.directives import Kind
from nomic.game.game import Game
from nomic.model.clock import write_moment
from nomic.model.state import State
from nomic.model.verdict import Refusal
from nomic.speaker.writers import Writer
from nomic.vanilla.timeouts import LastPlay


class Sent(NamedTuple):
    """When something was written. That `is_sure` if the Speaker or a mail server says so, and not just its writer."""

    at: datetime
    is_sure: bool = False


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def last_play_time(game: Game) -> datetime | None:
    return game.state.get(LastPlay).posted if isinstance(game.state, State) else game.last_posted


def stamp_for(
    game: Game, writer: Writer, sent: Sent | None, now: datetime, kind: Kind | None = None, is_archive: bool = False
) -> datetime | None:
    """The `@posted` for a directive of this kind, or else for a Play. None if it is to have none."""
    if sent and writer.is_speaker:
        return sent.at
    if kind and (kind.is_bookkeeping or kind.shown == "never"):
        return None
    if kind and kind.is_timed:
        return now
    if writer.is_speaker:
        # The Speaker may be copying in what was sent long ago, so a record that keeps no times is left so.
        if kind:
            return now if game.last_posted or game.needs_posting_time() else None
        return now if game.needs_posting_time() else None
    if not sent:
        return None if is_archive else now
    if kind:
        return min(sent.at, now)
    return max(min(sent.at, now), min(last_play_time(game) or sent.at, now))


def enveloped(game: Game, writer: Writer, by: str, sent: Sent | None, now: datetime, is_archive: bool = False) -> Game:
    """The game with the `@posted` and `@by` of the next Play."""
    if moment := stamp_for(game, writer, sent, now, is_archive=is_archive):
        game = game.posted(moment)
    waiting = game.so_far.envelope.by
    if not by and waiting and writer.names and waiting not in writer.names and writer.names[0] in game.players:
        # A `@by` that was left waiting must not name another as the writer.
        by = writer.names[0]
    return game.direct(f"@by {by}") if by else game


def with_clock(game: Game, moment: datetime) -> Game:
    """The game with the Player's hours running from this moment. It is the same Game if that would give no more."""
    try:
        after = game.direct(f"@clock {write_moment(moment)}")
    except Refusal:
        # This game has no Timeouts.
        return game
    if after.deadline and (not game.deadline or after.deadline > game.deadline):
        return after
    return game
