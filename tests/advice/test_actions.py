"""`nomic actions`, the domains behind it, and what `moves` points out."""

import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from support import BALHAM, EXAMPLES, TWO, game, record

import nomic
from nomic.bots import with_posting_time
from nomic.game.highlights import termini_to_run

PREY = f"{BALHAM} | @set Garden at Clapham South | @set Garden tokens 1 Go 2 Bk | @set Rushton tokens 3 Re 2 Bk"
SHUNT = "Rushton : Clapham South"
RECORDS = [EXAMPLES / "first-game.mn", *sorted((EXAMPLES / "variants").glob("*.mn"))]


def by_id(position, after="", closed=False):
    return {action.id: action for action in position.actions(after, closed=closed)}


def forms(position, after, id):
    return [option.play[option.play.rindex("[") :] for option in position.legal_actions(after, [id])]


@settings(max_examples=8)
@given(st.sampled_from(RECORDS), st.integers(0, 20))
def test_every_listed_action_has_a_legal_play_or_a_lack(path, turn):
    whole = nomic.load(path)
    position = with_posting_time(whole.at_turn(min(turn, len(whole.turns) - 1)))
    actions = position.actions(closed=True)
    assert bool(actions) == bool(position.action_ids())
    for action in actions:
        assert position.check(action.play) if action.play else action.lacks.message, action
        if action.needs_move:
            assert all(map(position.check, action.fillings[:5])), action


def test_a_newcomer_sees_that_a_shunt_would_steal_the_gold():
    shunt = by_id(game(PREY))["shunting"]
    assert (shunt.needs_move, shunt.rule) == (True, "1.10.1")
    assert game(PREY).play(shunt.play).state.players["Rushton"].tokens["Go"] == 1


def test_every_legal_choice_is_offered_but_a_search_sees_few():
    taken = {form.partition(", taking ")[2] for form in forms(game(PREY), SHUNT, "shunting")}
    assert taken == {"", "Black]", "Gold]"}
    assert not any("Black" in option.play for option in game(PREY).legal_actions(SHUNT, ["shunting"], every=False))


def test_rebounds_are_offered_with_and_without_loot():
    found = forms(game("@variants chalk-farm-84", PREY), SHUNT, "shunting")
    assert "[Shunting Garden to Clapham South (NT), rebounding to Balham (NT)]" in found
    assert "[Shunting Garden to Clapham South (NT), rebounding to Balham (NT), taking Black]" in found


def test_gifts_come_in_any_small_amount_and_stacking_on_the_stacks_there_are():
    position = game(PREY, "@set stack Epping Bu")
    gifts = forms(position, "Rushton : Pass", "giving-tokens")
    assert {"[Giving 1 Red Token to Garden]", "[Giving 3 Red Tokens to Garden]"} <= set(gifts)
    assert "[Giving 4 Red Tokens to Garden]" not in gifts
    assert "[Line Change, stacking on Epping]" in forms(position, "", "line-change")


def test_after_the_move_only_what_may_follow_is_open_and_the_rest_say_why():
    actions = by_id(game(BALHAM), "Clapham South", closed=True)
    assert actions["lv-up"].lacks.rule == "1.3.a"
    assert "not a Terminus" in actions["token-running"].lacks.message
    assert actions["applauding"].play.play.startswith("Rushton : Clapham South [")


def test_a_house_action_is_listed_with_every_value_of_its_slot():
    action = by_id(game(BALHAM, "@amend waving.phrase = Waving at {station}"))["waving"]
    assert len(action.fillings) == len(game(BALHAM).state.board.stations)
    assert action.summary


def test_the_command(run):
    Path("game.mn").write_text(record(PREY), encoding="utf-8")
    listed = json.loads(run("actions", "game.mn", "--json").out)["actions"]
    assert all(game(PREY).check(action["play"]) for action in listed)
    assert "taking Gold]" in run("actions", "game.mn").out
    assert "Not open" in run("actions", "game.mn", "--all").out
    assert run("actions", "game.mn", "--after", "[LV+9]").status == 1


def test_another_game_has_no_actions(run):
    Path("game.mn").write_text("@variants trainblock\n", encoding="utf-8")
    assert "no Actions" in run("actions", "game.mn").out


def test_moves_points_out_a_shunt_a_run_and_a_win_in_lines_that_can_be_posted(run):
    text = record(PREY, "@set Rushton lv 2")
    Path("game.mn").write_text(text, encoding="utf-8")
    lines = run("moves", "game.mn").out.splitlines()[:-1]
    assert any("Clapham South" in line and "allows Shunting" in line for line in lines)
    assert any("Morden" in line and "allows Token Running" in line for line in lines)
    assert all(nomic.loads(text).check(line) for line in lines)
    text = record(TWO, "@set Rushton at Camden Town | @set Rushton tokens 3 Go")
    Path("game.mn").write_text(text, encoding="utf-8")
    (win,) = [line for line in run("moves", "game.mn").out.splitlines() if "WINS" in line]
    assert nomic.loads(text).play(win).winners == ("Rushton",)


def test_the_aim_follows_the_rules_in_force():
    assert "3 Gold" in game(TWO).aim
    assert "25 Gold" in game("@variants long-game", TWO).aim
    assert "2 Blue" in game(TWO, "@amend opening-mc.cost = 2 Bu").aim
    assert "no legal move" in game("@variants trainblock").aim


def test_a_terminus_that_has_been_run_is_no_longer_worth_running():
    position = game(TWO, "Rushton : [Home: Morden] Morden [Token Running]")
    assert "Morden" not in dict(termini_to_run(position, "Rushton"))
    assert "Morden" in dict(termini_to_run(position, "Garden"))


def test_an_option_has_its_play_as_values():
    options = game(PREY).legal_actions("[lv + 1] [LINE CHANGE] Tooting Broadway", ["applauding"])
    option = next(each for each in options if each.parsed.after[0]["player"] == "Garden")
    assert (option.lv, option.spent, option.added) == (2, {"Bk": 1}, ("[Applauding Garden]",))
    assert option.unsigned == "[LV+1] [Line Change] Tooting Broadway [Applauding Garden]"
