"""Capture the Flag, and with it any Variant whose rules are written in the rule language."""

from itertools import islice
from random import Random

import pytest
from support import HEAD, TWO, game, verdict

import nomic
from nomic.bots import autoplay, planned_play
from nomic.game.rulebook import rulebook

PLAYERS = "A (Red), B (Green), C (Red), D (Green)"
HOMES = (
    f"@edition 3 | @variants team-play, capture-the-flag | @players {PLAYERS} | A : [Home: Oval] Oval"
    " | B : [Home: Clapham North] Clapham North | C : [Home: Epping] Epping | D : [Home: Morden] Morden"
    " | @set A tokens 8 Br 9 Re"
)
TAKING = "A : [Rent to B] [LV+3] Clapham Common [Collecting Flag (Green)]"
TAKEN = f"{HOMES} | {TAKING}"
OTHERS_PASS = "B : Pass | C : Pass | D : Pass"


def green(*parts):
    """Where the Green Flag is, and who carries it."""
    kept = {row["name"]: row["value"] for row in game(*parts).describe()["remembered"] if row["of"] == "Green"}
    return kept["Flag"], kept.get("Carrier")


@pytest.mark.parametrize(
    ("plays", "expected"),
    [
        (HOMES, ("Clapham North", None)),
        (TAKEN, ("Clapham Common", "A")),
        (f"{TAKEN} [Flag (Green) on Oval]", ("Oval", None)),
        (f"{TAKEN} [Flag (Green) on Stockwell]", ("Stockwell", None)),
        (f"{TAKEN} | @resign A", ("Clapham Common", None)),
        (
            f"{TAKEN} | @set B at Clapham South (NT) | @set B tokens 3 Re"
            " | B : [LV+1] Clapham Common [Shunting A to Clapham North]",
            ("Clapham Common", None),
        ),
        (
            f"{TAKEN} [Flag (Green) on Stockwell] | B : [LV+1] Stockwell (NT) [Collecting Flag (Green)]",
            ("Clapham North", None),
        ),
    ],
)
def test_where_the_flag_is(plays, expected):
    assert green(plays) == expected


def test_the_gsd_and_the_map_show_the_flags():
    played = game(TAKEN)
    assert "the Green Team's Flag: Clapham Common" in played.gsd()
    marks = played.so_far.referee.scene(played.state, None).marks
    assert any("Clapham Common" in mark and "Green's Flag" in mark for mark in marks)


@pytest.mark.parametrize(
    ("rule", "play"),
    [
        ("@set wild Bank", "[Wild] Bank (NT)"),
        ('@enact 5.1 "Hop": [Hop] is a Post-Move Action; then I go to Bank', "Pass [Hop]"),
        ('@enact 5.1 "Hop": [Hop] is a Pre-Move Action; then I must Move to Bank', "[Hop] Bank (NT)"),
    ],
)
def test_a_carrier_is_not_relocated(rule, play):
    assert verdict(HOMES, rule, f"A : {play}")
    assert verdict(TAKEN, OTHERS_PASS, rule, f"A : {play}").problems[0].rule == "4.1.d"


def test_a_team_with_no_rival_wins():
    assert game(HOMES, "@resign B | @resign D | A : Pass").state.winners == ("A", "C")


WIN_ANYWHERE = '@enact 4.1.e "Snatch": when a Turn ends, if I am a Flag Bearer, I win'


def test_a_rule_is_amended_by_its_number():
    assert game(HOMES, WIN_ANYWHERE, TAKING).state.winners == ("A", "C")


@pytest.mark.parametrize(
    ("changes", "decrees"),
    [
        ("@amend flag-on.minutes = 5", 0),
        (WIN_ANYWHERE, 1),
        ("@repeal 4.1.c", 1),
        ('@repeal 4.1.c | @enact 4.1.c "Late": { Later. }', 10),
        ('@enact 5.1 "Tip": when I arrive at Bank, I gain 1 Gold', 1),
    ],
)
def test_a_gsd_has_only_the_changes_and_reads_back(changes, decrees):
    played = game(TAKEN, changes)
    assert played.gsd().count("\n@enact") + played.gsd().count("\n@repeal") == decrees
    assert nomic.loads(played.gsd()).state == played.state


def test_a_game_moves_up_an_edition():
    assert green(TAKEN.replace("@edition 3", "@edition 2"), "@edition 3") == ("Clapham Common", "A")


def test_provenance_outlasts_a_change_to_another_rule():
    rules = {rule["rule"]: rule for rule in rulebook(game(HOMES, WIN_ANYWHERE))["rules"]}
    assert [rules[f"4.1.{letter}"]["provenance"] for letter in "abcd"] == ["attested", *["proposed"] * 3]
    assert rules["4.1.e"]["evidence"] == "enacted in this game"
    assert "each Team remembers a Station called Flag" in rules["4.1.a"]["clauses"][-1]["text"]


def test_it_needs_team_play():
    assert "only together with team-play" in verdict("@variants capture-the-flag", TWO).problems[0].message
    assert nomic.new_game(PLAYERS.split(", "), ["Capture the Flag"]).variants == ("capture-the-flag", "team-play")


@pytest.mark.parametrize(
    "name",
    ["czech", "Czech Variant", "the-czech-variant", "4.2", "4.3 Hunt the Ostrich", "hunt-the-ostrich", "Ostrich"],
)
def test_only_the_title_survives(name):
    assert "only the title survives" in verdict(f"@variants {name}", TWO).problems[0].message


def test_the_planner_captures_a_flag():
    start = game(HOMES)
    *_, last = islice(autoplay(start, dict.fromkeys(start.players, planned_play), Random(1)), 40)
    assert last.state.winners
    assert any(event.rule == "4.1.e" for event in last.turns[-1].events)


def test_any_variant_may_enact_a_rule(install):
    install("odd", HEAD % ('enact = "[Tip] is a Post-Move Action; then I gain 1 Gold"', ""))
    played = game("@variants odd", TWO, "Rushton : [Home: Oval] Oval [Tip]")
    assert played.state.players["Rushton"].tokens["Go"] == 1


def test_a_variant_whose_rule_is_refused_is_blamed(install):
    install("odd", HEAD % ('enact = "when a Turn ends, I gain 1 Mauve"', ""))
    assert "its rule X1 is refused" in verdict("@variants odd", TWO).problems[0].message
