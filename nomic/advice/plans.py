"""A way to a Station over several Turns, supposing that the other Players Pass."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

from attrs import evolve

from nomic.advice.action_effects import ActionEffects
from nomic.advice.next_steps import played, with_action
from nomic.advice.play_cost import play_cost
from nomic.advice.search import WayFinder
from nomic.advice.steering import change_row, lv_step, moves_after_each, speeds_and_changes
from nomic.advice.trials import Budget, OutOfPositions
from nomic.engine import hookspecs
from nomic.engine.moving import course_from
from nomic.engine.phases import end_turn, pass_turn
from nomic.engine.routes import SearchTooLarge, changes_by_distance
from nomic.engine.turn import Turn
from nomic.model.play import Play, Spot
from nomic.model.state import State
from nomic.model.verdict import Envelope, Refusal
from nomic.reading.reader import Reader

_POSITIONS = 8000
_MOST_TURNS = 20
# Of the positions after each Turn, so many are looked at closely, so many tried for a last Play, and so many played on.
_WEIGHED, _TRIED, _FOLLOWED = 30, 8, 3
# What sorting the Actions of one position counts as.
_SURVEY = 60
_DETOUR = 6
_WAIT = timedelta(weeks=1)


class _Step(NamedTuple):
    """The Player's Turns so far, and the start of their next."""

    turns: tuple[Turn, ...]
    blank: Turn
    draft: Play


class _Reached(NamedTuple):
    """Some Turns, and the Station that the Piece makes for next. Less `wealth` is worse while the goal is shut."""

    turns: tuple[Turn, ...]
    aim: str
    wealth: int


class Planner:
    """Goes a Turn at a time from the few positions that look nearest, so a plan is the shortest that it found."""

    def __init__(self, reader: Reader, envelope: Envelope, goal: Spot) -> None:
        self.reader, self.envelope, self.goal = reader, envelope, goal
        self.budget = Budget(_POSITIONS)

    def plan(self, state: State, drafts: Sequence[Play]) -> tuple[Turn, ...] | None:
        steps = [self._step((), state, draft) for draft in drafts]
        seen: set[object] = set()
        with suppress(OutOfPositions):
            for _ in range(_MOST_TURNS):
                finders = []
                for step in steps:
                    with suppress(Refusal):
                        finders.append((step, finder := self._finder(step)))
                        if last := next(finder.any_ways(), None):
                            return (*step.turns, finder.cheapest() or last)
                reached = [each for step, finder in finders[:_FOLLOWED] for each in self._onward(step, finder)]
                steps = [self._next(each.turns) for each in self._nearest(reached, seen)]
        return None

    def _step(self, turns: tuple[Turn, ...], state: State, draft: Play) -> _Step:
        blank = self.reader.turn(state, self._envelope(state, len(turns)))
        self.reader.play(blank, f"{draft.author} :", draft=True)
        return _Step(turns, blank, draft)

    def _envelope(self, state: State, turns: int) -> Envelope:
        """Where the rules go by posting times, the Player is supposed to wait a good while between Turns."""
        posted = self.envelope.posted
        if turns and posted and any(self.reader.hooks.each(hookspecs.needs_posting_times, state.rules)):
            with suppress(OverflowError):
                return Envelope(posted + _WAIT * turns)
        return self.envelope

    def _finder(self, step: _Step) -> WayFinder:
        self.budget.spend(_SURVEY)
        return WayFinder(step.blank, step.draft, self.goal, self.budget)

    def _next(self, turns: tuple[Turn, ...]) -> _Step:
        ended = turns[-1].fork()
        end_turn(ended)
        state = ended.freeze()
        for other in [name for name in state.players if name != ended.mover]:
            if state.to_play == ended.mover:
                break
            state = self._after_pass(state, state.to_play or other)
        return self._step(turns, state, Play(ended.play.author))

    def _after_pass(self, state: State, player: str) -> State:
        """A Player who may not Pass is passed over."""
        blank = self.reader.turn(state, evolve(self.envelope, by=None))
        try:
            turn = played(blank, self.reader.play(blank, f"{player} : Pass"))
            end_turn(turn)
        except Refusal:
            pass_turn(turn := blank, player, blank.fork(), 0)
        return turn.freeze()

    def _drafts(self, effects: ActionEffects) -> Iterator[Turn]:
        yield from speeds_and_changes(effects.blank, effects.real)
        for each in effects.kinds.grants:
            with suppress(Refusal):
                yield played(effects.blank, effects.draft_with(each.action))

    def _onward(self, step: _Step, finder: WayFinder) -> Iterator[_Reached]:
        """Where this Turn could go. While the goal is shut, the Piece takes what it can, and follows advice."""
        effects = finder.effects
        shut = bool(effects.keys) and not finder.opened
        price = [kind for key in effects.keys[:1] for kind, _ in effects.outlay(key.turn).held()] if shut else []
        takings = [each.action for each in effects.kinds.funds if not effects.outlay(each.turn)] if shut else []
        for turn in finder.turn_end.each(moves_after_each(step.blank, self._drafts(effects))):
            self.budget.spend()
            if not turn.place:
                continue
            if turn.board.is_terminus(turn.place.station):
                for action in takings:
                    with suppress(Refusal):
                        turn = finder.turn_end.finished(played(step.blank, with_action(turn.play, action))) or turn
            aim = self._advised(turn) if shut else self.goal.station
            yield _Reached((*step.turns, turn), aim, sum(turn.player.tokens[kind] for kind in price))

    def _advised(self, turn: Turn) -> str:
        advice = turn.hooks.each(hookspecs.advise, turn)
        goals = next((each.goals for each in reversed(advice) if each.goals), (self.goal.station,))
        far = turn.board.distances(turn.here("1.5.0").station)
        allowed = [goal for goal in goals if not any(goal in each.avoid for each in advice)]
        return min(allowed, key=far.__getitem__, default=self.goal.station)

    def _nearest(self, reached: list[_Reached], seen: set[object]) -> list[_Reached]:
        def spent(each: _Reached) -> list[int]:
            return [sum(column) for column in zip(*map(play_cost, each.turns), strict=True)]

        def roughly(each: _Reached) -> tuple[int, int, int, int]:
            turn = each.turns[-1]
            far = turn.board.distances(each.aim)[turn.here("1.5.0").station]
            return -each.wealth, _turns_to_cover(turn, far), play_cost(turn)[0], far

        def closely(each: _Reached) -> tuple[int, int, int, list[int]]:
            turns, far = self._turns_needed(each)
            return -each.wealth, turns, far if turns > 1 else 0, spent(each)

        fresh: dict[object, _Reached] = {}
        for each in sorted(reached, key=roughly):
            turn = each.turns[-1]
            if len(fresh) < _WEIGHED and (key := (turn.place, turn.player.lv, turn.player.tokens)) not in seen:
                fresh.setdefault(key, each)
        best = sorted(fresh, key=lambda key: closely(fresh[key]))[:_TRIED]
        seen.update(best[:_FOLLOWED])
        return [fresh[key] for key in best]

    def _turns_needed(self, reached: _Reached) -> tuple[int, int]:
        """A guess that knows which way the Piece faces and how many Line Changes it can pay for; and how far it is."""
        turn = reached.turns[-1]
        start, lv = turn.heading or turn.here("1.5.0"), turn.player.lv
        far = turn.board.distances(reached.aim)[start.station]
        row = change_row(turn.rules)
        changes = max(n for n in range(min(row.repeats, 3) + 1) if turn.player.tokens.covers(row.cost.tokens * n))
        to = self.goal if reached.aim == self.goal.station else Spot(reached.aim)
        course = course_from(turn, start, to)._replace(distance=far + _DETOUR, changes=changes)
        self.budget.spend(1 + changes * 2)
        try:
            distances = changes_by_distance(turn.board, course)
        except SearchTooLarge:
            distances = {}
        if any(abs(distance - lv) <= lv_step(turn.rules) for distance in distances):
            return 1, far
        far = min(distances, default=far + _DETOUR)
        return max(2, _turns_to_cover(turn, far)), far


def _turns_to_cover(turn: Turn, far: int) -> int:
    """Speeding up all the way. A Piece that is too fast to stop there needs a Turn more."""
    turns, lv, rise = 0, turn.player.lv, lv_step(turn.rules)
    if far < max(1, lv - rise):
        return 2
    while far > 0:
        turns, lv = turns + 1, lv + rise
        far -= lv
    return turns
