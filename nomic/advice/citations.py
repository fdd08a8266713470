"""Say when a verdict rests on a Variant's change to a rule, or on the game's own house rules."""

from attrs import evolve

from nomic.advice.hints import true_hint
from nomic.engine.faults import BrokenPlugin
from nomic.engine.turn import Turn
from nomic.model.names import listed
from nomic.model.rules import Clause, Ruleset
from nomic.model.verdict import Problem, Refusal


def house_rules_remark(turn: Turn) -> tuple[str, ...]:
    """The amendments to the Play's own Actions, and to any other figure that was consulted."""
    if not turn.rules.amendments:
        return ()
    actions = tuple(f"{action.id}." for action in turn.judged)
    relied_on = [
        f"{key} = {value}"
        for key, value in turn.rules.amendments.items()
        if (key in turn.consulted or key.startswith(actions)) and not key.endswith((".provenance", ".evidence"))
    ]
    return (f"This rests on the game's house rules: {listed(relied_on)}.",) if relied_on else ()


def _as_amended(problem: Problem, turn: Turn) -> Problem:
    """A rule whose figure has been amended is no longer the original's."""
    rules = turn.rules
    amended = [key for key in turn.consulted if key in rules.amendments]
    return rules.with_weakest_provenance(
        problem, [key for key in amended if rules.clauses[rules.figures[key].rule].number == problem.rule]
    )


def _changing(rules: Ruleset) -> list[Clause]:
    return [clause for clause in rules.clauses.values() if clause.changes or clause.suspends]


def _though_suspended(problem: Problem, turn: Turn) -> Problem:
    """A refusal under a clause that some Variant suspends owns up to it."""
    for clause in turn.rules.derived(_changing):
        if problem.clause in clause.suspends:
            remark = f"Rule {clause.number} of {clause.ruleset} suspends this clause, but this cannot be lifted."
            return evolve(problem, hint=f"{problem.hint} {remark}".strip())
    return problem


def explained(refusal: Refusal, turn: Turn) -> Refusal:
    """The refusal, citing as well each Variant's rule that changes one which it cites."""
    if isinstance(refusal, BrokenPlugin):
        return refusal
    problems = [_as_amended(evolve(problem, hint=true_hint(problem, turn)), turn) for problem in refusal.problems]
    for problem in refusal.problems:
        for clause in turn.rules.derived(_changing):
            cited = any(clause.number == other.rule for other in problems)
            if problem.clause in clause.changes and not cited and turn.applies(clause.ref):
                problems.append(turn.rules.problem(clause.ref, clause.text, span=problem.span))
    problems = [_though_suspended(problem, turn) for problem in problems]
    problems[0] = evolve(problems[0], hint=" ".join(filter(None, (problems[0].hint, *house_rules_remark(turn)))))
    return Refusal(refusal.outcome, *problems)
