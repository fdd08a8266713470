"""Replay a record: judge every entry in order."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path

from attrs import evolve, frozen

from nomic.model import limits
from nomic.model.names import name_key
from nomic.model.verdict import Envelope, Outcome, Refusal, Verdict, unreadable
from nomic.notation.parsing import Misshapen
from nomic.notation.records import Entry, Record
from nomic.records.header import Header, read_header
from nomic.records.so_far import ENVELOPE, GameSoFar, check_size, refused
from nomic.referees import with_one_more

# An audit of something that is no record at all stops after so many refusals.
_MOST_REFUSALS = 1000


@frozen
class Run:
    """A replay's result. `rulings` has a Verdict for each Play, and for each other entry that was refused.

    `text` is the record as far as it stood. A fragment has no position.
    """

    so_far: GameSoFar | None
    rulings: tuple[Verdict, ...]
    text: str = ""
    fragment: bool = False

    @property
    def turns(self) -> tuple[Verdict, ...]:
        """The Verdicts on the Plays that the game got past."""
        played = self.so_far.played if self.so_far else 0
        return tuple(ruling for ruling in self.rulings if 0 < ruling.number <= played)


def run_record(
    text: str,
    folder: Path | None = None,
    *,
    keep_going: bool = False,
    until: int | None = None,
    progress: Callable[[float], None] | None = None,
    before_play: Callable[[GameSoFar], None] | None = None,
) -> Run:
    """With `until`, stop before the Play that follows that Turn. `progress` is told the fraction done."""
    try:
        if len(text) > limits.RECORD_BYTES:
            raise unreadable(f"A record may be {limits.RECORD_BYTES // 2**20} MB long, and this is longer.")
        record = Record(text)
        if record.text.count("\n") > limits.ENTRIES and next(islice(record.entries(), limits.ENTRIES, None), None):
            raise unreadable(f"A record may hold {limits.ENTRIES:,} Plays and directives, and this has more.")
        header = read_header(record, folder)
    except Refusal as refusal:
        return Run(None, (refused(refusal),))
    return _Replayer(record, header, keep_going, before_play).run(text, until, progress)


def form_verdict(so_far: GameSoFar, text: str, assume: bool) -> Verdict:
    """Judge a Play with no position. With `assume`, try each installed Variant if Vanilla will not have it."""
    check_size(text)
    try:
        return so_far.referee.check_form(so_far.state, text)
    except Misshapen:
        raise
    except Refusal as refusal:
        for plugin, other in (
            with_one_more((), so_far.edition) if assume and refusal.outcome is not Outcome.REFEREE else ()
        ):
            try:
                return evolve(other.check_form(other.start(), text), assumed_variants=(plugin.id,))
            except Refusal:
                continue
        raise


class _Replayer:
    def __init__(
        self, record: Record, header: Header, keep_going: bool, before_play: Callable[[GameSoFar], None] | None
    ) -> None:
        self.before_play = before_play
        self.record, self.header, self.keep_going = record, header, keep_going
        self.so_far = header.so_far
        self.implied = header.implied or []
        self.rulings: list[Verdict] = []
        self.refusals = 0
        self.unquoted: dict[str, str] = {}

    def run(self, original: str, until: int | None, progress: Callable[[float], None] | None) -> Run:
        record, end = self.record, None
        envelope: list[Entry] = []
        for entry in record.entries(self.so_far.referee.continues):
            if entry.start < self.header.skip:
                continue
            if entry.kind == "play" and until is not None and self.so_far.played >= until:
                self._imply(entry)
                self.so_far, end = evolve(self.so_far, envelope=Envelope()), entry
                break
            if not self._take(entry) and not self._goes_on_after(entry):
                end = entry
                break
            if entry.kind == "play":
                envelope.clear()
            elif entry.name in ENVELOPE:
                envelope.append(entry)
            if progress and not len(self.rulings) % 256:
                progress(entry.start / len(record.text))
        else:
            self._imply(Entry("stray", "", 1, 0))
        text = original if end is None else self._up_to(end, envelope)
        return Run(self.so_far, self._buzzed(), text, self.header.implied is None)

    def _goes_on_after(self, refused: Entry) -> bool:
        """An audit cannot go on without Players."""
        unseated = bool(self.implied) or (refused.name == "players" and not self.so_far.begun)
        return self.keep_going and not unseated and self.refusals < _MOST_REFUSALS

    def _up_to(self, end: Entry, envelope: list[Entry]) -> str:
        """The record before an entry, less the lines that spoke only of it, and with the Players that it implied."""
        text = self.record.text[: end.start]
        for entry in reversed(envelope):
            text = text[: entry.start] + text[entry.start + len(entry.text) + 1 :]
        skip = self.header.skip
        return text[:skip] + "".join(f"{line}\n" for line in self.header.implied or ()) + text[skip:]

    def _imply(self, before: Entry) -> bool:
        """Apply the directives that the record leaves out, if that is still to do."""
        try:
            for line in self.implied:
                self.so_far = self.so_far.after_directive(Entry("directive", line, before.line, before.start))
        except Refusal as refusal:
            whole = Refusal(refusal.outcome, *(evolve(problem, span=None) for problem in refusal.problems))
            self.rulings.append(refused(self.record.locate(whole, before), before.text, before.line))
            return False
        self.implied = []
        return True

    def _take(self, entry: Entry) -> bool:
        early = ("edition", "game", "variants", "time", "amend", "ruleset", "message")
        if self.implied and entry.name not in early and not self._imply(entry):
            return False
        try:
            if entry.kind == "play":
                self._play(entry)
            elif entry.kind == "directive":
                self.so_far = self.so_far.after_directive(entry)
            else:
                hint = 'A Play starts with a name and a colon, a directive with "@" and a comment with "#".'
                hint += " If this is the rest of a wrapped line, join it to the one above."
                raise unreadable("This line is not part of a Play or a directive.", hint)
        except Refusal as refusal:
            so_far, number = self.so_far, self.so_far.played + 1 if entry.kind == "play" else 0
            self.rulings.append(refused(self.record.locate(refusal, entry), entry.text, entry.line, number))
            self.refusals += 1
            if number and self.keep_going:
                self.so_far = so_far.moved_on(so_far.referee.skip(so_far.state, entry.text, so_far.envelope))
            return False
        return True

    def _play(self, entry: Entry) -> None:
        so_far = self.so_far
        if self.before_play:
            self.before_play(so_far)
        if self.record.has_margins:
            self._check_not_a_quotation(entry)
        if self.header.implied is None:
            verdict = form_verdict(so_far, entry.text, assume=not so_far.variants)
            self.so_far = so_far.moved_on(so_far.state)
        else:
            self.so_far, verdict = so_far.after_play(entry.text, with_remedy=not self.refusals)
        self.rulings.append(numbered(verdict, so_far, entry))

    def _check_not_a_quotation(self, entry: Entry) -> None:
        """A quoted line under the same Play unquoted is most likely a copy, and must not quietly be a new Turn."""
        gist, author = name_key(entry.text), name_key(entry.text.partition(":")[0])
        if not self.record.is_quoted(entry):
            self.unquoted[author] = gist
        elif self.unquoted.pop(author, None) == gist:
            raise unreadable(
                "This quoted line repeats an earlier Play.", 'Delete it, or take off the ">" if it is a new Turn.'
            )

    def _buzzed(self) -> tuple[Verdict, ...]:
        """Say of each illegal Play whether it could still be challenged."""
        rulings, referee = self.rulings, self.so_far.referee
        if (
            self.refusals
            and self.header.implied is not None
            and (window := referee.buzzing_window(self.so_far.state)) is not None
        ):
            plays = [entry.line for entry in self.record.entries(referee.continues) if entry.kind == "play"]
            recent = plays[len(plays) - min(window, len(plays)) :]
            rulings = [evolve(v, buzzable=v.line in recent) if v.number and not v else v for v in rulings]
        return tuple(rulings)


def numbered(verdict: Verdict, before: GameSoFar, entry: Entry) -> Verdict:
    """A Referee's Verdict, with what the record knows of the Play."""
    return evolve(verdict, allowed=before.envelope.allowed, number=before.played + 1, line=entry.line, text=entry.text)
