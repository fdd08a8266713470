"""The types of thing that a rule can speak of: all those of each type, and how one is read and shown."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from nomic.model.clock import DAYS
from nomic.plugin import TOKEN_NAMES, Table, hookspecs, listed, name_key, quoted, slot, token_kind, unreadable
from nomic.vanilla.amounts import read_tokens
from nomic.vanilla.names import read_player
from nomic.vanilla.places import read_line, read_station
from nomic.vanilla.possessions import catalogue, read_possession

PLAYER, STATION, LINE, ZONE, QUADRANT = "Player", "Station", "Line", "Zone", "Quadrant"
COLOUR, POSSESSION, DAY, NUMBER, TOKENS = "Colour", "Possession", "Day", "Number", "Tokens"
TEAM = "Team"
# An Amount may leave colours open, as "2 Plastic" does. Text is a part of a Station's name.
AMOUNT, TEXT, FLAG, MOVE, GAME, NOTHING = "Amount", "Text", "flag", "Move", "Game", "nothing"

COUNTABLE = (PLAYER, STATION, LINE, ZONE, QUADRANT, COLOUR, POSSESSION, TEAM)
HOLDERS = (PLAYER, STATION, LINE, ZONE, QUADRANT, TEAM)
# The slot that stands for each type in a phrase.
SLOTS = {
    PLAYER: "player",
    STATION: "station",
    LINE: "line",
    ZONE: "map-zone",
    QUADRANT: "map-quadrant",
    COLOUR: "token",
    POSSESSION: "possession",
    NUMBER: "number",
    TOKENS: "tokens",
    TEAM: "rule-team",
}
DAY_NAMES = dict(zip(("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"), DAYS, strict=True))


@cache
def item_type(type: str) -> str:
    """The type of the items of a list, whose own type is a plural. It is empty for any other."""
    return type[:-1] if type[:-1] in (*COUNTABLE, DAY, NUMBER) else ""


def a(type: str) -> str:
    if item_type(type) or type in (TOKENS, NOTHING):
        return type
    return {AMOUNT: "Tokens of no set colour", TEXT: "some text", GAME: "the game"}.get(type, f"a {type}")


def team_of(table: Table, player: str) -> str | None:
    return table.hooks.first(hookspecs.team_of, table, player)


def everything(table: Table, type: str) -> Iterable[Any]:
    match type:
        case "Player":
            return table.players
        case "Station":
            return table.board.stations
        case "Line":
            return table.board.lines
        case "Zone":
            return sorted({zone for station in table.board.stations.values() for zone in station.zones})
        case "Quadrant":
            return sorted({station.quadrant for station in table.board.stations.values()})
        case "Colour":
            return TOKEN_NAMES
        case "Team":
            return sorted({team for player in table.players if (team := team_of(table, player))})
    return catalogue(table)


def lies_in(table: Table, station: str, type: str, area: Any) -> bool:
    """Whether a Station is on a Line, or in a Zone or a Quadrant."""
    if type == LINE:
        return table.board.serves(area, station)
    return (
        area in table.board.stations[station].zones if type == ZONE else area == table.board.stations[station].quadrant
    )


def stations_of(table: Table, type: str, area: Any) -> Sequence[str]:
    if type not in (LINE, ZONE, QUADRANT):
        return ()
    return [station for station in table.board.stations if lies_in(table, station, type, area)]


def shown(type: str, value: Any) -> str:
    if value is None or value == ():
        return "nobody" if type == PLAYER else "nothing"
    if item_type(type):
        return listed((shown(item_type(type), item) for item in value), most=400)
    if type == FLAG:
        return "yes" if value else "no"
    if type == TEAM:
        return f"the {value} Team"
    return f"{type} {value}" if type in (ZONE, QUADRANT) else TOKEN_NAMES[value] if type == COLOUR else str(value)


def _area(table: Table, type: str, text: str) -> Any:
    areas = {str(area).upper(): area for area in everything(table, type)}
    if (name := text.upper().removeprefix(type.upper()).strip()) not in areas:
        raise unreadable(f"There is no {type} {quoted(text)}.", f"They are {listed(areas, most=12)}.")
    return areas[name]


@slot("map-zone", shown="<zone>")
def read_zone(table: Table, text: str) -> str:
    return str(_area(table, ZONE, text))


@slot("map-quadrant", shown="<quadrant>")
def read_quadrant(table: Table, text: str) -> int:
    return int(_area(table, QUADRANT, text))


@slot("rule-team", shown="<team>")
def read_team(table: Table, text: str) -> str:
    """With no game, any name will do."""
    teams = {name_key(team): team for team in everything(table, TEAM)}
    if table.players and name_key(text) not in teams:
        raise unreadable(f"There is no Team {quoted(text)}.", f"They are {listed(teams.values())}.")
    return str(teams.get(name_key(text), text))


def read_value(table: Table, type: str, text: str) -> Any:
    if type == NUMBER:
        if not re.fullmatch("-?[0-9]{1,9}", text):
            raise unreadable(f"{quoted(text)} is not a whole number of up to nine figures.")
        return int(text)
    if type == FLAG:
        return text.lower() not in ("no", "false")
    if type == COLOUR:
        return token_kind(text)
    if type in (ZONE, QUADRANT):
        return _area(table, type, text)
    slots = {PLAYER: read_player, STATION: read_station, LINE: read_line, POSSESSION: read_possession, TEAM: read_team}
    return slots[type].read(table, text) if type in slots else read_tokens.read(table, text)
