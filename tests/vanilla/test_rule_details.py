"""Boundaries and single conditions of the rules, each with a position that turns on it alone."""

import pytest
from breaches.vanilla import BOING, FREE, PACHISI, RUTTS
from nomic_variants.croissant.reader import reader_for
from support import BALHAM, TWO, game, look_up, record, verdict

from nomic.engine.maps import load_map

STICK = f"{BALHAM} | @set Garden carrying Drone Stick"
SPOON = "@set Rushton carrying Spoon Clamp"
CHALK_FARM = "@variants chalk-farm-84"
CROISSANT = f"@variants mornington-croissant | {TWO}"
STACKS = "@set stack Oval Re | @set stack Snaresbrook Re"
PICKER = f"@variants finsbury-option | {BALHAM} | {STACKS}"
NORTHBOUND = f"{CHALK_FARM} | {TWO} | @set Rushton lv 2 | @set Rushton at Clapham South towards Clapham Common"
TOURED = f"@variants pachisi-crescent | {TWO} | @set Rushton home Morden | @set Rushton-1 at Morden | @set Rushton-1 visited Mo"
DRONE_STACKED = f"{BALHAM} | @set stack Balham Re | @set stack Oval Re | @set drone stacked Oval"


def crowd(players):
    return "@players " + ", ".join(f"P{number}" for number in range(players))


# fmt: off
LEGAL = [
    f"{STICK} | Rushton : Pass [Claiming Drone Stick]",
    f"{STICK} | @set stick fresh | @inactive Garden | Rushton : Pass [Claiming Drone Stick]",
    f"@amend move.minutes = 120 | {BALHAM} | Rushton : [Game Time: +0100] Clapham South",
    f"@amend game-time.hours = 99 | {BALHAM} | @set Rushton tokens 99 Br | Rushton : [Game Time: +9900] Pass",
    f"{BALHAM} | @set Rushton lv 3 | Rushton : Clapham North via Clapham South, Clapham Common",
    f"{DRONE_STACKED} | Rushton : Pass | Garden : Pass | Rushton : Pass [Striling to Oval]",
    f"{crowd(99)} | @join Cryer",
    f"{PICKER} | Rushton : [Pickering Oval and Snaresbrook] [LV-1] Pass",
    f"{CHALK_FARM} | {TWO} | {SPOON} | @set wild Oval | @set Rushton started | Rushton : [Wild] Oval",
    f"{CHALK_FARM} | @amend spoon.minutes = 60 | {TWO} | {SPOON} | @set stack Oval Re | Rushton : [Home: Oval] Oval",
    f"{CHALK_FARM} | {TWO} | @set Garden carrying Drone Stick | @set Drone carrying Spoon Clamp | @set turn Drone | Drone : Oval",
    f"{RUTTS} | @set Rushton tokens 6 Re | Rushton : Pass [1-station Driveback on NT] [1-station Driveback on NT]",
    f"{CHALK_FARM} | {TWO} | @set Rushton lv 1 | @set Rushton at Clapham North towards Stockwell | @set Garden at Stockwell (NT) | Rushton : Stockwell [Shunting Garden to Stockwell, rebounding to Vauxhall]",
    f"{NORTHBOUND} | @set Garden at Clapham North | Rushton : Clapham North [Shunting Garden to Clapham North, rebounding to Clapham South]",
    f"{CROISSANT} | @food ox, {'a' * 40}",
    f"{PACHISI} | rushton : Pass",
    f"{PACHISI} | Rushton-2 : Pass",
    f"@variants pachisi-crescent | @pieces 9 | {TWO}",
]

ILLEGAL = [
    ("1.15.1", f"{STICK} | @set stick fresh | Rushton : Pass [Claiming Drone Stick]"),
    ("1.13.1", f"@amend move.minutes = 121 | {BALHAM} | Rushton : [Game Time: +0100] Clapham South"),
    ("1.7.4/whole-turn", f"@amend move.minutes = 90 | {BALHAM} | {SPOON} | Rushton : [Game Time: +0100] Clapham South"),
    ("1.7.4/minutes", f"@amend move.minutes = 91 | {BALHAM} | {SPOON} | Rushton : [Game Time: +0100] Clapham South"),
    ("1.7.4/spending", f"{CHALK_FARM} | {BALHAM} | {SPOON} | Rushton : Pass [Blocking Clapham South]"),
    ("1.7.a/settled", f"{DRONE_STACKED} | Rushton : Pass [Striling to Oval]"),
    ("1.17.4", f"{BALHAM} | Rushton : Clapham South (ZZ)"),
    ("1.12.2", f"{TWO} | @set Rushton home Oval | @set Rushton unstarted | Rushton : Epping"),
    ("1.12.3", f"{BALHAM} | @set Garden home Oval | Rushton : [Rent to Garden, paying none] Pass"),
    ("1.5.0/one-grant", f"{PACHISI} | @set wild Morden | Rushton-2 : [Wild] [Home] Morden"),
    ("2.2.5", f"{NORTHBOUND} | @set Garden at Clapham North | Rushton : Clapham North [Shunting Garden to Clapham North, rebounding to Oval]"),
    ("2.2.5", f"{BOING} | Rushton : Euston [Shunting Garden to King's Cross St. Pancras, rebounding to King's Cross St. Pancras]"),
    ("2.8.2", f"@variants san-francisco-1849 | {TWO} | @mentors Rushton, Cryer"),
    ("2.10.5", f"{PACHISI} | Rushton-1 : [Knuffing Rushton-1] Pass"),
    ("2.12.2", f"{FREE} | @posted 1999-09-13T10:00Z | Rushton : Pass | @inactive Garden | @posted 1999-09-30T10:00Z | @force Garden"),
]

UNREADABLE = [
    ("lies neither way", f"{TWO} | @set Rushton at Temple (CL) towards Temple"),
    ("is not shared", f"{BALHAM} | @set Rushton free for Garden"),
    ("no game to join", f"@join Cryer | {TWO}"),
    ("would have 101", f"{crowd(100)} | @join Cryer"),
    ("from 1 to 9", f"@variants pachisi-crescent | @pieces 10 | {TWO}"),
]

STATES = [
    (f"{BALHAM} | @set Rushton timeouts 2 | Rushton : Timeout | @active Rushton | Garden : Pass | Rushton : Timeout | Garden : Pass | Rushton : Timeout", "players/Rushton/active", True),
    (f"@time Mon 0000 | {TWO}", "time", "Mon 0500"),
    (f"{TOURED} | Rushton : Pass", "pieces/Rushton-1/visited", ["Mo"]),
]

PUNS = [
    ("Bay Leaves", None, "no-station"),
    ("Black Pudding", None, "no-station"),
    ("Fried Rice", None, "no-station"),
    ("Penneington", None, "Kennington"),
    ("Chillindon", "MP", "Hillingdon"),
    ("Cold Meat", "NT", "Old Street"),
    ("Northmalt", "CN", "Northolt"),
    ("Shepherd's Pie", "CN", "Shepherd's Bush (Central)"),
    ("Waterloo Sunset Cocktail", "NT", "Waterloo"),
    ("Euston Mess", "VC", "Euston"),
    ("Trufflenel Park", "NT", "Tufnell Park"),
    ("Totteridge & Wheytstone", None, "Totteridge & Whetstone"),
    ("Lemon", None, "Leyton"),
]

OFFERS = [
    (BALHAM, "Rushton :", "game-time", [f"Rushton : [Game Time: +0{hours}00]" for hours in (1, 2, 3, 4)]),
    (f"{PICKER} | @set stack Epping Bu", "Rushton :", "pickering", ["Rushton : [Pickering Oval and Snaresbrook]"]),
    (f"{TWO} | {STACKS} | @set Rushton started", "Rushton : Pass", "striling", []),
    (f"{TWO} | {STACKS} | @set Rushton started", "Rushton : Pass", "shunting-token-stack", []),
]
# fmt: on


@pytest.mark.parametrize("text", LEGAL)
def test_legal(text):
    assert verdict(text).outcome == "legal", verdict(text).problems


@pytest.mark.parametrize(("clause", "text"), ILLEGAL)
def test_illegal(clause, text):
    found = verdict(text)
    assert found.outcome == "illegal", found.problems
    assert (found.problems[0].clause, found.problems[0].line) == (clause, record(text).count("\n"))


@pytest.mark.parametrize(("said", "text"), UNREADABLE)
def test_unreadable(said, text):
    found = verdict(text)
    assert found.outcome == "unreadable"
    assert said in found.problems[0].message


@pytest.mark.parametrize(("text", "path", "value"), STATES)
def test_state(text, path, value):
    assert look_up(game(text).describe(), path) == value


@pytest.mark.parametrize(("text", "after", "id", "plays"), OFFERS)
def test_the_actions_offered(text, after, id, plays):
    assert id in game(text).action_ids()
    assert [str(option) for option in game(text).legal_actions(after, [id])] == plays


@pytest.mark.parametrize(("name", "line", "meant"), PUNS)
def test_a_pun(name, line, meant):
    reading = reader_for(load_map()).read(name, line)
    assert (reading.fault.value if reading.fault else reading.stations[0]) == meant


@pytest.mark.parametrize(("on", "off"), [("bridges up", "bridges down"), ("cascade on", "cascade off")])
def test_what_is_set_can_be_unset(on, off):
    assert game(BALHAM, f"@set {on}").gsd() != game(BALHAM, f"@set {on} | @set {off}").gsd() == game(BALHAM).gsd()


def test_a_play_with_the_shared_piece_is_signed_by_its_player():
    assert str(game("@variants solipsism", TWO, "@set shared at Oval").legal_moves()[-1]) == "Rushton : Pass"


def test_a_peak_day_may_be_written_in_full():
    assert "(Peak Hours)" in game("@amend peak.days = Monday | @time Mon 0900", TWO).gsd()


def test_a_pass_needs_no_line_code_in_a_fragment():
    assert verdict("Rushton : [Home] Pass").outcome == "well-formed"


def test_a_tour_need_not_wait_for_homes_once_that_term_is_suspended(install):
    ruleset = """
        ruleset = { id = "hasty", name = "Hasty", summary = "" }
        rule.H1 = { title = "Haste", text = "No tour waits.", suspends = ["2.10.8/terms"] }
    """
    install("hasty", f"from nomic.plugin import Variant\nVARIANT = Variant({ruleset!r})")
    after = game(TOURED.replace("pachisi-crescent", "pachisi-crescent, hasty"), "Rushton : Pass")
    assert look_up(after.describe(), "pieces/Rushton-1/visited") == ["Mo", "Mo"]


@pytest.mark.parametrize(("written", "denied"), [("Garden's", "Garden"), ("Gardens", "Gardens")])
def test_an_apostrophe_tells_garden_from_gardens(written, denied):
    start = game(
        "@players Rushton, Garden, Gardens | @set Rushton at Totteridge towards High Barnet",
        f"@set {denied} trail Morden",
    )
    assert start.check(f"Rushton : [LV+1] High Barnet [Denying {written} Morden Paradox Gambit]")


def test_every_refusal_of_a_play_is_given():
    found = verdict(PACHISI, "@set Rushton-2 finished | @set turn Garden | Rushton-2 : Pass")
    assert [problem.rule for problem in found.problems] == ["1.3.2", "2.10.2"]


def test_four_players_are_enough_for_a_tournament(run):
    assert run("tournament", "new", "cup", "Rushton", "Garden", "Cryer", "Trellis").status == 0
