"""Each clause that a record can break is suspended in turn, and is then either lifted or declared unliftable."""

import ast
from types import ModuleType

import pytest
from breaches import breaking_records, sources
from support import BALHAM, TWO, game, record, verdict

import nomic
from nomic import referees
from nomic.discovery import installed
from nomic.game.rulebook import installed_variants, rulebook
from nomic.plugin import Variant, hookimpl

LIFTER = """
[ruleset]
id = "lifter"
name = "Lifter"
summary = ""
[rule.L1]
title = "Lifting"
text = "Something is lifted."
suspends = {}
"""
VARIANTS = [plugin.id for plugin in installed.working() if not hasattr(plugin.modules[0], "referee")]
RULES = [referees.referee_for(ids).rules for ids in [(), *(installed.with_needs([id]) for id in VARIANTS)]]
CLAUSES = {ref: clause for rules in RULES for ref, clause in rules.clauses.items()}
# These can be broken, but do more than forbid: they say what a Move, a seat, a Piece, a vote or a Buzz is.
MECHANICS = {
    "1.16.1",
    "1.16.2",
    "1.16.2/start",
    "0.4.a",
    "0.5.1",
    "0.5.1/counted",
    "1.1.8/seat",
    "1.5.0",
    "1.5.b",
    "2.3.1",
    "2.4.6/terms",
    "2.5.1",
    "2.10.1",
    "2.10.9",
}
WITH_ACTIONS = {row.rule for rules in RULES for row in rules.actions.values()}


@pytest.fixture
def lift(install, monkeypatch):
    """Make the plugin `lifter` suspend, or waive, some clauses."""
    install("lifter", "")
    load = installed.load

    def lift(*refs, waive=False):
        module = ModuleType("lifter")
        module.VARIANT = Variant(LIFTER.format([] if waive else list(refs)))
        if waive:
            module.waives = hookimpl(lambda rule: rule in refs)
        plugin = installed._plugin(module, trusted=False)
        monkeypatch.setattr(installed, "load", lambda id: plugin if id == "lifter" else load(id))
        referees.built_referee.cache_clear()

    yield lift
    monkeypatch.setattr(installed, "load", load)


def warnings():
    return " ".join(warning["message"] for warning in rulebook(variants=["lifter"])["warnings"])


@pytest.mark.parametrize("waive", [False, True], ids=["suspends", "waives"])
def test_each_breakable_clause_is_lifted_or_declared_unliftable(lift, waive):
    lifted, declared = set(), set()
    for ref, texts in breaking_records().items():
        if ref not in CLAUSES:
            continue
        lift(ref, waive=waive)
        replays = [nomic.replay(f"@variants lifter\n{text}") for text in texts]
        problems = [problem for replay in replays for problem in replay.verdict.problems]
        assert [problem.message for problem in problems if "is broken" in problem.message] == [], ref
        for replay in replays:
            # A Drone that joined has no line in a GSD, which is why edition 2 refuses one.
            if replay.verdict and not replay.game.is_fragment and ref != "1.1.8/drone":
                assert nomic.loads(replay.game.gsd()).state == replay.game.state, ref
        if ref not in {problem.clause for problem in problems}:
            lifted.add(ref)
        elif waive and CLAUSES[ref].ruleset != "vanilla":
            declared.add(ref)
        else:
            assert CLAUSES[ref].fixed or (waive and ref in WITH_ACTIONS), ref
            assert f"The plugin lifter {'waives' if waive else 'suspends'} {ref}" in warnings()
            declared.add(ref)
    assert {"1.9.1/again", "1.8.c/one-way", "1.12.2/terms", "1.10.1/terms"} <= lifted
    assert len(lifted) >= (0.7 if waive else 0.9) * len(lifted | declared - MECHANICS), sorted(declared)


def named_in(*calls):
    """The clauses that these calls name, directly or by a figure, or that a variable called `rule` holds."""
    for node in (node for tree in sources() for node in ast.walk(tree)):
        called = isinstance(node, ast.Call) and getattr(node.func, "attr", getattr(node.func, "id", "")) in calls
        if called or (isinstance(node, ast.Assign) and getattr(node.targets[0], "id", "") == "rule"):
            for each in ast.walk(node):
                if isinstance(each, ast.Constant) and isinstance(each.value, str):
                    yield from (rules._clause_of(each.value) for rules in RULES)


def test_a_clause_that_nothing_asks_about_is_declared_fixed():
    asked = set(named_in("forbid", "applies", "_is_lifted", "Blocked", "Barrier", "Halt", "SpecialMove", "Discount"))
    barring = {"2.7.1", "2.10.6", "2.13.1", "2.14.2"}
    replacing = {figure.rule for rules in RULES for figure in rules.figures.values() if figure.replaces}
    wordings = {phrase.clause for plugin in referees.referee_for(()).plugins for phrase in plugin.phrases}
    in_the_language = {"4.1.b/house", "4.1.d"}
    by_a_parameter = {"0.4.b", "0.4.3"}
    liftable = by_a_parameter | in_the_language | asked | WITH_ACTIONS | replacing | barring | wordings
    assert [ref for ref, clause in CLAUSES.items() if not clause.fixed and ref not in liftable] == []


def test_a_block_that_is_made_again_lasts_another_round(lift):
    lift("1.9.1/again")
    blocking = "Rushton : Pass [Blocking Tooting Bec] | Garden : Pass"
    assert game("@variants lifter", BALHAM, blocking, blocking).describe()["blocked"] == ["Tooting Bec"]
    assert game("@variants lifter", BALHAM, blocking, blocking, "Rushton : Pass").describe()["blocked"] == []


def test_a_suspended_figure_gives_way_to_the_one_that_it_replaced(lift):
    lift("2.1.1")
    assert str(game("@variants lifter, long-game", TWO).state.rules["opening-mc.cost"]) == "3 Gold"


def test_a_special_move_that_need_not_be_made_still_may(lift):
    lift("1.5.0/special")
    start = game("@variants lifter", BALHAM, "@set Rushton home Oval")
    assert start.check("Rushton : [Home] Pass")
    assert start.check("Rushton : [Home] Oval")


def test_what_cannot_be_lifted_is_not_shown_as_suspended(lift, run):
    lift("1.5.0", "1.10.99")
    shown = run("rules", "1.5.0", "--variant", "lifter").out
    assert "Suspended" not in shown
    assert "The plugin lifter suspends 1.5.0, which says how the game works, and cannot be lifted" in shown
    assert "The plugin lifter suspends 1.10.99, which is no clause" in run("variants").out
    assert "cannot be lifted" in verdict("@variants lifter", BALHAM, "Rushton : Oval").problems[0].hint


def test_another_plugins_check_is_lifted_though_it_never_asks(install, lift):
    source = 'from nomic.plugin import *\nVARIANT = Variant(%r)\n@hookimpl\ndef check_play(turn): raise turn.illegal("X1", "No.")'
    install("odd", source % LIFTER.format([]).replace("lifter", "odd").replace("L1", "X1"))
    assert not verdict("@variants odd", BALHAM, "Rushton : Pass")
    lift("X1")
    assert nomic.replay(record("@variants odd, lifter", BALHAM, "Rushton : Pass")).verdict


def test_our_own_variants_ask_for_nothing_in_vain():
    assert [warning for variant in installed_variants() for warning in variant["warnings"]] == []
