"""Posting once, remarks, rematches and the analysis, by a seat's link."""

import re
import threading
from base64 import b64encode
from datetime import UTC, datetime
from hashlib import sha256

import pytest
from support import BALHAM, record

import nomic
from nomic.lounge.starting import start_game, start_lounge
from nomic.web import analysing
from nomic.web.app import create_app
from nomic.web.server import Server

NOON = datetime(2030, 3, 5, 12, tzinfo=UTC)
WON = (
    "@edition 3 | @game Friday | @amend lv-up.most = 6 | @players Rushton, Garden | @address Garden g@example.org"
    " | @set Rushton at Camden Town (NT) towards Mornington Crescent | @set Rushton lv 1 | @set Rushton tokens 9 Go"
    " | @set Garden at Stanmore (JL) | Rushton : Pass | Garden : Pass | Rushton : [Opening MC] Mornington Crescent"
)


class Site:
    def __init__(self, folder, *parts):
        self.folder, self.path = folder, folder / "game.mn"
        if parts:
            self.path.write_text(record(*parts), encoding="utf-8")
        self.restart()

    def restart(self):
        self.server = Server(self.folder, lambda: NOON)
        self.client = create_app(self.server).test_client()

    def link(self, player):
        self.server.records.open("game.mn")
        return f"/at/{self.server.links.of_game('game.mn', [player]).seats[player].secret}/"

    def state(self, player="Rushton", since=""):
        return self.client.get(f"{self.link(player)}state?since={since}").json

    def send(self, route, player="Rushton", **sent):
        return self.client.post(self.link(player) + route, json=sent)

    @property
    def text(self):
        return self.path.read_text(encoding="utf-8")


def test_a_post_lands_once_whatever_has_happened_since(tmp_path):
    site = Site(tmp_path, BALHAM)
    assert site.send("post", text="Pass", id="a", version=site.state()["version"]).json == {"posted": 1}
    assert site.send("post", "Garden", text="Pass", id="a", version=site.state()["version"]).json == {"posted": 2}
    site.restart()
    for version in ("stale", site.state()["version"]):
        assert site.send("post", text="Pass", id="a", version=version).json == {"posted": 1}
    assert len(nomic.load(site.path).turns) == 2


def test_a_refused_post_does_not_use_up_its_id(tmp_path):
    site = Site(tmp_path, BALHAM)
    assert site.send("post", text="Epping", id="a", version=site.state()["version"]).status_code == 422
    assert site.send("post", text="Pass", id="a", version=site.state()["version"]).json == {"posted": 1}


def test_a_proposal_lands_once(tmp_path):
    site = Site(tmp_path, BALHAM)
    for _ in range(2):
        assert site.send("propose", title="Tithes", change="adopt tithe", confirm=True, id="a").json == {}
        site.restart()
    assert list(nomic.load(site.path).describe()["proposals"]) == ["1"]


@pytest.mark.parametrize("variant", ["vanilla", "trainblock"])
def test_a_remark_lands_once_is_news_and_leaves_a_draft_good(tmp_path, variant):
    game = nomic.new_game(variants=[variant], make_up=True)
    (tmp_path / "game.mn").write_text(game.record(), encoding="utf-8")
    site, player = Site(tmp_path), game.to_play
    other = next(name for name in game.players if name != player)
    version = site.state(player)["version"]
    assert [site.send("say", other, text="Good luck.", id="a").json for _ in range(2)] == [{}, {}]
    last = site.state(player, since=version)["log"][-1]
    assert (last["kind"], site.text.count("Good luck")) == ("note", 1)
    assert f"{other} says: Good luck." in last["card"]
    assert site.send("post", player, text=game.legal_moves()[0].play, version=version).json == {"posted": 1}


@pytest.mark.parametrize(
    "words",
    ["}\n@resign Garden\n{", "hm }\r\nGarden : Pass", "[ # \x85@resign Garden\u2028", "<b>x</b>\x1b[2J", "\uff5d"],
)
def test_a_remark_is_only_ever_a_note_of_its_own(tmp_path, words):
    site = Site(tmp_path, BALHAM, "Rushton : Pass")
    before = nomic.load(site.path)
    assert site.send("say", "Garden", text=words).json == {}
    after = nomic.replay(site.text)
    assert (after.game.state, after.game.turns, after.steps[-1].kind) == (before.state, before.turns, "note")
    assert "<b>x" not in site.state()["log"][-1]["card"]
    assert "\x1b" not in site.text


def test_a_remark_that_is_empty_or_long_or_holds_a_link_is_refused(tmp_path):
    site = Site(tmp_path, BALHAM)
    for words, said in [(" ", "nothing"), ("x" * 501, "500 characters"), (site.link("Garden"), "private link")]:
        assert said in site.send("say", text=words).json["message"]
    assert site.text == record(BALHAM)


def test_every_seat_gets_its_own_place_in_the_one_rematch(tmp_path):
    site = Site(tmp_path, WON)
    assert site.send("say", text="Well played.").json == {}
    links = {}
    for player in ("Rushton", "Garden", "Rushton"):
        link = site.send("again", player).json["link"]
        assert links.setdefault(player, link) == link
        site.restart()
        state = site.client.get(f"{link}state").json
        assert (state["you"], state["turn"], state["over"]) == (player, 0, False)
    assert site.server.records.names() == ["friday.mn", "game.mn"]
    new = nomic.load(tmp_path / "friday.mn")
    assert (new.to_play, new.state.rules.value("lv-up.most", int)) == ("Garden", 6)


def test_a_rematch_keeps_the_bots_and_the_coach(tmp_path):
    site = Site(tmp_path, WON)
    site.server.links.start("game.mn", coach=True)
    site.server.links.seat("game.mn", "Garden", "planner")
    state = site.client.get(site.send("again").json["link"] + "state").json
    assert (state["authors"], bool(state["coach"])) == (["Rushton"], True)
    assert site.server.links.bots("friday.mn") == {"Garden": "planner"}


def test_in_a_lounge_it_is_the_lounges_rematch(tmp_path):
    start_lounge(tmp_path, ["Rushton", "Garden"])
    start_game(tmp_path, "game", moment=NOON)
    site = Site(tmp_path)
    assert site.send("say", text="I must go.").json == {}
    assert site.send("resign", version=site.state()["version"]).json == {}
    site.server.links.give(["Garden"])
    games = f"/member/{site.server.links.members['Garden']}/games/"
    assert site.client.post(f"{games}game.mn/again", json={}).json == {"link": f"{games}game-rematch.mn/"}
    assert site.server.links.find(site.send("again").json["link"].split("/")[2]) == ("game-rematch.mn", "Rushton")


def test_there_is_no_rematch_or_analysis_before_the_end(tmp_path):
    site = Site(tmp_path, BALHAM)
    assert "not over" in site.send("again").json["message"]
    assert site.client.get(site.link("Rushton") + "analysis").status_code == 404


def test_a_game_that_was_played_at_the_table_has_the_analysis_of_its_record(tmp_path, monkeypatch):
    monkeypatch.setattr(analysing, "PATIENCE", 60)
    site = Site(tmp_path, WON.partition(" | Rushton : Pass")[0])
    for player, text in (("Rushton", "Pass"), ("Garden", "Pass"), ("Rushton", "[Opening MC] Mornington Crescent")):
        site.send("post", player, text=text, version=site.state()["version"])
    page = site.client.get(site.link("Garden") + "analysis").text
    site.restart()
    assert ("The analysis has notes on Turn 1" in page, "Found by nomic analyse" in page) == (True, True)
    assert page == site.client.get(site.link("Garden") + "analysis").text


def test_the_analysis_is_made_once_while_other_requests_go_on(tmp_path, monkeypatch):
    site, may_go, runs, analyse = Site(tmp_path, WON), threading.Event(), [], analysing.analyse
    monkeypatch.setattr(analysing, "analyse", lambda game: (runs.append(may_go.wait(60)), analyse(game))[1])
    monkeypatch.setattr(analysing, "PATIENCE", 0)
    url = site.link("Garden") + "analysis"
    waiting = site.client.get(url)
    assert (waiting.status_code, waiting.headers["Refresh"], site.state()["over"]) == (202, "2", True)
    may_go.set()
    monkeypatch.setattr(analysing, "PATIENCE", 60)
    page = site.client.get(url)
    assert (runs, "Found by nomic analyse" in page.text, "g@example.org" in page.text) == ([True], True, False)
    policy = page.headers["Content-Security-Policy"]
    blocks = re.findall(r"(?s)<(script|style)>(.*?)</\1>", page.text)
    assert (len(blocks), "unsafe" in policy, " style=" in page.text) == (2, False, False)
    for tag, inside in blocks:
        assert f"{tag}-src 'sha256-{b64encode(sha256(inside.encode()).digest()).decode()}'" in policy
