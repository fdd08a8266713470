"""The same inputs at the same times give the same record, at the terminal, by mail and in the browser."""

from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from pathlib import Path
from typing import NamedTuple

import pytest
from support import record

import nomic
from nomic.web.app import create_app
from nomic.web.background import Background
from nomic.web.server import Server

MONDAY = datetime(1999, 9, 13, 12, tzinfo=UTC)
PLAYERS = ("Rushton", "Garden", "Cryer")
START = record(
    "@edition 3 | @players Rushton, Garden, Cryer",
    *(f"@address {player} {player.lower()}@example.org" for player in PLAYERS),
    "@clock 1999-09-13T12:00Z",
)


class Input(NamedTuple):
    """`text` is what is typed or mailed. `route` and `form` are the same thing in a browser."""

    hours: int
    writer: str
    text: str
    route: str
    form: dict
    stands: bool = True

    @property
    def moment(self):
        return MONDAY + timedelta(hours=self.hours)


def play(hours, writer, text, stands=True):
    return Input(hours, writer, f"{writer} : {text}", "post", {"text": text}, stands)


def vote(hours, writer, choice, stands=True):
    return Input(hours, writer, f"@vote 1 {writer} {choice}", "vote", {"proposal": 1, "vote": choice}, stands)


def inputs(secret):
    change = "amend opening-mc.cost = 2 Go"
    proposal = {"title": "Cheaper", "change": change, "confirm": True}
    return [
        play(1, "Rushton", "[Home: Balham] Balham"),
        play(2, "Cryer", "[Home: Upminster] Upminster", stands=False),
        play(3, "Garden", f"[Home: Epping] Epping {{ Note: see /at/{secret}/ }}", stands=False),
        play(4, "Garden", "[Home: Epping] Epping { Note: Leafy. }"),
        play(5, "Cryer", "[Home: Upminster] Upminster"),
        play(6, "Rushton", "Angel (NT)", stands=False),
        Input(7, "Garden", f'@propose Garden "Cheaper": {change}', "propose", proposal),
        vote(8, "Garden", "FOR"),
        vote(9, "Rushton", "FOR"),
        Input(40, "Cryer", "Rushton : Timeout", "timeout", {}, stands=False),
        Input(42, "Cryer", "Rushton : Timeout", "timeout", {}),
        vote(400, "Cryer", "AGAINST", stands=False),
        play(401, "Garden", "Pass"),
        Input(402, "Cryer", "@buzz Cryer 5: too slow", "buzz", {"turn": 5, "reason": "too slow"}),
    ]


class Fronts:
    """Three records in one served folder, and one clock."""

    def __init__(self, run, folder):
        self.run, self.now = run, MONDAY
        self.server = Server(folder, lambda: self.now)
        self.client = create_app(self.server).test_client()
        for name in ("terminal.mn", "mail.mn", "browser.mn"):
            Path(name).write_text(START, encoding="utf-8")
        self.seats = self.server.links.of_game("browser.mn", PLAYERS).seats

    def terminal(self, given):
        """The Speaker copies it in, and counts what has fallen due."""
        posted = ("--posted", given.moment.isoformat())
        command = "direct" if given.text.startswith("@") else "post"
        by = ("--by", given.writer) if given.route == "timeout" else ()
        done = self.run(command, "terminal.mn", given.text, *posted, *by)
        for number in nomic.load("terminal.mn").due_proposals(given.moment):
            assert self.run("direct", "terminal.mn", f"@count {number}", *posted).status == 0
        return done.status == 0

    def mail(self, given):
        message = EmailMessage()
        message["From"], message["To"] = f"{given.writer.lower()}@example.org", "game@example.org"
        message["Date"], message["Message-ID"] = given.moment, f"<{given.hours}@example.org>"
        message.set_content(given.text)
        done = self.run("answer", "mail.mn", "--from", "game@example.org", stdin=bytes(message))
        assert (done.status, bool(done.out)) == (0, True)

    def browser(self, given):
        link = f"/at/{self.seats[given.writer].secret}/"
        version = self.client.get(f"{link}state").json["version"]
        answer = self.client.post(link + given.route, json=given.form | {"version": version})
        Background(self.server).tend("browser.mn")
        return answer.status_code == 200


@pytest.fixture
def fronts(run, tmp_path, monkeypatch):
    fronts = Fronts(run, tmp_path)
    for clock in ("nomic.lounge.doors.now", "nomic.cli.answer.now"):
        monkeypatch.setattr(clock, lambda: fronts.now)
    return fronts


def lines_of(name):
    return [line for line in Path(name).read_text(encoding="utf-8").splitlines() if not line.startswith("@message")]


def test_every_front_writes_the_same_record(fronts):
    secret = fronts.seats["Garden"].secret
    for given in inputs(secret):
        fronts.now = given.moment
        fronts.mail(given)
        assert (fronts.terminal(given), fronts.browser(given)) == (given.stands, given.stands), given.text
        assert lines_of("terminal.mn") == lines_of("mail.mn") == lines_of("browser.mn"), given.text
    game = nomic.load("mail.mn")
    proposal = game.describe()["proposals"]["1"]
    assert (proposal["status"], proposal["votes"]) == ("passed", {"Garden": "FOR", "Rushton": "FOR"})
    assert (len(game.turns), game.so_far.buzz.turn, secret in game.record()) == (5, 5, False)
