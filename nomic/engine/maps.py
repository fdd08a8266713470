"""The bundled Maps, and a Map with whatever the Variants in play add to it."""

from functools import cache, lru_cache
from typing import Any

from nomic.engine.map_file import read_city
from nomic.engine.terrain import MapChange
from nomic.model.board import Map
from nomic.model.bundled import bundled
from nomic.model.city import LONDON, City

BUNDLED = (LONDON, "paris", "sydney")


@cache
def bundled_city(name: str = LONDON) -> City:
    return read_city(bundled("nomic_rulesets", f"maps/{name}.toml"), name, is_bundled=True)


class _LoadedMap(Map):
    """It is pickled as what makes it."""

    changes: tuple[MapChange, ...] = ()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.city.name if not self.city.hash else self.city, self.changes)


def _unpickled(city: City | str, changes: tuple[MapChange, ...]) -> Map:
    return load_map(*changes, city=bundled_city(city) if isinstance(city, str) else city)


def optional_lines() -> list[str]:
    return [line.code for line in bundled_city().lines if line.is_optional]


def load_map(*changes: MapChange, city: City | None = None) -> Map:
    return _loaded(city or bundled_city(), changes)


@lru_cache(maxsize=32)
def _loaded(city: City, changes: tuple[MapChange, ...]) -> Map:
    added = {code for change in changes for code in change.lines}
    finished = {code for change in changes for code in change.finished}
    lines = [
        line._replace(construction=()) if line.code in finished else line
        for line in city.lines
        if not line.is_optional or line.code in added
    ]
    board = _LoadedMap(city, lines, [link for change in changes for link in change.links])
    board.changes = changes
    return board
