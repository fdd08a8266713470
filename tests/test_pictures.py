"""The SVG view, on real positions and on made-up Scenes."""

import re
import subprocess
import sys
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from support import BALHAM, EXAMPLES, game, record

import nomic
from nomic.model.scene import Mark, Scene, Site, Stroke, Trail
from nomic.views.glyphs import owners_in
from nomic.views.network import network_of
from nomic.views.picture import Picture
from nomic.views.svg import svg_document

HOSTILE = '</text><script>&"\x01\x1b\u202e\uffff \u00e9\u6f22'
SQUARES = tuple(Site(f"{column}{y + 1}", x, y) for x, column in enumerate("ABCDE") for y in range(5))
GRID = Scene(SQUARES, players=("Ann", "Bob"), columns=tuple("ABCDE"), rows=tuple("12345"))


def drawn(scene):
    return ElementTree.fromstring(svg_document(scene))


def of_class(root, name):
    return root.findall(f".//*[@class='{name}']")


def words(root, name):
    return [text.text for group in of_class(root, name) for text in group.findall(".//{*}text")]


def leg_lengths(root):
    points = [re.findall(r"M(\S+) (\S+)L(\S+) ([^M]+)", trail.get("d")) for trail in of_class(root, "trail")]
    return [abs(complex(float(c) - float(a), float(d) - float(b))) for legs in points for a, b, c, d in legs]


def test_the_command_draws_the_position(run):
    done = run("state", EXAMPLES / "richer-rules.mn", "--format", "svg")
    root = ElementTree.fromstring(done.out)
    assert done.status == 0
    assert done.out.isascii()
    counts = {kind: len(of_class(root, kind)) for kind in ("piece", "home", "stack", "wild", "goal")}
    assert counts == {"piece": 5, "home": 4, "stack": 3, "wild": 1, "goal": 1}
    assert {"Holloway Road", "Cryer (PD)", "Wild", "Morden", "Rushton's Home"} <= set(words(root, "labels"))
    assert {"Northern", "Token Stack", "Trellis", "Under construction"} <= set(words(root, "key"))
    assert set(words(root, "code")) == {word[1:-1] for word in game(BALHAM).colours()}
    assert len(words(root, "names")) > 250


def test_an_earlier_turn_has_its_route_block_and_direction(run):
    root = ElementTree.fromstring(run("state", EXAMPLES / "first-game.mn", "--turn", 19, "--format", "svg").out)
    assert "After Turn 19" in root.find("{*}title").text
    assert [len(of_class(of_class(root, "marks")[0], name)) for name in ("block", "direction")] == [1, 1]
    assert len(of_class(of_class(root, "under")[0], "trail")) == 1


def test_a_fragment_has_no_picture(run):
    done = run("state", "-", "--format", "svg", stdin=b"Cryer : [LV+2] Angel (NT)\n")
    assert (done.status, "fragment" in done.out) == (2, True)


def test_links_and_the_routes_over_them_stay_out_of_the_centre():
    scene = nomic.load(EXAMPLES / "variants" / "spherical-projection.mn").at_turn(3).scene()
    assert ("Morden", "High Barnet") in pairwise(scene.trails[0].sites)
    root = drawn(scene)
    assert {"to High Barnet", "to Morden"} <= set(words(root, "labels"))
    assert max(leg_lengths(root)) < 120
    assert not of_class(root, "jump")


def test_a_pickering_is_a_jump():
    root = drawn(nomic.load(EXAMPLES / "variants" / "finsbury-option.mn").at_turn(5).scene())
    assert of_class(of_class(root, "over")[0], "jump")
    assert "A jump" in words(root, "key")


def crowded(stations, each):
    scene = game(BALHAM).scene()
    network = network_of(scene)
    central = sorted(network.points, key=lambda site: abs(network.points[site] - network.points["Leicester Square"]))
    kinds = ["piece", "piece", "home", "block", "stack", "wild"] * each
    marks = [
        Mark(site, kind, f"Player {n} (NT)", f"Player {n}", tuple(network.neighbours[site][: n % 3]))
        for site in central[:stations]
        for n, kind in enumerate(kinds[:each])
    ]
    return scene._replace(marks=tuple(marks))


@pytest.mark.parametrize(("stations", "each"), [(1, 18), (12, 6), (60, 2), (400, 1)])
def test_nothing_overlaps_in_a_crowd(stations, each):
    scene = crowded(stations, each)
    picture = Picture(scene, owners_in(scene))
    boxes = [box for boxes in picture.boxes.values() for box in boxes]
    assert len(boxes) == len(scene.marks) + len({mark.site for mark in scene.marks})
    assert all(
        0 <= box.left < box.right <= picture.width and 0 <= box.top < box.bottom <= picture.height for box in boxes
    )
    for one, other in combinations(boxes, 2):
        assert one.right <= other.left or other.right <= one.left or one.bottom <= other.top or other.bottom <= one.top


def test_owners_differ_without_colour():
    owners = owners_in(Scene((), players=("Ann", "Anne", "An", "Bob", "?", "!", "Cy", "Di"))).values()
    assert len({owner.initials for owner in owners}) == len({owner.shape for owner in owners}) == 8


def test_two_owners_shade_one_site_in_different_shapes():
    marks = tuple(Mark("Bank", "shade", owner=name, meaning="Claimed") for name in ("Rushton", "Garden"))
    root = drawn(game(BALHAM).scene()._replace(marks=marks))
    assert len({shade[0].get("d") for shade in of_class(root, "shade")}) == 2
    assert {"Claimed: Rushton", "Claimed: Garden"} <= set(words(root, "key"))
    assert not words(root, "labels")


def test_a_trail_wraps_round_a_grid():
    trails = (Trail(("D2", "E2", "A2", "A1", "A5"), "Route", "Ann"), Trail(("E5", "A1"), "Begun", "Bob", dashed=True))
    root = drawn(GRID._replace(trails=trails, marks=(Mark("C3", "block"), Mark("D2", "home", "Base", "Ann"))))
    assert sorted(map(round, leg_lengths(root))) == [20, 20, 20, 20, 28, 28, 40, 40]
    assert words(root, "labels") == ["Base"]
    assert set("ABCDE12345") == set(words(root, "network"))


def test_hostile_text_stays_text():
    sites = (Site(HOSTILE, 0, 51), Site("Twin", 0, 51), Site("W" * 500, 1, 52))
    strokes = (Stroke(HOSTILE, "Twin", HOSTILE, '"><script>'),)
    marks = (Mark(HOSTILE, "piece", HOSTILE, HOSTILE, ("Twin",), HOSTILE), Mark("W" * 500, "home", "\u6f22" * 500))
    text = svg_document(Scene(sites, strokes, marks, (Trail((HOSTILE, "Twin"), HOSTILE, HOSTILE),)), HOSTILE)
    root = ElementTree.fromstring(text)
    assert text.isascii()
    assert root.find(".//{*}script") is None
    assert '</text><script>&"\\x01\\x1b\\u202e\\uffff \u00e9\u6f22' in words(root, "labels")


@pytest.mark.parametrize("sites", [(), (Site("Alone", 0, 0),)])
def test_the_smallest_maps(sites):
    assert words(drawn(Scene(sites)), "names") == [site.name for site in sites]


def test_plain_commands_import_no_pictures(tmp_path):
    (path := tmp_path / "game.mn").write_text(record(BALHAM))
    script = f"""
import contextlib, sys
from nomic.cli import main
for arguments in (["check", "Cryer : Angel"], ["state", {str(path)!r}], ["replay", {str(path)!r}]):
    with contextlib.suppress(SystemExit):
        main(arguments)
sys.exit(", ".join({{"jinja2", "nomic.views.markup", "nomic.cli.page"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
