"""A Play, as read: who, the Actions, the Move and any Notes."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from attrs import field, frozen

from nomic.model.board import Place
from nomic.model.frozen_map import FrozenMap
from nomic.model.verdict import Span


class Spot(NamedTuple):
    """A Station as a Play names it, with or without a Line Code."""

    station: str
    line: str | None = None

    def __str__(self) -> str:
        return f"{self.station} ({self.line})" if self.line else self.station


class Author(NamedTuple):
    """Whose Play it is. `piece` is None for a Player who has several and names none."""

    player: str
    piece: str | None
    shares_piece: bool = False

    def __str__(self) -> str:
        """A Play is signed with the name of its Piece, unless that is everyone's."""
        return self.player if self.shares_piece else self.piece or self.player


@frozen
class Action:
    """One Action, or one of its choices. `action["station"]` is the value in a slot of its phrase."""

    id: str
    slots: Mapping[str, Any] = FrozenMap()
    choices: tuple["Action", ...] = ()
    span: Span | None = field(default=None, eq=False)
    wording: int | None = field(default=None, eq=False)

    def __getitem__(self, slot: str) -> Any:
        return self.slots[slot]

    def choice(self, id: str) -> "Action | None":
        """The first of its choices that has this id."""
        for choice in self.choices:
            if choice.id == id:
                return choice
        return None


# What a clause may be waived for: a name, an Action, a Place, the two ends of a journey, or nothing in particular.
Subject = str | Action | Place | tuple[str, ...] | None


@frozen
class Move:
    """A Move to `to`; with no destination, a Pass or a Timeout."""

    to: Spot | None = None
    via: tuple[str, ...] = ()
    timeout: bool = False
    span: Span | None = field(default=None, eq=False)


@frozen
class Play:
    """`move` is None only in a draft: a Play that is still being put together."""

    author: Author
    before: tuple[Action, ...] = ()
    move: Move | None = None
    after: tuple[Action, ...] = ()
    notes: tuple[str, ...] = ()
    span: Span | None = field(default=None, eq=False)

    @property
    def actions(self) -> tuple[Action, ...]:
        return self.before + self.after

    def holds(self, action_id: str) -> bool:
        return any(action.id == action_id for action in self.actions)
