"""Which Actions are open to a draft, each with a whole Play that holds it, and what the others lack."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from attrs import evolve

from nomic.advice.fillings import from_domains, worth_trying
from nomic.advice.next_steps import actions_after, every_action_after, moves_from, played, with_action
from nomic.advice.play_cost import lost_and_gained, token_changes
from nomic.advice.steering import at_other_speeds, speeds_and_changes
from nomic.advice.trials import performed
from nomic.advice.turn_end import TurnEnd, refusal_at_end
from nomic.engine.form import barred_by
from nomic.engine.payment import pay_for
from nomic.engine.phases import end_turn
from nomic.engine.turn import Turn
from nomic.model.play import Action, Move, Play
from nomic.model.tokens import Tokens
from nomic.model.verdict import Refusal

# So many fillings of a Pre-Move Action are tried for one that some Move can follow.
_MOST_TRIED = 40
# An enacted rule may refuse every Turn that holds some Action, so that is tried after only so many Moves.
_MOST_MOVES = 6


class Opening(NamedTuple):
    """`example` ends with the filling that the `whole` Play holds."""

    whole: Turn
    example: Turn
    fillings: list[Turn]
    needs_move: bool = False


def every_move_after(blank: Turn, draft: Play, whole: bool = True) -> list[Turn]:
    """Each Station and Line that can be reached by changing LV or Line, by the cheapest Play. Pass is last.

    Unless they must be `whole`, the Plays may lack something that the end of the Turn needs.
    """
    found: dict[Move, Turn] = {}
    turn_end = TurnEnd(blank)
    for each in speeds_and_changes(blank, played(blank, draft)):
        with suppress(Refusal):
            turns = moves_from(blank, each, found)
            found |= {turn.play.move or Move(): turn for turn in (turn_end.each(turns) if whole else turns)}
    return sorted(found.values(), key=lambda turn: (not turn.route, turn.route and turn.route.end[:2]))


def _stands(turn: Turn) -> bool:
    return not refusal_at_end(turn)


def _gold_gained(turn: Turn) -> int:
    return lost_and_gained(token_changes(turn))[1]["Go"]


def seems_open(moved: Turn, id: str) -> bool:
    """A quick look at whether an Action could follow a Move, which does not play the Move again."""
    return any(performed(moved, action) for action in worth_trying(moved, id))


class OpenActions:
    """Raises if the draft is not legal."""

    def __init__(self, blank: Turn, draft: Play) -> None:
        self.blank, self.draft = blank, draft
        self.turn = played(blank, draft)
        self._turn_end = TurnEnd(blank)
        self._affordable: dict[tuple[str, Tokens], bool] = {}

    @cached_property
    def _moves(self) -> list[Turn]:
        """The Moves that might come next, Special Moves too, those that say least first."""
        moves = every_move_after(self.blank, self.draft, whole=False)
        early = [id for id, row in self.turn.rules.actions.items() if row.phase == "pre"]
        for turn in actions_after(self.blank, self.draft, early):
            if turn.granted and not self.turn.granted:
                moves += self._moves_after(turn)
        moves = [turn for turn in moves if self._turn_end.finished(turn)]
        return sorted(moves, key=lambda turn: (not turn.route, len(turn.play.before)))

    def _moves_after(self, draft: Turn) -> Iterator[Turn]:
        with suppress(Refusal):
            yield from moves_from(self.blank, draft)

    def _completed(self, filling: Turn) -> Turn | None:
        """A whole Play that starts so. One that goes somewhere is better than a Pass, if it needs only more speed."""
        if filling.play.move:
            return next(filter(_stands, self._turn_end.each([filling])), None)
        passes = []
        for draft in chain([filling], at_other_speeds(self.blank, filling)):
            for turn in filter(_stands, self._turn_end.each(self._moves_after(draft))):
                if turn.route:
                    return turn
                passes.append(turn)
            if passes and filling.row(filling.done[-1]).phase != "pre":
                break
        return passes[0] if passes else None

    def _opening(self, draft: Play, id: str) -> Opening | None:
        fillings = list(every_action_after(self.blank, draft, [id]))
        for example in sorted(fillings, key=_gold_gained, reverse=True)[:_MOST_TRIED]:
            if whole := self._completed(example):
                return Opening(whole, example, list(self._turn_end.each(fillings)), draft is not self.draft)
        return None

    def _can_pay(self, moved: Turn, id: str) -> bool:
        """Most Moves leave much the same purse, so a fixed price is tried once for each."""
        row, code = moved.rules.actions[id], moved.action_code.get(id)
        if not row.cost or (code and code.price):
            return True
        key = id, moved.player.tokens
        if key not in self._affordable:
            self._affordable[key] = False
            with suppress(Refusal):
                pay_for(moved.fork(), Action(id), row)
                self._affordable[key] = True
        return self._affordable[key]

    def opening(self, id: str) -> Opening | None:
        """How the Action can come next; or, in a draft with no Move yet, how it can follow some Move."""
        row = self.turn.rules.actions[id]
        if barred_by(self.turn, row):
            return None
        if (found := self._opening(self.draft, id)) or self.draft.move or row.phase == "pre":
            return found
        likely = (each for each in self._moves if self._can_pay(each, id) and seems_open(each, id))
        for moved in islice(likely, _MOST_MOVES if self.turn.rules._written else None):
            if found := self._opening(moved.play, id):
                return found
        return None

    def lack(self, id: str) -> Refusal:
        """The refusal of a Play that holds the Action, filled in as well as it can be."""
        turn, row = self.turn, self.turn.rules.actions[id]
        if row.phase == "post" and not self.draft.move and self._moves:
            turn = self._moves[0]
        tries = chain(worth_trying(turn, id), from_domains(turn, id))
        for action in islice(tries, _MOST_TRIED):
            # An Action is not held against oneself while there is someone else to try.
            if turn.mover in action.slots.values() and len(turn.players) > 1:
                continue
            play = with_action(turn.play, action)
            try:
                end_turn(played(self.blank, evolve(play, move=play.move or Move())))
            except Refusal as refusal:
                return refusal
        return turn.rules.illegal(barred_by(turn, row) or row.rule, "Nothing was found to play this on.")
