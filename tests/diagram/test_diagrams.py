"""Every bundled diagram is sound, and so is one that is laid out for any network."""

from itertools import pairwise
from random import Random

import pytest

import nomic
from nomic.diagram.faults import faults_of
from nomic.diagram.layout import lay_out
from nomic.diagram.storing import read_diagram
from nomic.engine.maps import BUNDLED, bundled_city
from nomic.model.scene import Site, Stroke

GAMES = {
    **{name: {"map": name} for name in BUNDLED},
    **{id: {"variants": [id]} for id in ("finsbury-option", "trainblock", "trainblock-light")},
}
TABLE = {"stations": "A; 0 0; W\nB; 2 0; N\nC; 4 0; E", "tracks": "A; B\nB; C"}


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_map_has_a_sound_diagram_in_its_file(name, monkeypatch):
    monkeypatch.setattr("nomic.diagram.layout.lay_out", None)
    scene = nomic.new_game(["Rushton", "Garden"], **GAMES[name]).scene()
    assert faults_of(scene.diagram) == []
    assert {site.name for site in scene.sites} <= scene.diagram.labels.keys()
    assert all(scene.diagram.track(stroke.one, stroke.other) for stroke in scene.strokes)


@pytest.mark.parametrize("name", BUNDLED)
def test_the_river_is_crossed_just_where_the_bank_changes(name):
    def is_left(start, end, point):
        return (end[0] - start[0]) * (point[1] - start[1]) > (end[1] - start[1]) * (point[0] - start[0])

    def cross(a, b, c, d):
        return is_left(a, b, c) != is_left(a, b, d) and is_left(c, d, a) != is_left(c, d, b)

    city = bundled_city(name)
    diagram, banks = read_diagram(city.diagram), {station.name: station.bank for station in city.stations}
    for (one, other), track in diagram.tracks.items():
        crossings = sum(cross(*leg, *reach) for leg in pairwise(track) for reach in pairwise(diagram.river))
        assert crossings % 2 == (banks[one] != banks[other]), (one, other)


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"tracks": "A; B\nB; C\nA; C"}, "runs through B"),
        ({"tracks": "A; B\nB; C\nA; C"}, "lies on"),
        ({"stations": "Abbey Road; 0 0; E\nB; 1 0; S", "tracks": ""}, "nearer to B"),
        ({"stations": "Abbey Road; 0 0; E\nBaker Street; 2.5 0; W", "tracks": ""}, "overlap"),
    ],
)
def test_each_kind_of_fault_is_found(change, fault):
    assert faults_of(read_diagram(TABLE)) == []
    assert any(fault in each for each in faults_of(read_diagram(TABLE | change)))


def test_a_crooked_or_nameless_diagram_is_faulty():
    sound = read_diagram(TABLE)
    assert "45 degrees" in faults_of(sound._replace(tracks={("A", "B"): ((0, 0), (1, 0.3), (2, 0))}))[0]
    assert "not named" in faults_of(sound._replace(labels={}))[0]


def test_track_follows_a_station_that_is_nudged():
    assert faults_of(read_diagram(TABLE | {"stations": TABLE["stations"].replace("2 0", "2 -0.7")})) == []


@pytest.mark.parametrize("row", ["A; 0; W", "A; 0 0; up", "A; 0 0; W\nA; 1 1; W", "A; nan 0; W"])
def test_a_damaged_row_is_refused(row):
    with pytest.raises(nomic.Refusal):
        read_diagram({"stations": row})


@pytest.mark.parametrize("seed", range(6))
def test_any_network_is_laid_out_soundly(seed):
    chance = Random(seed)
    sites = [Site(f"Stop {n}", round(chance.random(), 1), round(chance.random(), 1)) for n in range(24)]
    names = [site.name for site in sites]
    runs = [names, *(chance.sample(names, 4) for _ in range(seed % 3))]
    if seed % 2:
        runs += [[names[0], name] for name in names[2::2]]
    strokes = [Stroke(*sorted(pair), f"L{n}", "#000000") for n, run in enumerate(runs) for pair in pairwise(run)]
    assert faults_of(lay_out(sites, strokes)) == []
