"""Plain words for Actions and for the shop."""

import pytest
from support import TWO, game

import nomic
from nomic.web.action_words import plain_name, uses


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("[Speed Limit <n> on <line>]", "Speed Limit"),
        ("[Collecting <kind> Hat]", "Collecting Hat"),
        ("[Gold to Silver]", "Gold to Silver"),
        ("[<station>]", "Made up"),
    ],
)
def test_a_name_has_no_slots(phrase, name):
    assert plain_name("made-up", phrase, "Opera") == name


def test_opening_names_the_maps_goal():
    assert plain_name("opening-mc", "[Opening MC]", "Opera") == "Open Opera"


def test_the_shop_says_what_things_are_for():
    found = uses(nomic.new_game(players=["Ann", "Bob"]).state.rules)
    assert found["Lukewarm Burger"] == "Eat it to raise your LV by 4 for one Turn."
    assert "no rule" in found["Harmonica"]


@pytest.mark.parametrize(
    ("change", "possession", "words"),
    [
        ("@amend railcard.off = 2 Br", "Railcard", "Takes 2 Bronze off each price of 3 Bronze or more."),
        ("@amend collect.pass = 1 Go", "Zone 2 Pass", "Collects 1 Gold more when you stop in its Zone."),
        ("@amend eating.repealed = yes", "Lukewarm Burger", "A keepsake: no rule gives it a use."),
        (
            '@enact 9.1 "Site": nobody may Pass unless they carry a Hard Hat',
            "Hard Hat",
            "Lets you use track that is under construction. See rule 9.1.",
        ),
    ],
)
def test_the_shop_follows_the_rules_in_force(change, possession, words):
    assert uses(game(TWO, change).state.rules)[possession] == words
