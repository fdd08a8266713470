"""Read ruleset files, and lay several together."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import Any

import tomli

from nomic.engine.editions import as_of_edition
from nomic.engine.variant import Enactment, Text
from nomic.model.frozen_map import FrozenMap
from nomic.model.names import listed
from nomic.model.rules import PROVENANCES, Clause, Figure, Heading, Ruleset, suspensions
from nomic.model.tokens import Cost, Tokens
from nomic.model.verdict import unreadable


def read_ruleset(toml: str) -> Text:
    """A file has a `[ruleset]` heading, `[rule."n"]` tables, and figures in every other table."""
    tables = tomli.loads(toml)
    about = tables.pop("ruleset")
    id = about["id"]
    heading = Heading(id, about["name"], about.get("section", ""), about["summary"], tuple(about.get("conflicts", ())))
    heading = heading._replace(aim=about.get("aim", ""), needs=tuple(about.get("needs", ())))
    rules = tables.pop("rule", {})
    clauses = {clause.ref: clause for number, rule in rules.items() for clause in _clauses(number, rule, id)}
    enactments = FrozenMap({number: _enactment(number, rule) for number, rule in rules.items() if "enact" in rule})
    for ref in about.get("fixed", ()):
        if ref not in clauses:
            raise ValueError(f"{ref} is listed as fixed, and is no clause of this ruleset")
        clauses[ref] = clauses[ref]._replace(fixed=True)
    figures = {figure.key: figure for figure in _figures(tables, "", "", id)}
    return Text(heading, clauses, figures, FrozenMap(about.get("actions", {})), _glossary(about), enactments)


def _enactment(number: str, rule: Mapping[str, Any]) -> Enactment:
    conditions = frozenset(rule.get("house-conditions", ()))
    if not isinstance(rule["enact"], str):
        raise ValueError(f"what rule {number} enacts must be text")
    if conditions and "house" not in rule.get("house", {}):
        raise ValueError(f"rule {number} has house-conditions, and no house.house for them to cite")
    return Enactment(rule["enact"], conditions)


def _glossary(about: Mapping[str, Any]) -> FrozenMap[str, str]:
    terms = about.get("glossary", {})
    if not isinstance(terms, dict) or not all(term.strip() and isinstance(text, str) for term, text in terms.items()):
        raise ValueError("the glossary must be a table of words, each with its meaning as text")
    return FrozenMap(terms)


def _clauses(number: str, rule: Mapping[str, Any], ruleset: str) -> Iterator[Clause]:
    def clause(ref: str, provenance: str, row: Mapping[str, Any]) -> Clause:
        if provenance not in PROVENANCES:
            raise ValueError(f"rule {ref} has the provenance {provenance!r}")
        lists = tuple(row.get("suspends", ())), tuple(row.get("changes", ()))
        return Clause(ref, rule["title"], provenance, row.get("evidence", ""), row["text"], ruleset, *lists)

    yield clause(number, rule.get("provenance", "house"), rule)
    for provenance in PROVENANCES:
        for name, row in rule.get(provenance, {}).items():
            yield clause(f"{number}/{name}", provenance, {"text": row} if isinstance(row, str) else row)


def _figures(table: Mapping[str, Any], prefix: str, rule: str, ruleset: str) -> Iterator[Figure]:
    """A table's `rule` is that of the figures in it. With no provenance of its own, a figure has its rule's."""
    rule = table.get("rule", rule)
    for name, entry in table.items():
        if isinstance(entry, dict) and "value" not in entry:
            yield from _figures(entry, f"{prefix}{name}.", rule, ruleset)
        elif name != "rule" or "phase" in table:
            row = entry if isinstance(entry, dict) else {"value": entry}
            kind, value = _typed(name, row["value"], row.get("kind"))
            marks = row.get("provenance", ""), row.get("evidence", "")
            yield Figure(
                prefix + name, value, kind, row.get("rule", rule), *marks, ruleset, row.get("least", 0), row.get("most")
            )


def _typed(name: str, value: Any, kind: str | None) -> tuple[str, Any]:
    if kind and isinstance(value, str):
        return kind, value
    if isinstance(value, bool):
        return "flag", value
    if isinstance(value, int):
        return "number", value
    if isinstance(value, list):
        return kind or "words", tuple(value)
    if name == "cost":
        return "cost", Cost.parse(value)
    if name == "gain" or re.fullmatch(r"(?:[0-9]+ [A-Z][a-z] ?)+", value):
        return "tokens", Tokens.parse(value)
    return name if name in ("phase", "rule") else "text", value


def combine(texts: Sequence[Text], edition: int) -> Ruleset:
    """Lay rulesets together. A figure whose key is taken replaces the first one, unless its rule is suspended.

    Two replacements conflict.
    """
    for one, other in combinations((text.heading for text in texts), 2):
        if {other.id, "*"} & set(one.conflicts) or {one.id, "*"} & set(other.conflicts):
            raise unreadable(f"{one.name} and {other.name} cannot be played together.", "Choose one of them.")
    names = {text.heading.id: text.heading.name for text in texts}
    for heading in (text.heading for text in texts):
        if missing := [id for id in heading.needs if id not in names]:
            hint = f"Write @variants {', '.join([*missing, heading.id])}."
            raise unreadable(f"{heading.name} can be played only together with {listed(missing)}.", hint)
    clauses, later = as_of_edition({ref: clause for text in texts for ref, clause in text.clauses.items()}, edition)
    suspended = suspensions(clauses)
    figures: dict[str, Figure] = {}
    for text in texts:
        for key, figure in text.figures.items():
            if figure.rule not in clauses:
                raise ValueError(f"the figure {key} cites no rule that exists")
            if not figure.provenance:
                figure = figure._replace(
                    provenance=clauses[figure.rule].provenance, evidence=clauses[figure.rule].evidence
                )
            if was := figures.get(key):
                if figure.rule in suspended and clauses[figure.rule].ruleset == text.heading.id:
                    continue
                if was.replaces and was.value != figure.value:
                    both = f"{names[was.ruleset]} and {text.heading.name}"
                    raise unreadable(f"{both} cannot be played together: each replaces {key}.", "Choose one of them.")
                figure = figure._replace(kind=was.kind, least=was.least, most=was.most, replaces=was.replaces or was)
            figures[key] = figure
    glossary = {term: meaning for text in texts for term, meaning in text.glossary.items()}
    headings = tuple(text.heading for text in texts)
    return Ruleset(headings, clauses, figures, edition=edition, later=later, glossary=glossary)
