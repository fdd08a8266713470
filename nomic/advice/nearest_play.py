"""The nearest legal Play to a refused one: the same Station and Actions, with what was missing or wrong put right.

Its effort is counted in positions, so it gives the same answer everywhere.
"""

from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve, field, frozen

from nomic.advice.search import POSITIONS, WayFinder
from nomic.advice.steering import change_row, speed_rows
from nomic.advice.trials import Budget, Trials
from nomic.advice.turn_end import refusal_at_end
from nomic.engine.faults import BrokenPlugin
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.play import Action, Move, Play, Spot
from nomic.model.state import State
from nomic.model.verdict import Envelope, Refusal
from nomic.notation.plays import write_play

_POSITIONS = 150
_MOST_ACTIONS = 24


@frozen
class _Question:
    """A Play in a position. A refusal asks about it for its hints, and then again for its remedy."""

    position: State = field(eq=id)
    envelope: Envelope
    text: str
    turn: Turn = field(eq=False)


def nearest_legal(turn: Turn) -> Play | None:
    """A legal Play that keeps the intent of this Turn's, if one is found."""
    envelope = evolve(turn.envelope, explain=False)
    return _answer(_Question(turn.origin, envelope, write_play(turn.play, turn.vocabulary), turn))


@lru_cache(maxsize=1)
def _answer(question: _Question) -> Play | None:
    turn = question.turn
    move = turn.play.move
    if not move or move.timeout or len(turn.play.actions) > _MOST_ACTIONS:
        return None
    asked, draft = _in_phase(turn), Play(turn.play.author)
    try:
        finder = WayFinder(turn.afresh(draft), draft, move.to or Spot(turn.board.goal), Budget(_POSITIONS))
    except BrokenPlugin:
        raise
    except Refusal:
        return None
    for attempt in _attempts(finder, turn, asked, move):
        if found := finder.best_of(attempt):
            return evolve(_in_order(turn, found.play, asked), notes=asked.notes)
        if finder.gave_up:
            break
    return None


def _in_phase(turn: Turn) -> Play:
    """The Play with each Action on its proper side of the Move."""
    play = turn.play
    early = [action for action in play.after if turn.row(action).phase == "pre"]
    late = [action for action in play.before if turn.row(action).phase == "post"]
    before = (*(action for action in play.before if action not in late), *early)
    after = (*late, *(action for action in play.after if action not in early))
    return evolve(play, before=before, after=after)


def _attempts(finder: WayFinder, turn: Turn, asked: Play, move: Move) -> Iterator[Iterator[Turn]]:
    """The searches to make, each of which strays further from what was asked."""
    change = change_row(turn.rules).id
    steering = [change, *(row.id for row in speed_rows(turn.rules))]
    unsteered = evolve(asked, before=tuple(action for action in asked.before if action.id not in steering))
    yield finder.with_changes(asked, (), [Action(change)] if asked.holds(change) else [])
    yield from map(finder.as_written, _with_line_codes(turn, asked))
    if not move.to:
        return
    yield finder.by_steering(unsteered)
    yield finder.by_any_means(unsteered)
    for looser in dict.fromkeys([Move(Spot(move.to.station), move.via), Move(move.to)]):
        if looser != move:
            yield finder.as_written(evolve(asked, move=looser))
            yield finder.by_steering(evolve(unsteered, move=looser))


def _with_line_codes(turn: Turn, play: Play) -> Iterator[Play]:
    """The Play with each Line Code that a Station in one of its Actions might have."""
    for action in play.actions:
        for name, spot in action.slots.items():
            if not isinstance(spot, Spot) or spot.line:
                continue
            for line in turn.board.lines_at(spot.station):
                other = evolve(action, slots=FrozenMap({**action.slots, name: Spot(spot.station, line)}))
                before, after = (tuple(other if a is action else a for a in side) for side in (play.before, play.after))
                yield evolve(play, before=before, after=after)


def _in_order(turn: Turn, found: Play, asked: Play) -> Play:
    """The Play with its change of LV where the Player put theirs, or else after their Actions, if it may go there."""
    speeds, change = [row.id for row in speed_rows(turn.rules)], change_row(turn.rules).id
    written = [action.id for action in asked.before if action.id != change]
    at = next((index for index, id in enumerate(written) if id in speeds), len(written))
    others = [action for action in found.before if action.id not in speeds]
    moved = evolve(found, before=(*others[:at], *(each for each in found.before if each.id in speeds), *others[at:]))
    if moved == found:
        return found
    tried = Trials(Budget(POSITIONS)).judge(turn.afresh(moved), moved)
    return moved if isinstance(tried, Turn) and not refusal_at_end(tried) else found
