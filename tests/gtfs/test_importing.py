"""Every feed here is made up."""

import random
from math import cos, sin, tau

import pytest

from nomic import Refusal
from nomic.gtfs.importing import import_feed
from nomic.model.board import Place

RING = {id: (cos(tau * place / 6), sin(tau * place / 6)) for place, id in enumerate("ABCDEF")}
FORK = {"A": (0, 0), "B": (1, 0), "C": (2, 1), "D": (2, -1), "E": (3, 0)}


def stretches(board, line=None):
    served = [name for name in board.stations if not line or board.serves(line, name)]
    return " ".join(one + other for one in served for other in board.neighbours(one, line) if one < other)


@pytest.mark.parametrize(
    "routes",
    [
        {"R": "EDCBA"},
        {"R": "ABCDE AE ECA"},
        {"R": "AE", "S": "ABCDE"},
        {"R": "AE", "S": "ABC", "T": "CDE"},
        {"R": "ABCE ACDE"},
        {"R": "ACE ABDE"},
        {"R": "ACE", "S": "EDBA"},
        {"R": "ABE ACE ADE"},
        {"R": "ABCDEDCBA"},
        {"R": "ABCDEA"},
        {"R": "ABC CDE"},
    ],
    ids=str,
)
def test_any_service_on_one_railway_gives_one_track(imported, routes):
    board = imported("ABCDE", routes)
    assert stretches(board) == stretches(board, "R") == "AB BC CD DE"
    assert [len(track.stations) for track in board.lines["R"].tracks] == [5]
    assert not board.wrong_way


def test_a_metro_does_not_run_on_a_trams_track(imported):
    assert stretches(imported("ABC", {"M": "AC", "T": "ABC"}, kinds={"T": 0}), "M") == "AC"


@pytest.mark.parametrize(("kind", "track"), [(1, "AC CD"), (2, "AB BC CD")])
def test_only_main_lines_share_track_on_little_evidence(imported, kind, track):
    stops = {"A": (0, 0), "B": (1, 0.4), "C": (2, 0), "D": (2, -2)}
    assert stretches(imported(stops, {"R": "ACD", "S": "ABC"}, kinds={"R": kind, "S": kind}), "R") == track


@pytest.mark.parametrize("trips", ["ABCDEFA", "ABCD DEFA", "ABCDEF FA", "ABCDEFAB ACEA", "ABCDEFA DCBAFED"])
def test_a_ring_stays_a_ring(imported, trips):
    board = imported(RING, {"R": trips})
    assert stretches(board) == "AB AF BC CD DE EF"
    assert not board.termini
    assert board.bound(Place("B", "R", "A")) == "anticlockwise"


def test_a_line_across_a_ring_is_no_express(imported):
    assert stretches(imported(RING | {"G": (2, 0)}, {"R": "ABCDEFA", "X": "GAD"}), "X") == "AD AG"


def test_a_fork_has_no_way_from_one_branch_to_the_other(imported):
    board = imported(FORK, {"R": "ABC DBA"})
    assert board.ways(Place("B", "R", "A")).ahead == ("C", "D")
    assert board.ways(Place("B", "R", "C")).ahead == ("A",)


def test_branches_that_meet_again_stay_apart(imported):
    assert stretches(imported(FORK, {"R": "ABCE ABDE"})) == "AB BC BD CE DE"


def test_a_loop_leads_back_along_its_stem(imported):
    board = imported(FORK, {"R": "ABCEDBA"})
    assert stretches(board) == "AB BC BD CE DE"
    assert board.ways(Place("B", "R", "D")).ahead == ("A",)
    assert board.termini == {"A"}


def test_platforms_merge_and_namesakes_do_not(imported):
    stops = {
        "P": (0, 0, "Hub"),
        "a": (0, 0.1, "Hub 1", "P"),
        "b": (0, 0.2, "Hub 2", "P"),
        "c": (0, 0.2, "Boarding area", "b"),
        "e": (0, 0.3, "Entrance", "P"),
        "f": (2, 0, "Quay Platform 1", "missing"),
        "g": (2, 0.1, "Quay Platform 2", "missing"),
        "h": (4, 0, "Park"),
        "i": (0, 4, "park"),
    }
    board = imported(stops, {"R": "afh hga", "S": "ci"})
    assert {name: board.neighbours(name) for name in board.stations} == {
        "Hub": ["Quay", "park on S"],
        "Park on R": ["Quay"],
        "Quay": ["Hub", "Park on R"],
        "park on S": ["Hub"],
    }
    with pytest.raises(Refusal, match="2 Stations are called"):
        imported(stops, {"R": "afh", "S": "ci"}, goal="Park")


@pytest.mark.parametrize(("transfers", "count"), [(None, 4), ("from_stop_id,to_stop_id\nP,Q\n", 3)])
def test_two_parents_merge_only_with_a_transfer(imported, transfers, count):
    stops = FORK | {"P": (1, 0, "Hub"), "Q": (1, 0.1, "Hub"), "p": (1, 0, "", "P"), "q": (1, 0.1, "", "Q")}
    assert len(imported(stops, {"R": "ACp", "S": "Cq"}, transfers=transfers).stations) == count


def test_a_missing_parent_groups_only_stops_that_are_close(imported):
    stops = {"a": (0, 0, "Hub", "H"), "b": (0, 0.1, "Hub East", "H"), "C": (2, 0, "C", "0"), "D": (0, 2, "D", "0")}
    assert imported(stops, {"R": "aC", "S": "bD"}).neighbours("Hub") == ["C", "D"]


def test_only_the_goals_part_is_kept(feed, imported):
    routes = {"R": "ABC", "S": "DE"}
    assert list(imported("ABCDE", routes, goal="e").stations) == ["D", "E"]
    assert import_feed(feed("ABCDE", routes)).notes == [
        "The network is in 2 parts. Kept the goal's, and left out 2 Stations: D and E.",
        "Chose B as the goal, for being central. --goal chooses another.",
    ]


def test_which_routes_are_kept(imported):
    routes = dict.fromkeys(["1", "2", "3", "4", "5"], "AB") | {"6": ""}
    kinds = {"1": 109, "2": 401, "3": 900, "4": 3, "5": 700}
    assert list(imported("AB", routes, kinds=kinds).lines) == ["1", "2", "3"]
    assert list(imported("AB", routes, kinds=kinds, keep=["4", "id-1"]).lines) == ["4", "1"]
    with pytest.raises(Refusal, match='No route is called "9"'):
        imported("AB", routes, keep=["9"])


def test_codes_and_colours(imported):
    colours = {"Orange Line": "FFFFFF", "ORA": "dC241f", "海岸線": "", "山手線": "ffff00"}
    lines = imported("AB", dict.fromkeys(colours, "AB"), colours=colours).lines
    assert {code: line.colour for code, line in lines.items()} == {
        "OR2": "#1b5bbb",
        "ORA": "#dc241f",
        "ID": "#bb1b2c",
        "ID2": "#d8d800",
    }


@pytest.mark.parametrize(
    "options",
    [
        {"folder": "city/gtfs/"},
        {"change": lambda text: "\ufeff" + text},
        {"change": lambda text: text.replace("\r\n", "\n\n")},
        {"change": lambda text: text.replace(",", " ,  ")},
    ],
)
def test_however_it_is_saved(imported, options):
    assert stretches(imported("ABC", {"R": "ABC"}, **options)) == "AB BC"


def test_a_train_that_only_passes_makes_no_station(imported):
    times = "trip_id,stop_id,stop_sequence,pickup_type,drop_off_type\nR-ABC,A,1,0,1\nR-ABC,B,2,1,1\nR-ABC,C,3,1,0\n"
    assert stretches(imported("ABC", {"R": "ABC"}, stop_times=times)) == "AC"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"stops": None}, "it has no stops.txt"),
        ({"trips": "route_id;trip_id\n"}, "has no column trip_id"),
        ({"stops": b"stop_id\xe9"}, "not in UTF-8"),
        ({"stops": "x" * 200_000}, "longer than the limit"),
        ({"kinds": {"R": 3}}, "no rail, metro or tram route"),
        ({"stop_times": "trip_id,stop_id,stop_sequence\n"}, "no trip between two Stations"),
        ({"stop_times": "trip_id,stop_id,stop_sequence\nR-AB,A,first\n"}, 'the stop_sequence "first"'),
    ],
)
def test_refusals(imported, options, message):
    with pytest.raises(Refusal, match=message):
        imported("AB", {"R": "AB"}, **options)


def test_a_zip_bomb_is_refused(imported):
    with pytest.raises(Refusal, match="would unpack to 40 MB"):
        imported("AB", {"R": "AB"}, shapes=bytes(40 * 2**20))


@pytest.mark.parametrize("seed", range(40))
def test_any_feed_gives_a_sound_map(imported, seed):
    chance = random.Random(seed)
    pieces = ["'''", '"', "\\", "\n", "\x1b", ";", ",", " #", "[x]", ">", "@", "é", "e", "駅", "St", "Saint", "x" * 90]

    def name():
        return "".join(chance.choices(pieces, k=chance.randrange(4)))

    stops = {id: (chance.randrange(5), chance.randrange(3), name()) for id in "ABCDEFGHIJKL"}
    routes = {f"{name()}{n}": " ".join("".join(chance.choices(list(stops), k=6)) for _ in "12") for n in range(3)}
    board = imported(stops, routes)
    assert board.distances(board.goal).keys() == board.stations.keys()
