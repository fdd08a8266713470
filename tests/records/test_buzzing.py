"""Section 1.16: Buzzes, rulings and struck Turns."""

from datetime import UTC, datetime
from random import Random

import pytest
from support import PLAIN, game, record, verdict

import nomic
from nomic.bots import BOTS
from nomic.game.page import replay_page
from nomic.lounge.doors import door_to
from nomic.records.undo import without_last
from nomic.speaker.news import what_next
from nomic.speaker.writers import SPEAKER

TWO = "@players Rushton, Garden | Rushton : [Home: Balham] Balham | Garden : [Home: Epping] Epping"
FOUR = f"{TWO} | Rushton : [LV+1] Tooting Bec | Garden : [LV+1] Theydon Bois"
BUZZ = "@buzz Garden 3: too slow"
STRIKE = f"{BUZZ} | @ruling illegal"


@pytest.mark.parametrize(
    ("rest", "rule"),
    [
        (f"{BUZZ} | Rushton : Pass", "1.16.1"),
        (f"{BUZZ} | @allow | Rushton : Pass", "1.16.1"),
        (f"{BUZZ} | @buzz Rushton 4: so there", "1.16.1"),
        ("@ruling illegal", "1.16.1"),
        ("@buzz Rushton 3: mine", "1.16.2"),
        ("@buzz Garden 5: not yet", "1.16.2"),
        ("Rushton : Pass | @buzz Garden 1: late", "1.16.2"),
    ],
)
def test_refusals(rest, rule):
    assert verdict(FOUR, rest).problems[0].rule == rule


def test_a_pending_buzz_shows_reads_back_and_leaves_nothing_to_play():
    waiting = game(FOUR).direct("@buzz Garden 1: " + "see Rushton: he@home, 50% {sic} " * 6)
    assert waiting.describe()["buzz"]["turn"] == 1
    assert "Garden has Buzzed Turn 1" in what_next(waiting)
    assert not waiting.legal_moves() + waiting.every_move() + waiting.actions() + waiting.legal_actions()
    assert waiting.winning_play() is None
    for form in ("plain", "markdown", "bbcode"):
        back = nomic.loads(waiting.gsd(form=form))
        assert back.state == waiting.state
    assert back.direct("@ruling legal").state == game(FOUR).state
    with pytest.raises(nomic.Refusal, match="cannot be struck"):
        back.direct("@ruling illegal")


@pytest.mark.parametrize("third", ["[LV+1] Tooting Bec", "Upminster", "Nowhere [["])
def test_struck_turns_never_happened(third):
    text = record(TWO, f"Rushton : {third} | @set Garden lv 2 | Garden : Pass", STRIKE, "Rushton : Pass")
    result, plain = nomic.replay(text), game(TWO, "@set Garden lv 2 | Rushton : Pass")
    assert result.verdict
    assert result.game.state == plain.state
    assert [turn.number for turn in result.game.turns] == [1, 2, 3]
    assert [step.verdict.number for step in result.steps if step.kind == "struck"] == [3, 4]
    assert [each.state for each in result.game.history()] == [each.state for each in plain.history()]
    assert result.game.at_turn(2).state == plain.at_turn(2).state
    assert nomic.loads(result.game.at_turn(2).record()).state == plain.at_turn(2).state
    assert "Turn 4: never happened" in replay_page(result)


def test_the_library_agrees_with_the_record():
    struck = game(FOUR).direct(BUZZ).direct("@ruling illegal")
    assert struck == game(FOUR, STRIKE)
    assert struck.direct("@buzz Rushton 2: too").direct("@ruling illegal").state == struck.at_turn(1).state


def test_ruling_an_illegal_play_legal_allows_it():
    plays = "Rushton : Oval | Garden : Pass | Rushton : [LV+1] Stockwell"
    assert verdict(TWO, plays, BUZZ).number == 3
    ruled = game(TWO, plays, BUZZ, "@ruling legal")
    assert ruled.state == game(TWO, "@allow", plays).state
    assert ruled.turns[2].allowed
    assert ruled.at_turn(3).state == game(TWO, "@allow | Rushton : Oval").state


def test_an_illegal_play_that_no_ruling_reaches_stops_the_record():
    result = nomic.replay(record(TWO, "Rushton : Oval | Garden : Pass | @buzz Rushton 4: no | @ruling illegal"))
    assert result.verdict.number == 3
    assert result.game.state == game(TWO).state


def test_a_winning_turn_can_be_struck():
    near = f"{TWO} | @set mc open | @set Rushton at Euston (NT) towards Mornington Crescent | @set Rushton lv 1"
    won = game(near, "Rushton : Mornington Crescent")
    assert won.winners
    assert won.direct(BUZZ).direct("@ruling illegal").state == game(near).state


def test_a_directive_that_can_no_longer_stand_lapses():
    start = "@players Rushton, Garden, Cryer | @set Rushton at Oval | @set Garden at Epping"
    plays = "Rushton : [Claiming Drone Stick] Pass | @set turn Drone | @buzz Garden 1 | @ruling illegal"
    result = nomic.replay(record(start, plays))
    assert result.game.state == game(start).state
    assert "lapses" in result.steps[-1].verdict.remarks[0]


def test_the_timeout_clock_starts_again_at_the_ruling():
    waiting = game(TWO, "@posted 1999-03-01 10:00 | Rushton : Pass", BUZZ)
    assert waiting.deadline is None
    ruled = waiting.direct("@posted 1999-03-15 10:00").direct("@ruling legal")
    assert ruled.deadline == game(TWO, "@posted 1999-03-15 10:00 | Rushton : Pass").deadline


def test_a_stopped_record_takes_both_directives(tmp_path):
    path = tmp_path / "g.mn"
    path.write_text(record(TWO, "Rushton : Oval | Garden : Pass"))
    for directive in (BUZZ, "@ruling illegal"):
        with door_to(path, datetime(1999, 3, 1, tzinfo=UTC)) as door:
            assert door.submit(directive, SPEAKER).is_taken
    assert nomic.load(path).state == game(TWO).state
    with pytest.raises(nomic.Refusal, match="cannot be taken back"):
        without_last(path.read_text(), tmp_path, only_plays=True)


@pytest.mark.parametrize("variant", ["trainblock", "infrastructure"])
def test_other_games_have_no_buzzing(variant):
    with pytest.raises(nomic.Refusal, match="has no Buzzing"):
        nomic.new_game(variants=[variant], make_up=True).direct(BUZZ)


@pytest.mark.parametrize("name", BOTS)
def test_bots_wait_for_the_ruling(name):
    assert not BOTS[name](game(FOUR, BUZZ), "Rushton", Random(1))


def test_a_side_line_has_its_own_buzzes():
    aside = "@instead | Garden : Pass | @buzz Rushton 4: why | @ruling illegal | Garden : Pass | @end"
    result = nomic.replay(record(FOUR, aside))
    assert result.verdict
    assert result.game.state == game(FOUR).state
    assert [step.kind for step in result.steps[-1].variations[0]] == ["struck", "directive", "directive", "play"]


def test_a_buzz_in_a_side_line_spares_no_illegal_play_above_it():
    aside = "@instead | Rushton : Pass | @buzz Garden 3: why | @ruling illegal | @end"
    assert verdict(TWO, "Rushton : Oval", aside).number == 3


def test_a_plugin_keeps_its_own_directive_of_the_same_name(install):
    install(
        "odd",
        PLAIN
        + "@directive('buzz {player} to {number}')\ndef buzz(table, player, number): table.update(player, lv=number)",
    )
    buzzed = game("@variants odd", FOUR).direct("@buzz Garden to 3")
    assert buzzed.state.players["Garden"].lv == 3
    assert buzzed.describe()["buzz"] is None


def test_the_command_takes_both_directives_past_an_illegal_play(run, tmp_path):
    (tmp_path / "g.mn").write_text(record(TWO, "Rushton : Oval | Garden : Pass"))
    assert "play waits for the ruling" in run("direct", "g.mn", BUZZ).out
    assert "Rushton is to play" in run("direct", "g.mn", "@ruling illegal").out
    assert "Turn 4  struck  Garden : Pass" in run("replay", "g.mn").out
    assert '"kind": "struck"' in run("replay", "g.mn", "--json").out


def test_a_proposal_and_its_votes_outlast_a_struck_turn():
    business = (
        '@posted 1999-03-01 10:00 | @propose Garden "Cheaper": amend opening-mc.cost = 2 Go'
        " | @posted 1999-03-02 10:00 | @vote 1 Rushton FOR"
    )
    struck = game(FOUR, business, STRIKE)
    assert struck.describe()["proposals"] == game(TWO, business).describe()["proposals"] != {}
