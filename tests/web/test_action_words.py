"""Plain words for Actions and for the shop."""

import pytest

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
