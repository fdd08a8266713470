"""Trying Plays out: as things stand, with a full purse, or with the prohibitions lifted too."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from attrs import define, fields

from nomic.engine import hookspecs
from nomic.engine.faults import BrokenPlugin
from nomic.engine.moving import course_from, needs_of, routes_for, special_moves
from nomic.engine.phases import before_move, from_move, perform
from nomic.engine.routes import Route
from nomic.engine.turn import Turn
from nomic.model.board import Place
from nomic.model.play import Action, Move, Play, Subject
from nomic.model.tokens import TOKEN_NAMES, Tokens
from nomic.model.verdict import Refusal, Span

_PLENTY = sum((Tokens.of(kind, 100) for kind in TOKEN_NAMES), Tokens())


class OutOfPositions(Exception):
    """A search has tried as many positions as it may."""


@define
class Budget:
    positions: int

    def spend(self, positions: int = 1) -> None:
        self.positions -= positions
        if self.positions < 0:
            raise OutOfPositions


@define(eq=False, repr=False)
class _Lenient(Turn):
    def forbid(
        self,
        rule: str,
        message: str,
        hint: str = "",
        *,
        subject: Subject = None,
        span: Span | None = None,
        figures: Iterable[str] = (),
    ) -> None:
        clause = self.rules.clauses.get(self.rules._clause_of(rule))
        if clause and clause.fixed:
            Turn.forbid(self, rule, message, hint, subject=subject, span=span, figures=figures)


def lenient(turn: Turn) -> Turn:
    """A fork that lets pass whatever a Variant could allow, to show what an Action would do if it might be played."""
    return _Lenient(*[getattr(turn, field.name) for field in fields(Turn)])


def strict(turn: Turn) -> Turn:
    return Turn(*[getattr(turn, field.name) for field in fields(Turn)])


def enriched(turn: Turn) -> Turn:
    """A fork in which the mover can pay for anything."""
    rich = turn.fork()
    rich.update(turn.mover, tokens=turn.player.tokens + _PLENTY)
    return rich


def supposed_at(turn: Turn, place: Place, *passing: str) -> Turn:
    """A fork as if the Move had just ended at `place`."""
    moved = turn.fork()
    stations = ((turn.place or place).station, *passing, place.station)
    moved._stand(str(turn.piece), place)
    moved.route, moved.moved = Route(0, 0, stations, (place.line,) * len(stations), place), True
    return moved


def performed(turn: Turn, action: Action) -> Turn | None:
    """A fork after one more Action, whatever the form of the Play. None if it is refused."""
    after, play = turn.fork(), turn.play
    if turn.moved:
        after.play = Play(play.author, play.before, play.move, (*play.after, action))
    else:
        after.play = Play(play.author, (*play.before, action))
    try:
        perform(after, action)
    except BrokenPlugin:
        raise
    except Refusal:
        return None
    return after


class Miss(NamedTuple):
    """A Play that is refused. It has `set_off` if its Pre-Move Actions stood."""

    refusal: Refusal
    set_off: bool

    @property
    def span(self) -> Span | None:
        return self.refusal.problems[0].span


class Trials:
    """Judges many Plays that have much the same Move, and searches for each Move's routes once."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._routes: dict[Hashable, Sequence[Route | None]] = {}

    def judge(self, blank: Turn, play: Play) -> Turn | Miss:
        self.budget.spend()
        turn, set_off = blank.fork(), False
        turn.play, turn.explains = play, False
        try:
            before_move(turn)
            set_off = True
            return from_move(turn, play.move, self._routes_for(turn, play.move)) if play.move else turn
        except BrokenPlugin:
            raise
        except Refusal as refusal:
            return Miss(refusal, set_off)

    def _routes_for(self, turn: Turn, move: Move) -> Sequence[Route | None]:
        turn.span = move.span
        if not move.to or not turn.heading or special_moves(turn):
            return routes_for(turn, move)
        course = course_from(turn, turn.heading, move.to, move.via, needs_of(turn))
        if course in self._routes:
            turn.hooks.check(hookspecs.check_move, turn)
        else:
            self.budget.spend(course.distance * course.changes // 4)
            self._routes[course] = routes_for(turn, move)
        return self._routes[course]
