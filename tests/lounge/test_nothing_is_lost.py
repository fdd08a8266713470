"""Kills, a full disk, crowds, and files that are not as the Lounge left them."""

import errno
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import pytest

import nomic
from nomic.lounge.doors import sweep

CHEAPER = "amend opening-mc.cost = 2 Go"
GAMES = ("north.mn", "south.mn", "west.mn")


class Killed(BaseException):
    pass


def stop_at(patch, number, error):
    """Every write from this one on fails. Gives a list that then has something in it."""
    writes, stopped = count(), []

    def fsync(_):
        if next(writes) >= number:
            stopped.append(True)
            raise error

    patch.setattr(os, "fsync", fsync)
    return stopped


@pytest.fixture
def busy(club):
    for file in GAMES:
        club.start(file, near_a_win=True)
    club.vote_for(CHEAPER)
    return club


@pytest.mark.parametrize("error", [Killed(), OSError(errno.ENOSPC, "No space left on device")], ids=["kill", "full"])
@pytest.mark.parametrize("sent_to", ["", "north.mn"])
def test_a_count_that_is_stopped_at_any_write_reaches_each_game_once(busy, new_club, monkeypatch, error, sent_to):
    for number in count():
        club = new_club(f"copy-{number}")
        shutil.copytree(busy.folder, club.folder, dirs_exist_ok=True)
        with monkeypatch.context() as patch, suppress(Killed, nomic.Refusal):
            stopped = stop_at(patch, number, error)
            club.give("@count 1", sent_to)
        is_counted = club.state()["proposals"]["1"]["status"] == "passed"
        club.give("Rushton : Pass", "west.mn")
        assert club.text("west.mn").count(CHEAPER) == is_counted
        sweep(club.folder)
        assert [club.text(file).count(CHEAPER) for file in GAMES] == [1, 1, 1]
        assert club.state()["members"]["Cryer"]["kudos"] == 5
        if not stopped:
            break
    assert number > len(GAMES)


@pytest.mark.parametrize("error", [Killed(), OSError(errno.ENOSPC, "No space left on device")], ids=["kill", "full"])
def test_a_win_or_a_new_game_that_is_stopped_at_any_write_counts_once(new_club, monkeypatch, error):
    for number in count():
        club = new_club(f"club-{number}")
        with monkeypatch.context() as patch, suppress(Killed, nomic.Refusal):
            stopped = stop_at(patch, number, error)
            club.start("first", near_a_win=True)
            club.give(club.WIN, "first.mn")
        exists = (club.folder / "first.mn").exists()
        is_won = exists and club.game("first.mn").is_over
        assert list(club.state()["games"]) == ["first.mn"] * exists
        assert club.standing("Rushton") == (2 * is_won, is_won)
        assert club.start("second").game.state.players["Rushton"].points == 2 * is_won
        if not stopped:
            break
    assert is_won


def test_votes_plays_and_counts_at_once(club):
    for file in GAMES:
        club.start(file)
    for price in range(1, 4):
        club.give(f'@propose Cryer "Price {price}": amend blocking.minutes = {price}')

    def member(name, file):
        for number in "123":
            club.give(f"@vote {number} {name} FOR", file)
            sweep(club.folder)
        club.give("Rushton : [Home: Oval] Oval", file)

    with ThreadPoolExecutor() as pool:
        list(pool.map(member, ("Rushton", "Garden", "Cryer"), GAMES))
    assert {proposal["status"] for proposal in club.state()["proposals"].values()} == {"passed"}
    for file in GAMES:
        assert club.game(file).to_play == "Garden"
        assert [club.text(file).count(f"blocking.minutes = {price}") for price in "123"] == [1, 1, 1]


@pytest.mark.parametrize(
    ("harm", "fault"),
    [
        (lambda path: path.unlink(), "missing"),
        (lambda path: path.rename(path.with_name("moved.mn")), "missing"),
        (lambda path: path.write_bytes(b"\0\1\2"), "zero byte"),
        (lambda path: path.write_text(path.read_text() + "Garden : Nowhere\n"), "does not stand"),
        (lambda path: path.write_text("@players A, B\n"), "@lounge-game"),
    ],
)
def test_a_harmed_game_is_named_and_the_rest_go_on(busy, harm, fault):
    harm(busy.folder / "north.mn")
    assert any(each.startswith("north.mn") and fault in each for each in busy.give("@count 1"))
    assert fault in busy.state()["games"]["north.mn"]["fault"]
    assert [busy.text(file).count(CHEAPER) for file in GAMES[1:]] == [1, 1]


def test_a_game_that_is_put_back_catches_up(busy, tmp_path):
    (busy.folder / "north.mn").rename(tmp_path / "away.mn")
    busy.give("@count 1")
    (tmp_path / "away.mn").rename(busy.folder / "north.mn")
    busy.give("Rushton : Pass", "north.mn")
    assert busy.text("north.mn").count(CHEAPER) == 1


def test_a_win_counts_once_whatever_becomes_of_its_file(busy):
    busy.give(busy.WIN, "north.mn")
    shutil.copy(busy.folder / "north.mn", busy.folder / "copy.mn")
    sweep(busy.folder)
    assert busy.standing("Rushton") == (2, 1)
    assert "It was north.mn" in busy.state()["games"]["copy.mn"]["fault"]
    (busy.folder / "north.mn").unlink()
    assert busy.standing("Rushton") == (2, 1)


def test_a_game_says_if_the_lounges_past_has_been_edited(busy):
    busy.give("@count 1")
    path = busy.folder / "lounge.mn"
    path.write_text(path.read_text().replace("2 Go", "1 Go"))
    assert "no longer holds" in busy.state()["games"]["north.mn"]["fault"]
    busy.give("@lounge-game north.mn", "north.mn")
    assert busy.state()["games"]["north.mn"]["fault"] is None


def test_play_goes_on_while_the_lounges_record_is_broken(busy):
    path = busy.folder / "lounge.mn"
    sound = path.read_text()
    path.write_text(f"{sound}@vote 9 Nobody FOR\n")
    [warning] = busy.give(busy.WIN, "north.mn")
    assert "lounge.mn does not stand" in warning
    path.write_text(sound)
    assert busy.standing("Rushton") == (2, 1)


@pytest.mark.parametrize(
    "junk", [b"", b"[1]", b'{"version": "%s", "data": {"stamp": 1, "x": [2]}}' % nomic.__version__.encode()]
)
def test_the_caches_hold_nothing_of_their_own(busy, junk):
    before = busy.state()
    for cache in busy.folder.glob(".nomic-*.json"):
        cache.write_bytes(junk)
    assert busy.state() == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(busy, encoding):
    for file in ("lounge.mn", "north.mn"):
        (busy.folder / file).write_bytes(busy.text(file).replace("\n", "\r\n").encode(encoding))
    assert busy.give("@count 1") == []
    assert busy.text("north.mn").count(CHEAPER) == 1


def test_an_import_tells_what_went_wrong_with_the_lounge(club, run, tmp_path):
    club.start("north")
    (club.folder / "lounge.mn").write_text(club.text("lounge.mn") + "@nonsense\n")
    (tmp_path / "play.eml").write_text("From: r@example.org\nSubject: mine\n\nRushton : [Home: Oval] Oval\n")
    assert "lounge.mn does not stand" in run("import", "play.eml", "--into", "club/north.mn").err


def test_a_lounge_that_is_damaged_further_down_is_still_a_lounge(club):
    club.start("north")
    with (club.folder / "lounge.mn").open("ab") as file:
        file.write(b"# A long history.\n" * 1000 + b"\0")
    warnings = club.give("Rushton : [Home: Oval] Oval", "north.mn")
    assert any("lounge.mn" in warning for warning in warnings)


def test_a_lounge_may_have_a_long_preamble(club):
    (club.folder / "lounge.mn").write_text("# Our constitution.\n" * 1000 + club.text("lounge.mn"))
    assert club.start("north").file == "north.mn"
