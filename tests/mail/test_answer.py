"""The mail robot."""

import email
import email.policy
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from itertools import count
from pathlib import Path

import pytest
from support import EXAMPLES, recipients, record

import nomic
from nomic.mail.answering import answer
from nomic.mail.replies import Mailbox

START = record(
    "@edition 2 | @players Rushton, Garden | @address Rushton rushton@example.org | @address Garden Garden@Example.org"
)
HOME = "Rushton : [Home: Oval] Oval"
TUESDAY = datetime(2026, 9, 15, 10, tzinfo=UTC)
NUMBERS = count()


def message(sender, body, replying_to=None, **headers):
    made = EmailMessage()
    made["From"] = sender if "@" in sender else f"{sender} <{sender.lower()}@example.org>"
    made["Date"] = "Tue, 14 Sep 1999 10:00:00 +0100"
    made["Message-ID"] = f"<{next(NUMBERS)}@example.org>"
    for name, value in headers.items():
        made[name.replace("_", "-")] = value
    if replying_to:
        made["In-Reply-To"] = replying_to["Message-ID"]
        body += "\n\nOn Tuesday, the referee wrote:\n" + "".join(
            f"> {line}\n" for line in text(replying_to).splitlines()
        )
    made.set_content(body)
    return made.as_bytes()


def text(reply):
    return reply.get_content()


@pytest.fixture
def file(tmp_path):
    (tmp_path / "g.mn").write_text(START, encoding="utf-8")
    return tmp_path / "g.mn"


@pytest.fixture
def deliver(file):
    def deliver(data, now=TUESDAY, mailbox=Mailbox("referee@example.org")):  # noqa: B008
        reply = answer(file, data, now, mailbox)
        return email.message_from_bytes(reply, policy=email.policy.default) if reply else None

    return deliver


def test_a_game_is_played_to_a_win_in_replies_to_the_robot(deliver, file):
    played, reply = nomic.load(EXAMPLES / "first-game.mn"), None
    for turn in played.turns:
        body = f"Here goes.\n\n{turn.text.replace(' ??', '')}\n\nSent from my iPhone"
        reply = deliver(message(turn.player, body, reply), TUESDAY + timedelta(hours=turn.number))
        assert (recipients(reply), reply["To"]) == (
            "rushton@example.org, garden@example.org",
            "undisclosed-recipients:;",
        )
        assert nomic.loads(text(reply)).state == nomic.load(file).state
    assert [turn.reading for turn in nomic.load(file).turns] == [turn.reading for turn in played.turns]
    assert "Won by Garden." in text(reply)


def test_news_has_the_verdict_the_deadline_and_the_time_of_arrival(deliver, file):
    reply = deliver(message("Rushton", HOME), mailbox=Mailbox("referee@example.org", "list@example.org"))
    assert (reply["To"], reply["Auto-Submitted"]) == ("list@example.org", "auto-replied")
    assert "legal  Rushton : [Home: Oval] Oval" in text(reply)
    assert "Garden is to play, by 2026-09-16T22:00Z." in text(reply)
    assert nomic.load(file).last_posted == TUESDAY
    assert "example.org" not in text(reply)


def test_a_message_counts_once_even_if_it_was_refused_or_undone(deliver, file, run):
    early, first = message("Garden", "Garden : [Home: Bank] Bank (CN)"), message("Rushton", HOME)
    refusal = deliver(early)
    assert (refusal["To"], "rule 1.3.2" in text(refusal)) == ("garden@example.org", True)
    assert deliver(first)
    again = deliver(first)
    assert ("Turn 1 is played" in again["Subject"], "garden@" in recipients(again)) == (True, True)
    assert "send it as a new message" in text(deliver(early))
    assert len(nomic.load(file).turns) == 1
    run("undo", file)
    assert (deliver(first), nomic.load(file).turns) == (None, ())


@pytest.mark.parametrize(
    ("body", "shown"),
    [
        (f"check {HOME}", "nothing was posted"),
        (f"Check this please:\n\n{HOME}", "nothing was posted"),
        ("check [Home: Oval] Oval", "legal  Rushton"),
        ("check Rushton : [Home: Ovall] Oval", "Did you mean Oval?"),
        ("Moves", "Rushton : [Home: Oval] Oval"),
        ("moves to Bank", "[Home: Bank]"),
        ("Hello\n\nstate\n\nThanks", "GAME STATE DOCUMENT"),
        ("rule 1.10.1", "Shunt"),
        ("rule 9.9.9", "No rule in force"),
        ("rules", "1.7.28"),
        ("help!", "check (a Play)"),
    ],
)
def test_questions_are_answered_to_the_sender_and_change_nothing(deliver, file, body, shown):
    reply = deliver(message("Rushton", body), mailbox=Mailbox("", "list@example.org"))
    assert (reply["To"], reply["From"]) == ("rushton@example.org", None)
    assert shown in text(reply)
    assert file.read_text(encoding="utf-8") == START


@pytest.mark.parametrize("chat", ["Check out my Play!", "{ Note: they said\ncheck\n}"])
def test_chat_with_the_word_check_does_not_hold_a_play_back(deliver, file, chat):
    deliver(message("Rushton", f"{HOME}\n{chat}" if "{" in chat else f"{chat}\n\n{HOME}"))
    assert len(nomic.load(file).turns) == 1


@pytest.mark.parametrize(
    ("sender", "body", "headers"),
    [
        ("Rushton", HOME, {"Auto_Submitted": "auto-replied"}),
        ("Rushton", HOME, {"Precedence": "bulk"}),
        ("Rushton", HOME, {"Return_Path": "<>"}),
        ("Rushton", HOME, {"X_Autoreply": "yes"}),
        ("MAILER-DAEMON@example.org", "help", {}),
        ("game-request@example.org", "help", {}),
        ("referee@example.org", "help", {}),
        ("Rushton", "What a state this game is in. Help me out, and mind the rules today.", {}),
        ("Rushton", f"Nice one!\n\n> {HOME}\n> help", {}),
    ],
)
def test_robots_bounces_and_chat_get_nothing(deliver, file, sender, body, headers):
    assert deliver(message(sender, body, **headers)) is None
    assert file.read_text(encoding="utf-8") == START


def test_mail_by_a_list_is_taken_but_the_robots_own_is_not(deliver):
    reply = deliver(message("Rushton", HOME, Precedence="bulk", List_Id="<game.example.org>", Auto_Submitted="no"))
    for header in ("Auto-Submitted", "X-Loop", "From"):
        del reply[header]
    reply["From"] = "list@example.org"
    reply.set_content("help")
    assert deliver(reply.as_bytes()) is None


def test_a_stranger_is_told_that_the_play_was_not_taken(deliver, file):
    reply = deliver(message("Cryer", HOME))
    assert (reply["To"], "Nothing was posted" in text(reply)) == ("cryer@example.org", True)
    assert nomic.load(file).turns == ()


def test_a_timeout_needs_its_hours_by_the_robots_own_clock(deliver, file):
    assert "Nothing was posted" in text(deliver(message("Garden", "Rushton : Timeout")))
    deliver(message("Rushton", HOME))
    assert "1.3.5" in text(deliver(message("Rushton", "Garden : Timeout"), TUESDAY + timedelta(hours=35)))
    deliver(message("Rushton", "Garden : Timeout"), TUESDAY + timedelta(hours=37))
    assert [turn.reading for turn in nomic.load(file).turns] == [HOME, "Garden : Timeout"]


def test_users_text_stays_out_of_headers(deliver):
    trick = b"=?utf-8?q?x=0ABcc:_victim@example.org?="
    reply = deliver(b"From: %s <rushton@example.org>\nSubject: %s\nMessage-ID: <%s>\n\nhelp\n" % (trick, trick, trick))
    assert "victim" not in str(reply.items())


def test_a_record_that_cannot_be_used_is_a_temporary_failure(run, file):
    assert run("answer", "missing.mn", stdin=message("Rushton", HOME))[:2] == (75, "")
    file.write_text(START + "Garden : Pass\n", encoding="utf-8")
    assert run("answer", file, stdin=message("Rushton", HOME))[:2] == (75, "")


@pytest.mark.parametrize("junk", [b"", b"\xff\xfe\0\0", b"From: \n\nhelp"])
def test_what_is_no_message_is_dropped(run, file, junk):
    assert run("answer", file, stdin=junk)[:2] == (0, "")


def test_simultaneous_deliveries_lose_nothing(file):
    file.write_text(record("@edition 2 | @variants free-for-all | @players Rushton, Garden, Cryer"), encoding="utf-8")
    homes = {"Rushton": "Oval", "Garden": "Epping", "Cryer": "Morden"}
    file.write_text(file.read_text() + "".join(f"@address {name} {name}@example.org\n" for name in homes))
    command = [sys.executable, "-m", "nomic", "answer", file]
    running = []
    for player, home in homes.items():
        (saved := file.with_name(player)).write_bytes(message(player, f"{player} : [Home: {home}] {home}"))
        for _ in range(2):
            with saved.open("rb") as delivered:
                running.append(subprocess.Popen(command, stdin=delivered, stdout=subprocess.PIPE))
    assert sum(b"delivered twice" in process.communicate()[0] for process in running) == 3
    assert sorted(turn.player for turn in nomic.load(file).turns) == sorted(homes)


@pytest.mark.skipif(os.name != "posix", reason="The wrapper is a shell script")
def test_the_wrapper_sends_a_reply_skips_an_empty_one_and_keeps_the_status(file, tmp_path):
    (sendmail := tmp_path / "sendmail").write_text(f'#!/bin/sh\ncat >>"{tmp_path}/sent"\n')
    sendmail.chmod(0o755)
    tools = os.environ | {"NOMIC": str(Path(sys.executable).with_name("nomic")), "SENDMAIL": str(sendmail)}

    def wrapped(path, body):
        return subprocess.run(
            ["sh", EXAMPLES / "answer.sh", path], input=message("Rushton", body), env=tools
        ).returncode

    assert (wrapped(file, "Hello"), wrapped(tmp_path / "missing.mn", HOME), (tmp_path / "sent").exists()) == (
        0,
        75,
        False,
    )
    assert (
        subprocess.run(["sh", EXAMPLES / "answer.sh", file], input=b"", env=tools | {"NOMIC": "missing"}).returncode
        == 75
    )
    assert wrapped(file, HOME) == 0
    assert "Turn 1 is played" in (tmp_path / "sent").read_text()


def test_a_refusal_that_was_lost_is_sent_on_the_retry_and_goes_where_replies_are_wanted(deliver):
    bad = message("Rushton", "Rushton : [Home: Oval] Morden", Reply_To="elsewhere@example.org")
    first, second = deliver(bad), deliver(bad)
    assert (first["To"], text(first)) == (second["To"], text(second))
    assert first["To"] == "elsewhere@example.org"


@pytest.mark.parametrize("subject", ["[MN] check", "Re: [MN] Check this please", "check?"])
def test_a_check_in_the_subject_posts_nothing(deliver, file, subject):
    assert "nothing was posted" in text(deliver(message("Rushton", HOME, Subject=subject)))
    assert file.read_text(encoding="utf-8") == START


@pytest.mark.parametrize("address", ["zoë@example.org", "postmaster@example.org", "a/b@example.org"])
def test_any_address_that_a_player_may_have_can_play(deliver, file, address):
    file.write_text(START + f"@address Rushton {address}\n", encoding="utf-8")
    assert deliver(f"From: {address}\nMessage-ID: <1@example.org>\n\n{HOME}\n".encode())
    assert len(nomic.load(file).turns) == 1


def test_a_forgery_is_not_taken_and_only_its_victim_is_told(deliver, file):
    failed = {"Authentication_Results": "mx.example.org; dmarc=fail", "Reply_To": "forger@example.org"}
    assert recipients(deliver(message("Rushton", HOME, **failed))) == "rushton@example.org"
    assert deliver(message("Stranger", HOME, **failed)) is None
    assert nomic.load(file).turns == ()


def test_a_player_hears_of_what_was_done_for_them_when_news_goes_to_a_list(deliver):
    to_list = Mailbox("", "list@example.org")
    deliver(message("Rushton", HOME))
    reply = deliver(message("Rushton", "Garden : Timeout"), TUESDAY + timedelta(days=2), to_list)
    assert (reply["To"], reply["Bcc"]) == ("list@example.org", "garden@example.org")


def test_a_list_that_hides_the_writer_is_not_answered(deliver, file):
    listed = {"List_Id": "<nomic.example.org>", "List_Post": "<mailto:nomic@example.org>"}
    assert deliver(message("Someone via Nomic <nomic@example.org>", HOME, **listed)) is None
    assert file.read_text(encoding="utf-8") == START


def test_a_record_that_may_not_be_read_is_a_temporary_failure(run, file, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert run("answer", file, stdin=message("Rushton", HOME)).status == 75
