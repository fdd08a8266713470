"""Section 2.4, Ruttsborough '58. Its ruleset changes the Speed Limit (2.4.1), Shunts (2.4.2) and Knip (2.4.3)."""

from typing import Any

from nomic.plugin import ActionRow, Cost, Discount, Ruleset, Table, Tokens, Turn, Variant, hookimpl

from . import crash, driveback

VARIANT = Variant.bundled("ruttsborough-58", crash, driveback)


@hookimpl
def discount(rules: Ruleset, row: ActionRow) -> Discount | None:
    """2.4.3: Bad Guys Have All The Fun."""
    if row.cost.tokens["Re"] and rules.clauses[row.rule].ruleset == "vanilla":
        return Discount("2.4.3", Cost(rules.value("ruttsborough.discount", Tokens)))
    return None


@hookimpl
def waives(table: Table, rule: str, subject: Any) -> bool:
    """2.4.5: Any Time You Like."""
    return rule == "1.3.a/repeats" and isinstance(table, Turn) and table.row(subject).targets


@hookimpl
def enrol(table: Table, player: str) -> None:
    """2.4.7: Fighting For Our Wealth."""
    table.gain(player, table.figure("ruttsborough.wealth", Tokens), "2.4.7")
