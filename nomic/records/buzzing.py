"""Section 1.16: judge `@buzz` and `@ruling`, and go back over the Turns that a ruling changes."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from attrs import evolve

from nomic.crescent.referee import Crescent
from nomic.directives import for_example
from nomic.model.buzz import Buzz
from nomic.model.clock import write_moment
from nomic.model.names import counted, fold_space, plain_marks, quoted
from nomic.model.verdict import Envelope, Event, Outcome, Refusal, Verdict, unreadable
from nomic.notation.records import Entry, Record, directive_entry
from nomic.records.dice import Dice, Rolls
from nomic.records.game_so_far import GameSoFar, check_size

_MENTION = re.compile(r"@\s*+(?i:buzz|ruling)")
_BUZZ = re.compile(r"(?i)([^:]{1,200}?),? (?:Turn )?#?([0-9]{1,9}) ?(?::(.*))?")


class Taken(NamedTuple):
    """An entry that a ruling may go back over. `place` is the index of a Play's ruling, and None for a directive."""

    entry: Entry
    envelope: Envelope
    place: int | None
    during_buzz: bool
    last_posted: datetime | None
    posted_is_old: bool
    rolls: Rolls


def buzzed_turns(record: Record) -> frozenset[int] | None:
    """The numbers of the Turns that are Buzzed anywhere. None if the record has neither directive."""
    if not _MENTION.search(record.text):
        return None
    found = (_BUZZ.fullmatch(entry.value) for entry in record.entries() if entry.name == "buzz")
    return frozenset(int(each[2]) for each in found if each)


class Buzzes:
    """The Buzzes of one line of play. Earlier positions are kept only for the Turns that are `wanted`.

    `struck` has indexes into `rulings`, and `allowed` the lines of the illegal Plays that were ruled legal.
    `rejudge` judges a Play anew into its place in `rulings`, and gives the game after it.
    """

    def __init__(
        self, wanted: frozenset[int], rulings: list[Verdict], rejudge: Callable[[GameSoFar, Entry, int], GameSoFar]
    ) -> None:
        self.wanted, self.rulings, self.rejudge = wanted, rulings, rejudge
        self.struck: set[int] = set()
        self.allowed: set[int] = set()
        self._log: list[Taken] = []
        self._before: dict[int, tuple[GameSoFar, int]] = {}

    def keep(self, entry: Entry, before: GameSoFar, index: int | None = None) -> None:
        """Note a Play, whether or not it stood, or a directive that stood."""
        if index is not None and before.played + 1 in self.wanted:
            self._before[before.played + 1] = before, len(self._log)
        if self._before and entry.declared.room != "envelope" and entry.name not in ("message", "last-posted"):
            times = before.last_posted, before.posted_is_old
            self._log.append(Taken(entry, before.envelope, index, before.buzz is not None, *times, before.dice.waiting))

    def judge(self, so_far: GameSoFar, entry: Entry, is_fragment: bool) -> tuple[GameSoFar, Verdict]:
        """A plugin's own directive of the same name comes first."""
        check_size(entry.text)
        referee = so_far.referee
        try:
            judged = so_far.judge_directive(entry)
        except Refusal as refusal:
            if refusal.outcome is not Outcome.UNREADABLE or type(refusal) is not Refusal:
                raise
            if not isinstance(referee, Crescent):
                message = f"{referee.rules.headings[0].name} has no Buzzing."
                raise Refusal(refusal.outcome, *unreadable(message).problems, *refusal.problems[1:]) from None
        else:
            self.keep(entry, so_far)
            return judged
        if entry.name == "buzz":
            buzz = read_buzz(entry.value)
            after, verdict = (so_far, Verdict()) if is_fragment else self._buzz(referee, so_far, buzz)
        else:
            word = entry.value.lower().removesuffix(".")
            if word not in ("legal", "illegal"):
                raise unreadable(f"{quoted(word)} is not a ruling.", "Write @ruling legal or @ruling illegal.")
            after, verdict = (so_far, Verdict()) if is_fragment else self._rule(referee, so_far, word == "legal")
        return evolve(after, posted_is_old=True), verdict

    def _buzz(self, referee: Crescent, so_far: GameSoFar, buzz: Buzz) -> tuple[GameSoFar, Verdict]:
        table, turn = referee.table(so_far.state), buzz.turn
        who = referee.player_named(so_far.state, plain_marks(buzz.who))
        if so_far.buzz:
            raise table.illegal("1.16.1", so_far.buzz.waiting(), "One Buzz is heard at a time.")
        if not 0 < turn <= so_far.played:
            played = counted(so_far.played, "Turn")
            raise table.illegal("1.16.2", f"There is no Turn {turn}: the game has had {played}.")
        window, since = referee.buzzing_window(so_far.state), so_far.played - turn
        if since > window:
            message = f"Turn {turn} has {counted(since, 'Turn')} after it, and may be Buzzed with at most {window}."
            raise table.illegal("1.16.2", message)
        if turn not in self._before:
            raise table.illegal("1.16.2/start", f"Turn {turn} was played before this record or side line starts.")
        if self._player_of(turn) == who:
            raise table.illegal("1.16.2", f"Turn {turn} is {who}'s own, and only another Player may Buzz it.")
        event = Event(f"{who} Buzzes Turn {turn}, and play waits for the ruling", "1.16.2")
        return so_far.with_buzz(buzz._replace(who=who)), Verdict(events=(event,))

    def _ruling_on(self, turn: int) -> Verdict:
        index = self._log[self._before[turn][1]].place
        assert index is not None
        return self.rulings[index]

    def _player_of(self, turn: int) -> str:
        """A refused Play has its author's name as it was typed."""
        ruling, before = self._ruling_on(turn), self._before[turn][0]
        referee = before.referee
        if not ruling and isinstance(referee, Crescent):
            with suppress(Refusal):
                return str(referee.language.read(referee.table(before.state), "author", ruling.player).player)
        return ruling.player

    def _rule(self, referee: Crescent, so_far: GameSoFar, legal: bool) -> tuple[GameSoFar, Verdict]:
        table, buzz = referee.table(so_far.state), so_far.buzz
        if not buzz:
            raise table.illegal("1.16.1", "There is no Buzz to rule on.", for_example("buzz"))
        turn, known = buzz.turn, buzz.turn in self._before
        remarks: list[str] = []
        dice = so_far.dice
        if legal and (not known or self._ruling_on(turn)):
            after, said = so_far.with_buzz(Buzz()), f"Turn {turn} stands"
        elif legal:
            after, said = self._let_stand(turn, remarks), f"Turn {turn} is let stand, as by @allow"
        elif known:
            dice = self._with_rolls_kept(dice, turn)
            after = self._strike(turn, remarks)
            said = f"Turn {turn} is struck" if turn == so_far.played else f"Turns {turn} to {so_far.played} are struck"
        else:
            message = f"Turn {turn} was played before this record or side line starts, so it cannot be struck here."
            raise table.illegal("1.16.2/start", message, "Give the ruling in the record that holds that Turn.")
        if so_far.last_posted and referee.deadline(after.state):
            after = after.after_directive(directive_entry(f"@set last play {write_moment(so_far.last_posted)}"))
        after = evolve(after, envelope=so_far.envelope, last_posted=so_far.last_posted, begun=True, dice=dice)
        return after, Verdict(events=(Event(said, "1.16.1"),), remarks=tuple(remarks))

    def _with_rolls_kept(self, dice: Dice, turn: int) -> Dice:
        """To have this Turn and those after it struck buys none of them a second roll."""
        plays = [taken for taken in self._log[self._before[turn][1] :] if taken.place is not None]
        for number, taken in enumerate(plays, turn):
            dice = dice.keeping(number, taken.rolls)
        return dice

    def _rewound(self, turn: int) -> tuple[GameSoFar, list[Taken]]:
        before, at = self._before[turn]
        since = self._log[at:]
        del self._log[at:]
        for number in range(turn, turn + sum(taken.place is not None for taken in since)):
            self._before.pop(number, None)
        return before.with_buzz(Buzz()), since

    def _strike(self, turn: int, remarks: list[str]) -> GameSoFar:
        so_far, since = self._rewound(turn)
        for taken in since:
            if taken.place is None:
                so_far = self._again(so_far, taken, remarks)
            else:
                self.struck.add(taken.place)
        return so_far

    def _let_stand(self, turn: int, remarks: list[str]) -> GameSoFar:
        """Raises a Refusal, and changes nothing, if not even `@allow` would let the Play stand."""
        before, at = self._before[turn]
        envelope, entry = evolve(before.envelope, allowed=True), self._log[at].entry
        try:
            evolve(before.with_buzz(Buzz()), envelope=envelope).after_play(entry.text)
        except Refusal as refusal:
            message = f"Turn {turn} cannot be let stand: {refusal.problems[0].message}"
            raise unreadable(message, "Rule it illegal, or mend it in the record.") from None
        so_far, since = self._rewound(turn)
        self.allowed.add(entry.line)
        for taken in (since[0]._replace(envelope=envelope, during_buzz=False), *since[1:]):
            if taken.place is None:
                so_far = self._again(so_far, taken, remarks)
                continue
            so_far = evolve(so_far.with_rolls(taken.rolls), envelope=taken.envelope)
            self.keep(taken.entry, so_far, taken.place)
            if taken.during_buzz:
                self._log[-1] = taken
                so_far = so_far.moved_on(so_far.referee.skip(so_far.state, taken.entry.text, taken.envelope))
            else:
                so_far = self.rejudge(so_far, taken.entry, taken.place)
        return so_far

    def _again(self, so_far: GameSoFar, taken: Taken, remarks: list[str]) -> GameSoFar:
        """A directive is given anew, at its own time. One that can no longer stand lapses."""
        before = evolve(
            so_far, envelope=taken.envelope, last_posted=taken.last_posted, posted_is_old=taken.posted_is_old
        )
        try:
            after = before.after_directive(taken.entry)
        except Refusal as refusal:
            words = quoted(fold_space(taken.entry.text))
            remarks.append(f"{words}, on line {taken.entry.line}, lapses (1.16.1): {refusal.problems[0].message}")
            return so_far
        self.keep(taken.entry, before)
        return after


def read_buzz(value: str) -> Buzz:
    found = _BUZZ.fullmatch(value)
    if not found:
        raise unreadable("A Buzz needs a Player and a Turn's number.", for_example("buzz"))
    return Buzz(found[1], int(found[2]), (found[3] or "").replace(" \\#", " #").strip())
