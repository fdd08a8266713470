"""For each clause that can be broken, a record that breaks it."""

import ast
from functools import cache

from support import ROOT, conformance_cases, record

import nomic
from breaches import infrastructure, trainblock, vanilla, variants

BREACHES = vanilla.BREACHES + variants.BREACHES + trainblock.BREACHES + infrastructure.BREACHES


@cache
def sources():
    return [
        ast.parse(path.read_text(encoding="utf-8"))
        for top in ("nomic", "variants")
        for path in (ROOT / top).rglob("*.py")
    ]


@cache
def cited_by(text):
    return {problem.clause for problem in nomic.replay(text).verdict.problems}


@cache
def breaking_records():
    """Each clause that some record breaks, with those records."""
    cases = [case["game"] for case in conformance_cases() if case["verdict"] != "legal"]
    found = {}
    for text in [*(record(text) for _, text in BREACHES), *cases]:
        for clause in cited_by(text):
            found.setdefault(clause, []).append(text)
    return found
