"""Where a rule is being worked out, how much work that has taken, and what it leaves for later in the Turn."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from nomic.model import limits
from nomic.model.state import changed
from nomic.plugin import Outcome, Refusal, SpecialMove, Table, Tokens, Turn
from nomic.rule_language.rule import Node, Rule


class OutOfSteps(Refusal):
    """A rule has asked for more work, or more memory, than rules may have."""


class Later(NamedTuple):
    """A roll and the steps after it, each with what it had in hand. They wait for the end of the Turn."""

    rule: Rule
    me: str | None
    steps: tuple[tuple[Node, tuple[Any, ...]], ...]


class Pending(NamedTuple):
    """What enacted rules keep for the length of one Turn.

    `winners` has each with the rule that makes them one. `shifts` and `events` count those that rules have heard of,
    `told` the Events that rules have added, and `dice` the rolls that have been used.
    """

    winners: tuple[tuple[str, str], ...] = ()
    later: tuple[Later, ...] = ()
    offers: tuple[SpecialMove, ...] = ()
    spent: tuple[Tokens, ...] = ()
    goes_again: str = ""
    shifts: int = 0
    events: int = 0
    told: int = 0
    dice: int = 0
    is_weighing_a_waiver: bool = False


_NOTHING_PENDING = Pending()


def pending(table: Table) -> Pending:
    return (table._pending if isinstance(table, Turn) else None) or _NOTHING_PENDING


def keep_pending(turn: Turn, **changes: Any) -> None:
    turn._pending = changed(pending(turn), changes)


class Scope:
    """`me` is the mover, or whoever a trigger is about. `bound` has what the slots and loops in hand stand for.

    Once a die is called for, the steps that follow are `put_off`. They are done in a Scope that `is_late`.
    """

    __slots__ = ("bound", "is_late", "me", "put_off", "roll", "rule", "table", "turn", "work")

    def __init__(self, table: Table, rule: Rule, bound: Iterable[Any] = (), me: str | None = None) -> None:
        self.table, self.rule, self.bound = table, rule, list(bound)
        self.turn = table if isinstance(table, Turn) and table.mover in table.players else None
        self.me = me or (self.turn.mover if self.turn else None)
        self.work = self.turn._work if self.turn else 0
        self.put_off: list[tuple[Node, tuple[Any, ...]]] | None = None
        self.is_late = False
        self.roll: int | None = None

    def value(self, node: Node) -> Any:
        self.work += 1
        if self.work > limits.RULE_WORK:
            raise self._out_of_steps()
        return node.work(self, *node.parts)

    def count(self, steps: int) -> None:
        self.work += steps
        if self.work > limits.RULE_WORK:
            raise self._out_of_steps()

    def _out_of_steps(self) -> OutOfSteps:
        return self.too_much(f"Enacted rules may take {limits.RULE_WORK:,} steps in a Turn, and this one takes more.")

    def too_much(self, message: str) -> OutOfSteps:
        hint = "The Referee may let the Play stand with @allow, and the rule can be amended or repealed."
        return OutOfSteps(Outcome.REFEREE, self.table.rules.problem(self.rule.number, message, hint, self.table.span))

    def meets(self, thing: Any, *conditions: Node) -> bool:
        """Whether they all hold with one more thing in hand."""
        self.bound.append(thing)
        holds = all(map(self.value, conditions))
        self.bound.pop()
        return holds
