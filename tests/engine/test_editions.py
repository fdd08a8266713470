"""A game keeps its edition, and each edition its verdicts. conformance/editions.toml has more."""

import pytest
from support import BALHAM, TWO, game, verdict

import nomic
from nomic.engine.editions import LATEST_EDITION, differences
from nomic.game.rulebook import installed_variants, rulebook

TURNING = f"{TWO} | @set Rushton at Oval towards Stockwell | @set Rushton lv 2 | @set Garden blocking Kennington"


@pytest.mark.parametrize(("header", "edition"), [("# none", 1), ("@edition 1", 1), ("@edition 2", 2)])
def test_a_game_carries_its_edition_through_its_gsd_and_history(header, edition):
    played = game(header, BALHAM, "Rushton : Pass | Garden : Pass")
    copies = played, nomic.loads(played.gsd()), played.at_turn(1), *played.history()
    assert {copy.edition for copy in copies} == {edition}


def test_a_new_game_is_of_the_latest_edition_unless_told_otherwise():
    assert nomic.new_game(["A", "B"]).edition == LATEST_EDITION == max(differences())
    assert nomic.new_game(["A", "B"], edition=1).edition == 1
    assert nomic.new_game(["A", "B"], directives=["@edition 1"]).record().count("@edition") == 1


def test_two_editions_are_two_games():
    assert game("@edition 1", TWO).state != game("@edition 2", TWO).state
    assert "already of edition 2" in verdict("@edition 2 | @edition 1", TWO).problems[0].message


def test_each_difference_is_in_the_rules_of_its_edition_alone():
    def clauses(edition):
        starts = [nomic.new_game(variants=[v["id"]], make_up=True, edition=edition) for v in installed_variants()]
        return {
            (c["clause"], c["text"]) for start in starts for rule in rulebook(start)["rules"] for c in rule["clauses"]
        }

    assert clauses(2) - clauses(1) == set(differences()[2].items())


def test_turning_round_to_face_a_block():
    start = f"{TWO} | @set Rushton at Euston (NT) from Warren Street | @set Rushton lv 2"
    play = "Rushton : [Line Change] Chalk Farm"
    assert verdict("@edition 2", start, "@set Garden blocking Warren Street", play)
    assert not verdict("@edition 1", start, "@set Garden blocking Warren Street", play)
    assert not verdict("@edition 2", start, play)
    assert not verdict("@edition 2", start, "@set Garden blocking Warren Street", "Rushton : Chalk Farm")


def test_a_crash_into_a_block_behind_takes_a_line_change():
    crash = "Rushton : [Crash] [Line Change] Oval"
    assert verdict("@edition 2 | @variants ruttsborough-58", TURNING, crash)
    assert not verdict("@edition 1 | @variants ruttsborough-58", TURNING, crash)
    assert not verdict("@edition 2 | @variants ruttsborough-58", TURNING, "Rushton : [Crash] Oval")


@pytest.mark.parametrize(
    "lines", [f"@variants solipsism | {TWO} | @join Drone", f"{TWO} | @amend drone.may-not = knip, knop"]
)
def test_set_ups_that_only_edition_1_accepts(lines):
    assert verdict("@edition 1", lines)
    assert not verdict("@edition 2", lines)


def test_a_list_may_name_an_enacted_action_and_reads_back():
    amended = game(
        "@edition 2", TWO, "@amend drone.may-not = knip | @amend tea.phrase = Tea | @amend drone.may-not = tea"
    )
    assert nomic.loads(amended.gsd()).state == amended.state


def test_a_drone_that_joined_an_edition_1_game_still_has_no_home():
    assert not verdict(
        f"@variants pachisi-crescent | {TWO} | @join Drone | @set Drone carrying none | @set Rushton carrying Drone Stick | @set turn Drone | Drone-1 : [Home: Morden] Morden"
    )
