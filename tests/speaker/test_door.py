"""The one door: clocks, votes, who may write, and undoing."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
from support import BALHAM, game, record

import nomic
from nomic.speaker.door import Door
from nomic.speaker.stamps import Sent
from nomic.speaker.writers import SPEAKER, Writer

NOW = datetime(1999, 9, 28, 9, tzinfo=UTC)
FULL_TIME = NOW + timedelta(hours=36)
THREE = "@players Rushton, Garden, Cryer | @set Rushton at Oval | @set Garden at Bank (CN) | @set Cryer at Morden"
STALE = f"{THREE} | @posted 1999-09-14T09:00Z | Rushton : Pass"
CHEAPER = '@propose Cryer "Cheaper": amend opening-mc.cost = 2 Go'
RUSHTON, GARDEN, CRYER = (Writer((name,)) for name in ("Rushton", "Garden", "Cryer"))


def door_at(*parts, now=NOW):
    return Door.of(game(*parts), now)


def saved(door):
    """The game as it reads back."""
    read = nomic.loads(door.text(), door.folder)
    assert read.state == door.game().state
    return read


def proposal(door, number="1"):
    return saved(door).describe()["proposals"][number]


@pytest.mark.parametrize("edition", [1, 2, 3])
@pytest.mark.parametrize("directive", ["@resign Garden", "@inactive Garden", "@set turn Cryer"])
def test_a_turn_that_comes_by_a_directive_has_its_full_time(edition, directive):
    door = door_at(f"@edition {edition}", STALE)
    assert door.submit(directive, SPEAKER).is_taken
    assert (saved(door).to_play, saved(door).deadline) == ("Cryer", FULL_TIME)
    assert door.submit("Cryer : Timeout", RUSHTON).verdict.problems[0].rule == "1.3.5"
    assert nomic.loads(saved(door).gsd()).deadline == FULL_TIME


def test_only_edition_3_restarts_the_hours_by_itself():
    lines = f"{STALE} | @posted 1999-09-28T09:00Z | @resign Garden"
    assert game("@edition 2", lines).deadline < NOW
    assert game("@edition 3", lines).deadline == FULL_TIME
    assert game("@edition 2", lines.replace("@resign", "@edition 3 | @resign")).deadline == FULL_TIME


def test_a_directive_that_leaves_the_turn_where_it_is_gives_no_more_time():
    door = door_at("@edition 3", STALE)
    door.submit("@join Trellis", SPEAKER)
    assert door.submit("Garden : Timeout", CRYER).is_taken


def test_the_first_turn_has_a_deadline(run):
    run("new", "game.mn", "Rushton", "Garden")
    deadline = nomic.load("game.mn").deadline
    assert deadline > datetime.now(UTC)
    assert run("post", "game.mn", "Rushton : Timeout").status == 1
    assert run("post", "game.mn", "Rushton : Timeout", "--posted", deadline.isoformat()).status == 0


def test_a_timeout_where_nobody_kept_time_starts_the_clock():
    door = door_at(THREE)
    assert door.submit("Rushton : Timeout", GARDEN).is_barred
    assert Door.of(saved(door), FULL_TIME).submit("Rushton : Timeout", GARDEN).is_taken


@pytest.mark.parametrize("days", [-13, -1, 5])
def test_a_date_costs_the_next_player_no_time(days):
    door = door_at(STALE)
    assert door.submit("Garden : Pass", GARDEN, Sent(NOW + timedelta(days=days))).is_taken
    assert not door.submit("Cryer : Timeout", GARDEN, Sent(NOW + timedelta(days=9))).is_taken
    assert saved(door).deadline == FULL_TIME


def test_a_mail_servers_times_are_believed():
    door = door_at(STALE)
    door.submit("Garden : Pass", GARDEN, Sent(NOW - timedelta(days=13), is_sure=True))
    assert door.submit("Cryer : Timeout", GARDEN, Sent(NOW - timedelta(days=1), is_sure=True)).is_taken
    assert saved(door).deadline == FULL_TIME


@pytest.mark.parametrize("edition", [2, 3])
@pytest.mark.parametrize("writer", [SPEAKER, GARDEN])
def test_a_late_vote_is_turned_away(edition, writer):
    door = door_at(f"@edition {edition}", THREE, "@posted 1999-09-14T09:00Z", CHEAPER)
    assert door.submit("@vote 1 Garden FOR", writer).verdict.problems[0].rule == "0.6.a"
    assert door.submit("@vote 1 Garden FOR", writer, Sent(NOW - timedelta(days=10))).is_taken


@pytest.mark.parametrize("writer", [SPEAKER, CRYER])
def test_a_proposal_has_a_time_of_its_own_and_is_made_once(writer):
    door = door_at(THREE)
    assert [door.submit(CHEAPER, writer).is_taken for _ in range(2)] == [True, False]
    assert proposal(door)["closes"] == "1999-10-07T12:00Z"


@pytest.mark.parametrize(
    "text",
    [
        "Rushton : Pass",
        CHEAPER,
        "@resign Cryer",
        "@inactive Rushton",
        "@set Garden lv 3",
        "@allow",
        "@count 1",
        "@buzz Cryer 1: no",
    ],
)
def test_nobody_acts_in_anothers_name(text):
    door = door_at(THREE)
    assert door.submit(text, GARDEN).is_barred
    assert door.text() == record(THREE)


@pytest.mark.parametrize(
    "text",
    ["Rushton : Pass { Note: /at/SECRET\n  LINK/ }", "@game SECRETLINK", '@propose Rushton "SECRETLINK": adopt tithe'],
)
def test_no_secret_reaches_the_record_or_the_refusal(text):
    door = Door(record(THREE), None, NOW, secrets={"SECRETLINK"})
    verdict = door.submit(text, SPEAKER).verdict
    assert (bool(verdict), "SECRET" in repr(verdict), door.text()) == (False, False, record(THREE))


BOTS = ("Ann", "Bob", "Cat")
WITH_BOTS = "@players Rushton, Garden, Cryer, Ann, Bob, Cat"


def test_bots_do_not_close_an_emergency():
    door = door_at("@edition 2", WITH_BOTS)
    door.submit(CHEAPER.replace("propose", "emergency"), CRYER)
    door.submit("@vote E1 Garden FOR", GARDEN)
    door.tend(BOTS)
    assert proposal(door, "E1")["votes"] == {"Garden": "FOR"}
    door.submit("@vote E1 Rushton FOR", RUSHTON)
    door.tend(BOTS)
    assert proposal(door, "E1")["status"] == "passed"


@pytest.mark.parametrize(("voters", "status"), [([CRYER], "failed"), ([CRYER, GARDEN], "passed")])
def test_bots_neither_make_nor_break_a_quorum(voters, status):
    door = door_at(WITH_BOTS)
    door.submit(CHEAPER, CRYER)
    for voter in voters:
        door.submit(f"@vote 1 {voter.names[0]} FOR", voter)
    door.tend(BOTS)
    assert proposal(door)["status"] == "open"
    later = Door.of(saved(door), NOW + timedelta(days=20))
    later.tend(BOTS)
    assert proposal(later)["status"] == status


def test_undo_takes_back_the_last_thing_done_and_gives_the_turn_its_time():
    door = door_at("@edition 2", STALE)
    door.submit("@resign Garden", GARDEN)
    door.submit("@address Cryer cryer@example.org", SPEAKER)
    assert [each.entry.text for each in door.undo()] == ["@resign Garden"]
    after = saved(door)
    assert (after.to_play, len(after.turns), after.deadline, list(after.addresses)) == (
        "Garden",
        1,
        FULL_TIME,
        ["Cryer"],
    )


def test_undo_goes_back_past_what_bots_did():
    door = door_at(THREE, "Rushton : Pass | Garden : Pass | Cryer : Pass")
    assert [each.entry.text[:3] for each in door.undo(["Garden", "Cryer"])] == ["Cry", "Gar", "Rus"]
    assert door.text() == record(THREE)
    with pytest.raises(nomic.Refusal, match="nothing to take back"):
        door.undo()


def test_a_house_rule_file_cannot_change_the_past_in_silence(run):
    Path("house.toml").write_text('[knip]\ncost = "1 Go"\n')
    Path("by-hand.mn").write_text(record("@edition 3", BALHAM, "@ruleset house.toml  # ours"))
    Path("old.mn").write_text(record(BALHAM))
    run("post", "by-hand.mn", "Rushton : Pass")
    run("direct", "old.mn", "@ruleset house.toml")
    run("new", "new.mn", "A", "B", "--with", "@ruleset house.toml")
    Path("house.toml").write_bytes(b'# Only a remark.\r\n[knip]\r\ncost="1 Go"\r\n')
    assert [run("state", file).status for file in ("by-hand.mn", "old.mn", "new.mn")] == [0, 0, 0]
    Path("house.toml").write_text('[knip]\ncost = "2 Go"\n')
    for file in ("by-hand.mn", "old.mn", "new.mn"):
        assert "house.toml has changed" in run("state", file).out


def test_a_running_game_moves_up_with_its_own_rules():
    before = game("@edition 2", BALHAM, "@amend knip.cost = 1 Go | @adopt tithe | Rushton : Pass")
    door = Door.of(before, NOW)
    assert door.submit("@edition 3", SPEAKER).is_taken
    after = saved(door)
    assert (after.edition, after.describe(), after.state.rules.amendments) == (
        3,
        before.describe(),
        before.state.rules.amendments,
    )
    assert nomic.loads(after.gsd()).state == after.state
    assert not door.submit("@edition 2", SPEAKER).is_taken
