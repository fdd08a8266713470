"""What a Map's file holds. docs/maps.md describes the file."""

from collections.abc import Mapping
from typing import NamedTuple

from attrs import field, frozen

LONDON = "london"


class Station(NamedTuple):
    name: str
    zones: tuple[str, ...]
    bank: str
    lat: float
    lon: float
    british_rail: bool
    current: int
    quadrant: int
    also: tuple[str, ...]


class Track(NamedTuple):
    """A run of Stations that needs no reversing. `bound` names travel along it and against it."""

    stations: tuple[str, ...]
    bound: tuple[str, str]


class Line(NamedTuple):
    """Each stretch in `one_way` may be travelled only in its order."""

    code: str
    name: str
    colour: str
    tracks: tuple[Track, ...]
    also: tuple[str, ...] = ()
    construction: tuple[str, ...] = ()
    one_way: tuple[tuple[str, ...], ...] = ()
    is_optional: bool = False


@frozen(cache_hash=True)
class City:
    """`name` is a bundled Map's, or else its file's as the record has it. Only a file has a `hash`.

    `circle` is the code of the Line that rule 1.8.c turns, and `main_line` is what the main-line railway is called.
    `diagram` is that table of the file, not yet read.
    """

    name: str
    hash: str
    title: str = field(hash=False)
    goal: str = field(eq=False)
    centre: str = field(eq=False)
    river: str = field(eq=False)
    circle: str = field(eq=False)
    main_line: str = field(eq=False)
    credits: str = field(eq=False, repr=False)
    stations: tuple[Station, ...] = field(eq=False, repr=False)
    lines: tuple[Line, ...] = field(hash=False, repr=False)
    walks: tuple[tuple[str, str], ...] = field(eq=False, repr=False)
    diagram: Mapping[str, str] = field(repr=False, hash=False)
