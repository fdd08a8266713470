"""The Variants' rulings that the conformance cases leave out, and how Variants combine."""

import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from breaches.vanilla import FREE, PACHISI, RUTTS, TEAMS
from support import BALHAM, EXAMPLES, ROOT, TWO, game, look_up, verdict

import nomic
from nomic.game.rulebook import installed_variants

SPHERE = f"@variants spherical-projection | {BALHAM}"
PICKER = f"@variants finsbury-option | {BALHAM} | @set stack Holborn Re"


@pytest.mark.parametrize(
    ("text", "path", "value"),
    [
        (f"@variants chalk-farm-84, ruttsborough-58 | {TWO} | @set Rushton at Lancaster Gate towards Bank | @set Rushton lv 8 | @set Garden at Bank (CN) | Rushton : Bank [Shunting Garden to Leyton, rebounding to Holborn] | Garden : Pass | Rushton : Oxford Circus", "players/Rushton/lv", 2),
        (f"@variants chalk-farm-84 | {BALHAM} | @set Rushton at Wanstead towards Hainault | @set Rushton lv 10 | Rushton : West Ruislip", "pieces/Rushton/station", "West Ruislip"),
        # A Pickering from the first Station, and at the last.
        (f"{PICKER} | @set stack Balham Re | Rushton : [Pickering Balham and Holborn] Covent Garden", "pieces/Rushton/line", "PD"),
        (f"{PICKER} | @set stack Clapham South Re | Rushton : [Pickering Holborn and Clapham South] Holborn (CN)", "stacks/Holborn", "ReBu"),
        (f"{PICKER} | @set stack Elephant and Castle Re | Rushton : [Pickering Elephant and Castle and Holborn] Pass", "stacks/Elephant & Castle", "ReBu"),
        (f"@variants finsbury-option | {BALHAM} | @set Rushton at Rotherhithe towards Canada Water | Rushton : Canada Water", "players/Rushton/tokens/Bu", 4),
        (f"{RUTTS} | @set Rushton at Oval | @set Garden at Kennington | Rushton : Pass [1-station Driveback on NT]", "pieces/Garden/station", "Elephant & Castle"),
        (f"{RUTTS} | @set Rushton at Oval | @set Garden at Kennington | Rushton : Pass [1-station Driveback on NT, Garden to Waterloo]", "pieces/Garden/station", "Waterloo"),
        (f"{RUTTS} | @set Rushton at Baker Street (CL) | @set Garden at Farringdon (CL) | Rushton : Pass [2-station Driveback on CL]", "pieces/Garden/station", "Moorgate"),
        (f"{RUTTS} | @set Rushton charge 50 | Rushton : Pass [Electroplating Red]", "players/Rushton/tokens/Re", 2),
        (f"{RUTTS} | @amend blocking.cost = 1 Re | Rushton : Pass [Blocking South Wimbledon]", "players/Rushton/tokens/Re", 2),
        (f"{SPHERE} | @set Rushton at Colliers Wood towards Morden | @set Garden at South Wimbledon | @set Rushton at Tooting Broadway towards Morden | @set Rushton lv 2 | Rushton : South Wimbledon [Shunting Garden to High Barnet]", "pieces/Garden/station", "High Barnet"),
        (f"{SPHERE} | @set Rushton at Cockfosters | Rushton : [Line Change] Wimbledon | Garden : Pass | Rushton : Wimbledon Park", "pieces/Rushton/line", "DS"),
        (f"{SPHERE} | @set bridges up | @set Rushton at Morden | Rushton : High Barnet", "pieces/Rushton/station", "High Barnet"),
        (f"{TEAMS} | @set Cryer carrying Drone Stick", "players/Drone/team", "Red"),
        (f"{TEAMS} | @set Rushton at MC | @set Garden points 4 | @set Cryer points 9 | Rushton : Pass", "players/Rushton/points", 3),
        # The closing visit is made on the way to MC, by a route that is not the shortest.
        (f"{PACHISI} | @set Rushton home High Barnet | @set Rushton-1 at Totteridge towards High Barnet | @set Rushton lv 12 | @set Rushton-1 visited HB,Ed | @set mc open | Rushton-1 : Mornington Crescent", "pieces/Rushton-1/finished", True),
        (f"{PACHISI} | @join Cryer", "pieces/Cryer-4/station", "(null)"),
        (f"@variants pachisi-crescent | {TWO} | Rushton-1 : [Home: Morden] [Home] Morden", "time", "Mon 0940"),
        (f"@variants pachisi-crescent, baker-street | {TWO} | @set Garden home Edgware | @set Rushton-1 at Oval | Rushton-1 : [Toll to Garden] [Opening MC] Pass", "players/Rushton/tokens", {"Bk": 3, "Re": 3, "Bu": 3, "Gr": 0, "Br": 4, "Si": 0, "Go": 0}),
        ("@variants pachisi-crescent | Garden-2 : [Home: Morden] Morden | Rushton-1 : [Home: Edgware] Edgware", "to_play", "Garden"),
        (f"{FREE} | @posted 1999-09-13 | Rushton : Pass | @posted 1999-09-16 | @force Rushton", "to_play", "Garden"),
        (f"{FREE} | @posted 1999-09-13 | Rushton : Pass [Blocking Tooting Bec] | @posted 1999-09-15 | Rushton : Pass | @posted 1999-09-15 | Garden : Pass | @posted 1999-09-17 | Rushton : Pass [Blocking Tooting Bec]", "blocked", ["Tooting Bec"]),
        (f"{FREE} | @join Cryer | @set Cryer at Oval | @posted 1999-09-14 | Garden : Pass [Blocking Canons Park] [Knip] | @resign Garden | Rushton : Pass | Cryer : Pass", "blocked", ["Canons Park"]),
        (f"@variants chalk-farm-84, spherical-projection | {BALHAM} | @set Rushton at Morden | @set Rushton carrying Spoon Clamp | Rushton : [Walking to High Barnet] High Barnet", "pieces/Rushton/station", "High Barnet"),
        (f"@variants solipsism | {TWO} | @set shared at Balham | Rushton : [LV+1] Clapham South | Garden : [LV+1] Balham", "pieces/shared/station", "Balham"),
    ],
)  # fmt: skip
def test_ruling(text, path, value):
    assert look_up(game(text).describe(), path) == value


def test_nobody_is_shunted_short_to_a_linked_station():
    start = game(SPHERE, "@set Rushton at Arnos Grove towards Cockfosters | @set Rushton lv 2 | @set Garden at Oakwood")
    assert start.check("Rushton : Oakwood [Shunting Garden to Cockfosters]").problems[0].rule == "1.10.1"


def test_the_order_of_listing_makes_no_difference():
    ids = ["ruttsborough-58", "chalk-farm-84", "finsbury-option", "spherical-projection", "short-game"]
    one, other = (
        game(f"@variants {', '.join(order)}", BALHAM, "Rushton : Pass [Opening MC]") for order in (ids, ids[::-1])
    )
    assert (one.state, one.turns[-1].events) == (other.state, other.turns[-1].events)


def test_a_conflict_names_both():
    assert "Pachisi Crescent and Solipsism" in verdict("@variants solipsism, pachisi-crescent", TWO).problems[0].message


@pytest.mark.parametrize(
    ("play", "assumed"),
    [
        ("Rushton: Bank (CN) [Blocking Liverpool Street]", []),
        ("Garden: Bank (CN) [Shunting Rushton to Leyton, rebounding to Holborn]", ["chalk-farm-84"]),
        ("Cryer : [Pickering Balham and Snaresbrook] Buckhurst Hill", ["finsbury-option"]),
        ("Rushton : [LV+2] Bank (NT) [Black Token on Moorgate]\n   { Note: a Kafka Sinkhole }", []),
        (
            "Cryer : [LV+2] Angel Cake (NT) [Shunting Rushton to Hampstead Sandwich] [Striling to Mornington Croissant]",
            ["mornington-croissant"],
        ),
        ("Rushton-1 : Latimer Road (HC) [Knuffing Garden-1]", ["pachisi-crescent"]),
        ("Cryer : Gunnersbury (NL)", ["finsbury-option"]),
    ],
)
def test_a_bare_check_finds_the_variant(run, play, assumed):
    answer = run("check", play, "--json").json
    assert (answer["verdict"], answer["assumed_variants"]) == ("well-formed", assumed)


def test_with_a_variant_given_nothing_is_assumed_but_the_refusal_names_one():
    crash, homerton = (nomic.check(play, ["short-game"]) for play in ("A : [Crash] Morden", "A : Homerton"))
    assert (crash.outcome, crash.problems[0].rule, homerton.outcome) == ("illegal", "1.7.1", "unreadable")
    assert "Ruttsborough" in crash.problems[0].message
    assert "finsbury-option" in homerton.problems[0].hint


@pytest.mark.parametrize(
    ("example", "shown"),
    [
        ("team-play", r"\|\s?Cryer \(R\)"),
        ("pachisi-crescent", r"\| Garden-2  \| Co +\|"),
        ("free-for-all", r"\| Garden  \| 1999-09-21T21:00Z \| 1999-09-23T09:00Z"),
        ("san-francisco-1849", r"\{ Note: A Note stays"),
    ],
)
def test_a_variant_has_its_part_of_the_gsd(example, shown):
    gsd = nomic.load(EXAMPLES / "variants" / f"{example}.mn").gsd()
    assert re.search(shown, gsd)
    assert "soon forgotten" not in gsd


def test_only_san_francisco_keeps_notes_in_the_gsd():
    assert "Note" not in nomic.load(EXAMPLES / "first-game.mn").gsd()


def test_new_seats_team_mates_apart():
    players = ["A (Red)", "B (Red)", "C (Green)", "D (Green)", "E (Blue)", "F (Blue)"]
    teams = [player["team"] for player in nomic.new_game(players, ["team-play"]).describe()["players"].values()][:6]
    assert all(teams[seat] != teams[seat - 1] for seat in range(6))


def test_every_variant_has_an_example_and_an_entry_in_the_docs():
    manual = "".join(
        page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md") if page.name != "rules.md"
    )
    for variant in installed_variants():
        example = nomic.load(EXAMPLES / "variants" / f"{variant['id']}.mn")
        assert set(example.variants) == {variant["id"], *variant["needs"]}
        assert f"`{variant['id']}`" in manual


def test_the_core_names_no_variant():
    core = "".join(path.read_text(encoding="utf-8").lower() for path in (ROOT / "nomic").rglob("*.py"))
    assert [v["id"] for v in installed_variants() if v["id"] in core or v["name"].lower() in core] == []


def test_a_finished_pachisi_piece_that_is_put_back_is_in_the_game_again():
    position = game("@variants pachisi-crescent", TWO, "@set Rushton-2 finished | @set Rushton-2 at Oval")
    assert position.describe()["pieces"]["Rushton-2"]["finished"] is False
    assert nomic.loads(position.gsd()).state == position.state


BANK = f"@variants chalk-farm-84 | {TWO} | @set Rushton at Holborn (CN) towards Bank | @set Rushton lv 3 | @set Garden at Bank (CN)"


@pytest.mark.parametrize(
    ("victim", "shunter", "said"),
    [
        ("Epping", "Bank", "A Shunt at LV 3 from Bank does not reach"),
        ("Bank", "Epping", "A rebound at LV 3 from Bank does not reach"),
        ("Moorgate", "Chancery Lane", "the same Line"),
        ("Bethnal Green", "Liverpool Street", "not between"),
        ("Liverpool Street", "St. Paul's", "exactly 3 Stations apart"),
        ("Chancery Lane", "Liverpool Street", "back the way the shunter came"),
        ("Bank", "Mile End", "rebounds backwards"),
    ],
)
def test_each_condition_of_a_boing_has_its_message(victim, shunter, said):
    (problem,) = verdict(BANK, f"Rushton : Bank (CN) [Shunting Garden to {victim}, rebounding to {shunter}]").problems
    assert (problem.clause, said in problem.message) == ("2.2.5", True), problem.message


@pytest.mark.parametrize(
    ("more", "visited", "said"),
    [
        ("@join Cryer", "Mo,Ed", "no Home for Cryer"),
        ("@set turn Rushton", "Mo,Ed", "not ended its tour"),
        ("@set turn Rushton", "Mo", "Homes of all the Players"),
        ("@set turn Rushton", "none", "not begun its tour"),
    ],
)
def test_each_thing_that_a_tour_lacks_has_its_message(more, visited, said):
    at_mc = "@set mc open | @set Rushton lv 1 | @set Rushton-1 at Euston (NT) | Rushton-1 : Mornington Crescent"
    (problem,) = verdict(PACHISI, more, f"@set Rushton-1 visited {visited}", at_mc).problems
    assert (problem.clause, said in problem.message) == ("2.10.2", True), problem.message


@pytest.mark.parametrize(
    ("more", "visited"), [("@join Cryer", ["Mo", "Ed"]), ("@join Cryer | @inactive Cryer", ["Mo", "Ed", "Mo"])]
)
def test_the_closing_visit_waits_for_every_active_players_home(more, visited):
    after = game(PACHISI, more, "@set Rushton-1 at Morden | @set Rushton-1 visited Mo,Ed | Rushton : Pass")
    assert after.describe()["pieces"]["Rushton-1"]["visited"] == visited


def assert_reads_back(position):
    assert nomic.loads(position.gsd()).state == position.state


@pytest.mark.parametrize(
    ("edition", "players", "seats"),
    [
        (1, "A (Red), B (Green), C (Green), D (Blue), E (Blue)", "ABCDEZ"),
        (2, "A (Red), B (Green), C (Green), D (Blue), E (Blue)", "ABCDZE"),
        (2, "B (Green), A (Red), C (Green)", "BACZ"),
        (2, "B (Green), C (Green), A (Red)", "BZCA"),
        (2, "A (Red), B (Green), C (Red), D (Green)", "ABCDZ"),
    ],
)
def test_a_late_joiners_seat(edition, players, seats):
    joined = game(f"@edition {edition} | @variants team-play | @agreed | @players {players} | @agreed | @join Z (Red)")
    assert list(joined.state.players) == [*seats, "Drone"]
    assert list(nomic.loads(joined.gsd()).state.players) == [*seats, "Drone"]
    assert_reads_back(joined)


def test_a_late_join_may_carry_its_own_consent():
    teams = "@variants team-play | @players A (Red), B (Green), C (Red), D (Green)"
    assert game(teams, "@join Z (Red, agreed)").state == game(teams, "@agreed | @join Z (Red)").state
    refused = verdict(teams, "@join Z (Red, agreed) | @join Y (Green)")
    assert refused.problems[0].hint == "If they have all agreed, write @join Y (Green, agreed)."


def test_free_for_all_says_when_each_may_play():
    played = game("@variants free-for-all | @players A, B | @posted 2030-03-05T09:00Z | A : [Home: Oval] Oval")
    players = played.describe()["players"]
    assert (players["A"]["may_play_from"], players["B"]["may_play_from"]) == ("2030-03-06T21:00Z", None)


FORCER_GONE = f"{FREE} | @join Cryer | @posted 1999-09-13 | Rushton : Pass | @posted 1999-09-16 | @force Rushton | @resign Rushton"


@pytest.mark.parametrize(("edition", "forced"), [(1, None), (2, "Garden")])
def test_a_forcing_whose_forcer_has_resigned(edition, forced):
    position = game(f"@edition {edition}", FORCER_GONE)
    assert position.to_play == forced
    assert_reads_back(position)


@pytest.mark.parametrize(
    ("more", "outcome"),
    [
        ("@posted 1999-09-20T23:00Z | @by Cryer | Garden : Pass", "illegal"),
        ("@posted 1999-09-21 | @by Cryer | Garden : Pass", "legal"),
        ("@join Rushton | @posted 1999-09-20 | @by Rushton | Garden : Pass", "illegal"),
        ("Garden : Pass | Cryer : [Home: Epping] Epping", "legal"),
        ("@join Trellis | @resign Garden | Cryer : [Home: Epping] Epping", "legal"),
    ],
)
def test_with_the_forcer_gone_anyone_waits_72_hours(more, outcome):
    assert verdict("@edition 2", FORCER_GONE, more).outcome == outcome


@pytest.mark.parametrize(
    ("edition", "station", "black"), [(1, "Hatton Cross", 3), (2, "Heathrow Terminals 1, 2, 3", 2)]
)
def test_a_driveback_round_the_heathrow_loop(edition, station, black):
    places = "@set Rushton at Hatton Cross | @set Garden at Heathrow Terminal 4"
    after = game(f"@edition {edition}", RUTTS, places, "Rushton : Pass [2-station Driveback on PD]").describe()
    assert (after["pieces"]["Garden"]["station"], after["players"]["Garden"]["tokens"]["Bk"]) == (station, black)


LIFTER = '''
from nomic.plugin import Variant

VARIANT = Variant("""
[ruleset]
id = "lifter"
name = "Lifter"
summary = "Suspends one clause."
[rule."9.1"]
title = "Lifting"
text = "It does not apply."
suspends = ["{}"]
""")
'''


@pytest.mark.parametrize(
    ("clause", "text", "path", "value"),
    [
        ("2.4.4/terms", f"{RUTTS} | Rushton : [Crash] Pass", "players/Rushton/lv", 0),
        ("2.4.7", RUTTS, "players/Rushton/tokens/Go", 0),
        ("2.6.3", f"{TEAMS} | @set Drone team Red", "players/Drone/team", "Red"),
        ("2.6.8", f"{TEAMS} | @set Rushton at MC | Rushton : Pass", "winners", ["Rushton"]),
        ("2.9.1", f"@variants mornington-croissant | {TWO} | Rushton : [Home: Oval] Oval Pie", "pieces/Rushton/station", "Oval"),
        ("2.10.2", f"{PACHISI} | @set mc open | @set wild MC | Rushton-1 : [Wild] Mornington Crescent", "pieces/Rushton-1/finished", True),
        ("2.10.7", f"{PACHISI} | @set Rushton home Oval | Rushton : Pass", "pieces/Rushton-1/visited", ["Oval"]),
        ("2.12.1", f"{FREE} | Rushton : Pass | Garden : Pass | Rushton : Pass", "pieces/Rushton/station", "Balham"),
        ("2.13.1", f"@variants solipsism | {TWO} | Rushton : [Home: Oval] Oval", "pieces/Rushton/station", "Oval"),
    ],
)  # fmt: skip
def test_play_goes_on_without_a_suspended_clause(install, clause, text, path, value):
    install("lifter", LIFTER.format(clause))
    position = game(text.replace("@variants ", "@variants lifter, "))
    assert look_up(position.describe(), path) == value
    assert_reads_back(position)


@pytest.mark.parametrize("id", ["trainblock", "trainblock-light", "infrastructure"])
def test_the_state_of_another_game_is_a_value(id):
    path = EXAMPLES / "variants" / f"{id}.mn"
    with ThreadPoolExecutor(4) as threads:
        (state,) = set(threads.map(lambda _: nomic.load(path).state, range(4)))
    code = "import nomic, pickle, sys; assert pickle.load(sys.stdin.buffer) in {nomic.load(sys.argv[1]).state}"
    elsewhere = os.environ | {"PYTHONHASHSEED": "1"}
    done = subprocess.run([sys.executable, "-c", code, path], input=pickle.dumps(state), env=elsewhere, check=False)
    assert done.returncode == 0
