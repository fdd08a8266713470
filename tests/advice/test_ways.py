"""`moves --to`, plans over several Turns, wins in one, and `--turn`."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import EXAMPLES, game, record

import nomic
from nomic.bots import candidates, with_posting_time
from nomic.bots.chance import random_play

TWO = "@players A, B"
CAMDEN = f"{TWO} | @set A at Camden Town"
OVAL = f"{TWO} | @set A at Oval"
MC_STACK = "@set stack Mornington Crescent Re"
HOMES = f"{TWO} | A : [Home: Balham] Balham | B : [Home: Epping] Epping"
WINS = [
    (f"{CAMDEN} | @set A tokens 2 Go 10 Bk", "[Bonanza] [Opening MC] [LV+1] Morn"),
    (f"{CAMDEN} | @set A tokens 2 Go 1 Bk | @set A charge 50", "[Electroplating Black] [Opening MC] [LV+1] Morn"),
    (f"{CAMDEN} | @set A tokens 3 Go 1 Si | @set B loop", "[Opening MC] [Sidestep] [LV+1] Morn"),
    (f"{OVAL} | @set A tokens 3 Go 1 Bu | @set stack Oval Re | {MC_STACK}", "[Opening MC] Pass [Striling to Morn"),
    (f"{OVAL} | @set A tokens 4 Go | @set stack Oval Re | {MC_STACK}", "[Gold to Blue]"),
    (f"{TWO} | @set A at Stockwell (VC) | @set A tokens 2 Go 1 Bu | @set stack Brixton Re | {MC_STACK}", "Brixton (VC) [Token Running] [Opening MC] [Striling"),
]  # fmt: skip
RULESETS = [()] + [
    each.variants for each in map(nomic.load, sorted((EXAMPLES / "variants").glob("*.mn"))) if each.action_ids()
]


def asked(run, text, *arguments):
    Path("game.mn").write_text(record(text), encoding="utf-8")
    return run("moves", "game.mn", *arguments, "--json")


@pytest.mark.parametrize(("text", "words"), WINS)
def test_a_win_is_found_by_both_searches(text, words):
    position = game(text)
    way = position.way_to("MC")
    assert (words in way.play, way.destination) == (True, "Mornington Crescent"), way
    assert position.play(way).winners == position.play(position.winning_play()).winners == ("A",)
    assert position.winning_play("B") is None


@pytest.mark.parametrize(
    "text",
    [
        f"{CAMDEN} | @set A tokens 2 Go 9 Bk",
        f"{OVAL} | @set A tokens 3 Go 1 Bu | @set stack Oval Bk | {MC_STACK}",
        f"{CAMDEN} | @set A tokens 3 Go | @set winners B",
        TWO,
    ],
)
def test_no_win_is_claimed_where_there_is_none(text):
    assert game(text).winning_play() is None


@pytest.mark.parametrize(
    ("text", "station", "play"),
    [
        (f"{OVAL} | @set A tokens 1 Go | @set cascade on", "Stockwell", "[Gold to Blue] [LV+1] Stockwell (NT)"),
        (f"{TWO} | @set A at Holborn (PD) | @set A tokens none | @set cascade on", "Covent Garden", "[LV+1] Covent Garden (PD) [Terminating Cascade]"),
        (f"{TWO} | @set A at Holborn (PD) | @set A tokens 5 Bu | @set cascade on", "Covent Garden", "[LV+1] Covent Garden (PD) [Terminating Cascade]"),
        (f"{HOMES} | @set A carrying Chocolate Bar", "South Wimbledon", "[Eating Chocolate Bar] [LV+3] South Wimbledon (NT)"),
        (f"{CAMDEN} | @set A tokens 2 Go 2 Re | @amend tithe.phrase = Tithe | @amend tithe.cost = 2 Re | @amend tithe.gain = 1 Go", "MC", "[Tithe] [Opening MC] [LV+1] Mornington Crescent (NT)"),
    ],
)  # fmt: skip
def test_actions_are_combined(text, station, play):
    assert game(text).way_to(station).play == f"A : {play}"


@pytest.mark.parametrize(
    ("text", "station", "rules", "said"),
    [
        (HOMES, "Morden", ["1.5.0", "1.6.1"], "rises by only 3"),
        (f"{TWO} | @set A at Epping | @set A lv 10", "Bank", ["1.5.0", "1.6.1"], "Speed Limit"),
        (f"{OVAL} towards Stockwell | @set A lv 4 | @set B knip", "Borough", ["1.8.a"], "Knip"),
        (f"{CAMDEN} | @set A tokens 2 Go 1 Bk", "MC", ["1.7.28", "1.7.28"], "A has 2 Gold"),
    ],
)
def test_a_refusal_names_the_rule_in_the_way_and_has_a_plan_that_can_be_played(run, text, station, rules, said):
    done = asked(run, text, "--to", station)
    problems, plan = done.json["problems"], done.json["plan"]
    assert (done.status, done.json["verdict"], [problem["rule"] for problem in problems]) == (1, "illegal", rules)
    assert said in problems[-1]["message"]
    assert f"it takes {len(plan)} Turns: {plan[0]}; then" in problems[0]["hint"]
    position = game(text, "@set B at Upminster")
    for play in plan[:-1]:
        position = position.play(play).play("B : Pass")
    assert position.check(plan[-1]).route[-1] == station.replace("MC", "Mornington Crescent")


def test_morden_takes_two_turns():
    assert [option.destination for option in game(HOMES).plan_to("Morden")][1:] == ["Morden"]


def test_a_search_that_stops_at_its_budget_says_none_found(run, monkeypatch):
    monkeypatch.setattr("nomic.advice.adviser.POSITIONS", 2)
    monkeypatch.setattr("nomic.advice.plans._POSITIONS", 2)
    done = asked(run, WINS[0][0], "--to", "MC")
    assert (done.status, done.json["plan"], "none found" in done.json["problems"][0]["hint"]) == (1, None, True)


@settings(max_examples=10)
@given(st.sampled_from(RULESETS), st.integers(0, 1000))
def test_there_is_a_way_to_wherever_a_random_play_goes(variants, seed):
    position, chance = nomic.new_game((), variants, make_up=True), Random(seed)
    for _ in range(4):
        before = with_posting_time(position)
        position = before.play(next(filter(None, (random_play(before, each, chance) for each in candidates(before)))))
    if route := position.turns[-1].route:
        way = before.way_to(route[-1])
        assert (bool(before.check(way)), way.destination) == (True, route[-1])


def test_another_game_has_wins_in_one_too():
    position = nomic.new_game(["Rushton", "Garden"], ["trainblock-light"])
    while not position.is_over:
        before, position = position, position.play(position.legal_moves()[0])
    assert before.play(before.winning_play()).winners == position.winners


def test_an_earlier_turn_can_be_asked_about_despite_a_later_fault(run):
    text = f"{HOMES} | A : [LV+1] Tooting Bec | B : Morden"
    assert asked(run, text, "--turn", "2", "--to", "Tooting Bec").json["moves"][0]["play"].startswith("A : [LV+1]")
    assert run("check", "A : [LV+1] Tooting Bec", "--game", "game.mn", "--turn", "2").status == 0
    assert run("check", "A : [LV+1] Tooting Bec", "--game", "game.mn", "--turn", "1").status == 1
    assert "There is no Turn 9" in asked(run, HOMES, "--turn", "9").json["problems"][0]["message"]
    assert "--turn needs a game" in run("check", "A : Pass", "--turn", "1").err


def test_in_pachisi_only_the_last_piece_wins():
    toured = (
        f"@variants pachisi-crescent | @pieces 2 | {TWO} | @set A home Morden | @set B home Epping"
        " | @set A tokens 3 Go | @set A-1 at Camden Town | @set A-1 visited Mo Ep Mo"
    )
    assert (game(toured).way_to("MC").destination, game(toured).winning_play()) == ("Mornington Crescent", None)
    position = game(toured, "@set A-2 finished")
    assert position.play(position.winning_play()).winners == ("A",)


def test_a_team_wins_together():
    teams = "@variants team-play | @players A (Red), B (Green), C (Red), D (Green)"
    position = game(teams, "@set A at Camden Town | @set A tokens 2 Go 10 Bk")
    assert position.play(position.winning_play("A")).winners == ("A", "C")


def test_a_plan_waits_where_the_rules_make_a_player_wait():
    position = game(f"@variants free-for-all | {OVAL} | @posted 1999-09-13T09:00Z")
    assert position.plan_to("Balham", "A :")[-1].destination == "Balham"
