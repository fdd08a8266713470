"""One address for a Lounge, and being told."""

import email
import email.policy
import shlex
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from itertools import count

import pytest
from support import recipients

import nomic
from nomic.lounge.doors import door_to
from nomic.lounge.overview import overview
from nomic.lounge.starting import start_game, start_lounge
from nomic.mail import sendmail
from nomic.mail.answering import answer, answer_and_send
from nomic.mail.replies import Mailbox
from nomic.mail.telling import tell
from nomic.speaker.writers import SPEAKER

NOW = datetime(2026, 9, 15, 10, tzinfo=UTC)
NAMES = ("Rushton", "Garden", "Cryer")
ADDRESSES = [f"@address {name} {name.lower()}@example.org" for name in NAMES]
HOME = "Rushton : [Home: Oval] Oval"
PROPOSAL = '@propose Cryer "Cheaper": amend opening-mc.cost = 2 Go'
FORGED = {"Authentication_Results": "mx.example.org; dmarc=fail"}
NUMBERS = count()


def message(sender, body, **headers):
    made = EmailMessage()
    made["From"], made["Message-ID"] = f"{sender}@example.org", f"<{next(NUMBERS)}@example.org>"
    for name, value in headers.items():
        made[name.replace("_", "-")] = value
    made.set_content(body)
    return made.as_bytes()


def read(data):
    return email.message_from_bytes(data, policy=email.policy.default) if data else None


def readers(mail):
    return {address.partition("@")[0] for address in recipients(mail).split(", ")}


def send(path, sender, body, **headers):
    return deliver(path, message(sender, body, **headers))


def deliver(path, data):
    return read(answer(path, data, NOW, Mailbox()))


def direct(path, *texts, now=NOW):
    with door_to(path, now) as door:
        for text in texts:
            assert door.submit(text, SPEAKER).verdict


def to_play(club):
    return {file: game.to_play for file, game in overview(club).games.items()}


class Post:
    """A fake sendmail, which keeps each message in a file."""

    def __init__(self, folder):
        self.folder = folder / "the post"
        self.folder.mkdir()
        self.command = shlex.join(["sh", "-c", 'cat > "$(mktemp "$0/XXXXXX")"', str(self.folder)])

    def collect(self):
        sent = [read(file.read_bytes()) for file in self.folder.iterdir()]
        for file in list(self.folder.iterdir()):
            file.unlink()
        return {mail["Subject"].removeprefix("Auto: "): readers(mail) for mail in sent}

    def told(self, path, now=NOW):
        assert tell(path, self.command, now) == []
        return self.collect()


@pytest.fixture
def post(tmp_path):
    return Post(tmp_path)


@pytest.fixture
def lone(tmp_path):
    lines = ["@edition 3", "@players Rushton, Garden, Cryer", *ADDRESSES, "@speaker chair@example.org"]
    (tmp_path / "g.mn").write_text("\n".join(lines) + "\n")
    return tmp_path / "g.mn"


@pytest.fixture
def club(tmp_path):
    start_lounge(tmp_path / "club", NAMES, directives=[*ADDRESSES, "@speaker chair@example.org"])
    for name in ("north", "south"):
        start_game(tmp_path / "club", name, NAMES[:2], moment=NOW)
    return tmp_path / "club"


def test_each_thing_is_told_once_and_a_failure_is_kept(lone, post):
    direct(lone, PROPOSAL, "@quiet garden")
    assert tell(lone, "false", NOW)
    assert tell(lone, "no-such-command", NOW)
    assert post.told(lone) == {"it is your Turn": {"rushton"}, "Proposal 1 is open for votes": {"rushton", "cryer"}}
    assert post.told(lone) == {}
    direct(lone, "@tell Garden", '@revise Cryer 1 "Cheapest": amend opening-mc.cost = 1 Go', HOME)
    assert post.told(lone)["Proposal 1 is open for votes"] == {"rushton", "garden", "cryer"}
    late = nomic.load(lone).deadline - timedelta(hours=1)
    assert post.told(lone, late) == {"your time is nearly out": {"garden"}}
    assert post.told(lone, late + timedelta(hours=2)) == {}
    assert (lone.parent / ".g.mn.told").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("days", "is_told"), [(1, True), (30, False)])
def test_a_first_run_tells_only_recent_results(lone, post, days, is_told):
    direct(lone, PROPOSAL, *(f"@vote 1 {name} FOR" for name in NAMES), "@count 1")
    assert ("Proposal 1 has passed" in post.told(lone, NOW + timedelta(days))) == is_told


def test_the_robots_news_is_not_told_again(lone, post):
    send(lone, "rushton", HOME)
    send(lone, "cryer", PROPOSAL)
    assert post.told(lone) == {}


def test_a_reply_that_could_not_be_sent_goes_later_and_once(lone, post):
    data = message("rushton", HOME)
    assert answer_and_send(lone, data, NOW, Mailbox(), "false")
    assert answer_and_send(lone, data, NOW, Mailbox(), post.command) == []
    assert len(list(post.folder.iterdir())) == 1
    assert post.collect() == {"Turn 1 is played": {"rushton", "garden", "cryer"}}


def test_a_command_that_hangs_is_given_up(monkeypatch):
    monkeypatch.setattr(sendmail, "SECONDS", 0.05)
    with pytest.raises(sendmail.NotSent):
        sendmail.hand_over("sleep 30", b"")


def test_a_damaged_ledger_is_begun_again(lone, post):
    (lone.parent / ".g.mn.told").write_text('{"told": 3}')
    assert "damaged" in tell(lone, post.command, NOW)[0]
    assert post.collect() == {"it is your Turn": {"rushton"}}


def test_a_play_in_doubt_is_not_posted_even_when_it_comes_again(club):
    data = message("rushton", HOME)
    assert readers(deliver(club, data)) == {"rushton"}
    news = send(club, "rushton", HOME, Subject="South")
    assert news["Subject"] == "Auto: [south] Turn 1 is played"
    deliver(club, data)
    assert to_play(club) == {"north.mn": "Rushton", "south.mn": "Garden"}


def test_a_play_goes_to_the_game_that_it_answers_or_that_waits_for_it(club):
    news = send(club, "rushton", f"game south\n{HOME}")
    data = message("garden", "Garden : [Home: Bank] Bank")
    assert "[south]" in deliver(club, data)["Subject"]
    send(club, "rushton", HOME, Subject="north")
    deliver(club, data)
    assert to_play(club)["north.mn"] == "Garden"
    assert "[south]" in send(club, "garden", "state", In_Reply_To=news["Message-ID"])["Subject"]


def test_a_member_in_no_game_votes_in_reply_to_a_games_mail(club, post):
    assert len(post.told(club)) == 2
    assert readers(send(club, "cryer", PROPOSAL)) == {"rushton", "garden", "cryer"}
    send(club, "cryer", "1: FOR", Subject="Re: Auto: [north] Turn 1 is played")
    send(club, "garden", "1: FOR")
    news = send(club, "rushton", f"{HOME}\n\n1: FOR", Subject="north")
    assert readers(news) == {"rushton", "garden", "cryer"}
    assert overview(club).describe()["proposals"]["1"]["status"] == "passed"
    assert post.told(club) == {}


def test_quiet_is_for_the_whole_lounge(club, post):
    assert readers(send(club, "rushton", "quiet", Subject="north")) == {"rushton"}
    direct(club, PROPOSAL)
    assert post.told(club) == {"Proposal 1 is open for votes": {"garden", "cryer"}}
    send(club, "rushton", "tell me")
    assert set(post.told(club)) == {"[north] it is your Turn", "[south] it is your Turn"}


def test_a_resignation_must_say_from_what(club):
    for words in ("resign", "I resign", "@resign Garden", "resign from the game", "resign from east"):
        assert send(club, "garden", words)["Subject"] == "Auto: resign from what?"
    send(club, "garden", "resign from north")
    assert ["Garden" in nomic.load(club / file).players for file in ("north.mn", "south.mn")] == [False, True]
    send(club, "cryer", "I resign from the Lounge.")
    assert overview(club).game.players == ("Rushton", "Garden")


def test_a_member_starts_a_game_once(club):
    data = message("cryer", "new game east with Garden using short-game")
    for _ in range(2):
        assert readers(deliver(club, data)) == {"cryer", "garden"}
    assert "short-game" in nomic.load(club / "east.mn").variants
    for sender, words, headers in (
        ("cryer", "new game ../x with Garden", {}),
        ("cryer", "new game west with Nobody", {}),
        ("cryer", "new game west", FORGED),
        ("stranger", "new game west", {}),
    ):
        assert send(club, sender, words, **headers)["Subject"] == "Auto: nothing was taken"
    assert len(to_play(club)) == 3


def test_a_rematch_is_started_once(club):
    ready = ["@set Rushton at Camden Town (NT)", "@set Garden at Bank (CN)", "@set mc open"]
    start_game(club, "won", NAMES[:2], directives=ready, moment=NOW)
    direct(club / "won.mn", "Rushton : [LV+1] Mornington Crescent")
    assert readers(send(club, "cryer", "rematch won")) == {"cryer"}
    for sender in ("garden", "rushton"):
        assert "[won-rematch]" in send(club, sender, "Rematch?")["Subject"]
    assert len(to_play(club)) == 4


def test_a_stranger_waits_for_the_speaker(club):
    assert readers(send(club, "tim", "join as Tim")) == {"tim", "chair"}
    send(club, "garden", "admit Tim")
    send(club, "chair", "admit Tim", **FORGED)
    assert "Tim" not in overview(club).members
    data = message("chair", "admit tim")
    assert {"tim", "cryer"} <= readers(deliver(club, data))
    deliver(club, data)
    assert overview(club).game.addresses["Tim"] == ("tim@example.org",)


def test_only_the_speaker_rules_on_a_buzz(club, post):
    send(club, "rushton", HOME, Subject="north")
    send(club, "garden", "@buzz 1: too bold", Subject="north")
    assert post.told(club)["[north] a Buzz awaits your ruling"] == {"chair"}
    send(club, "garden", "ruling legal")
    send(club, "chair", "ruling legal", **FORGED)
    assert nomic.load(club / "north.mn").so_far.buzz
    assert readers(send(club, "chair", "ruling legal")) == {"chair", "rushton", "garden"}
    assert not nomic.load(club / "north.mn").so_far.buzz


def test_questions_and_chat(club):
    assert "THE LOUNGE" in send(club, "cryer", "state").get_content()
    assert "only a check" in send(club, "rushton", 'check @propose "X": adopt spanging').get_content()
    assert "rematch" in send(club, "stranger", "help").get_content()
    assert send(club, "cryer", "Game on!\n\nWhat a lovely day.") is None


def test_the_end_of_a_game_is_told_however_it_came(club, lone, post):
    for path, file in ((club, club / "north.mn"), (lone, lone)):
        post.told(path)
        direct(file, "@resign Garden", *(["@resign Cryer"] if file == lone else []))
        assert any(subject.endswith("the game is over") for subject in post.told(path))
        assert post.told(path) == {}


def test_a_game_whose_file_is_gone_stops_no_other(club):
    start_game(club, "gone", NAMES[1:], moment=NOW)
    (club / "gone.mn").unlink()
    assert "Turn 1 is played" in send(club, "rushton", HOME, Subject="north")["Subject"]
    assert "a game is started" in send(club, "cryer", "new game with Garden")["Subject"]
    assert "a Turn is Buzzed" in send(club, "garden", "@buzz Garden 1: too far", Subject="north")["Subject"]
    assert "the Speaker has ruled" in send(club, "chair", "ruling legal")["Subject"]


def test_a_rematch_does_not_bear_the_mark_of_the_message_that_began_the_first_game(club):
    send(club, "cryer", "new game east with Garden")
    direct(club / "east.mn", "@resign Garden")
    send(club, "cryer", "rematch east")
    assert "@message" in (club / "east.mn").read_text()
    assert "@message" not in (club / "east-rematch.mn").read_text()


@pytest.mark.parametrize(("sender", "body"), [("stranger", "lounge"), ("cryer", "new game with Garden")])
def test_a_mistyped_address_in_a_game_is_not_sent_round(club, sender, body):
    with (club / "north.mn").open("a") as record:
        record.write("@adress Garden private@example.org\n")
    said = send(club, sender, body).get_content()
    assert "north.mn: It does not stand" in said
    assert "private@" not in said
