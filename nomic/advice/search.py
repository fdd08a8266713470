"""The search for a legal Play to a Station. Ways, plans, wins and remedies all come from it.

It first finds the Plays that would get there if nothing were forbidden and everything could be paid for, and then
adds what is missing from each of those until the referee lets it stand.
"""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import combinations, combinations_with_replacement

from attrs import evolve

from nomic.advice.action_effects import ActionEffects
from nomic.advice.missing_actions import MissingActions
from nomic.advice.play_cost import play_cost
from nomic.advice.steering import MOST_CHANGES, change_row, speed_rows
from nomic.advice.trials import THE_MOVE, Budget, OutOfPositions, Trials
from nomic.advice.turn_end import TurnEnd
from nomic.engine.moving import needs_of, special_moves
from nomic.engine.turn import Turn
from nomic.model.play import Action, Move, Play, Spot

POSITIONS = 6000
_MOST_TOGETHER = 3
# What a vain search for an ending counts as, in positions.
_VAIN_ENDING = 20


class WayFinder:
    """Raises `Refusal` if the draft itself is not legal."""

    def __init__(self, blank: Turn, draft: Play, goal: Spot, budget: Budget) -> None:
        self.effects, self.trials = ActionEffects(blank, draft, goal), Trials(budget)
        self.missing = MissingActions(self.effects, self.trials)
        # The Plays that would have got there, and were refused.
        self.near_misses: list[Turn] = []
        # Those that got there, and were refused as the Turn ended.
        self.unfinished: list[Turn] = []
        self.turn_end = TurnEnd(blank)
        self.gave_up = False
        self._best: Turn | None = None
        self._steered: set[Hashable] = set()
        self._drafts: dict[tuple[Action, ...], Turn | None] = {}

    def cheapest(self) -> Turn | None:
        if best := self.best_of(self._ways(directly=True)):
            with suppress(OutOfPositions):
                cheaper = self.turn_end.finished(self.missing.cheapened(best))
                if cheaper and self.effects.ends_there(cheaper):
                    return cheaper
        return best

    def best_of(self, turns: Iterable[Turn]) -> Turn | None:
        """The cheapest that is found within the budget. The search passes over whatever costs more than the last."""
        try:
            for turn in turns:
                self._best = min(self._best or turn, turn, key=play_cost)
        except OutOfPositions:
            self.gave_up = True
        return self._best

    def any_ways(self) -> Iterator[Turn]:
        """Legal Plays in no order of cost. With none, this is quicker than `cheapest`, since it seeks no near miss."""
        effects = self.effects
        with suppress(OutOfPositions):
            forced = any(special.unstoppable for special in special_moves(effects.start))
            yield from self._ways(directly=effects.may_reach(effects.goal.station) and (forced or bool(self.opened)))

    @cached_property
    def opened(self) -> Play | None:
        """The draft with whatever the goal needs to admit the Piece, or None if that cannot be had before the Move."""
        effects = self.effects
        if effects.admits(effects.start):
            return effects.draft
        mended = (turn for key in effects.keys for turn in self.missing.supplied(effects.draft_with(key.action)))
        return next((turn.play for turn in mended), None)

    def _ways(self, directly: bool) -> Iterator[Turn]:
        for turn in filter(self.effects.ends_there, self._attempts(directly)):
            if turn.route:
                turn.play = evolve(turn.play, move=Move(Spot(*turn.route.end[:2])))
            yield turn

    def _attempts(self, directly: bool) -> Iterator[Turn]:
        effects, author = self.effects, self.effects.draft.author
        if directly and effects.may_reach(effects.goal.station):
            yield from self.by_any_means(Play(author, move=Move(effects.goal)))
        for action, after in effects.kinds.clearings:
            if action.id in after.rules._enacted and after.place != effects.start.place and effects.ends_there(after):
                yield from self.as_written(Play(author, (action,), Move()))
        for station, action in effects.after_the_move():
            yield from self.by_any_means(Play(author, (), Move(Spot(station) if station else None), (action,)))

    # Ways to complete a Play. Its Actions follow those of the draft.

    def as_written(self, play: Play) -> Iterator[Turn]:
        """With only what lifts a refusal, pays for the Play, or ends the Turn."""
        yield from self._made_legal(self._would_do(play))

    def by_steering(self, play: Play) -> Iterator[Turn]:
        """With a change of LV and Line Changes as well."""
        rules, lv = self.effects.blank.rules, self.effects.start.player.lv
        speeds = sorted(self.effects.of(speed_rows(rules)), key=lambda each: abs(each.turn.player.lv - lv))
        turnings = [Action(change_row(rules).id)]
        for pace in [(), *[(each.action,) for each in speeds]]:
            yield from self.with_changes(play, pace, turnings)
            self._steered.add((play, pace, *turnings))

    def by_any_means(self, play: Play) -> Iterator[Turn]:
        """With whatever clears the way, changes LV or grants a Special Move."""
        effects, to = self.effects, play.move and play.move.to
        clearing = effects.clearing_for((to or effects.goal).station) + effects.clearing_for(effects.goal.station)[:1]
        clearing = [action for action in dict.fromkeys(clearing) if action not in play.before]
        turnings = [each.action for each in effects.kinds.turnings]
        for size in range(_MOST_TOGETHER + 1):
            for cleared in combinations(clearing, size):
                if self._worth_trying(cleared) and (size < 2 or self._affordable(cleared)):
                    for pace in self._paces(to) if to else [()]:
                        if (play, (*cleared, *pace), *turnings) not in self._steered:
                            yield from self.with_changes(play, (*cleared, *pace), turnings)

    def _affordable(self, actions: tuple[Action, ...]) -> bool:
        return any(self.missing.supplied(self.effects.draft_with(*actions), 1))

    def _paces(self, to: Spot) -> Iterator[tuple[Action, ...]]:
        """The changes of LV, and the Special Moves that might be granted."""
        yield ()
        yield from self._speeds
        for action, after in self.effects.kinds.grants:
            if after.granted and to.station in after.granted.stations:
                yield (action,)

    @cached_property
    def _speeds(self) -> list[tuple[Action, ...]]:
        actions = [each.action for each in self.effects.kinds.speeds]
        found: list[tuple[Action, ...]] = [(action,) for action in actions]
        row = self.effects.start.row
        for size in range(2, _MOST_TOGETHER + 1):
            for some in combinations_with_replacement(actions, size):
                kinds = [row(action).group or action.id for action in some]
                if all(kinds.count(kind) <= row(action).repeats for action, kind in zip(some, kinds, strict=True)):
                    found.append(some)
        return found

    def _worth_trying(self, actions: tuple[Action, ...]) -> Turn | None:
        """The Turn before its Move, unless it cannot be played at all or already costs as much as the best Play."""
        if actions not in self._drafts:
            tried = self.trials.judge(self.effects.free_blank, self.effects.draft_with(*actions))
            self._drafts[actions] = tried if isinstance(tried, Turn) else None
        turn = self._drafts[actions]
        return None if turn and self._best and play_cost(turn) >= play_cost(self._best) else turn

    def with_changes(self, play: Play, added: tuple[Action, ...], turnings: list[Action]) -> Iterator[Turn]:
        """With these Actions `added`, any Line Code that a Special Move needs, and as few `turnings` as will do."""
        move, play = play.move or Move(), evolve(play, before=(*play.before, *added))
        if not (turn := self._worth_trying(play.before)):
            return
        if not (to := move.to):
            yield from self.as_written(play)
            return
        if any(to.station in special.stations for special in special_moves(turn)):
            lines = turn.board.lines_at(to.station)
            for line in lines if len(lines) > 1 and not to.line else [to.line]:
                yield from self.as_written(evolve(play, move=evolve(move, to=Spot(to.station, line))))
        most = min(MOST_CHANGES, sum(turn.row(action).repeats for action in turnings))
        if turn.granted or (fewest := self.trials.fewest_changes(turn, move, most)) is None:
            return
        for count in range(fewest, most + 1):
            done = False
            for changes in combinations_with_replacement(turnings, count):
                changed = evolve(play, before=(*play.before, *changes))
                if self._worth_trying(changed.before) and (whole := self._would_do(changed)):
                    yield from self._made_legal(whole)
                    done = not needs_of(whole)
            if done:
                return

    def _would_do(self, play: Play) -> Turn | None:
        """The Turn, if nothing were forbidden and everything could be paid for."""
        assert play.move
        whole = evolve(self.effects.draft_with(*play.before), move=evolve(play.move, span=THE_MOVE), after=play.after)
        tried = self.trials.judge(self.effects.free_blank, whole)
        return tried if isinstance(tried, Turn) else None

    def _made_legal(self, whole: Turn | None) -> Iterator[Turn]:
        if whole and not (self._best and play_cost(whole) >= play_cost(self._best)):
            self.near_misses.append(whole)
            for supplied in self.missing.supplied(whole.play):
                if turn := self.turn_end.finished(supplied):
                    yield turn
                else:
                    self.unfinished.append(supplied)
                    self.trials.budget.spend(_VAIN_ENDING)
