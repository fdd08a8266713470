"""The route search, against one that lists every path straight from the rules and the Map's tracks."""

from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import BALHAM, game

from nomic.engine.maps import load_map
from nomic.engine.routes import Course, find_routes
from nomic.engine.terrain import Barrier, Blocked, MapChange, Transfer
from nomic.model import limits
from nomic.model.board import Place
from nomic.model.play import Spot

BOARD = load_map(MapChange(lines=("NL", "TL")))
TRACKS = [(code, track.stations) for code, line in BOARD.lines.items() for track in line.tracks]
STEPS = sorted({(a, b, code) for code, run in TRACKS for pair in pairwise(run) for a, b in (pair, pair[::-1])})
THROUGH = {
    (*three, code)
    for code, run in TRACKS
    for way in (run, run[::-1])
    for three in zip(way, way[1:], way[2:], strict=False)
}
# The only places where two arms lie on one side without leading to the same Station on the other.
TWIN_ARMS = {
    ("Euston", "NT"): [{"Camden Town", "Mornington Crescent"}, {"King's Cross St. Pancras", "Warren Street"}],
    ("Moorgate", "TL"): [{"Barbican", "Old Street"}],
}


@cache
def exits(station):
    return [(to, line) for at, to, line in STEPS if at == station]


@cache
def ahead_and_behind(last, station, line):
    near = [to for to, code in exits(station) if code == line]
    ahead = [to for to in near if (last, station, to, line) in THROUGH]
    behind = {last} | {to for to in near for other in ahead if (other, station, to, line) in THROUGH}
    for twins in TWIN_ARMS.get((station, line), ()):
        behind |= twins if last in twins else set()
    return ahead, sorted(behind)


def every_path(course, blocked, barred, pair):
    def walk(stations, lines, last, left, rebounds, changes, jumped):
        here, line = stations[-1], lines[-1]
        if not jumped and here in pair and (there := pair[1 - pair.index(here)]) not in blocked:
            for code in {code for _, code in exits(there)}:
                yield from walk((*stations, there), (*lines, code), None, left, rebounds, changes, True)
        if not left:
            yield rebounds, changes, stations, lines, Place(here, line, last)
            return
        first = left == course.distance
        ahead, behind = ahead_and_behind(last, here, line) if last else ([to for to, c in exits(here) if c == line], [])
        if first and not ahead:
            ahead, behind = behind, []
        ways = [(to, line, 0, 0) for to in ahead]
        if not ahead or any(to in blocked and Place(to, line, here) not in BOARD.wrong_way for to in ahead):
            ways += [(to, line, 1, 0) for to in behind]
        ways += [(to, code, 0, 1) for to, code in exits(here) if code != line or (first and to in behind)]
        for to, code, rebound, change in ways:
            if changes + change <= course.changes and to not in blocked and Place(to, code, here) not in barred:
                yield from walk(
                    (*stations, to), (*lines, code), here, left - 1, rebounds + rebound, changes + change, jumped
                )

    start = course.start
    return walk((start.station,), (start.line,), start.came_from, course.distance, 0, 0, False)


def in_order(wanted, passed):
    rest = iter(passed)
    return all(station in rest for station in wanted)


@settings(max_examples=400)
@given(st.data())
def test_the_search_agrees_with_brute_force(data):
    last, station, line = data.draw(st.sampled_from(STEPS))
    near = st.sampled_from(sorted(name for name, far in BOARD.distances(station).items() if far <= 3))
    blocked = data.draw(st.sets(near, max_size=2))
    barred = BOARD.wrong_way | data.draw(st.sampled_from([frozenset(), BOARD.construction, BOARD.river_crossings]))
    pair = data.draw(
        st.just(()) | st.tuples(near, st.sampled_from(sorted(BOARD.stations))).filter(lambda p: p[0] != p[1])
    )
    terrain = (
        *(Blocked(name, "", "") for name in blocked),
        Barrier(barred, "", ""),
        *([Transfer(*pair)] if pair else []),
    )
    start = Place(station, line, data.draw(st.sampled_from([last, last, None])))
    course = Course(start, data.draw(st.integers(1, 7)), data.draw(st.integers(0, 3)), terrain)
    paths = sorted(every_path(course, blocked, barred, pair), key=lambda path: path[:4])
    if paths and data.draw(st.booleans()):
        aim = data.draw(st.sampled_from(paths))[2]
        on_the_way = st.lists(st.sampled_from(aim[1:]), max_size=2).map(tuple)
        course = course._replace(to=Spot(aim[-1]), via=data.draw(on_the_way), needs=data.draw(on_the_way))
    best = {}
    for path in paths:
        passed = path[2][1:]
        if in_order(course.via, passed) and set(course.needs) <= set(passed) and course.to in (None, Spot(passed[-1])):
            best.setdefault(path[4], path)
    found = find_routes(BOARD, course)
    assert {route.end: route[:5] for route in found} == best
    assert [route[:4] for route in found] == sorted(route[:4] for route in found)


@pytest.mark.parametrize("line", BOARD.lines)
def test_every_position_has_the_ways_that_the_tracks_give(line):
    for last, station, _ in (step for step in STEPS if step[2] == line):
        ways = BOARD.ways(Place(station, line, last))
        assert (sorted(ways.ahead), sorted(step.station for step in ways.back)) == ahead_and_behind(last, station, line)


def test_the_termini_are_where_every_line_ends():
    assert load_map().termini == {
        *("Amersham", "Beckton", "Brixton", "Chesham", "Cockfosters", "Ealing Broadway", "Edgware", "Epping"),
        *("Hammersmith (Hammersmith & City)", "Harrow & Wealdstone", "High Barnet", "Island Gardens"),
        *("Kensington (Olympia)", "Mill Hill East", "Morden", "New Cross", "New Cross Gate", "Richmond", "Shoreditch"),
        *("Stanmore", "Tower Gateway", "Upminster", "Uxbridge", "Walthamstow Central", "Watford", "West Ruislip"),
        "Wimbledon",
    }


def test_a_later_action_chooses_the_route():
    played = game(BALHAM, "@set Rushton at Kennington (NT) | @set Rushton lv 10").play(
        "Rushton : Camden Town (NT) [Black Token on Goodge Street]"
    )
    assert "Goodge Street" in played.turns[-1].route


def test_of_two_needs_the_one_that_cannot_be_met_is_blamed():
    start = game(BALHAM, "@set Rushton at Kennington (NT) | @set Rushton lv 10")
    problem = start.check("Rushton : Camden Town [Black Token on Goodge Street] [Bank Wild]").problems[0]
    assert (problem.rule, problem.column) == ("1.11.1", 54)


def test_a_search_over_budget_goes_to_the_referee(monkeypatch):
    monkeypatch.setattr(limits, "SEARCH_POSITIONS", 1)
    assert game(BALHAM).check("Rushton : [Line Change] Clapham South").outcome == "referee"


def test_an_obstacle_that_a_route_could_avoid_is_not_blamed():
    start = game(BALHAM, "@set Rushton at King's Cross (CL) | @set Rushton lv 20 | @set Garden home Paddington")
    play = f"Rushton : {'[Line Change] ' * 3} Holborn"
    assert "Paddington" in start.direct("@set Garden home Epping").check(play).route
    assert start.check(play)
    problems = start.direct("@set Garden blocking Holborn").check(play).problems
    assert [problem.message for problem in problems] == ["Holborn is Blocked."]


def test_two_obstacles_on_the_only_way_are_both_blamed():
    start = game(BALHAM, "@set Rushton lv 3 | @set Garden home Clapham South | @set Garden blocking Clapham Common")
    assert {problem.rule for problem in start.check("Rushton : Clapham North").problems} == {"1.9.1", "1.12.3"}
