"""The Game: a record and the position that it leads to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any

from attrs import evolve, field, frozen

from nomic.game.document import document, position
from nomic.game.replaying import form_verdict, numbered, run_record
from nomic.game.standing import Standing, check_size, refused
from nomic.model.advice import Prospect
from nomic.model.clock import write_moment
from nomic.model.names import counted, fold_space, quoted
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Option, Refusal, Verdict, unreadable
from nomic.notation.records import Entry, Record, laid_out
from nomic.views.plain import plain_document

if TYPE_CHECKING:
    from random import Random


@frozen(repr=False)
class Game:
    """Immutable: `play` and `direct` give a new Game. Get one from `load`, `loads` or `new_game`.

    `turns` has the Verdict on each Play so far. A record that `is_fragment` has no position, so only forms are checked.
    """

    _standing: Standing
    _text: str
    turns: tuple[Verdict, ...] = field(eq=False)
    is_fragment: bool = False

    def __repr__(self) -> str:
        return f"<Game {self.title!r} after {counted(self._standing.played, 'Turn')}>"

    @property
    def title(self) -> str:
        return self._standing.title

    @property
    def variants(self) -> tuple[str, ...]:
        """The ids of the Variants in play."""
        return self._standing.variants

    @property
    def state(self) -> Any:
        """The position, as an immutable value. Two Games with equal states allow the same Plays."""
        return self._placed().state

    @property
    def players(self) -> tuple[str, ...]:
        """In the order of play, if there is one."""
        data = self.describe()
        return tuple(data.get("players") or data.get("pieces") or ())

    @property
    def to_play(self) -> str | None:
        return self.describe().get("to_play")

    @property
    def winners(self) -> tuple[str, ...]:
        return tuple(self.describe().get("winners", ()))

    @property
    def is_over(self) -> bool:
        """True after a win, or when a game that has no winner says that it is `over`."""
        data = self.describe()
        return bool(data.get("winners") or data.get("over"))

    @property
    def last_posted(self) -> datetime | None:
        """The latest `@posted` time in the record."""
        return self._standing.last_posted

    def _placed(self) -> Standing:
        if self.is_fragment:
            hint = "A whole game starts with @players, or with a Play that declares a Home."
            raise unreadable("This is a fragment of a game, so it has no position.", hint)
        return self._standing

    def describe(self) -> dict[str, Any]:
        """The position as plain data: the `state` object of the JSON."""
        return self._standing.referee.describe(self.state)

    def record(self) -> str:
        """The text of the record, comments and all."""
        return self._text

    def gsd(self) -> str:
        """The Game State Document, as plain text for email."""
        return plain_document(self.sections())

    def sections(self, with_position: bool = True) -> list[Section]:
        """The Game State Document as data, with or without the Position that lets it be read back."""
        return document(self._placed(), self.turns, with_position)

    def scene(self) -> Scene:
        """A picture of the position, as data."""
        return self._standing.referee.scene(self.state, self.turns[-1] if self.turns else None)

    def history(self) -> Iterator["Game"]:
        """The position before the first Turn and after each, for showing. Each holds only its own last Turn."""
        standings: list[Standing] = []
        run_record(self._text, self._placed().folder, keep_going=True, before_play=standings.append)
        for index, standing in enumerate([*standings[: len(self.turns)], self._standing]):
            yield Game(
                standing, "".join(f"{line}\n" for line in position(standing)), self.turns[max(0, index - 1) : index]
            )

    def colours(self) -> Mapping[str, str]:
        """Words that stand for a colour, such as `(NT)`, each with its `#rrggbb`."""
        return self._standing.referee.colours(self._standing.state)

    def check(self, play: str | Option, *, explain: bool = True) -> Verdict:
        """Judge a Play. A bad one gives a false Verdict, never an exception. Not to `explain` a refusal is quicker."""
        if explain:
            return self._attempt(str(play))[1]
        curt = evolve(self._standing, envelope=evolve(self._standing.envelope, explain=False))
        return evolve(self, standing=curt).check(play)

    def play(self, play: str | Option) -> "Game":
        """The Game after a Play. Raises `Refusal` unless it is legal."""
        self._placed()
        game, verdict = self._attempt(str(play))
        if not verdict:
            raise verdict.refusal()
        return game

    def _attempt(self, text: str, assume: bool = False) -> tuple["Game", Verdict]:
        standing = self._standing
        try:
            check_size(text)
        except Refusal as refusal:
            return self, refused(refusal, text[:100], number=standing.played + 1)
        record = Record(text)
        words = record.text.strip()
        start = record.text.find(words)
        entry = Entry("play", words, record.text.count("\n", 0, start) + 1, start)
        try:
            if self.is_fragment:
                after, verdict = standing, form_verdict(standing, words, assume)
            else:
                after, verdict = standing.after_play(words)
            check_size(stored := laid_out(words))
        except Refusal as refusal:
            return self, refused(record.locate(refusal, entry), words, entry.line, standing.played + 1)
        verdict = numbered(verdict, standing, entry)
        return Game(after, self._followed_by(stored), (*self.turns, verdict), self.is_fragment), verdict

    def _followed_by(self, entry: str) -> str:
        found = re.search(r"\r\n|\r|\n", self._text)
        newline = found[0] if found else "\n"
        gap = newline if self._text and not self._text.endswith(("\r", "\n")) else ""
        return self._text + gap + entry.replace("\n", newline) + newline

    def direct(self, directive: str) -> "Game":
        """The Game after a directive, such as `@join Cryer`. Raises `Refusal` if it cannot stand."""
        record = Record(fold_space(directive))
        entry = next(record.entries(), Entry("stray", "", 1, 0))
        try:
            if entry.kind != "directive" or entry.name in ("edition", "variants"):
                raise unreadable(f"{quoted(directive)} is not a directive that can be added to a game.")
            standing = self._placed().after_directive(entry)
        except Refusal as refusal:
            raise record.locate(refusal, entry) from None
        return evolve(self, standing=standing, text=self._followed_by(entry.text))

    def at_turn(self, number: int) -> "Game":
        """The Game as it stood after so many Turns."""
        last = self._standing.played
        first = last - len(self.turns)
        if not first <= number <= last:
            raise unreadable(f"There is no Turn {number} in this record.", f"Choose from {first} to {last}.")
        if number == last:
            return self
        run = run_record(self._text, self._standing.folder, keep_going=True, until=number)
        if not run.standing:
            raise run.rulings[0].refusal()
        return Game(run.standing, run.text, run.turns, run.fragment)

    def legal_moves(self, after: str = "") -> list[Option]:
        """Every Move open as things stand, Pass last, each as a Play ready to post.

        `after` gives Pre-Move Actions to play first, such as `[LV+2]`; `Refusal` is raised if they are not legal.
        """
        standing = self._placed()
        return list(standing.referee.moves(standing.state, after, standing.envelope))

    def legal_actions(self, after: str | Option = "", ids: Iterable[str] | None = None) -> list[Option]:
        """The start of a Play, `after`, made longer by one legal Action in each way that the rules suggest.

        Once `after` has its Move, each is a whole Play. `ids` limits which Actions are tried.
        """
        standing = self._placed()
        known = self.action_ids()
        wanted = known if ids is None else [id for id in ids if id in known]
        return list(standing.referee.actions(standing.state, str(after), wanted, standing.envelope))

    def every_move(self) -> list[Option]:
        """Like `legal_moves`, with those too that need a change of LV or Line, each by its cheapest Play."""
        standing = self._placed()
        return list(standing.referee.every_move(standing.state, standing.envelope))

    def way_to(self, destination: str, after: str = "") -> Option:
        """The cheapest legal Play to a destination. Raises `Refusal` with what prevents one."""
        standing = self._placed()
        return standing.referee.way_to(standing.state, destination, after, standing.envelope)

    def prospects(self, player: str) -> list[Prospect]:
        """For bots: each Piece that this Player may move now, with the rules' advice on it."""
        standing = self._placed()
        return list(standing.referee.prospects(standing.state, player, standing.envelope))

    def best_play(self, player: str, chance: "Random") -> str | None:
        """For bots: the Play that another game's own bot would make."""
        standing = self._placed()
        return standing.referee.best_play(standing.state, player, standing.envelope, chance)

    def action_ids(self) -> list[str]:
        """The ids of the Actions in the rules."""
        return list(self._standing.referee.rules_in(self._standing.state).actions)

    def needs_posting_time(self) -> bool:
        """Whether the next Play lacks a `@posted` that the rules need, or that earlier Plays have had."""
        standing = self._standing
        return (standing.posted_is_old or not standing.envelope.posted) and bool(
            standing.last_posted or standing.referee.needs_posting_times(standing.state)
        )

    def posted(self, moment: datetime) -> "Game":
        """The Game with the next Play's posting time recorded."""
        return self.direct(f"@posted {write_moment(moment)}")
