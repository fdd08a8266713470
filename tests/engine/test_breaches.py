"""Every clause that can be broken is broken by some test, and no code cites a rule that its ruleset lacks."""

import ast
import re

import pytest
from breaches import BREACHES, breaking_records, cited_by, sources
from support import record

import nomic
from nomic.discovery import installed
from nomic.referees import referee_for

# The calls that can refuse a Play, and where the rule stands among their arguments.
REFUSING = {
    "illegal": 0,
    "forbid": 0,
    "problem": 0,
    "undecided": 0,
    "Halt": 0,
    "Blocked": 1,
    "Barrier": 1,
    "SpecialMove": 1,
}
REFUSING |= {"here": 0, "station": 0, "moved_to": 0, "check_passed": 2, "check_carried": 3}
RULESETS = [
    referee_for(ids).rules for ids in [(), *(installed.with_needs([plugin.id]) for plugin in installed.working())]
]
# No record can break these: see test_routes.py and test_tournament.py.
ELSEWHERE = {"1.5.b/budget", "2.7.1"}


def clause_of(ref):
    for rules in RULESETS:
        if ref in rules.clauses or ref in rules.figures:
            return rules.problem(ref, "").clause
    return None


def refs_that_refuse():
    for call in (node for tree in sources() for node in ast.walk(tree) if isinstance(node, ast.Call)):
        place = REFUSING.get(getattr(call.func, "attr", None) or getattr(call.func, "id", None))
        if place is not None and len(call.args) > place:
            argument = call.args[place]
            for each in (argument.body, argument.orelse) if isinstance(argument, ast.IfExp) else (argument,):
                if isinstance(each, ast.Constant):
                    yield each.value


@pytest.mark.parametrize(("clause", "text"), BREACHES)
def test_breach(clause, text):
    assert clause in cited_by(record(text)), nomic.replay(record(text)).verdict.problems


def test_every_clause_that_can_be_broken_is():
    breakable = {clause_of(ref) for ref in refs_that_refuse()}
    assert len(breakable) > 60
    assert breakable - ELSEWHERE - breaking_records().keys() == set()


def test_no_code_cites_a_rule_that_is_not_there():
    texts = [node.value for tree in sources() for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    numbers = {text for text in texts if re.fullmatch(r"[0-2]\.[0-9]+\.\w+(/[\w-]+)?", str(text))} - {nomic.__version__}
    assert [ref for ref in {*numbers, *refs_that_refuse()} if not clause_of(ref)] == []


def test_what_a_variant_suspends_or_changes_exists():
    for rules in RULESETS:
        assert {ref for clause in rules.clauses.values() for ref in clause.suspends + clause.changes} <= set(
            rules.clauses
        )
