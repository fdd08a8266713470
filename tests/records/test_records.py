"""Directives, fragments and audits."""

import pytest
from support import BALHAM, EXAMPLES, TWO, game, record, verdict

import nomic


def test_without_players_the_order_is_that_of_first_appearance():
    played = game("Garden : [Home: Oval] Oval | Rushton : [Home: Epping] Epping | @join Cryer")
    assert list(played.state.players) == ["Garden", "Rushton", "Cryer", "Drone"]
    assert played.at_turn(1).to_play == "Rushton"
    assert nomic.loads(played.at_turn(1).record()).state == played.at_turn(1).state


def test_a_player_who_is_only_set_up_is_seated_after_those_who_play():
    assert game("@set Garden at Oval | @set Rushton at Epping | Rushton : Pass").to_play == "Garden"


def test_an_implied_player_may_resign_and_join_again():
    played = game(
        "A : [Home: Bank] Bank (CN) | B : [Home: Oval] Oval | C : [Home: Epping] Epping | @resign B | @join B"
    )
    assert played.players == ("A", "C", "B", "Drone")


def test_a_comment_declares_no_home():
    assert verdict("A : Bank (CN) { I said [Home: Oval] } | B : Oval").outcome == "well-formed"


def test_a_fragment_is_checked_for_form_and_has_no_position():
    result = nomic.replay("Rushton : [LV+2] Bank (NT) [Black Token on Moorgate]\n    { Note: a Sinkhole }\n")
    assert (result.verdict.outcome, result.rulings[0].notes) == ("well-formed", ("a Sinkhole",))
    with pytest.raises(nomic.Refusal, match="fragment"):
        result.game.gsd()


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        (f"@edition 4 | {TWO}", 1, "edition 4"),
        (f"@variants short-gaem | {TWO}", 1, "short-game"),
        (f"{BALHAM} | @time Tue 1000", 5, "before the first Play"),
        (f"{BALHAM} | @variants short-game", 5, "before the first Play"),
        (f"@set Rushton lv 1 | {TWO}", 2, "before the first Play"),
        (f"{TWO} | {TWO}", 2, "already"),
        (f"{TWO} | @sett mc open", 2, "@set mc open"),
        (f"{TWO} | @set Rushton at Oval towards Bank Street", 2, "No Station"),
        (f"{TWO} | @set Rushton at Oval towards Epping", 2, "neither way"),
        (f"{TWO} | @set Rushton lv many", 2, "whole number"),
        (f"{TWO} | @by Nobody", 2, "No Player"),
        (f"{TWO} | @mentors Rushton", 2, "San Francisco"),
        (f"{TWO} | hello", 2, "not part of a Play"),
        ("# nothing", None, "no Players"),
    ],
)
def test_a_bad_directive_is_unreadable_on_its_own_line(text, line, said):
    ruling = verdict(text)
    problem = ruling.problems[0]
    assert (ruling.outcome, problem.line) == ("unreadable", line)
    assert said in f"{problem.message} {problem.hint}"


def test_variants_go_by_id_or_name_anywhere_in_the_header():
    assert game(TWO, "@variants The Short Game, baker street").variants == ("baker-street", "short-game")


def test_a_directive_may_have_a_comment():
    played = game("@game Game #10  # the tenth", TWO, "@set Rushton lv 8   # also: charge, points")
    assert (played.title, played.state.players["Rushton"].lv) == ("Game #10", 8)


def test_towards_leaves_both_arms_of_a_fork_open_and_may_name_a_far_station():
    start = game(BALHAM, "@set Rushton at Euston (NT) towards Morden")
    assert {move.destination for move in start.legal_moves()} == {"Warren Street", "King's Cross St. Pancras", None}


def test_allow_lets_a_lost_action_stand_but_wins_nothing():
    played = game(BALHAM, "@set mc open | @allow | Rushton : Mornington Crescent [Straddling] [Juggling]")
    assert (played.turns[-1].outcome, played.turns[-1].allowed, played.winners) == ("legal", True, ())
    assert played.describe()["pieces"]["Rushton"]["station"] == "Mornington Crescent"
    assert not played.check("Garden : Oval")


def test_an_allowed_play_that_is_legal_takes_full_effect():
    assert game(BALHAM, "@allow | Rushton : [LV+1] Clapham Common").state.players["Rushton"].lv == 2


def test_an_allowed_move_must_be_readable():
    assert verdict(BALHAM, "@allow | Rushton : Nowhere").outcome == "unreadable"


def test_an_audit_passes_the_turn_on_and_says_what_could_be_buzzed():
    plays = "Rushton : Oval | Garden : Pass | Garden : Pass | Rushton : Clapham South | @set mc ajar | Garden : Pass"
    audit = nomic.replay(record(BALHAM, plays), keep_going=True)
    assert [(v.number, v.outcome, v.buzzable) for v in audit.rulings] == [
        (1, "illegal", False),
        (2, "legal", None),
        (3, "illegal", True),
        (4, "legal", None),
        (0, "unreadable", None),
        (5, "legal", None),
    ]
    assert (audit.verdict.line, audit.game.describe()["time"]) == (5, "Mon 0930")


@pytest.mark.parametrize("players", ["@players Rushton, rushton", "@set players Rushton, rushton"])
def test_an_audit_with_no_players_judges_no_play(players):
    assert not any(nomic.replay(record(players, "Rushton : [Home: Oval] Oval"), keep_going=True).rulings)


def test_a_play_gives_a_new_game_and_a_refused_one_changes_nothing():
    start = game(BALHAM)
    text, state = start.record(), start.state
    with pytest.raises(nomic.Refusal, match=r"illegal under rule 1\.5\.0"):
        start.play("Rushton : [LV+1] Oval")
    assert start.play("Rushton : Clapham South").state != state
    assert (start.record(), start.state) == (text, game(BALHAM).state)
    with pytest.raises(TypeError):
        state.players["Rushton"] = None


# The table's first game is only a set-up.
GAMES = sorted(
    path for path in EXAMPLES.rglob("*.mn") if path.name != "first-table.mn" and path.parent.name != "season"
)


@pytest.mark.parametrize("path", GAMES, ids=lambda path: path.name)
def test_every_example_replays(path):
    played = nomic.load(path)
    assert len(played.turns) >= 4
    assert played.at_turn(2).turns == played.turns[:2]


def test_the_first_game_ends_in_a_win():
    played = nomic.load(EXAMPLES / "first-game.mn")
    assert (played.winners, len(played.turns), played.to_play) == (("Garden",), 22, None)
    assert played.legal_moves() == []
