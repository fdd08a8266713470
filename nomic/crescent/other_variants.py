"""When something cannot be read, say whether a Variant that is not in play would have read it."""

from contextlib import suppress
from typing import TYPE_CHECKING

from attrs import evolve

from nomic.model.rules import Ruleset
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.matching import fits

if TYPE_CHECKING:
    from nomic.crescent.referee import Crescent


def whose_play(referee: "Crescent", rules: Ruleset, text: str, refusal: Refusal) -> Refusal:
    """An Action of a Variant that is not in play is illegal. For anything else that it would read, it is named."""
    with suppress(Refusal):
        # If the Play reads with any names at all, the trouble is a name in this game, and no Variant would help.
        referee.read_loosely(text, rules)
        return refusal
    known = referee.language.actions(rules).wordings
    for heading, other in referee.absent_variants():
        with suppress(Refusal):
            play = other.read_loosely(text, other.rules)
            for part in [part for action in play.actions for part in (action, *action.choices)]:
                if part.id not in known and part.id != "lost":
                    message = f"This belongs to {heading.name}, which is not in play."
                    return rules.illegal("1.7.1", message, f"@variants {heading.id} puts it in play.", part.span)
            first, *rest = refusal.problems
            hint = f"{first.hint} {heading.name} ({heading.id}) would read it, but is not in play.".strip()
            return Refusal(refusal.outcome, evolve(first, hint=hint), *rest)
    return refusal


def whose_directive(referee: "Crescent", words: str, refusal: Refusal) -> Refusal:
    for heading, other in () if fits(referee.language.directives, words) else referee.absent_variants():
        if fits(other.language.directives, words):
            message = f"This directive belongs to {heading.name}, which is not in play."
            return unreadable(message, f"@variants {heading.id} puts it in play.")
    return refusal
