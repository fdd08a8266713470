"""Take the Plays, proposals, votes and Buzzes of one message as it arrives."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from nomic.game.game import Game
from nomic.mail.finding import NEAR_MISSES, Posting
from nomic.mail.ledger import IN_DOUBT, Ledger, Skipped, finder_for
from nomic.mail.mail import Mail
from nomic.mail.motions import Motion
from nomic.model.verdict import Verdict

__all__ = ["Skipped", "Taken", "motions_in", "plays_in", "take"]

_STOPPED = "an illegal Play has stopped the record, so send it again after the ruling"


class Taken(NamedTuple):
    """`refused` has the Verdicts on what did not stand, and `replaced` any Play that was corrected.

    `news` has those on the Plays `posted` and on the directives, in order. `unmoved` is what was skipped although it
    may have been meant as a proposal, a vote or a Buzz.
    """

    game: Game
    posted: list[Verdict]
    refused: list[Verdict]
    replaced: list[str]
    skipped: list[Skipped]
    news: Sequence[Verdict] = ()
    unmoved: Sequence[Skipped] = ()

    @property
    def doubts(self) -> list[Skipped]:
        """What was skipped although its writer may well have meant it, and should be told."""
        reasons = NEAR_MISSES if self.posted else (*NEAR_MISSES, IN_DOUBT)
        return [each for each in self.skipped if each.reason in reasons or each in self.unmoved or each.text[:1] == "@"]


def take(game: Game, mail: Mail, now: datetime, *, is_stopped: bool = False) -> Taken:
    """Post what is the message's own and new, as of `now`, as far as it is legal. `@message` is left to the caller.

    A game that `is_stopped` by an illegal Play takes only a Buzz.
    """
    ledger = Ledger(game, finder_for(game), needs_hours=True)
    found = list(ledger.finder.postings(mail.own or ""))
    if is_stopped:
        found = [each if _is_buzz(each) else _held_up(each) for each in found]
    ledger.add(mail, found, now)
    if ledger.news:
        earlier = game.turns[: len(game.turns) - len(ledger.replaced)]
        game = evolve(ledger.game, text=ledger.record(), turns=(*earlier, *ledger.posted))
    return Taken(game, ledger.posted, ledger.refused, ledger.replaced, ledger.skipped, ledger.news, ledger.unmoved)


def _is_buzz(posting: Posting) -> bool:
    return bool(posting.motion and posting.motion.head == "@buzz")


def _held_up(posting: Posting) -> Posting:
    if posting.skipped and not posting.motion:
        return posting
    return posting._replace(skipped=_STOPPED, motion=Motion("@", doubt=_STOPPED))


def motions_in(text: str, game: Game) -> list[Posting]:
    """The proposals, votes and Buzzes in some own words, and what may have been meant as one."""
    return [posting for posting in finder_for(game).postings(text) if posting.motion]


def plays_in(text: str, game: Game) -> list[str]:
    """The Plays in some own words, legal or not, without the chat around them."""
    return [posting.text for posting in finder_for(game).postings(text) if not posting.skipped]
