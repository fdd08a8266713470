"""The Actions that the table's page offers after a draft."""

import pytest
from support import BALHAM, EXAMPLES, game

import nomic
from nomic.web.offers import may_be_about_to_win, offers


def test_a_shunt_for_gold_comes_first_at_its_own_price():
    first, *others = offers(nomic.load(EXAMPLES / "first-game.mn").at_turn(17), "Garden : [LV-2] Euston (NT)")
    best = first["fillings"][0]
    assert (first["id"], best["cost"], best["gain"]) == ("shunting", {"Re": 1}, {"Go": 1})
    assert best["text"] == f"Garden : [LV-2] Euston (NT) {best['added'][0]}"
    assert (first["name"], best["station"] in best["added"][0]) == ("Shunt", True)
    assert (first["likely"], next(each["likely"] for each in others if each["id"] == "taking-a-bow")) == (True, False)


def test_an_action_played_again_before_the_move_is_priced_once():
    found = offers(game(BALHAM, "@set Rushton tokens 3 Bk"), "Rushton : [Line Change]")
    (again,) = next(each["fillings"] for each in found if each["id"] == "line-change")
    assert (again["added"], again["cost"]) == (("[Line Change]",), {"Bk": 1})


@pytest.mark.parametrize(
    ("position", "is_sought"),
    [
        ("@set A at Morden | @set A tokens 1 Go", False),
        ("@set A at Morden | @set A tokens 2 Go", True),
        ("@set A at Morden | @set A tokens none | @set mc open", True),
        ("@set A at Euston (NT) | @set A tokens none", True),
        ("@set A at Morden | @set A tokens none | @amend bonanza.gain = 3 Go", True),
        ('@set A at Morden | @set A tokens none | @enact "Lazy": a Player who has 4 Blue wins', True),
    ],
)
def test_a_win_is_sought_unless_it_is_far_off_under_the_plain_rules(position, is_sought):
    assert may_be_about_to_win(game(f"@players A, B | {position}"), "A") == is_sought
