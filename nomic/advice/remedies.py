"""The nearest legal Play to a refused one: the same Station and Actions, with what was missing or wrong put right.

The search adds one thing at a time, and goes on from a Play only if it is then refused for something new. It knows
Actions by their rows and by what they change. Its effort is counted in trials, so it gives the same answer everywhere.
"""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice
from typing import NamedTuple

from attrs import evolve

from nomic.advice.endings import Endings
from nomic.advice.fillings import worth_trying
from nomic.advice.options import actions_after, played
from nomic.engine import hookspecs
from nomic.engine.diagnosis import speed_change
from nomic.engine.faults import BrokenPlugin
from nomic.engine.form import barred_by, check_form
from nomic.engine.moving import NoRoute, course_from, needs_of, routes_for, special_moves
from nomic.engine.payment import Unpaid, discounted
from nomic.engine.phases import before_move, end_turn, from_move
from nomic.engine.routes import Course, Route, SearchTooLarge, changes_by_distance
from nomic.engine.terrain import Transfer
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.play import Action, Move, Play, Spot
from nomic.model.rules import ActionRow
from nomic.model.verdict import Refusal, Span

_TRIALS = 150
_MOST_ACTIONS = 24
_MOST_FILLINGS = 24
_MOST_SPEEDS = 4
_MOST_CHANGES = 5
_MOVE = -1


class _Miss(NamedTuple):
    """A refused Play. `at` is the index of the Action refused, `_MOVE`, or None for the Play as a whole."""

    play: Play
    turn: Turn
    refusal: Refusal
    at: int | None

    @property
    def action(self) -> Action | None:
        return None if self.at in (None, _MOVE) else self.play.actions[self.at or 0]

    @property
    def gist(self) -> Hashable:
        """What two misses share if nothing has been gained between them."""
        first = self.refusal.problems[0]
        if isinstance(self.refusal, NoRoute):
            return self.refusal.course
        lacking = self.refusal.lacking if isinstance(self.refusal, Unpaid) else None
        return self.action, self.at == _MOVE, first.clause, lacking


class _Spent(Exception):
    """The search has had all its trials."""


def nearest_legal(turn: Turn) -> Play | None:
    """A legal Play that keeps the intent of this Turn's, if one is found."""
    play = turn.play
    if not play.move or play.move.timeout or len(play.actions) > _MOST_ACTIONS:
        return None
    early = [action for action in play.after if turn.row(action).phase == "pre"]
    late = [action for action in play.before if turn.row(action).phase == "post"]
    before = (*(action for action in play.before if action not in late), *early)
    after = (*late, *(action for action in play.after if action not in early))
    with suppress(_Spent):
        return _Search(turn, play.move).remedy(evolve(play, before=before, after=after))
    return None


def _marked(action: Action, span: Span) -> Action:
    return Action(action.id, action.slots, tuple(_marked(each, span) for each in action.choices), span, action.wording)


class _Search:
    def __init__(self, turn: Turn, move: Move) -> None:
        self.turn, self.to, self.left = turn, move.to, _TRIALS
        self.speeds = turn.rules.value("steering.speeds", tuple)
        self.change = turn.rules.value("steering.change", str)
        self.start = turn.afresh(Play(turn.play.author))
        self.enacted = turn.rules._enacted
        self.endings = Endings(turn.afresh(Play(turn.play.author)))
        self.seen: set[Hashable] = set()
        self.tried: set[Play] = set()
        self.routes: dict[Course, Sequence[Route | None]] = {}
        self.fillings: dict[str, list[Action]] = {}

    def remedy(self, play: Play) -> Play | None:
        try:
            before_move(self.start)
        except Refusal:
            return None
        found = self._first_legal(play)
        return found and self._trimmed(found, play)

    def _spend(self, trials: float) -> None:
        if self.left < trials:
            raise _Spent
        self.left -= int(trials)

    def _spend_on(self, course: Course) -> None:
        """A search costs more the further it goes, and the more ways it may branch."""
        self._spend(course.distance**2 * course.changes * (1 + len(course.needs)) / 11)

    # Trying a Play

    def _miss(self, play: Play) -> _Miss | None:
        """How a Play is refused, if it is. Each part is given its index for a span, which the refusal hands back."""
        assert play.move
        self._spend(1 + len(play.actions) // 6)
        actions = tuple(_marked(action, Span(index, index)) for index, action in enumerate(play.actions))
        move, split = evolve(play.move, span=Span(_MOVE, _MOVE)), len(play.before)
        turn = self.turn.afresh(Play(play.author, actions[:split], move, actions[split:], play.notes))
        try:
            before_move(turn)
            turn.span = move.span
            end_turn(from_move(turn.fork(), move, self._routes(turn, move)))
        except BrokenPlugin:
            raise
        except Refusal as refusal:
            span = refusal.problems[0].span
            at = span.start if span and turn.before and span.start < len(actions) else None
            return _Miss(play, turn, refusal, at)
        return None

    def _routes(self, turn: Turn, move: Move) -> Sequence[Route | None]:
        """Most trials differ in nothing that bears on the route, so each is searched for once."""
        specials = special_moves(turn)
        if not (move.to and turn.heading) or not all(special.optional for special in specials):
            return routes_for(turn, move)
        turn.hooks.check(hookspecs.check_move, turn)
        course = course_from(turn, turn.heading, move.to, move.via, needs_of(turn))
        if any(move.to.station in special.stations for special in specials):
            self._spend_on(course)
            return routes_for(turn, move)
        if course not in self.routes:
            self.routes[course] = ()
            if self._is_near(course):
                self._spend_on(course)
                with suppress(NoRoute):
                    self.routes[course] = routes_for(turn, move)
        if not self.routes[course]:
            raise NoRoute.of(turn, course)
        return self.routes[course]

    def _is_near(self, course: Course) -> bool:
        assert course.to
        if any(isinstance(feature, Transfer) for feature in course.terrain):
            return True
        distances = self.turn.board.distances(course.start.station)
        return all(distances.get(station, 0) <= course.distance for station in (*course.via, course.to.station))

    def _first_legal(self, asked: Play) -> Play | None:
        """Try batches of Plays, always that which lies nearest to the one asked for."""
        order = count()
        batches: list[tuple[int, int, Iterable[Play], _Miss | None]] = [(0, next(order), [asked], None)]
        while batches:
            far, _, plays, last = heappop(batches)
            for play in plays:
                if play in self.tried:
                    continue
                self.tried.add(play)
                if not (miss := self._miss(play)):
                    return play
                if miss.gist not in self.seen and (not last or self._is_progress(miss, last)):
                    self.seen.add(miss.gist)
                    for further, mended in self._mendings(miss):
                        heappush(batches, (far + further, next(order), mended, miss))
        return None

    def _is_progress(self, miss: _Miss, last: _Miss) -> bool:
        if miss.turn.before is None:
            return miss.turn.minutes > miss.turn.rules.value("turn.minutes", int)
        if miss.action and miss.action not in last.play.actions:
            return isinstance(miss.refusal, Unpaid) and self._might_help(miss.action, last)
        if isinstance(miss.refusal, NoRoute) and isinstance(last.refusal, NoRoute):
            now, was = miss.refusal.course, last.refusal.course
            if (now.to, now.via, now.distance) != (was.to, was.via, was.distance):
                return bool(now.distance)
            return not set(was.terrain) <= set(now.terrain)
        if isinstance(miss.refusal, NoRoute):
            return last.at is None or 0 <= last.at < len(last.play.before) or miss.turn.granted == last.turn.granted
        # A Special Move to somewhere else is no help.
        return not (miss.turn.granted and (not self.to or self.to.station not in miss.turn.granted.stations))

    def _might_help(self, action: Action, last: _Miss) -> bool:
        """Whether an Action that cannot be paid for yet is worth raising the Tokens for."""
        if action.id == self.change or isinstance(last.refusal, Unpaid) or last.at is None:
            return True
        if not (code := self.turn.action_code.get(action.id)) or not last.play.move:
            return False
        self._spend(1)
        free = last.turn.fork()
        free.action = action
        try:
            code.perform(free, **action.slots)
            if isinstance(last.refusal, NoRoute) and not free.granted:
                free.done += (action,)
                course = last.refusal.course
                return not set(course.terrain) <= set(course_from(free, course.start, None).terrain)
            from_move(free, last.play.move, self._routes(free, last.play.move))
        except Refusal:
            return False
        return True

    def _trimmed(self, found: Play, asked: Play) -> Play:
        """The Play without whatever was added on the way, and is not needed after all."""
        added = [index for index, action in enumerate(found.before) if action not in asked.before]
        self.left += len(added)
        with suppress(_Spent):
            for index in reversed(added if len(added) > 1 else ()):
                shorter = evolve(found, before=found.before[:index] + found.before[index + 1 :])
                if shorter not in self.tried and not self._miss(shorter):
                    found = shorter
        return found

    # What might mend it

    def _mendings(self, miss: _Miss) -> Iterator[tuple[int, Iterable[Play]]]:
        """Batches of Plays, each with how far it strays from the one that missed."""
        play, action, no_route = miss.play, miss.action, isinstance(miss.refusal, NoRoute)
        if no_route or miss.turn.before is None or (action and action.id in (*self.speeds, self.change)):
            yield 1, self._steered(miss)
        if isinstance(miss.refusal, Unpaid):
            lacking = [kind for kind, _ in miss.refusal.lacking.held()]
            yield 1, self._with_one_of(miss, [row for row in self.rows if any(row.gain[kind] for kind in lacking)])
            if self.enacted:
                yield 2, self._funded_by_rule(miss, lacking)
            return
        if miss.at == _MOVE and not no_route and self.turn.rules._written:
            yield 1, self._finished(play)
        if miss.refusal.problems[0].rule == "1.17.4":
            yield 0, self._on_other_lines(miss)
        if action is None or action in self.turn.play.actions:
            # Tokens alone open no way.
            rows = [row for row in self.rows if not (no_route and row.gain)]
            yield 3, self._with_one_of(miss, [row for row in rows if row.phase == "pre"])
            yield (7 if no_route else 2), self._with_one_of(miss, [row for row in rows if row.phase != "pre"])
        if miss.at == _MOVE or action in play.after:
            if not no_route:
                yield 3, self._steered(miss)
            yield 6, self._on_other_lines(miss)
        if no_route and play.move and play.move.via:
            yield 7, [evolve(play, move=Move(play.move.to))]

    def _finished(self, play: Play) -> Iterator[Play]:
        """The Play with what the end of the Turn needs."""
        self._spend(2)
        with suppress(Refusal):
            if whole := self.endings.finished(played(self.endings.blank, play)):
                yield whole.play

    def _funded_by_rule(self, miss: _Miss, lacking: list[str]) -> Iterator[Play]:
        """The Play with an enacted Action that is seen to bring in what is lacking, just before it is wanted."""
        play, split = miss.play, len(miss.play.before)
        at = split if miss.at is None or miss.at == _MOVE else miss.at
        drafts = [Play(play.author, play.before[:at])]
        if miss.action and at >= split:
            drafts.insert(0, evolve(play, after=play.after[: at - split]))
        for draft in drafts:
            self._spend(2)
            with suppress(Refusal):
                had = played(self.endings.blank, draft).player.tokens
                turns = actions_after(self.endings.blank, draft, self.turn.vocabulary, self.enacted)
                gains = {turn: sum(turn.player.tokens.less(had)[kind] for kind in lacking) for turn in turns}
                for turn in sorted(filter(gains.get, gains), key=gains.__getitem__)[:_MOST_FILLINGS]:
                    if draft.move:
                        yield evolve(play, after=(*turn.play.after, *play.after[at - split :]))
                    else:
                        yield evolve(play, before=(*turn.play.before, *play.before[at:]))

    @cached_property
    def rows(self) -> list[ActionRow]:
        """The Actions, other than steering, that may come before a Move and change something. The free come first."""
        start, steering = self.start, (*self.speeds, self.change)
        rows = [row for row in start.rules.actions.values() if row.phase != "post" and row.id not in steering]
        useful = [row for row in rows if not row.lost and (row.gain or row.id in start.action_code)]
        return sorted(useful, key=lambda row: bool(row.cost))

    def _with_one_of(self, miss: _Miss, rows: list[ActionRow]) -> Iterator[Play]:
        play, split = miss.play, len(miss.play.before)
        at = split if miss.at is None or miss.at == _MOVE else miss.at
        for row in rows:
            for action in self._filled(row):
                if miss.action and at >= split and row.gain:
                    yield evolve(play, after=(*play.after[: at - split], action, *play.after[at - split :]))
                    if not row.minutes:
                        continue
                longer = evolve(play, before=(*play.before[:at], action, *play.before[at:]))
                if play.before and row.phase == "pre" and not self._is_well_formed(longer):
                    longer = evolve(play, before=(action, *play.before))
                yield longer

    def _is_well_formed(self, play: Play) -> bool:
        try:
            check_form(self.turn.afresh(play))
        except Refusal:
            return False
        return True

    def _filled(self, row: ActionRow) -> list[Action]:
        """An Action in each form worth trying. A Station in it is the Move's own."""
        if row.id in self.fillings:
            return self.fillings[row.id]
        start, vocabulary = self.start, self.turn.vocabulary
        gaps = vocabulary.wordings[row.id][0].gaps
        found: list[Action] = []
        if barred_by(start, row):
            pass
        elif not gaps:
            found = [Action(row.id)]
        elif row.id in self.enacted:
            found = worth_trying(start, row.id, vocabulary)
            found.sort(key=lambda action: not (self.to and self.to.station in action.slots.values()))
            found = found[:_MOST_FILLINGS]
        elif [gap.slot for gap in gaps] == ["station"]:
            found = [Action(row.id, FrozenMap({gaps[0].name: self.to.station}))] if self.to else []
        elif [gap.slot for gap in gaps] == ["player"]:
            found = [Action(row.id, FrozenMap({gaps[0].name: name})) for name in start.players if name != start.mover]
        elif start.player.tokens.covers(discounted(start, row, row.cost)[0].tokens):
            turns = actions_after(start.afresh(start.play), start.play, vocabulary, [row.id])
            found = [turn.done[-1] for turn in islice(turns, _MOST_FILLINGS) if not turn.done[-1].choices]
            self._spend(1 + len(found) / 2)
        self.fillings[row.id] = found
        return found

    def _on_other_lines(self, miss: _Miss) -> Iterator[Play]:
        """The Play with each Line Code that the Move, or the Action refused, might have."""
        play, action, lines_at = miss.play, miss.action, self.turn.board.lines_at
        for name, spot in action.slots.items() if action else ():
            for line in lines_at(spot.station) if action and isinstance(spot, Spot) else ():
                assert action
                other = evolve(action, slots=FrozenMap({**action.slots, name: Spot(spot.station, line)}))
                before, after = (tuple(other if a is action else a for a in side) for side in (play.before, play.after))
                yield evolve(play, before=before, after=after)
        if (move := play.move) and move.to:
            for code in (None,) if isinstance(miss.refusal, NoRoute) else lines_at(move.to.station):
                yield evolve(play, move=evolve(move, to=Spot(move.to.station, code)))

    def _steered(self, miss: _Miss) -> Iterator[Play]:
        """The Play at each LV that reaches its Station, with the Line Changes that this takes."""
        play, move = miss.play, miss.play.move
        if not (move and move.to) or (not any(each.id in self.speeds for each in play.before) and miss.at is None):
            return
        others = tuple(action for action in play.before if action.id not in (*self.speeds, self.change))
        turn = self.turn.afresh(evolve(play, before=others))
        try:
            self._spend(1)
            before_move(turn)
        except Refusal:
            return
        if not turn.heading or turn.granted:
            return
        changing, lv = turn.rules.actions[self.change], turn.player.lv
        most = 0 if barred_by(turn, changing) else min(changing.repeats, _MOST_CHANGES)
        turn.changes = most
        course = course_from(turn, turn.heading, move.to, move.via, needs_of(turn))
        course = course._replace(distance=lv + turn.rules.actions[self.speeds[0]].most)
        if not self._is_near(course):
            return
        self._spend_on(course)
        try:
            needed = changes_by_distance(turn.board, course)
        except SearchTooLarge:
            return
        asked_lv = miss.turn.player.lv
        written = [action for action in play.before if action.id == self.change]
        kept = 0 if miss.action in written or len(written) > most else len(written)
        within = [speed for speed in needed if speed_change(turn, lv, speed) is not None]
        within.sort(key=lambda speed: (max(needed[speed], kept), abs(speed - asked_lv)))
        # Line Changes go last, after whatever pays for them.
        for speed in within[:_MOST_SPEEDS]:
            changes = (written + [Action(self.change)] * most)[: max(needed[speed], kept)]
            faster = speed_change(turn, lv, speed) or ()
            at = next((i for i, action in enumerate(play.before) if action.id in self.speeds), len(others))
            yield evolve(play, before=(*others[:at], *faster, *others[at:], *changes))
