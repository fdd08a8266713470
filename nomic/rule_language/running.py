"""The one plugin that runs enacted rules. A game has it only while it has such a rule, so no other is slowed."""

import sys
from collections.abc import Iterator
from functools import cache
from typing import Any

from nomic.engine import hookspecs
from nomic.engine.routes import Route
from nomic.engine.variant import Plugin, Text
from nomic.model.rules import Heading
from nomic.plugin import (
    Action,
    Barrier,
    Blocked,
    Place,
    Ruleset,
    Section,
    SpecialMove,
    Table,
    Tokens,
    Turn,
    hookimpl,
    listed,
)
from nomic.rule_language import closed, lifting, memory, terms, turn_order, types
from nomic.rule_language.actions import carry_out, finish_later, slots_of
from nomic.rule_language.barring import barred
from nomic.rule_language.checking_declarations import ENACTED
from nomic.rule_language.doing import BY_A_RULE
from nomic.rule_language.rule import Rule, Trigger
from nomic.rule_language.scope import keep_pending, pending
from nomic.vanilla import win


@cache
def plugin(waives: bool) -> Plugin:
    text = Text(Heading(ENACTED, "Enacted rules", "", ""), {}, {})
    modules = (sys.modules[__name__], memory, types, closed, turn_order, terms)
    return Plugin(text, [], (*modules, lifting) if waives else modules, trusted=True)


def _by_moment(rules: Ruleset) -> dict[str, list[tuple[Rule, Trigger]]]:
    found: dict[str, list[tuple[Rule, Trigger]]] = {}
    for rule in rules._written.values():
        for trigger in rule.triggers:
            found.setdefault(trigger.moment, []).append((rule, trigger))
    return found


def _minds_route(rules: Ruleset) -> bool:
    return any(rule.minds_route for rule in rules._written.values())


def _waits_for_the_route(rules: Ruleset) -> bool:
    """Triggers that need no route are heard once, before any is sought."""
    return any(trigger.sees_route for _, trigger in rules.derived(_by_moment).get("before move", ()))


def _fire(turn: Turn, moment: str, *bound: Any, me: str | None = None) -> None:
    """What a trigger does sets off no other, but that paying is spending, where nothing can be paid. So all ends."""
    for rule, trigger in turn.rules.derived(_by_moment).get(moment, ()):
        carry_out(turn, rule, trigger.steps, bound, me)


def _fire_at(turn: Turn, moment: str, action: Action) -> None:
    for rule, trigger in turn.rules.derived(_by_moment).get(moment, ()):
        if not trigger.ids or action.id in trigger.ids:
            carry_out(turn, rule, trigger.steps, slots_of(turn, action, trigger.types))


def _hear(turn: Turn, action: Action | None = None) -> None:
    """Tell the rules of each Piece that has been put somewhere, and each gain, unless a rule did it."""
    hears_gains = "gaining" in turn.rules.derived(_by_moment)
    if not turn._shifts and not hears_gains:
        return
    heard = pending(turn)
    shifts, events = turn._shifts[heard.shifts :], turn.events[heard.events :]
    if not shifts and not (events and hears_gains):
        return
    keep_pending(turn, shifts=len(turn._shifts), events=len(turn.events))
    for shift in shifts:
        if shift.end and shift.how != BY_A_RULE:
            owner = turn.pieces[shift.piece].owner or turn.mover
            _fire(turn, "arriving", shift.end, me=owner)
            if action and action.id == "shunting" and shift.piece != turn.piece:
                _fire(turn, "shunted", shift.end, me=owner)
    if not hears_gains:
        return
    for event in events:
        if (
            event.holder in turn.players
            and min(event.tokens, default=-1) >= 0
            and event.rule not in turn.rules._written
        ):
            _fire(turn, "gaining", Tokens(event.tokens), me=event.holder)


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
    _hear(turn, action)
    _fire_at(turn, "after action", action)


@hookimpl
def check_spending(turn: Turn, tokens: Tokens) -> None:
    _fire(turn, "spending", tokens)
    if "spent" in turn.rules.derived(_by_moment):
        keep_pending(turn, spent=(*pending(turn).spent, tokens))


@hookimpl
def check_move(turn: Turn) -> None:
    if not (turn.play.move and turn.play.move.to):
        _fire(turn, "before pass")
    elif not turn.rules.derived(_waits_for_the_route):
        _fire(turn, "before move")


@hookimpl
def minds_route(turn: Turn) -> bool | None:
    return turn.rules.derived(_minds_route) or None


@hookimpl
def check_route(turn: Turn, route: Route) -> None:
    if turn.rules.derived(_waits_for_the_route):
        turn.route = route
        _fire(turn, "before move")
        turn.route = None


@hookimpl
def special_moves(turn: Turn) -> tuple[SpecialMove, ...]:
    return pending(turn).offers


@hookimpl
def after_move(turn: Turn) -> None:
    if not turn.route:
        _fire(turn, "after pass")


@hookimpl
def collect(turn: Turn) -> None:
    if turn.route and not turn.route.special:
        _fire(turn, "arriving", turn.route.end.station)
    _hear(turn)
    _fire(turn, "after move")


@hookimpl(tryfirst=True)
def end_turn(turn: Turn) -> None:
    """This comes before Vanilla asks whether the Piece is on MC, since a rule may put it there."""
    _hear(turn)
    _fire(turn, "turn ends")
    for tokens in pending(turn).spent:
        _fire(turn, "spent", tokens)
    if pending(turn).later:
        finish_later(turn)
    _fire(turn, "standing")


@hookimpl
def allies(table: Table, player: str) -> Iterator[str]:
    """Everyone whom a Turn makes a winner wins together, with whoever is on their side."""
    if isinstance(table, Turn) and (winners := pending(table).winners):
        alone = table.fork()
        keep_pending(alone, winners=())
        for name, _ in winners:
            yield from (name, *table.hooks.gather(hookspecs.allies, alone, name))


@hookimpl(specname="end_turn", trylast=True)
def declare_winners(turn: Turn) -> None:
    if not (winners := pending(turn).winners):
        return
    _hear(turn)
    first_rule = None
    if not turn.winners:
        first, first_rule = winners[0]
        win(turn, first, first_rule)
    for rule in dict.fromkeys(rule for _, rule in winners if rule != first_rule):
        turn.log(f"This rule gives the win to {listed(dict.fromkeys(n for n, by in winners if by == rule))}", rule)
    late = {*turn.winners, *(name for name, _ in winners)}
    turn.winners = tuple(name for name in turn.players if name in late)


@hookimpl
def terrain(turn: Turn) -> Iterator[Blocked | Barrier]:
    for barring, things in barred(turn):
        yield from barring.terrain(turn, things)


@hookimpl
def check_arrival(turn: Turn, place: Place, leap: bool) -> None:
    if not leap:
        return
    for barring, things in barred(turn):
        if barring.group.type == "Lines" and place.line in things:
            turn.forbid(barring.rule.number, barring.why(place.line))


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    yield Section(
        "Enacted Rules", [(rule.number, rule.title) for rule in table.rules._written.values()], ("Rule", "Title")
    )


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["enacted"] = {rule.number: rule.title for rule in table.rules._written.values()}
