"""Say when a verdict rests on a Variant's change to a rule, or on the game's own house rules."""

from attrs import evolve

from nomic.engine.table import Table
from nomic.engine.variant import BrokenPlugin
from nomic.model.names import listed
from nomic.model.verdict import Refusal


def house_rules_remark(table: Table) -> tuple[str, ...]:
    if not table.relied_on:
        return ()
    keys = [key for key in table.relied_on if not key.endswith((".provenance", ".evidence"))]
    amendments = listed(f"{key} = {table.rules.amendments[key]}" for key in keys)
    return (f"This rests on the game's house rules: {amendments}.",) if keys else ()


def explained(refusal: Refusal, table: Table) -> Refusal:
    """The refusal, citing as well each Variant's rule that changes one which it cites."""
    if isinstance(refusal, BrokenPlugin):
        return refusal
    problems = list(refusal.problems)
    for problem in refusal.problems:
        for clause in table.rules.clauses.values() if len(table.rules.headings) > 1 else ():
            if problem.clause in clause.changes and all(clause.number != other.rule for other in problems):
                problems.append(table.rules.problem(clause.ref, clause.text, span=problem.span))
    problems[0] = evolve(problems[0], hint=" ".join(filter(None, (problems[0].hint, *house_rules_remark(table)))))
    return Refusal(refusal.outcome, *problems)
