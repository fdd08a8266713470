"""An enacted rule may refuse a Play as its Turn ends. This adds the Actions that it wants, if there are any."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from attrs import evolve

from nomic.advice.fillings import worth_trying
from nomic.advice.next_steps import actions_after, played
from nomic.advice.trials import performed
from nomic.engine.faults import BrokenPlugin
from nomic.engine.phases import end_turn
from nomic.engine.turn import Turn
from nomic.model.play import Play
from nomic.model.verdict import Refusal

_MOST_ADDED = 3
_MOST_FOLLOWED = 2
_MOST_FILLINGS = 40
# After so many vain searches of every Action for one refusal, only enacted ones and known cures are tried for it.
_PATIENCE = 3


def refusal_at_end(turn: Turn) -> Refusal | None:
    try:
        end_turn(turn.fork())
    except BrokenPlugin:
        raise
    except Refusal as refusal:
        return refusal
    return None


class TurnEnd:
    """Finishes many Plays from one position. `blank` is a Turn there that has not begun."""

    def __init__(self, blank: Turn) -> None:
        self.blank = blank
        self._cures: dict[str, None] = {}
        self._failures: Counter[str] = Counter()

    def each(self, turns: Iterable[Turn]) -> Iterable[Turn]:
        return filter(None, map(self.finished, turns)) if self.blank.rules._written else turns

    def finished(self, turn: Turn) -> Turn | None:
        """The Turn, a longer one whose end stands, or None. One that has no Move yet is left as it is."""
        if not (turn.rules._written and turn.play.move) or not (refusal := refusal_at_end(turn)):
            return turn
        want = refusal.problems[0].message
        for play in chain(self._cured(turn, [want]), self._prepared(turn)):
            with suppress(Refusal):
                if not refusal_at_end(whole := played(self.blank, play)):
                    self._cures |= dict.fromkeys(action.id for action in play.after[len(turn.play.after) :])
                    self._failures[want] += play.before != turn.play.before
                    return whole
        self._failures[want] += 1
        return None

    def _cured(self, turn: Turn, wants: list[str]) -> Iterator[Play]:
        """Each Action added must meet the last of the `wants`, though another may then show itself."""
        followed: set[str] = set()
        for id in self._ids(wants[0]):
            for action in worth_trying(turn, id)[:_MOST_FILLINGS]:
                if not (longer := performed(turn, action)):
                    continue
                if not (refusal := refusal_at_end(longer)):
                    yield longer.play
                elif (want := refusal.problems[0].message) not in (*wants, *followed):
                    followed.add(want)
                    if len(wants) < _MOST_ADDED and len(followed) <= _MOST_FOLLOWED:
                        yield from self._cured(longer, [*wants, want])

    def _prepared(self, turn: Turn) -> Iterator[Play]:
        """The Play with each enacted Action that can come only before the Move."""
        play, rules = turn.play, turn.rules
        if ids := [id for id in rules._enacted if rules.actions[id].phase == "pre"]:
            longer = actions_after(self.blank, Play(play.author, play.before), ids)
            yield from (evolve(play, before=each.play.before) for each in islice(longer, _MOST_FILLINGS))

    def _ids(self, want: str) -> list[str]:
        """Known cures come first, then enacted Actions, and of each the free ones."""
        rules = self.blank.rules
        ids = rules.actions if self._failures[want] < _PATIENCE else {**self._cures, **rules._enacted}
        rows = [row for id in ids if not (row := rules.actions[id]).lost and row.phase != "pre"]
        rows.sort(key=lambda row: (row.id not in self._cures, row.id not in rules._enacted, bool(row.cost)))
        return [row.id for row in rows]
