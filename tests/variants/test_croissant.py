"""Mornington Croissant: the pun reader, and the hooks that use it."""

from string import ascii_letters

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nomic_variants.croissant import write_station
from nomic_variants.croissant.lexicon import bundled_foods
from nomic_variants.croissant.reader import Fault, reader_for
from support import EXAMPLES, ROOT, TWO, game, verdict

import nomic
from nomic.engine.maps import load_map
from nomic.plugin import MapChange

START = f"@variants mornington-croissant | {TWO}"
MAPS = [load_map(), load_map(MapChange(lines=("NL", "TL")))]


def read(name, line=None, board=MAPS[0]):
    reading = reader_for(board).read(name, line)
    return reading.fault.value if reading.fault else reading.stations[0]


def at_home(name):
    return game(START).check(f"Rushton : [Home: {name}] {name}")


@pytest.mark.parametrize(
    ("name", "line", "meant"),
    [
        ("Marble Cake Arch", None, "Marble Arch"),
        ("Swiss Cottage Pie", None, "Swiss Cottage"),
        ("Scone Square", None, "Sloane Square"),
        ("Stew Gardens", None, "Kew Gardens"),
        ("Pimlicocoa", None, "Pimlico"),
        ("Toad in the Holborn", None, "Holborn"),
        ("Nutting Hill Gâteau", None, "Notting Hill Gate"),
        ("Wimbledon Strawberries", None, "Wimbledon"),
        ("Wimbledon Pork", None, "Wimbledon Park"),
        ("Kilburn Pork", "JL", "Kilburn"),
        ("Kilburn Pork", "BL", "Kilburn Park"),
        ("Baconfields", "PD", "Northfields"),
        ("Baconfields", None, "several"),
        ("Puddington", "NT", "Paddington"),
        ("Hamstead", None, "no-food"),
        ("Angel Delighted", None, "no-food"),
        ("Bank Manager", None, "no-food"),
        ("Apple Pie", "NT", "no-station"),
        ("Bank Cake and Oval Pie", None, "several"),
        ("Bank Cake, Puddington", None, "several"),
    ],
)
def test_reading(name, line, meant):
    assert read(name, line) == meant


def test_the_development_set():
    text = (ROOT / "tests" / "puns" / "development.tsv").read_text(encoding="utf-8")
    rows = [row.split("\t") for row in text.splitlines() if not row.startswith("#")]
    wrong = [(name, got) for name, line, meant in rows if (got := read(name, line or None)) != meant]
    assert len(wrong) <= 0.04 * len(rows), wrong
    assert sum(got in MAPS[0].stations for _, got in wrong) <= 0.005 * len(rows), wrong


@pytest.mark.parametrize("board", MAPS)
def test_every_station_is_written_so_that_it_reads_back(board):
    for station in board.stations:
        for line in (None, *board.lines_at(station)):
            assert read(write_station(station), line, board) == station


def test_every_written_station_survives_the_notation():
    fragment = nomic.loads("@variants mornington-croissant\nRushton : Angel Cake\n")
    for station in MAPS[0].stations:
        pun = write_station(station)
        for play in (pun, f"{pun} ({MAPS[0].lines_at(station)[0]})", f"Oval Tart via {pun}, Bank Cake and {pun}"):
            remarks = fragment.check(f"Rushton : {play}").remarks
            assert any(f" is read as {station}, with " in remark for remark in remarks), play


def test_a_plain_name_needs_a_food_as_a_whole_word():
    board = MAPS[1]
    names = [name for station in board.stations.values() for name in (station.name, *station.also)]
    allowed = {name for name in names if read(name, None, board) != "no-food"}
    assert allowed == {"Canada Water", "East Ham", "Pudding Mill Lane", "West Ham"}


def test_the_lexicon_is_large_and_has_no_repeats():
    assert len(set(bundled_foods())) == len(bundled_foods()) > 2000


def test_the_verdict_shows_the_reading():
    assert at_home("Maida Veal").remarks == ('"Maida Veal" is read as Maida Vale, with veal for "Vale".',)


@pytest.mark.parametrize(
    ("name", "clause", "words"),
    [
        ("Oval", "2.9.1/food", "no food"),
        ("Rhubarb Crumble", "2.9.1/station", "no Station"),
        ("Hounslow Trifle (PD)", "2.9.1/several", "Hounslow Central, Hounslow East and Hounslow West"),
        ("Finsbury Pork (DS)", "1.17.4", "does not serve Finsbury Park"),
    ],
)
def test_a_refusal_says_which(name, clause, words):
    problem = at_home(name).problems[0]
    assert problem.clause == clause
    assert words in problem.message


def test_added_foods_count_and_are_kept():
    play = "Rushton : [Home: Oval Kimchi] Ovalinjera"
    assert not game(START).check(play)
    fed = game(START, "@food Kimchi, injera", "@food kimchi")
    assert fed.check(play)
    assert "These count as food too: kimchi, injera." in fed.gsd()
    position = "\n".join(line for line in fed.gsd().splitlines() if line.startswith("@"))
    assert nomic.loads(position).state == fed.state


@pytest.mark.parametrize("foods", [",", "x", "pie]", "a" * 41])
def test_what_cannot_be_a_food(foods):
    assert verdict(START, f"@food {foods}").outcome is nomic.Outcome.UNREADABLE


@pytest.mark.parametrize("junk", ["pie " * 500, "x" * 2000, "hamandeggs" * 200, f"{'peahameggbunjam' * 2} " * 14])
def test_junk_is_refused(junk):
    assert reader_for(MAPS[0]).read(junk, None).fault in Fault


@pytest.mark.parametrize("junk", ["pie " * 500, "x" * 2000, "hamandeggs" * 200])
def test_what_is_too_long_for_a_name_is_not_matched_with_any_station(junk, monkeypatch):
    monkeypatch.setattr("nomic_variants.croissant.reader.Name", lambda *_: pytest.fail("It was matched."))
    assert reader_for(MAPS[0]).read(f"{junk} ", None).fault is Fault.NO_STATION


@pytest.mark.parametrize(
    ("play", "blamed", "said"),
    [
        ("[LV+2] Angel Cake (NT) [Shunting ...]", "[Shunting ...]", "cut short"),
        ("Angel Cake [Blokcing Bank Pie]", "[Blokcing Bank Pie]", "[Blocking <station>]"),
        ("[LV+2] Angle (NT) [Shunting ...]", "Angle (NT)", "Did you mean Angel"),
    ],
)
def test_with_no_game_a_pun_is_read_and_the_slip_after_it_is_blamed(play, blamed, said):
    text = f"Cryer : {play}"
    problem = nomic.check(text).problems[0]
    assert text[slice(*problem.span)] == blamed
    assert said in f"{problem.message} {problem.hint}"


@given(st.text() | st.lists(st.sampled_from([*ascii_letters, " ", " and ", ",", "pie", "Bank", "é"])).map("".join))
def test_any_text_gets_a_reading(text):
    reading = reader_for(MAPS[0]).read(text, None)
    assert reading.fault or (len(reading.stations) == 1 and reading.foods)


def test_the_example_is_legal():
    assert len(nomic.load(EXAMPLES / "variants" / "mornington-croissant.mn").turns) == 6
