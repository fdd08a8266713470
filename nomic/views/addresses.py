"""Keep mail addresses out of what every Player is shown. A sound `@address` is never a step, but a mistyped one is."""

import re
from difflib import get_close_matches

from attrs import evolve

from nomic.model.verdict import Problem, Step, Verdict

# An address may itself be mistyped, so it need not be whole, and may have spaces round its @.
_ADDRESS = re.compile(r"[^\s@>]@\s*\w|@\s*[\w-]+\.[a-z]{2}", re.IGNORECASE)
_GIVES_ONE = ("address", "email")
_HIDDEN = "This is not shown, since it may hold a mail address."
_HINT = "The Speaker can see it, and what is wrong with it, with nomic replay."


def _may_hold_address(verdict: Verdict) -> bool:
    for text in (verdict.text, *(problem.source for problem in verdict.problems)):
        directives = re.findall(r"(?m)(?:^\W?|@)\s?([a-z-]{4,20})\b(?!\s*:)", text.lower())
        if _ADDRESS.search(text) or any(get_close_matches(word, _GIVES_ONE, cutoff=0.75) for word in directives):
            return True
    return False


def public_refusal(verdict: Verdict) -> Verdict:
    """A message may quote any part of what was refused, so all of the words go, and not only the address."""
    if not _may_hold_address(verdict):
        return verdict
    problem = Problem(_HIDDEN, _HINT, line=verdict.problems[0].line)
    return Verdict(verdict.outcome, problems=(problem,), number=verdict.number, line=verdict.line)


def public_step(step: Step) -> Step:
    """The step as others may see it. What stands in the game, such as a Note, is shown as its writer meant it to be."""
    verdict = step.verdict
    if not verdict:
        return evolve(step, verdict=public_refusal(verdict))
    if step.kind == "struck" and _may_hold_address(verdict):
        return evolve(step, verdict=Verdict(reading=_HIDDEN, number=verdict.number, line=verdict.line))
    return step
