"""Rule 0.8.a. 4 January 2027 is a Monday."""

from datetime import UTC, datetime

import pytest

import nomic
from nomic.speaker.door import Door
from nomic.speaker.writers import SPEAKER, Writer

GARDENS = "Garden : [Home: Morden] Morden"
CHEAPER = '"Cheaper": amend opening-mc.cost = 2 Go'


def day(number, hour=0):
    return datetime(2027, 1, number, hour, tzinfo=UTC)


def at(number, hour=0):
    return f"@posted {day(number, hour).isoformat()}"


def game_of(*lines, head="@edition 3"):
    """Garden's 36 hours run from the start of Monday. Every position must read back from its GSD."""
    game = nomic.loads(
        "\n".join([head, "@players Rushton, Garden, Cryer", at(4), "Rushton : [Home: Oval] Oval", *lines])
    )
    assert nomic.loads(game.gsd()).state == game.state
    return game


def broken_by(game, play):
    return [problem.rule for problem in game.check(play).problems]


@pytest.mark.parametrize("head", ["", "@edition 2", "@edition 3"])
def test_a_pause_stops_the_turns_clock(head):
    paused = game_of(at(4, 12), "@pause", head=head)
    assert paused.deadline is None
    assert paused.describe()["paused"]
    assert broken_by(paused.posted(day(20)), "Garden : Timeout") == ["0.8.a"]
    game = game_of(at(4, 12), "@pause", at(6), "@pause", at(11), "@resume", "@resume", head=head)
    assert game.deadline == day(12)
    assert broken_by(game.posted(day(11, 23)), "Garden : Timeout") == ["1.3.5"]
    assert game.posted(day(12)).check("Garden : Timeout")


def test_a_play_in_a_pause_leaves_the_next_player_all_their_hours():
    assert game_of("@pause", at(6), GARDENS, at(11), "@resume").deadline == day(12, 12)


def test_a_pause_moves_the_close_of_votes():
    made = (at(4), f"@propose Cryer {CHEAPER}", f"@emergency Cryer {CHEAPER}", at(4, 12), "@pause", at(20))
    paused = game_of(*made, "@vote 1 Garden FOR")
    assert not paused.due_proposals(day(20))
    assert not Door.of(paused, day(20)).submit("@count 1", SPEAKER).is_taken
    assert Door.of(paused, day(20)).submit("@vote 1 Rushton FOR", Writer(("Rushton",))).is_taken
    proposals = game_of(*made, "@resume").describe()["proposals"]
    assert [each["closes"] for each in proposals.values()] == ["2027-01-30T00:00Z", "2027-01-20T12:00Z"]


def test_a_proposal_made_in_a_pause_has_its_whole_time_afterwards():
    game = game_of("@pause", at(6), f"@emergency Cryer {CHEAPER}", at(11), "@resume")
    assert game.describe()["proposals"]["E1"]["closes"] == "2027-01-12T00:00Z"


def test_an_absence_stops_only_that_players_clock():
    assert game_of(at(4, 12), "@away Cryer until 2027-01-11").deadline == day(5, 12)
    game = game_of(at(4, 12), "@away Garden until 2027-01-11")
    assert game.deadline == day(12)
    assert game.describe()["players"]["Garden"]["away_until"] == "2027-01-11T00:00Z"
    assert broken_by(game.posted(day(8)), "Garden : Timeout") == ["0.8.a"]
    assert broken_by(game.posted(day(11, 23)), "Garden : Timeout") == ["1.3.5"]
    assert game.posted(day(12)).check("Garden : Timeout")


def test_an_absence_ends_by_playing_or_coming_back():
    away = (at(4, 12), "@away Garden until 2027-01-20", at(6))
    assert game_of(*away, GARDENS).describe()["players"]["Garden"]["away_until"] is None
    assert game_of(*away, "@back Garden", "@back Garden", "@back Cryer").deadline == day(7)


def test_a_pause_within_an_absence_is_not_counted_twice():
    assert game_of("@away Garden until 2027-01-11", at(5), "@pause", at(7), "@resume").deadline == day(12, 12)


@pytest.mark.parametrize("words", ["Garden until 2027-01-26", "Cryer until 2027-01-05", "Drone until 2027-01-20"])
def test_an_absence_has_limits(words):
    door = Door.of(game_of("@away Garden until 2027-01-25"), day(10))
    assert door.submit(f"@away {words}", SPEAKER).verdict.problems[0].rule == "0.8.a"


@pytest.mark.parametrize("words", ["10 January", "Sunday the 10th of Jan", "January 10", "10 January 2027"])
def test_the_year_may_be_left_out(words):
    game = game_of("@posted 2026-12-30", f"@away Cryer until {words}")
    assert game.describe()["players"]["Cryer"]["away_until"] == "2027-01-10T00:00Z"


def test_who_may_stop_a_clock():
    door, garden = Door.of(game_of(), day(5)), Writer(("Garden",))
    for barred in ("@pause", "@resume", "@away Cryer until 2027-01-10", "@back Cryer"):
        assert door.submit(barred, garden).is_barred
    assert door.submit("@away Garden until 2027-01-11", garden).is_taken
    assert door.game().deadline == day(11, 12)


def test_free_for_all_honours_them():
    head = "@edition 3\n@variants free-for-all"
    assert not Door.of(game_of("@pause", head=head), day(25)).submit("@force Rushton", SPEAKER).is_taken
    assert game_of("@pause", at(11), "@resume", head=head).deadline == game_of(head=head).deadline + (day(11) - day(4))
    assert game_of("@away Garden until 2027-01-25", at(20), "@force Rushton", head=head).to_play == "Cryer"
    forced = game_of(at(18), "@force Rushton", "@away Garden until 2027-01-29", head=head)
    assert forced.deadline > day(29)
    assert broken_by(forced.posted(day(28)).direct("@by Rushton"), GARDENS) == ["0.8.a"]
