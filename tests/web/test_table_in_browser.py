"""The table's page in a real browser, against the real server."""

import json
import re
import subprocess
import sys
from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from support import BALHAM, TWO, record

import nomic
from nomic.model.clock import write_moment
from nomic.speaker.stamps import now
from nomic.web.links import Links

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=20_000)

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
TALL_PHONE = PHONE | {"viewport": {"width": 390, "height": 800}}
WIDE = {"viewport": {"width": 1280, "height": 760}, "has_touch": True}
# The page polls, and tries again, ten times as often as it would for a person.
HURRY = "{ const wait = setTimeout; window.setTimeout = (then, ms) => wait(then, ms >= 1000 && ms <= 2000 ? ms / 10 : ms); }"
# Rushton is one Station from a win, but Garden is to play, and is one Station from Rushton.
ENDGAME = (
    f"{TWO} | @set Rushton at Euston (NT) | @set Rushton tokens 3 Go 2 Bk | @set Garden lv 1"
    " | @set Garden at King's Cross St. Pancras (NT) towards Euston | @set Garden tokens 1 Re | @set turn Garden"
)
GAMES = {
    "endgame": record(ENDGAME),
    "coached": record(TWO),
    "advised": record(TWO),
    "keys": record(BALHAM),
    "restart": record(BALHAM),
    "axe": record(ENDGAME, '@propose Rushton "<b>Bold</b>": amend opening-mc.cost = 2 Go { <img src=x> }'),
    "late": record(
        "@players Rushton, Garden, Cryer",
        f"@posted {write_moment(now() - timedelta(days=30))}",
        "Rushton : [Home: Brixton] Brixton { Note: <script>alert(1)</script> }",
    ),
    "lost": record(BALHAM),
    "slow": record(BALHAM),
    "tabs": record(BALHAM),
    "walk": record(BALHAM),
    "puns": record("@variants mornington-croissant", BALHAM),
    "shared": record(
        f"@variants solipsism | {TWO} | @set Rushton home Morden | @set Rushton at Epping (CN) | @set Rushton lv 1"
    ),
    "stick": record(BALHAM, "@set Rushton carrying Drone Stick | @set Drone at Epping (CN) | @set turn Drone"),
    "shop": record(BALHAM),
    "opening": nomic.new_game(players=["Ann", "Bob"], variants=["trainblock"]).record(),
    "homes": record(BALHAM),
    "glide": record(
        BALHAM.replace(TWO, f"{TWO}, Cryer"),
        "@set Cryer lv 1 | @set Cryer at Stockwell (VC) towards Vauxhall | @set turn Garden",
    ),
    "kept": record(ENDGAME),
    "wait": nomic.new_game(players=["Ann", "Bob"], variants=["free-for-all"]).record()
    + "@posted 2099-01-05T09:00Z\nAnn : [Home: Brixton] Brixton\n",
    "drone": record(BALHAM, "@set Rushton carrying Drone Stick", "@set turn Drone"),
    "block": nomic.new_game(players=["Ann", "Bob"], variants=["trainblock"]).record(),
}


class Server:
    def __init__(self, folder):
        self.folder, self.port, links = folder, 0, Links(folder)
        for name, text in GAMES.items():
            (folder / f"{name}.mn").write_text(text, encoding="utf-8")
        links.start("advised.mn", coach=True)
        links.start("coached.mn", coach=True)
        links.seat("coached.mn", "Garden", "planner")
        self.tables = {name: links.of_game(f"{name}.mn", self.game(name).players) for name in GAMES}

    def start(self):
        command = [sys.executable, "-m", "nomic", "serve", str(self.folder), "--port", str(self.port)]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.port = urlsplit(self.process.stdout.readline()).port
        self.url = f"http://127.0.0.1:{self.port}/"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def link(self, name, player):
        table = self.tables[name]
        return f"{self.url}at/{table.seats[player].secret if player else table.watch}/"

    def game(self, name):
        return nomic.load(self.folder / f"{name}.mn")

    def append(self, name, line):
        with (self.folder / f"{name}.mn").open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("games"))
    server.start()
    yield server
    server.kill()


@pytest.fixture
def faults():
    yield (faults := [])
    assert faults == []


@pytest.fixture
def sit(browser, server, faults):
    """Open a link in a context of its own. The page must log no error and ask nothing of any other server."""
    contexts = []

    def sit(name, player, device=WIDE, **options):
        contexts.append(browser.new_context(reduced_motion="reduce", **device, **options))
        page = contexts[-1].new_page()
        page.add_init_script(HURRY)
        page.set_default_timeout(20_000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        page.goto(server.link(name, player))
        expect(page.locator("#status")).not_to_have_text("Loading…")
        return page

    yield sit
    for context in contexts:
        context.close()


def tap(page, name, within="body"):
    page.locator(f"{within} :is(button, summary):visible", has_text=name).first.tap()


def tap_station(page, station):
    """Scroll the map to a Station, as a finger would, and tap it."""
    sites = json.loads(page.locator("[data-sites]").get_attribute("data-sites"))
    point = page.evaluate(
        """async ([x, y]) => {
            // A board that has just changed its size goes back to your Piece in the next frame.
            await new Promise((then) => requestAnimationFrame(() => requestAnimationFrame(then)));
            const [map, view] = ["map", "window"].map((id) => document.getElementById(id));
            const scale = map.getBoundingClientRect().width / map.viewBox.baseVal.width;
            view.scrollTo(x * scale - view.clientWidth / 2, y * scale - view.clientHeight / 2);
            const { left, top } = map.getBoundingClientRect();
            return [left + x * scale, top + y * scale];
        }""",
        next(site[1:] for site in sites if site[0] == station),
    )
    page.touchscreen.tap(*point)


def your_turn(page):
    expect(page.locator("#status")).to_have_text("Your Turn")
    expect(page.locator(".lit circle").first).to_be_attached()


def drafted(page, text):
    expect(page.locator("#text")).to_have_value(text)
    expect(page.locator("#post")).to_be_enabled()


def post(page):
    page.locator("#post").tap()
    expect(page.locator("#text")).to_have_value("")


def test_two_players_tap_their_way_to_a_win(sit, server):
    rushton, garden = sit("endgame", "Rushton", PHONE), sit("endgame", "Garden")
    assert rushton.locator(".lit circle").count() == 0
    your_turn(garden)
    tap_station(garden, "Euston")
    tap(garden, "Shunt", "#likely")
    tap_station(garden, "Warren Street")
    tap(garden, "to Warren Street (NT), taking Gold", "#popup")
    drafted(garden, "Garden : Euston (NT) [Shunting Rushton to Warren Street (NT), taking Gold]")
    assert not server.game("endgame").turns
    post(garden)

    for name in ("Proposals", "Cheaper opening"):
        tap(rushton, name)
    rushton.locator("#proposing [name=change]").fill(
        'amend opening-mc.cost = 2 Go; enact "Rest": after a Move, I become Tired'
    )
    tap(rushton, "Use this wording")
    rushton.locator("#propose").tap()
    tap(rushton, "FOR")
    expect(garden.locator("#proposals")).to_contain_text("It would add rule 5.1, Rest.")
    expect(garden.locator("#unvoted")).to_have_text("1")
    for name in ("Proposals", "FOR"):
        tap(garden, name)
    expect(rushton.locator("#proposals")).to_contain_text("No proposal is open")

    rushton.locator("#play-tab").tap()
    your_turn(rushton)
    tap_station(rushton, "Mornington Crescent")
    expect(rushton.locator("#verdict")).to_contain_text("Rushton wins")
    tap(rushton, "Opening MC", "#taken")
    expect(rushton.locator("#verdict .refused .citation").first).to_contain_text("Rule")
    expect(rushton.locator("#post")).to_be_disabled()
    tap(rushton, "Use this Play")
    expect(rushton.locator("#verdict")).to_contain_text("Rushton wins")
    for part in ("#window", "#text", "#post"):
        expect(rushton.locator(part)).to_be_in_viewport(ratio=0.99)
    post(rushton)
    expect(rushton.locator("#result")).to_have_text("You win!")
    expect(garden.locator("#status")).to_contain_text("Rushton")
    assert server.game("endgame").winners == ("Rushton",)
    assert rushton.request.get(rushton.locator("#ending a").evaluate("link => link.href")).ok
    finished = rushton.url
    tap(rushton, "Play again")
    expect(rushton).not_to_have_url(finished)
    expect(rushton.locator("#strip li")).to_have_count(2)
    expect(rushton.locator("#ending")).to_be_hidden()


def test_a_game_with_no_actions_and_a_watcher(sit, server):
    page, watcher = sit("block", "A", PHONE), sit("block", None)
    expect(watcher.locator("#status")).to_have_text("Waiting for Ann (A).")
    tap(page, "Moves", "#dock")
    page.locator("#move-filter").fill("chessington s")
    tap(page, "Chessington South", "#move-list")
    post(page)
    assert "Chessington South" in server.game("block").turns[0].text
    expect(watcher.locator("#recent")).to_contain_text("Chessington South")
    assert watcher.locator("#dock:visible, #drafting:visible, #resign:visible, #votes-tab:visible").count() == 0
    watcher.locator("#story-tab").tap()
    watcher.locator("#back").tap()
    expect(watcher.locator("#then")).to_contain_text("At the start")
    assert "Chessington South" not in watcher.locator("#then-document").inner_text()


def test_the_board_goes_to_an_opening_that_is_typed(sit):
    page = sit("opening", "A", PHONE)
    page.locator("#text").fill("Chessington South")
    expect(page.locator("#map .piece", has_text="Chessington South")).to_be_in_viewport()


def test_after_a_purchase_the_free_moves_still_stand_out_and_the_keyboard_is_led_on(sit):
    page = sit("shop", "Rushton", PHONE)
    your_turn(page)
    bold = page.locator(".lit circle:not(.faint)")
    free = bold.count()
    for button in ("#act", "#early-list button:has-text('Shop')", "#popup button:has(b:text-is('Chocolate Bar'))"):
        page.locator(button).press("Enter")
    expect(page.locator("#move-list")).to_contain_text("Purchasing Chocolate Bar")
    expect(bold).to_have_count(free)
    expect(page.locator("#list-moves")).to_be_focused()
    page.keyboard.press("Enter")
    page.locator("#move-list button").first.press("Enter")
    expect(page.locator("#post")).to_be_focused()
    page.locator("#undo").press("Enter")
    expect(page.locator("#undo")).to_be_focused()


def share_of_board(page):
    return page.locator("#window").bounding_box()["height"] / page.viewport_size["height"]


def test_tapping_the_station_that_the_coach_names_drafts_all_its_play(sit):
    page = sit("advised", "Rushton", TALL_PHONE)
    your_turn(page)
    for part in ("#strip", "#aim", "#coach"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert share_of_board(page) > 0.55
    page.locator("#coach .place").click()
    drafted(page, re.compile("Token Running"))
    assert share_of_board(page) > 0.55


def test_the_coachs_play_is_drafted_in_one_tap_and_a_bot_replies(sit, server):
    page = sit("coached", "Rushton", PHONE)
    expect(page.locator("#aim")).to_be_in_viewport()
    tap(page, "Draft it for me", "#coach")
    post(page)
    expect(page.locator("#last")).to_contain_text("Turn 2. Garden")
    assert server.game("coached").state.players["Rushton"].tokens["Go"] == 1


def tab_to(page, selector, key="Tab"):
    wanted = page.wait_for_selector(selector)
    for _ in range(80):
        if wanted.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press(key)
    pytest.fail(f"The keyboard cannot reach {selector}.")


def test_by_keyboard_alone(sit, server):
    page = sit("keys", "Rushton")
    keys = page.keyboard
    your_turn(page)
    tab_to(page, "#early summary")
    keys.press("Enter")
    tab_to(page, "#early-list button:has-text('Speed up')")
    keys.press("Enter")
    tab_to(page, "#popup button:has-text('LV+1')")
    keys.press("Enter")
    expect(page.locator("#text")).to_have_value("Rushton : [LV+1]")
    expect(page.locator("#move-list")).to_contain_text("LV+1, then Clapham Common")
    tab_to(page, "#moves summary")
    keys.press("Enter")
    keys.press("Tab")
    keys.type("common")
    tab_to(page, "#move-list button:has-text('Clapham Common')")
    keys.press("Enter")
    drafted(page, "Rushton : [LV+1] Clapham Common (NT)")
    tab_to(page, "#noting summary", "Shift+Tab")
    keys.press("Enter")
    keys.press("Tab")
    keys.type("Mind the gap.")
    tab_to(page, "#text")
    keys.press("Enter")
    expect(page.locator("#post")).to_be_enabled()
    assert not server.game("keys").turns
    keys.press("Enter")
    expect(page.locator("#recent .note")).to_have_text("Mind the gap.")

    tab_to(page, "#play-tab", "Shift+Tab")
    keys.press("ArrowLeft")
    tab_to(page, "#rule-filter")
    keys.type("1.10.1")
    tab_to(page, "#rule-list button:first-child:has-text('Rule 1.10.1,')")
    keys.press("Enter")
    expect(page.locator("#popup-title")).to_contain_text("Shunt")


def test_a_draft_outlasts_a_reload_and_a_restart(sit, server, faults):
    page = sit("restart", "Rushton", TALL_PHONE)
    your_turn(page)
    assert share_of_board(page) > 2 / 3
    tap_station(page, "Clapham South")
    drafted(page, "Rushton : Clapham South (NT)")
    expect(page.locator("#lines")).to_contain_text("Clapham South: free")
    assert share_of_board(page) > 2 / 3
    tap_station(page, "Euston")
    tap(page, "Draft the first of these")
    expect(page.locator("#text")).not_to_have_value("Rushton : Clapham South (NT)")
    tap(page, "Undo")
    drafted(page, "Rushton : Clapham South (NT)")
    page.reload()
    drafted(page, "Rushton : Clapham South (NT)")
    server.kill()
    try:
        expect(page.locator("#offline")).to_be_visible()
    finally:
        server.start()
    expect(page.locator("#offline")).to_be_hidden()
    post(page)
    server.append("restart", "Garden : Pass")
    your_turn(page)
    assert [turn.player for turn in server.game("restart").turns] == ["Rushton", "Garden"]
    # The browser itself reports each request that found no server.
    faults[:] = [fault for fault in faults if "net::ERR_" not in fault]


def test_a_post_whose_reply_is_lost_lands_once(sit, server, faults):
    page = sit("lost", "Rushton", PHONE)
    page.locator("#text").fill("Pass")
    drafted(page, "Pass")

    def lose_the_reply(route):
        route.fetch()
        server.append("lost", "Garden : Pass")
        route.abort()

    page.route("**/post", lose_the_reply, times=1)
    post(page)
    your_turn(page)
    expect(page.locator("#notice")).to_be_hidden()
    assert [turn.player for turn in server.game("lost").turns] == ["Rushton", "Garden"]
    assert "net::ERR_" in faults.pop()


def test_on_a_slow_link_a_post_is_not_changed_and_outlasts_a_reload(sit, server):
    page, held = sit("slow", "Rushton", PHONE), []
    your_turn(page)
    tap_station(page, "Clapham South")
    drafted(page, "Rushton : Clapham South (NT)")
    page.route("**/post", lambda route: held.append(route), times=1)
    page.locator("#post").tap()
    expect(page.locator("#standing")).to_have_text("Posting…")
    tap(page, "Start again")
    expect(page.locator("#text")).to_have_value("Rushton : Clapham South (NT)")
    page.reload()
    expect(page.locator("#status")).to_have_text("Waiting for Garden.")
    assert page.request.post(held[0].request.url, data=held[0].request.post_data_json).json() == {"posted": 1}
    assert len(server.game("slow").turns) == 1


def test_a_draft_is_shared_between_tabs_and_you_are_told_of_a_change(sit, server):
    page = sit("tabs", "Rushton", PHONE)
    your_turn(page)
    tap_station(page, "Clapham South")
    drafted(page, "Rushton : Clapham South (NT)")
    other = page.context.new_page()
    other.goto(page.url)
    drafted(other, "Rushton : Clapham South (NT)")
    other.locator("#text").fill("Pass")
    expect(page.locator("#notice")).to_contain_text("another tab")
    other.close()
    for name in ("Rushton", "Garden"):
        server.append("tabs", f"{name} : Pass")
    expect(page.locator("#notice")).to_contain_text("Garden has played")
    drafted(page, "Pass")

    tap_station(page, "Euston")
    tap(page, "Start again")
    tap(page, "Whole map")
    tap(page, "My Piece")
    expect(page.locator("#map .piece", has_text="Rushton")).to_be_in_viewport()


def test_typing_on_a_slow_link_does_not_pile_up_questions(sit):
    page, held = sit("homes", "Rushton"), []
    your_turn(page)
    page.route("**/check", lambda route: held.append(route))
    for text in ("P", "Pa", "Pas", "Pass"):
        page.locator("#text").fill(text)
        page.wait_for_timeout(350)
    assert 1 <= len(held) <= 2
    page.unroute("**/check")
    drafted(page, "Pass")


def fingers(page, start, end):
    """Put fingers down at some points, slide them to others, and lift them."""
    touch = page.context.new_cdp_session(page)
    for step in range(7):
        points = [one + (other - one) * min(step, 5) / 5 for one, other in zip(start, end, strict=True)]
        touches = [{"x": point.real, "y": point.imag, "id": number} for number, point in enumerate(points)]
        touch.send("Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": touches})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_the_board_stays_with_your_draft_and_follows_your_fingers(sit):
    page = sit("homes", "Rushton", TALL_PHONE)
    your_turn(page)
    board, piece = page.locator("#map"), page.locator("#map .piece", has_text="Rushton")
    width = board.bounding_box()["width"]
    for play in ("Pass", "Clapham South [Taking a Bow]"):
        page.locator("#text").fill(play)
        drafted(page, play)
        expect(piece).to_be_in_viewport()
        assert board.bounding_box()["width"] == pytest.approx(width, rel=0.1)

    before = board.bounding_box()
    fingers(page, [150 + 300j, 230 + 300j], [110 + 300j, 270 + 300j])
    pinched = board.bounding_box()
    assert pinched["width"] == pytest.approx(2 * before["width"], rel=0.01)
    assert 190 - pinched["x"] == pytest.approx(2 * (190 - before["x"]), abs=5)
    fingers(page, [100 + 200j], [250 + 400j])
    dragged = board.bounding_box()
    assert dragged["x"] > pinched["x"] + 100
    assert dragged["y"] > pinched["y"] + 100
    drafted(page, play)


def test_a_chosen_action_stays_or_you_are_told(sit, server):
    page, shunt = sit("kept", "Garden"), "[Shunting Rushton to Warren Street (NT), taking Gold]"
    your_turn(page)
    expect(page.locator("#strip li", has_text="Rushton").get_by_role("img")).to_have_accessible_name("3 Gold, 2 Black")
    tap_station(page, "Euston")
    tap(page, "Shunt", "#likely")
    server.append("kept", "{ Note: Rushton says: Do your worst. }")
    expect(page.locator("#unread")).to_have_text("1")
    server.append("kept", '@propose Rushton "Cheap": amend opening-mc.cost = 2 Go')
    expect(page.locator("#unvoted")).to_have_text("1")
    tap_station(page, "Warren Street")
    tap(page, "taking Gold", "#popup")
    tap(page, "Actions before")
    tap(page, "Taking a Bow", "#early-list")
    drafted(page, f"Garden : [Taking a Bow] Euston (NT) {shunt}")
    assert "<" not in page.locator("#early-list").text_content()
    tap_station(page, "Camden Town")
    expect(page.locator("#notice")).to_contain_text("leaves out Shunting Rushton")
    tap(page, "Undo")
    drafted(page, f"Garden : [Taking a Bow] Euston (NT) {shunt}")
    for name in ("Actions after", "Stack a Token"):
        tap(page, name)
    server.append("kept", "@set Rushton at Angel (NT)")
    expect(page.locator("#notice")).to_contain_text("choose “Stack a Token” again")
    expect(page.locator("#picking")).to_be_hidden()


def test_a_walk_and_a_block_are_placed_on_the_map(sit, server):
    page, walk = sit("walk", "Rushton", PHONE), "Rushton : [Walking to Tooting Bec] Tooting Bec (NT)"
    page.locator("#text").fill("[LV+1] Clapham Common")
    drafted(page, "[LV+1] Clapham Common")
    for name in ("More", "Actions before", "Walk"):
        tap(page, name)
    expect(page.locator(".lit circle")).to_have_count(2)
    tap_station(page, "Morden")
    expect(page.locator("#picking")).to_contain_text("not Morden")
    tap_station(page, "Tooting Bec")
    drafted(page, walk)
    expect(page.locator("#notice")).to_contain_text("Undo brings it back")
    tap(page, "Walking to", "#taken")
    expect(page.locator("#notice")).to_contain_text("The way to Tooting Bec now needs")
    tap(page, "Undo")
    drafted(page, walk)

    for name in ("More", "Actions after", "Block a Station"):
        tap(page, name)
    tap_station(page, "Balham")
    drafted(page, f"{walk} [Blocking Balham]")
    expect(page.locator("#map .block")).to_be_in_viewport()
    post(page)
    assert server.game("walk").turns[0].reading == f"{walk} [Blocking Balham]"


def test_the_puns_are_in_sight_as_you_choose_a_move(sit):
    page = sit("puns", "Rushton", PHONE)
    pun = page.locator("#spellings button").first
    expect(pun).to_be_in_viewport(ratio=0.99)
    expect(pun).to_have_text("Clapham Common Muffin")
    pun.tap()
    drafted(page, "Rushton : [LV+1] Clapham Common Muffin (NT)")


@pytest.mark.parametrize("name", ["shared", "stick"])
def test_the_board_is_with_the_piece_that_you_play_though_it_is_not_your_own(sit, name):
    page = sit(name, "Rushton", PHONE)
    your_turn(page)
    expect(page.locator("#map .piece", has_text="Epping")).to_be_in_viewport()


def test_the_plays_that_arrive_with_your_own_run_along_the_track_in_order(sit, server):
    page = sit("glide", "Garden")
    page.emulate_media(reduced_motion="no-preference")
    page.evaluate("""() => {
        window.ran = [];
        Element.prototype.animate = function (frames) {
            document.body.dataset.ran = ran.push([this.textContent, frames]);
        };
    }""")

    def answer_at_once(route):
        response = route.fetch()
        server.append("glide", "Cryer : Vauxhall (VC)\nRushton : Clapham South (NT)")
        page.unroute("**/state?*")
        route.fulfill(response=response)

    page.locator("#text").fill("[LV+1] Canons Park")
    drafted(page, "[LV+1] Canons Park")
    page.route("**/state?*", lambda route: route.fulfill(json={"same": True}))
    page.route("**/post", answer_at_once)
    post(page)
    expect(page.locator("body")).to_have_attribute("data-ran", "2")
    expect(page).to_have_title("Your Turn · glide")
    for (piece, frames), name in zip(page.evaluate("ran"), ("Cryer", "Rushton"), strict=True):
        assert name in piece
        assert frames[0] != frames[-1] == {"translate": "0px 0px"}


def test_players_talk_and_times_are_in_the_readers_zone(sit, server):
    page = sit("wait", "Ann", PHONE, timezone_id="Asia/Tokyo", locale="en-GB")
    expect(page.locator("#status")).to_contain_text("You may play from Wed 7 Jan, 6:00")
    assert "2099-" not in page.locator("#document").text_content()
    page = sit("late", "Cryer", timezone_id="Asia/Tokyo", locale="en-GB")
    expect(page.locator("#document")).to_contain_text(re.compile(r"Deadline: \w+,? \d+ \w+, \d+:\d\d(?! \()"))
    page = sit("kept", "Rushton", PHONE)
    tap(page, "Talk")
    page.locator("#remark").fill("<b>Good luck</b>")
    page.locator("#say").tap()
    expect(page.locator("#remarks .card").first).to_have_text("Rushton says: <b>Good luck</b>")
    assert server.game("kept").record().count("Good luck") == 1


def test_a_play_typed_for_the_drone_is_confirmed_again_if_the_position_changes(sit, server, faults):
    page = sit("drone", "Rushton")
    expect(page.locator("#authors [aria-pressed=true]")).to_have_text("Drone")
    page.locator("#text").fill("Angel")
    drafted(page, "Angel")

    def overtaken(route):
        server.append("drone", "@set Garden lv 4")
        route.continue_()

    page.route("**/post", overtaken, times=1)
    page.locator("#post").tap()
    expect(page.locator("#notice")).to_contain_text("was not posted")
    drafted(page, "Angel")
    assert not server.game("drone").turns
    post(page)
    assert [turn.player for turn in server.game("drone").turns] == ["Drone"]
    assert "409" in faults.pop()


def test_a_timeout_a_resignation_and_a_buzz_are_each_confirmed(sit, server):
    page = sit("late", "Cryer", PHONE)
    expect(page.locator("#recent .note")).to_have_text("<script>alert(1)</script>")
    for name in ("More", "Resign", "Cancel"):
        tap(page, name)
    tap(page, "Time out Garden")
    tap(page, "Post the Timeout")
    your_turn(page)
    tap(page, "Hint")
    expect(page.locator("#post")).to_be_enabled()
    for name in ("More", "Resign"):
        tap(page, name)
    tap(page, "Resign", "#asking")
    expect(page.locator("#resign")).to_be_hidden()
    assert server.game("late").record().count("@resign Cryer") == 1

    page = sit("late", "Garden")
    for name in ("History", "Buzz Turn 1"):
        tap(page, name)
    page.locator("#reason").fill("too far south")
    tap(page, "Buzz", "#asking")
    expect(page.locator("#log")).to_contain_text("too far south")


@pytest.mark.parametrize(("scheme", "device"), [("light", WIDE), ("dark", PHONE)], ids=["light", "dark"])
def test_axe_finds_nothing_serious(sit, scheme, device):
    from axe_playwright_python.sync_playwright import Axe

    page = sit("axe", "Garden", device, color_scheme=scheme)
    your_turn(page)
    tap_station(page, "Euston")
    tap(page, "Shunt", "#likely")
    tap(page, "List", "#picking")
    found = Axe().run(page, context="#popup").response["violations"]
    page.keyboard.press("Escape")
    expect(page.locator("#proposals h2")).to_contain_text("<b>Bold</b>")
    # Every tab is shown at once, with a few of each list. The map is one image, slow to look inside.
    page.evaluate("""() => {
        document.querySelectorAll("#map > *, .offer:nth-child(n+4)").forEach((each) => each.remove());
        document.querySelectorAll("[role=tabpanel]").forEach((each) => (each.hidden = false));
        document.querySelectorAll("#late, #moves, #noting").forEach((each) => (each.open = true));
    }""")
    found += Axe().run(page).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]] == []
