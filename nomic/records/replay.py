"""Replay a record: judge every entry in order."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, evolve, frozen

from nomic.model import limits
from nomic.model.names import fold_space, name_key
from nomic.model.verdict import Envelope, Outcome, Refusal, Span, Step, Verdict, unreadable
from nomic.notation.annotations import notes_in, without_mark
from nomic.notation.parsing import Misshapen
from nomic.notation.records import Entry, Record
from nomic.records.buzzing import Buzzes, buzzed_turns
from nomic.records.game_so_far import GameSoFar, check_size, refused
from nomic.records.header import Header, read_header
from nomic.records.map_files import city_of
from nomic.records.steps import Asides, is_step
from nomic.referees import with_one_more

# An audit of something that is no record at all stops after so many refusals.
_MOST_REFUSALS = 1000

# The game before and after each Play and directive, by the line on which it starts.
Standings = dict[int, tuple[GameSoFar, GameSoFar]]


@frozen
class Run:
    """A replay's result. `rulings` has a Verdict for each Play, and each refused entry, of the main line.

    `text` is the record as far as it stood. A fragment has no position.
    """

    so_far: GameSoFar | None
    rulings: tuple[Verdict, ...]
    text: str = ""
    fragment: bool = False
    asides: Asides = Factory(Asides)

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
    standings: Standings | None = None,
) -> Run:
    """With `until`, stop before the Play that follows that Turn.

    `progress` is told the fraction done, and `standings` is filled in.
    """
    try:
        if len(text) > limits.RECORD_BYTES:
            raise unreadable(f"A record may be {limits.RECORD_BYTES // 2**20} MB long, and this is longer.")
        record = Record(text)
        if record.text.count("\n") > limits.ENTRIES and next(islice(record.entries(), limits.ENTRIES, None), None):
            raise unreadable(f"A record may hold {limits.ENTRIES:,} Plays and directives, and this has more.")
        header = read_header(record, folder)
    except Refusal as refusal:
        return Run(None, (refused(refusal),))
    wanted = buzzed_turns(record)
    if not wanted:
        return _Replayer(record, header, keep_going, standings, wanted=wanted).run(text, until, progress)
    # A later ruling may strike or allow a refused Play, so only the whole record shows where the game stops.
    stop, allowed = None, set[int]()
    while True:
        replayer = _Replayer(record, header, keep_going, standings, wanted=wanted)
        replayer.stop, replayer.allowed = stop, allowed
        run = replayer.run(text, None, progress)
        first = next((ruling.line for ruling in run.rulings if not ruling), None)
        if first and not keep_going and first != replayer.ended_at and (not stop or first < stop.line):
            stop = _Stop(first, before=False)
        elif until is not None and (line := next((v.line for v in run.rulings if v.number > until), None)):
            assert replayer.buzzes
            stop, allowed, until = _Stop(line, before=True), replayer.buzzes.allowed, None
        else:
            return run
        if standings:
            standings.clear()


def run_buzzing(text: str, folder: Path | None, line: int) -> Run:
    """Judge a record for the `@buzz` or `@ruling` on this line, whatever was refused above. Raises its Refusal."""
    run = run_record(text, folder, keep_going=True)
    last = run.rulings[-1] if run.rulings else None
    if last is not None and not last and (last.line >= line or run.text != text):
        raise last.refusal()
    return run


class _Stop(NamedTuple):
    """The line of an entry at which to stop: `before` it, or once it has been refused."""

    line: int
    before: bool


def form_verdict(so_far: GameSoFar, text: str, assume: bool) -> Verdict:
    """Judge a Play with no position. With `assume`, try each installed Variant if Vanilla will not have it."""
    check_size(text)
    unmarked, mark = without_mark(text)
    verdict = _unmarked_form_verdict(so_far, unmarked, assume)
    return evolve(verdict, mark=mark) if mark else verdict


def _unmarked_form_verdict(so_far: GameSoFar, text: str, assume: bool) -> Verdict:
    try:
        return so_far.referee.check_form(so_far.state, text)
    except Misshapen:
        raise
    except Refusal as refusal:
        if not assume or refusal.outcome is Outcome.REFEREE:
            raise
        for plugin, other in with_one_more((), so_far.edition, city_of(so_far.state)):
            try:
                return evolve(other.check_form(other.start(), text), assumed_variants=(plugin.id,))
            except Refusal:
                continue
        raise


class _Replayer:
    """It judges one line of play. Each side line has a replayer of its own, whose `depth` is one more."""

    def __init__(
        self,
        record: Record,
        header: Header,
        keep_going: bool,
        standings: Standings | None,
        depth: int = 0,
        wanted: frozenset[int] | None = None,
    ) -> None:
        self.standings, self.depth = standings, depth
        self.asides = Asides()
        self.under_way = depth > 0
        # The index of the last Play's ruling, and the game before it.
        self.last_play: tuple[int, GameSoFar] | None = None
        # A remedy takes a search, so one is sought for the main line's first refusal and the side lines' first.
        self.wants_remedy = self.side_lines_want_remedy = standings is None
        self.record, self.header, self.keep_going = record, header, keep_going
        self.so_far = header.so_far
        self.implied = header.implied or []
        self.rulings: list[Verdict] = []
        self.refusals = 0
        self.unquoted: dict[str, str] = {}
        self.buzzes = None if wanted is None else Buzzes(wanted, self.rulings, self._rejudge)
        self.stop: _Stop | None = None
        self.ended_at = 0
        # The lines of Plays that a ruling below `stop` lets stand.
        self.allowed: set[int] = set()

    def run(self, original: str, until: int | None, progress: Callable[[float], None] | None) -> Run:
        record, end = self.record, None
        envelope: list[Entry] = []
        for entry in record.main_line(self.so_far.referee.continues):
            if entry.start < self.header.skip and entry.kind != "note":
                continue
            if self.stop == (entry.line, True):
                until = 0
            if entry.kind == "play" and until is not None and self.so_far.played >= until:
                self._imply(entry)
                self.so_far, end = evolve(self.so_far.with_rolls(()), envelope=Envelope()), entry
                break
            if not self._take(entry) and not self._goes_on_after(entry):
                end, self.ended_at = entry, entry.line
                break
            if entry.kind == "play":
                envelope.clear()
            elif entry.declared.room == "envelope":
                envelope.append(entry)
            if progress and not len(self.rulings) % 256:
                progress(entry.start / len(record.text))
        else:
            self._imply(Entry("stray", "", 1, 0))
        text = original if end is None else self._up_to(end, envelope)
        asides, rulings = self._standing(self._buzzed())
        return Run(self.so_far, rulings, text, self.header.implied is None, asides)

    def _standing(self, rulings: Sequence[Verdict]) -> tuple[Asides, tuple[Verdict, ...]]:
        varied = self.asides.with_variations(rulings)
        if self.buzzes and self.buzzes.struck:
            return self.asides.without(self.buzzes.struck, varied)
        return self.asides, varied

    def _may_be_ruled_on(self, entry: Entry) -> bool:
        """Whether to go on past this refused Play, in case a Buzz below takes it in."""
        if not self.buzzes or not self.buzzes.wanted or self.depth or entry.kind != "play":
            return False
        return self.stop != (entry.line, False) and entry.start < self._last_ruling

    @cached_property
    def _last_ruling(self) -> int:
        return max((entry.start for entry in self.record.entries() if entry.name == "ruling"), default=0)

    def _rejudge(self, before: GameSoFar, entry: Entry, index: int) -> GameSoFar:
        try:
            after, verdict = before.after_play(entry.text, with_remedy=False)
            self.rulings[index] = numbered(verdict, before, entry)
        except Refusal as refusal:
            self.rulings[index] = refused(self.record.locate(refusal, entry), entry.text, entry.line, before.played + 1)
            after = before.moved_on(before.referee.skip(before.state, entry.text, before.envelope))
        if self.standings is not None:
            self.standings[entry.line] = before, after
        return after

    def _goes_on_after(self, refused: Entry) -> bool:
        """An audit cannot go on without Players."""
        unseated = bool(self.implied) or (refused.name == "players" and not self.so_far.begun)
        goes_on = self.keep_going or self._may_be_ruled_on(refused)
        return goes_on and not unseated and self.refusals < _MOST_REFUSALS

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
        if self.implied and not entry.declared.is_early and entry.kind != "note" and not self._imply(entry):
            return False
        if self.buzzes and entry.kind == "play":
            if entry.line in self.allowed:
                self.so_far = evolve(self.so_far, envelope=evolve(self.so_far.envelope, allowed=True))
            self.buzzes.keep(entry, self.so_far, len(self.rulings))
        before, stands = self.so_far, True
        try:
            if entry.kind == "play":
                self._play(entry)
            elif entry.kind == "directive":
                self._directive(entry)
            elif entry.kind == "note":
                check_size(entry.text)
                self._add(Step("note", Verdict(notes=notes_in(entry.text), line=entry.line, text=entry.text)))
            elif entry.kind == "side line":
                self._side_line(entry)
            elif re.match(r"(?i)\{\s*note\s*:", entry.text):
                hint = 'End it with "}" at the end of a line, and put no braces inside it.'
                raise unreadable("This Note is not closed, or has other text after it.", hint)
            else:
                hint = 'A Play starts with a name and a colon, a directive with "@" and a comment with "#".'
                hint += " If this is the rest of a wrapped line, join it to the one above."
                raise unreadable("This line is not part of a Play or a directive.", hint)
        except Refusal as refusal:
            self._refuse(refusal, entry)
            stands = False
        if self.standings is not None:
            self.standings.setdefault(entry.line, (before, self.so_far))
        return stands

    def _refuse(self, refusal: Refusal, entry: Entry) -> None:
        so_far, number = self.so_far, self.so_far.played + 1 if entry.kind == "play" else 0
        text = f"@{entry.name}" if entry.declared.is_private else entry.text
        self.rulings.append(refused(self.record.locate(refusal, entry), text, entry.line, number))
        self.refusals += 1
        self.wants_remedy = False
        if number and (self.keep_going or self._may_be_ruled_on(entry)):
            self.so_far = so_far.moved_on(so_far.referee.skip(so_far.state, entry.text, so_far.envelope))

    def _add(self, step: Step) -> None:
        self.asides.above.setdefault(len(self.rulings), []).append(step)

    def _directive(self, entry: Entry) -> None:
        name, kind = entry.name, entry.declared
        if self.depth and kind.is_header:
            raise unreadable(f"@{name} does not belong in a side line.")
        before = self.so_far
        if self.buzzes and kind.room == "buzzing":
            struck = len(self.buzzes.struck) + len(self.buzzes.allowed)
            self.so_far, verdict = self.buzzes.judge(before, entry, self.header.implied is None)
            if struck != len(self.buzzes.struck) + len(self.buzzes.allowed):
                self.refusals = min(self.refusals, 1)
                self.unquoted.clear()
        else:
            self.so_far, verdict = before.judge_directive(entry)
            if self.buzzes:
                self.buzzes.keep(entry, before)
        if is_step(kind, verdict, self.under_way or self.so_far.played > 0):
            reading = verdict.reading or fold_space(f"@{name} {entry.value}")
            self._add(Step("directive", evolve(verdict, reading=reading, line=entry.line, text=entry.text)))
            self.under_way = True

    def _side_line(self, entry: Entry) -> None:
        """Whatever is refused inside it is its own affair, and this line goes on."""
        if not self.last_play:
            hint = "Put it below the Play that it would replace."
            raise unreadable("This side line has no Play above it.", hint, Span(0, len("@instead")))
        index, before = self.last_play
        header = Header(before.before_side_line(), None if self.header.implied is None else [], 0)
        wanted = self.buzzes.wanted if self.buzzes else None
        side = _Replayer(self.record, header, self.keep_going, self.standings, self.depth + 1, wanted)
        side.wants_remedy = side.side_lines_want_remedy = self.wants_remedy and self.side_lines_want_remedy
        steps = side._run_aside(*self.record.inside(entry, self.so_far.referee.continues))
        self.side_lines_want_remedy = side.wants_remedy and side.side_lines_want_remedy
        self.asides.side_lines.setdefault(index, []).append(steps)

    def _run_aside(self, instead: Entry, entries: Iterator[Entry], end: Entry) -> tuple[Step, ...]:
        if self.depth > limits.SIDE_LINE_DEPTH:
            self._refuse_bound(f"Side lines may be nested {limits.SIDE_LINE_DEPTH} deep, and this is deeper.", instead)
        elif instead.value:
            self._refuse_bound("@instead stands alone, on the line above its first Play.", instead)
        else:
            for entry in entries:
                if not self._take(entry) and not self._goes_on_after(entry):
                    break
            if end.value:
                self._refuse_bound("@end stands alone on its line.", end)
        asides, rulings = self._standing(self.rulings)
        return asides.steps(rulings)

    def _refuse_bound(self, message: str, bound: Entry) -> None:
        self._refuse(unreadable(message), bound)
        if self.standings is not None:
            self.standings[bound.line] = self.so_far, self.so_far

    def _play(self, entry: Entry) -> None:
        so_far = self.so_far
        self.last_play = len(self.rulings), so_far
        if self.record.has_margins:
            self._check_not_a_quotation(entry)
        if self.header.implied is None:
            verdict = form_verdict(so_far, entry.text, assume=not so_far.variants)
            self.so_far = so_far.moved_on(so_far.state)
        else:
            self.so_far, verdict = so_far.after_play(entry.text, with_remedy=self.wants_remedy)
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
            plays = [entry.line for entry in self.record.main_line(referee.continues) if entry.kind == "play"]
            struck = {rulings[index].line for index in self.buzzes.struck} if self.buzzes else set()
            recent = [line for line in plays if line not in struck][-window - 1 :]
            rulings = [evolve(v, buzzable=v.line in recent) if v.number and not v else v for v in rulings]
        return tuple(rulings)


def numbered(verdict: Verdict, before: GameSoFar, entry: Entry) -> Verdict:
    """A Referee's Verdict, with what the record knows of the Play."""
    return verdict._in_record(before.envelope.allowed, before.played + 1, entry.line, entry.text)
