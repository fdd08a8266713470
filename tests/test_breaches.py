"""Every clause that can be broken is broken by some test, and no code cites a rule that its ruleset lacks."""

import ast
import re
from functools import cache

import breaches
import breaches_infrastructure
import breaches_trainblock
import breaches_variants
import pytest
from support import ROOT, conformance_cases, record

import nomic
from nomic.discovery import installed
from nomic.referees import referee_for

BREACHES = (
    breaches.BREACHES + breaches_variants.BREACHES + breaches_trainblock.BREACHES + breaches_infrastructure.BREACHES
)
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
SOURCES = [
    ast.parse(path.read_text(encoding="utf-8")) for top in ("nomic", "variants") for path in (ROOT / top).rglob("*.py")
]
RULESETS = [referee_for(ids).rules for ids in [(), *((plugin.id,) for plugin in installed.working())]]
# No record can break these: see test_routes.py and test_tournament.py.
ELSEWHERE = {"1.5.b/budget", "2.7.1"}


def clause_of(ref):
    for rules in RULESETS:
        if ref in rules.clauses or ref in rules.figures:
            return rules.problem(ref, "").clause
    return None


def refs_that_refuse():
    for call in (node for tree in SOURCES for node in ast.walk(tree) if isinstance(node, ast.Call)):
        place = REFUSING.get(getattr(call.func, "attr", None) or getattr(call.func, "id", None))
        if place is not None and len(call.args) > place:
            argument = call.args[place]
            for each in (argument.body, argument.orelse) if isinstance(argument, ast.IfExp) else (argument,):
                if isinstance(each, ast.Constant):
                    yield each.value


@cache
def cited_by(text):
    return {problem.clause for problem in nomic.replay(text).verdict.problems}


@pytest.mark.parametrize(("clause", "text"), BREACHES)
def test_breach(clause, text):
    assert clause in cited_by(record(text)), nomic.replay(record(text)).verdict.problems


@cache
def breaking_records():
    """Each clause that some record breaks, with those records."""
    cases = [case["game"] for case in conformance_cases() if case["verdict"] != "legal"]
    found = {}
    for text in [*(record(text) for _, text in BREACHES), *cases]:
        for clause in cited_by(text):
            found.setdefault(clause, []).append(text)
    return found


def test_every_clause_that_can_be_broken_is():
    breakable = {clause_of(ref) for ref in refs_that_refuse()}
    assert len(breakable) > 60
    assert breakable - ELSEWHERE - breaking_records().keys() == set()


def test_no_code_cites_a_rule_that_is_not_there():
    texts = [node.value for tree in SOURCES for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    numbers = {text for text in texts if re.fullmatch(r"[0-2]\.[0-9]+\.\w+(/[\w-]+)?", str(text))} - {nomic.__version__}
    assert [ref for ref in {*numbers, *refs_that_refuse()} if not clause_of(ref)] == []


def test_what_a_variant_suspends_or_changes_exists():
    for rules in RULESETS:
        assert {ref for clause in rules.clauses.values() for ref in clause.suspends + clause.changes} <= set(
            rules.clauses
        )
