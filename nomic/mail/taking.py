"""Take the Plays, proposals, votes and Buzzes of one message as it arrives."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from nomic.game.game import Game
from nomic.mail.finding import NEAR_MISSES
from nomic.mail.ledger import IN_DOUBT, Ledger, Skipped, finder_for
from nomic.mail.mail import Mail
from nomic.model.verdict import Verdict

__all__ = ["Skipped", "Taken", "plays_in", "take"]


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


def take(game: Game, mail: Mail, now: datetime) -> Taken:
    """Post what is the message's own and new, as of `now`, as far as it is legal. `@message` is left to the caller."""
    ledger = Ledger(game, finder_for(game), needs_hours=True)
    ledger.add(mail, list(ledger.finder.postings(mail.own or "")), now)
    if ledger.news:
        earlier = game.turns[: len(game.turns) - len(ledger.replaced)]
        game = evolve(ledger.game, text=ledger.record(), turns=(*earlier, *ledger.posted))
    return Taken(game, ledger.posted, ledger.refused, ledger.replaced, ledger.skipped, ledger.news, ledger.unmoved)


def plays_in(text: str, game: Game) -> list[str]:
    """The Plays in some own words, legal or not, without the chat around them."""
    return [posting.text for posting in finder_for(game).postings(text) if not posting.skipped]
