"""Trying Plays out: as things stand, with a full purse, or with the prohibitions lifted too."""

from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from attrs import define

from nomic.advice.steering import lv_step
from nomic.engine import hookspecs
from nomic.engine.faults import BrokenPlugin
from nomic.engine.moving import NoRoute, course_from, needs_of, routes_for, special_moves
from nomic.engine.phases import before_move, from_move, perform
from nomic.engine.routes import Course, Route, SearchTooLarge, changes_by_distance
from nomic.engine.terrain import Halt, Transfer
from nomic.engine.turn import Turn
from nomic.model.board import Place
from nomic.model.play import Action, Move, Play, Subject
from nomic.model.tokens import TOKEN_NAMES, Tokens
from nomic.model.verdict import Refusal, Span

_PLENTY = sum((Tokens.of(kind, 100) for kind in TOKEN_NAMES), Tokens())
# No text has these spans, so a refusal that points at one is of the Action just added, or of the Move.
ADDED = Span(-1, -1)
THE_MOVE = Span(-2, -2)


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
    return turn._as(_Lenient)


def strict(turn: Turn) -> Turn:
    return turn._as(Turn)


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
        self._changes: dict[Course, dict[int, int]] = {}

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

    def fewest_changes(self, turn: Turn, move: Move, most: int) -> int | None:
        """How many more Line Changes a normal Move needs at this LV, at the least. None if `most` would not do."""
        lv, start = turn.player.lv, turn.heading
        if not (lv and start and move.to):
            return None
        course, far = course_from(turn, start, move.to, move.via), turn.board.distances(start.station)
        kinds = set(map(type, course.terrain))
        if Transfer not in kinds and any(far[station] > lv for station in (*move.via, move.to.station)):
            return None
        if Halt in kinds or not most:
            return 0
        # One search answers for every LV that steering can bring.
        fastest = max(lv, turn.before.players[turn.mover].lv + lv_step(turn.rules))
        turning = turn.applies("1.5.a/turning")
        course = course._replace(distance=fastest, changes=turn.changes + most, turning_meets_blocks=turning)
        if course not in self._changes:
            self._spend_on(course)
            try:
                self._changes[course] = changes_by_distance(turn.board, course)
            except SearchTooLarge:
                return 0
        needed = self._changes[course].get(lv)
        return None if needed is None else max(0, needed - turn.changes)

    def _spend_on(self, course: Course) -> None:
        """A search costs more the further it goes, and the more ways it may branch."""
        self.budget.spend(course.distance**2 * course.changes // 16)

    def _routes_for(self, turn: Turn, move: Move) -> Sequence[Route | None]:
        turn.span = move.span
        if not move.to or not turn.heading or special_moves(turn):
            return routes_for(turn, move)
        course = course_from(turn, turn.heading, move.to, move.via, needs_of(turn))
        turn.hooks.check(hookspecs.check_move, turn)
        if course not in self._routes:
            self._spend_on(course)
            self._routes[course] = ()
            with suppress(NoRoute):
                self._routes[course] = routes_for(turn, move)
        if not self._routes[course]:
            raise NoRoute.of(turn)
        return self._routes[course]
