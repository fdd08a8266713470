"""The smaller seam. Any posted game that implements `Referee` gets the record format, the commands and the views."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, Protocol, TypeVar

from nomic.model.advice import Prospect
from nomic.model.listing import ListedAction
from nomic.model.names import name_key, quoted
from nomic.model.rules import Ruleset
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Envelope, Option, Outcome, Problem, Refusal, Verdict, unreadable

if TYPE_CHECKING:
    from random import Random

S = TypeVar("S")


class Directive(Protocol):
    """A line that starts with `@`."""

    @property
    def text(self) -> str:
        """All of it, with any comment."""

    @property
    def words(self) -> str:
        """All but the `@` and any comment."""

    @property
    def name(self) -> str:
        """Its first word, in lower case."""

    @property
    def value(self) -> str:
        """What follows the first word."""


class Standing(NamedTuple):
    """Who is playing, in order; whose Turn it is, if anyone's; and how the game has ended, if it has."""

    players: tuple[str, ...]
    to_play: str | None
    winners: tuple[str, ...]
    is_over: bool


class Referee(ABC, Generic[S]):
    """One game, over an immutable state of any type `S`. Whatever cannot stand raises a `Refusal`.

    The record's own directives, such as `@edition`, `@game` and `@variants`, never come here. `@posted`, `@by` and
    `@allow` come as the Envelope, and `@ruleset` and `@amend` through `amend`.
    """

    def __init__(self, rules: Ruleset) -> None:
        self.rules = rules

    @abstractmethod
    def start(self) -> S:
        """The state before any directive."""

    @abstractmethod
    def direct(self, state: S, directive: Directive, envelope: Envelope) -> S:
        """Apply a directive."""

    @abstractmethod
    def check_form(self, state: S, text: str) -> Verdict:
        """Read a Play and judge what can be judged with no position. `state` has no Players."""

    @abstractmethod
    def judge(self, state: S, text: str, envelope: Envelope) -> tuple[S, Verdict]:
        """Read a Play, judge it, and give the state after it."""

    @abstractmethod
    def moves(self, state: S, after: str, envelope: Envelope) -> Iterable[Option]:
        """The legal Plays, each with its `player`. `after` is the start of a Play, or empty."""

    @abstractmethod
    def sections(self, state: S) -> Iterable[Section]:
        """The state document."""

    @abstractmethod
    def position(self, state: S) -> Iterable[str]:
        """Directives that lead from `start` to this state."""

    @abstractmethod
    def describe(self, state: S) -> dict[str, Any]:
        """The `state` object of the JSON. It should hold `to_play`, `winners`, and `players` or `pieces` by name.

        A game that can end with no winner adds `over`.
        """

    # What follows is optional.

    def standing(self, state: S) -> Standing:
        """The default reads it from `describe`."""
        data = self.describe(state)
        players, winners = tuple(data.get("players") or data.get("pieces") or ()), tuple(data.get("winners", ()))
        return Standing(players, data.get("to_play"), winners, bool(winners or data.get("over")))

    def opening(self, plays: Iterator[str], directives: Sequence[Directive]) -> list[str] | None:
        """Directives that a record implies but leaves out, or None if it is only a fragment of a game."""
        return []

    def judge_directive(self, state: S, directive: Directive, envelope: Envelope) -> tuple[S, Verdict]:
        """Like `direct`, with a Verdict whose `events` and `remarks` tell what the directive caused."""
        return self.direct(state, directive, envelope), Verdict()

    def remedy(self, state: S, text: str, envelope: Envelope) -> str | None:
        """The nearest Play to a refused one that `judge` lets stand."""
        return None

    def set_up(self, players: Sequence[str]) -> list[str]:
        """The directives that start a new record for these Players."""
        return [f"@players {', '.join(players)}"]

    def made_up(self, players: Sequence[str]) -> list[str]:
        """Players for a game between bots: these, with whatever `set_up` needs and they lack."""
        return list(players) or ["Rushton", "Garden"]

    def player_named(self, state: S, text: str) -> str:
        """The Player that `@by` names."""
        return text

    def proxies(self, state: S, player: str) -> Sequence[str]:
        """Who else might write this Player's next Play. Mail from them is taken with `@by`, which `judge` checks."""
        return ()

    def continues(self, line: str) -> bool:
        """True for a line that belongs to the Play above, although it has a name and a colon."""
        return False

    def skip(self, state: S, text: str, envelope: Envelope) -> S:
        """The state from which an audit goes on after this Play was refused."""
        return state

    def amend(self, state: S, key: str, value: str) -> S:
        """The state after `@amend key = value`."""
        raise unreadable(f"{self.rules.headings[0].name} takes no house rules.")

    def rules_in(self, state: S) -> Ruleset:
        """The rules in force in this state, house rules included."""
        return self.rules

    def status(self, state: S, rule: str) -> str | None:
        """How a rule stands, if it is not simply in force."""
        return None

    def action_table(self, state: S) -> list[dict[str, Any]]:
        """A row for each Action that the game has."""
        return []

    def actions(self, state: S, after: str, ids: Sequence[str], envelope: Envelope) -> Iterable[Option]:
        """The start of a Play, made longer by each legal Action that has one of these ids."""
        return ()

    def every_action(self, state: S, after: str, ids: Sequence[str], envelope: Envelope) -> Iterable[Option]:
        """Every legal filling and choice, if that is more than `actions`."""
        return self.actions(state, after, ids, envelope)

    def listed_actions(self, state: S, after: str, closed: bool, envelope: Envelope) -> Iterable[ListedAction]:
        """What `nomic actions` lists: the Actions that are open, and the `closed` ones too if asked."""
        return ()

    def every_move(self, state: S, envelope: Envelope) -> Iterable[Option]:
        """What `nomic moves` lists, if that is more than `moves`."""
        return self.moves(state, "", envelope)

    def way_to(self, state: S, destination: str, after: str, envelope: Envelope) -> Option:
        """The best legal Play to a destination. If there is none, refuse with what prevents it."""
        for option in self.moves(state, after, envelope):
            if name_key(option.destination or "") == name_key(destination):
                return option
        raise Refusal(Outcome.ILLEGAL, Problem(f"No legal Play goes to {quoted(destination)}."))

    def plan_to(self, state: S, destination: str, after: str, envelope: Envelope) -> list[Option] | None:
        """One Player's Plays to a destination in the fewest Turns found, if the others Pass. None if none is found."""
        return None

    def winning_play(self, state: S, player: str | None, envelope: Envelope) -> Option | None:
        """A legal Play by which this Player, or else whoever may play, wins now. The default tries `moves`."""
        for option in self.moves(state, "", envelope):
            if player in (None, option.player):
                with suppress(Refusal):
                    after, verdict = self.judge(state, option.play, envelope)
                    if verdict.player in self.describe(after).get("winners", ()):
                        return option
        return None

    def best_play(self, state: S, player: str, envelope: Envelope, chance: "Random") -> str | None:
        """The game's own bot: the Play that `planner` makes for this Player, with any Note."""
        return None

    def prospects(self, state: S, player: str, envelope: Envelope) -> Iterable[Prospect]:
        """Advice for a planner on the Map of Mornington Crescent."""
        return ()

    def buzzing_window(self, state: S) -> int | None:
        """For how many more Plays a bad one may be challenged."""
        return None

    def needs_posting_times(self, state: S) -> bool:
        """Whether `post` should stamp each Play with the time."""
        return False

    def deadline(self, state: S) -> datetime | None:
        """By when the next Play must be posted, if the rules set a time and the record has one to count from."""
        return None

    def due_proposals(self, state: S, now: datetime) -> list[str]:
        """The numbers of the open proposals that a program may count at this time."""
        return []

    def annotate(self, verdict: Verdict) -> Iterable[str]:
        """Lines to keep under a past Turn in the state document."""
        return ()

    def scene(self, state: S, last: Verdict | None) -> Scene:
        """A picture of the state. `last` is the Verdict on the Play that led to it."""
        raise unreadable(f"{self.rules.headings[0].name} has no picture.")

    def colours(self, state: S) -> Mapping[str, str]:
        """Words that a terminal should show in colour, each with its `#rrggbb`."""
        return {}
