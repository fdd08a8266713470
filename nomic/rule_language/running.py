"""The one plugin that runs enacted rules. A game has it only while it has such a rule, so no other is slowed."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from nomic.engine.variant import Plugin, Text
from nomic.model.rules import Heading
from nomic.plugin import (
    Action,
    Barrier,
    Blocked,
    Place,
    Ruleset,
    Section,
    Spot,
    Table,
    Tokens,
    Turn,
    hookimpl,
    limits,
)
from nomic.rule_language import memory, types
from nomic.rule_language.actions import carry_out
from nomic.rule_language.barring import barrings
from nomic.rule_language.checking import ENACTED
from nomic.rule_language.names import SLOT_TYPES
from nomic.rule_language.rule import Node, Rule, Trigger
from nomic.rule_language.scope import Scope


@cache
def plugin() -> Plugin:
    text = Text(Heading(ENACTED, "Enacted rules", "", ""), {}, {})
    return Plugin(text, [], (sys.modules[__name__], memory, types), trusted=True)


def _by_moment(rules: Ruleset) -> dict[str, list[tuple[Rule, Trigger]]]:
    found: dict[str, list[tuple[Rule, Trigger]]] = {}
    for rule in rules._written.values():
        for trigger in rule.triggers:
            found.setdefault(trigger.moment, []).append((rule, trigger))
    return found


def _fire(turn: Turn, moment: str, *bound: Any) -> None:
    """What a trigger does sets off no other, but that paying is spending, where nothing can be paid. So all ends."""
    for rule, trigger in turn.rules.derived(_by_moment).get(moment, ()):
        carry_out(turn, rule, trigger.steps, bound)


def _slot(turn: Turn, action: Action, type: str) -> Any:
    """The first of an Action's slots that has a type."""
    gaps = (gap for phrase in turn.vocabulary.wordings[action.id] for gap in phrase.gaps if gap.name in action.slots)
    gap = next((gap for gap in gaps if SLOT_TYPES.get(gap.slot) == type), None)
    value: Any = action[gap.name] if gap else None
    if gap and gap.slot in ("piece", "pieces"):
        return turn.pieces[value[0] if gap.slot == "pieces" else value].owner
    return value.station if isinstance(value, Spot) else value


def _fire_at(turn: Turn, moment: str, action: Action) -> None:
    for rule, trigger in turn.rules.derived(_by_moment).get(moment, ()):
        if not trigger.ids or action.id in trigger.ids:
            carry_out(turn, rule, trigger.steps, [_slot(turn, action, type) for type in trigger.types])


@hookimpl(trylast=True)
def start_turn(turn: Turn) -> None:
    """What a rule does here is done within the Turn, which has therefore begun."""
    turn.before = turn.fork()
    _fire(turn, "turn starts")


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    _fire_at(turn, "before action", action)


@hookimpl
def after_action(turn: Turn, action: Action) -> None:
    _fire_at(turn, "after action", action)


@hookimpl
def check_spending(turn: Turn, tokens: Tokens) -> None:
    _fire(turn, "spending", tokens)


@hookimpl
def check_move(turn: Turn) -> None:
    _fire(turn, "before move" if turn.play.move and turn.play.move.to else "before pass")


@hookimpl
def after_move(turn: Turn) -> None:
    if not turn.route:
        _fire(turn, "after pass")


@hookimpl
def collect(turn: Turn) -> None:
    _fire(turn, "after move")


@hookimpl(tryfirst=True)
def end_turn(turn: Turn) -> None:
    """This comes before Vanilla asks whether the Piece is on MC, since a rule may put it there."""
    _fire(turn, "turn ends")


@hookimpl
def terrain(turn: Turn) -> Iterator[Blocked | Barrier]:
    for barring in turn.rules.derived(barrings):
        yield from barring.terrain(turn)


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    for barring in turn.rules.derived(barrings) if leap else ():
        if barring.group.type == "Lines" and place.line in barring.things(turn):
            turn.forbid(barring.rule.number, barring.why(place.line))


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
        if scope.turn and scope(condition):
            return True
    return None


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    yield Section(
        "Enacted Rules", [(rule.number, rule.title) for rule in table.rules._written.values()], ("Rule", "Title")
    )


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["enacted"] = {rule.number: rule.title for rule in table.rules._written.values()}
