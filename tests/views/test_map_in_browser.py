"""The map alone, in a real browser and under a strict content security policy."""

import json

import pytest
from jinja2 import Environment
from support import EXAMPLES

import nomic
from nomic.model.bundled import bundled
from nomic.views.animation import animation_of
from nomic.views.drawing import drawing_of
from nomic.views.network import network_of

FIRST = nomic.load(EXAMPLES / "first-game.mn")
SHUNT = FIRST.at_turn(18).scene()


@pytest.fixture
def open_map(browser):
    page, faults = browser.new_page(viewport={"width": 320, "height": 640}, has_touch=True, reduced_motion="reduce"), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))

    def open_map(picture, frames=()):
        macro = Environment(autoescape=True).from_string(bundled("nomic.views", "map.html.jinja")).module.picture
        page.set_content(f"""<!doctype html>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'nonce-a'; script-src 'nonce-a'">
<style nonce="a">body {{ margin: 0; font-family: sans-serif }} {bundled("nomic.views", "map.css")}</style>
{macro(picture)}
<script nonce="a">{bundled("nomic.views", "map.js")}
var show = startMap({json.dumps(frames)}), taps = []; show.onTap((name) => taps.push(name));</script>""")
        return page

    yield open_map
    page.close()
    assert faults == []


def on_screen(page, scene, site):
    network, box = network_of(scene), page.locator("#map").bounding_box()
    point = complex(box["x"], box["y"]) + network.points[site] * box["width"] / network.width
    return point.real, point.imag


def test_a_shunts_trail_comes_and_goes_in_any_order(open_map):
    animation = animation_of([FIRST.at_turn(turn).scene() for turn in (16, 17, 18, 19)])
    page = open_map(animation, animation.frames)
    for frame in (0, 2, 3, 1, 2):
        page.evaluate("(frame) => show(frame)", frame)
        assert page.locator(".labels text:visible", has_text="Rushton is Shunted here").count() == (frame == 2)
    assert page.locator(".over .jump:visible").count() == 1


def test_a_live_table_swaps_lights_and_hears_taps(open_map):
    page = open_map(drawing_of(FIRST.at_turn(17).scene()))
    page.evaluate("(layer) => show.swap(layer, true)", drawing_of(SHUNT).layer)
    page.click("#in")
    box = page.locator("#map").bounding_box()
    page.evaluate("(layer) => show.swap(layer)", drawing_of(FIRST.at_turn(2).scene()).layer)
    assert page.locator("#map").bounding_box() == box
    assert (page.locator("#map .network").count(), page.locator("#map .jump").count()) == (1, 0)
    page.click("#whole")
    page.touchscreen.tap(*on_screen(page, SHUNT, "Holborn"))
    assert page.locator("#tip").inner_text() == "Holborn"
    page.evaluate("() => show.light(['Chancery Lane', 'Morden'])")
    page.touchscreen.tap(*on_screen(page, SHUNT, "Holborn"))
    assert (page.evaluate("() => taps"), page.locator(".lit circle").count()) == (["Holborn", "Chancery Lane"], 2)
    page.check("#follow")
    page.evaluate("() => { show.light(['Chancery Lane']); show.fitLit(); }")
    page.touchscreen.tap(*on_screen(page, SHUNT, "Holborn"))
    assert page.evaluate("() => taps")[2:] == ["Holborn"]


def test_on_a_phone_a_pinch_zooms_and_the_key_keeps_out_of_the_way(open_map):
    page = open_map(drawing_of(SHUNT))
    width, touch = page.locator("#map").bounding_box()["width"], page.context.new_cdp_session(page)
    for kind, reach in (("touchStart", 30), ("touchMove", 50), ("touchMove", 60)):
        points = [{"x": 160 + side * reach, "y": 150} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert page.locator("#map").bounding_box()["width"] == pytest.approx(2 * width, rel=0.02)
    follow, key = (page.locator(each).bounding_box() for each in ("#zoom label", "#key summary"))
    assert follow["x"] + follow["width"] <= key["x"] <= 320 - key["width"]
    page.locator("#key summary").press("Enter")
    assert page.locator("#key div").is_visible()
    page.keyboard.press("Escape")
    assert not page.locator("#key div").is_visible()


def test_a_dark_line_has_a_casing_in_the_dark(open_map):
    page = open_map(drawing_of(SHUNT))
    casing, stroke = page.locator("#map .casing").first, "(each) => getComputedStyle(each).stroke"
    assert casing.evaluate(stroke) == "none"
    page.emulate_media(color_scheme="dark", forced_colors="active")
    assert casing.evaluate(stroke) == "rgb(197, 204, 216)"


def test_a_grids_headings_stay_in_view(open_map):
    page = open_map(drawing_of(nomic.load(EXAMPLES / "variants" / "infrastructure.mn").scene()))
    assert page.locator("#map").bounding_box()["x"] < -50
    assert page.locator(".rows").bounding_box()["x"] == pytest.approx(0, abs=1)
    assert page.locator(".columns").bounding_box()["y"] == pytest.approx(0, abs=1)
