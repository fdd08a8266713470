"""The search for a Play that an enacted rule makes a win, wherever it ends."""

from collections.abc import Container, Iterator
from contextlib import suppress
from itertools import islice

from nomic.advice.fillings import worth_trying
from nomic.advice.next_steps import actions_after
from nomic.advice.search import POSITIONS, WayFinder
from nomic.advice.steering import moves_after_each, speeds_and_changes
from nomic.advice.trials import Budget, OutOfPositions, enriched, performed
from nomic.advice.wins import wins
from nomic.engine.turn import Turn
from nomic.model.play import Play, Spot

_MOST_FILLINGS = 12


class RuleWins:
    """Tries each Move, with one Action before it and one enacted Action after. Raises if the draft is not legal."""

    def __init__(self, blank: Turn, draft: Play, usual_goal: str) -> None:
        self.blank, self.draft = blank, draft
        self.budget = Budget(POSITIONS)
        finder = WayFinder(blank, draft, Spot(usual_goal), self.budget)
        self.effects, self.missing, self.turn_end = finder.effects, finder.missing, finder.turn_end
        self.enacted = [row for row in self.effects.rows if row.id in blank.rules._enacted]

    def first(self, stations: Container[str] | None = None) -> Turn | None:
        """Any `stations` are the only ones at which a Move is worth ending."""
        with suppress(OutOfPositions):
            for moved in self._moves():
                self.budget.spend()
                if stations is not None and not (moved.place and moved.place.station in stations):
                    continue
                for turn in self.turn_end.each(self._with_an_action(moved)):
                    if wins(turn):
                        return turn
        return None

    def _moves(self) -> Iterator[Turn]:
        """Those that change neither LV nor Line come first, since they are few."""
        starts = [self.effects.real, *self._starts()]
        for start in starts:
            yield from moves_after_each(self.blank, [start])
        for start in starts:
            yield from moves_after_each(self.blank, speeds_and_changes(self.blank, start))

    def _starts(self) -> Iterator[Turn]:
        """The draft with an Action that is enacted or grants a Special Move, and whatever pays for that."""
        granting = [action.id for action, _ in self.effects.kinds.grants]
        for id in dict.fromkeys([*(row.id for row in self.enacted), *granting]):
            turns = list(actions_after(self.effects.rich_blank, self.draft, [id]))
            turns = turns or list(actions_after(self.blank, self.draft, [id]))
            for turn in sorted(turns, key=lambda turn: not turn.winners)[:_MOST_FILLINGS]:
                yield from islice(self.missing.supplied(turn.play, 0), 1)

    def _with_an_action(self, moved: Turn) -> Iterator[Turn]:
        """The Turn itself, and then with each Action that would win if it were paid for."""
        yield moved
        rich = enriched(moved)
        rich_wins = wins(rich)
        for row in self.enacted:
            if row.phase == "pre":
                continue
            for action in worth_trying(moved, row.id):
                longer = performed(moved, action)
                if not longer and not rich_wins:
                    longer = performed(rich, action)
                if longer:
                    self.budget.spend()
                if longer and (longer.mover in longer.winners or wins(longer)):
                    yield from self.missing.supplied(longer.play, 0)
