"""Adding to a refused Play the Actions that make it stand: those that lift the refusal, and those that pay."""

from collections import Counter
from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from nomic.advice.means import Effect, Means
from nomic.advice.play_cost import lost_and_gained, play_cost, token_changes
from nomic.advice.trials import Miss, Trials, performed, strict
from nomic.engine.turn import Turn
from nomic.model.play import Action, Play
from nomic.model.tokens import PLASTIC, TOKEN_NAMES, Tokens
from nomic.model.verdict import Span

# No text has these spans, so a refusal that points at one is of the Action just added, or of the Move.
_ADDED = Span(-1, -1)
THE_MOVE = Span(-2, -2)
_MOST_CURES = 3
_MOST_PARTIAL_CURES = 3
_MOST_FUNDING = 6
_MOST_PURSES = 24


class _Extra(NamedTuple):
    action: Action
    after_move: bool


def _spent(turn: Turn) -> Tokens:
    return lost_and_gained(token_changes(turn))[0]


class Mender:
    def __init__(self, means: Means, trials: Trials) -> None:
        self.means, self.trials = means, trials
        self._cures: dict[Hashable, list[_Extra]] = {}
        self._unaffordable: set[Hashable] = set()

    def _with(self, play: Play, *extras: _Extra, span: Span | None = None) -> Play:
        """What is added goes before what it serves, but after the Player's own draft."""
        pre = [evolve(action, span=span) for action, after_move in extras if not after_move]
        post = [evolve(action, span=span) for action, after_move in extras if after_move]
        before = self.means.draft_with(*pre, *play.before[len(self.means.draft.before) :]).before
        return evolve(play, before=before, after=(*post, *play.after))

    def mended(self, play: Play, cures: int = _MOST_CURES) -> Iterator[Turn]:
        """The Play itself if it stands, or else longer ones that do."""
        means, judge = self.means, self.trials.judge
        if isinstance(miss := judge(means.blank, play), Turn):
            yield miss
            return
        if isinstance(rich := judge(means.rich_blank, play), Miss):
            found = self._cures_for(means.rich_blank, play, rich) if cures else []
        else:
            yield from self._funded(play, miss, rich)
            found = self._cures_for(means.blank, play, miss) if cures and miss.span == THE_MOVE else []
        for cure in found:
            yield from self.mended(self._with(play, cure), cures - 1)

    def _extras(self, play: Play, set_off: bool) -> Iterator[_Extra]:
        means = self.means
        yield from (_Extra(each.action, False) for each in means.others + means.clearings)
        if set_off and isinstance(moved := self.trials.judge(means.free_blank, evolve(play, after=())), Turn):
            for row in means.rows if play.move else ():
                if row.phase == "post" or (row.phase == "neutral" and play.after):
                    yield from (_Extra(action, True) for action in means.fillings(moved, row.id)[:3])

    def _cures_for(self, blank: Turn, play: Play, miss: Miss) -> list[_Extra]:
        """Each Action with which this refusal goes away, though a later one may remain."""
        problem = miss.refusal.problems[0]
        key = (blank is self.means.blank, problem.message, miss.set_off and play.move)
        if key not in self._cures:
            whole, partial = [], []
            for extra in self._extras(play, miss.set_off):
                tried = self.trials.judge(blank, self._with(play, extra, span=_ADDED))
                if isinstance(tried, Turn):
                    whole.append(extra)
                elif tried.span != _ADDED and tried.set_off >= miss.set_off:
                    partial += [extra] if tried.refusal.problems[0].clause != problem.clause else []
            self._cures[key] = whole + partial[:_MOST_PARTIAL_CURES]
        return self._cures[key]

    def _funds_for(self, rich: Turn) -> list[_Extra]:
        """The Actions that bring in a kind of Token which the Play lacks, or which would buy one."""
        means = self.means
        short = _spent(rich).less(means.blank.players[rich.mover].tokens)
        wanted = {kind for kind, _ in short.held()}
        for row in map(rich.row, rich.done):
            if row.cost.any or row.cost.plastic:
                wanted |= set(TOKEN_NAMES)
            elif row.worth:
                wanted |= set(TOKEN_NAMES) - set(PLASTIC)
        funds = [(_Extra(each.action, False), each.turn) for each in self._sources]
        for action, after in means.funds if rich.play.after else ():
            extra = _Extra(action, True)
            if isinstance(self.trials.judge(means.rich_blank, self._with(rich.play, extra)), Turn):
                funds.append((extra, after))
        for _ in range(2):
            useful = [(extra, after) for extra, after in funds if any(means.gain(after)[kind] for kind in wanted)]
            wanted |= {kind for _, after in useful for kind, _ in means.outlay(after).held()}
        found = [extra for extra, _ in useful]
        for row in means.rows if rich.play.after else ():
            if row.phase == "post" and any(row.gain[kind] for kind in wanted):
                found += [_Extra(action, True) for action in means.fillings(rich, row.id)]
        return found + list(self._enacted_takings(rich, wanted))

    def _enacted_takings(self, rich: Turn, wanted: set[str]) -> Iterator[_Extra]:
        """No row tells what an enacted Post-Move Action brings in, so each is tried."""
        means = self.means
        ids = [row.id for row in means.rows if row.phase == "post" and row.id in rich.rules._enacted]
        if not (ids and rich.play.after):
            return
        if isinstance(moved := self.trials.judge(means.rich_blank, evolve(rich.play, after=())), Turn):
            for action in (action for id in ids for action in means.fillings(moved, id)):
                after = performed(moved, action)
                if after and any(after.player.tokens[kind] > moved.player.tokens[kind] for kind in wanted):
                    yield _Extra(action, True)

    @cached_property
    def _sources(self) -> list[Effect]:
        """What brings in Tokens before the Move, and lacks nothing but its price."""
        start = strict(self.means.start)
        return [each for each in self.means.funds if performed(start, each.action)]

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
                    tried = self.trials.judge(self.means.blank, self._with(play, *longer, span=_ADDED))
                    if isinstance(tried, Turn):
                        found.append(tried)
                    elif tried.span != _ADDED:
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
        tried = (self.trials.judge(self.means.blank, self._with(turn.play, x)) for x in self._extras(turn.play, True))
        return min([turn, *(each for each in tried if isinstance(each, Turn) and _spent(each) != spent)], key=play_cost)

    def obstacles(self, play: Play, cures: int = _MOST_CURES) -> list[Miss]:
        """What is left in the way of a Play once all is mended that can be, and then what stops the cure."""
        means, judge = self.means, self.trials.judge
        if isinstance(miss := judge(means.blank, play), Turn):
            return []
        if not cures or isinstance(rich := judge(means.rich_blank, play), Turn):
            return [miss]
        for cure in self._cures_for(means.rich_blank, play, rich)[:1]:
            tried = judge(means.blank, self._with(play, cure, span=_ADDED))
            alone = next(self.mended(self._with(means.draft, cure), 0), None) if not cure.after_move else None
            if isinstance(tried, Miss) and tried.span == _ADDED and not alone:
                return [rich, tried]
            paid = [_Extra(action, False) for action in alone.play.before[len(means.draft.before) :]] if alone else []
            return self.obstacles(self._with(play, *(paid or [cure])), cures - 1) or [miss]
        return [rich]
