"""The map of 2013. A station is a number, and a set of stations is an int with those bits set."""

import csv
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from importlib.resources import files
from itertools import groupby
from typing import NamedTuple

import tomli

from nomic.plugin import Diagram, name_key, read_diagram

MODES = ("tube", "dlr", "overground", "tram", "rail")


class Station(NamedTuple):
    """One that is `joined` is several stations drawn as one interchange. `basis` is the ground for its mark."""

    name: str
    spellings: tuple[str, ...]
    interchange: bool
    basis: str
    doubtful: bool
    joined: bool
    lat: float
    lon: float


class Route(NamedTuple):
    """A longest run of one line with no sharp turn. `served` is its stations as a set."""

    line: str
    mode: str
    colour: str
    stations: tuple[int, ...]
    served: int


def set_of(stations: Iterable[int]) -> int:
    bits = 0
    for station in stations:
        bits |= 1 << station
    return bits


def members(stations: int) -> Iterator[int]:
    return (station for station, bit in enumerate(bin(stations)[:1:-1]) if bit == "1")


def stretches_of(routes: Iterable[Route], blocked: int) -> list[int]:
    """The pieces that blocked stations cut these routes into, each as a set."""
    pieces = set()
    for route in routes:
        if not route.served & blocked:
            pieces.add(route.served)
            continue
        piece = 0
        for station in route.stations:
            bit = 1 << station
            if not blocked & bit:
                piece |= bit
            elif piece:
                pieces.add(piece)
                piece = 0
        pieces.add(piece)
    return [piece for piece in pieces if piece & (piece - 1)]


class Network:
    """The lines of some modes. Stations have the same numbers in every Network."""

    def __init__(self, stations: list[Station], routes: list[Route]) -> None:
        self.stations, self.routes = stations, routes
        self.names = [station.name for station in stations]
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.routes_at: list[list[Route]] = [[] for _ in stations]
        # The stations with a connection to each, and itself.
        self.connected = [0] * len(stations)
        self.served = 0
        for route in routes:
            self.served |= route.served
            for number in route.stations:
                self.routes_at[number].append(route)
                self.connected[number] |= route.served
        self.interchanges = set_of(number for number, station in enumerate(stations) if station.interchange)
        self.doubtful = set_of(number for number, station in enumerate(stations) if station.doubtful) & self.served
        self.spelt: dict[str, int] = {}
        for number in members(self.served):
            for key in map(name_key, stations[number].spellings):
                self.spelt[key] = self.spelt.get(key, 0) | 1 << number
        self.stretches = lru_cache(maxsize=256)(partial(stretches_of, routes))

    def named(self, stations: int) -> list[str]:
        return [self.names[station] for station in members(stations)]

    def numbered(self, names: Iterable[str]) -> int:
        return set_of(self.numbers[name] for name in names)


def _text(suffix: str) -> str:
    return (files("nomic_rulesets.maps") / f"rail-2013{suffix}").read_text(encoding="utf-8")


@cache
def _whole_map() -> tuple[list[Station], list[Route]]:
    rows = list(csv.DictReader(_text(".csv").splitlines()))
    parts = {row["name"]: [row] for row in rows if not row["joins"]}
    for row in rows:
        if row["joins"]:
            parts[row["joins"]].append(row)
    stations = [_station(group) for group in parts.values()]
    numbers = {row["name"]: number for number, group in enumerate(parts.values()) for row in group}
    routes = []
    for line in tomli.loads(_text(".toml"))["line"]:
        for names in line["routes"].splitlines():
            calls = tuple(number for number, _ in groupby(numbers[name] for name in names.split(";")))
            routes.append(Route(line["name"], line["mode"], line["colour"], calls, set_of(calls)))
    return stations, routes


def _station(parts: list[dict[str, str]]) -> Station:
    first = parts[0]
    return Station(
        first["name"],
        tuple(name for part in parts for name in (part["name"], *part["also"].split(";")) if name),
        first["mark"] == "interchange",
        first["basis"],
        bool(first["doubtful"]),
        len(parts) > 1,
        float(first["lat"]),
        float(first["lon"]),
    )


@cache
def diagram() -> Diagram:
    """It has every mode."""
    return read_diagram(tomli.loads(_text("-diagram.toml"))["diagram"])


@cache
def network_of(modes: tuple[str, ...]) -> Network:
    stations, routes = _whole_map()
    return Network(stations, [route for route in routes if route.mode in modes])
