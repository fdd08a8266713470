import mailbox
import re
from email.message import EmailMessage
from pathlib import Path

import pytest
from support import TWO, game

import nomic
from nomic.speaker.stamps import now

FIRST = "Rushton : [Home: Brixton] Brixton [Token Running]"
SECOND = "Garden : [Home: Epping] Epping"
THIRD = "Rushton : [LV+3] Pimlico (VC) [Black Token on Vauxhall]"


def mail(day, text, **content):
    message = EmailMessage()
    message["Date"] = f"{day} Sep 1999 11:00:00 +0100"
    message["Message-ID"] = f"<{day}@example.org>"
    message["Subject"] = "[MN] Game 10"
    message.set_content(text, **content)
    return message


def imported(run, *messages, options=()):
    box = mailbox.mbox("list.mbox")
    for message in messages:
        box.add(message)
    box.close()
    return run("import", "list.mbox", "--json", *options).json


def plays(answer):
    return [turn.reading for turn in nomic.loads(answer["record"]).turns]


def test_a_thread_becomes_a_record_in_the_order_sent(run):
    gsd = game(TWO, FIRST).gsd()
    answer = imported(
        run,
        mail(
            15,
            f"On Monday, Rushton wrote:\n> {FIRST}\n\n    {SECOND}\nYour go!\n\nPS: see [1]\n-- \nGarden: a man of few words",
        ),
        mail(13, f"Hello all,\n\n{FIRST}\n\n{gsd}"),
        mail(14, "Garden: do hurry up, old chap\n@set mc open"),
        mail(16, f"{FIRST}\n{SECOND}\n{THIRD}\n\n-----Original Message-----\nGarden : Pass"),
        mail(16, THIRD),
        mail(17, "Nothing to report."),
    )
    assert plays(answer) == [FIRST, SECOND, THIRD]
    assert f"@posted 1999-09-15T10:00Z\n{SECOND}\n" in answer["record"]
    reasons = " ".join(each["reason"] for each in answer["skipped"])
    for reason in ("quoted", "remark", "like a Move", "directives", "repeats", "second copy", "holds no Play"):
        assert reason in reasons


def test_the_same_play_in_a_later_turn_is_not_a_repeat(run):
    texts = [FIRST, SECOND, "Rushton : Pass", "Garden : Pass", "Rushton : Pass", "Rushton : Pass", "Garden : Pass"]
    assert plays(imported(run, *(mail(day, text) for day, text in enumerate(texts, 1)))) == texts[:5] + texts[6:]


@pytest.mark.parametrize(("zone", "posted"), [("BST", "@posted 1999-09-13T10:00Z\n"), ("MET DST", "")])
def test_a_zone_is_never_taken_for_utc(run, zone, posted):
    Path("1.eml").write_text(f"Date: Mon, 13 Sep 1999 11:00:00 {zone}\n\n{FIRST}\n", encoding="utf-8")
    answer = run("import", "1.eml", "--player", "Rushton", "--player", "Garden", "--json").json
    assert re.sub("@(message|clock) .*\n", "", answer["record"]).endswith(f"Garden\n\n{posted}{FIRST}\n")
    assert len(answer["skipped"]) == (not posted)


def html():
    return mail(
        16, f"<blockquote>{SECOND}</blockquote><div>{THIRD.replace('Pimlico', '<b>Pimlico</b>')}</div>", subtype="html"
    )


def alternative():
    message = mail(16, THIRD)
    message.add_alternative(f"<p>{THIRD}</p>", subtype="html")
    message.add_attachment(b"\0\1", maintype="image", subtype="gif")
    return message


@pytest.mark.parametrize(
    "third",
    [
        html(),
        alternative(),
        mail(16, THIRD.replace(" : ", ":\n\n")),
        mail(16, f"{THIRD}\n\nGarden wrote:\nGarden : Pass"),
        mail(16, f"{THIRD} {{ café }}", charset="iso-8859-1", cte="quoted-printable"),
        mail(16, f"{THIRD} {{ 田 }}", cte="base64"),
        mail(16, THIRD.replace("Pimlico", "Piml \nico"), params={"format": "flowed", "delsp": "yes"}),
        mail(16, THIRD.replace("on ", "on\n").replace("] P", "]\nP")),
    ],
    ids=["html", "alternative", "name apart", "unmarked quotation", "quoted-printable", "base64", "flowed", "wrapped"],
)
def test_each_kind_of_message(run, third):
    assert plays(imported(run, mail(13, FIRST), mail(14, SECOND), third)) == [FIRST, SECOND, THIRD]


@pytest.mark.parametrize(
    "slip", [THIRD.replace("Rushton", "Rushten"), "Rushtn : Pass", THIRD.replace(" [Black", "\n[Blakc")]
)
def test_a_slip_is_kept_for_the_referee_to_see(run, slip):
    answer = imported(run, mail(13, FIRST), mail(14, SECOND), mail(15, slip))
    assert (answer["plays"], answer["verdict"]) == (3, "unreadable")


def test_a_slip_in_a_first_play_is_kept_too(run):
    slip = SECOND.replace("Epping", "Eping")
    answer = imported(run, mail(13, FIRST), mail(14, f"> {FIRST}\n\n{slip}"))
    assert answer["record"].endswith(f"{slip}\n")
    assert answer["verdict"] == "unreadable"


@pytest.mark.parametrize("stranger", ["Cryer : Pass", "Cryer : Eping (CN)", "Cryer : [LV++2] Epping"])
def test_what_may_be_a_strangers_play_is_listed(run, stranger):
    answer = imported(run, mail(13, FIRST), mail(14, f"{SECOND}\n\n{stranger}\n\nPS: good luck"))
    assert plays(answer) == [FIRST, SECOND]
    assert [each["text"] for each in answer["skipped"]] == [stranger]


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: f"\n\n{text}".encode(),
        lambda text: text.replace("base64", "base64 ").encode(),
        lambda text: text.replace("base64", "BASE64 (by a gateway)").encode(),
    ],
    ids=["BOM", "UTF-16", "CR", "CRLF", "blank lines above", "space in a header", "comment in a header"],
)
def test_a_mailbox_reads_the_same_however_it_was_saved(run, saved, monkeypatch):
    moment = now()
    monkeypatch.setattr("nomic.cli.import_.now", lambda: moment)
    clean = imported(run, mail(13, FIRST), mail(14, SECOND, cte="base64"), mail(15, THIRD))
    Path("list.mbox").write_bytes(saved(Path("list.mbox").read_text(encoding="utf-8")))
    assert run("import", "list.mbox", "--json").json == clean
    assert plays(clean) == [FIRST, SECOND, THIRD]


def test_eml_files_continue_a_game_and_nothing_is_overwritten(run):
    Path("game.mn").write_text(game(TWO, FIRST).record(), encoding="utf-8")
    for day, text in enumerate([FIRST, SECOND], 13):
        Path(f"{day}.eml").write_bytes(bytes(mail(day, text)))
    done = run("import", "14.eml", "13.eml", "--game", "game.mn", "-o", "on.mn")
    assert "Imported 1 Play into on.mn" in done.err
    assert [turn.reading for turn in nomic.load("on.mn").turns] == [FIRST, SECOND]
    assert run("import", ".", "-o", "on.mn").status == 2
    assert nomic.loads(run("import", ".").out).state.players == nomic.load("on.mn").state.players


def test_what_is_not_mail_is_refused(run):
    Path("junk").write_bytes(bytes(range(256)))
    assert "no mail was found" in run("import", "junk").out
    Path("empty").mkdir()
    assert "no mail was found" in run("import", "empty").out
    Path("chat.eml").write_bytes(bytes(mail(1, "Anyone for a game?")))
    assert "No Plays" in run("import", "chat.eml").out
    assert "Cannot read" in run("import", "missing.mbox").out
