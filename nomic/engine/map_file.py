"""Read a Map's file. A person may have edited it, so each fault is named."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from math import atan2, cos, degrees, hypot, radians
from typing import Any, TypeVar

import tomli

from nomic.model import limits
from nomic.model.city import City, Line, Station, Track
from nomic.model.names import did_you_mean, fold_space, listed, name_key, quoted
from nomic.model.verdict import Refusal, unreadable

T = TypeVar("T")
FORMAT = 1
COLUMNS = ("name", "lat", "lon", "zones", "bank", "main-line", "current", "quadrant", "also")
_KEYS = (
    *("format", "title", "goal", "centre", "river", "circle", "main-line", "credits"),
    *("walks", "stations", "line", "diagram"),
)
_LINE_KEYS = ("code", "name", "colour", "also", "bound", "optional", "construction", "one-way", "route")
# How London's Currents follow the distance from its centre, as a share of the distance to its farthest Station.
_CURRENTS = ((0.0, 0), (0.056, 18), (0.134, 40), (0.254, 56), (0.361, 70), (1.0, 100))
# A name must not be misread in a Play, a directive or a list of Stations.
_UNFIT = re.compile(r'[;:\[\]{}"@|]|(?:^|\s)#|^>')


def read_city(text: str, name: str, is_bundled: bool = False) -> City:
    try:
        data = tomli.loads(unicodedata.normalize("NFC", text))
        city = _city(data, name, "" if is_bundled else _hash(data))
        if not is_bundled:
            _check(city)
    except (tomli.TOMLDecodeError, csv.Error, RecursionError) as error:
        raise unreadable(f"{name} cannot be read as a Map: {error}.") from None
    except Refusal as refusal:
        problem = refusal.problems[0]
        raise unreadable(f"In {name}: {problem.message}", problem.hint) from None
    return city


def _hash(data: dict[str, Any]) -> str:
    """It is of what bears on play. So the diagram, the credits, the colours and the layout of the file may change."""
    import json

    kept = {key: value for key, value in data.items() if key not in ("diagram", "credits", "title")}
    kept["line"] = [{key: value for key, value in line.items() if key != "colour"} for line in _rows(data, "line")]
    text = json.dumps(kept, sort_keys=True, default=str)
    return sha256(re.sub(r"\s|\\[nrt]", "", text).encode()).hexdigest()[:16]


def _get(table: dict[str, Any], key: str, kind: type[T], default: T | None = None) -> T:
    value = table.get(key, default)
    if not isinstance(value, kind):
        what = {str: "text in quotes", list: "a list", bool: "true or false", dict: "a table"}.get(kind, "a number")
        raise unreadable(f"{quoted(key)} must be {'given, as ' if value is None else ''}{what}.")
    return value


def _rows(table: dict[str, Any], key: str) -> list[dict[str, Any]]:
    rows = _get(table, key, list)
    if not rows or not all(isinstance(row, dict) for row in rows):
        raise unreadable(f"There must be a [[{key}]] table.")
    return rows


def _words(table: dict[str, Any], key: str, default: list[str]) -> tuple[str, ...]:
    words = _get(table, key, list, default)
    if not all(isinstance(word, str) for word in words):
        raise unreadable(f"{quoted(key)} must be a list of text in quotes.")
    return tuple(words)


def _check_keys(table: dict[str, Any], known: Sequence[str]) -> None:
    for key in table.keys() - set(known):
        raise unreadable(f"Nothing is called {quoted(key)}.", did_you_mean(key, known))


def _names(text: str) -> tuple[str, ...]:
    return tuple([" ".join(name.split()) for name in text.split(";") if name.strip()])


def _city(data: dict[str, Any], name: str, hash: str) -> City:
    if (format := data.get("format")) != FORMAT:
        said = "does not say that it is" if format is None else f"is of format {format!r:.20}, and not"
        raise unreadable(f"It {said} a Map of format {FORMAT}.", "Make one with `nomic map import`, or upgrade.")
    _check_keys(data, _KEYS)
    goal = fold_space(_get(data, "goal", str))
    centre, walks = fold_space(_get(data, "centre", str, goal)), _get(data, "walks", list, [])
    if not all(isinstance(walk, list) and len(walk) == 2 and {*map(type, walk)} == {str} for walk in walks):
        raise unreadable('"walks" must be a list of pairs of Stations.')
    diagram = _get(data, "diagram", dict, {})
    return City(
        name,
        hash,
        fold_space(_get(data, "title", str, name)),
        goal,
        centre,
        fold_space(_get(data, "river", str, "")),
        _get(data, "circle", str, ""),
        fold_space(_get(data, "main-line", str, "main-line")),
        _get(data, "credits", str, ""),
        _stations(_get(data, "stations", str), centre),
        tuple(map(_line, _rows(data, "line"))),
        tuple((one, other) for one, other in walks),
        {key: _get(diagram, key, str) for key in diagram},
    )


def _stations(text: str, centre: str) -> tuple[Station, ...]:
    heading, *rows = [row for row in csv.reader(text.strip().splitlines() or [""], skipinitialspace=True) if row] or [
        []
    ]
    if not {*COLUMNS[:3]} <= {*heading} <= {*COLUMNS}:
        hint = f"It has name, lat and lon, and may have {listed(COLUMNS[3:])}."
        raise unreadable(f"The first row of the Stations is {quoted(','.join(heading))}.", hint)
    if len(rows) > limits.STATIONS:
        raise unreadable(f"A Map may have {limits.STATIONS:,} Stations.")
    stations = [_station(heading, row) for row in rows]
    middle = next((station for station in stations if station.name == centre), None)
    if not middle:
        raise _no_station(centre, stations)
    if any(station.current < 0 or station.quadrant < 0 for station in stations):
        return _measured_from(middle, stations)
    return tuple(stations)


def _station(heading: list[str], row: list[str]) -> Station:
    """A Current or a Quadrant that is left out is -1."""
    cells = dict(zip(heading, row, strict=False))
    try:
        station = Station(
            " ".join(cells["name"].split()),
            tuple(cells.get("zones", "").split()),
            cells.get("bank", "").strip().lower(),
            float(cells["lat"]),
            float(cells["lon"]),
            cells.get("main-line", "").strip().lower() == "yes",
            int(cells.get("current") or -1),
            int(cells.get("quadrant") or -1),
            _names(cells.get("also", "")),
        )
        is_sound = abs(station.lat) <= 90 and abs(station.lon) <= 180 and len(row) <= len(heading)
        if is_sound and station.current <= 100 and station.quadrant <= 4:
            return station
    except (KeyError, ValueError):
        pass
    hint = "A name that holds a comma goes in double quotes. A Current is from 0 to 100, and a Quadrant from 0 to 4."
    raise unreadable(f"The row {quoted(','.join(row))} does not fit its heading.", hint)


def _measured_from(centre: Station, stations: list[Station]) -> tuple[Station, ...]:
    """Rule 3.0.b."""

    def offset(station: Station) -> tuple[float, float]:
        east = (station.lon - centre.lon + 180) % 360 - 180
        return round(east * cos(radians(centre.lat)), 9), round(station.lat - centre.lat, 9)

    distances = sorted(hypot(*offset(station)) for station in stations)
    measured = []
    for station in stations:
        east, north = offset(station)
        share = hypot(east, north) / (distances[-1] or 1)
        (near, low), (far, high) = next(pair for pair in pairwise(_CURRENTS) if share <= pair[1][0])
        current = round(low + (high - low) * (share - near) / (far - near))
        is_inner = hypot(east, north) <= distances[len(distances) // 6]
        quadrant = 0 if is_inner else int(degrees(atan2(east, north)) % 360 // 90) % 4 + 1
        if station.current >= 0:
            current = station.current
        if station.quadrant >= 0:
            quadrant = station.quadrant
        measured.append(station._replace(current=current, quadrant=quadrant))
    return tuple(measured)


def _line(line: dict[str, Any]) -> Line:
    _check_keys(line, _LINE_KEYS)
    code = _get(line, "code", str)
    bound = list(_words(line, "bound", ["outbound", "inbound"]))
    return Line(
        code,
        fold_space(_get(line, "name", str, code)),
        _get(line, "colour", str),
        tuple(_track(route, bound) for route in _rows(line, "route")),
        _words(line, "also", []),
        _names(_get(line, "construction", str, "")),
        tuple(map(_names, _words(line, "one-way", []))),
        _get(line, "optional", bool, False),
    )


def _track(route: dict[str, Any], usual_bound: list[str]) -> Track:
    _check_keys(route, ("stations", "ring", "bound"))
    stations, bound = _names(_get(route, "stations", str)), _words(route, "bound", usual_bound)
    if len(bound) != 2:
        raise unreadable('"bound" names the two directions of travel.')
    # Two Stations of overlap give every Station of a ring a way through.
    return Track(stations + stations[:2] if _get(route, "ring", bool, False) else stations, (bound[0], bound[1]))


def _no_station(name: str, stations: Sequence[Station]) -> Refusal:
    hint = did_you_mean(name, [station.name for station in stations])
    return unreadable(f"No Station is called {quoted(name)}.", hint)


def is_fit_name(name: str) -> bool:
    """Whether a Station or a Line can be called this."""
    return bool(name_key(name)) and len(name) <= limits.PLACE_NAME and name.isprintable() and not _UNFIT.search(name)


def _check(city: City) -> None:
    words = [word for station in city.stations for word in (station.name, *station.also, *station.zones)]
    words += [word for line in city.lines for word in (line.name, *line.also)]
    words += [word for line in city.lines for track in line.tracks for word in track.bound]
    words += [station.bank for station in city.stations if station.bank] + [city.river or "none", city.main_line]
    for word in words:
        if not is_fit_name(word):
            hint = f'A name has up to {limits.PLACE_NAME} characters, and none of ; : [ ] {{ }} " @ | or #.'
            raise unreadable(f"{quoted(word)} cannot be a name.", hint)
    if not city.title.isprintable() or len(city.title) > 200:
        raise unreadable("The title may have 200 characters, and no control character.")
    _check_apart([station.name for station in city.stations], "Stations")
    _check_apart([line.code for line in city.lines], "Lines")
    if len(city.lines) > limits.LINES:
        raise unreadable(f"A Map may have {limits.LINES} Lines.")
    names = {station.name for station in city.stations}
    for line in city.lines:
        _check_line(city, line, names)
    for name in (city.goal, *(end for walk in city.walks for end in walk)):
        if name not in names:
            raise _no_station(name, city.stations)
    rings = [line.code for line in city.lines if line.tracks[0].stations[:2] == line.tracks[0].stations[-2:]]
    if city.circle and city.circle not in rings:
        raise unreadable('"circle" must be the code of a Line whose first route is a ring.')
    _check_joined(city)


def _check_apart(names: list[str], what: str) -> None:
    seen: dict[str, str] = {}
    for name in names:
        if name_key(name) in seen:
            raise unreadable(f"Two {what} would be typed alike: {quoted(seen[name_key(name)])} and {quoted(name)}.")
        seen[name_key(name)] = name


def _check_line(city: City, line: Line, names: set[str]) -> None:
    if not re.fullmatch(r"[A-Z0-9]{1,5}", line.code):
        raise unreadable(f"{quoted(line.code)} cannot be a Line's code.", "Use up to five capitals and figures.")
    if not re.fullmatch("#[0-9a-fA-F]{6}", line.colour):
        raise unreadable(f"The colour of {line.code} must be written like #0019a8.")
    for track in line.tracks:
        for name in track.stations:
            if name not in names:
                raise _no_station(name, city.stations)
        turns_back = any(one == other for one, other in zip(track.stations, track.stations[2:], strict=False))
        if len(track.stations) < 2 or turns_back or any(one == other for one, other in pairwise(track.stations)):
            raise unreadable(f"A route of {line.code} must have two Stations or more, and never turn back.")
    steps = {frozenset(pair) for track in line.tracks for pair in pairwise(track.stations)}
    for stretch in (line.construction, *line.one_way):
        for pair in pairwise(stretch):
            if frozenset(pair) not in steps:
                raise unreadable(f"{line.code} does not run from {quoted(pair[0])} to {quoted(pair[1])}.")


def _check_joined(city: City) -> None:
    neighbours: dict[str, set[str]] = {}
    for line in city.lines:
        for track in () if line.is_optional else line.tracks:
            for one, other in pairwise(track.stations):
                neighbours.setdefault(one, set()).add(other)
                neighbours.setdefault(other, set()).add(one)
    if city.goal not in neighbours:
        raise unreadable(f"No Line serves the goal, {city.goal}.")
    reached, waiting = {city.goal}, [city.goal]
    while waiting:
        found = neighbours[waiting.pop()] - reached
        reached |= found
        waiting += found
    if cut_off := sorted(neighbours.keys() - reached):
        raise unreadable(f"No track leads to the goal from {listed(cut_off, most=5)}.")
