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
SCRIPT = "".join(bundled("nomic.views", f"{name}.js") for name in ("map-window", "map-sites", "map"))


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
<script nonce="a">{SCRIPT}
var show = startMap({json.dumps(frames)}), taps = []; show.onTap((name) => taps.push(name));</script>""")
        return page

    yield open_map
    page.close()
    assert faults == []


def on_screen(page, scene, site, name=False):
    network, box = network_of(scene), page.locator("#map").bounding_box()
    at = network.names[site][0].centre if name else network.points[site]
    point = complex(box["x"], box["y"]) + at * box["width"] / network.width
    return point.real, point.imag


def test_a_shunts_trail_comes_and_goes_in_any_order(open_map):
    animation = animation_of([FIRST.at_turn(turn).scene() for turn in (16, 17, 18, 19)])
    page = open_map(animation, animation.frames)
    for frame in (0, 2, 3, 1, 2):
        page.evaluate("(frame) => show(frame)", frame)
        assert page.locator(".labels text:visible", has_text="Rushton is Shunted here").count() == (frame == 2)
    assert page.locator(".over .departure:visible").count() == 1


def test_a_live_table_swaps_lights_and_hears_taps(open_map):
    page = open_map(drawing_of(FIRST.at_turn(17).scene()))
    page.evaluate("(layer) => show.swap(layer, true)", drawing_of(SHUNT).layer)
    page.click("#in")
    box = page.locator("#map").bounding_box()
    page.evaluate("(layer) => show.swap(layer)", drawing_of(FIRST.at_turn(2).scene()).layer)
    assert page.locator("#map").bounding_box() == box
    assert (page.locator("#map .network").count(), page.locator("#map text", has_text="Shunted").count()) == (1, 0)
    page.click("#whole")
    page.touchscreen.tap(*on_screen(page, SHUNT, "Holborn"))
    assert page.locator("#tip").inner_text() == "Holborn"
    page.evaluate("() => show.light(['Chancery Lane', 'Morden'])")
    page.touchscreen.tap(*on_screen(page, SHUNT, "Holborn"))
    assert (page.evaluate("() => taps"), page.locator(".lit circle").count()) == (["Holborn", "Chancery Lane"], 2)
    page.check("#follow")
    page.evaluate("() => { show.light(['Chancery Lane']); show.hold(['Chancery Lane']); }")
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


def test_a_black_line_is_white_in_the_dark(open_map):
    page = open_map(drawing_of(SHUNT))
    northern = next(stroke.colour for stroke in SHUNT.strokes if stroke.line == "Northern (NT)")
    page.emulate_media(color_scheme="dark", forced_colors="active")
    line = page.locator(f'#map path[stroke="{northern}"]').first
    assert line.evaluate("(each) => getComputedStyle(each).stroke") == "rgb(255, 255, 255)"


def test_follow_holds_every_move_on_a_phone(open_map):
    scenes = [each.scene() for each in FIRST.history()]
    animation = animation_of(scenes)
    page = open_map(animation, animation.frames)
    window = page.locator("#window").bounding_box()
    for frame, scene in enumerate(scenes):
        page.evaluate("(frame) => show(frame)", frame)
        for site in {site for trail in scene.trails for site in trail.sites}:
            x, y = on_screen(page, scene, site)
            assert 0 < x < window["width"], (frame, site)
            assert 0 < y < window["height"], (frame, site)


def test_a_tap_on_a_name_means_its_station_whatever_is_lit(open_map):
    page = open_map(drawing_of(SHUNT))
    for site in ("Holborn", "Morden", "Tottenham Court Road"):
        page.evaluate("(site) => { show.light([site]); show.hold([site]); }", site)
        page.evaluate("(names) => show.light(names)", network_of(SHUNT).neighbours[site])
        page.touchscreen.tap(*on_screen(page, SHUNT, site, name=True))
        assert page.evaluate("() => taps.pop()") == site


def test_a_dot_runs_along_the_move_and_then_the_shunt(open_map):
    animation = animation_of([FIRST.at_turn(turn).scene() for turn in (17, 18)])
    page = open_map(animation, animation.frames)
    delays = "(frame) => (show(frame), document.getAnimations().map((each) => each.effect.getTiming().delay))"
    assert page.evaluate(delays, 0) == []
    page.emulate_media(reduced_motion="no-preference")
    assert (page.evaluate(delays, 0), page.evaluate(delays, 1)) == ([0], [0, 900])


def test_a_script_can_get_the_corners_of_a_stretch(open_map):
    page, network = open_map(drawing_of(SHUNT)), network_of(SHUNT)
    bent = max(map(sorted, network.stretches), key=lambda ends: len(network.track(*ends)))
    for ends in (bent, bent[::-1]):
        corners = page.evaluate("(ends) => show.track(...ends)", ends)
        assert [complex(*corner) for corner in corners] == pytest.approx(list(network.track(*ends)), abs=1)
    assert page.evaluate("() => show.track('Morden', 'Bank')") == []


@pytest.mark.parametrize("variant", ["infrastructure", "trainblock"])
def test_a_desktop_starts_with_the_whole_board(open_map, variant):
    animation = animation_of([nomic.load(EXAMPLES / "variants" / f"{variant}.mn").at_turn(0).scene()])
    page = open_map(animation, animation.frames)
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.evaluate("() => show(0)")
    board, window = (page.locator(each).bounding_box() for each in ("#map", "#window"))
    assert (board["width"] <= window["width"], board["height"] <= window["height"]) == (True, True)


def test_a_grids_headings_stay_in_view(open_map):
    page = open_map(drawing_of(nomic.load(EXAMPLES / "variants" / "infrastructure.mn").scene()))
    assert page.locator("#map").bounding_box()["x"] < -50
    assert page.locator(".rows").bounding_box()["x"] == pytest.approx(0, abs=1)
    assert page.locator(".columns").bounding_box()["y"] == pytest.approx(0, abs=1)
