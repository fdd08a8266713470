"""What the rules in play tell a bot."""

from collections.abc import Callable
from typing import Any, NamedTuple

from nomic.model.board import Place


class Advice(NamedTuple):
    """One plugin's word on a Piece. `goals` replaces Vanilla's; `avoid` strikes Stations from anyone's.

    `why` finishes the sentence "Making for S ...". Goals that are `urgent` come before any others.
    `actions` are Post-Move Actions, written out, that are worth playing whenever they are legal.
    If your ruleset enacts a way to win, `wins_at` may give the only Stations where this Turn could end in such a win.
    """

    goals: tuple[str, ...] | None = None
    why: str = ""
    avoid: frozenset[str] = frozenset()
    urgent: bool = False
    actions: tuple[str, ...] = ()
    wins_at: tuple[str, ...] | None = None


class Prospect(NamedTuple):
    """A Piece that may move now, and all the plugins' advice on it.

    A Play for it is signed `author`, and writes Stations by `spell`. `start` is None off the Map. `blocked` gives each
    Station that may not be entered, and `barred` the steps that may not be taken. `terrain` has all that lies in
    the way of its Move, and `actions` all those that are advised.
    """

    author: str
    start: Place | None
    lv: int
    goals: tuple[str, ...]
    why: str
    blocked: frozenset[str]
    barred: frozenset[Place]
    spell: Callable[[str], str]
    allies: tuple[str, ...]
    terrain: tuple[Any, ...] = ()
    actions: tuple[str, ...] = ()
