"""The SVG view, on real positions and on made-up Scenes."""

import re
import subprocess
import sys
from itertools import combinations, islice, pairwise
from random import Random
from xml.etree import ElementTree

import pytest
from support import BALHAM, EXAMPLES, game, record

import nomic
from nomic.bots import BOTS, autoplay
from nomic.crescent.scene import trails_of
from nomic.model.board import Place
from nomic.model.diagram import Diagram, Label
from nomic.model.scene import Mark, Scene, Site, Stroke, Trail
from nomic.model.verdict import Envelope, Verdict
from nomic.views.animation import animation_of
from nomic.views.drawing import drawing_of
from nomic.views.glyphs import owners_in
from nomic.views.lanes import lanes
from nomic.views.line_signs import line_codes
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
    points = [re.findall(r"M(\S+) (\S+)L(\S+) ([^MQ]+)", trail.get("d")) for trail in of_class(root, "trail")]
    return [abs(complex(float(c) - float(a), float(d) - float(b))) for legs in points for a, b, c, d in legs]


def test_the_command_draws_the_position(run):
    done = run("state", EXAMPLES / "richer-rules.mn", "--format", "svg")
    root = ElementTree.fromstring(done.out)
    assert done.status == 0
    assert done.out.isascii()
    counts = {kind: len(of_class(root, kind)) for kind in ("piece", "home", "stack", "wild", "goal")}
    assert counts == {"piece": 5, "home": 4, "stack": 3, "wild": 1, "goal": 1}
    assert {"Cryer (PD)", "Wild", "Rushton's Home"} <= set(words(root, "labels"))
    assert {"Northern", "Token Stack", "Trellis", "Under construction"} <= set(words(root, "key"))
    assert set(words(root, "code")) == {word[1:-1] for word in game(BALHAM).colours()}
    assert len(of_class(root, "river")) == 2
    assert (len(of_class(root, "beacon")), " ".join(words(root, "board-name"))) == (1, "Mornington Crescent")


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
    assert {"to High Barnet", "to Morden"} <= set(words(root, "names"))
    assert max(leg_lengths(root)) < 200
    assert not of_class(root, "jump")


def test_a_pickering_is_a_jump():
    root = drawn(nomic.load(EXAMPLES / "variants" / "finsbury-option.mn").at_turn(5).scene())
    assert of_class(of_class(root, "over")[0], "jump")
    assert "A jump" in words(root, "key")


@pytest.mark.parametrize(("stations", "each"), [(1, 18), (12, 6), (60, 2), (400, 1)])
def test_nothing_overlaps_in_a_crowd(crowded, stations, each):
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


def test_a_site_that_the_diagram_lacks_is_laid_out():
    diagram = Diagram({"Old": (0, 0)}, {"Old": Label("E", ("Old",))}, {})
    scene = Scene((Site("Old", 0, 51), Site("New", 1, 51)), (Stroke("New", "Old", "Red", "red"),), diagram=diagram)
    assert words(drawn(scene), "names") == ["Old", "New"]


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


def test_a_shunt_is_drawn_along_the_track_and_says_how():
    scene = nomic.load(EXAMPLES / "first-game.mn").at_turn(18).scene()
    root, shunt = drawn(scene), scene.trails[-1]
    assert (shunt.pushed, shunt.sites[-1]) == (True, "Warren Street")
    assert all(other in network_of(scene).neighbours[site] for site, other in pairwise(shunt.sites))
    assert "Rushton is Shunted here" in words(root, "labels")
    assert [len(of_class(of_class(root, "over")[0], name)) for name in ("jump", "departure")] == [0, 1]


@pytest.mark.parametrize(
    ("start", "play", "rebounds"),
    [
        ("Balham (NT)", "Colliers Wood", ()),
        ("South Wimbledon (NT)", "Colliers Wood", ("Morden",)),
    ],
)
def test_a_route_is_counted_and_a_rebound_has_a_sign(start, play, rebounds):
    scene = game(f"@players Rushton, Garden | @set Rushton at {start} | @set Rushton lv 3 | Rushton : {play}").scene()
    (over,) = of_class(drawn(scene), "over")
    assert (scene.trails[0].rebounds, len(of_class(over, "rebound"))) == (rebounds, len(rebounds))
    assert words(over, "count") == ["1", "2", "3"]


def test_a_rebound_at_the_start_has_a_sign():
    (trail,) = nomic.load(EXAMPLES / "first-game.mn").at_turn(21).scene().trails
    assert (trail.sites, trail.rebounds) == (("Euston", "Warren Street"), ("Euston",))


def test_lines_keep_their_order_round_a_bend_and_part_without_crossing():
    points = {"West": (0, 0), "Zig": (2, 0), "Bend": (4, 2), "Up": (6, 0), "Down": (4, 4)}
    runs = {"Blue": ("West", "Zig", "Bend", "Down"), "Red": ("West", "Zig", "Bend", "Up")}
    strokes = tuple(Stroke(*sorted(ends), line, line) for line, run in runs.items() for ends in pairwise(run))
    tracks = {(each.one, each.other): (points[each.one], points[each.other]) for each in strokes}
    diagram = Diagram(points, {name: Label("N", (name,)) for name in points}, tracks)
    network = network_of(Scene(tuple(Site(name, 0, 0) for name in points), strokes, diagram=diagram))
    orders = {step: [stroke.line for stroke in order] for step, order in lanes(network)}
    for step in (("West", "Zig"), ("Zig", "Bend")):
        assert (orders.get(step) or orders[step[::-1]][::-1]) == ["Red", "Blue"]


def test_every_line_gets_a_code_of_its_own():
    strokes = [Stroke("A", "B", line, "red") for line in ("Central", "Cedar", "Night (CI)", "Circle", "1", "1!")]
    assert sorted(line_codes(strokes).values()) == ["15", "16", "CD", "CE", "CI", "CR"]


@pytest.mark.parametrize("path", [*EXAMPLES.glob("*.mn"), *EXAMPLES.glob("variants/*.mn")], ids=lambda path: path.stem)
def test_every_piece_that_moves_has_a_trail(path):
    played = nomic.replay(path.read_text(encoding="utf-8"), keep_going=True).game
    scenes = [each.scene() for each in played.history()]
    for before, after in pairwise(scenes):
        old, new = (
            {m.label.split(" (")[0]: m.site for m in s.marks if m.kind == "piece" and m.label} for s in (before, after)
        )
        for piece in old.keys() & new.keys():
            if old[piece] != new[piece] and not re.search(rf"@set {piece} at", played.record()):
                assert {old[piece], new[piece]} <= {site for trail in after.trails for site in trail.sites}, piece


def test_a_plugin_that_only_places_a_piece_leaves_a_trail():
    position = game(BALHAM)
    table = position.so_far.referee.table(position.state, Envelope())
    table.place_piece("Rushton", Place("Balham", "NT"))
    table.place_piece("Rushton", Place("Bank", "CN"))
    table.displace("Rushton", None, "1.5.0", "is spirited away")
    assert [(trail.sites, trail.label) for trail in trails_of(Verdict(shifts=table._shifts), position.state)] == [
        (("Balham", "Bank"), "Rushton is moved here"),
        (("Bank",), "Rushton is spirited away"),
    ]


def overlap(one, other):
    return one.left < other.right and other.left < one.right and one.top < other.bottom and other.top < one.bottom


@pytest.mark.parametrize(("variant", "players"), [("vanilla", 12), ("trainblock", 0)])
def test_every_station_is_named_and_no_signs_overlap_in_a_game(variant, players):
    start = nomic.new_game([f"Player{letter}" for letter in "ABCDEFGHIJKL"[:players]], [variant], make_up=True)
    scene, picture = start.scene(), None
    assert words(drawn(scene), "names") == [
        line for site in scene.sites for line in scene.diagram.labels[site.name].lines
    ]
    for position in islice(autoplay(start, dict.fromkeys(start.players, BOTS["random"]), Random(1)), 25):
        scene = position.scene()
        picture = Picture(scene, owners_in(scene), picture)
        assert not any(overlap(*two) for two in combinations([b for bs in picture.boxes.values() for b in bs], 2))
    assert picture.boxes


def test_a_crowd_is_not_laid_out_again(crowded):
    scene = crowded(60, 2)
    first, second = animation_of([scene, scene._replace(marks=scene.marks[1:])]).frames
    assert len(second.flips) < len(first.flips) / 20


def test_a_refused_play_has_no_trail_and_looks_at_the_culprit():
    scene = nomic.load(EXAMPLES / "first-game.mn").at_turn(18).scene()
    still = scene.at_rest("Rushton")
    point = network_of(scene).points["Warren Street"]
    assert (still.trails, animation_of([scene, still]).frames[1].action) == (
        (),
        [(round(point.real), round(point.imag))],
    )


def test_a_players_pieces_are_numbered():
    scene = nomic.load(EXAMPLES / "variants" / "pachisi-crescent.mn").scene()
    pieces = [mark for mark in scene.marks if mark.kind == "piece"]
    assert pieces
    assert {mark.label[0] + mark.label.split(" (")[0][-1] for mark in pieces} <= set(words(drawn(scene), "piece"))


def test_shading_lies_over_an_interchange_and_is_larger():
    scene = game(BALHAM).scene()._replace(marks=(Mark("Baker Street", "shade", owner="Rushton"),))
    (shade,) = of_class(of_class(drawn(scene), "shades")[0], "shade")
    assert 8 * float(re.search(r"scale\((.*)\)", shade.get("transform"))[1]) > network_of(scene).radius("Baker Street")


def test_a_layer_has_no_network_and_nothing_that_a_strict_policy_forbids():
    drawing = drawing_of(nomic.load(EXAMPLES / "first-game.mn").at_turn(18).scene())
    assert not of_class(ElementTree.fromstring(drawing.layer), "network")
    names = {name for each in ElementTree.fromstring(drawing.markup).iter() for name in each.attrib}
    assert not [name for name in names if name == "style" or name.startswith("on")]
