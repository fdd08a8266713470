"""A quick version of benchmarks/bots.py."""

from itertools import cycle, islice
from random import Random

import pytest
from support import BALHAM, game

import nomic
from nomic.bots import BOTS, autoplay, planned_play, random_play
from nomic.cli import progress
from nomic.game.rulebook import installed_variants


def played_out(variant, bots, seed=0):
    start = nomic.new_game(variants=[variant], make_up=True)
    seats = dict(zip(start.players, map(BOTS.get, cycle(bots)), strict=False))
    *_, last = islice(autoplay(start, seats, Random(seed)), 600)
    return last


@pytest.mark.parametrize("variant", ["vanilla", *(each["id"] for each in installed_variants())])
def test_the_planner_finishes_a_game_with_a_note_on_each_play(variant):
    # Some games of Trainblock are long, and slow.
    last = played_out(variant, ["planner"], seed=2 if variant == "trainblock" else 0)
    assert last.is_over
    assert all(turn.notes for turn in last.turns)


@pytest.mark.parametrize("seed", range(6))
def test_the_planner_beats_random(seed):
    assert played_out("vanilla", ["random", "planner"], seed).winners == ("Garden",)


def test_the_planner_shunts_for_gold():
    position = game(BALHAM, "@set Garden at Clapham North | @set Garden tokens 2 Go")
    assert "taking Gold" in planned_play(position, "Rushton", Random(0))


def test_the_planner_blocks_a_rival_who_is_about_to_win():
    position = game(
        BALHAM,
        "@set Rushton at Camden Town | @set Rushton lv 0 | @set Garden at Waterloo (NT) | @set Garden tokens 3 Go | @set Garden lv 8",
    )
    assert "[Blocking Mornington Crescent]" in planned_play(position, "Rushton", Random(0))


@pytest.mark.parametrize(
    "trouble",
    [
        "@set Rushton carrying Spoon Clamp",
        "@set bridges up",
        "@set cascade on | @set Rushton tokens 4 Go 3 Bk",
        "@set Garden home Oval | @set Rushton tokens 4 Go 3 Bk",
        "@set Garden loop",
    ],
)
def test_the_planner_gets_out_of_trouble(trouble):
    start = game(BALHAM, "@set Rushton tokens 3 Go 3 Bk", trouble, "@inactive Garden")
    *_, last = islice(autoplay(start, {"Rushton": planned_play}, Random(0)), 40)
    assert last.winners == ("Rushton",)


@pytest.mark.parametrize("seed", range(3))
def test_the_planner_ends_a_cascade_that_it_cannot_pay_for(seed):
    start = game(BALHAM, "@set Rushton tokens 9 Bk | @set cascade on | @inactive Garden")
    *_, last = islice(autoplay(start, {"Rushton": planned_play}, Random(seed)), 15)
    assert "[Terminating Cascade]" in last.record()


def test_the_planner_keeps_to_the_rules_after_allow():
    position = game(BALHAM, "@set Garden loop")
    assert position.check(planned_play(position.direct("@allow"), "Rushton", Random(0)))


def test_random_tries_a_variants_actions():
    position = game(
        "@variants ruttsborough-58", BALHAM, "@set Rushton at Colliers Wood towards Morden | @set Rushton lv 5"
    )
    plays = " ".join(random_play(position, "Rushton", Random(seed)) for seed in range(120))
    assert all(action in plays for action in ("[Crash]", "Driveback", "[Purchasing", "[Blocking", "Token on"))


def test_autoplay_prints_a_record_that_its_seed_fixes(run):
    options = ("autoplay", "--variant", "free-for-all,team-play", "--bot", "random", "--turns", 6, "--seed")
    first = run(*options, 1)
    assert (first.out, first.err) == (run(*options, 1).out, "")
    assert first.out != run(*options, 2).out
    assert len(nomic.loads(first.out).turns) == 6


@pytest.mark.parametrize("players", [("3",), ("A,B,C",), ("A", "B", "C")])
def test_autoplay_takes_names_or_a_number(run, players):
    assert len(nomic.loads(run("autoplay", "--turns", 0, "--players", *players).out).players) == 4


def test_autoplay_evens_up_the_teams(run):
    assert len(nomic.loads(run("autoplay", "--turns", 0, "--players", 5, "--variant", "team-play").out).players) == 7


@pytest.mark.parametrize("terminal", [False, True])
def test_long_work_shows_a_bar_only_on_a_terminal(capsys, monkeypatch, terminal):
    monkeypatch.setattr(progress, "_PATIENCE", 0)
    monkeypatch.setattr("sys.stderr.isatty", lambda: terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bar("Replaying") as report:
        report(0.5)
    assert ("Replaying" in capsys.readouterr().err) == terminal


@pytest.mark.parametrize(
    "rule",
    [
        "when a Turn starts, if the Move is a Pass, I must Move to Bank",
        "when a Turn starts, if the Destination is Stockwell, I must Move to Bank",
        "when a Turn starts, if the Destination is Stockwell, my LV gains 1",
    ],
)
def test_no_move_is_offered_that_a_rule_refuses_when_it_sees_it_coming(rule):
    position = game(f'@players A, B | @set A at Oval | @set A lv 1 | @enact 9.1 "Look Ahead": {rule}')
    assert len(position.legal_moves()) == 2
    assert all(map(position.check, position.legal_moves()))
    assert all(position.check(random_play(position, "A", Random(seed))) for seed in range(6))
