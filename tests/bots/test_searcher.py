"""The searcher, its hints and its estimate. benchmarks/bots.py plays the long matches."""

import os
import subprocess
import sys
from itertools import islice
from random import Random

import pytest
from support import TWO, game

import nomic
from nomic.bots import BOTS, autoplay, candidates, hint, planned_play, searched_play, turns_from_win, with_posting_time
from nomic.game.rulebook import installed_variants

FAR = "@set Rushton at Epping (CN) | @set Rushton tokens 3 Bk 3 Re"
# Garden needs a Line Change at Warren Street, or at Euston.
CLOSING = "@set Garden at Victoria (VC) | @set Garden tokens 3 Go 1 Bk | @set Garden lv 3"
STRAIGHT = "@set Garden at Waterloo (NT) | @set Garden tokens 3 Go | @set Garden lv 8"


def searched(position, player="Rushton"):
    return position.play(searched_play(position, player, Random(0)))


def test_it_takes_a_win_in_one():
    position = game(TWO, "@set Rushton at Victoria (VC) | @set Rushton tokens 3 Go 1 Bk | @set Rushton lv 3")
    assert searched(position).winners == ("Rushton",)


@pytest.mark.parametrize(
    ("own", "rival", "defence"),
    [
        ("@set Rushton at Chalk Farm (NT) | @set Rushton tokens 1 Re", STRAIGHT, "[Blocking "),
        ("@set Rushton at Epping (CN) | @set Rushton tokens 2 Bu", CLOSING, "[Knip]"),
        ("@set Rushton at Oval (NT) | @set Rushton tokens 1 Re", STRAIGHT, "[Shunting Garden"),
    ],
)
def test_it_stops_a_win_in_one(own, rival, defence):
    position = game(TWO, own, rival)
    assert position.play("Rushton : Pass").winning_play()
    after = searched(position)
    assert defence in after.turns[-1].reading
    assert not after.winning_play()


def test_it_claims_the_stick_and_sets_the_drone_on_the_rival():
    position = searched(game(TWO, "@set Rushton at Epping (CN) | @set Garden at Balham (NT)"))
    assert "[Claiming Drone Stick]" in position.turns[-1].reading
    state = searched(position.play("Garden : Pass"), "Drone").state
    assert state.board.distances("Balham")[state.pieces["Drone"].place.station] <= 2


def test_it_runs_tokens_at_a_lonely_terminus_when_much_gold_is_needed():
    position = game("@variants long-game", TWO, "@set Rushton at Kew Gardens (DS) | @set Garden at Epping (CN)")
    assert "Richmond (DS) [Token Running]" in searched(position).turns[-1].reading


def test_it_beats_the_planner_from_the_second_seat_with_a_note_on_each_play():
    bots = {"Rushton": planned_play, "Garden": searched_play}
    *_, last = islice(autoplay(nomic.new_game(make_up=True), bots, Random(0)), 80)
    assert last.winners == ("Garden",)
    assert all(turn.notes for turn in last.turns)


@pytest.mark.parametrize("variant", [each["id"] for each in installed_variants()])
def test_its_hint_can_be_posted_in_every_variant(variant):
    position = with_posting_time(nomic.new_game(variants=[variant], make_up=True))
    verdict = position.check(hint(position, candidates(position)[0], Random(0)))
    assert verdict
    assert verdict.notes


def test_in_another_game_it_is_that_games_own_bot():
    position = nomic.new_game(variants=["trainblock-light"], make_up=True)
    assert BOTS["searcher"](position, "A", Random(1)) == position.best_play("A", Random(1))
    assert turns_from_win(position, "A") is None


def test_it_keeps_to_the_rules_after_allow():
    position = game(TWO, FAR, "@set Garden at Balham (NT)")
    assert position.check(searched_play(position.direct("@allow"), "Rushton", Random(0)))


@pytest.mark.parametrize(
    ("setting", "warning"),
    [
        (f"{FAR} | {STRAIGHT}", "Beware: after this, Garden can win by"),
        (
            f"@set Rushton at Oval (NT) | @set Rushton tokens 1 Re | {STRAIGHT}",
            "Beware: if you Pass, Garden can win by",
        ),
        (
            "@set Rushton at Oval (NT) | @set Rushton tokens 1 Go | @set Garden at Balham (NT) | @set Garden lv 3",
            "can take Gold",
        ),
    ],
)
def test_a_hint_warns_of_a_threat_and_can_still_be_posted(setting, warning):
    position = game(TWO, setting)
    assert warning in (text := hint(position, "Rushton", Random(0)))
    assert position.check(text)


def test_a_hint_gives_no_warning_when_there_is_no_threat():
    assert "Beware" not in hint(game(TWO, FAR, "@set Garden at Balham (NT)"), "Rushton", Random(0))


def test_the_estimate_falls_as_a_win_comes_nearer():
    position = game(TWO, FAR, STRAIGHT)
    assert turns_from_win(position, "Garden") == 1
    richer = position.direct("@set Rushton tokens 3 Bk 3 Go")
    assert 1 < turns_from_win(richer, "Rushton") < turns_from_win(position, "Rushton")
    assert turns_from_win(position, "Drone") is None
    won = searched(position.play("Rushton : Pass"), "Garden")
    assert (turns_from_win(won, "Garden"), turns_from_win(won, "Rushton")) == (0, None)


def test_a_seed_gives_the_same_game_whatever_the_order_of_hashes():
    command = [sys.executable, "-m", "nomic", "autoplay", "--bot", "searcher", "--turns", "3"]
    records = [
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": seed}, capture_output=True, check=True).stdout
        for seed in "12"
    ]
    assert records[0] == records[1]
    assert b"Garden :" in records[0]


@pytest.mark.parametrize("bot", [planned_play, searched_play])
def test_a_bot_uses_all_the_speed_that_a_house_rule_allows(bot):
    position = game("@players Rushton, Garden | @amend lv-up.most = 6 | @set Rushton at Clapham South")
    assert position.check(bot(position, "Rushton", Random(0))).route[-1] == "Morden"
