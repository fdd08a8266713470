"""The search for a Play that an enacted rule makes a win, wherever it ends."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from nomic.advice.endings import Endings
from nomic.advice.fillings import worth_trying
from nomic.advice.means import Means
from nomic.advice.mending import Mender
from nomic.advice.options import actions_after, moves_after, played
from nomic.advice.trials import Budget, OutOfPositions, Trials, enriched, performed
from nomic.advice.way_finding import POSITIONS, speeds_and_changes
from nomic.advice.wins import wins
from nomic.engine.turn import Turn
from nomic.model.phrase import Vocabulary
from nomic.model.play import Move, Play, Spot
from nomic.model.verdict import Refusal

_MOST_FILLINGS = 12


class RuleWins:
    """Tries each Move, with one Action before it and one enacted Action after. Raises if the draft is not legal."""

    def __init__(self, blank: Turn, draft: Play, vocabulary: Vocabulary, usual_goal: str) -> None:
        self.blank, self.draft, self.vocabulary = blank, draft, vocabulary
        self.budget, self.endings = Budget(POSITIONS), Endings(blank)
        self.means = Means(blank, draft, vocabulary, Spot(usual_goal))
        self.mender = Mender(self.means, Trials(self.budget))
        self.enacted = [row for row in self.means.rows if row.id in blank.rules._enacted]

    def first(self) -> Turn | None:
        with suppress(OutOfPositions):
            for moved in self._moves():
                for turn in self.endings.each(self._with_an_action(moved)):
                    if wins(turn):
                        return turn
        return None

    def _moves(self) -> Iterator[Turn]:
        """Those that change neither LV nor Line come first, since they are few."""
        starts = [self.draft, *self._starts()]
        for start in starts:
            yield from self._moves_after(start, set())
        for start in starts:
            known: dict[int, set[Move]] = {}
            for draft in speeds_and_changes(self.blank, start, self.vocabulary):
                yield from self._moves_after(draft, known.setdefault(played(self.blank, draft).player.lv, set()))

    def _starts(self) -> Iterator[Play]:
        """The draft with an Action that is enacted or grants a Special Move, and whatever pays for that."""
        granting = [action.id for action, _ in self.means.grants]
        for id in dict.fromkeys([*(row.id for row in self.enacted), *granting]):
            turns = list(actions_after(self.means.rich_blank, self.draft, self.vocabulary, [id]))
            turns = turns or list(actions_after(self.blank, self.draft, self.vocabulary, [id]))
            for turn in sorted(turns, key=lambda turn: not turn.winners)[:_MOST_FILLINGS]:
                yield from (each.play for each in islice(self.mender.mended(turn.play, 0), 1))

    def _moves_after(self, draft: Play, known: set[Move]) -> Iterator[Turn]:
        with suppress(Refusal):
            for turn in moves_after(self.blank, draft, known):
                known.add(turn.play.move or Move())
                self.budget.spend()
                yield turn

    def _with_an_action(self, moved: Turn) -> Iterator[Turn]:
        """The Turn itself, and then with each Action that would win if it were paid for."""
        yield moved
        rich = enriched(moved)
        rich_wins = wins(rich)
        for row in self.enacted:
            for action in worth_trying(moved, row.id, self.vocabulary) if row.phase != "pre" else ():
                longer = performed(moved, action)
                if not longer and not rich_wins:
                    longer = performed(rich, action)
                if longer:
                    self.budget.spend()
                if longer and (longer.mover in longer.winners or wins(longer)):
                    yield from self.mender.mended(longer.play, 0)
