from pathlib import Path
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BALHAM, EXAMPLES, TWO, game, record

import nomic
from nomic.bots import with_posting_time
from nomic.testing import check_random_play

RICH = "@set Rushton tokens 3 Bk 3 Re 3 Bu 16 Br 1 Si 3 Go"
NEAR_MC = f"{BALHAM} | @set Rushton at Chalk Farm towards Camden Town"


@pytest.mark.parametrize("path", sorted((EXAMPLES / "variants").glob("*.mn")), ids=lambda path: path.stem)
def test_what_moves_offers_is_legal_in_every_variant(path):
    position = with_posting_time(nomic.load(path).at_turn(3))
    options = position.every_move()
    assert {(o.destination, o.line) for o in position.legal_moves()} <= {(o.destination, o.line) for o in options}
    for option in Random(0).sample(options, min(25, len(options))):
        assert position.check(option), option
    far = [option for option in options if option.destination and "(" not in option.destination][-1]
    assert position.check(position.way_to(far.destination))


@settings(max_examples=12)
@given(st.integers(0, 1000), st.integers(2, 8))
def test_every_listed_move_is_legal_and_goes_where_it_says(seed, turns):
    position = check_random_play(seed=seed, turns=turns)
    for option in position.legal_moves():
        verdict = position.check(option)
        assert (verdict.outcome, verdict.route) == ("legal", option.route)


def test_each_destination_comes_once_by_its_cheapest_play():
    options = {(option.destination, option.line): option for option in game(BALHAM).every_move()}
    assert [options[spot].play for spot in (("Clapham South", "NT"), ("Stockwell", "NT"), ("Tooting Bec", "NT"))] == [
        "Rushton : Clapham South (NT)",
        "Rushton : [LV+3] Stockwell (NT)",
        "Rushton : [Line Change] Tooting Bec (NT)",
    ]
    assert (options["Tooting Bec", "NT"].cost, options["Stockwell", "NT"].gain, len(options)) == ("1 Bk", "1 Bu", 9)


@pytest.mark.parametrize(
    ("text", "station", "actions"),
    [
        (f"{BALHAM} | @set Rushton home Epping", "Epping", "[Home]"),
        (BALHAM, "Tooting Bec", "[Walking to Tooting Bec]"),
        (f"{BALHAM} | @set wild Epping", "Epping", "[Wild]"),
        (f"{BALHAM} | {RICH} | @set Garden home Clapham South", "Clapham Common", "[Rent to Garden] [LV+1]"),
        (f"{BALHAM} | @set Rushton carrying Lukewarm Burger", "Oval", "[Eating Lukewarm Burger]"),
        (f"{NEAR_MC} | {RICH} | @set Garden home Camden Town", "MC", "[Opening MC] [Rent to Garden] [LV+1]"),
        (f"{BALHAM} | @set Rushton at Brixton | @set Rushton lv 8 | @set Rushton tokens 2 Go 1 Bk", "MC", "[Token Running] [Opening MC] [LV+1] [Line Change]"),
        (TWO, "Epping", "[Home: Epping]"),
    ],
)  # fmt: skip
def test_the_cheapest_way(text, station, actions):
    assert game(text).way_to(station).play.startswith(f"Rushton : {actions} {station[0]}")


@pytest.mark.parametrize(
    ("text", "station", "rule", "said"),
    [
        (NEAR_MC, "MC", "1.7.28", "Closed"),
        (f"{BALHAM} | @set Garden blocking Clapham Common", "Clapham North", "1.9.1", "Blocked"),
        (BALHAM, "Epping", "1.5.0", "Stations away"),
        (f"{TWO} | @resign Garden", "Oval", "1.1.a", "over"),
    ],
)
def test_what_prevents_a_way(run, text, station, rule, said):
    Path("game.mn").write_text(record(text), encoding="utf-8")
    done = run("moves", "game.mn", "--to", station, "--json")
    problem = done.json["problems"][0]
    assert (done.status, problem["rule"], said in problem["message"] + problem["hint"]) == (1, rule, True)


def test_the_command_takes_a_gsd_and_each_line_can_be_posted(run):
    Path("gsd.txt").write_text(game(BALHAM).gsd(), encoding="utf-8")
    *lines, count = run("moves", "gsd.txt", "--after", "[LV+2]").out.splitlines()
    assert (lines[0], count) == ("Rushton : [LV+2] Clapham North (NT)  { gains 1 Bk }", "2 Plays.")
    assert all(game(BALHAM).check(line) for line in lines)
    assert "[LV+2]" in run("moves", "gsd.txt", "--after", "LV+2").out
    assert run("moves", "gsd.txt", "--after", "[LV+9]").status == 1
    assert len(run("moves", "gsd.txt", "--json").json["moves"]) == 9
