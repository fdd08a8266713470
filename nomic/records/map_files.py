"""`@map`: a bundled Map by its name, or a file beside the record with the hash that ties the record to it."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from nomic.engine.map_file import read_city
from nomic.engine.maps import BUNDLED, bundled_city
from nomic.model import limits
from nomic.model.city import LONDON, City
from nomic.model.names import did_you_mean, listed, quoted
from nomic.model.state import State
from nomic.model.verdict import Refusal, unreadable
from nomic.records.named_files import Named
from nomic.storage.files import read_beside

_read_city = lru_cache(maxsize=8)(read_city)


def is_bundled(name: str) -> bool:
    return name.lower() in BUNDLED


def city_named(value: str, folder: Path | None) -> City:
    named = Named.of(value)
    if is_bundled(named.file):
        return bundled_city(named.file.lower())
    if not named.file.lower().endswith(".toml"):
        hint = did_you_mean(named.file, BUNDLED) or f"Name {listed(BUNDLED, 'or')}, or a Map's file, ending in .toml."
        raise unreadable(f"No Map is called {quoted(named.file)}.", hint)
    if folder is None:
        raise unreadable(f"This game needs the Map {named.file}.", "Save it as a file in the same folder as that.")
    city = _read_city(read_beside(folder, named.file, limits.MAP_BYTES), named.file)
    if named.hash and named.hash != city.hash:
        hint = f"Put it back as it was. To replay the game on the Map as it is now, write sha256:{city.hash} here."
        raise unreadable(f"{named.file} has changed since this game was begun on it.", hint)
    return city


def city_of(state: object) -> City | None:
    """None for London, and for a game that has no such Map."""
    if isinstance(state, State) and state.board.city.name != LONDON:
        return state.board.city
    return None


def map_line(city: City) -> str:
    return f"@map {city.name} sha256:{city.hash}" if city.hash else f"@map {city.name}"


def maps_in(folder: Path) -> dict[str, str]:
    """What `@map` could name in a record in this folder, each with its title."""
    found = {name: bundled_city(name).title for name in BUNDLED}
    for path in sorted(folder.glob("*.toml")):
        with suppress(Refusal):
            found[path.name] = city_named(path.name, folder).title
    return found
