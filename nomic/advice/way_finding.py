"""The search for a Play that ends at a Station.

It first finds the Plays that would get there if nothing were forbidden and everything could be paid for, and then
mends each of those until the referee lets it stand.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations, combinations_with_replacement

from attrs import evolve

from nomic.advice.endings import Endings
from nomic.advice.means import Means
from nomic.advice.mending import THE_MOVE, Mender
from nomic.advice.options import actions_after, played
from nomic.advice.play_cost import play_cost
from nomic.advice.trials import Budget, OutOfPositions, Trials
from nomic.engine.moving import needs_of, special_moves
from nomic.engine.terrain import Transfer
from nomic.engine.turn import Turn, terrain_for
from nomic.model.phrase import Vocabulary
from nomic.model.play import Action, Move, Play, Spot

POSITIONS = 6000
_MOST_CHANGES = 5
_MOST_TOGETHER = 3
# What a vain search for an ending counts as, in positions.
_VAIN_ENDING = 20


def speeds_and_changes(blank: Turn, draft: Play, vocabulary: Vocabulary) -> Iterator[Play]:
    """The draft with each change of LV and each number of Line Changes that it can take, cheapest first."""
    turn = played(blank, draft)
    if turn.granted or not (turn.place and turn.player.started):
        yield draft
        return
    faster_or_slower = actions_after(blank, draft, vocabulary, turn.rules.value("steering.speeds", tuple))
    speeds = [draft, *(each.play for each in faster_or_slower if each.player.lv)]
    change = turn.rules.value("steering.change", str)
    for _ in range(min(turn.rules.actions[change].repeats, 5) + 1):
        yield from speeds
        speeds = [each.play for speed in speeds for each in actions_after(blank, speed, vocabulary, [change])]


class WayFinder:
    """Raises `Refusal` if the draft itself is not legal."""

    def __init__(self, blank: Turn, draft: Play, vocabulary: Vocabulary, goal: Spot, budget: Budget) -> None:
        self.means, self.trials = Means(blank, draft, vocabulary, goal), Trials(budget)
        self.mender = Mender(self.means, self.trials)
        # The Plays that would have got there, and were refused.
        self.near_misses: list[Turn] = []
        # Those that got there, and were refused as the Turn ended.
        self.unfinished: list[Turn] = []
        self.endings = Endings(blank)
        self.gave_up = False
        self._best: Turn | None = None
        self._drafts: dict[tuple[Action, ...], Turn | None] = {}

    def cheapest(self) -> Turn | None:
        try:
            for turn in self._ways(directly=True):
                self._best = min(self._best or turn, turn, key=play_cost)
            cheaper = self._best and self.endings.finished(self.mender.cheapened(self._best))
            if cheaper and self.means.ends_there(cheaper):
                self._best = cheaper
        except OutOfPositions:
            self.gave_up = True
        return self._best

    def any_ways(self) -> Iterator[Turn]:
        """Legal Plays in no order of cost. With none, this is quicker than `cheapest`, since it seeks no near miss."""
        means = self.means
        with suppress(OutOfPositions):
            near = means.goal.station in means.leaps_offered or means.goal.station in means.in_range
            forced = any(special.unstoppable for special in special_moves(means.start))
            yield from self._ways(directly=near and (forced or bool(self.opened)))

    @cached_property
    def opened(self) -> Play | None:
        """The draft with whatever the goal needs to admit the Piece, or None if that cannot be had before the Move."""
        means = self.means
        if means.admits(means.start):
            return means.draft
        mended = (turn for key in means.keys for turn in self.mender.mended(means.draft_with(key.action)))
        return next((turn.play for turn in mended), None)

    def _ways(self, directly: bool) -> Iterator[Turn]:
        means = self.means
        if directly:
            yield from self._by_move(means.goal, ())
        for action, after in means.clearings:
            if action.id in after.rules._enacted and after.place != means.start.place and means.ends_there(after):
                yield from self._with_changes((action,), None, ())
        for station, action in means.after_the_move():
            yield from self._by_move(Spot(station) if station else None, (action,))

    def _by_move(self, to: Spot | None, after: tuple[Action, ...]) -> Iterator[Turn]:
        """The Plays that Move to a Station, or Pass, and then have these Actions."""
        means = self.means
        if to and to.station not in means.in_range and to.station not in means.leaps_offered:
            return
        clearing = means.clearing_for((to or means.goal).station)
        if after:
            clearing = list(dict.fromkeys([*clearing, *means.clearing_for(means.goal.station)[:1]]))
        for size in range(_MOST_TOGETHER + 1):
            for cleared in combinations(clearing, size):
                if self._worth_trying(cleared) and (size < 2 or self._affordable(cleared)):
                    for pace in self._paces(to) if to else [()]:
                        yield from self._with_changes((*cleared, *pace), to, after)

    def _affordable(self, actions: tuple[Action, ...]) -> bool:
        return any(self.mender.mended(self.means.draft_with(*actions), 1))

    def _paces(self, to: Spot) -> Iterator[tuple[Action, ...]]:
        """The changes of LV, and the Special Moves that might be granted."""
        yield ()
        yield from self._speeds
        for action, after in self.means.grants:
            if after.granted and to.station in after.granted.stations:
                yield (action,)

    @cached_property
    def _speeds(self) -> list[tuple[Action, ...]]:
        actions = [each.action for each in self.means.speeds]
        found: list[tuple[Action, ...]] = [(action,) for action in actions]
        row = self.means.start.row
        for size in range(2, _MOST_TOGETHER + 1):
            for some in combinations_with_replacement(actions, size):
                kinds = [row(action).group or action.id for action in some]
                if all(kinds.count(kind) <= row(action).repeats for action, kind in zip(some, kinds, strict=True)):
                    found.append(some)
        return found

    def _worth_trying(self, actions: tuple[Action, ...]) -> Turn | None:
        """The Turn before its Move, unless it cannot be played at all or already costs as much as the best Play."""
        if actions not in self._drafts:
            tried = self.trials.judge(self.means.free_blank, self.means.draft_with(*actions))
            self._drafts[actions] = tried if isinstance(tried, Turn) else None
        turn = self._drafts[actions]
        return None if turn and self._best and play_cost(turn) >= play_cost(self._best) else turn

    def _with_changes(self, actions: tuple[Action, ...], to: Spot | None, after: tuple[Action, ...]) -> Iterator[Turn]:
        """With no more Line Changes than the Move needs."""
        if not (turn := self._worth_trying(actions)):
            return
        turnings = [each.action for each in self.means.turnings]
        if not to or any(to.station in special.stations for special in special_moves(turn)):
            lines = turn.board.lines_at(to.station) if to and not to.line else ()
            for spot in [Spot(to.station, line) for line in lines] if to and lines else [to]:
                yield from self._mended(self._would_do(turn.play, spot, after))
        if not to or turn.granted or not _may_reach(turn, to.station):
            return
        for count in range(_MOST_CHANGES + 1):
            done = False
            for changes in combinations_with_replacement(turnings, count):
                if (changed := self._worth_trying((*actions, *changes))) and (
                    whole := self._would_do(changed.play, to, after)
                ):
                    yield from self._mended(whole)
                    done = not needs_of(whole)
            if done:
                return

    def _would_do(self, draft: Play, to: Spot | None, after: tuple[Action, ...]) -> Turn | None:
        tried = self.trials.judge(self.means.free_blank, evolve(draft, move=Move(to, span=THE_MOVE), after=after))
        return tried if isinstance(tried, Turn) else None

    def _mended(self, whole: Turn | None) -> Iterator[Turn]:
        if whole and not (self._best and play_cost(whole) >= play_cost(self._best)):
            self.near_misses.append(whole)
            for mended in self.mender.mended(whole.play):
                if not (turn := self.endings.finished(mended)):
                    self.unfinished.append(mended)
                    self.trials.budget.spend(_VAIN_ENDING)
                elif self.means.ends_there(turn):
                    if turn.route:
                        turn.play = evolve(turn.play, move=Move(Spot(*turn.route.end[:2])))
                    yield turn


def _may_reach(turn: Turn, station: str) -> bool:
    if not turn.place or not turn.player.lv:
        return False
    near = turn.board.distances(station)[turn.place.station] <= turn.player.lv
    return near or any(isinstance(feature, Transfer) for feature in terrain_for(turn))
