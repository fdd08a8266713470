"""The stored diagrams, the layout on made-up networks, and the table that a person may edit."""

import tomllib
from itertools import combinations, pairwise
from random import Random

import pytest
from attrs import evolve
from nomic_variants.trainblock import network as trainblock

from nomic.crescent.scene import network
from nomic.diagram.cities import diagram_of
from nomic.diagram.faults import faults_of
from nomic.diagram.geometry import is_octilinear
from nomic.diagram.labels import label_box
from nomic.diagram.layout import lay_out
from nomic.diagram.storing import diagram_text, read_diagram
from nomic.engine.map_file import read_city
from nomic.engine.maps import BUNDLED, bundled_city, load_map
from nomic.model.diagram import Diagram, Label
from nomic.model.scene import Site, Stroke
from nomic.model.verdict import Refusal


def stored(name):
    return read_diagram(bundled_city(name).diagram)


def reread(diagram):
    return read_diagram(tomllib.loads(diagram_text(diagram))["diagram"])


def is_parted(diagram, banks):
    """Whether a straight line between two Stations crosses the river an odd number of times just if their banks differ."""

    def side(start, end, point):
        return (end[0] - start[0]) * (point[1] - start[1]) > (end[1] - start[1]) * (point[0] - start[0])

    def crossings(one, other):
        legs = pairwise(diagram.river)
        return sum(side(a, b, one) != side(a, b, other) and side(one, other, a) != side(one, other, b) for a, b in legs)

    at, banked = diagram.stations, [name for name in banks if banks[name]]
    return all(crossings(at[one], at[other]) % 2 == (banks[one] != banks[other]) for one, other in pairwise(banked))


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_map_has_a_sound_stored_diagram(name):
    city = bundled_city(name)
    assert faults_of(stored(name)) == []
    assert network(load_map(city=city)).diagram == stored(name)
    assert is_parted(stored(name), {station.name: station.bank for station in city.stations})


def test_trainblock_has_a_sound_stored_diagram():
    whole, diagram = trainblock.network_of(trainblock.MODES), trainblock.diagram()
    assert faults_of(diagram) == []
    assert diagram.stations.keys() == set(whole.named(whole.served))
    stretches = {tuple(sorted(whole.names[n] for n in pair)) for r in whole.routes for pair in pairwise(r.stations)}
    assert diagram.tracks.keys() == stretches


def test_londons_names_keep_off_the_track():
    """Track leaves King's Cross in all eight directions, so its name has no clear side."""
    diagram = stored("london")
    legs = [leg for track in diagram.tracks.values() for leg in pairwise(track)]
    boxes = {name: label_box(at, diagram.labels[name]) for name, at in diagram.stations.items()}
    assert [name for name, box in boxes.items() if any(box.is_cut_by(*leg) for leg in legs)] == [
        "King's Cross St. Pancras"
    ]


def made_up(pairs, seed=0, spread=0.1):
    random, pairs = Random(seed), list(pairs)
    numbers = sorted({number for pair in pairs for number in pair})
    sites = [Site(f"Long Street {n}", random.uniform(0, spread), random.uniform(0, spread)) for n in numbers]
    return sites, [Stroke(f"Long Street {one}", f"Long Street {other}", "A", "#000000") for one, other in pairs]


def tangle(seed):
    random = Random(seed)
    tree = [(random.randrange(number), number) for number in range(1, 12)]
    return made_up(tree + [random.sample(range(12), 2) for _ in range(4)], seed)


NETWORKS = {
    "two Stations": made_up([(0, 1)]),
    "a ring": made_up(pairwise([*range(9), 0])),
    "a hub of twelve": made_up([(0, number) for number in range(1, 13)] + [(1, 2), (3, 13)]),
    "one spot": made_up(pairwise([0, 1, 2, 3, 1, 4]), spread=0),
    "all joined to all": made_up(combinations(range(8), 2)),
    **{f"tangle {seed}": tangle(seed) for seed in range(3)},
}


@pytest.mark.parametrize("name", NETWORKS)
def test_any_network_gets_a_sound_diagram(name):
    sites, strokes = NETWORKS[name]
    diagram = reread(lay_out(sites, strokes))
    assert faults_of(diagram) == []
    assert diagram.stations.keys() == {site.name for site in sites}
    assert diagram.tracks.keys() == {tuple(sorted(stroke[:2])) for stroke in strokes}


def test_the_layout_repeats_itself_and_reports_its_progress():
    sites, strokes = NETWORKS["a ring"]
    shares = []
    assert lay_out(sites, strokes, progress=shares.append) == lay_out(sites[::-1], strokes[::-1])
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_the_river_parts_the_banks():
    sites = [Site(f"S{number}", 0, number / 100) for number in range(6)]
    banks = {site.name: "north" if site.y > 0.025 else "south" for site in sites}
    diagram = lay_out(sites, [Stroke(a.name, b.name, "A", "#000000") for a, b in pairwise(sites)], banks)
    assert is_parted(diagram, banks)
    assert all(is_octilinear(*leg) for leg in pairwise(diagram.river))


SMALL = {"stations": "A; 0 0; N\nB; 4 0; N\nC; 8 0; N", "tracks": "A; B\nB; C"}


def test_track_follows_a_nudged_station():
    diagram = read_diagram({**SMALL, "stations": SMALL["stations"].replace("4 0", "4 1")})
    assert diagram.track("A", "B") == ((0, 0), (1, 1), (4, 1))
    assert faults_of(diagram) == []


def test_an_odd_name_is_stored_whole():
    diagram = Diagram({"O'''' \\n x": (0, 0)}, {"O'''' \\n x": Label("E", ("O''''", "\\n x"))}, {})
    assert reread(diagram) == diagram


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"tracks": "A; C"}, "runs through B"),
        ({"tracks": "A; B\nA; C; 2 0; 4 2; 6 2"}, "lies on that from A to B"),
        ({"stations": "A; 0 0; E\nB; 0.8 0; N\nC; 8 0; N"}, "A is nearer to B"),
        ({"stations": "A; 0 0; E\nB; 1.4 0; W\nC; 8 0; N"}, "A and B overlap"),
    ],
)
def test_faults_are_found(change, said):
    assert any(said in fault for fault in faults_of(read_diagram(SMALL | change)))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"stations": "A; 0; N"}, "cannot be read"),
        ({"stations": "A; nan 0; N"}, "off the diagram"),
        ({"stations": "A; 0 0; up"}, "cannot be on side"),
        ({"stations": "A; 0 0; N\nA; 1 1; N"}, "twice"),
        ({"stations": "A; 0 0; N\nB; 0 0; N"}, "at one point"),
        ({"tracks": "A; D"}, "no such Station"),
        ({"river": "1 2 3"}, "cannot be read"),
        ({"rivers": ""}, "Nothing in a diagram"),
    ],
)
def test_a_damaged_table_is_refused(change, said):
    with pytest.raises(Refusal) as refused:
        read_diagram(SMALL | change)
    assert said in refused.value.problems[0].message


def test_a_city_whose_track_has_changed_is_laid_out_afresh():
    text = """format = 1
goal = "A"
stations = "name,lat,lon\\nA,0,0\\nB,0,0.01\\nC,0.01,0.01"
line = [{code = "X", colour = "#000000", route = [{stations = "A; B; C"}]}]
"""
    city = read_city(text, "small.toml")
    assert diagram_of(evolve(city, diagram=SMALL)) == read_diagram(SMALL)
    assert ("B", "C") in diagram_of(evolve(city, diagram=SMALL | {"tracks": "A; B"})).tracks
