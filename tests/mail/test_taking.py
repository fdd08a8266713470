"""From read messages to Plays: who may write them, corrections, and a record that is imported into."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

import pytest
from support import TWO, game, imported_into

import nomic
from nomic.mail.intake import Intake, finder_for
from nomic.mail.mail import Mail
from nomic.speaker.door import Door

MONDAY = datetime(1999, 9, 13, 9, tzinfo=UTC)
OPENING = ["Rushton : [Home: Brixton] Brixton", "Garden : [Home: Epping] Epping"]
ADDRESSES = ["@address Rushton rushton@example.org", "@address Garden garden@example.org"]
PLAY, OTHER = "Rushton : [LV+1] Stockwell (VC)", "Rushton : [LV+2] Vauxhall (VC)"
ANSWER = "Garden : [LV+1] Theydon Bois"


def mail(own, sender="rushton", hour=0, **more):
    sent = MONDAY + timedelta(hours=hour)
    return Mail(f"m{hour}", f"m{hour}", own, sender=f"{sender}@example.org", **{"sent": sent, "id": f"<{hour}>"} | more)


class Taken(NamedTuple):
    game: nomic.Game
    posted: list
    refused: list
    replaced: list
    doubts: list


def take(before, message, now):
    """As the robot would, but with the Speaker's word for anyone who has no address."""
    intake = Intake(door := Door.of(before, now), passed_on=True)
    intake.take(message, intake.found_in(message))
    posted, replaced = [each.verdict for each in door.news], [each.replaced for each in door.news if each.replaced]
    return Taken(door.game(), posted, intake.refused, replaced, [each for each in intake.skipped if each.is_meant])


def plays_in(own, position):
    return [posting.text for posting in finder_for(position).postings(own) if not posting.skipped]


def begun(*more):
    return game(TWO, *OPENING, *more)


def texts(some_game):
    assert nomic.loads(some_game.record()).state == some_game.state
    return [turn.text for turn in some_game.turns]


@pytest.mark.parametrize(
    "own",
    [
        f"Here goes: {PLAY}",
        f"I'll play {PLAY}",
        f"**{PLAY}**",
        f"_{PLAY}_\nSent from my telephone",
        PLAY.replace("Rushton", "*Rushton*"),
        f"{PLAY} [cid:image001.png@01D]\nBest,\nR",
        f"{PLAY}\n[MN] list, run by Garden [mailto:garden@example.org]",
        f"Hello\n{PLAY}\nGarden: Bank next?",
        f"check {OTHER}\n\n{PLAY}",
        f"{PLAY}\ncheck {OTHER}",
        f"Check: {OTHER}\n{PLAY}",
        f"I could have played {OTHER}\n\n{PLAY}",
        f"{PLAY}\n--\n{ANSWER}",
        f"3. {OTHER}\n\n{PLAY}",
    ],
)
def test_a_play_among_chat(own):
    assert plays_in(own, begun()) == [PLAY]


@pytest.mark.parametrize("own", ["and then [Blocking Oval]", "Rushton - [LV+1] Stockwell", "Stockwell (VC)", "Pass"])
def test_what_is_nearly_a_play_is_listed(own):
    taken = take(begun(), mail(own), MONDAY)
    assert (taken.posted, [each.text for each in taken.doubts]) == ([], [own])


def test_a_note_keeps_a_line_that_looks_quoted():
    (verdict,) = take(begun(), mail(f"{PLAY} {{ Note: two\n> one\n\nGarden : Pass }}"), MONDAY).posted
    assert verdict.notes == ("two > one Garden : Pass",)


def test_a_play_is_stamped_on_arrival_and_chat_is_not_refused():
    taken = take(begun(), mail(PLAY, hour=500), MONDAY)
    assert taken.game.record().endswith(f"@posted 1999-09-13T09:00Z\n{PLAY}\n")
    assert take(begun(), mail("Garden: nice move, old chap"), MONDAY)[1:4] == ([], [], [])
    assert take(begun(*ADDRESSES), mail("Garden: Bank next"), MONDAY)[1:4] == ([], [], [])
    assert take(begun(), mail("Rushton : Pass. Over to you"), MONDAY).refused
    refused = take(begun(), mail(f"Rushton : Bank\n{ANSWER}"), MONDAY).refused
    assert [verdict.text for verdict in refused] == ["Rushton : Bank"]


@pytest.mark.parametrize(
    ("own", "taken"),
    [
        ("Rushton : Pass", 1),
        ("Rushton : Pass\n\nGarden kirjoitti 9:00\nGarden : Pass\n\nRushton : Pass", 1),
        ("Thinking.\n\nGarden kirjoitti 9:00\nGarden : Pass\n\nRushton kirjoitti\nRushton : Pass", 0),
        ("Garden : Pass\nRushton : Pass", 1),
    ],
)
def test_a_second_pass_is_played_and_a_quoted_one_is_not(own, taken):
    assert len(take(begun("Rushton : Pass", "Garden : Pass"), mail(own), MONDAY).posted) == taken


def test_a_correction_leaves_a_comment_and_the_mark():
    before = nomic.loads(begun("@message a", "@posted 1999-09-10T09:00Z", PLAY).record().replace("\n", "\r\n"))
    taken = take(before.direct("@message b"), mail(OTHER), MONDAY)
    assert (texts(taken.game), taken.replaced) == ([*OPENING, OTHER], [PLAY])
    assert f"@message a\r\n# Corrected: @posted 1999-09-10T09:00Z\r\n# Corrected: {PLAY}\r\n" in taken.game.record()


@pytest.mark.parametrize(
    ("after", "own"), [([PLAY, "@set Garden lv 2"], OTHER), ([PLAY], "Rushton : Bank"), (["@allow", PLAY], OTHER)]
)
def test_what_is_no_correction(after, own):
    taken = take(before := begun(*after), mail(own), MONDAY)
    assert (taken.game, len(taken.refused)) == (before, 1)


@pytest.mark.parametrize("sender", ["garden", "stranger"])
def test_mail_from_elsewhere_neither_plays_nor_corrects(sender):
    for before in (begun(*ADDRESSES), begun(*ADDRESSES, OTHER)):
        taken = take(before, mail(PLAY, sender, name="Rushton"), MONDAY)
        assert taken.game == before
        assert "address of Rushton" in taken.refused[0].problems[0].message


def test_a_timeout_needs_a_player_and_hours_that_can_be_checked():
    timed = game(TWO, *ADDRESSES, OPENING[0], "@posted 1999-09-13T09:00Z", OPENING[1])
    timeout, late = mail("Rushton : Timeout", "garden", 99), MONDAY + timedelta(days=2)
    assert take(timed, timeout, late).game.record().endswith("@by Garden\nRushton : Timeout\n")
    assert take(timed, timeout, MONDAY).refused[0].problems[0].rule == "1.3.5"
    assert take(timed, timeout._replace(sender="x@example.org"), late).refused
    assert "cannot be checked" in take(begun(*ADDRESSES), timeout, late).refused[0].problems[0].message


def test_the_drone_is_played_by_the_holder_of_its_stick():
    before = game(TWO, *ADDRESSES, OPENING[0] + " [Claiming Drone Stick]", OPENING[1])
    assert take(before, mail("Drone : Bank (CN)"), MONDAY).game.record().endswith("@by Rushton\nDrone : Bank (CN)\n")
    for sender in ("garden", "stranger"):
        assert take(before, mail("Drone : Bank (CN)", sender), MONDAY).refused


def test_a_forced_turn_is_taken_when_the_rules_allow():
    start = ["@variants free-for-all", TWO, *ADDRESSES, "@posted 1999-09-06T09:00Z", OPENING[0]]
    start += ["@posted 1999-09-06T10:00Z", OPENING[1]]
    forced = game(*start, "@set Garden forcing Rushton since 1999-09-13T09:00Z")
    proxy, late = mail("Rushton : Pass", "garden"), MONDAY + timedelta(days=2)
    assert "@by Garden" in take(forced, proxy, late).game.record()
    assert take(forced, proxy, MONDAY).refused
    assert take(game(*start), proxy, late).refused


def test_a_side_is_played_by_its_team():
    before = game("@variants trainblock", "A (Rushton): Chesham", "B (Garden): Abbey Wood", *ADDRESSES)
    play = before.legal_moves()[0].play
    assert take(before, mail(f"{play}\nCheers"), MONDAY).game.record().endswith(f"@by Rushton\n{play}\n")
    for sender in ("garden", "stranger"):
        assert take(before, mail(play, sender), MONDAY).refused


def test_a_form_is_one_play():
    before = nomic.new_game([], ["infrastructure"], make_up=True)
    _, _, start, direction, aim, card = before.legal_moves()[0].play.split()
    form = f"Rushton :\nStarting point: {start}\nDirection: {direction}\nDestination: {aim}\nCard: {card}"
    assert len(take(before, mail(f"Hello\n\n{form}\nCheers\n\nGarden: do hurry up"), MONDAY).posted) == 1


def into(before, *messages):
    return imported_into(before, messages, MONDAY + timedelta(days=30))


def test_a_live_record_is_not_stopped_by_a_bad_play():
    messages = [mail("Rushton : Bank"), mail(PLAY, hour=1), mail(ANSWER, "garden", 2)]
    record, _, skipped = into(begun(), messages[0])
    assert (record, "refused" in skipped[0].reason) == (begun().record(), True)
    assert texts(nomic.loads(into(begun(), *messages)[0])) == [*OPENING, PLAY, ANSWER]


@pytest.mark.parametrize("year", [1970, 2037])
def test_a_date_that_cannot_be_right_is_listed(year):
    reply = mail(ANSWER, "garden", 1, sent=MONDAY.replace(year=year), parents=("<0>",))
    record, plays, skipped = into(begun("@last-posted 1999-09-01T09:00Z"), mail(PLAY), reply)
    assert (plays, [each.text for each in skipped]) == (2, ["Date:"])
    assert record.endswith(f"@posted 1999-10-13T09:00Z\n{ANSWER}\n")


@pytest.mark.parametrize(("first", "last"), [(0, 8), (0, 6), (2, 8), (4, 8), (5, 8), (0, 4), (6, 8)])
def test_plays_that_were_posted_by_hand_are_not_repeated(first, last):
    plays = [*OPENING, "Rushton : Pass", "Garden : Pass", PLAY, "Garden : Pass", "Rushton : Pass", "Garden : Pass"]
    messages = [mail(play, play.split()[0].lower(), hour) for hour, play in enumerate(plays)]
    record = into(game(TWO, *plays[:6]), *messages[first:last])[0]
    assert texts(nomic.loads(record)) == plays[: max(6, last)]


@pytest.mark.parametrize("by_hand", [[], [PLAY]])
def test_what_was_undone_is_not_brought_back(run, by_hand):
    Path("game.mn").write_text(begun(*by_hand).record(), encoding="utf-8")
    Path("1.eml").write_text(f"From: r@example.org\nDate: 13 Sep 1999 11:00 +0000\n\n{PLAY}\n", encoding="utf-8")
    assert f"Imported {1 - len(by_hand)} Play" in run("import", "1.eml", "--into", "game.mn").err
    run("undo", "game.mn")
    assert "Imported 0 Plays" in run("import", "1.eml", "--into", "game.mn").err
    assert texts(nomic.load("game.mn")) == OPENING


def test_a_record_is_not_written_away_from_its_house_rules(run):
    Path("other").mkdir()
    Path("house.toml").write_text("", encoding="utf-8")
    Path("game.mn").write_text(f"{TWO}\n@ruleset house.toml\n", encoding="utf-8")
    Path("1.eml").write_text(f"From: r@example.org\n\n{OPENING[0]}\n", encoding="utf-8")
    command = "import", "1.eml", "--game", "game.mn", "-o", "other/game.mn"
    assert "house.toml is missing" in run(*command).out
    assert not Path("other/game.mn").exists()
    Path("other/house.toml").write_text("", encoding="utf-8")
    assert run(*command).status == 0
