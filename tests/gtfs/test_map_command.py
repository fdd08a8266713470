import json
import re
import zipfile
from pathlib import Path

import pytest
from lxml import etree
from support import ROOT

STOPS = {"A": (0, 0, "<b>Abbey</b> & Co"), "B": (1, 0, "Ópera"), "C": (2, 0, "Docks [East], 'Old'"), "D": (1, 1, "駅")}


@pytest.fixture
def town(run, feed):
    done = run("map", "import", feed(STOPS, {"R": "ABC", "S": "BD"}), "--goal", "opera", "-o", "town.toml")
    assert done.out == (
        "Renamed 1 Station, to be typed and told apart: \"Docks [East], 'Old'\" to \"Docks (East), 'Old'\".\n"
        "Wrote town.toml: 4 Stations on 2 Lines. The goal is Ópera.\n"
    )
    return Path("town.toml")


def test_an_imported_map_is_shown_and_played(run, town):
    data = json.loads(run("map", "show", town, "--json").out)
    assert (data["goal"], list(data["lines"]), data["faults"]) == ("Ópera", ["R", "S"], [])
    assert data["stations"]["駅"]["adjacent"] == ["Ópera"]
    assert "<b>Abbey</b>" in "".join(etree.fromstring(run("map", "show", town, "--format", "svg").out).itertext())
    run("new", "game.mn", "Rushton", "Garden", "--map", town)
    assert json.loads(run("state", "game.mn", "--json").out)["state"]["goal"] == "Ópera"


def test_a_file_is_never_overwritten(run, town):
    before = town.read_bytes()
    assert "exists already" in run("map", "import", "feed.zip", "-o", town).out
    assert town.read_bytes() == before


def test_a_folder_is_a_feed_and_other_files_are_not(run, town):
    with zipfile.ZipFile("feed.zip") as archive:
        archive.extractall("unpacked")
    assert "Wrote unpacked.toml: 4 Stations" in run("map", "import", "unpacked").out
    assert "is not a GTFS feed" in run("map", "import", town, "-o", "other.toml").out
    assert not Path("other.toml").exists()


def test_draw_replaces_only_the_diagram(run, town):
    whole = town.read_text(encoding="utf-8")
    town.write_text("# Mine\n" + whole.partition("[diagram]")[0] + "[diagram]\n", encoding="utf-8")
    run("map", "draw", town)
    assert town.read_text(encoding="utf-8") == "# Mine\n" + whole


def test_draw_loses_nothing_that_follows_the_diagram(run, town):
    more = '\n[[line]]\ncode = "T"\ncolour = "#000000"\n[[line.route]]\nstations = "駅; Ópera"\n'
    town.write_text(text := town.read_text(encoding="utf-8") + more, encoding="utf-8")
    assert "must be the last table" in run("map", "draw", town).out
    assert town.read_text(encoding="utf-8") == text


def test_the_manuals_map_is_sound(run):
    manual = (ROOT / "docs" / "maps.md").read_text(encoding="utf-8")
    Path("snoring.toml").write_text("".join(re.findall(r"(?s)```toml\n(.*?)```", manual)), encoding="utf-8")
    shown = run("map", "show", "snoring.toml").out
    assert "4 Stations on 1 Line. The goal is Market." in shown
    assert "warning" not in shown


def test_an_unknown_map(run):
    assert "Did you mean paris?" in run("map", "show", "pariss").out
