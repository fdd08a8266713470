"""Rules that Players write: what they do, how their mistakes are told, and how they come and go."""

import pickle
from pathlib import Path

import pytest
from support import EXAMPLES, TWO, game, record, verdict

import nomic
from nomic.game.rulebook import rulebook
from nomic.vanilla.lost import recovered_rules

START = f"{TWO} | @set Rushton at Balham | @set Garden at Oval"
BUFFERS = (
    '@enact 1.7.60 "Buffers": { Stopping pays. } [Buffers] is a Post-Move Action, costing 1 Blue; '
    "it needs my Station to be a Terminus; then my LV becomes 0; then I gain 1 Green"
)
SOUTH = "Rushton : [LV+1] Tooting Bec"


def rule(text, number="1.7.60"):
    return f'@enact {number} "Test": {text}'


def rushton(position):
    return position.describe()["players"]["Rushton"]


def test_a_rule_is_enforced_cited_and_listed():
    position = game(START, BUFFERS)
    [problem] = position.check(f"{SOUTH} [Buffers]").problems
    assert (problem.rule, problem.title, problem.provenance) == ("1.7.60", "Buffers", "house")
    assert (
        problem.message == """This needs "my Station to be a Terminus". As it is, Rushton's Station is Tooting Bec."""
    )
    after = position.direct("@set Rushton at South Wimbledon").play("Rushton : [LV+1] Morden [Buffers]")
    assert (rushton(after)["lv"], rushton(after)["tokens"]["Gr"], rushton(after)["tokens"]["Bu"]) == (0, 1, 2)
    [listed] = [each for each in rulebook(after)["rules"] if each["rule"] == "1.7.60"]
    assert listed["text"].startswith("Stopping pays.")
    assert nomic.loads(after.gsd()).state == pickle.loads(pickle.dumps(after)).state == after.state


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("my Station is Tooting Bec and my former Station is Balham", True),
        ("I am in Zone 2 or I am on the Victoria Line", False),
        ("not (my LV is more than 1) and my LV is at least 1", True),
        ('my Station has "Bec" and the Letters of my Station is 10', True),
        ("I have 2 Plastic and I lack 1 Gold", True),
        ("I had 4 Black", False),
        ("I played [LV+] and I did not play [Line Change]", True),
        ("some other Player is next to Stockwell", True),
        ("every Station in the Route is a Terminus", False),
        ("the number of Players whose Station is nothing is 1", True),
        ('the distance from me to Player "Garden" is 6', True),
        ('Player "Nobody" is Active or the Day is Sunday or Knip holds', False),
        ("(7 minus my Zone) times 2 divided by 3 is 2", True),
    ],
)
def test_conditions(condition, holds):
    outcome = verdict(START, rule(f"after a Move, it needs {condition}"), SOUTH).outcome
    assert outcome == ("legal" if holds else "illegal")


@pytest.mark.parametrize(
    ("text", "culprit", "said"),
    [
        ("after a Move, I loose 1 Red", "loose", "Did you mean lose"),
        ("after a Move, I gain 1 Gren", "1 Gren", "Did you mean Green?"),
        ("after a Move, my Chrage becomes 2", "Chrage", "Did you mean Charge?"),
        ("after a Move, my LV becomes Bank", "Bank", "should be a Number"),
        ("after a Move, if I am at Mordn, I win", "Mordn", "Did you mean Morden?"),
        ("after a Move, if my Station is a Terminal, I win", "Terminal", "Did you mean Terminus"),
        ("after a Move, my Station becomes Holy", "Holy", "cannot set"),
        ("before a Move, I gain 1 Red", "gain 1 Red", "only asking"),
        ("before I spend Tokens, I pay 1 Red", "pay 1 Red", "only asking"),
        ("[Blocking <Player>] is an Action", "[Blocking <Player>]", "clashes"),
        ("after [Blokking], I win", "[Blokking]", "Did you mean [Blocking]?"),
        ("then I win", "then I win", "Nothing says when"),
        ("rule 1.5.0 does not apply", "1.5.0", "cannot be set aside"),
        ("Players must be polite", "be", "A ban is on"),
        ("Money Belt is a Possession", "Money Belt", "taken"),
    ],
)
def test_a_mistake_gets_a_caret_and_a_suggestion(text, culprit, said):
    refused = verdict(START, rule(text))
    [problem] = refused.problems
    assert (refused.outcome, problem.source[problem.column - 1 :][: problem.width]) == ("unreadable", culprit)
    assert said in f"{problem.message} {problem.hint}"


def test_too_much_work_is_for_the_referee():
    endless = rule("after a Move, for each Station, for each Station called Far End, my Points gain 0")
    assert verdict(START, endless, SOUTH).outcome == "referee"
    assert verdict(START, endless, "@allow", SOUTH)


def test_a_timeout_needs_nothing():
    stuck = rule("when a Turn ends, it needs my LV to be 50")
    assert not verdict(START, stuck, "Rushton : Pass")
    assert verdict(START, stuck, "Rushton : Timeout")


def test_what_is_remembered_for_a_round_is_shown_reads_back_and_lapses():
    flood = "each Station remembers a flag called Flooded, for a Round; no Move may enter a Flooded Station"
    position = game(START, rule(f"{flood}; [Flooding <Station>] is an Action; then the Station becomes Flooded"))
    position = position.play("Rushton : Pass [Flooding Stockwell]")
    assert position.check("Garden : [LV+1] Stockwell (NT)").problems[0].rule == "1.7.60"
    assert "Stockwell is Flooded until Rushton's next Turn ends" in position.gsd()
    assert [mark.site for mark in position.scene().marks if mark.kind == "flag"] == ["Stockwell"]
    position = nomic.loads(position.gsd()).play("Garden : Pass").play("Rushton : Pass")
    assert position.check("Garden : [LV+1] Stockwell (NT)")


def test_a_rule_is_amended_rewritten_and_repealed():
    at_morden = f"{START} | @set Rushton at Morden | {BUFFERS}"
    assert not verdict(at_morden, "@amend buffers.cost = 9 Bu", "Rushton : Pass [Buffers]")
    rewritten = game(at_morden, "@amend buffers.cost = 9 Bu", rule("[Buffers] is an Action; then I gain 1 Gold"))
    assert rushton(rewritten.play("Rushton : Pass [Buffers]"))["tokens"]["Go"] == 1
    assert rewritten.direct("@repeal 1.7.60").state == game(START, "@set Rushton at Morden").state


def test_a_rule_that_another_rests_on_stays_until_that_one_goes():
    both = game(START, rule("Umbrella is a Possession"), rule("after a Move, I gain an Umbrella", "1.7.61"), SOUTH)
    with pytest.raises(nomic.Refusal, match=r"1\.7\.61 rests on"):
        both.direct("@repeal 1.7.60")
    assert rushton(both)["possessions"] == ["Umbrella"]
    assert rushton(both.direct("@repeal 1.7.61").direct("@repeal 1.7.60"))["possessions"] == []


def test_a_rule_sets_another_aside_and_may_be_prose_alone():
    knip = f"{START} | @set Rushton at Stockwell (NT) | @set Garden knip"
    change = "Rushton : [LV+1] [Line Change] Brixton"
    assert verdict(knip, rule("{ Be polite. }"), change).problems[0].rule == "1.8.a"
    assert verdict(knip, rule("rule 1.8.a does not apply if I am in Zone 2"), change)


def test_rules_stand_in_a_ruleset_file(run):
    Path("h.toml").write_text(f"adopt = ['tithe']\nenact = ['''{BUFFERS[7:]}''']\n[buffers]\ncost = '2 Bu'\n")
    Path("g.mn").write_text(record("@ruleset h.toml", START))
    position = nomic.load("g.mn")
    assert position.describe()["enacted"] == {"P562": "Tithe", "1.7.60": "Buffers"}
    assert nomic.loads(position.gsd()).state.rules.actions["buffers"].cost.codes() == "2 Bu"


@pytest.mark.parametrize("id", recovered_rules())
def test_what_is_ours_in_a_recovered_rule_is_in_it(id):
    [adopted] = game(f"@adopt {id}", TWO).state.rules._written.values()
    keys = {figure.key for figure in adopted.figures}
    assert [each for each in adopted.house if each not in keys and f"it needs {each};" not in adopted.text] == []


def test_a_recovered_rule_does_not_pass_our_ruling_off_as_the_proposals():
    adopted = f"@adopt bulkheading | {START} | @set Rushton tokens 4 Re 4 Bk"
    assert verdict(adopted, "Rushton : Pass [Bulkheading Bank]").problems[0].provenance == "house"
    assert verdict(adopted, "Rushton : Pass [Removing Bulkhead at Bank]").problems[0].provenance == "proposed"
    assert "@adopt bulkheading" in verdict(START, "Rushton : Pass [Bulkheading Bank]").problems[0].hint


def test_the_example_is_won_by_the_rule_that_was_voted_in():
    text = (EXAMPLES / "a-new-rule.mn").read_text(encoding="utf-8")
    assert nomic.loads(text).winners == ("Rushton",)
    assert not nomic.replay(text.replace("Rushton FOR", "Rushton AGAINST")).verdict


@pytest.mark.parametrize(("slip", "meant"), [("@vot 1 Garden FOR", "@vote"), ("@adpot tithe", "@adopt")])
def test_a_misspelt_directive_finds_the_one_meant(slip, meant):
    assert meant in verdict(START, slip).problems[0].hint


def test_a_variant_cannot_be_adopted_and_the_refusal_says_what_can_be_done():
    assert (
        "nomic new --variant short-game" in verdict(TWO, '@propose Garden "Short": adopt short-game').problems[0].hint
    )
