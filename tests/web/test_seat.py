"""The routes of a seat's link: who may do what, and that nothing is lost. benchmarks/table.py has the load."""

import json
import os
import re
import stat
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from http.client import HTTPConnection, HTTPException
from types import SimpleNamespace

import pytest
from support import BALHAM, TWO, record

import nomic
from nomic.bots import BOTS
from nomic.game.rulebook import installed_variants
from nomic.storage.links import FILE
from nomic.web import guards, seat
from nomic.web.app import create_app
from nomic.web.background import Background
from nomic.web.links import Links
from nomic.web.server import Server

NOON = datetime(1999, 9, 13, 12, tzinfo=UTC)
PROPOSAL = '@propose Garden "Cheaper": amend opening-mc.cost = 2 Go'
BEGUN = (
    "@edition 2 | @players Rushton, Garden, Cryer | @address Garden garden@example.org"
    " | Rushton : [Home: Balham] Balham | Garden : [Home: Epping] Epping"
    " | @posted 1999-09-13T11:00Z | Cryer : [Home: Upminster] Upminster"
)
OPEN = f"{BEGUN} | @posted 1999-09-13T11:30Z | {PROPOSAL}"
GETS = ["results", "", "state", "turn/1", "rules?q=shunt"]
# What Rushton may send in the game OPEN.
POSTS = {
    "reach": {"author": "Rushton", "before": "[LV+1]"},
    "way": {"author": "Rushton", "before": "", "station": "Tooting Bec"},
    "actions": {"text": "Rushton : Pass"},
    "hint": {"author": "Rushton"},
    "check": {"text": "Pass", "note": "Hm."},
    "post": {"text": "Pass", "note": "Hm.", "version": None},
    "say": {"text": "Good luck.", "id": "a"},
    "again": {},
    "timeout": {"version": None},
    "resign": {"version": None},
    "inactive": {"version": None},
    "active": {"version": None},
    "propose": {"title": "Tithes", "change": "adopt tithe", "comment": "Why not?", "confirm": True},
    "vote": {"proposal": "1", "vote": "FOR"},
    "withdraw": {"proposal": "1"},
    "buzz": {"turn": 3, "reason": "too far"},
}


class Room:
    """A server in this process, with a clock that stands still and a game called game.mn."""

    def __init__(self, folder):
        self.folder, self.path, self.now = folder, folder / "game.mn", NOON
        self.start()

    def start(self):
        self.server = Server(self.folder, lambda: self.now, "https://nomic.example.org")
        self.app = create_app(self.server, {*guards.LOOPBACK, "nomic.example.org"})
        self.background = Background(self.server)

    def lay(self, *parts, name="game.mn"):
        (self.folder / name).write_text(record(*parts), encoding="utf-8")

    def secret(self, player, name="game.mn"):
        self.server.records.open(name)
        table = self.server.links.of_game(name, [player] if player else [])
        return table.seats[player].secret if player else table.watch

    def get(self, player, route="state", name="game.mn", **more):
        return self.app.test_client().get(f"/at/{self.secret(player, name)}/{route}", **more)

    def send(self, player, route, **more):
        return self.app.test_client().post(f"/at/{self.secret(player)}/{route}", **more)

    def body(self, route, **sent):
        body = POSTS[route] | sent
        return (
            body | {"version": self.server.records.open("game.mn").version} if body.get("version", 0) is None else body
        )

    def post(self, player, route, /, **sent):
        return self.send(player, route, json=self.body(route, **sent))

    def play(self, player, text):
        return self.post(player, "post", text=text, note="")

    @property
    def text(self):
        return self.path.read_text(encoding="utf-8")

    @property
    def game(self):
        return nomic.load(self.path)

    def refuses(self, player, route, status=422, **sent):
        before, answer = self.text, self.post(player, route, **sent)
        assert (answer.status_code, self.text) == (status, before), answer.json
        return answer.json["message"]


@pytest.fixture
def room(tmp_path):
    (tmp_path / "games").mkdir()
    room = Room(tmp_path / "games")
    room.lay(OPEN)
    return room


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr(guards, "BURST", 10**6)


@pytest.fixture
def frozen(monkeypatch):
    """The clock by which requests are rationed."""
    clock = SimpleNamespace(seconds=0, monotonic=lambda: clock.seconds)
    monkeypatch.setattr(guards, "time", clock)
    return clock


def until(condition):
    patience = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < patience
        time.sleep(0.01)


# Links


def test_every_route_of_a_seat_is_listed_here(room):
    rules = [rule.rule for rule in room.app.url_map.iter_rules() if rule.rule.startswith("/at/")]
    assert {rule.split("/")[3] for rule in rules} == {
        re.split("[/?]", route)[0] for route in [*GETS, *POSTS, "analysis"]
    }


def test_a_wrong_link_or_none_opens_no_route(room, unhurried):
    replaced, client = room.secret("Rushton"), room.app.test_client()
    room.server.links.seat("game.mn", "Rushton")
    right = room.secret("Rushton")
    wrong = ["x" * 32, replaced, right[:-1], right.swapcase(), room.server.links.speaker, "%00", "é"]
    for start in [*(f"/at/{secret}/" for secret in wrong), "/at//", "/at/"]:
        for route in GETS:
            assert client.get(start + route, follow_redirects=True).status_code == 404, start + route
        for route in POSTS:
            answer = client.post(start + route, json=room.body(route), follow_redirects=True)
            assert answer.status_code == 404, start + route
    assert room.text == record(OPEN)


def test_a_watcher_may_look_and_no_more(room):
    assert [room.get(None, route).status_code for route in GETS] == [200] * len(GETS)
    state = room.get(None).json
    assert (state["you"], state["authors"], state["buzzable"], state["active"]) == (None, [], [], False)
    for route in POSTS:
        assert "watching" in room.refuses(None, route, 403)


def test_links_are_private_and_survive_a_restart(room):
    room.server.links.seat("game.mn", "Garden", bot="planner")
    before = room.server.links.speaker, room.secret("Rushton"), room.secret(None)
    file = room.folder / FILE
    assert (stat.S_IMODE(file.stat().st_mode), json.loads(file.read_text())["format"]) == (0o600, 2)
    file.chmod(0o644)
    version = room.get("Rushton").json["version"]
    room.start()
    assert (room.server.links.speaker, room.secret("Rushton"), room.secret(None)) == before
    assert (stat.S_IMODE(file.stat().st_mode), room.server.links.bots("game.mn")) == (0o600, {"Garden": "planner"})
    assert room.post("Rushton", "post", version=version).json == {"posted": 4}


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b'{"format": 3}', "of format 3"),
        (b'{"format": 1, "speaker": "", "games": {}}', "is damaged"),
        (b'{"format": 1, "speaker": "%s", "games": {"a.mn": 7}}' % (b"s" * 32), "is damaged"),
        (b'{"format": 1, "spea', "is damaged"),
        (b"", "is damaged"),
        (b"[]", "is damaged"),
        (b"{\0\xff}", "is damaged"),
    ],
)
def test_a_links_file_that_cannot_be_read_is_named_and_left_alone(tmp_path, data, words):
    (tmp_path / FILE).write_bytes(data)
    with pytest.raises(nomic.Refusal, match=f"{FILE}.*{words}"):
        Links(tmp_path)
    assert (tmp_path / FILE).read_bytes() == data


def test_no_secret_or_address_is_in_an_answer_or_the_log_nor_a_secret_in_the_record(room, caplog, monkeypatch):
    secrets = [room.server.links.speaker, *map(room.secret, [None, "Rushton", "Garden", "Cryer"])]
    monkeypatch.setattr(seat, "bots_hint", lambda *_: 1 / 0)
    said = []
    for ending in ["", "@address Nobody garden@example.org", "@adress Garden garden@example.org"]:
        room.lay(OPEN, ending)
        said += [room.get("Rushton", route) for route in [*GETS, "turn/3", "turn/99"]]
        said += [room.post("Rushton", route) for route in POSTS if route != "resign"]
        assert not any(secret in room.text for secret in secrets)
    assert "ZeroDivisionError" in caplog.text
    for text in [caplog.text, *(f"{answer.headers}{answer.text}" for answer in said)]:
        assert [private for private in [*secrets, "garden@example"] if private in text] == [], text[:300]


# Bad input


@pytest.mark.parametrize("route", POSTS)
def test_what_is_not_a_json_object_is_refused(room, route):
    for data in [b"", b"text=Pass", b"[]", b"null", b'{"text": ', b"\xff\xfe\xfd", b"[" * 50_000, b"9" * 50_000]:
        assert room.send("Rushton", route, data=data, content_type="application/json").status_code == 400
    assert room.send("Rushton", route, data=json.dumps(room.body(route)), content_type="text/plain").status_code == 400
    assert room.send("Rushton", route, json={"text": "x" * guards.REQUEST_BYTES}).status_code == 413
    assert room.get("Rushton", route).status_code == 405
    assert room.text == record(OPEN)


FIELDS = [(route, key) for route, body in POSTS.items() for key in body if key != "confirm"]


@pytest.mark.parametrize(("route", "key"), FIELDS)
def test_a_field_that_is_not_text_is_refused(room, route, key):
    for value in [[], {"a": 1}, True, 1.5, "a\0b", "\ud800"]:
        assert key in room.refuses("Rushton", route, 400, **{key: value})


@pytest.mark.parametrize(("route", "key"), FIELDS)
def test_odd_text_is_answered_and_leaves_the_record_sound(room, route, key):
    for value in ["", "x" * 70_000, "[" * 2000, "\x1b[31m\x07\u202e", "<script>x</script>", "@", ":", -1]:
        room.lay(OPEN)
        if route == "hint" and not value:
            continue
        answer = room.post("Rushton", route, **{key: value})
        assert answer.status_code in (200, 400, 409, 422), value
        assert "<script" not in answer.json.get("card", "")
        if room.text != record(OPEN):
            assert answer.status_code == 200
            assert room.game.state == room.server.records.open("game.mn").game.state
            assert "<script" not in "".join(step["card"] for step in room.get(None).json["log"])


def test_odd_queries(room):
    for route in ["turn/99", f"turn/{'9' * 30}"]:
        assert room.get(None, route).status_code == 422
    for route in ["turn/-1", "turn/x", f"turn/{'9' * 5000}"]:
        assert room.get(None, route).status_code == 404
    for words in ["%00", "(((", "x" * 5000, "%ff"]:
        assert "rules" in room.get(None, f"rules?q={words}").json
        assert room.get(None, f"state?since={words}").json["turn"] == 3


@pytest.mark.parametrize(
    ("route", "key"),
    [
        *[("post", "text"), ("post", "note"), ("buzz", "reason"), ("buzz", "turn"), ("vote", "vote")],
        *[("vote", "proposal"), ("propose", "title"), ("propose", "change"), ("propose", "comment")],
    ],
)
def test_no_second_entry_gets_in_with_the_first(room, route, key, unhurried):
    for extra in ["@resign Garden", "Garden : Pass"]:
        for gap in ["\n", "\r", "\n\n", "\u2028", "\x85", "\n> ", " }\n", '"\n', " {\n\n", " # x\n"]:
            room.lay(OPEN)
            room.post("Rushton", route, **{key: f"{POSTS[route][key]}{gap}{extra}"})
            game = room.game
            assert game.describe()["players"]["Garden"]["active"], room.text
            assert [turn.player for turn in game.turns[3:]] in ([], ["Rushton"]), room.text
            # Nor does it take in what is written after it.
            assert "Cryer" not in nomic.loads(f"{room.text}@resign Cryer\n").players


@pytest.mark.parametrize("text", ["@resign Garden", "@allow\nRushton : Epping", "@game x : Pass", "# Rushton : Pass"])
def test_a_directive_is_no_play(room, text):
    room.refuses("Rushton", "post", text=text)


# A seat acts for its own Player


@pytest.mark.parametrize("waiting", ["", "@allow", "@by Rushton", "@by Garden", "@by Garden | @allow"])
def test_nobody_plays_for_another(room, waiting):
    room.lay(BEGUN, waiting)
    for text in ["Rushton : Pass", "rushton: Pass", "Rushton-1 : Pass", "Rushton : Bank", "Rushton : Timeout"]:
        room.refuses("Garden", "post", text=text)
        assert not room.post("Garden", "check", text=text).json["legal"]
    for route in ["reach", "way", "actions", "hint", "timeout"]:
        room.refuses("Garden", route)


def test_a_by_that_waits_does_not_give_a_play_to_another_writer(room):
    room.lay(BEGUN, "@by Garden")
    assert room.play("Rushton", "Pass").status_code == 200
    assert room.text.endswith("@by Rushton\nRushton : Pass\n")


def test_an_allow_that_waits_is_not_for_a_player_out_of_turn(room):
    room.lay(BEGUN, "@allow")
    room.refuses("Garden", "post", text="Garden : Mornington Crescent")
    assert room.play("Rushton", "Rushton : Bank").json == {"posted": 4}


@pytest.mark.parametrize("waiting", ["", "@by Rushton"])
def test_the_drone_is_for_the_holder_of_the_stick(room, waiting):
    room.lay(BALHAM, "@set Rushton carrying Drone Stick | @set turn Drone", waiting)
    assert [room.get(player).json["authors"] for player in ("Rushton", "Garden")] == [["Drone"], []]
    room.refuses("Garden", "post", text="Drone : Morden")
    assert room.play("Rushton", "Morden").json == {"posted": 1}
    assert "@by Rushton\nDrone : Morden" in room.text


def test_not_even_the_holder_plays_the_drone_under_an_allow(room):
    room.lay(BALHAM, "@set Rushton carrying Drone Stick | @set turn Drone | @allow")
    for player in ("Rushton", "Garden"):
        room.refuses(player, "post", text="Drone : Morden")


def test_a_timeout_waits_for_the_servers_clock(room):
    room.lay(BEGUN)
    deadline, version = room.game.deadline, room.get("Garden").json["version"]
    room.now = deadline - timedelta(seconds=1)
    assert room.get("Garden", f"state?since={version}").json["same"]
    room.refuses("Garden", "timeout")
    room.lay(BEGUN, "@posted 2030-01-01T00:00Z")
    room.refuses("Garden", "timeout")
    room.lay(BEGUN)
    room.now = deadline + timedelta(seconds=1)
    assert room.get("Garden", f"state?since={version}").json["timeout"] == "Rushton"
    room.refuses("Rushton", "timeout")
    assert room.post("Garden", "timeout").status_code == 200
    assert (room.game.to_play, room.game.last_posted) == ("Garden", room.now)


def test_a_late_players_turn_is_still_their_own(room):
    room.lay(BEGUN, "@allow")
    room.now += timedelta(days=30)
    for text in ["Rushton : Pass", "Rushton : [LV+3] Timeout", "Rushton : Bank { Timeout }"]:
        room.refuses("Garden", "post", text=text)


@pytest.mark.parametrize(
    "start", [BALHAM, f"{BALHAM} | @allow", f"{BEGUN} | Rushton : Pass | Garden : Pass | Cryer : Pass"]
)
def test_no_timeout_stands_on_unchecked_time(room, start):
    room.lay(start)
    room.now += timedelta(days=300)
    assert room.get("Garden").json["timeout"] is None
    assert room.post("Garden", "timeout").status_code == 422
    assert room.game.turns == nomic.loads(record(start)).turns
    for text in ["Rushton : Timeout", "Rushton : TIMEOUT !", "Rushton : Time out", "Rushton : Timeout { late }"]:
        room.refuses("Garden", "post", text=text)


def test_a_vote_a_proposal_a_buzz_and_a_resignation_are_the_seats_own(room):
    for route in ["vote", "propose", "buzz"]:
        assert room.post("Rushton", route, player="Cryer", author="Cryer").status_code == 200
    state = room.game.describe()
    assert (state["proposals"]["1"]["votes"], state["proposals"]["2"]["author"]) == ({"Rushton": "FOR"}, "Rushton")
    assert "@posted 1999-09-13T12:00Z\n@vote 1 Rushton FOR" in room.text
    assert "@buzz Rushton 3" in room.text
    room.refuses("Rushton", "vote", 400, vote="Cryer FOR")
    room.lay(OPEN)
    assert room.post("Cryer", "resign", player="Garden").status_code == 200
    assert room.text.endswith("@resign Cryer\n")
    assert not room.get("Cryer").json["active"]
    for route in ["vote", "propose", "post", "resign"]:
        room.refuses("Cryer", route)
    room.refuses("Cryer", "buzz", turn=2)


def test_a_seat_goes_inactive_and_comes_back(room):
    assert room.post("Rushton", "inactive").status_code == 200
    assert (room.get("Rushton").json["inactive"], room.game.to_play) == (True, "Garden")
    assert room.game.deadline == NOON + timedelta(hours=36)
    assert room.post("Rushton", "active").status_code == 200
    assert not room.get("Rushton").json["inactive"]
    assert room.text.endswith("@active Rushton\n")


@pytest.mark.parametrize("id", ["trainblock", "infrastructure"])
def test_a_seat_resigns_from_another_game(room, id):
    start = nomic.new_game([], [id], make_up=True)
    room.lay(start.record())
    assert room.post(start.players[0], "resign").status_code == 200
    assert room.get(start.players[0]).json["authors"] == []


@pytest.mark.parametrize(
    ("route", "key", "form"),
    [
        ("post", "text", "Pass {{ {} }}"),
        ("post", "note", "{}"),
        ("buzz", "reason", "{}"),
        ("propose", "title", "{}"),
        ("propose", "change", "adopt tithe {{ {} }}"),
        ("propose", "comment", "{}"),
    ],
)
def test_no_link_gets_into_the_record(room, route, key, form):
    room.lay(BEGUN, name="other.mn")
    for secret in [room.server.links.speaker, *map(room.secret, [None, "Rushton"]), room.secret("Cryer", "other.mn")]:
        assert "private link" in room.refuses("Rushton", route, **{key: form.format(f"see /at/{secret}/")})


@pytest.mark.parametrize("id", ["vanilla", *(variant["id"] for variant in installed_variants())])
def test_each_ruleset_is_played_by_its_seats_and_each_for_themselves(room, id):
    start = nomic.new_game([], [] if id == "vanilla" else [id], make_up=True)
    room.lay(start.record())
    for number in (1, 2, 3):
        room.now += timedelta(days=7)
        states = ((player, room.get(player).json) for player in start.players[number - 1 :] + start.players)
        player, state = next((player, state) for player, state in states if state["authors"])
        author = state["authors"][0]
        plays = room.post(player, "reach", author=author, before="").json["plays"]
        text = plays[0]["text"] if plays else room.post(player, "hint", author=author).json["text"]
        room.refuses(next(other for other in start.players if other != player), "post", text=text)
        checked = room.post(player, "check", text=text).json
        assert checked["legal"], checked["card"]
        assert room.post(player, "post", text=text, version=checked["version"]).json == {"posted": number}
        if room.get(None).json["over"]:
            break
    assert room.get(None, "turn/1").json["card"]
    assert room.get(player, "").status_code == 200
    replayed, hosted = nomic.replay(room.text), room.server.records.open("game.mn")
    assert hosted.game.state == replayed.game.state
    assert [step.verdict.text for step in hosted.steps] == [step.verdict.text for step in replayed.steps]


@pytest.mark.parametrize("id", ["trainblock", "infrastructure", "pachisi-crescent", "free-for-all"])
@pytest.mark.parametrize("waiting", ["@allow", "@by {}"])
def test_nothing_that_waits_lets_one_play_for_another_in_other_games(room, id, waiting):
    start = nomic.new_game([], [id], make_up=True).posted(NOON)
    move = start.legal_moves()[0]
    other = next(player for player in start.players if player != move.player)
    room.lay(start.record(), waiting.format(move.player))
    room.refuses(other, "post", text=move.play)
    assert room.play(other, f"{move.player} : Timeout").status_code == 422
    assert "Timeout" not in room.text


def test_a_forced_player_is_played_for_only_as_the_hours_allow(room):
    room.lay(
        "@edition 2 | @variants free-for-all | @players Rushton, Garden, Cryer",
        "@posted 1999-09-06T12:00Z | Rushton : [Home: Oval] Oval | @posted 1999-09-13T12:00Z | @force Rushton",
    )
    seats = ["Rushton", "Garden", "Cryer"]
    for hours, writers in [(1, ["Garden"]), (37, ["Rushton", "Garden"]), (73, seats)]:
        room.now = NOON + timedelta(hours=hours)
        checks = {each: room.post(each, "check", text="Garden : [Home: Epping] Epping") for each in seats}
        assert [player for player, answer in checks.items() if answer.json["legal"]] == writers


# Guards


def test_a_foreign_host_is_refused(room):
    for host in ["evil.example", "localhost.evil.example", "evil.example@localhost", "10.0.0.1", "[", "localhost/x"]:
        assert room.get("Rushton", headers={"Host": host}).status_code == 400, host
    for host in ["localhost:8099", "127.0.0.1", "[::1]:80", "nomic.example.org"]:
        assert room.get("Rushton", headers={"Host": host}).status_code == 200, host


def test_a_post_from_another_site_is_refused(room):
    foreign = [{"Origin": origin} for origin in ("https://evil.example", "null", "http://localhost:81", "")]
    for headers in [*foreign, {"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}]:
        for route in POSTS:
            assert room.send("Rushton", route, json=room.body(route), headers=headers).status_code == 403
    assert room.text == record(OPEN)
    for origin in ["http://localhost", "https://nomic.example.org"]:
        headers = {"Origin": origin, "Sec-Fetch-Site": "same-origin"}
        assert room.send("Rushton", "check", json=room.body("check"), headers=headers).json["legal"]


def test_a_browser_that_hides_its_origin_may_post_from_the_tables_own_page(room):
    client, link = room.app.test_client(), f"/at/{room.secret('Rushton')}/"

    def status(site=None):
        headers = {"Origin": "null", "Sec-Fetch-Site": site} if site else {"Origin": "null"}
        return client.post(f"{link}check", json=room.body("check"), headers=headers).status_code

    assert (status("same-origin"), status()) == (200, 403)
    assert "SameSite=Strict" in client.get(link).headers["Set-Cookie"]
    assert (status(), status("cross-site")) == (200, 403)


@pytest.mark.parametrize(
    ("accept", "kind"),
    [
        ("text/html,application/xml;q=0.9,image/webp,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7", "text/html"),
        ("application/xhtml+xml,text/html,*/*;q=0.8", "text/html"),
        ("*/*", "application/json"),
        ("application/json,text/html;q=0.1", "application/json"),
    ],
)
def test_an_error_is_a_page_for_whoever_would_rather_have_one(room, accept, kind):
    answers = [room.get(None, route, headers={"Accept": accept}) for route in ("nowhere", "turn/99")]
    assert [(answer.status_code, answer.mimetype) for answer in answers] == [(404, kind), (422, kind)]


def test_a_redirect_keeps_the_browsers_own_scheme_and_host(room):
    client, seat_link, home = (
        room.app.test_client(),
        f"/at/{room.secret(None)}/",
        f"/speaker/{room.server.links.speaker}/",
    )
    for path in (seat_link, home, f"{home}games/game.mn/"):
        for typed in (path[:-1], path.replace("/", "//")[1:]):
            assert client.get(typed, headers={"Host": "nomic.example.org"}).location == path
    assert f"<code>https://nomic.example.org{seat_link}</code>" in client.get(f"{home}games/game.mn/").text


def test_a_struck_play_or_a_stopped_record_shows_no_address(room):
    slip = "Rushton : Pass @address Rushton private@example.org"
    room.lay(BEGUN, slip)
    answers = [room.post("Garden", "buzz", turn=number) for number in (99, 4)]
    room.lay(BEGUN, "Rushton : Bank { @address Rushton private@example.org }", "@buzz Garden 4 | @ruling illegal")
    answers += [room.get(None, route) for route in GETS]
    assert "struck" in [step["kind"] for step in room.get(None).json["log"]]
    assert [answer.text for answer in answers if "private" in answer.text] == []


def test_every_answer_has_the_policy_and_is_not_kept(room):
    for answer in [room.get(None, ""), room.get(None, "nowhere"), room.get(None, headers={"Host": "evil.example"})]:
        assert "default-src 'none'" in answer.headers["Content-Security-Policy"]
        assert answer.headers["Cache-Control"] == "no-store"


def test_nothing_outside_the_folder_is_read_or_written(room):
    outside = room.folder.parent / "outside.mn"
    outside.write_text(record(OPEN))
    (room.folder / "sub").mkdir()
    for name in ["sub/deep.mn", ".hidden.mn"]:
        room.lay(OPEN, name=name)
    (room.folder / "link.mn").symlink_to(outside)
    (room.folder / "loop.mn").symlink_to("loop.mn")
    (room.folder / "links.mn").symlink_to(FILE)
    os.mkfifo(room.folder / "pipe.mn")
    assert room.server.records.names() == ["game.mn"]
    for name in ["../outside.mn", str(outside), "link.mn", "links.mn", "sub/deep.mn", ".hidden.mn", "pipe.mn", FILE]:
        assert room.get("Rushton", name=name).status_code == 404
        assert room.server.records.open(name).text == ""
        with pytest.raises(nomic.Refusal), room.server.changing(name):
            pass
    assert outside.read_text() == record(OPEN)
    assert room.server.records.create("../../Outside", room.game) == "outside.mn"
    client = room.app.test_client()
    for name in ["../seat.py", "..%2fseat.py", "seat.py", "key.html.jinja", "%2e%2e", "none.js", FILE]:
        assert client.get(f"/static/{name}").status_code == 404
    assert client.get("/static/map.js").status_code == 200


def test_a_link_is_rationed_alone(room, frozen):
    assert {room.get("Garden", "turn/99").status_code for _ in range(guards.BURST)} == {422}
    refused = room.get("Garden")
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert room.get("Rushton").status_code == 200
    frozen.seconds += 1
    statuses = [room.get("Garden", "turn/99").status_code for _ in range(guards.RATE + 1)]
    assert statuses == [422] * guards.RATE + [429]


def test_wrong_links_from_a_shared_address_keep_no_player_out(room, frozen):
    client = room.app.test_client()
    statuses = [client.get(f"/at/{number}/state").status_code for number in range(guards.BURST + 1)]
    assert statuses == [404] * guards.BURST + [429]
    assert (room.get("Rushton").status_code, client.get("/static/map.js").status_code) == (200, 200)


def test_one_link_cannot_keep_every_thread_busy(room, monkeypatch):
    thinking, go_on = [], threading.Event()
    monkeypatch.setattr(seat, "bots_hint", lambda *_: thinking.append(1) or (go_on.wait(60) and "Rushton : Pass"))
    with ThreadPoolExecutor(guards.AT_ONCE) as pool:
        hints = [pool.submit(room.post, "Rushton", "hint") for _ in range(guards.AT_ONCE)]
        until(lambda: len(thinking) == guards.AT_ONCE)
        statuses = [room.get(player).status_code for player in ("Rushton", "Rushton", "Garden")]
        go_on.set()
    assert statuses == [429, 429, 200]
    assert {hint.result().status_code for hint in hints} == {room.get("Rushton").status_code} == {200}


# Nothing is lost


def test_a_play_by_command_appears_and_makes_a_draft_stale(room, run):
    version = room.post("Garden", "check").json["version"]
    assert room.get("Garden", f"state?since={version}").json == {"version": version, "same": True}
    assert run("post", room.path, "Rushton : Pass { Note: By command. }", "--posted", "1999-09-13T11:45Z").status == 0
    state = room.get("Garden", f"state?since={version}").json
    assert (state["authors"], "By command." in state["log"][-1]["card"]) == (["Garden"], True)
    for route in ["post", "resign", "timeout"]:
        room.refuses("Garden", route, 409, version=version)
        room.refuses("Garden", route, 409, version="")
    assert room.post("Garden", "post", version=state["version"]).json == {"posted": 5}


def test_a_double_tap_posts_once_even_where_a_player_may_play_twice_running(room):
    room.lay(BALHAM, "@inactive Garden")
    body = room.body("post", id="tap")
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda _: room.send("Rushton", "post", json=body).json, range(4)))
    assert (answers, len(room.game.turns)) == ([{"posted": 1}] * 4, 1)
    assert room.post("Rushton", "post").json == {"posted": 2}


def test_a_play_that_was_undone_may_be_posted_again(room, run):
    room.post("Rushton", "post")
    assert run("undo", room.path).status == 0
    assert (room.post("Rushton", "post").json, len(room.game.turns)) == ({"posted": 4}, 4)


def test_a_double_tap_proposes_once(room):
    assert [room.post("Rushton", "propose").status_code for _ in range(2)] == [200, 422]
    assert list(room.game.describe()["proposals"]) == ["1", "2"]


def test_a_save_that_fails_changes_nothing(room, monkeypatch):
    version = room.get("Rushton").json["version"]
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", lambda _: os.close(-1))
        room.refuses("Rushton", "post", 503)
    assert room.get("Rushton").json["version"] == version
    assert room.post("Rushton", "post").json == {"posted": 4}


BROKEN = [f"{BEGUN} | Rushton : Epping", "@variants no-such", "Hello", "Rushton : Bank", "\0", ""]


@pytest.mark.parametrize("text", BROKEN)
def test_a_broken_record_stops_no_other_and_may_be_mended(room, text):
    room.lay(text)
    room.lay(BEGUN, name="sound.mn")
    room.server.links.seat("game.mn", "Cryer", bot="random")
    assert not room.background.tend("game.mn")
    assert room.get("Rushton").json["fault"]
    assert room.get("Rushton", "").status_code == 200
    for route in POSTS:
        room.refuses("Rushton", route, **({"turn": 99} if route == "buzz" else {}))
    assert room.get("Rushton", name="sound.mn").json["authors"] == ["Rushton"]
    room.lay(BEGUN)
    assert room.play("Rushton", "Pass").json == {"posted": 4}


def test_a_change_of_house_rules_is_seen(room):
    room.lay("@ruleset house.toml", BALHAM)
    before = room.get("Rushton").json
    assert before["fault"]
    (room.folder / "house.toml").write_text('adopt = ["tithe"]\n')
    assert room.get("Rushton", f"state?since={before['version']}").json["fault"] is None
    assert room.post("Rushton", "check", text="Pass [Tithe Zone 6]").json["legal"]
    (room.folder / "house.toml").write_text('adopt = ["banking"]\n')
    room.refuses("Rushton", "post", text="Pass [Tithe Zone 6]")


def test_a_record_is_replayed_once_however_many_ask_and_not_after_a_play(room, monkeypatch):
    replays = []
    monkeypatch.setattr(
        "nomic.web.record_folder.replay", lambda *given: replays.append(time.sleep(0.05)) or nomic.replay(*given)
    )
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(lambda _: room.get(None).status_code, range(4))) == {200}
    assert room.play("Rushton", "Pass").json == {"posted": 4}
    assert room.post("Garden", "check").json["legal"]
    assert len(replays) == 1


def test_a_killed_server_leaves_every_record_whole(room):
    names = [f"{number}.mn" for number in range(4)]
    for name in names:
        room.lay(BALHAM, "@inactive Garden", name=name)
    secrets, posted = {name: room.secret("Rushton", name) for name in names}, dict.fromkeys(names, 0)

    def play_on(name, port):
        def ask(route, **sent):
            headers = {"Content-Type": "application/json"}
            connection.request("POST", f"/at/{secrets[name]}/{route}", json.dumps(sent), headers)
            return json.load(connection.getresponse())

        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection, suppress(OSError, HTTPException):
            while True:
                posted[name] = ask("post", text="Pass", version=ask("check", text="Pass")["version"])["posted"]

    command = [sys.executable, "-m", "nomic", "serve", room.folder, "--host", "127.0.0.1", "--port", "0"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    with server, ThreadPoolExecutor(len(names)) as pool:
        try:
            port = int(re.match(r"http://127\.0\.0\.1:(\d+)/speaker/", server.stdout.readline())[1])
            for name in names:
                pool.submit(play_on, name, port)
            until(lambda: min(posted.values()) >= 3)
        finally:
            server.kill()
        log = "".join(server.communicate())
    assert not any(secret in log for secret in secrets.values())
    room.start()
    for name in names:
        assert len(nomic.load(room.folder / name).turns) - posted[name] in (0, 1)
        assert room.get("Rushton", name=name).json["authors"] == ["Rushton"]
        assert room.secret("Rushton", name) == secrets[name]


# The background


def test_bots_play_in_turn_and_vote_pass_and_the_last_vote_brings_the_count(room):
    for player in ("Rushton", "Cryer"):
        room.server.links.seat("game.mn", player, bot="random")
    for _ in range(2):
        room.background.tend("game.mn")
    assert (room.game.to_play, room.game.last_posted) == ("Garden", NOON)
    assert room.get("Garden").json["proposals"][0]["votes"] == {}
    room.post("Garden", "vote")
    proposal = room.game.describe()["proposals"]["1"]
    assert (proposal["status"], proposal["votes"]) == ("passed", {"Garden": "FOR", "Rushton": "PASS", "Cryer": "PASS"})


def test_three_bots_do_not_close_an_emergency_among_people(room):
    room.lay("@edition 2 | @players Rushton, Garden, Cryer, Ann, Bob, Cat")
    for player in ("Ann", "Bob", "Cat"):
        room.server.links.seat("game.mn", player, bot="random")
    room.post("Cryer", "propose", emergency=True)
    for player in ("Garden", "Rushton"):
        room.background.tend("game.mn")
        assert room.get(player).json["proposals"][0]["may_vote"]
        room.post(player, "vote", proposal="E1")
    assert room.game.describe()["proposals"]["E1"]["status"] == "passed"


def test_the_first_turn_of_a_seated_game_is_timed(room):
    room.lay(TWO)
    room.background.tend("game.mn")
    assert room.text == record(TWO)
    version = room.get("Garden").json["version"]
    room.background.tend("game.mn")
    assert room.get("Garden", f"state?since={version}").json["deadline"]
    room.now += timedelta(hours=36)
    assert room.game.deadline == room.now
    assert room.post("Garden", "timeout", version=version).status_code == 200


@pytest.mark.parametrize("id", ["trainblock", "infrastructure", "pachisi-crescent", "free-for-all"])
def test_bots_play_other_games(room, id):
    start = nomic.new_game([], [id], make_up=True)
    room.lay(start.record())
    for player in start.players:
        room.server.links.seat("game.mn", player, bot="random")
    for _ in range(2):
        room.background.tend("game.mn")
    assert len({turn.player for turn in room.game.turns}) == 2


def test_a_proposal_is_counted_when_it_falls_due_and_a_late_vote_is_late(room):
    for player in ("Rushton", "Garden"):
        room.post(player, "vote")
    before = room.text
    assert room.background.tend("game.mn")
    assert room.text == before
    room.now += timedelta(days=14)
    assert not room.get("Cryer").json["proposals"][0]["may_vote"]
    assert "closed" in room.post("Cryer", "vote", vote="AGAINST").json["message"]
    proposal = room.game.describe()["proposals"]["1"]
    assert (proposal["status"], list(proposal["votes"])) == ("passed", ["Rushton", "Garden"])


def test_thinking_bots_hold_up_no_player_vote_count_or_other_game(room, monkeypatch):
    thinking, go_on = [], threading.Event()
    monkeypatch.setitem(BOTS, "searcher", lambda *_: thinking.append(1) or (go_on.wait(60) and "Rushton : Pass"))
    monkeypatch.setattr("nomic.web.background._ROUND_SECONDS", 0.01)
    monkeypatch.setattr("nomic.web.background._PATIENCE_SECONDS", 0.01)
    for name in ["game.mn", *(f"{number}.mn" for number in range(5))]:
        room.lay(BEGUN, name=name)
        room.server.links.seat(name, "Rushton", bot="searcher")
    room.background.start()
    try:
        until(lambda: len(thinking) == 6)
        room.lay(BEGUN, name="quick.mn")
        room.server.links.seat("quick.mn", "Rushton", bot="random")
        until(lambda: len(nomic.load(room.folder / "quick.mn").turns) == 4)
        assert room.post("Garden", "propose").status_code == 200
        for player in ("Garden", "Cryer"):
            assert room.post(player, "vote").status_code == 200
        assert "@vote 1 Rushton PASS" in room.text
        room.lay(TWO, "@posted 1999-08-01T11:00Z", PROPOSAL, name="due.mn")
        until(lambda: "@count 1" in (room.folder / "due.mn").read_text())
    finally:
        room.background.stop()
        go_on.set()


def test_a_bots_play_is_dropped_if_the_game_moved_on_while_it_thought(room, monkeypatch):
    def slow(*_):
        assert room.post("Garden", "propose").status_code == 200
        return "Rushton : Pass"

    monkeypatch.setitem(BOTS, "searcher", slow)
    room.lay(BEGUN)
    room.server.links.seat("game.mn", "Rushton", bot="searcher")
    room.background.tend("game.mn")
    assert (len(room.game.turns), list(room.game.describe()["proposals"])) == (3, ["1"])


def test_other_commands_do_not_import_the_server(tmp_path):
    (tmp_path / "game.mn").write_text(record(TWO))
    script = (
        "import sys\nfrom contextlib import suppress\nfrom nomic.cli import main\n"
        "for arguments in ['--help'], ['state', 'game.mn'], ['post', 'game.mn', 'Rushton : [Home: Oval] Oval']:\n"
        "    with suppress(SystemExit): main(arguments)\n"
        "print({'flask', 'waitress', 'werkzeug'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "Posted to game.mn" in done.stdout
    assert done.stdout.endswith("set()\n")


@pytest.mark.parametrize("comment", ["", "We  need {some} sleep."])
def test_a_refused_rule_comes_back_mended_and_voters_see_what_it_means(room, comment):
    change = 'enact "Rest": after a Move, I become Tired'
    mended = room.post("Rushton", "propose", change=change, comment=comment, confirm=False).json["mended"]
    assert mended["change"] == change.replace("after", "each Player remembers a flag called Tired; after")
    assert room.post("Rushton", "propose", **mended).status_code == 200
    for reader in ("Cryer", None):
        cheaper, rest = room.get(reader).json["proposals"]
        assert cheaper["meaning"] == ["It would change opening-mc.cost from 3 Go to 2 Go."]
        assert rest["meaning"][0].startswith("It would add rule 5.1, Rest.")
        assert bool(rest["comment"]) == bool(comment)
