"""Editions. Each is a few named clauses in `rulesets/editions.toml`, laid over the edition before."""

from collections.abc import Mapping
from functools import cache

import tomli

from nomic.model.bundled import bundled
from nomic.model.rules import Clause

LATEST_EDITION = 3


@cache
def differences() -> dict[int, dict[str, str]]:
    """For each edition after the first, the clauses that it brings or rewords, with their text."""
    return {int(number): texts for number, texts in tomli.loads(bundled("nomic_rulesets", "editions.toml")).items()}


def as_of_edition(clauses: Mapping[str, Clause], edition: int) -> tuple[dict[str, Clause], frozenset[str]]:
    """The clauses as this edition has them, and the refs of those that only a later one brings."""
    now, later = dict(clauses), set()
    for number, texts in sorted(differences().items()):
        for ref, text in texts.items():
            if number > edition:
                later.add(ref)
            elif ref in now:
                now[ref] = now[ref]._replace(text=text)
            elif rule := now.get(ref.partition("/")[0]):
                now[ref] = Clause(ref, rule.title, "house", f"edition {number}", text, rule.ruleset)
    return now, frozenset(later - now.keys())
