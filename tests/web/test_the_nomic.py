"""Proposals, votes and joins: at the table, on the Speaker's page and on the replay page."""

import re
import threading
from datetime import UTC, datetime
from html import unescape
from types import SimpleNamespace

import pytest
from support import BALHAM, record
from werkzeug.serving import make_server

import nomic
from nomic.game.page import replay_page
from nomic.lounge.starting import start_lounge
from nomic.rule_language.examples import examples
from nomic.web.app import create_app
from nomic.web.server import Server

NOON = datetime(2030, 3, 5, 12, tzinfo=UTC)
CHEAPER = '@propose Garden "Cheaper": amend opening-mc.cost = 2 Go'
PASSED = "@vote 1 Garden FOR | @vote 1 Rushton FOR | @count 1"
TEAMS = "@variants team-play | @players Rushton (Red), Garden (Green), Cryer (Red), Trellis (Green)"
HURRY = "{ const wait = setTimeout; window.setTimeout = (then, ms) => wait(then, ms === 2000 ? 200 : ms); }"


class Site:
    def __init__(self, folder, *lines):
        self.file = folder / "game.mn"
        self.file.write_text(record(*lines), encoding="utf-8")
        self.server = Server(folder, clock=lambda: NOON)
        self.app = create_app(self.server, ["localhost"])
        self.client = self.app.test_client()
        self.server.records.open("game.mn")
        seats = self.server.links.of_game("game.mn", ["Rushton", "Garden"]).seats
        self.seats = {name: f"/at/{seat.secret}/" for name, seat in seats.items()}
        self.desk = f"/speaker/{self.server.links.speaker}/games/game.mn/"

    def post(self, player, route, **sent):
        return self.client.post(self.seats[player] + route, json=sent, headers={"Origin": "http://localhost"})

    def direct(self, text):
        form = {"version": self.server.records.open("game.mn").version, "directive": text}
        return self.client.post(self.desk + "directive", data=form, headers={"Origin": "http://localhost"})


@pytest.fixture
def phone(browser):
    size = {"width": 390, "height": 780}
    page, faults = browser.new_page(viewport=size, timezone_id="Asia/Tokyo", locale="en-GB"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.add_init_script(HURRY)
    yield page
    page.close()
    assert faults == []


@pytest.fixture
def serve():
    servers = []

    def serve(site):
        servers.append(server := make_server("127.0.0.1", 0, site.app, threaded=True))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        return f"http://localhost:{server.port}"

    yield serve
    for server in servers:
        server.shutdown()
        server.server_close()


def test_every_example_and_every_line_of_the_guide_can_be_proposed(tmp_path):
    site = Site(tmp_path, BALHAM)
    page = site.client.get(site.seats["Garden"]).text
    offered = re.findall(r'data-change="([^"]*)"', page)
    guide = re.findall(r"<dd><code>(.*?)</code>", page)
    assert len(offered) > len(examples())
    assert guide
    for change in map(unescape, offered + guide):
        assert site.post("Garden", "propose", title="Try", change=change).json["legal"], change


def test_a_second_action_leaves_the_first_in_force(tmp_path):
    site = Site(tmp_path, BALHAM)
    actions = [each for each in examples() if each.text.startswith(("[Trip", "[Swap"))]
    for each in actions:
        site.post("Garden", "propose", title=each.title, change=each.change, confirm=True)
    for number in (1, 2):
        for voter in site.seats:
            site.post(voter, "vote", proposal=number, vote="FOR")
    assert len(nomic.load(site.file).action_ids()) == len(nomic.replay(record(BALHAM)).game.action_ids()) + 2


def test_only_its_author_revises_or_withdraws_and_nobody_votes_on_unseen_words(tmp_path):
    site = Site(tmp_path, BALHAM, CHEAPER)
    revision = {"proposal": "1", "title": "Cheapest", "change": "amend opening-mc.cost = 1 Go", "confirm": True}
    assert [site.post(name, "propose", **revision).status_code for name in ("Rushton", "Garden")] == [422, 200]
    assert [site.post("Rushton", "vote", proposal=1, vote="FOR", revisions=n).status_code for n in (0, 1)] == [422, 200]
    assert site.post("Garden", "withdraw", proposal="one").status_code == 400
    assert [site.post(name, "withdraw", proposal=1).status_code for name in ("Rushton", "Garden")] == [422, 200]
    [result] = site.client.get(site.seats["Rushton"] + "results").json["results"]
    assert result["news"] == 'Proposal 1, "Cheapest", has been withdrawn.'


def test_a_late_join_to_a_team_is_one_step_and_a_refused_one_leaves_nothing(tmp_path):
    site = Site(tmp_path, TEAMS)
    before = site.file.read_text(encoding="utf-8")
    assert site.direct("@join Lyttleton").status_code == 422
    assert site.file.read_text(encoding="utf-8") == before
    assert site.direct("@join Lyttleton (Red)").status_code == 303
    assert "Lyttleton" in nomic.load(site.file).players


def test_the_replay_page_tells_directives_in_words_and_whose_a_rule_is():
    rule = '@propose Garden "Onward": enact "Onward": Nobody may Pass.'
    text = record(BALHAM, rule, PASSED, "@join Cryer", "@resign Cryer", "Rushton : Pass")
    page = unescape(replay_page(nomic.replay(text)))
    listed = re.sub(r"<[^>]*>", "", page.partition('id="index"')[2].partition("</nav>")[0])
    assert "@" not in listed
    for words in ("Garden makes Proposal 1", "Rushton votes FOR", '"Onward", passes', "Cryer joins", "Cryer resigns"):
        assert words in listed
    assert "(the Players' own rule, enacted in this game)" in page
    assert "ours, not the original\\u0027s (enacted" not in page


@pytest.mark.parametrize(
    ("change", "play", "how"),
    [
        ("amend taking-a-bow.cost = 9 Go", "Pass [Taking a Bow]", "amended for"),
        ("amend rule.1.5.0.text = Go only as far as your LV.", "Epping", "amended for"),
        ('enact "Tea": [Tea] is a Post-Move Action, costing 9 Gold', "Pass [Tea]", "enacted in"),
    ],
)
def test_what_was_voted_in_is_never_called_a_house_ruling(tmp_path, run, change, play, how):
    site = Site(tmp_path, BALHAM, f'@propose Garden "Ours": {change}', PASSED)
    card = unescape(site.post("Rushton", "check", text=play).json["card"])
    page = unescape(replay_page(nomic.replay(record(site.file.read_text(encoding="utf-8"), f"Rushton : {play}"))))
    for shown in (card, page):
        assert f"(the Players' own rule, {how} this game)" in shown
    assert f"(the Players' own, {how} this game)" in run("check", f"Rushton : {play}", "--game", str(site.file)).out


def test_a_proposal_outlasts_a_reload_and_its_result_is_announced(tmp_path, serve, phone):
    site = Site(tmp_path, BALHAM)
    phone.goto(serve(site) + site.seats["Garden"])
    phone.click("#votes-tab")
    phone.click("#examples >> text=Toll Bridge")
    phone.fill("#proposing [name=title]", "Tolls")
    phone.reload()
    phone.click("#votes-tab")
    phone.wait_for_selector("#proposal-verdict >> text=It would add rule")
    phone.click("#propose")
    phone.click("#proposals >> text=Revise")
    phone.fill("#proposing [name=title]", "Dues")
    phone.click("#propose")
    phone.wait_for_selector("#proposals >> text=revised by Garden")
    phone.click("#proposals button:text-is('FOR')")
    phone.wait_for_selector("#proposals [aria-pressed=true]")
    site.post("Rushton", "vote", proposal=1, vote="FOR")
    phone.wait_for_selector("#notice >> text=has passed")
    phone.reload()
    phone.click("#votes-tab")
    assert phone.inner_text("#result-list summary") == 'Proposal 1, "Dues", has passed.'


def test_the_speakers_page_keeps_up_and_keeps_what_is_typed(tmp_path, serve, phone):
    site = Site(tmp_path, BALHAM, "@posted 2030-03-05T11:00Z", "Rushton : Pass")
    phone.goto(serve(site) + site.desk)
    phone.fill("[name=directive]", "@join Cr")
    site.post("Garden", "propose", title="Cheaper", change="amend opening-mc.cost = 2 Go", confirm=True)
    phone.wait_for_selector("text=Proposal 1: Cheaper")
    assert "Garden is to play, by 7 Mar 2030, 08:00" in phone.inner_text("#standing")
    phone.keyboard.type("yer")
    phone.click("text=Add it")
    phone.wait_for_selector(".done")
    assert "Cryer" in nomic.load(site.file).players


def test_a_members_page_checks_a_rule_as_it_is_typed_and_keeps_up(tmp_path, serve, phone):
    start_lounge(tmp_path / "club", ["Rushton", "Garden"])
    server = Server(tmp_path / "club", clock=lambda: NOON)
    server.links.give(["Rushton", "Garden"])
    site = SimpleNamespace(app=create_app(server, ["localhost"]))
    rushton, garden = (f"/member/{server.links.members[name]}/" for name in ("Rushton", "Garden"))
    phone.goto(f"{serve(site)}{rushton}?example=Toll Bridge")
    phone.wait_for_selector("#said-back :text('the mover must pay 1 Blue')")
    site.app.test_client().post(garden + "propose", data={"title": "Cheaper", "change": CHEAPER.partition(": ")[2]})
    phone.wait_for_selector("text=Vote on Proposal 1")
    assert phone.input_value("#propose [name=title]") == "Toll Bridge"
    phone.fill("#propose [name=change]", 'enact "Weary": When I arrive at Bank, I become Tired.')
    phone.wait_for_selector("#said-back .refused :text('Nothing is called')")
    assert "Weary" not in (tmp_path / "club" / "lounge.mn").read_text(encoding="utf-8")


def test_the_replay_page_on_a_phone(phone):
    side_line = "Rushton : Pass | @instead | Rushton : Pass | @end"
    struck = "Garden : Pass | @buzz Rushton {}: No | @ruling illegal"
    turn = len(nomic.replay(record(BALHAM)).game.turns) + 2
    phone.set_content(replay_page(nomic.replay(record(BALHAM, CHEAPER, PASSED, side_line, struck.format(turn)))))
    for button, price in (("#first", "3 Go"), ("#last", "2 Go")):
        phone.click(button, force=True)
        phone.click("#help")
        assert price in phone.inner_text("#aim")
        phone.keyboard.press("Escape")
    colour = "(outcome) => getComputedStyle(outcome).color"
    assert phone.eval_on_selector(".struck .outcome", colour) != phone.eval_on_selector(".aside .outcome", colour)
    phone.click("#turns")
    assert phone.locator("#index [aria-current]").bounding_box()["y"] < 780
    phone.click("#back")
    assert phone.evaluate("document.getElementById('panel').scrollTop") > 0
    phone.click(f"#index a[href='#turn-{turn - 1}']")
    assert phone.locator(".fork:visible").bounding_box()["y"] < 700
