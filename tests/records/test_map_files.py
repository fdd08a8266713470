"""`@map`, Map files and their hashes, and rules 3.0.b to 3.0.d."""

import re
from pathlib import Path

import pytest

import nomic
from nomic.engine.map_file import read_city
from nomic.engine.maps import BUNDLED, bundled_city
from nomic.game.loading import start_of
from nomic.game.rulebook import installed_variants, rulebook
from nomic.model.bundled import bundled
from nomic.web.app import create_app
from nomic.web.server import Server

TOWN = """\
format = 1
title = "Toytown"
goal = "Opera"
stations = '''
name, lat, lon
Docks, 0, 0
Market, 0, 0.01
Opera, 0, 0.02
Zoo, 0.01, 0.01
'''

[[line]]
code = "A"
colour = "#aa0000"
[[line.route]]
stations = "Docks; Market; Opera"

[[line]]
code = "B"
colour = "#0000aa"
[[line.route]]
stations = "Market; Zoo"
"""


def in_city(name, *lines):
    return nomic.loads("\n".join(["@edition 3", f"@map {name}", "@players A, B", *lines, ""]))


@pytest.fixture
def town(run):
    Path("town.toml").write_text(TOWN, encoding="utf-8")
    assert run("new", "game.mn", "A", "B", "--map", "town.toml").status == 0
    return Path("town.toml")


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_map_passes_the_checks_of_any_other(name):
    assert read_city(bundled("nomic_rulesets", f"maps/{name}.toml"), "copy.toml").goal == bundled_city(name).goal


@pytest.mark.parametrize("name", ["paris", "sydney"])
def test_currents_and_quadrants_come_from_the_centre(name):
    city = bundled_city(name)
    stations = {station.name: station for station in city.stations}
    assert (stations[city.centre].current, max(each.current for each in city.stations)) == (0, 100)
    assert sum(each.quadrant == 0 for each in city.stations) == pytest.approx(len(stations) / 6, abs=2)
    centre = stations[city.centre]
    north_east = [each for each in city.stations if each.lat > centre.lat and each.lon > centre.lon]
    assert {each.quadrant for each in north_east} <= {0, 1}


def test_a_record_and_its_gsd_name_the_file_with_its_hash(run, town):
    assert "@map town.toml sha256:" in Path("game.mn").read_text(encoding="utf-8")
    Path("gsd.txt").write_text(run("state", "game.mn").out, encoding="utf-8")
    state = run("state", "gsd.txt", "--json").json["state"]
    assert (state["map"], state["goal"]) == ("town.toml", "Opera")
    town.write_text(TOWN.replace('goal = "Opera"', 'goal = "Zoo"'), encoding="utf-8")
    assert all("town.toml has changed" in run("state", file).out for file in ("game.mn", "gsd.txt"))
    town.unlink()
    assert all('no file "town.toml"' in run("state", file).out for file in ("game.mn", "gsd.txt"))


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"# Mine\n{text.replace('#aa0000', '#00aa00').replace('Toytown', 'Ours')}".encode(),
        lambda text: text.replace("Docks; Market;", "Docks ;  Market;").encode(),
    ],
)
def test_what_does_not_bear_on_play_may_change(run, town, saved):
    town.write_bytes(saved(TOWN))
    assert run("post", "game.mn", "A : [Home: Docks] Docks").status == 0


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("format = 1", "format = 2", "of format 2"),
        ('goal = "Opera"', 'goal = "Opra"', "Did you mean Opera"),
        ('goal = "Opera"', "", '"goal" must be given'),
        ("title", "titel", "Did you mean title"),
        ("Zoo, 0.01", "Zoo, north", "does not fit"),
        ("Zoo, 0.01", "Zoo, nan", "does not fit"),
        ("name, lat, lon", "name, lon", "first row"),
        ("Market; Zoo", "Market; Aquarium", '"Aquarium"'),
        ("Market; Zoo", "Market; Zoo; Market", "never turn back"),
        ("Docks; Market; Opera", "Docks; Opera", "No track leads"),
        ("Zoo", "Zoo [East]", "cannot be a name"),
        ("Zoo", "docks", "typed alike"),
        ('"#aa0000"', '"red\\"><script>"', "colour"),
        ('code = "B"', 'code = "B"\none-way = ["Docks; Zoo"]', "does not run"),
        ('code = "B"', "code = 7", "text in quotes"),
        ("'''\n\n", "\n", "cannot be read"),
    ],
)
def test_a_fault_in_a_map_is_named(old, new, said):
    with pytest.raises(nomic.Refusal) as refusal:
        read_city(TOWN.replace(old, new), "town.toml")
    assert "town.toml" in str(refusal.value)
    assert said in str(refusal.value)


def test_a_map_is_chosen_once_at_the_start():
    for late in ("@map sydney", "@set A lv 1\n@map paris"):
        with pytest.raises(nomic.Refusal):
            in_city("paris", late)
    with pytest.raises(nomic.Refusal, match="one Map"):
        nomic.new_game(["A", "B"]).direct("@map paris")


def test_the_rules_leave_out_what_a_city_lacks():
    book = rulebook(start_of([], "paris"))
    numbers, actions = {rule["rule"] for rule in book["rules"]}, {action["id"] for action in book["actions"]}
    assert not {"1.8.c", "1.8.1", "1.11.5"} & numbers
    assert not {"circle-clockwise", "dollis-hill-loop", "sidestep"} & actions
    assert {"bridges-up", "opening-mc"} <= actions
    said = str([rule for rule in book["rules"] if not rule["rule"].startswith("3")])
    assert [word for word in ("Dollis", "Thames", "Heathrow", "Morden", "Zone 1", "Mornington") if word in said] == []


def test_a_london_name_means_nothing_abroad():
    game = in_city("paris", "@set A at Arts et Métiers (M3)", "@set B at Balard (M8)", "@set time Sun 1000")
    assert game.check("A : [LV+1] Temple")
    game = game.direct("@set A at Gare du Nord (M4)").direct("@set A tokens 20 Br")
    assert game.check("A : Pass [Purchasing Zone 1 Pass]").problems[0].rule == "3.0.c"


@pytest.mark.parametrize(("at", "rule"), [("Central (T1)", None), ("Berowra (T1)", "3.0.c")])
def test_with_no_main_line_the_emporium_is_at_any_interchange(at, rule):
    game = in_city("sydney", f"@set A at {at}", "@set B at Banksia (T4)", "@set A tokens 30 Br 5 Si 5 Go")
    verdict = game.check("A : Pass [Purchasing Railcard]")
    assert (None if verdict else verdict.problems[0].rule) == rule


def test_which_variants_travel():
    stay = set()
    for variant in installed_variants():
        if not (verdict := nomic.check("A : Pass", [variant["id"]], map="paris")) and "3.0.d" in str(verdict.refusal()):
            stay.add(variant["id"])
    assert stay == {
        *("chalk-farm-84", "finsbury-option", "pachisi-crescent", "spherical-projection"),
        *("trainblock", "trainblock-light", "infrastructure"),
    }


def test_a_lounges_game_and_its_rematch_keep_their_map(run):
    run("lounge", "new", "club", "A", "B")
    Path("club/town.toml").write_text(TOWN, encoding="utf-8")
    run("direct", "club", '@enact "Bonus": when I arrive at Bank, I gain 1 Gold')
    assert "goes without" in run("lounge", "game", "club", "one", "--map", "club/town.toml").err
    run("direct", "club/one.mn", "@resign B")
    assert run("lounge", "rematch", "club", "one", "--json").json["state"]["goal"] == "Opera"


def test_the_speaker_chooses_a_map(tmp_path):
    (tmp_path / "town.toml").write_text(TOWN, encoding="utf-8")
    server = Server(tmp_path)
    client, desk = create_app(server).test_client(), f"/speaker/{server.links.speaker}/"
    assert all(title in client.get(desk).text for title in ("Toytown", "Sydney"))
    client.post(f"{desk}new", data={"title": "ours", "player": ["A", "B"], "bot": ["", ""], "map": "town.toml"})
    assert nomic.load(tmp_path / "ours.mn").describe()["goal"] == "Opera"


def test_each_player_needs_room_for_a_home(run, town):
    assert run("direct", "game.mn", "@join C").status == 0
    assert "too few Stations" in run("direct", "game.mn", "@join D").out


def test_an_import_is_not_written_where_its_map_is_not(run):
    Path("town.toml").write_text(TOWN)
    Path("elsewhere").mkdir()
    Path("play.eml").write_text("From: a@example.org\nSubject: mine\n\nA : [Home: Docks] Docks\n")
    run("new", "game.mn", "A", "B", "--map", "town.toml")
    refusal = run("import", "play.eml", "--game", "game.mn", "-o", "elsewhere/game.mn")
    assert "town.toml" in refusal.out + refusal.err
    assert not Path("elsewhere/game.mn").exists()
    run("import", "play.eml", "--game", "game.mn", "-o", "beside.mn")
    assert len(nomic.load("beside.mn").turns) == 1


def test_a_map_says_what_its_main_line_is_called(tmp_path):
    town = TOWN.replace("lat, lon", "lat, lon, main-line").replace("Zoo, 0.01, 0.01", "Zoo, 0.01, 0.01, yes")
    for heading, called in (("", "main-line"), ('main-line = "Toyrail"\n', "Toyrail")):
        (tmp_path / "town.toml").write_text(heading + town)
        game = nomic.new_game(["A", "B"], directives=["@set A at Docks"], folder=tmp_path, map="town.toml")
        problem = game.check("A : Pass [Purchasing British Rail Coffee]").problems[0]
        assert f"sold only at {called} Stations" in problem.message


RING = TOWN.replace('"Docks; Market; Opera"', '"Docks; Market; Opera; Zoo"\nring = true')
ALL_IN_ZONE_1 = re.sub(r"(?m)(?<=[0-9])$(?=\n[A-Z'])", ", 1", TOWN.replace("lat, lon", "lat, lon, zones"))


@pytest.mark.parametrize("text", [RING, ALL_IN_ZONE_1], ids=["ring", "zone 1"])
def test_baker_street_needs_somewhere_to_run_tokens(tmp_path, text):
    (tmp_path / "town.toml").write_text(text)
    assert nomic.new_game(["A", "B"], folder=tmp_path, map="town.toml").to_play == "A"
    with pytest.raises(nomic.Refusal, match="Baker Street cannot be won on the Map of Toytown"):
        nomic.new_game(["A", "B"], ["baker-street"], folder=tmp_path, map="town.toml")
