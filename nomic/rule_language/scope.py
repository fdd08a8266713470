"""Where a rule is being worked out, and how much work that has taken."""

from collections.abc import Iterable
from typing import Any

from nomic.model import limits
from nomic.plugin import Table, Turn
from nomic.rule_language.rule import Node, Rule


class Scope:
    """`me` is the mover, if there is one. `bound` has what the slots and loops in hand stand for, outermost first."""

    __slots__ = ("bound", "me", "rule", "table", "turn", "work")

    def __init__(self, table: Table, rule: Rule, bound: Iterable[Any] = ()) -> None:
        self.table, self.rule, self.bound = table, rule, list(bound)
        self.turn = table if isinstance(table, Turn) and table.mover in table.players else None
        self.me = self.turn.mover if self.turn else None
        self.work = self.turn._work if self.turn else 0

    def __call__(self, node: Node) -> Any:
        self.work += 1
        if self.work > limits.RULE_WORK:
            message = f"Enacted rules may take {limits.RULE_WORK:,} steps in a Turn, and this one takes more."
            hint = "The Referee may let the Play stand with @allow, and the rule can be amended or repealed."
            raise self.table.rules.undecided(self.rule.number, message, hint, self.table.span)
        return node.work(self, *node.parts)

    def meets(self, thing: Any, *conditions: Node) -> bool:
        """Whether they all hold with one more thing in hand."""
        self.bound.append(thing)
        holds = all(map(self, conditions))
        self.bound.pop()
        return holds
