"""Load the 1999 Map, with whatever the Variants in play add to it."""

import csv
import tomllib
from functools import cache, lru_cache
from typing import Any

from nomic.engine.terrain import MapChange
from nomic.model.board import Line, Map, Station, Track
from nomic.model.bundled import bundled


def _read(suffix: str) -> str:
    return bundled("nomic_rulesets", f"maps/underground-1999.{suffix}")


def _names(text: str) -> tuple[str, ...]:
    return tuple([name.strip() for name in text.split(";")]) if text else ()


@cache
def _stations() -> list[Station]:
    _, *rows = csv.reader(_read("csv").splitlines())
    return [
        Station(name, tuple(zones.split()), bank, float(lat), float(lon), rail == "yes", int(ct), int(q), _names(also))
        for name, zones, bank, lat, lon, rail, ct, q, also in rows
    ]


@cache
def _network() -> dict[str, Any]:
    return tomllib.loads(_read("toml"))


def _track(route: dict[str, Any], line: dict[str, Any]) -> Track:
    stations = _names(route["stations"])
    # Two Stations of overlap give every Station of a ring a way through.
    return Track(stations + stations[:2] if route.get("ring") else stations, tuple(route.get("bound", line["bound"])))


class _BundledMap(Map):
    """It is pickled as the changes that make it."""

    changes: tuple[MapChange, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return load_map, self.changes


def optional_lines() -> list[str]:
    return [line["code"] for line in _network()["line"] if line.get("optional")]


@lru_cache(maxsize=32)
def load_map(*changes: MapChange) -> Map:
    added = {code for change in changes for code in change.lines}
    finished = {code for change in changes for code in change.finished}
    lines = [
        Line(
            line["code"],
            line["name"],
            line["colour"],
            tuple(_track(route, line) for route in line["route"]),
            tuple(line.get("also", ())),
            () if line["code"] in finished else _names(line.get("construction", "")),
            _names(line.get("one-way", "")),
        )
        for line in _network()["line"]
        if not line.get("optional") or line["code"] in added
    ]
    board = _BundledMap(_stations(), lines, _network()["walks"], [link for change in changes for link in change.links])
    board.changes = changes
    return board
