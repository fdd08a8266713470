"""`rule X does not apply`. A clause is set aside within a Turn, and only if that lifts the whole of it."""

from lark import Token

from nomic.plugin import Ruleset, Table, Turn, hookimpl, limits, listed
from nomic.rule_language.names import Names
from nomic.rule_language.rule import Node, Rule
from nomic.rule_language.scope import OutOfSteps, Scope, keep_pending, pending

# Each of these has an Action, but is about a state of play, and all that the state does can be lifted.
_STATES_OF_PLAY = ("1.7.4", "1.8.1", "1.8.2", "1.8.a", "1.8.b", "1.8.c", "1.9.1", "1.20.a", "2.10.5")
# These govern who is in the game, whose Turn it is, or how a Play is read. Section 0 governs proposals.
_BETWEEN_TURNS = (
    *("1.1.2", "1.1.8/drone", "1.1.a/over", "1.3.2", "1.3.5/start", "1.4.b/wording", "1.7.1/lists", "2.1.2"),
    *("2.6.1", "2.6.1/seat", "2.6.1/terms", "2.6.2", "2.6.3", "2.7.1", "2.7.2", "2.8.2"),
    *("2.9.1", "2.9.1/food", "2.9.1/several", "2.9.1/station", "2.12.2", "2.12.2/lasting", "2.13.1"),
)


def check_liftable(names: Names, ref: Token) -> None:
    rules = names.table.rules
    if ref.startswith("0.") or ref in _BETWEEN_TURNS:
        names.fault(ref, f"Rule {ref} also acts between Turns, where it cannot be set aside.")
    elif ref in rules.suspended:
        names.fault(ref, f"Rule {ref} does not apply in this game as it is, so this would change nothing.")
    elif any(figure.rule == ref and figure.replaces for figure in rules.figures.values()):
        names.fault(ref, f"Rule {ref} sets figures, which would stay as they are.", "Amend those figures instead.")
    elif ref in rules._written:
        names.fault(ref, f"Rule {ref} was enacted, and cannot be set aside.", "Amend it or repeal it instead.")
    elif ref not in _STATES_OF_PLAY and any(row.rule == ref for row in rules.actions.values()):
        hint = 'Say what is to change about the Action: "nobody may play" it, or it "costs nothing".'
        parts = [each for each, clause in rules.clauses.items() if each.startswith(f"{ref}/") and not clause.fixed]
        if parts:
            hint += f" Or name a part of the rule: {listed(parts, 'or')}."
        names.fault(ref, f"Rule {ref} says what an Action does, so it cannot wholly be set aside.", hint)


def _waivers(rules: Ruleset) -> dict[str, list[tuple[Rule, Node]]]:
    found: dict[str, list[tuple[Rule, Node]]] = {}
    for rule in rules._written.values():
        for ref, condition in rule.waivers:
            found.setdefault(ref, []).append((rule, condition))
    return found


@hookimpl
def waives(table: Table, rule: str) -> bool | None:
    """A waiver's condition is judged as if nothing were set aside, so it cannot turn on itself."""
    waivers = table.rules.derived(_waivers).get(rule)
    if not waivers or not isinstance(table, Turn) or pending(table).is_weighing_a_waiver:
        return None
    trial = table.fork()
    keep_pending(trial, is_weighing_a_waiver=True)
    if isinstance(table.before, Turn):
        trial.before = before = table.before.fork()
        keep_pending(before, is_weighing_a_waiver=True)
    try:
        return _any_holds(trial, waivers) or None
    except OutOfSteps:
        if table.rules.edition < 3:
            raise
        return None


def _any_holds(turn: Turn, waivers: list[tuple[Rule, Node]]) -> bool:
    """A clause is asked about often, so its waivers have a tenth of a Turn's work. From edition 3 they share it."""
    work = max(turn._work, limits.RULE_WORK * 9 // 10)
    for rule, condition in waivers:
        scope = Scope(turn, rule)
        scope.work = work
        if scope.turn and scope.value(condition):
            return True
        if turn.rules.edition >= 3:
            work = scope.work
    return False
