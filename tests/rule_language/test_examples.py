"""Each of the manual's rules does what it says."""

import random

import pytest
from support import ROOT

import nomic
from nomic.model.names import fold_space
from nomic.rule_language.examples import examples

START = nomic.loads(
    "@edition 3\n@players Rushton, Garden, Cryer\n"
    "Rushton : [Home: Tooting Bec] Tooting Bec\nGarden : [Home: Balham] Balham\nCryer : [Home: Angel] Angel\n"
)
BY_TITLE = {each.title: each for each in examples()}


def under(title, *directives):
    game = START.direct(f"@{BY_TITLE[title].change}")
    for directive in directives:
        game = game.direct(directive)
    return game


def gained(game, play, colour, player="Rushton"):
    """How many more a Player has after a Play than if the rule were not there."""
    with_it, without = (each.play(play).state.players[player].tokens for each in (game, game.direct("@repeal 5.1")))
    return with_it[colour] - without[colour]


def station(game, player):
    return game.state.pieces[player].place.station


@pytest.mark.parametrize("example", examples(), ids=lambda each: each.title)
def test_it_is_in_the_manual_and_has_a_test(example):
    page = fold_space((ROOT / "docs" / "rule-language.md").read_text(encoding="utf-8"))
    assert f'"{example.title}": {example.text}' in page
    assert "test_" + example.title.lower().replace(" ", "_").replace("-", "_") in globals()


def test_end_of_the_line():
    game = under("End of the Line", "@set Rushton at South Wimbledon")
    assert gained(game, "Rushton : [LV+1] Morden", "Go") == 1
    assert gained(game, "Rushton : [LV+1] Colliers Wood", "Go") == 0


def test_toll_bridge():
    game = under("Toll Bridge", "@set Rushton at London Bridge (NT)")
    assert gained(game, "Rushton : [LV+1] Bank (NT)", "Bu") == -1
    assert gained(game, "Rushton : [LV+1] Borough", "Bu") == 0


def test_no_loitering():
    assert under("No Loitering").check("Rushton : Pass").problems[0].rule == "5.1"
    assert under("No Loitering").check("Rushton : Timeout")
    assert under("No Loitering", "@set Rushton at Morden").check("Rushton : Pass")


def test_millionaire():
    assert under("Millionaire", "@set Cryer tokens 10 Gold").play("Rushton : Pass").state.winners == ("Cryer",)
    assert not under("Millionaire", "@set Cryer tokens 9 Gold").play("Rushton : Pass").is_over


def test_welfare():
    game = under(
        "Welfare", *(f"@set {name} tokens {n} Bronze" for name, n in (("Rushton", 3), ("Garden", 1), ("Cryer", 1)))
    )
    assert [gained(game, "Rushton : Pass", "Br", name) for name in ("Rushton", "Garden", "Cryer")] == [0, 1, 1]


def test_off_peak():
    game = under("Off-Peak", "@set Rushton tokens 1 Green")
    assert game.check("Rushton : Pass [Blocking Tooting Broadway]")
    assert not game.direct("@set Rushton at Clapham North").check("Rushton : Pass [Blocking Clapham Common]")


def test_tripping():
    game = under("Tripping", "@set Garden at Tooting Broadway")
    assert game.play("Rushton : [LV+1] Tooting Broadway [Trip Garden]").to_play == "Cryer"
    assert not game.check("Rushton : [LV+1] Tooting Broadway [Trip Cryer]")


def test_body_swap():
    game = under("Body Swap", "@set Cryer at Oval").play("Rushton : Pass [Swap Cryer]")
    assert (station(game, "Rushton"), station(game, "Cryer")) == ("Oval", "Tooting Bec")
    assert not game.play("Garden : Pass").play("Cryer : Pass").check("Rushton : Pass [Swap Garden]")


def test_fruit_machine():
    game, seen = under("Fruit Machine"), set()
    had = game.play("Rushton : Pass").state.players["Rushton"].tokens
    for seed in range(20):
        after = game.play("Rushton : Pass [Gamble]", random.Random(seed))
        has = after.state.players["Rushton"].tokens
        seen.add(("@roll 6" in after.record(), has["Go"] - had["Go"], has["Bu"] - had["Bu"]))
    assert seen == {(True, 1, 0), (False, 0, -1)}


def test_flood():
    game = under("Flood").play("Rushton : Pass [Flood Clapham South]")
    assert not game.check("Garden : [LV+2] Clapham Common")
    later = game.play("Garden : Pass").play("Cryer : Pass").play("Rushton : Pass")
    assert later.check("Garden : [LV+2] Clapham Common")


def test_season_ticket():
    game = under("Season Ticket", "@set Rushton tokens 2 Bronze")
    assert game.play("Rushton : Pass [Purchasing Season Ticket]").state.players["Rushton"].tokens["Bu"] == 1
    assert gained(game, "Rushton : Pass", "Bu") == 0


def test_sightseeing():
    game = under("Sightseeing")
    legs = [("Clapham North", "Stockwell"), ("Oval", "Stockwell"), ("Borough", "Elephant & Castle")]
    legs += [("Old Street", "Moorgate"), ("London Bridge", "Bank"), ("Charing Cross", "Embankment")]
    for start, end in legs:
        assert not game.is_over
        for line in ("turn Rushton", f"Rushton at {start} (NT)", "Rushton lv 1"):
            game = game.direct(f"@set {line}")
        game = game.play(f"Rushton : {end} (NT)")
    assert game.state.winners == ("Rushton",)
