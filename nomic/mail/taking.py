"""Take the Plays of one message as it arrives."""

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
    """`refused` has the Verdict on the first Play that did not stand, and `replaced` any Play that was corrected."""

    game: Game
    posted: list[Verdict]
    refused: list[Verdict]
    replaced: list[str]
    skipped: list[Skipped]

    @property
    def doubts(self) -> list[Skipped]:
        """What was skipped although its writer may well have meant it as a Play, and should be told."""
        reasons = NEAR_MISSES if self.posted else (*NEAR_MISSES, IN_DOUBT)
        return [each for each in self.skipped if each.reason in reasons]


def take(game: Game, mail: Mail, now: datetime) -> Taken:
    """Post the message's own new Plays, as of `now`, as far as they are legal. `@message` is left to the caller."""
    ledger = Ledger(game, finder_for(game), needs_hours=True)
    ledger.add(mail, list(ledger.finder.postings(mail.own or "")), now)
    if ledger.posted:
        earlier = game.turns[: len(game.turns) - len(ledger.replaced)]
        game = evolve(ledger.game, text=ledger.record(), turns=(*earlier, *ledger.posted))
    return Taken(game, ledger.posted, ledger.refused, ledger.replaced, ledger.skipped)


def plays_in(text: str, game: Game) -> list[str]:
    """The Plays in some own words, legal or not, without the chat around them."""
    return [posting.text for posting in finder_for(game).postings(text) if not posting.skipped]
