"""The State of a game of Mornington Crescent."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, TypeVar

from attrs import field, frozen

from nomic.model.board import Map, Place
from nomic.model.clock import GameTime
from nomic.model.frozen_map import FrozenMap
from nomic.model.rules import Ruleset
from nomic.model.tokens import Tokens

Slice = TypeVar("Slice")


@cache
def blank(kind: type) -> Any:
    """The value of a slice that nothing has changed."""
    return kind()


def slice_in(slices: Mapping[type, Any], kind: type[Slice]) -> Slice:
    found: Slice = slices[kind] if kind in slices else blank(kind)  # type: ignore[arg-type]
    return found


def with_slice(slices: FrozenMap[type, Any], value: object) -> FrozenMap[type, Any]:
    """Blank slices are left out, so that equal positions are equal values."""
    kind: type = type(value)
    return slices.without(kind) if value == blank(kind) else slices.set(kind, value)


class Player(NamedTuple):
    """`started` is true once they are past their first Move."""

    name: str
    tokens: Tokens = Tokens()
    lv: int = 0
    charge: int = 0
    points: int = 0
    home: str | None = None
    possessions: tuple[str, ...] = ()
    active: bool = True
    started: bool = False
    slices: FrozenMap[type, Any] = FrozenMap()

    def get(self, kind: type[Slice]) -> Slice:
        """This Player's slice of that class."""
        return slice_in(self.slices, kind)


class Piece(NamedTuple):
    """A Piece with no `owner` is everyone's; `free_for` lists those who may then set it off either way."""

    name: str
    owner: str | None
    place: Place | None = None
    free_for: frozenset[str] = frozenset()
    slices: FrozenMap[type, Any] = FrozenMap()

    def get(self, kind: type[Slice]) -> Slice:
        """This Piece's slice of that class."""
        return slice_in(self.slices, kind)


Row = TypeVar("Row", bound=NamedTuple)


def changed(value: Row, changes: Mapping[str, Any]) -> Row:
    """`value._replace(**changes)`, in half the time: a Turn does this a dozen times."""
    fields, names = [*value], value._fields
    for name in changes:
        fields[names.index(name)] = changes[name]
    return tuple.__new__(type(value), fields)


def _in_order(players: FrozenMap[str, Player]) -> tuple[Player, ...]:
    return tuple(players.values())


@frozen
class State:
    """Everything that decides which Plays are legal. `players` is in the order of play.

    A plugin keeps what it alone knows in a slice: an immutable value of a class of its own, whose
    no-argument instance is where every game starts. A Player and a Piece have slices too, which leave with them.
    """

    rules: Ruleset = field(repr=False)
    board: Map = field(eq=False, repr=False)
    time: GameTime = GameTime()
    players: FrozenMap[str, Player] = field(default=FrozenMap(), eq=_in_order)
    pieces: FrozenMap[str, Piece] = FrozenMap()
    to_play: str | None = None
    winners: tuple[str, ...] = ()
    slices: FrozenMap[type, Any] = FrozenMap()

    def get(self, kind: type[Slice]) -> Slice:
        """The game's slice of that class."""
        return slice_in(self.slices, kind)
