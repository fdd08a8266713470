"""Section 2.4, Ruttsborough '58. Its ruleset changes the Speed Limit (2.4.1), Shunts (2.4.2) and Knip (2.4.3)."""

from nomic.plugin import Action, ActionRow, Cost, Discount, Ruleset, Subject, Table, Tokens, Variant, hookimpl

from . import crash, driveback

VARIANT = Variant.bundled("ruttsborough-58", crash, driveback)


@hookimpl
def discount(rules: Ruleset, row: ActionRow) -> Discount | None:
    """2.4.3: Bad Guys Have All The Fun."""
    if row.cost.tokens["Re"] and rules.clauses[row.rule].ruleset == "vanilla":
        return Discount("2.4.3", Cost(rules.value("ruttsborough.discount", Tokens)))
    return None


@hookimpl
def waives(table: Table, rule: str, subject: Subject) -> bool:
    """2.4.5: Any Time You Like."""
    if rule != "1.3.a/repeats" or not isinstance(subject, Action):
        return False
    return table.rules.actions[subject.id].targets and table.applies("2.4.5/repeats")


@hookimpl
def enrol(table: Table, player: str) -> None:
    """2.4.7: Fighting For Our Wealth."""
    if table.applies("2.4.7", player):
        table.gain(player, table.figure("ruttsborough.wealth", Tokens), "2.4.7")
