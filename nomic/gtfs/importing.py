"""From a feed to the text of a Map's file."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from nomic.gtfs.expresses import Run, Runs, longest_first, on_stopping_track
from nomic.gtfs.feed import Feed, Progress, open_feed
from nomic.gtfs.naming import fit_name, line_codes, line_colours, printable, station_names
from nomic.gtfs.stops import Stop, stations_of
from nomic.gtfs.timetable import Route, calling_patterns, chosen_routes
from nomic.gtfs.tracks import neighbours_in, tracks_of
from nomic.gtfs.writing import NewLine, map_text
from nomic.model import limits
from nomic.model.names import counted, did_you_mean, listed, name_key, quoted, unaccented_key
from nomic.model.verdict import unreadable

Neighbours = Mapping[Stop, set[Stop]]


class Imported(NamedTuple):
    """`text` has no diagram yet. `notes` say what was merged, left out and chosen."""

    text: str
    notes: list[str]


def import_feed(
    path: Path, goal: str = "", routes: Sequence[str] = (), progress: Progress = lambda _: None
) -> Imported:
    notes: list[str] = []
    with open_feed(path) as feed:
        calls = _runs(feed, routes, progress, notes)
        agencies = list(dict.fromkeys(printable(name) for (name,) in feed.rows("agency.txt", [], ["agency_name"])))
    runs: Runs = on_stopping_track(calls)
    if skips := _legs(calls) - _legs(runs):
        notes.append(f"Put {counted(len(skips), 'non-stop run')} on the stopping track.")
    neighbours = neighbours_in([run for route in runs for run in runs[route]])
    lines_at = _lines_at(runs)
    names = station_names(lines_at, neighbours)
    parts = _parts(neighbours)
    target = _named(goal, names) if goal else None
    part = next(part for part in parts if not target or target in part)
    runs = _within(part, runs)
    _check_size(part, runs)
    centre = _centre(part, neighbours, lines_at)
    if len(parts) > 1:
        lost = sorted(names[stop] for stop in names if stop not in part)
        notes.append(
            f"The network is in {len(parts)} parts. Kept the goal's, and left out "
            f"{counted(len(lost), 'Station')}: {listed(lost)}."
        )
    names = {stop: name for stop, name in names.items() if stop in part}
    changed = {stop: name for stop, name in names.items() if name != printable(stop.name)}
    if renamed := [f"{quoted(stop.name)} to {quoted(name)}" for stop, name in changed.items()]:
        notes.append(f"Renamed {counted(len(renamed), 'Station')}, to be typed and told apart: {listed(renamed)}.")
    if not target:
        notes.append(f"Chose {names[centre]} as the goal, for being central. --goal chooses another.")
    source = listed(filter(None, agencies), most=3) or printable(path.resolve().stem)
    heading = {
        "title": source[:200],
        "goal": names[target or centre],
        "centre": names[centre],
        "credits": f"Made from the GTFS feed of {source[:200]}, whose licence applies.",
    }
    return Imported(map_text(heading, names, _lines(runs)), notes)


def _runs(feed: Feed, wanted: Sequence[str], progress: Progress, notes: list[str]) -> Runs:
    """The Stations at which each route's trips call."""
    patterns = calling_patterns(feed, chosen_routes(feed, wanted, notes), progress)
    stations = stations_of(feed, {id for found in patterns.values() for ids in found for id in ids}, notes)
    runs = {}
    for route, found in patterns.items():
        calls = {tuple(stop for stop, _ in groupby(stations[id] for id in ids if id in stations)) for ids in found}
        if moving := {run for run in calls if len(run) > 1}:
            runs[route] = longest_first(moving)
    if not runs:
        hint = "The ids in routes.txt, trips.txt, stop_times.txt and stops.txt must agree, and stops need positions."
        raise unreadable(f"{feed.name} has no trip between two Stations on those routes.", hint)
    if idle := [route for route in patterns if route not in runs]:
        notes.append(f"Left out {counted(len(idle), 'route')} with no trip between two Stations: {listed(idle)}.")
    return _folded(runs, notes) if len(runs) > limits.LINES else runs


def _folded(runs: Runs, notes: list[str]) -> Runs:
    """Some feeds have a route for every direction or timetable of a line."""
    first: dict[tuple[str, str], Route] = {}
    folded: dict[Route, set[Run]] = defaultdict(set)
    for route in runs:
        folded[first.setdefault((str(route), route.mode), route)].update(runs[route])
    notes.append(f"Merged routes of one name, making {counted(len(folded), 'Line')} of {len(runs)} routes.")
    return {route: longest_first(found) for route, found in folded.items()}


def _legs(runs: Runs) -> set[frozenset[Stop]]:
    return {frozenset(leg) for found in runs.values() for run in found for leg in pairwise(run)}


def _lines_at(runs: Runs) -> dict[Stop, list[str]]:
    lines: dict[Stop, list[str]] = defaultdict(list)
    for route in runs:
        for stop in set().union(*runs[route]):
            lines[stop].append(str(route))
    return lines


def _distances(start: Stop, neighbours: Neighbours) -> dict[Stop, int]:
    distances, reached = {start: 0}, [start]
    for stop in reached:
        for other in neighbours[stop]:
            if other not in distances:
                distances[other] = distances[stop] + 1
                reached.append(other)
    return distances


def _parts(neighbours: Neighbours) -> list[set[Stop]]:
    """The largest comes first."""
    parts = []
    left = set(neighbours)
    while left:
        parts.append(set(_distances(min(left), neighbours)))
        left -= parts[-1]
    return sorted(parts, key=len, reverse=True)


def _within(part: set[Stop], runs: Runs) -> Runs:
    kept = {route: [run for run in runs[route] if run[0] in part] for route in runs}
    return {route: found for route, found in kept.items() if found}


def _check_size(part: set[Stop], runs: Runs) -> None:
    if len(part) > limits.STATIONS or len(runs) > limits.LINES:
        message = f"The network has {len(part):,} Stations on {counted(len(runs), 'Line')}."
        hint = f"The limit is {limits.STATIONS:,} Stations and {limits.LINES} Lines. Keep fewer with --routes."
        raise unreadable(message, hint)


def _centre(part: set[Stop], neighbours: Neighbours, lines_at: Mapping[Stop, list[str]]) -> Stop:
    """The interchange, if there is one, from which the rest are the fewest steps away."""
    interchanges = [stop for stop in part if len(lines_at[stop]) > 1]
    return min(sorted(interchanges or part), key=lambda stop: sum(_distances(stop, neighbours).values()))


def _named(goal: str, names: Mapping[Stop, str]) -> Stop:
    key = unaccented_key
    found = [stop for stop, name in names.items() if name_key(name) == name_key(goal)]
    found = found or [stop for stop, name in names.items() if key(goal) in (key(name), key(stop.name))]
    if not found:
        raise unreadable(f"No Station on those routes is called {quoted(goal)}.", did_you_mean(goal, names.values()))
    if len(found) > 1:
        choices = listed([quoted(names[stop]) for stop in found], "or")
        raise unreadable(f"{len(found)} Stations are called {quoted(goal)}.", f"Give --goal as {choices}.")
    return found[0]


def _lines(runs: Runs) -> list[NewLine]:
    codes, colours = line_codes(runs), line_colours(runs)
    lines = []
    for route, found in runs.items():
        # A long name such as "Here - There" is a description, and is used only if the short name is a mere code.
        name = route.short_name if route.short_name.upper() != codes[route] else ""
        name = fit_name(name or route.long_name or route.short_name, codes[route])
        lines.append(NewLine(codes[route], name, colours[route], tracks_of(found)))
    return lines
