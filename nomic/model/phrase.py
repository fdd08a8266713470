"""Phrases: the one-line patterns by which Actions, choices and directives are read and written."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NamedTuple, TypeVar

from nomic.model.play import Action

_PART = re.compile(r"\{(\w+)(?::([\w-]+))?\}|(\w+|\S)")

_GAP = re.compile(r"\{[^{}]*\}")

Spell = Callable[[str], str]
T = TypeVar("T")


class Gap(NamedTuple):
    """A place in a phrase for a value: `{station}`, or `{to:station}` to give it a name of its own."""

    name: str
    slot: str


class Phrase(NamedTuple):
    """`Shunting {pieces} to {spot}`. A choice's `of` names the Action that takes it, or is `*` for all.

    A wording that a later edition brings has that edition's `clause`.
    """

    id: str
    pattern: str
    parts: tuple[str | Gap, ...]
    words: frozenset[str]
    gaps: tuple[Gap, ...]
    template: str
    of: str | None = None
    clause: str | None = None

    @staticmethod
    def parse(id: str, pattern: str, of: str | None = None) -> "Phrase":
        parts = tuple([word.lower() or Gap(name, slot or name) for name, slot, word in _PART.findall(pattern)])
        words = frozenset([part for part in parts if isinstance(part, str)])
        gaps = tuple([part for part in parts if isinstance(part, Gap)])
        return Phrase(id, pattern, parts, words, gaps, _GAP.sub("{}", pattern), of)


def _as_text(value: Any, spell: Spell) -> str:
    return str(value)


class Slot(NamedTuple, Generic[T]):
    """A type of value. `read(table, text)` raises a Refusal; `write(value, spell)` spells Stations with `spell`.

    `domain(turn)` lists the values that it might take.
    """

    name: str
    read: Callable[[Any, str], T]
    write: Callable[[Any, Spell], str] = _as_text
    shown: str = ""
    domain: Callable[[Any], Iterable[T]] | None = None


class Vocabulary:
    """All that one set of rules can say. `fallback` reads an Action that fits no phrase, or gives None.

    `is_in_game` says whether an Action with a phrase may be played at a table, and so be recommended there.
    """

    def __init__(
        self,
        phrases: Iterable[Phrase],
        slots: Mapping[str, Slot[Any]],
        fallback: Callable[[Any, str], Action | None] = lambda table, text: None,
        is_in_game: Callable[[Any, str], bool] = lambda table, id: True,
    ) -> None:
        self.slots = slots
        self.fallback, self.is_in_game = fallback, is_in_game
        # Texts that have been fitted to these phrases. `notation.matching` fills it, and keeps it small.
        self.fitted: dict[str, Any] = {}
        self.wordings: dict[str, list[Phrase]] = {}
        self.choices: list[Phrase] = []
        self.phrases: list[Phrase] = []
        for phrase in phrases:
            self.wordings.setdefault(phrase.id, []).append(phrase)
            (self.choices if phrase.of else self.phrases).append(phrase)
        for group in (self.phrases, self.choices):
            group.sort(key=lambda phrase: -len(phrase.words))

    def usage(self, phrase: Phrase) -> str:
        """A phrase as a player is shown it: `Blocking <station>`."""
        return phrase.template.format(*(self.slots[gap.slot].shown or f"<{gap.slot}>" for gap in phrase.gaps))

    def choices_of(self, action_id: str) -> list[Phrase]:
        return [choice for choice in self.choices if choice.of in (action_id, "*")]
