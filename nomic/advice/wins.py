"""The search for a Play that wins at once."""

from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from nomic.advice.next_steps import played
from nomic.advice.search import POSITIONS, WayFinder
from nomic.advice.trials import Budget, enriched, lenient
from nomic.engine import hookspecs
from nomic.engine.faults import BrokenPlugin
from nomic.engine.phases import end_turn, from_move
from nomic.engine.routes import Route
from nomic.engine.turn import Turn
from nomic.model.board import Place
from nomic.model.play import Move, Play, Spot
from nomic.model.verdict import Refusal


def winning_turn(blank: Turn, draft: Play, usual_goal: str) -> Turn | None:
    """Raises `Refusal` if this Piece may not play now."""
    for goal in _goals(played(blank, draft), usual_goal):
        for turn in WayFinder(blank, draft, Spot(goal), Budget(POSITIONS)).any_ways():
            if wins(turn):
                return turn
    return None


def _goals(turn: Turn, usual_goal: str) -> Iterator[str]:
    """Of the Stations that any plugin advises, those where the game would be won."""
    turn = lenient(enriched(turn))
    advised = [goal for advice in turn.hooks.each(hookspecs.advise, turn) for goal in advice.goals or ()]
    for goal in dict.fromkeys([usual_goal, *advised]):
        place, move, there = Place(goal, turn.board.lines_at(goal)[0]), Move(Spot(goal)), turn.fork()
        there.play = evolve(turn.play, move=move)
        route = Route(0, 0, ((turn.place or place).station, goal), (place.line,) * 2, place)
        with suppress(Refusal):
            if wins(from_move(there, move, [route])):
                yield goal


def wins(turn: Turn) -> bool:
    """Whether the Turn would end in a win for its mover."""
    ended = turn.fork()
    try:
        end_turn(ended)
    except BrokenPlugin:
        raise
    except Refusal:
        return False
    return turn.mover in ended.winners
