"""The replay page: as a file, and in a real browser."""

import json
import os
import re
from itertools import combinations, islice
from pathlib import Path
from random import Random

import pytest
from support import BALHAM, EXAMPLES, game, record

import nomic
from nomic.bots import BOTS, autoplay
from nomic.cli.page import write_page
from nomic.crescent.referee import Crescent
from nomic.game.page import replay_page
from nomic.model.verdict import unreadable
from nomic.views.svg import svg_document
from nomic.views.templates import source, templates

FIRST = EXAMPLES / "first-game.mn"
GOOD = "Rushton : Clapham South"
BAD = "Rushton : Angel (NT)"
STUDY = (
    record("@edition 2", BALHAM)
    + """{ Note: Made up.

Second paragraph. }
Rushton : Clapham South ?! { Note: One.

    Two. }
@instead
Rushton : [LV+1] Clapham Common !
Garden : Pass
@instead
Garden : [LV+1] Canons Park
@end
@end
@instead
Rushton : Angel (NT) { Note: Too far. }
@end
Garden : Pass
@amend opening-mc.cost = 5 Go
{ Note: Between Turns. }
@resign Garden
"""
)


def written(run, text, *options):
    Path("game.mn").write_text(text, encoding="utf-8")
    done = run("replay", "game.mn", "--html", "game.html", *options)
    return done, Path("game.html").read_text(encoding="utf-8")


def test_json_and_the_status_are_as_without_a_page(run):
    done, page = written(run, record(BALHAM, BAD), "--json")
    assert done == run("replay", "game.mn", "--json")
    assert done.status == 1
    assert 'data-anchor="turn-1" class="refused card"' in page


def test_an_earlier_page_is_replaced(run):
    assert written(run, record(BALHAM))[1] != written(run, record(BALHAM, GOOD))[1]
    assert sorted(path.name for path in Path().iterdir()) == ["game.html", "game.mn"]


@pytest.mark.parametrize("out", ["game.html", "./game.html", "link.html", "other.mn", ".", "-", "", "no/such.html"])
def test_no_record_is_written_over(run, out):
    for name in ("game.html", "other.mn"):
        Path(name).write_text(record(BALHAM))
    os.link("game.html", "link.html")
    done = run("replay", "game.html", "--html", out, "--json")
    assert (done.status, done.json["verdict"]) == (2, "unreadable")
    assert {path.read_text() for path in Path().iterdir()} == {record(BALHAM)}


@pytest.mark.parametrize(
    ("text", "said"), [("Cryer : Angel (NT)\n", "A fragment"), ("@variants none-such\n", "none-such")]
)
def test_a_record_with_no_position_gets_a_page_with_no_map(run, text, said):
    _, page = written(run, text)
    assert said in page
    assert 'id="map"' not in page


def test_a_game_with_no_picture_keeps_its_tables(run, monkeypatch):
    def scene(*_):
        raise unreadable("No picture.")

    monkeypatch.setattr(Crescent, "scene", scene)
    done, page = written(run, record(BALHAM, GOOD))
    assert (done.status, 'id="map"' in page, "Token Table" in page) == (0, False, True)


def test_a_gsd_gets_a_page(run):
    done, page = written(run, game(BALHAM, GOOD).gsd())
    assert (done.status, 'id="map"' in page) == (0, True)


def test_a_skipped_directive_is_a_step(run):
    done, page = written(run, record(BALHAM, "@nonsense", GOOD, "Garden : Pass"), "--keep-going")
    assert (done.status, 'data-anchor="line-5"' in page, 'data-anchor="turn-2"' in page) == (2, True, True)


def test_two_hundred_turns_stay_under_two_megabytes(run):
    start = nomic.new_game(["Rushton", "Garden", "Cryer", "Trellis", "Lyttleton", "Bot6"])
    *_, long = islice(autoplay(start, dict.fromkeys(start.players, BOTS["random"]), Random(0)), 200)
    assert len(long.turns) == 200
    assert len(written(run, long.record())[1].encode()) < 2_000_000


@pytest.mark.parametrize(
    "slip",
    [
        "@adress Garden private@example.org",
        "@address Gardn private@example.org",
        "@address private@example.org Garden",
        "address Garden private@example.org",
        "@address Garden | private@example.org",
        "@adress Garden private at example.org",
        "@e-mail Garden private.example.org",
        "@join Cryer <private @ example.org>",
        "@resign Gardn # private@example.org",
        f"@resign private{'.long' * 20}@example.org",
        "Rushton : Pass @address Garden private@example.org",
        "Garden <private@example.org>: Pass",
        f"{GOOD} | @instead | @adress Garden private@example.org | @end",
    ],
)
def test_no_address_reaches_the_page_from_a_line_that_is_refused(slip):
    for text in (record(BALHAM, slip), record("@variants none-such private@example.org", slip), record(slip)):
        page = replay_page(nomic.replay(text, keep_going=True))
        assert "private" not in page
    assert "may hold a mail address" in replay_page(nomic.replay(record(BALHAM, slip)))


def test_other_refusals_and_a_players_own_note_are_shown_whole():
    text = record(BALHAM, f"{GOOD} {{ Note: Write to open@example.org }}", "@amned x", "Andres : Bank", "@add Cryer")
    page = replay_page(nomic.replay(text, keep_going=True))
    assert ("open@example.org" in page, "@amned" in page, "may hold a mail address" in page) == (True, True, False)


@pytest.fixture
def visit(browser, tmp_path):
    """Open the page of a record. It must log no error and fetch nothing."""
    page, path, faults = browser.new_page(), tmp_path / "game.html", []
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type in ("error", "warning") and faults.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or faults.append(request.url))

    def visit(text, anchor="", width=1280, height=740, keep_going=False):
        write_page(nomic.replay(text, keep_going=keep_going), "", "game.mn", str(path))
        page.set_viewport_size({"width": width, "height": height})
        page.goto("about:blank")
        page.goto(path.as_uri() + anchor)
        return page

    yield visit
    page.close()
    assert faults == []


def step(page):
    return page.locator("article:visible").get_attribute("data-anchor")


def labels(page):
    """The words of the labels that are showing, and the Stations that have a sign."""
    signs = page.locator(".marks > g:not(.off) title").all_text_contents()
    return sorted([*page.locator(".labels > g:not(.off) text").all_text_contents(), *(s.split(":")[0] for s in signs)])


def test_stepping(visit):
    page = visit(FIRST.read_text(encoding="utf-8"), "#turn-12")
    assert step(page) == "turn-12"
    twelfth = labels(page)
    assert {"Arsenal", "Garden (PD)"} <= set(twelfth)
    page.get_by_role("button", name="Next step").click()
    assert (step(page), "New Cross" in labels(page), labels(page) == twelfth) == ("turn-13", True, False)
    assert "under the river" in page.locator("article:visible .note").inner_text()
    assert page.locator("article:visible .rule").count()
    assert "3" in page.get_by_role("table", name="Token Table").locator(".changed .cell").all_inner_texts()
    page.wait_for_url(lambda url: url.endswith("#turn-13"))
    page.keyboard.press("ArrowRight")
    assert step(page) == "turn-14"
    page.get_by_role("slider").fill("3")
    assert step(page) == "turn-3"
    page.get_by_role("slider").press("ArrowLeft")
    assert step(page) == "turn-2"
    page.get_by_role("button", name="Start").click()
    page.keyboard.press("ArrowLeft")
    assert (step(page), labels(page)) == ("start", ["Closed", "Mornington Crescent"])
    page.get_by_role("button", name="End").click()
    page.keyboard.press("ArrowRight")
    assert step(page) == "turn-22"
    page.locator("#index a[href='#turn-12']").click()
    assert (step(page), labels(page)) == ("turn-12", twelfth)
    page.evaluate("location.hash = '#turn-5'")
    page.locator("[data-anchor='turn-5']").wait_for()


@pytest.mark.parametrize("keep_going", [False, True])
def test_a_refusal_is_explained(visit, keep_going):
    text = record(BALHAM, BAD, "Garden : Pass")
    problem = nomic.replay(text).verdict.problems[0]
    page = visit(text, "#turn-1", keep_going=keep_going)
    told = page.locator("article:visible").inner_text()
    assert all(part in told for part in ("illegal", problem.rule, problem.provenance, problem.message, problem.hint))
    page.keyboard.press("ArrowRight")
    assert step(page) == ("turn-2" if keep_going else "turn-1")


def test_hostile_text_stays_text(visit):
    hostile = "</script><script>throw 1</script><img src=x><!--"
    text = record(f"@game {hostile}", BALHAM, f"{GOOD} {{ Note: {hostile} {'W' * 200} }}").replace("Garden", "G<b>x")
    page = visit(text, "#turn-1", width=375)
    assert hostile in page.locator("article:visible .note").inner_text()
    assert page.title() == hostile
    assert "G<b>x" in page.get_by_role("table", name="Token Table").inner_text()
    assert "G<b>x (JL)" in labels(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_on_a_phone_the_map_follows_the_play_and_zooms(visit):
    page = visit(FIRST.read_text(encoding="utf-8"), width=375)
    for turn, label in ((7, "Rushton (NT)"), (10, "Garden (PD)"), (13, "Rushton (EL)")):
        page.get_by_role("slider").fill(str(turn))
        box = page.locator(".labels > g:not(.off) text", has_text=label).bounding_box()
        window = page.locator("#window").bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= 375
        assert window["y"] <= box["y"] < box["y"] + box["height"] <= window["y"] + window["height"]
        assert page.locator(".piece:visible", has_text=label).bounding_box()["height"] >= 12
        assert page.evaluate("document.documentElement.scrollWidth") <= 375
    page.get_by_role("button", name="Whole map").click()
    assert page.locator("#map").bounding_box()["width"] <= 375
    page.get_by_role("button", name="Zoom in").click()
    assert page.locator("#map").bounding_box()["width"] > 375


def test_a_fragment_steps_too(visit):
    page = visit("Cryer : Angel (NT)\nGarden : Bank (CN)\n")
    page.keyboard.press("ArrowRight")
    assert step(page) == "turn-2"


def test_labels_and_marks_do_not_overlap_as_the_browser_draws_them(browser, crowded):
    page = browser.new_page()
    page.set_content(svg_document(crowded(12, 4)))
    boxes = page.locator(".labels > g, .marks > g, .names > text").evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )
    page.close()
    assert len(boxes) > 250
    for one, other in combinations(boxes, 2):
        across = min(one["right"], other["right"]) - max(one["left"], other["left"])
        down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
        assert min(across, down) <= 3, (one, other)


def card(page):
    return page.locator("article:visible")


def heading(page):
    return card(page).locator("h2 a").inner_text()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return card(page).locator(".play").first.inner_text() if card(page).locator(".play").count() else heading(page)


def test_side_lines_by_tap_and_by_keyboard(visit):
    page = visit(STUDY, "#turn-1")
    assert "dubious" in card(page).locator("h2").inner_text()
    assert card(page).locator(".note p").all_inner_texts() == ["One.", "Two."]
    main = labels(page)
    card(page).locator(".instead a").first.click()
    assert ("Clapham Common" in labels(page), "Clapham Common" in main) == (True, False)
    assert press(page, "ArrowRight", "ArrowRight") == "Garden : Pass"
    assert "Canons Park" in press(page, "Shift+ArrowRight")
    assert "Clapham Common" in press(page, "ArrowLeft")
    assert press(page, "ArrowRight", "Shift+ArrowRight", "Escape") == "Garden : Pass"
    card(page).get_by_role("link", name="Back to the game").click()
    assert (step(page), labels(page)) == ("turn-1", main)
    assert press(page, "Shift+ArrowRight", "Shift+ArrowRight") == BAD
    assert card(page).inner_text().count("Too far.") == 1
    assert press(page, "ArrowLeft") == "Start"
    lefts = [
        page.locator("#index a" + depth).first.bounding_box()["x"] for depth in ("", ":is(li li *)", ":is(li li li *)")
    ]
    assert lefts[0] < lefts[1] < lefts[2]


def test_notes_and_directives_are_steps_and_the_resignation_has_the_win(visit):
    page = visit(STUDY)
    assert nomic.loads(record(BALHAM)).aim in card(page).inner_text()
    assert card(page).locator(".note p").all_inner_texts() == ["Made up.", "Second paragraph."]
    told = []
    for _ in range(5):
        page.keyboard.press("ArrowRight")
        told.append((heading(page), card(page).locator(".result").all_inner_texts()))
    assert told == [
        ("Turn 1", []),
        ("Turn 2", []),
        ("Amendment", []),
        ("Note", []),
        ("Resignation", ["Won by Rushton"]),
    ]
    assert "Garden" in card(page).locator(".play").inner_text()


def test_words_and_rules_are_explained_as_they_stood(visit):
    play = "Rushton : [Opening MC] Pass"
    page = visit(
        record(BALHAM, play, "Garden : Pass", "@amend opening-mc.cost = 5 Go", play), "#turn-1", keep_going=True
    )
    page.get_by_role("table", name="Token Table").get_by_role("button", name="Bu", exact=True).click()
    assert "Blue Tokens" in page.get_by_role("dialog").inner_text()
    assert press(page, "ArrowRight", "Escape") == play
    assert page.evaluate("document.activeElement.textContent") == "Bu"
    said = []
    for _ in range(2):
        card(page).get_by_role("button", name="Rule 1.7.28").first.click()
        said.append(page.get_by_role("dialog").inner_text())
        page.get_by_role("button", name="Close", exact=True).click()
        press(page, *["ArrowRight"] * 3)
    assert ["5 Go" in text for text in said] == [False, True]
    assert all("Closed until someone opens it" in text for text in said)
    assert "ours, not the original's" in said[1]


@pytest.mark.parametrize("variant", ["trainblock", "trainblock-light", "infrastructure", "pachisi-crescent"])
def test_each_game_brings_its_own_words_and_only_the_rules_it_cites(variant):
    replay = nomic.replay((EXAMPLES / "variants" / f"{variant}.mn").read_text(encoding="utf-8"))
    data = json.loads(re.search('type="application/json">(.*?)</script>', replay_page(replay))[1])
    columns = {column for section in replay.game.sections() for column in section.columns}
    assert columns - set(data["glossary"]) <= {"Player", "Station"}
    cited = {event.rule for turn in replay.game.turns for event in turn.events}
    assert {rule["title"].split(",")[0] for rule in data["rules"]} == {f"Rule {number}" for number in cited if number}


def test_pachisi_is_spelt_out_on_the_page_and_its_gsd_keeps_its_words(visit):
    played = nomic.load(EXAMPLES / "variants" / "pachisi-crescent.mn").direct("@set Garden-4 finished")
    page = visit(played.record())
    page.get_by_role("button", name="End").click()
    pieces, visits = (
        page.get_by_role("table", name=name).locator("td:nth-child(2) .cell").all_inner_texts()
        for name in ("Pieces", "Home Stations Visited")
    )
    assert (pieces[-2:], visits[0]) == (["in the pool", "finished"], "Brixton")
    assert re.search(r"(?s)Garden-4 +\| off the Map.*Rushton-1 \| Br ", played.gsd())


def test_a_turn_that_is_not_there_is_said_to_be_missing(visit):
    page = visit(record(BALHAM, GOOD), "#turn-99")
    assert (step(page), "Turn 99" in page.locator("#lost").inner_text()) == ("start", True)
    page.keyboard.press("ArrowRight")
    assert not page.locator("#lost").is_visible()


def in_sight(page, part):
    return part.evaluate(
        "part => { const box = part.getBoundingClientRect();"
        " return part.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)); }"
    )


@pytest.mark.parametrize(("width", "height"), [(320, 640), (800, 360)])
def test_on_a_small_screen_the_card_the_map_and_every_cell_stay_in_reach(visit, width, height):
    from playwright.sync_api import expect

    page = visit((EXAMPLES / "variants" / "infrastructure.mn").read_text(encoding="utf-8"), "#turn-3", width, height)
    page.keyboard.press("End")
    expect(page.locator("#index a").last).to_be_in_viewport(ratio=0.9)
    assert not in_sight(page, card(page).locator("h2"))
    page.keyboard.press("ArrowRight")
    assert not in_sight(page, card(page).locator("h2"))
    page.click("#index [aria-current]")
    assert all(
        in_sight(page, page.locator(part)) for part in ("article:visible h2", "#next", "#follow", "#key summary")
    )
    assert page.locator("#window").bounding_box()["height"] >= 200
    rights = page.locator("#document td").evaluate_all("all => all.map(each => each.getBoundingClientRect().right)")
    assert max(rights) <= width
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [
        width,
        height,
    ]


def test_stepping_keeps_the_focus_and_escape_closes_the_key_first(visit):
    page = visit(STUDY, "#turn-1")
    for part in ("article:visible .rule", "#document .term"):
        page.locator(part).first.focus()
        press(page, "ArrowRight", "ArrowLeft")
        assert page.evaluate("document.activeElement.id") == "panel"
    aside = press(page, "Shift+ArrowRight")
    page.locator("#key summary").click()
    assert (press(page, "Escape"), page.locator("#key[open]").count()) == (aside, 0)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(visit, scheme):
    from axe_playwright_python.sync_playwright import Axe

    axe = Axe()
    page = visit(STUDY, "#turn-1", width=320 if scheme == "dark" else 1280)
    page.emulate_media(color_scheme=scheme)
    # Every card is shown at once, so that each kind is examined. The map is one image, slow to look inside.
    page.locator("article").evaluate_all("all => all.forEach(each => each.hidden = false)")
    page.locator("#map").evaluate("map => map.replaceChildren()")
    found = axe.run(page).response["violations"]
    page.locator("[data-anchor='turn-1'] .rule").first.click()
    found += axe.run(page, context="#popup").response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], node["html"], node["failureSummary"]) for each in serious for node in each["nodes"]] == []
    paper = page.evaluate("getComputedStyle(document.querySelector('.card')).backgroundColor")
    assert (paper == "rgb(255, 255, 255)") == (scheme == "light")


def test_the_parts_have_no_inline_style_or_handler():
    page = replay_page(nomic.replay(STUDY))
    markup = re.sub(r"(?s)<(script|style).*?</\1>", "", page)
    assert 'class="card aside"' in markup
    assert re.findall(r"<[^<>]*\s(?:style|on[a-z]+)=[^<>]*>", markup) == []


def test_the_parts_work_alone_under_a_strict_policy(browser, tmp_path):
    for name in ("theme.css", "card.css", "tables.css", "explain.css", "tables.js", "explain.js"):
        (tmp_path / name).write_text(source(name), encoding="utf-8")
    (tmp_path / "use.js").write_text(
        'showSections(document.querySelector("main"), [{title: "T", columns: ["Who", "LV"], rows: [["A", "1"]]}]);'
        'startExplaining({LV: "Speed."}, () => undefined).link(document.querySelector(".figure"));'
    )
    html = templates().from_string(
        """{% from "card.html.jinja" import ruling %}{% from "explain.html.jinja" import popup %}<!doctype html>
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src file:; style-src file:">
        {% for name in ("theme", "card", "tables", "explain") %}<link rel="stylesheet" href="{{ name }}.css">{% endfor %}
        <article class="card">{{ ruling(verdict, ()) }}</article><main></main>{{ popup() }}
        {% for name in ("tables", "explain", "use") %}<script src="{{ name }}.js"></script>{% endfor %}"""
    )
    verdict = game(BALHAM).check("Rushton : Clapham Common")
    (tmp_path / "own.html").write_text(html.render(verdict=verdict), encoding="utf-8")
    page, faults = browser.new_page(), []
    page.on("console", lambda message: faults.append(message.text))
    page.goto((tmp_path / "own.html").as_uri())
    page.get_by_role("button", name="LV").click()
    said = page.get_by_role("dialog").inner_text(), page.locator(".remedy .play").inner_text()
    page.close()
    assert ("Speed." in said[0], said[1], faults) == (True, verdict.remedy, [])


def test_a_win_in_a_side_line_is_not_told_as_the_result():
    page = replay_page(nomic.replay(FIRST.read_text(encoding="utf-8")))
    assert re.findall('class="result">(.*?)<', page) == ["Rushton would win", "Won by Garden"]
