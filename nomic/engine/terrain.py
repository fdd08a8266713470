"""What plugins hand to the engine, as data, to shape the Map, a Move or a cost."""

from collections.abc import Collection
from typing import NamedTuple

from nomic.model.board import Place
from nomic.model.play import Subject
from nomic.model.tokens import Cost


class MapChange(NamedTuple):
    """Optional `lines` to add, Construction Lines to count as `finished`, and pairs of Termini to link."""

    lines: tuple[str, ...] = ()
    finished: tuple[str, ...] = ()
    links: tuple[tuple[str, str], ...] = ()


class Blocked(NamedTuple):
    """A Station that may not be entered. A normal Move rebounds off it. `subject` is for the `waives` hook."""

    station: str
    rule: str
    why: str
    hint: str = ""
    subject: Subject = None


class Barrier(NamedTuple):
    """Steps that a normal Move may not take. A Piece facing one that `turns_round` does so for nothing."""

    steps: frozenset[Place]
    rule: str
    why: str
    hint: str = ""
    turns_round: bool = False


class Transfer(NamedTuple):
    """Two Stations between which a normal Move may jump, once, at no step, onto any Line."""

    one: str
    other: str


class Halt(NamedTuple):
    """The normal Move ends where it would first have rebounded. `why` is said when it would not."""

    rule: str
    why: str


Terrain = Blocked | Barrier | Transfer | Halt


class SpecialMove(NamedTuple):
    """Leave to go straight to one of `stations`; `why` finishes the sentence "The Move must go to ...".

    One that is `optional` gives way to a normal Move. Nothing bars or charges for one that is `unstoppable`.
    """

    stations: Collection[str]
    rule: str
    why: str
    optional: bool = False
    unstoppable: bool = False


class Discount(NamedTuple):
    """An amount off an Action's cost."""

    rule: str
    off: Cost
