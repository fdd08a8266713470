"""What the referee says: Verdicts, the Problems behind a refusal, and the Events of a legal Play."""

import re
from collections.abc import Mapping
from datetime import datetime
from enum import StrEnum
from typing import TYPE_CHECKING, Literal, NamedTuple

from attrs import evolve, field, frozen

from nomic.model.frozen_map import FrozenMap
from nomic.model.names import Guess, fold_space

if TYPE_CHECKING:
    from nomic.model.play import Play


class Outcome(StrEnum):
    """The five verdicts."""

    LEGAL = "legal"
    WELL_FORMED = "well-formed"
    ILLEGAL = "illegal"
    UNREADABLE = "unreadable"
    REFEREE = "referee"


class Span(NamedTuple):
    """Offsets into the text of one Play or directive."""

    start: int
    end: int


@frozen
class Problem:
    """One reason for a refusal.

    `provenance` is that of the very clause or figure in the way, which may be a house ruling inside an attested rule.
    `line`, `column`, `width` and `source` place the offending text. `remedy` is a whole Play that is legal in its
    place, if one was found.

    `kind` tells a program what could not be read, and is otherwise empty: `unknown-station`, `unknown-player`,
    `unknown-action`, `wrong-line`, `unsigned`, `unclosed`, `unopened`, `second-colon`, `second-move` or `no-move`.
    Where a name is not known, `candidates` are those that the hint offers in place of what was `typed`.
    """

    message: str
    hint: str = ""
    rule: str | None = None
    provenance: str | None = None
    title: str = ""
    evidence: str = ""
    clause: str = ""
    span: Span | None = None
    line: int | None = None
    column: int | None = None
    width: int = 0
    source: str = ""
    remedy: str | None = None
    kind: str = ""
    candidates: tuple[str, ...] = ()
    typed: str = ""


class Refusal(Exception):
    """Raised by whatever finds that a Play, directive or record cannot stand."""

    def __init__(self, outcome: Outcome, *problems: Problem) -> None:
        super().__init__(outcome, *problems)
        self.outcome = outcome
        self.problems = problems

    def __str__(self) -> str:
        first = self.problems[0]
        where = f"line {first.line}: " if first.line else ""
        rule = f" under rule {first.rule} ({first.provenance})" if first.rule else ""
        return f"{where}{self.outcome}{rule}: {first.message} {first.hint}".rstrip()

    def at(self, span: Span | None) -> "Refusal":
        """This refusal, with `span` given to each Problem that points nowhere yet."""
        return Refusal(self.outcome, *(p if p.span else evolve(p, span=span) for p in self.problems))


def unreadable(message: str, hint: str = "", span: Span | None = None, kind: str = "") -> Refusal:
    """The `unreadable` verdict, to raise. It cites no rule. A hint from `did_you_mean` gives it its candidates."""
    problem = Problem(message, hint, span=span, kind=kind)
    if isinstance(hint, Guess):
        problem = evolve(problem, hint=str(hint), candidates=hint.names, typed=hint.typed)
    return Refusal(Outcome.UNREADABLE, problem)


class Event(NamedTuple):
    """One change that a Play made. `tokens` counts by kind what `holder`, a Player or a Stack, gained or lost."""

    text: str
    rule: str
    holder: str = ""
    tokens: tuple[int, ...] = ()


class Shift(NamedTuple):
    """A Piece went from one Station to another, but along no route. None is off the Map. `how` follows its name.

    If it rolled there along a Line, `line` is that Line and `came_from` the Station before the last.
    """

    piece: str
    start: str | None
    end: str | None
    how: str
    line: str | None = None
    came_from: str | None = None


@frozen(slots=False)
class Verdict:
    """The ruling on one Play. It is true when the Play is legal or well-formed.

    `mark` is an annotator's `!`, `?`, `!!`, `??`, `!?` or `?!`. `variations` has the Plays of each side line that
    stands in this Play's place. `die_wanted` is the number of sides of a die that the Play has still to roll, if any.
    `rebounds` has the Stations of the `route` at which the Piece rebounded.
    """

    outcome: Outcome = Outcome.LEGAL
    player: str = ""
    reading: str = ""
    route: tuple[str, ...] = ()
    minutes: int = 0
    notes: tuple[str, ...] = ()
    events: tuple[Event, ...] = ()
    remarks: tuple[str, ...] = ()
    problems: tuple[Problem, ...] = ()
    assumed_variants: tuple[str, ...] = ()
    allowed: bool = False
    buzzable: bool | None = None
    number: int = 0
    line: int = 0
    text: str = ""
    mark: str | None = None
    variations: tuple[tuple["Verdict", ...], ...] = ()
    shifts: tuple[Shift, ...] = ()
    die_wanted: int = 0
    rebounds: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return not self.problems

    @property
    def paragraphs(self) -> tuple[tuple[str, ...], ...]:
        """Each of the `notes`, cut where its writer left a blank line."""
        if not self.notes:
            return ()
        typed = {fold_space(words): words.strip() for words in re.findall(r"\{[^{}:]*+:([^{}]*+)\}", self.text)}
        return tuple(tuple(map(fold_space, re.split(r"\n\s*\n", typed.get(note, note)))) for note in self.notes)

    @property
    def remedy(self) -> str | None:
        """The nearest legal Play to one that was refused, if one was found."""
        return self.problems[0].remedy if self.problems else None

    def _in_record(self, allowed: bool, number: int, line: int, text: str) -> "Verdict":
        """A copy with what a record knows of the Play. A replay makes one for each, for which `evolve` is slow."""
        copy = object.__new__(Verdict)
        vars(copy).update(vars(self), allowed=allowed, number=number, line=line, text=text)
        return copy

    def refusal(self) -> Refusal:
        """A false Verdict as something to raise."""
        return Refusal(self.outcome, *self.problems)


@frozen
class Step:
    """One thing that happened in a record: a Play, a directive, a free Note, or a Play that a ruling has struck.

    `variations` has the side lines that stand in a Play's place.
    """

    kind: Literal["play", "directive", "note", "struck"]
    verdict: Verdict
    variations: tuple[tuple["Step", ...], ...] = ()


@frozen
class Envelope:
    """What `@posted`, `@by`, `@allow` and `@roll` say of a Play. Unless `explain`, a refusal may be curt."""

    posted: datetime | None = None
    by: str | None = None
    allowed: bool = False
    explain: bool = True
    rolls: tuple[int, ...] = ()


@frozen
class Option:
    """A legal Play, ready to post: `str(option)` is its text. `destination` is None for a Pass.

    `parts` has each Action and the Move as they are written. A game of Mornington Crescent also gives the Play as it
    is `parsed`, the `lv` that it leaves, and how many Tokens of each code are `spent` and `gained`.
    """

    play: str
    player: str = ""
    destination: str | None = None
    line: str | None = None
    route: tuple[str, ...] = ()
    cost: str = ""
    gain: str = ""
    parts: tuple[str, ...] = field(default=(), eq=False, repr=False)
    parsed: "Play | None" = field(default=None, eq=False, repr=False)
    lv: int = field(default=0, eq=False, repr=False)
    spent: Mapping[str, int] = field(default=FrozenMap(), eq=False, repr=False)
    gained: Mapping[str, int] = field(default=FrozenMap(), eq=False, repr=False)

    @property
    def unsigned(self) -> str:
        """The Play without its Player's name."""
        return " ".join(self.parts)

    @property
    def added(self) -> tuple[str, ...]:
        """The `parts` that are Actions, but for those that were read from the draft which this Play continues."""
        if not (play := self.parsed):
            return ()
        written = self.parts[: len(play.before)] + self.parts[len(self.parts) - len(play.after) :]
        return tuple(text for text, action in zip(written, play.actions, strict=True) if not action.span)

    def __str__(self) -> str:
        return self.play
