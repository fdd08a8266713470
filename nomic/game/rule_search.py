"""Look a rule up in a rulebook, by its number or by words."""

from typing import Any

from nomic.game.rulebook import installed_variants, rulebook
from nomic.model.names import did_you_mean, quoted
from nomic.model.verdict import unreadable


def with_its_variant(book: dict[str, Any], query: str) -> dict[str, Any]:
    """A Variant's rule can be looked up by its number alone."""
    if not query[0].isdigit() or _numbered(book, query):
        return book
    for variant in installed_variants():
        if variant["section"] and f"{query}.".startswith(variant["section"] + "."):
            return rulebook(variants=[variant["id"]])
    return book


def _numbered(book: dict[str, Any], number: str) -> list[dict[str, Any]]:
    return [rule for rule in book["rules"] if f"{rule['rule']}.".lower().startswith(f"{number.lower().rstrip('.')}.")]


def narrowed(book: dict[str, Any], query: str) -> dict[str, Any]:
    """The part of a rulebook under one number, or that holds all of some words."""

    def holds(rule: dict[str, Any]) -> bool:
        texts = [rule["title"], *(f"{clause['text']} {clause['evidence']}" for clause in rule["clauses"])]
        texts += [f"{figure['key']} {figure['value']}" for figure in rule["figures"]]
        texts += [action["phrase"] for action in book["actions"] if action["rule"] == rule["rule"]]
        return all(word in " ".join(texts).lower() for word in query.lower().split())

    rules = _numbered(book, query) or list(filter(holds, book["rules"]))
    if not rules:
        names = [name for rule in book["rules"] for name in (rule["rule"], rule["title"])]
        raise unreadable(f"No rule in force matches {quoted(query)}.", did_you_mean(query, names))
    numbers = {rule["rule"] for rule in rules}
    return book | {key: [row for row in book[key] if row["rule"] in numbers] for key in ("rules", "actions", "keys")}
