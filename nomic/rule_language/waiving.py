"""Rules that set others aside. Every Play asks about this many times, so only a game with such a rule has it."""

from contextlib import suppress

from nomic.plugin import Ruleset, Table, hookimpl, limits
from nomic.rule_language.rule import Node, Rule
from nomic.rule_language.scope import OutOfSteps, Scope


def _waivers(rules: Ruleset) -> dict[str, list[tuple[Rule, Node]]]:
    found: dict[str, list[tuple[Rule, Node]]] = {}
    for rule in rules._written.values():
        for ref, condition in rule.waivers:
            found.setdefault(ref, []).append((rule, condition))
    return found


@hookimpl
def waives(table: Table, rule: str) -> bool | None:
    """A rule is set aside only within a Turn. It is asked about often, so the answer may take a tenth of the work."""
    for waiver, condition in table.rules.derived(_waivers).get(rule, ()):
        scope = Scope(table, waiver)
        scope.work = max(scope.work, limits.RULE_WORK * 9 // 10)
        with suppress(*([OutOfSteps] if table.rules.edition >= 3 else [])):
            if scope.turn and scope(condition):
                return True
    return None
