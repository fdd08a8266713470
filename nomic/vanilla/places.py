"""Slots for Stations and Lines. A name is read as typed or refused with suggestions, never corrected."""

import re

from attrs import evolve

from nomic.plugin import (
    Refusal,
    Spell,
    Spot,
    Table,
    Turn,
    did_you_mean,
    hookspecs,
    listed,
    name_key,
    quoted,
    slot,
    unaccented_key,
    unreadable,
)

_LAST_BRACKET = re.compile(r"(.*\S)\s*\(([^()]*)\)[\s.]*")
_SEPARATOR = re.compile(r"(,\s*and\b|,|&|\band\b)", re.IGNORECASE)
# "Heathrow Terminals 1, 2 & 3" is in three parts, and a pun may add to a name.
_MOST_PARTS = 5


@slot("line", domain=lambda turn: turn.board.lines)
def read_line(table: Table, text: str) -> str:
    if line := table.board.line_called(text.strip("() ")):
        return line
    raise _wrong_line(table, f"No Line is called {quoted(text)}.", f"The codes are {', '.join(table.board.lines)}.")


def _wrong_line(table: Table, message: str, hint: str) -> Refusal:
    refusal = table.illegal("1.17.4", message, hint)
    return Refusal(refusal.outcome, evolve(refusal.problems[0], kind="wrong-line"))


def _without_line(table: Table, text: str) -> tuple[str, str | None]:
    """Take off a final Line Code, unless the brackets belong to the Station's own name."""
    if ")" not in text or text in table.board.stations:
        return text, None
    name, _, code = text.rpartition(" (")
    if name in table.board.stations and code.endswith(")") and code[:-1] in table.board.lines:
        return name, code[:-1]
    if not (found := _LAST_BRACKET.fullmatch(text)):
        return text, None
    whole = [name for name in table.board.stations_called(text) if unaccented_key(name) == unaccented_key(text)]
    if any(name.endswith(")") for name in whole):
        return text, None
    if found[2] not in table.board.lines:
        if whole:
            return text, None
        if not table.board.line_called(found[2]) and not table.board.stations_called(found[1]):
            return text, None
    return found[1], read_line.read(table, found[2])


def station_called(table: Table, name: str, line: str | None = None) -> str:
    """The Station with this name. `line` settles one that two Stations share."""
    board = table.board
    stations = board.stations_called(name)
    if len(stations) == 1:
        return stations[0]
    if not stations:
        spellings = {spelling: s.name for s in board.stations.values() for spelling in (s.name, *s.also)}
        hint = did_you_mean(name, board.stations) or did_you_mean(name, spellings)
        raise unreadable(f"No Station is called {quoted(name)}.", hint, kind="unknown-station")
    if not line:
        if len(set(map(name_key, stations))) > len(set(map(unaccented_key, stations))):
            raise unreadable(f"Two Stations are called {quoted(name)}.", f"Write {listed(stations, 'or')}.")
        choices = listed((f"{name} ({board.lines_at(station)[0]})" for station in stations), "or")
        raise unreadable(f"Two Stations are called {quoted(name)}.", f"Add a Line Code: {choices}.")
    return next((station for station in stations if not line or board.serves(line, station)), stations[0])


def _write_spot(spot: Spot, spell: Spell) -> str:
    return str(Spot(spell(spot.station), spot.line))


def _spots(turn: Turn) -> list[Spot]:
    return [Spot(station, line) for station in turn.board.stations for line in turn.board.lines_at(station)]


@slot("spot", _write_spot, "<station>", _spots)
def read_spot(table: Table, text: str) -> Spot:
    """A Station, with or without a Line Code."""
    name, line = _without_line(table, text)
    station = table.hooks.first(hookspecs.read_station, table, name, line) if isinstance(table, Turn) else None
    station = station or station_called(table, name, line)
    if line and not table.board.serves(line, station):
        hint = f"It is on {listed(table.board.lines_at(station))}."
        raise _wrong_line(table, f"The {table.board.lines[line].name} ({line}) does not serve {station}.", hint)
    return Spot(station, line)


@slot("station", lambda station, spell: spell(station), domain=lambda turn: turn.board.stations)
def read_station(table: Table, text: str) -> str:
    return read_spot.read(table, text).station


@slot("stations", lambda stations, spell: ", ".join(map(spell, stations)), domain=lambda turn: zip(turn.board.stations))
def read_stations(table: Table, text: str) -> tuple[str, ...]:
    """A list. Commas and "and" occur in names too, so each split is tried against the Map."""
    if text.lower() == "none" and not isinstance(table, Turn):
        return ()
    pieces = _SEPARATOR.split(text)
    # splits[n] is the names that the first n parts of the text make, where they make any.
    splits: dict[int, list[str]] = {0: []}
    refusals: dict[int, Refusal] = {}
    parts = len(pieces) // 2 + 1
    for start in range(parts):
        if start not in splits:
            continue
        for end in range(start + 1, min(start + _MOST_PARTS, parts) + 1):
            name = "".join(pieces[2 * start : 2 * end - 1]).strip()
            if end > start + 1 and not isinstance(table, Turn) and not table.board.stations_called(name):
                continue
            try:
                read_station.read(table.fork(), name)
            except Refusal as refusal:
                refusals.setdefault(start, refusal)
                continue
            # A name that the Map knows whole is not split. Otherwise the finest split stands.
            if end not in splits or not _known_whole(table, splits[end][-1]):
                splits[end] = [*splits[start], name]
    if parts not in splits:
        raise refusals[max(refusals)]
    return tuple(read_station.read(table, name) for name in splits[parts])


def _known_whole(table: Table, name: str) -> bool:
    return bool(table.board.stations_called(_without_line(table, name)[0]))
