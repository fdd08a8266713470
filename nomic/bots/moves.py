"""The Moves that a bot might make, and turning one of them into a Play that the referee lets stand."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from nomic import Game, Option
from nomic.plugin import Place, Prospect
from nomic.vanilla import mc_is_open

_LOOP_OR_CASCADE = ("1.8.1", "1.8.2")


class Idea(NamedTuple):
    """Pre-Move Actions and where they lead, which is nowhere for a Pass. The fewer `turns` are left, the better."""

    turns: float
    actions: tuple[str, ...]
    place: Place | None
    lv: int
    changes: int = 0


def made_legal(game: Game, prospect: Prospect, idea: Idea) -> str | None:
    """The idea as a legal Play, with whatever gets it past a Loop, a Cascade or an enacted rule."""
    move = f"{prospect.spell(idea.place.station)} ({idea.place.line})" if idea.place else "Pass"
    parts = [f"{prospect.author} :", *idea.actions, *["[Line Change]"] * idea.changes]
    if idea.place and idea.place.station == game.state.board.goal and not mc_is_open(game.state):
        parts.append("[Opening MC]")
    play = " ".join([*parts, move])
    if verdict := game.check(play, explain=False):
        # After @allow anything stands, which says nothing of whether it is legal.
        return None if verdict.allowed else play
    if verdict.problems[0].rule in (*_LOOP_OR_CASCADE, *game.state.rules._written):
        return game.check(play).remedy
    return None


def moves_after(game: Game, drafts: Sequence[Option]) -> Iterator[tuple[Option, Option, Place]]:
    """Each draft with each Move that may follow it, and where that ends."""
    for draft in drafts:
        for move in game.legal_moves(draft.play):
            if move.destination and move.line:
                yield draft, move, Place(move.destination, move.line)
