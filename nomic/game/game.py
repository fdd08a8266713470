"""The Game: a record and the position that it leads to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from attrs import evolve, field, frozen

from nomic.crescent.referee import Crescent
from nomic.engine.referee import Standing
from nomic.model.advice import Prospect
from nomic.model.clock import write_moment
from nomic.model.listing import ListedAction
from nomic.model.names import counted, name_key, quoted
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Option, Refusal, Verdict, unreadable
from nomic.notation.records import Entry, Record, closed_off, laid_out, on_one_line
from nomic.records.corrections import with_entry
from nomic.records.dice import roll_line
from nomic.records.game_so_far import GameSoFar, check_size, refused
from nomic.records.gsd import document, position, short_text
from nomic.records.replay import Standings, form_verdict, numbered, run_buzzing, run_record
from nomic.views.forums import Form, in_form
from nomic.views.plain import plain_document

if TYPE_CHECKING:
    from random import Random


@frozen(repr=False)
class Game:
    """Immutable: `play` and `direct` give a new Game. Get one from `load`, `loads` or `new_game`.

    `turns` has the Verdict on each Play so far. A record that `is_fragment` has no position, so only forms are checked.
    `so_far`, `attempt` and `judge_directive` are the referee's own, and no part of the library.
    """

    so_far: GameSoFar
    # None for a position that is only shown, whose record is not written out unless it is asked for.
    _text: str | None
    turns: tuple[Verdict, ...] = field(eq=False)
    is_fragment: bool = False

    def __repr__(self) -> str:
        return f"<Game {self.title!r} after {counted(self.so_far.played, 'Turn')}>"

    @property
    def title(self) -> str:
        return self.so_far.title

    @property
    def aim(self) -> str:
        """How the game is won, in a sentence or two, under the rules in force."""
        rules = self.so_far.referee.rules_in(self.so_far.state)
        aims = " ".join(dict.fromkeys(heading.aim for heading in rules.headings if heading.aim))

        def filled(key: re.Match[str]) -> str:
            return str(rules[key[1]] or "nothing") if key[1] in rules.figures else key[0]

        return re.sub(r"\{([\w.-]+)\}", filled, aims) or rules.headings[0].summary

    @property
    def variants(self) -> tuple[str, ...]:
        """The ids of the Variants in play."""
        return self.so_far.variants

    @property
    def edition(self) -> int:
        """The edition of the notation and house rulings by which this game is judged."""
        return self.so_far.edition

    @property
    def state(self) -> Any:
        """The position, as an immutable value. Two Games with equal states allow the same Plays."""
        return self._placed().state

    @property
    def players(self) -> tuple[str, ...]:
        """In the order of play, if there is one."""
        return self._standing().players

    @property
    def to_play(self) -> str | None:
        return self._standing().to_play

    @property
    def winners(self) -> tuple[str, ...]:
        return self._standing().winners

    @property
    def is_over(self) -> bool:
        """True after a win, or when a game that has no winner says that it is `over`."""
        return self._standing().is_over

    def _standing(self) -> Standing:
        return self.so_far.referee.standing(self.state)

    @property
    def last_posted(self) -> datetime | None:
        """The latest `@posted` time in the record."""
        return self.so_far.last_posted

    @property
    def deadline(self) -> datetime | None:
        """By when the next Play must be posted. None if the last Play has no posting time, or the game is over."""
        if self.is_fragment or self.is_over:
            return None
        return self.so_far.referee.deadline(self.so_far.state)

    @property
    def addresses(self) -> dict[str, tuple[str, ...]]:
        """The addresses that each Player writes from, in lower case, for those Players who have any."""
        known: dict[str, tuple[str, ...]] = {}
        # An `@address` above `@players` has the name as it was typed.
        players = (
            {name_key(name): name for name in self.players} if self.so_far.addresses and not self.is_fragment else {}
        )
        for typed, address in self.so_far.addresses:
            player = players.get(name_key(typed), typed)
            known[player] = (*known.get(player, ()), address)
        return known

    def _placed(self) -> GameSoFar:
        if self.is_fragment:
            hint = "A whole game starts with @players, or with a Play that declares a Home."
            raise unreadable("This is a fragment of a game, so it has no position.", hint)
        return self.so_far

    def describe(self) -> dict[str, Any]:
        """The position as plain data: the `state` object of the JSON."""
        return self.so_far.referee.describe(self.state)

    def record(self) -> str:
        """The text of the record, comments and all."""
        return "".join(f"{line}\n" for line in position(self.so_far)) if self._text is None else self._text

    def gsd(self, *, form: Form = "plain", short: bool = False) -> str:
        """The Game State Document: `plain` for email, or `bbcode` or `markdown` for a forum. Each reads back.

        The `short` one fits a screen and says what the last Turn changed, but does not read back.
        """
        return in_form(short_text(self._placed(), self.turns) if short else plain_document(self.sections()), form)

    def sections(self, with_position: bool = True) -> list[Section]:
        """The Game State Document as data, with or without the Position that lets it be read back."""
        return document(self._placed(), self.turns, with_position, self._text or "")

    def scene(self) -> Scene:
        """A picture of the position, as data."""
        return self.so_far.referee.scene(self.state, self.turns[-1] if self.turns else None)

    def history(self) -> Iterator["Game"]:
        """The position before the first Turn and after each, for showing. Each holds only its own last Turn."""
        standings: Standings = {}
        run = run_record(self.record(), self._placed().folder, keep_going=True, standings=standings)
        earlier = [standings[turn.line][0] for turn in run.turns[: len(self.turns)]]
        for index, so_far in enumerate([*earlier, self.so_far]):
            yield Game(so_far, None, self.turns[max(0, index - 1) : index])

    def colours(self) -> Mapping[str, str]:
        """Words that stand for a colour, such as `(NT)`, each with its `#rrggbb`."""
        return self.so_far.referee.colours(self.so_far.state)

    def check(self, play: str | Option, *, explain: bool = True) -> Verdict:
        """Judge a Play. A bad one gives a false Verdict, never an exception. Not to `explain` a refusal is quicker."""
        if explain:
            return self.attempt(str(play))[1]
        curt = evolve(self.so_far, envelope=evolve(self.so_far.envelope, explain=False))
        return evolve(self, so_far=curt).check(play)

    def play(self, play: str | Option, chance: "Random | None" = None) -> "Game":
        """The Game after a Play. Raises `Refusal` unless it is legal.

        Any dice are rolled with `secrets`, or else from `chance`, and go into the record as a `@roll`.
        """
        game = self.suppose(play)
        if not (sides := game.turns[-1].die_wanted):
            return game
        rolls = self.so_far.rolls_for(game.turns[-1].text, sides, chance)
        ready = self if rolls == self.so_far.dice.waiting else self.direct(roll_line(rolls))
        game, verdict = ready.attempt(str(play), is_rolled=True)
        if not verdict:
            raise verdict.refusal()
        return game

    def suppose(self, play: str | Option) -> "Game":
        """Like `play`, for looking ahead: no die is rolled, and whatever hangs on one is left undone."""
        self._placed()
        game, verdict = self.attempt(str(play))
        if not verdict:
            raise verdict.refusal()
        return game

    def attempt(self, text: str, assume: bool = False, is_rolled: bool = False) -> tuple["Game", Verdict]:
        """The Game after a Play, or else this one, and the Verdict. A waiting `@roll` counts only if it `is_rolled`."""
        so_far = self.so_far
        if so_far.envelope.by and so_far.referee.continues(text.lstrip().partition("\n")[0]):
            # A form that lacks its name line is its writer's.
            text = f"{so_far.envelope.by} :\n{text.lstrip()}"
        try:
            check_size(text)
        except Refusal as refusal:
            return self, refused(refusal, text[:100], number=so_far.played + 1)
        record = Record(text)
        words = record.text.strip()
        start = record.text.find(words)
        entry = Entry("play", words, record.text.count("\n", 0, start) + 1, start)
        try:
            if self.is_fragment:
                after, verdict = so_far, form_verdict(so_far, words, assume)
            else:
                after, verdict = so_far.after_play(words) if is_rolled else so_far.supposing(words)
            check_size(stored := laid_out(words))
        except Refusal as refusal:
            return self, refused(record.locate(refusal, entry), words, entry.line, so_far.played + 1)
        verdict = numbered(verdict, so_far, entry)
        return Game(after, self._followed_by(stored), (*self.turns, verdict), self.is_fragment), verdict

    def _followed_by(self, entry: str) -> str:
        return with_entry(self.record(), entry)

    def direct(self, directive: str) -> "Game":
        """The Game after a directive, such as `@join Cryer`. Raises `Refusal` if it cannot stand."""
        return self.judge_directive(directive)[0]

    def preview(self, directive: str) -> list[str]:
        """What a directive would do, a sentence to each thing. Of a proposal it says what passing would change.

        Raises `Refusal` if it cannot stand.
        """
        verdict = self.judge_directive(directive)[1]
        return [*(f"{event.text}." for event in verdict.events), *verdict.remarks]

    def due_proposals(self, now: datetime) -> list[str]:
        """The numbers of the open proposals that a program may count at this time, which is UTC if it has no zone.

        One is due when its voting has closed, by a posting time of its own. It is due sooner if the rules allow a
        count and someone besides its author has voted.
        """
        if self.is_fragment:
            return []
        return self.so_far.referee.due_proposals(self.so_far.state, now if now.tzinfo else now.replace(tzinfo=UTC))

    def judge_directive(self, directive: str, is_new: bool = False) -> tuple["Game", Verdict]:
        """Like `direct`, with a Verdict whose `events` and `remarks` tell what the directive caused."""
        record = Record(on_one_line(directive))
        entry = next(record.entries(), Entry("stray", "", 1, 0))
        try:
            if entry.declared.room == "side line":
                hint = "Write it in the record, below the Play that it would replace."
                raise unreadable("A side line cannot be added a directive at a time.", hint)
            if entry.kind != "directive" or entry.name == "variants":
                raise unreadable(f"{quoted(directive)} is not a directive that can be added to a game.")
            stored = closed_off(entry)
            judged = None if entry.declared.room == "buzzing" else self._placed().judge_directive(entry, is_new)
        except Refusal as refusal:
            raise record.locate(refusal, entry) from None
        if judged is None:
            return self._after_buzzing(stored)
        return evolve(self, so_far=judged[0], text=self._followed_by(stored)), judged[1]

    def _after_buzzing(self, directive: str) -> tuple["Game", Verdict]:
        """A ruling goes back over earlier Turns, so the record is judged anew."""
        text = self._followed_by(directive)
        line = len(re.findall(r"\r\n|\r|\n", text)) - directive.count("\n")
        run = run_buzzing(text, self._placed().folder, line)
        assert run.so_far
        steps = run.asides.above.get(len(run.rulings), ())
        said = next((step.verdict for step in steps if step.verdict.line == line), Verdict())
        return Game(run.so_far, text, run.turns), said

    def at_turn(self, number: int) -> "Game":
        """The Game as it stood after so many Turns."""
        last = self.so_far.played
        first = last - len(self.turns)
        if not first <= number <= last:
            raise unreadable(f"There is no Turn {number} in this record.", f"Choose from {first} to {last}.")
        if number == last:
            return self
        run = run_record(self.record(), self.so_far.folder, keep_going=True, until=number)
        if not run.so_far:
            raise run.rulings[0].refusal()
        return Game(run.so_far, run.text, run.turns, run.fragment)

    def legal_moves(self, after: str = "") -> list[Option]:
        """Every Move open as things stand, Pass last, each as a Play ready to post.

        `after` gives Pre-Move Actions to play first, such as `[LV+2]`; `Refusal` is raised if they are not legal.
        """
        so_far = self._placed()
        return list(so_far.referee.moves(so_far.state, after, so_far.envelope))

    def legal_actions(
        self, after: str | Option = "", ids: Iterable[str] | None = None, *, every: bool = True
    ) -> list[Option]:
        """The start of a Play, `after`, made longer by one legal Action, with each legal filling and choice.

        Once `after` has its Move, each is a whole Play. `ids` limits which Actions are tried. Without `every`, only the
        few fillings that a search would try are given, which is quicker.
        """
        so_far = self._placed()
        known = self.action_ids()
        wanted = known if ids is None else [id for id in ids if id in known]
        find = so_far.referee.every_action if every else so_far.referee.actions
        return list(find(so_far.state, str(after), wanted, so_far.envelope))

    def actions(self, after: str | Option = "", *, closed: bool = False) -> list[ListedAction]:
        """The Actions that may follow `after`, at once or after some Move, each with a whole Play that holds it.

        `closed` adds the others, each with what it lacks. `Refusal` is raised if `after` is not legal.
        """
        so_far = self._placed()
        return list(so_far.referee.listed_actions(so_far.state, str(after), closed, so_far.envelope))

    def every_move(self, after: str = "") -> list[Option]:
        """Like `legal_moves`, with those too that need a change of LV or Line, each by its cheapest Play."""
        so_far = self._placed()
        referee = so_far.referee
        if after and isinstance(referee, Crescent):
            return list(referee.every_move_after(so_far.state, after, so_far.envelope))
        return self.legal_moves(after) if after else list(referee.every_move(so_far.state, so_far.envelope))

    def way_to(self, destination: str, after: str = "") -> Option:
        """The cheapest legal Play to a destination. Raises `Refusal` with what prevents one."""
        so_far = self._placed()
        return so_far.referee.way_to(so_far.state, destination, after, so_far.envelope)

    def plan_to(self, destination: str, after: str = "") -> list[Option] | None:
        """One Player's Plays to a destination in the fewest Turns found, if the others Pass. None if none is found."""
        so_far = self._placed()
        return so_far.referee.plan_to(so_far.state, destination, after, so_far.envelope)

    def winning_play(self, player: str | None = None) -> Option | None:
        """A legal Play by which this Player, or else whoever may play, wins now. None if none is found."""
        so_far = self._placed()
        if player and player not in self.players:
            player = so_far.referee.player_named(so_far.state, player)
        return so_far.referee.winning_play(so_far.state, player or None, so_far.envelope)

    def prospects(self, player: str) -> list[Prospect]:
        """For bots: each Piece that this Player may move now, with the rules' advice on it."""
        so_far = self._placed()
        return list(so_far.referee.prospects(so_far.state, player, so_far.envelope))

    def best_play(self, player: str, chance: "Random") -> str | None:
        """For bots: the Play that another game's own bot would make."""
        so_far = self._placed()
        return so_far.referee.best_play(so_far.state, player, so_far.envelope, chance)

    def action_ids(self) -> list[str]:
        """The ids of the Actions in the rules."""
        return list(self.so_far.referee.rules_in(self.so_far.state).actions)

    def needs_posting_time(self) -> bool:
        """Whether the next Play lacks a `@posted` that the rules need, or that the record keeps."""
        so_far = self.so_far
        if so_far.envelope.posted and not so_far.posted_is_old:
            return False
        return bool(so_far.last_posted or so_far.referee.needs_posting_times(so_far.state) or self.deadline)

    def posted(self, moment: datetime) -> "Game":
        """The Game with the next Play's posting time recorded."""
        return self.direct(f"@posted {write_moment(moment)}")
