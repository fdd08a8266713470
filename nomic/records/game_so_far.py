"""Work through a record's entries one at a time, keeping the state that they lead to."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve, field, frozen

from nomic.engine.faults import BrokenPlugin
from nomic.engine.referee import Referee
from nomic.model import limits
from nomic.model.buzz import Buzz
from nomic.model.city import City
from nomic.model.dated import Dated
from nomic.model.names import fold_space
from nomic.model.state import State, with_slice
from nomic.model.verdict import Envelope, Outcome, Refusal, Verdict, unreadable
from nomic.notation.annotations import without_mark
from nomic.notation.records import Entry
from nomic.records.bookkeeping import CARRY_OUT
from nomic.records.dice import Dice, Rolls, missing_roll
from nomic.referees import referee_for

if TYPE_CHECKING:
    from random import Random

_UNEVENTFUL = Verdict()


@frozen
class GameSoFar:
    """A game as far as it has been read. `played` counts its Turns, and `folder` is where `@ruleset` may read."""

    variants: tuple[str, ...]
    edition: int
    state: Any
    title: str = ""
    played: int = 0
    envelope: Envelope = Envelope()
    folder: Path | None = None
    begun: bool = False
    last_posted: datetime | None = None
    # True when another directive has followed `@posted`, so that the time may have been that directive's.
    posted_is_old: bool = False
    # Each `@address`, as a Player and an address in lower case.
    addresses: tuple[tuple[str, str], ...] = ()
    dice: Dice = field(default=Dice(), eq=False, repr=False)

    @staticmethod
    def at_start(
        variants: tuple[str, ...], edition: int, title: str = "", folder: Path | None = None, city: City | None = None
    ) -> "GameSoFar":
        return GameSoFar(variants, edition, referee_for(variants, edition, city=city).start(), title, folder=folder)

    @property
    def referee(self) -> Referee[Any]:
        """It is looked up, not held, so that this is a plain value: equal to another, and fit to be pickled."""
        return referee_for(self.variants, self.edition, self.state)

    @property
    def buzz(self) -> Buzz | None:
        """The Buzz that awaits a ruling."""
        return self.state.slices.get(Buzz) if isinstance(self.state, State) else None

    def with_buzz(self, buzz: Buzz) -> "GameSoFar":
        return evolve(self, state=evolve(self.state, slices=with_slice(self.state.slices, buzz)))

    def with_rolls(self, rolls: Rolls) -> "GameSoFar":
        """The game with this `@roll` waiting for the next Play."""
        return evolve(self, dice=self.dice._replace(waiting=rolls))

    def after_play(self, text: str, with_remedy: bool = True) -> tuple["GameSoFar", Verdict]:
        """A Play with the dice of its `@roll`. Raises a Refusal if it does not stand, or has too few."""
        rolls = self.dice.waiting
        after, verdict = self._rolled(text, rolls, with_remedy) if rolls else self.supposing(text, with_remedy)
        if verdict.die_wanted:
            raise missing_roll(verdict.die_wanted, rolls)
        return after, verdict

    def rolls_for(self, text: str, sides: int, chance: "Random | None") -> Rolls:
        """Roll every die of a legal Play, the first of which has so many sides."""
        rolls: Rolls = ()
        while sides:
            rolls += (self.dice.roll(self.played + 1, len(rolls), sides, chance),)
            sides = self._rolled(text, rolls, with_remedy=False)[1].die_wanted
        return rolls

    def _rolled(self, text: str, rolls: Rolls, with_remedy: bool) -> tuple["GameSoFar", Verdict]:
        try:
            return evolve(self, envelope=evolve(self.envelope, rolls=rolls)).supposing(text, with_remedy=False)
        except Refusal:
            # If the fault is the Play's and not a roll's, its remedy is sought without the rolls.
            self.supposing(text, with_remedy)
            raise

    def supposing(self, text: str, with_remedy: bool = True) -> tuple["GameSoFar", Verdict]:
        """A Play with no die rolled, whatever `@roll` is waiting. Raises a Refusal if it does not stand."""
        check_size(text)
        envelope, typed = self.envelope, text
        text, mark = without_mark(typed)
        try:
            state, verdict = self._marked(typed, text, mark) if mark else self.referee.judge(self.state, text, envelope)
        except Refusal as refusal:
            wanted = with_remedy and envelope.explain and not envelope.allowed and not isinstance(refusal, BrokenPlugin)
            if wanted and refusal.outcome is not Outcome.REFEREE:
                remedy = self.referee.remedy(self.state, text, envelope)
                refusal.problems = tuple(evolve(problem, remedy=remedy) for problem in refusal.problems)
            raise
        return self.moved_on(state), verdict

    def _marked(self, typed: str, unmarked: str, mark: str) -> tuple[Any, Verdict]:
        """Edition 1 reads a mark as punctuation, and a Play that stands when it is read so must stand the same.

        Only under `@allow` or a Variant can both readings stand and differ. Elsewhere the likelier is tried first.
        """
        readings = [unmarked]
        if self.edition == 1:
            readings = [typed, unmarked] if self.envelope.allowed or self.variants else [unmarked, typed, unmarked]
        for reading in readings[:-1]:
            with suppress(Refusal):
                state, verdict = self.referee.judge(self.state, reading, self.envelope)
                return state, evolve(verdict, mark=mark)
        state, verdict = self.referee.judge(self.state, readings[-1], self.envelope)
        return state, evolve(verdict, mark=mark)

    def before_side_line(self) -> "GameSoFar":
        """Where another Play may be tried for the next: at the same time, but with no `@by`, `@allow` or `@roll`."""
        return evolve(self.with_rolls(()), envelope=Envelope(self.envelope.posted))

    def moved_on(self, state: Any) -> "GameSoFar":
        """The game after a Play, whose Envelope is used up."""
        return GameSoFar(
            self.variants,
            self.edition,
            state,
            self.title,
            self.played + 1,
            folder=self.folder,
            begun=True,
            last_posted=self.last_posted,
            addresses=self.addresses,
            dice=self.dice.after_play(),
        )

    def after_directive(self, entry: Entry) -> "GameSoFar":
        return self.judge_directive(entry)[0]

    def judge_directive(self, entry: Entry, is_new: bool = False) -> tuple["GameSoFar", Verdict]:
        """The Verdict has the events and remarks that the directive caused. Raises a Refusal if it does not stand."""
        check_size(entry.text)
        kind = entry.declared
        if kind.name == "instead":
            raise unclosed_side_line()
        if kind.name == "end":
            raise unreadable("This @end closes no side line.", "A side line starts with @instead, below a Play.")
        if kind.is_header and self.begun and kind.name != "edition":
            raise unreadable(f"@{kind.name} must come before the first Play or @set.")
        if kind.is_bookkeeping:
            value = entry.value
            if not value and kind.name not in ("allow", "lounge"):
                raise unreadable(f"@{kind.name} needs something after it.")
            return CARRY_OUT[kind.name](self, value), _UNEVENTFUL
        waiting = self.envelope
        is_own = bool(waiting.posted) and not self.posted_is_old
        envelope = Dated(
            waiting.posted, waiting.by, waiting.allowed, waiting.explain, (), self.last_posted, is_own, is_new
        )
        state, verdict = self.referee.judge_directive(self.state, entry, envelope)
        return evolve(self, state=state, begun=self.begun or kind.name == "set", posted_is_old=True), verdict


def unclosed_side_line() -> Refusal:
    return unreadable("This side line has no @end.", "Put @end below its last Play, at the left margin.")


def check_size(text: str) -> None:
    if len(text) > limits.PLAY_BYTES // 4 and len(text.encode(errors="replace")) > limits.PLAY_BYTES:
        raise unreadable(f"A Play or directive may be {limits.PLAY_BYTES // 1024} KB long, and this is longer.")


def refused(refusal: Refusal, text: str = "", line: int = 0, number: int = 0) -> Verdict:
    """A Refusal as a Verdict. One with a `number` is that of a Play."""
    player = fold_space(text.partition(":")[0])[: limits.NAME_LENGTH] if number else ""
    mark = without_mark(text)[1] if number and len(text) <= limits.PLAY_BYTES else None
    return Verdict(refusal.outcome, player, problems=refusal.problems, number=number, line=line, text=text, mark=mark)
