"""Dice are rolled by whatever posts a Play, once for each Turn, and nothing else sees a roll."""

import re
from datetime import UTC, datetime
from email.message import EmailMessage
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from support import record

import nomic
from nomic.bots import BOTS, autoplay, hint
from nomic.bots.analysis import analyse
from nomic.bots.annotating import annotated
from nomic.speaker.door import Door
from nomic.speaker.writers import SPEAKER, Writer
from nomic.testing import check_random_play
from nomic.web.app import create_app
from nomic.web.server import Server

NOW = datetime(1999, 9, 28, 9, tzinfo=UTC)
START = record(
    "@edition 3 | @players A, B, C | @set A at Oval (NT) | @set B at Bank (CN) | @set C at Morden (NT)",
    "@address A a@example.org",
    '@enact 9.1 "Small": [Gambling] is a Neutral Action; then roll a die; if the Roll is 6, I gain 1 Gold',
    '@enact 9.2 "Large": [Plunging] is a Neutral Action; then roll a die of 20; if the Roll is 20, I gain 2 Gold',
)
EVERY_TURN = '@enact 9.3 "Luck": At the end of my Turn, roll a die; if the Roll is 6, I gain 1 Bronze'
BET, PLUNGE, BOTH = "A : Pass [Gambling]", "A : Pass [Plunging]", "A : Pass [Gambling] [Plunging]"
A = Writer(("A",))


@pytest.fixture
def dice(monkeypatch):
    """The rolls that `secrets` is to give. One more than these is an error."""
    rolls = []
    monkeypatch.setattr("secrets.randbelow", lambda sides: rolls.pop(0) - 1)
    return rolls


def text_of(*lines):
    return START + "".join(f"{line}\n" for line in lines)


def door_at(*lines):
    return Door(text_of(*lines), None, NOW)


def reopened(door):
    assert nomic.loads(door.text()).state == door.game().state
    return Door(door.text(), None, NOW)


def rolls_in(text):
    return re.findall(r"(?m)^@roll (.*?)\r?$", text)


def gold(game, player="A"):
    return game.describe()["players"][player]["tokens"].get("Go", 0)


def message(text):
    mail = EmailMessage()
    mail["From"], mail["To"], mail["Date"], mail["Message-ID"] = "a@example.org", "game@example.org", NOW, "<1@x.org>"
    mail.set_content(text)
    return bytes(mail)


# Replaying


@pytest.mark.parametrize(("roll", "won"), [("6", 1), ("6, 20", 3), ("5 20", 2), ("6, 20, 99", 3)])
def test_a_replay_takes_the_rolls_in_order(dice, roll, won):
    assert gold(nomic.loads(text_of(f"@roll {roll}", BET if roll == "6" else BOTH))) == won


@pytest.mark.parametrize(
    "lines",
    [
        [BET],
        ["@roll 6", BOTH],
        ["@kept-roll 6 for Turn 1", BET],
        ["@roll 6", "A : Pass", "B : Pass [Gambling]"],
        ["@roll 6", BET, "@instead", BET, "@end"],
    ],
)
def test_a_missing_roll_is_for_the_referee(dice, lines):
    verdict = nomic.replay(text_of(*lines)).verdict
    assert verdict.outcome == "referee"
    assert "@roll" in verdict.problems[0].hint


@pytest.mark.parametrize("line", ["@roll", "@roll 0", "@roll six", "@roll ,", "@roll -1", "@roll 7", "@kept-roll 4"])
def test_a_bad_roll_is_unreadable(line):
    assert nomic.replay(text_of(line, BET)).verdict.outcome == "unreadable"


def test_side_lines_and_earlier_turns_have_their_own_rolls(dice):
    replayed = nomic.replay(
        text_of("@roll 2", BET, "@instead", "@roll 6", BET, "@end", "@roll 6", "B : Pass [Gambling]")
    )
    games = [after for _, step, _, after in replayed.walk() if step.kind == "play"]
    assert [(gold(after), gold(after, "B")) for after in games] == [(0, 0), (1, 0), (0, 1)]
    dice.append(3)
    assert rolls_in(replayed.game.at_turn(0).play(BET).record()) == ["3"]


# Posting


def test_the_library_rolls_every_die(dice):
    dice += [6, 20]
    game = nomic.loads(START).play(BOTH)
    assert (game.record(), gold(game), game.turns[-1].die_wanted) == (text_of("@roll 6, 20", BOTH), 3, 0)


def test_the_speakers_own_roll_is_used_and_shown_to_nobody(dice):
    plain, game = nomic.loads(START), nomic.loads(text_of("@roll 6"))
    assert (game.check(BET), game.gsd()) == (plain.check(BET), plain.gsd())
    assert game.suppose(BET).state == plain.suppose(BET).state
    assert hint(game, "A", Random(0)) == hint(plain, "A", Random(0))
    assert game.play(BET).record() == text_of("@roll 6", BET)


@pytest.mark.parametrize("text", ["@roll 6", "@kept-roll 6 for Turn 1", f"@roll 6\n{BET}", f"{BET}\n@roll 6"])
def test_a_player_cannot_send_a_roll(dice, text):
    door = door_at()
    assert not door.submit(text, A).is_taken
    assert door.text() == START


def test_the_terminal_rolls_to_post_and_not_to_check(run, dice):
    Path("game.mn").write_text(START, encoding="utf-8")
    assert run("check", BET, "--game", "game.mn", "--json").status == 0
    dice.append(6)
    assert run("post", "game.mn", BET).status == 0
    assert gold(nomic.load("game.mn")) == 1


def test_mail_rolls_to_post_and_not_to_check(run, dice):
    Path("game.mn").write_text(START, encoding="utf-8")
    assert run("answer", "game.mn", "--from", "game@example.org", stdin=message(f"check {BET}")).out
    Path("bet.eml").write_bytes(message(f"@roll 6\n\n{BET}"))
    dice += [2, 3]
    assert run("import", "bet.eml", "--game", "game.mn", "-o", "new.mn").status == 0
    assert run("answer", "game.mn", "--from", "game@example.org", stdin=Path("bet.eml").read_bytes()).status == 0
    assert [rolls_in(nomic.load(name).record()) for name in ("new.mn", "game.mn")] == [["2"], ["3"]]


def test_the_browser_rolls_to_post_and_not_to_preview(tmp_path, dice):
    (tmp_path / "game.mn").write_text(START, encoding="utf-8")
    server = Server(tmp_path, lambda: NOW)
    client = create_app(server).test_client()
    link = f"/at/{server.links.of_game('game.mn', ('A', 'B', 'C')).seats['A'].secret}/"
    preview = client.post(f"{link}check", json={"text": BET}).json
    assert preview["legal"]
    dice.append(6)
    assert client.post(f"{link}post", json={"text": BET, "version": preview["version"]}).json == {"posted": 1}
    assert gold(server.records.open("game.mn").game) == gold(nomic.load(tmp_path / "game.mn")) == 1


# No second roll


@pytest.mark.parametrize("is_reopened", [False, True])
def test_corrections_buy_no_second_roll(dice, is_reopened):
    door = door_at()
    dice += [15, 7]
    for play, rolls in [(PLUNGE, ["15"]), ("A : Pass", []), (BET, ["3"]), (BOTH, ["3, 7"]), (PLUNGE, ["15"])]:
        assert door.submit(play, A, may_correct=True).is_taken
        assert rolls_in(door.text()) == rolls
        door = reopened(door) if is_reopened else door
    assert len(reopened(door).game().turns) == 1


def test_undoing_several_turns_keeps_the_roll_of_each(dice):
    plays = [BET, "B : Pass", "C : Pass [Plunging]"]
    door = door_at("@roll 4", plays[0], plays[1], "@roll 17", plays[2])
    for _ in plays:
        assert door.undo()[0].standing == []
    assert door.text() == text_of("@kept-roll 17 for Turn 3", "@kept-roll 4 for Turn 1")
    for play in plays:
        assert door.submit(play, SPEAKER).is_taken
    assert rolls_in(reopened(door).text()) == ["4", "17"]


def test_a_correction_after_an_undo_forgets_no_later_roll(dice):
    door = door_at("@roll 4", BET, "@roll 5", "B : Pass [Gambling]")
    door.undo()
    assert door.submit(PLUNGE, A, may_correct=True).replaced == BET
    assert door.submit("B : Pass [Gambling]", SPEAKER).is_taken
    assert rolls_in(reopened(door).text()) == ["4", "5"]


def test_struck_turns_keep_their_rolls(dice):
    door = door_at("@roll 2", BET, "@roll 6", "B : Pass [Gambling]", "@buzz C 1: no", "@ruling illegal")
    for play in (BET, "B : Pass [Gambling]"):
        assert door.submit(play, SPEAKER).is_taken
    assert rolls_in(reopened(door).text()) == ["2", "6", "2", "6"]


def test_plays_that_a_ruling_judges_again_have_their_rolls(dice):
    game = nomic.loads(text_of("A : Epping", "@roll 6", "B : Pass [Gambling]", "@buzz C 1: far", "@ruling legal"))
    assert (len(game.turns), gold(game, "B")) == (2, 1)


# Bots


@pytest.mark.parametrize("bot", BOTS)
def test_bots_roll_only_from_their_seed(dice, bot):
    start = nomic.loads(text_of(EVERY_TURN))
    first, second = ([*islice(autoplay(start, dict.fromkeys("ABC", BOTS[bot]), Random(3)), 3)][-1] for _ in range(2))
    assert (first.record(), len(rolls_in(first.record()))) == (second.record(), 3)
    assert nomic.loads(first.record()).state == first.state


def test_the_random_play_test_rolls_from_its_seed(dice):
    game = check_random_play(players=["A", "B", "C"], directives=[EVERY_TURN], turns=5)
    assert len(rolls_in(game.record())) == 5


def test_an_annotated_record_needs_no_new_roll(dice):
    lines = "@set A at Euston (NT) towards Mornington Crescent", "@set A lv 1", "@set A home Oval", "@set mc open"
    replayed = nomic.replay(text_of(EVERY_TURN, *lines, "@roll 1", "A : Pass"))
    text = annotated(replayed.game, analyse(replayed).findings)
    assert "missed a win" in text
    assert nomic.replay(text).verdict
