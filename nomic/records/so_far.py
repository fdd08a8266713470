"""Work through a record's entries one at a time, keeping the state that they lead to."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from attrs import evolve, frozen

from nomic.engine.amending import amendments_in
from nomic.engine.faults import BrokenPlugin
from nomic.engine.referee import Referee
from nomic.model import limits
from nomic.model.buzz import Buzz
from nomic.model.copies import copied
from nomic.model.dated import DATED, Dated
from nomic.model.names import fold_space, plain_marks, quoted
from nomic.model.state import State, with_slice
from nomic.model.verdict import Envelope, Outcome, Refusal, Verdict, unreadable
from nomic.notation.annotations import without_mark
from nomic.notation.dates import read_moment
from nomic.notation.records import Entry
from nomic.referees import referee_for
from nomic.storage.files import read_beside

HEADER = ("edition", "variants", "players", "time")
ENVELOPE = ("posted", "by", "allow")
MAIL = ("address", "message")
SIDE_LINE = ("instead", "end")
OWN = ("edition", "game", "variants", "turns", "last-posted", "pending-buzz", "ruleset", "amend", *MAIL, *ENVELOPE)
_BLANK = Envelope()
_UNEVENTFUL = Verdict()
_ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~.][\w!#$%&'*+/=?^`{|}~.-]*@[\w.-]+")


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

    @staticmethod
    def at_start(variants: tuple[str, ...], edition: int, title: str = "", folder: Path | None = None) -> "GameSoFar":
        return GameSoFar(variants, edition, referee_for(variants, edition).start(), title, folder=folder)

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

    def after_play(self, text: str, with_remedy: bool = True) -> tuple["GameSoFar", Verdict]:
        """Raises a Refusal if the Play does not stand."""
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
        """Where another Play may be tried for the next: at the same time, but with no `@by` or `@allow`."""
        return evolve(self, envelope=Envelope(self.envelope.posted))

    def moved_on(self, state: Any) -> "GameSoFar":
        return copied(self, state=state, played=self.played + 1, envelope=_BLANK, begun=True, posted_is_old=False)

    def after_directive(self, entry: Entry) -> "GameSoFar":
        return self.judge_directive(entry)[0]

    def judge_directive(self, entry: Entry) -> tuple["GameSoFar", Verdict]:
        """The Verdict has the events and remarks that the directive caused. Raises a Refusal if it does not stand."""
        check_size(entry.text)
        name = entry.name
        if name == "instead":
            raise unclosed_side_line()
        if name == "end":
            raise unreadable("This @end closes no side line.", "A side line starts with @instead, below a Play.")
        if name in HEADER and self.begun:
            raise unreadable(f"@{name} must come before the first Play or @set.")
        if name in OWN:
            return self._after_own(name, entry.value), _UNEVENTFUL
        envelope = self.envelope
        if name in DATED:
            is_own = bool(envelope.posted) and not self.posted_is_old
            envelope = Dated(envelope.posted, envelope.by, envelope.allowed, envelope.explain, self.last_posted, is_own)
        state, verdict = self.referee.judge_directive(self.state, entry, envelope)
        return evolve(self, state=state, begun=self.begun or name == "set", posted_is_old=True), verdict

    def _after_own(self, name: str, value: str) -> "GameSoFar":
        if not value and name != "allow":
            raise unreadable(f"@{name} needs something after it.")
        match name:
            case "game":
                if len(value) > 200 or max(map(len, value.split())) > 60 or re.search(r"(?:^| )[@>#](?![0-9])", value):
                    raise unreadable(
                        "A title may have 200 letters, 60 in a word, and no word that starts with @, # or >."
                    )
                return evolve(self, title=value)
            case "turns":
                if not re.fullmatch("[0-9]{1,9}", value):
                    raise unreadable(f"{quoted(value)} is not a number of Turns.")
                if self.played:
                    raise unreadable("@turns comes once, before the first Play.")
                return evolve(self, played=int(value))
            case "posted":
                moment = read_moment(value)
                return evolve(
                    self, envelope=evolve(self.envelope, posted=moment), last_posted=moment, posted_is_old=False
                )
            case "last-posted":
                return evolve(self, last_posted=read_moment(value))
            case "pending-buzz":
                found = re.fullmatch("([1-9][0-9]{0,8}) ([^=]+)=(.*)", value)
                if not found or not isinstance(self.state, State):
                    raise unreadable("@pending-buzz restores a Buzz from a GSD.", "To challenge a Turn, use @buzz.")
                who, reason = (fold_space(unquote(part)) for part in found.group(2, 3))
                return self.with_buzz(Buzz(who, int(found[1]), reason))
            case "by":
                author = self.referee.player_named(self.state, plain_marks(value))
                return evolve(self, envelope=evolve(self.envelope, by=author))
            case "allow":
                if value:
                    raise unreadable("@allow stands alone, on the line above the Play.")
                return evolve(self, envelope=evolve(self.envelope, allowed=True))
            case "amend":
                key, equals, figure = plain_marks(value).partition("=")
                if not equals:
                    raise unreadable("This needs a figure and its value.", "For example: @amend opening-mc.cost = 5 Go")
                return evolve(self, state=self.referee.amend(self.state, key, figure))
            case "address":
                return self._with_address(value)
            case "message":
                if not re.fullmatch("[0-9A-Za-z]{1,128}", value):
                    raise unreadable("@message takes the mark of one message: letters and digits alone.")
            case "ruleset":
                return evolve(self, state=self._under_house_rules(value.strip('"')))
        return self

    def _with_address(self, value: str) -> "GameSoFar":
        name, _, address = plain_marks(value).rpartition(" ")
        address = address.removeprefix("<").removesuffix(">").lower()
        if not name or len(address) > 254 or not _ADDRESS.fullmatch(address):
            raise unreadable("This needs a Player and an address.", "For example: @address Cryer cryer@example.org")
        if len(self.addresses) >= limits.ADDRESSES:
            raise unreadable(f"A game may have {limits.ADDRESSES:,} addresses.")
        known = self.referee.player_named(self.state, name), address
        return self if known in self.addresses else evolve(self, addresses=(*self.addresses, known))

    def _under_house_rules(self, name: str) -> Any:
        text, state, key = read_beside(self.folder, name), self.state, ""
        try:
            for key, value in amendments_in(text):
                referee = referee_for(self.variants, self.edition, state)
                if key in ("enact", "adopt"):
                    state = referee.direct(state, Entry("directive", f"@{key} {value}", 1, 0), self.envelope)
                else:
                    state = referee.amend(state, key, plain_marks(value))
        except Refusal as refusal:
            where = f"In {name}, at {key}" if key else f"In {name}"
            problems = (evolve(p, message=f"{where}: {p.message}", span=None) for p in refusal.problems)
            raise Refusal(refusal.outcome, *problems) from None
        return state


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
