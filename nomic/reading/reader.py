"""Read Plays and directives under one set of plugins, and say if a Variant that is not in play would have read one."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from attrs import evolve

from nomic.engine.faults import BrokenPlugin
from nomic.engine.hooks import Hooks
from nomic.engine.table import Table
from nomic.engine.turn import Turn
from nomic.model.names import quoted
from nomic.model.phrase import Vocabulary
from nomic.model.play import Action, Move, Play
from nomic.model.rules import Heading, Ruleset
from nomic.model.state import State
from nomic.model.verdict import Envelope, Outcome, Refusal, Span, unreadable
from nomic.notation.actions import read_action
from nomic.notation.matching import fits
from nomic.notation.parsing import Misshapen
from nomic.notation.plays import read_play
from nomic.reading.language import Language

NotInPlay = Callable[[], Iterator[tuple[Heading, "Reader"]]]


# The directives that are no phrases, since they hold prose.
_UNPHRASED = (
    "propose",
    "emergency",
    "revise",
    "withdraw",
    "vote",
    "count",
    "enact",
    "adopt",
    "repeal",
    "buzz",
    "ruling",
    "amend",
)


def _suggest_another(words: str, directives: Vocabulary) -> None:
    from difflib import get_close_matches

    name = next(iter(words.lower().split()), "")
    if name not in _UNPHRASED and all(phrase.parts[0] != name for phrase in directives.phrases):
        for meant in get_close_matches(name, _UNPHRASED, 1, 0.8):
            raise unreadable(f"There is no directive {quoted('@' + name)}.", f"Did you mean @{meant}?")


class Reader:
    """It lays a State out as a Table or a Turn, and reads text there. `start` is the State before any directive."""

    def __init__(self, language: Language, hooks: Hooks, start: State, not_in_play: NotInPlay) -> None:
        self.language, self.hooks, self.start, self._not_in_play = language, hooks, start, not_in_play

    def table(self, state: State, envelope: Envelope | None = None) -> Table:
        return Table.of(state, self.hooks, envelope or Envelope())

    def turn(self, state: State, envelope: Envelope) -> Turn:
        turn = Turn.of(state, self.hooks, envelope)
        turn.action_code, turn.explains = self.language.code(state.rules), envelope.explain
        turn.origin, turn.vocabulary = state, self.language.actions(state.rules)
        return turn

    def play(self, turn: Turn, text: str, draft: bool = False) -> Play:
        """Read a Play, and make it the Turn's."""
        try:
            turn.play = read_play(text, turn.vocabulary, turn, draft=draft)
        except (BrokenPlugin, Misshapen):
            raise
        except Refusal as refusal:
            unknown = refusal.outcome is Outcome.UNREADABLE
            turn.play = self._as_far_as_lost(turn, text, self._whose(turn, text, refusal) if unknown else refusal)
        turn.mover, turn.piece, _ = turn.play.author
        return turn.play

    def play_as_written(self, turn: Turn, text: str) -> None:
        """Like `play`, but without asking whose an unreadable Play might be."""
        turn.play = read_play(text, turn.vocabulary, turn)
        turn.mover, turn.piece, _ = turn.play.author

    def directive(self, table: Table, words: str) -> Action:
        directives = self.language.directives
        try:
            return read_action(words, Span(0, len(words) + 1), directives, table, "@{}")
        except Refusal:
            if not fits(directives, words):
                _suggest_another(words, directives)
                for heading, other in self._not_in_play():
                    if fits(other.language.directives, words):
                        message = f"This directive belongs to {heading.name}, which is not in play."
                        raise unreadable(message, f"@variants {heading.id} puts it in play.") from None
            raise

    def _as_far_as_lost(self, turn: Turn, text: str, refusal: Refusal) -> Play:
        """What comes after a lost Action cannot make a Play illegal. With none before it, the refusal stands."""
        start, _ = refusal.problems[0].span or (0, 0)
        if refusal.outcome is Outcome.ILLEGAL and (end := text.rfind("]", 0, start) + 1):
            with suppress(Refusal):
                play = read_play(text[:end], self.language.actions(turn.rules), turn, draft=True)
                if any(turn.row(action).lost for action in play.actions):
                    return evolve(play, move=play.move or Move())
        raise refusal from None

    def _with_any_names(self, text: str, rules: Ruleset) -> Play:
        return read_play(text, self.language.actions(rules), self.turn(self.start, Envelope()))

    def _whose(self, turn: Turn, text: str, refusal: Refusal) -> Refusal:
        """An Action of a Variant that is not in play is illegal. For anything else that it would read, it is named.

        With no game any Variant may be meant, so the refusal is that of whichever reads furthest.
        """
        rules = turn.rules
        with suppress(Refusal):
            # If the Play reads with any names at all, the trouble is a name in this game, and no Variant would help.
            self._with_any_names(text, rules)
            return refusal
        known = self.language.actions(rules).wordings
        furthest = refusal
        for heading, other in self._not_in_play():
            try:
                play = other._with_any_names(text, other.start.rules)
            except Refusal as theirs:
                if not turn.players and _reads_further(theirs, furthest):
                    furthest = _with_hint(theirs, f"What comes before it is read under {heading.name} ({heading.id}).")
                continue
            for part in [part for action in play.actions for part in (action, *action.choices)]:
                if part.id not in known and part.id not in rules.actions:
                    message = f"This belongs to {heading.name}, which is not in play."
                    return rules.illegal("1.7.1", message, f"@variants {heading.id} puts it in play.", part.span)
            return _with_hint(refusal, f"{heading.name} ({heading.id}) would read it, but is not in play.")
        return furthest


def _reads_further(one: Refusal, other: Refusal) -> bool:
    """Whether the first refusal comes after all the words that the other points at."""
    span, others = one.problems[0].span, other.problems[0].span
    return bool(span and others and span.start >= others.end) and not isinstance(one, BrokenPlugin)


def _with_hint(refusal: Refusal, hint: str) -> Refusal:
    first, *rest = refusal.problems
    return Refusal(refusal.outcome, evolve(first, hint=f"{first.hint} {hint}".strip()), *rest)
