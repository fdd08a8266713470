"""What an Action costs and how long it takes, where a rule has changed that. Of two rules, the later one holds."""

from nomic.engine import hookspecs
from nomic.plugin import Action, Cost, Ruleset, Turn, hookimpl
from nomic.rule_language.actions import slots_of
from nomic.rule_language.rule import Rule, Terms
from nomic.rule_language.scope import Scope


def _by_action(rules: Ruleset) -> dict[tuple[str, str], list[tuple[Rule, Terms]]]:
    found: dict[tuple[str, str], list[tuple[Rule, Terms]]] = {}
    for rule in rules._written.values():
        for terms in rule.terms:
            for id in terms.ids:
                found.setdefault((id, terms.what), []).append((rule, terms))
    return found


@hookimpl
def reprice(turn: Turn, action: Action, cost: Cost) -> Cost | None:
    changed = None
    for rule, terms in turn.rules.derived(_by_action).get((action.id, "cost"), ()):
        scope = Scope(turn, rule, slots_of(turn, action, terms.types))
        if scope.value(terms.condition):
            changed = cost = _combined(cost, terms.sign, scope.value(terms.value) or Cost())
            turn.remark(f"Rule {rule.number}, {rule.title}, makes the cost {cost}.")
        turn._work = scope.work
    return changed


def _combined(cost: Cost, sign: str, amount: Cost) -> Cost:
    if sign == "more":
        return Cost(cost.tokens + amount.tokens, cost.plastic + amount.plastic, cost.any + amount.any)
    if sign:
        return Cost(
            cost.tokens.less(amount.tokens), max(0, cost.plastic - amount.plastic), max(0, cost.any - amount.any)
        )
    return amount


def _timings(turn: Turn, action: Action) -> list[tuple[Rule, Terms]]:
    return turn.rules.derived(_by_action).get((action.id, "minutes"), [])


def _shortest(turn: Turn, action: Action) -> int:
    return min([turn.row(action).minutes, *(terms.value.parts[0] for _, terms in _timings(turn, action))])


@hookimpl(tryfirst=True)
def check_form(turn: Turn) -> None:
    """How long an Action takes is known only as it is played. Until then it counts for the least that it might."""
    if not turn.action and any(what == "minutes" for _, what in turn.rules.derived(_by_action)):
        turn.minutes -= sum(turn.row(action).minutes - _shortest(turn, action) for action in turn.judged)


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if not (timings := _timings(turn, action)):
        return
    minutes = turn.row(action).minutes
    for rule, terms in timings:
        scope = Scope(turn, rule, slots_of(turn, action, terms.types))
        if scope.value(terms.condition):
            minutes = terms.value.parts[0]
            turn.remark(f"Rule {rule.number}, {rule.title}, makes that take {minutes} minutes.")
        turn._work = scope.work
    if longer := minutes - _shortest(turn, action):
        turn.minutes += longer
        turn.hooks.check(hookspecs.check_form, turn)
