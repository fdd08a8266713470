"""Rules 0.10.a to 0.10.d."""

import json
import shutil
from datetime import timedelta

import pytest
from support import EXAMPLES

import nomic
from nomic.lounge.doors import sweep
from nomic.lounge.overview import overview
from nomic.lounge.starting import rematch, start_game
from nomic.model.clock import write_moment
from nomic.speaker.stamps import now

CHEAPER = "amend opening-mc.cost = 2 Go"


def cost(game):
    return game.state.rules.amendments.get("opening-mc.cost")


def test_a_change_reaches_running_games_and_new_ones_but_no_finished_one(club):
    club.start("done", near_a_win=True)
    club.start("running")
    club.give(club.WIN, "done.mn")
    before = club.text("done.mn")
    club.carry(f'{CHEAPER}; enact "Tips": after a move i gain a blue')
    club.start("later")
    assert club.text("done.mn") == before
    for file in ("running.mn", "later.mn"):
        alone = nomic.loads(club.text(file))
        assert (cost(alone), alone.describe()["enacted"]) == ("2 Go", {"6.1": "Tips"})


def test_business_sent_to_a_game_goes_to_the_lounge(club):
    club.start("first", "Rushton", "Garden")
    club.give(f'@propose Cryer "Ours": {CHEAPER}', "first.mn")
    for name in ("Rushton", "Garden", "Cryer"):
        club.give(f"@vote 1 {name} FOR", "first.mn")
    club.give("@count 1", "first.mn")
    assert club.state()["members"]["Cryer"]["kudos"] == 5
    assert "@vote" not in club.text("first.mn")
    assert club.text("first.mn").count(CHEAPER) == 1


def test_a_change_for_a_variant_reaches_only_its_games(club):
    club.start("plain")
    club.start("wet", variants=["chalk-farm-84"])
    [warning] = club.carry("amend swimming.moves = home")
    assert warning.startswith("plain.mn goes on without")
    club.start("wetter", variants=["chalk-farm-84"])
    assert club.start("dry").remarks
    has_it = ["swimming.moves" in club.text(f"{name}.mn") for name in ("plain", "wet", "wetter", "dry")]
    assert has_it == [False, True, True, False]


def test_a_rule_for_teams_keeps_its_number(club):
    start_game(club.folder, "teams", ["Rushton (Red)", "Garden (Blue)"], ["team-play"], ["@agreed"])
    club.carry('enact "Shared": after a move my team gains 1 red')
    club.carry('enact "Tips": after a move i gain a blue')
    assert club.game("teams.mn").describe()["enacted"] == {"6.1": "Shared", "6.2": "Tips"}
    club.carry("repeal 6.1")
    assert club.game("teams.mn").describe()["enacted"] == {"6.2": "Tips"}


def test_a_games_own_rule_is_not_replaced(club):
    club.start("first")
    club.give('@enact 9.1 "Mine": after a move i gain a red', "first.mn")
    [warning] = club.give('@enact 9.1 "Ours": after a move i gain a blue')
    assert "of its own" in warning
    assert club.game("first.mn").describe()["enacted"] == {"9.1": "Mine"}


def test_points_go_from_game_to_game_and_an_undone_win_is_undone(club):
    club.start("first", near_a_win=True)
    club.start("second", near_a_win=True)
    for file in ("first.mn", "second.mn"):
        club.give(club.WIN, file)
    assert club.standing("Rushton") == (4, 2)
    assert club.start("third").game.state.players["Rushton"].points == 4
    club.give(f"@{CHEAPER}")
    club.undo("second.mn")
    assert club.standing("Rushton") == (2, 1)
    assert cost(club.game("second.mn")) == "2 Go"


def test_an_undo_leaves_what_the_lounge_gave(club):
    club.give('@enact "Tips": after a move i gain a blue')
    club.start("first")
    with pytest.raises(nomic.Refusal, match="nothing to take back"):
        club.undo("first.mn")
    club.give("Rushton : [Home: Oval] Oval", "first.mn")
    club.give(f"@{CHEAPER}")
    club.undo("first.mn")
    game = club.game("first.mn")
    assert (game.turns, cost(game)) == ((), "2 Go")
    with pytest.raises(nomic.Refusal, match="cannot be taken back"):
        club.undo()


def test_a_holiday_holds_in_every_game_until_they_play_in_one(club):
    club.start("north")
    until = now() + timedelta(days=10)
    club.give(f"@away Rushton until {write_moment(until)}", "north.mn")
    club.start("south")
    assert all(club.game(file).deadline > until for file in ("north.mn", "south.mn"))
    club.give("Rushton : [Home: Oval] Oval", "north.mn")
    assert club.state()["members"]["Rushton"]["away_until"] is None
    assert club.game("south.mn").deadline < until


def test_a_pause_stops_games_old_and_new(club):
    club.start("north")
    club.give("@pause")
    club.start("south")
    assert [club.game(file).deadline for file in ("north.mn", "south.mn")] == [None, None]
    club.give("@resume")
    assert all(club.game(file).deadline for file in ("north.mn", "south.mn"))


def test_members_come_and_go(club):
    club.start("first")
    club.give("@join Trellis")
    club.give("@inactive Cryer")
    assert club.start("second").game.players == ("Rushton", "Garden", "Trellis", "Drone")
    for name in ("Rushton", "Garden", "Cryer"):
        club.give(f"@resign {name}")
    assert list(club.state()["members"]) == ["Trellis"]
    assert club.standing("Trellis") == (2, 1)
    with pytest.raises(nomic.Refusal, match="needs a member"):
        club.give("@resign Trellis")


def test_a_rule_sees_the_lounges_kudos(club):
    club.start("first")
    club.carry('enact "Fame": after a Pass, if my Kudos is at least 5, I gain 1 Gold')
    assert club.game("first.mn").describe()["players"]["Cryer"]["kudos"] == 5


def test_a_game_of_two_sides_counts_for_its_members(club):
    club.give("@address Garden garden@example.org")
    club.start("trains", "Rushton", "Garden", variants=["trainblock"])
    assert club.state()["games"]["trains.mn"]["to_play"] == "Rushton"
    assert club.game("trains.mn").addresses == {"Garden": ("garden@example.org",)}
    club.give("@resign Rushton", "trains.mn")
    assert club.standing("Garden") == (0, 1)


def test_a_rematch_is_started_once(club):
    club.start("first", "Rushton", "Garden", near_a_win=True)
    with pytest.raises(nomic.Refusal, match="not over"):
        rematch(club.folder, "first")
    club.give(club.WIN, "first.mn")
    assert [rematch(club.folder, "first").file for _ in range(2)] == ["first-rematch.mn"] * 2
    assert club.game("first-rematch.mn").to_play == "Garden"


def test_a_rematch_keeps_the_teams_and_what_was_agreed(club):
    start_game(club.folder, "teams", ["Rushton (Red)", "Garden (Blue)"], ["team-play"], ["@agreed"])
    club.give("@resign Garden", "teams.mn")
    assert "@agreed\n@players Garden (Blue), Rushton (Red)" in rematch(club.folder, "teams").game.record()


def test_a_sweep_counts_what_is_due(club):
    club.start("first")
    club.give(f'@propose Cryer "Ours": {CHEAPER}')
    club.give("@vote 1 Cryer FOR")
    club.give("@vote 1 Garden FOR")
    sweep(club.folder)
    assert cost(club.game("first.mn")) is None
    sweep(club.folder, now() + timedelta(days=15))
    assert cost(club.game("first.mn")) == "2 Go"


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("lounge", "game", "club", "../out"), "cannot name a game"),
        (("lounge", "game", "club", "Lounge"), "already"),
        (("lounge", "game", "club", "x", "Rushtn", "Garden"), "Did you mean Rushton"),
        (("lounge", "game", "elsewhere", "x"), "not a Lounge"),
        (("lounge", "new", "club", "A", "B"), "exists already"),
        (("post", "club", "Rushton : Pass"), "no Plays"),
        (("moves", "club"), "no Plays"),
        (("direct", "club", "@set Rushton lv 3"), "no Plays"),
    ],
)
def test_a_mistake_is_explained(club, run, arguments, said):
    done = run(*arguments)
    assert said in done.out + done.err


def test_the_folder_stands_for_the_lounge(club, run):
    club.start("first")
    club.carry(CHEAPER)
    state = json.loads(run("state", "club", "--json").out)["state"]
    assert state["games"]["first.mn"]["to_play"] == "Rushton"
    assert all(heading in run("state", "club").out for heading in ("Standings", "Games in Play", "Our Rules"))
    assert "passes" in run("replay", "club/lounge.mn").out


def test_an_ordinary_game_may_be_called_lounge(run, tmp_path):
    run("new", "lounge.mn", "Rushton", "Garden")
    run("post", "lounge.mn", "Rushton : [Home: Oval] Oval")
    assert "GAME STATE DOCUMENT" in run("state", "lounge.mn").out
    assert nomic.load(tmp_path / "lounge.mn").to_play == "Garden"


def test_the_example_season_stands(tmp_path):
    shutil.copytree(EXAMPLES / "season", tmp_path / "season")
    assert sweep(tmp_path / "season") == []
    assert sum(member.wins for member in overview(tmp_path / "season").members.values()) == 2
