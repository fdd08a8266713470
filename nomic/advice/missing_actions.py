"""The Actions that a refused Play is missing: those that lift the refusal, and those that pay."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from nomic.advice.action_effects import ActionEffects, Effect
from nomic.advice.play_cost import lost_and_gained, play_cost, token_changes
from nomic.advice.trials import ADDED, THE_MOVE, Miss, Trials, performed, strict
from nomic.engine.turn import Turn
from nomic.model.play import Action, Play
from nomic.model.tokens import PLASTIC, TOKEN_NAMES, Tokens
from nomic.model.verdict import Span

_MOST_CURES = 3
_MOST_PARTIAL_CURES = 3
_MOST_FUNDING = 6
_MOST_PURSES = 24


class _Extra(NamedTuple):
    action: Action
    after_move: bool


def _spent(turn: Turn) -> Tokens:
    return lost_and_gained(token_changes(turn))[0]


def _kinds_gained(before: Turn, after: Turn) -> set[str]:
    return {kind for kind, _ in after.player.tokens.less(before.player.tokens).held()}


class MissingActions:
    def __init__(self, effects: ActionEffects, trials: Trials) -> None:
        self.effects, self.trials = effects, trials
        self._cures: dict[Hashable, list[_Extra]] = {}
        self._unaffordable: set[Hashable] = set()

    def _with(self, play: Play, *extras: _Extra, span: Span | None = None) -> Play:
        """What is added goes before what it serves, but after the Player's own draft."""
        pre = [evolve(action, span=span) for action, after_move in extras if not after_move]
        post = [evolve(action, span=span) for action, after_move in extras if after_move]
        before = self.effects.draft_with(*pre, *play.before[len(self.effects.draft.before) :]).before
        return evolve(play, before=before, after=(*post, *play.after))

    def supplied(self, play: Play, cures: int = _MOST_CURES) -> Iterator[Turn]:
        """The Play itself if it stands, or else longer ones that do."""
        effects, judge = self.effects, self.trials.judge
        if isinstance(miss := judge(effects.blank, play), Turn):
            yield miss
            return
        if isinstance(rich := judge(effects.rich_blank, play), Miss):
            found = self._cures_for(effects.rich_blank, play, rich) if cures else []
        else:
            yield from self._funded(play, miss, rich)
            found = self._cures_for(effects.blank, play, miss) if cures and miss.span == THE_MOVE else []
        for cure in found:
            yield from self.supplied(self._with(play, cure), cures - 1)

    def _extras(self, play: Play, set_off: bool) -> Iterator[_Extra]:
        effects = self.effects
        yield from (_Extra(each.action, False) for each in effects.kinds.others + effects.kinds.clearings)
        if not (set_off and play.move):
            return
        if isinstance(moved := self.trials.judge(effects.free_blank, evolve(play, after=())), Turn):
            for row in effects.rows:
                if row.phase == "post" or (row.phase == "neutral" and play.after):
                    yield from (_Extra(action, True) for action in effects.fillings(moved, row.id)[:3])

    def _cures_for(self, blank: Turn, play: Play, miss: Miss) -> list[_Extra]:
        """Each Action with which this refusal goes away, though a later one may remain."""
        key = (blank is self.effects.blank, miss.refusal.problems[0].message, miss.set_off and play.move)
        if key not in self._cures:
            # What opens a goal that is shut is the likeliest cure, and saves trying every other Action.
            keys = [_Extra(each.action, False) for each in self.effects.keys if each.action not in play.before]
            if play.after:
                keys += [_Extra(action, True) for action, _ in keys]
            found = self._cures_among(keys, blank, play, miss)
            self._cures[key] = found or self._cures_among(self._extras(play, miss.set_off), blank, play, miss)
        return self._cures[key]

    def _cures_among(self, extras: Iterable[_Extra], blank: Turn, play: Play, miss: Miss) -> list[_Extra]:
        whole, partial, clause = [], [], miss.refusal.problems[0].clause
        for extra in extras:
            tried = self.trials.judge(blank, self._with(play, extra, span=ADDED))
            if isinstance(tried, Turn):
                whole.append(extra)
            elif tried.span != ADDED and tried.set_off >= miss.set_off and tried.refusal.problems[0].clause != clause:
                partial.append(extra)
        return whole + partial[:_MOST_PARTIAL_CURES]

    def _funds_for(self, rich: Turn) -> list[_Extra]:
        """The Actions that bring in a kind of Token which the Play lacks, or which would buy one."""
        effects = self.effects
        short = _spent(rich).less(effects.blank.players[rich.mover].tokens)
        wanted = {kind for kind, _ in short.held()}
        for row in map(rich.row, rich.done):
            if row.cost.any or row.cost.plastic:
                wanted |= set(TOKEN_NAMES)
            elif row.worth:
                wanted |= set(TOKEN_NAMES) - set(PLASTIC)
        funds = list(self._sources_after(rich.play))
        funds += [(_Extra(each.action, False), effects.start, each.turn) for each in self._sources]
        for _ in range(2):
            useful = [each for each in funds if _kinds_gained(*each[1:]) & wanted]
            wanted |= {kind for _, before, after in useful for kind in _kinds_gained(after, before)}
        return [extra for extra, _, _ in useful]

    def _sources_after(self, play: Play) -> Iterator[tuple[_Extra, Turn, Turn]]:
        """What might bring in Tokens between the Move and the Actions after it, with the Turn before and after."""
        effects = self.effects
        if not play.after or isinstance(moved := self.trials.judge(effects.rich_blank, evolve(play, after=())), Miss):
            return
        known = {each.action.id for each in effects.kinds.funds}
        for row in effects.rows:
            # No row tells what an enacted Action brings in, so each is tried.
            if row.phase != "pre" and (row.gain or row.id in known or row.id in moved.rules._enacted):
                for action in effects.fillings(moved, row.id):
                    if after := performed(moved, action):
                        yield _Extra(action, True), moved, after

    @cached_property
    def _sources(self) -> list[Effect]:
        """What brings in Tokens before the Move, and lacks nothing but its price."""
        start = strict(self.effects.start)
        return [each for each in self.effects.kinds.funds if performed(start, each.action)]

    def _funded(self, play: Play, miss: Miss, rich: Turn) -> Iterator[Turn]:
        """The Play with as few Actions as will pay for it."""
        bill = (_spent(rich), play.move, play.after, miss.set_off)
        if bill in self._unaffordable:
            return
        funds, seen = self._funds_for(rich), set[Hashable]()
        purses: list[tuple[tuple[_Extra, ...], bool]] = [((), miss.set_off)]
        for _ in range(_MOST_FUNDING):
            found, shorter, purses = [], purses[:_MOST_PURSES], []
            for extras, set_off in shorter:
                for longer in [(*extras, extra) for extra in funds if set_off or not extra.after_move]:
                    if (key := frozenset(Counter(longer).items())) in seen:
                        continue
                    tried = self.trials.judge(self.effects.blank, self._with(play, *longer, span=ADDED))
                    if isinstance(tried, Turn):
                        found.append(tried)
                    elif tried.span != ADDED:
                        seen.add(key)
                        purses.append((longer, tried.set_off))
            if found:
                yield from found
                return
        self._unaffordable.add(bill)

    def cheapened(self, turn: Turn) -> Turn:
        """The Play with one more Action, if that saves more Tokens than it costs."""
        if not (spent := _spent(turn)):
            return turn
        tried = (self.trials.judge(self.effects.blank, self._with(turn.play, x)) for x in self._extras(turn.play, True))
        return min([turn, *(each for each in tried if isinstance(each, Turn) and _spent(each) != spent)], key=play_cost)

    def obstacles(self, play: Play, cures: int = _MOST_CURES) -> list[Miss]:
        """What is left in the way of a Play once all is supplied that can be, and then what stops the cure."""
        effects, judge = self.effects, self.trials.judge
        if isinstance(miss := judge(effects.blank, play), Turn):
            return []
        if not cures or isinstance(rich := judge(effects.rich_blank, play), Turn):
            return [miss]
        for cure in self._cures_for(effects.rich_blank, play, rich)[:1]:
            tried = judge(effects.blank, self._with(play, cure, span=ADDED))
            alone = next(self.supplied(self._with(effects.draft, cure), 0), None) if not cure.after_move else None
            if isinstance(tried, Miss) and tried.span == ADDED and not alone:
                return [rich, tried]
            paid = [_Extra(action, False) for action in alone.play.before[len(effects.draft.before) :]] if alone else []
            return self.obstacles(self._with(play, *(paid or [cure])), cures - 1) or [miss]
        return [rich]
