"""An enacted rule is a rule like any other, in advice and for the bots."""

import subprocess
import sys
from itertools import islice
from random import Random

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document
from support import BALHAM, TWO, game, record

import nomic
from nomic.bots import BOTS, autoplay
from nomic.cli.completion import PlayCompleter

FAILED = (
    f"{BALHAM} | @adopt power-failure | @set Rushton tokens 3 Re | Rushton : Pass [Power Failure! (NT)] | Garden : Pass"
)
SALUTE = '@enact 9.1 "Salute": [Salute] is a Post-Move Action; when a Turn ends, it needs me to have played [Salute]'
BOTH = '@enact 9.2 "Wave": [Wave] is a Neutral Action; when a Turn ends, it needs me to have played [Wave]'
NO_CLAPHAM = '@enact 9.1 "Keep out": when a Turn ends, it needs my Station not to be Clapham South'
BOW = '@enact 9.1 "Bow": [Curtsey] is a Pre-Move Action; when a Turn ends, it needs me to have played [Curtsey]'
ENDINGS = {
    "power failure": [FAILED],
    "one Action": [BALHAM, SALUTE],
    "two Actions": [BALHAM, SALUTE, BOTH],
    "no cure": [BALHAM, NO_CLAPHAM],
    "before the Move": [BALHAM, BOW],
}


def at(station, *more):
    return game(TWO, f"@set Rushton at {station} | @set Garden at Stanmore (JL)", *more)


@pytest.mark.parametrize("parts", ENDINGS.values(), ids=ENDINGS)
def test_every_whole_play_offered_is_legal(parts):
    now = game(*parts)
    listed = now.actions("Pass")
    lists = [now.legal_moves(), now.every_move(), now.legal_actions("Pass", every=False)]
    lists.append([each.play for each in (now.actions() if parts == [FAILED] else listed)])
    for offered in [*lists, [filling for each in listed for filling in each.fillings[:2]]]:
        assert offered
        assert [option.play for option in offered if not now.check(option, explain=False)] == []


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("parts", ENDINGS.values(), ids=ENDINGS)
def test_bots_play_on(parts, bot):
    now = game(*parts)
    assert len(list(islice(autoplay(now, dict.fromkeys(now.players, BOTS[bot]), Random(0)), 2))) == 2


def test_the_random_bot_changes_lv_if_a_rule_demands_it():
    now = game(BALHAM, '@enact 9.1 "Hurry": when a Turn ends, it needs my LV to be 3')
    assert all(now.check(BOTS["random"](now, "Rushton", Random(seed))) for seed in range(3))


@pytest.mark.parametrize("bot", BOTS)
def test_a_bot_times_out_if_a_rule_leaves_nothing_else(bot):
    now = game(BALHAM, '@enact 9.1 "Never": when a Turn ends, it needs my Station to be Epping')
    assert BOTS[bot](now, "Rushton", Random(0)).startswith("Rushton : Timeout")


def test_a_charge_spiral_lets_a_piece_on_to_the_map():
    now = game(TWO, "@adopt charge-spiral | @set memory Spiral; the game; for good; yes")
    assert now.check("Rushton : [Home: Oval] Oval")


def test_a_way_a_plan_and_a_remedy_have_what_the_end_of_the_turn_needs():
    now = game(BALHAM, SALUTE)
    assert now.way_to("Clapham Common").play.endswith("[Salute]")
    assert now.check("Rushton : Clapham South").remedy.endswith("[Salute]")
    plan = now.plan_to("Bank")
    for option in plan:
        now = now.play(option).play("Garden : Pass [Salute]")
    assert now.state.pieces["Rushton"].place.station == "Bank"
    assert game(FAILED).check("Rushton : Pass").remedy == "Rushton : Pass [Power Restored (NT)]"


def test_no_way_cites_the_rule_that_refuses_at_the_end():
    with pytest.raises(nomic.Refusal) as refusal:
        game(BALHAM, NO_CLAPHAM).way_to("Clapham South")
    assert refusal.value.problems[0].rule == "9.1"


def hop(phase, slot=""):
    where = "the Station" if slot else "Epping"
    return f'@enact 9.1 "Hop": [Hop{slot}] is a {phase} Action, costing 1 Gold; then I go to {where}'


BULKHEAD = "@adopt bulkheading | @set memory Bulkheaded; Clapham South; for good; yes | @set Rushton tokens 4 Bk"
RECYCLING = "@adopt taxiplane | @adopt ecofriendly | @set Rushton tokens 1 Gr, 1 Bk, 2 Re"
SAVED = "@adopt banking | @set memory Savings; Rushton; for good; 1 Go | @set Rushton tokens 1 Re"
GOLD = "@set Rushton tokens 1 Go"


@pytest.mark.parametrize(
    ("start", "setting", "goal", "action"),
    [
        ("Victoria (VC)", "@adopt taxiplane | @set Rushton tokens 2 Gr, 1 Bk", "Heathrow Terminal 4", "[Taxiplane to"),
        ("Victoria (VC)", RECYCLING, "Heathrow Terminal 4", "[Ecofriendly"),
        ("Balham (NT)", BULKHEAD, "Clapham South", "[Removing Bulkhead at Clapham South]"),
        ("Bank (CN)", f"{SAVED} | {hop('Post-Move')}", "Epping", "[Collecting 1 Go"),
        *(
            ("Balham (NT)", f"{GOLD} | {hop(phase, slot)}", "Epping", "[Hop")
            for phase in ("Pre-Move", "Neutral", "Post-Move")
            for slot in ("", " to <Station>")
        ),
    ],
)
def test_a_way_uses_enacted_actions(start, setting, goal, action):
    now = at(start, setting)
    way = now.way_to(goal)
    assert action in way.play
    assert now.play(way).state.pieces["Rushton"].place.station == goal


@pytest.mark.parametrize(
    ("start", "setting", "play", "action"),
    [
        ("Victoria (VC)", RECYCLING, "[Taxiplane to Heathrow Terminal 4] Heathrow Terminal 4", "[Ecofriendly"),
        ("Victoria (VC)", "@adopt taxiplane | @set Rushton tokens 2 Gr, 1 Bk", "Heathrow Terminal 4", "[Taxiplane"),
        ("Balham (NT)", BULKHEAD, "[LV+2] Clapham Common", "[Removing Bulkhead at Clapham South]"),
        ("Bank (CN)", f"{SAVED} | {hop('Post-Move')}", "Pass [Hop]", "[Collecting 1 Go"),
    ],
)
def test_a_remedy_uses_enacted_actions(start, setting, play, action):
    assert action in at(start, setting).check(f"Rushton : {play}").remedy


@pytest.mark.parametrize(
    "rule",
    [
        "after a Move, if my Station is Clapham North, I win",
        "when a Turn ends, if my LV is 3, I win",
        "[Crown] is a Pre-Move Action; then I win",
        "[Crown] is a Post-Move Action; it needs my Station to be Clapham Common; then I win",
        "[Crown <Station>] is a Neutral Action; if the Station is Epping, I win",
        "[Crown] is a Post-Move Action, costing 1 Gold; then I win; [Dig] is a Neutral Action; then I gain 1 Gold",
    ],
)
def test_a_win_by_rule_is_found_and_taken(rule):
    now = game(BALHAM, f'@enact 9.1 "Crown": {rule}')
    assert now.play(now.winning_play()).winners == ("Rushton",)
    for bot in ("planner", "searcher"):
        assert now.play(BOTS[bot](now, "Rushton", Random(0))).winners == ("Rushton",)


def test_no_win_is_made_up():
    assert not game(BALHAM, '@enact 9.1 "Crown": after a Move, if my Station is Epping, I win').winning_play()


def test_a_win_at_mc_has_what_the_end_of_the_turn_needs():
    now = at("Euston (NT)", "@set Rushton tokens 3 Go", SALUTE)
    assert now.play(now.winning_play()).winners == ("Rushton",)


def test_the_planner_plays_an_enacted_action_that_pays():
    now = game(BALHAM, '@enact 9.1 "Dig": [Dig] is a Post-Move Action; then I gain 1 Gold')
    assert "[Dig]" in BOTS["planner"](now, "Rushton", Random(0))


def test_enacted_actions_are_listed_and_completed():
    now = at("Victoria (VC)", "@adopt taxiplane | @set Rushton tokens 2 Gr, 1 Bk")
    [listed] = [each for each in now.actions() if each.id == "taxiplane-to"]
    assert len(listed.fillings) >= 4
    completions = PlayCompleter(lambda: now, ()).get_completions(Document("[Taxi"), CompleteEvent())
    assert [each.text for each in completions] == ["[Taxiplane to "]


def test_a_game_with_no_rule_does_not_load_the_language():
    script = f"""
import random, sys, nomic, nomic.bots
game = nomic.loads({record(BALHAM)!r})
game.actions(), game.gsd(), game.winning_play(), game.check("Rushton : Bank")
nomic.bots.hint(game, "Rushton", random.Random(0))
print([name for name in sys.modules if "rule_language" in name])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
