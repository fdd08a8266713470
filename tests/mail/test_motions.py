"""Proposals, votes and Buzzes by mail."""

import email
import email.policy
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from itertools import count

import pytest
from support import imported_into, recipients, record

import nomic
from nomic.mail.answering import answer
from nomic.mail.importing import import_anew
from nomic.mail.intake import finder_for
from nomic.mail.messages import read_message
from nomic.mail.replies import Mailbox

START = record(
    "@edition 2 | @players Rushton, Garden, Cryer | @address Rushton rushton@example.org"
    " | @address Garden garden@example.org | @address Cryer cryer@example.org"
)
PAIR = record(
    "@edition 2 | @players Garden, Cryer | @address Garden garden@example.org | @address Cryer cryer@example.org"
)
EVERYONE = "rushton@example.org, garden@example.org, cryer@example.org"
CHEAPER = '@propose Cryer "Cheaper": amend opening-mc.cost = 2 Go'
BUFFERS = """@propose Cryer "Buffers": enact 1.7.60 "Buffers": [Buffers] is a
Post-Move Action, costing 1 Blue; it needs my Station to be a Terminus;
then my LV becomes 0 { Stopping pays.

@resign Garden
Garden : Pass }"""
HOME = "Rushton : [Home: Oval] Oval"
TUESDAY = datetime(2026, 9, 15, 10, tzinfo=UTC)
LATER = TUESDAY + timedelta(days=10)
NUMBERS = count()


def message(sender, body, date="Tue, 14 Sep 1999 10:00:00 +0100", **headers):
    made = EmailMessage()
    made["From"], made["Date"] = f"{sender} <{sender.lower()}@example.org>", date
    made["Message-ID"] = f"<{next(NUMBERS)}@example.org>"
    for name, value in headers.items():
        made[name.replace("_", "-")] = value
    made.set_content(body)
    return made.as_bytes()


class Robot:
    def __init__(self, file):
        self.file = file
        file.write_text(START)

    def deliver(self, data, now=TUESDAY):
        reply = answer(self.file, data, now, Mailbox("referee@example.org"))
        return email.message_from_bytes(reply, policy=email.policy.default) if reply else None

    def send(self, sender, body, now=TUESDAY, **headers):
        return self.deliver(message(sender, body, **headers), now)

    def proposal(self, number="1"):
        return nomic.load(self.file).describe().get("proposals", {}).get(number)


@pytest.fixture
def robot(tmp_path):
    return Robot(tmp_path / "g.mn")


def votes(text):
    found = [each for each in finder_for(nomic.loads(START)).postings(text) if each.motion]
    return [f"{each.motion.head[6:]} {each.motion.tail}" for each in found if not each.motion.doubt]


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        ("1: FOR", ["1 FOR"]),
        ("1: PASS", ["1 PASS"]),
        ("Vote FOR on proposal 1", ["1 FOR"]),
        ("E1 against", ["E1 AGAINST"]),
        ("I vote for proposal 2.", ["2 FOR"]),
        ("I vote against Emergency Proposal 2", ["E2 AGAINST"]),
        ("Hello all,\n\nMy votes:\n1: FOR\n2 - against\n\nCheers", ["1 FOR", "2 AGAINST"]),
        ("1: FOR, 2: AGAINST and E1: PASS", ["1 FOR", "2 AGAINST", "E1 PASS"]),
        ("I vote FOR 1, 2 and 3", ["1 FOR", "2 FOR", "3 FOR"]),
        ("Good idea. I vote for proposal 1 because it does not cost much.", ["1 FOR"]),
        ("Garden: I vote FOR 1", ["1 FOR"]),
        ("@vote e1 Garden for", ["E1 FOR"]),
        ("Garden : Pass\n1: PASS", ["1 PASS"]),
    ],
)
def test_votes_are_read_as_people_write_them(text, cast):
    assert votes(text) == cast
    plays = [each.text for each in finder_for(nomic.loads(START)).postings(text) if not each.skipped]
    assert plays == (["Garden : Pass"] if "Garden : Pass" in text else [])


@pytest.mark.parametrize(
    "text",
    [
        "I will not vote for proposal 1",
        "Should I vote for proposal 1?",
        "1: FOR?",
        "1: FOR, if Garden agrees",
        "I vote for proposal 1\nif Garden does",
        "I would never say that\nI vote for proposal 1",
        "If it is amended:\n\n2: AGAINST\n1: FOR",
        "Rushton voted:\n1: FOR",
        "1: for the record, I dislike it",
        "Vote for proposal 1!",
        "My vote for proposal 1 will follow",
        "1: FOR, 1: AGAINST",
        "> 1: FOR",
        "--\n1: FOR",
    ],
)
def test_in_doubt_no_vote_is_read(text):
    assert votes(text) == []


def test_a_rule_is_proposed_voted_in_and_counted(robot):
    reply = robot.send("Cryer", f"Here is one.\n\n{BUFFERS}\n\n1: FOR\n\nCheers,\nCryer")
    assert (recipients(reply), reply["Subject"]) == (EVERYONE, "Auto: a proposal is made; a vote is cast")
    robot.send("Garden", "I vote against proposal 1\n\n" + nomic.load(robot.file).gsd())
    assert robot.proposal()["status"] == "open"
    reply = robot.send("Rushton", f"{HOME}\nVote FOR on proposal 1")
    assert reply["Subject"] == "Auto: Turn 1 is played; a vote is cast; the votes are counted"
    assert robot.proposal()["status"] == "passed"
    game = nomic.load(robot.file)
    assert (game.to_play, len(game.turns)) == ("Garden", 1)
    assert nomic.loads(reply.get_content()).state == game.state


@pytest.mark.parametrize(
    ("sender", "body"),
    [
        ("Garden", "@vote 1 Rushton FOR"),
        ("Garden", "Rushton: I vote FOR 1"),
        ("Garden", CHEAPER),
        ("Stranger", "1: FOR"),
        ("Garden", "1: FOR, unless it is dear"),
        ("Garden", "Thanks for proposal 1"),
        ("Garden", "@count 1"),
        ("Garden", "@ruling legal"),
    ],
)
def test_what_is_not_the_senders_to_give_is_listed(robot, sender, body):
    robot.send("Cryer", CHEAPER)
    before = nomic.load(robot.file).state
    reply = robot.send(sender, body)
    assert recipients(reply) == f"{sender.lower()}@example.org"
    assert "Nothing was posted" in reply.get_content()
    assert nomic.load(robot.file).state == before


def test_a_bad_proposal_goes_back_to_its_sender_with_a_caret(robot):
    reply = robot.send("Cryer", CHEAPER.replace("opening", "openning"))
    assert recipients(reply) == "cryer@example.org"
    assert "^" in reply.get_content()
    assert robot.proposal() is None


def test_a_check_says_what_would_change_and_changes_nothing(robot):
    for gap in " \n":
        reply = robot.send("Cryer", f"check{gap}{CHEAPER}")
        assert recipients(reply) == "cryer@example.org"
        assert reply.get_content().startswith("legal")
        assert reply.get_content().count("opening-mc.cost") > 1
    assert robot.file.read_text() == START


def test_a_lone_vote_waits_for_the_week_whatever_the_dates_say(robot):
    robot.file.write_text(PAIR)
    proposal = message("Cryer", f"{CHEAPER}\n1: FOR")
    robot.deliver(proposal)
    robot.deliver(proposal)
    assert robot.proposal("2") is None
    robot.send("Cryer", "1: FOR\n@count 1\n@posted 2030-01-01 00:00", date="Tue, 1 Jan 2030 10:00:00 +0000")
    assert robot.send("Cryer", "Tick", LATER, Auto_Submitted="auto-replied") is None
    assert robot.proposal()["status"] == "open"
    reply = robot.send("Stranger", "Tick", LATER)
    assert recipients(reply) == "garden@example.org, cryer@example.org"
    assert robot.proposal()["status"] == "passed"


def test_a_late_vote_finds_the_proposal_counted(robot):
    robot.send("Cryer", f"{CHEAPER}\n1: FOR")
    robot.send("Garden", "1: FOR", LATER)
    assert (robot.proposal()["status"], list(robot.proposal()["votes"])) == ("failed", ["Cryer"])


def test_the_author_cannot_pass_an_emergency_proposal(robot):
    robot.send("Cryer", CHEAPER.replace("propose", "emergency") + "\nE1: FOR\nE1: FOR\nE1: FOR")
    assert (robot.proposal("E1")["status"], robot.proposal("E1")["votes"]) == ("open", {})
    robot.send("Cryer", "Tick", LATER)
    assert robot.proposal("E1")["status"] == "failed"


def test_a_proposal_with_no_time_is_not_counted_on_one_vote(robot):
    robot.file.write_text(f"{PAIR}{CHEAPER}\n")
    robot.send("Cryer", "1: FOR")
    robot.send("Cryer", "1: FOR", TUESDAY + timedelta(hours=1))
    assert robot.proposal()["status"] == "open"


@pytest.mark.parametrize("date", ["Tue, 14 Sep 1999 10:00:00 +0100", "nonsense"])
def test_an_old_date_on_an_imported_proposal_does_not_shorten_the_vote(robot, date):
    data = message("Cryer", f"{CHEAPER}\n1: FOR").replace(b"Tue, 14 Sep 1999 10:00:00 +0100", date.encode())
    mail = [read_message(data, "one")]
    imported = imported_into(nomic.loads(PAIR), mail, TUESDAY)[0]
    assert imported_into(nomic.loads(imported), mail, TUESDAY)[0] == imported
    robot.file.write_text(imported)
    robot.send("Cryer", "Tick")
    assert robot.proposal()["status"] == "open"


def test_import_takes_votes_and_never_counts():
    sent = [("Cryer", f"{CHEAPER}\n1: FOR"), ("Garden", "1: FOR"), ("Rushton", f"1: PASS\n{HOME}")]
    mail = [read_message(message(*each), "mail") for each in sent]
    game = nomic.loads(import_anew(mail, TUESDAY, nomic.loads(START))[0].text())
    proposal = game.describe()["proposals"]["1"]
    assert (proposal["status"], len(proposal["votes"]), len(game.turns)) == ("open", 3, 1)


def test_a_vote_closes_a_play_to_correction(robot):
    robot.send("Cryer", CHEAPER)
    robot.send("Rushton", HOME)
    robot.send("Garden", "1: FOR")
    assert robot.send("Rushton", "Rushton : [Home: Angel] Angel")["Subject"] == "Auto: your Play was not posted"


def test_a_buzz_holds_up_play(robot):
    robot.send("Rushton", HOME)
    reply = robot.send("Cryer", '@buzz 1: that is "no\nHome at all')
    assert (recipients(reply), reply["Subject"]) == (EVERYONE, "Auto: a Turn is Buzzed")
    assert "Cryer Buzzes Turn 1" in reply.get_content()
    assert "Cryer has Buzzed Turn 1" in robot.send("Garden", "Garden : [Home: Angel] Angel").get_content()
    assert nomic.load(robot.file).direct("@ruling illegal").to_play == "Rushton"


def test_a_stopped_record_takes_a_buzz_and_nothing_else(robot):
    robot.file.write_text(f"{START}{HOME}\nGarden : [Home: Angel] Morden\n")
    with pytest.raises(nomic.Refusal):
        robot.send("Cryer", CHEAPER)
    buzz = message("Cryer", f"@buzz Cryer 2: too far\n\n{CHEAPER}")
    assert "send this again" in robot.deliver(buzz).get_content()
    robot.deliver(buzz)
    assert robot.file.read_text().count("@buzz") == 1
    assert nomic.loads(robot.file.read_text() + "@ruling illegal\n").to_play == "Garden"


def test_a_backdated_proposal_in_a_new_record_has_its_whole_vote(robot):
    sent = [("Garden", "Garden : [Home: Oval] Oval"), ("Cryer", f"{CHEAPER}\n1: FOR")]
    mail = [read_message(message(*each), "mail") for each in sent]
    robot.file.write_text(import_anew(mail, TUESDAY, nomic.loads(PAIR))[0].text())
    robot.send("Cryer", "Tick")
    assert robot.proposal()["status"] == "open"
    assert nomic.load(robot.file).deadline > TUESDAY


def test_the_reason_for_a_buzz_is_kept_whole_or_refused(robot):
    robot.send("Rushton", HOME)
    assert "1,000 characters" in robot.send("Cryer", "@buzz 1: " + "é! " * 9000).get_content()
    reply = robot.send("Cryer", "@buzz 1: see rule # 4, and #five")
    assert nomic.loads(reply.get_content()).describe()["buzz"]["reason"] == "see rule # 4, and #five"


def test_a_hash_in_a_proposal_does_not_cut_it_short(robot):
    reply = robot.send("Cryer", f"{CHEAPER} # and; amend knip.cost = 1 Go")
    assert (recipients(reply), robot.proposal()) == ("cryer@example.org", None)


def test_a_refused_rule_comes_back_mended_and_voters_see_what_it_means(robot):
    refusal = robot.send("Cryer", '@propose Cryer "Rest": enact "Rest": after a Move,\nI become Tired').get_content()
    mended = refusal.partition("This would be legal:\n")[2].splitlines()[0]
    for sender, body in (("Cryer", mended), ("Garden", "state"), ("Rushton", HOME), ("Garden", "1: FOR")):
        reply = robot.send(sender, body).get_content()
        beside = " ".join(reply.split()).partition("Cryer wrote: ")[2]
        assert "I become Tired It would add rule 5.1, Rest." in beside
        assert nomic.loads(reply).state == nomic.load(robot.file).state
