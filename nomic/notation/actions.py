"""Read and write one Action or directive, given a Vocabulary."""

import re
from typing import Any

from nomic.model.frozen_map import FrozenMap
from nomic.model.names import fold_space, listed, quoted
from nomic.model.phrase import Spell, Vocabulary
from nomic.model.play import Action
from nomic.model.verdict import Refusal, Span, unreadable
from nomic.notation.matching import Fit, fits, words_of

_CUT_SHORT = re.compile(r"\.\.\.|\u2026")


def read_slot(vocabulary: Vocabulary, table: Any, slot: str, text: str, start: int) -> Any:
    try:
        return vocabulary.slots[slot].read(table, fold_space(text))
    except Refusal as refusal:
        raise refusal.at(Span(start, start + len(text))) from None


def _understand(fit: Fit, vocabulary: Vocabulary, table: Any, offset: int, span: Span) -> Action:
    slots, choices = {}, []
    for gap, at, text in fit.fillings:
        slots[gap.name] = read_slot(vocabulary, table, gap.slot, text, offset + at)
    for choice in fit.choices:
        choices.append(_understand(choice, vocabulary, table, offset, Span(offset + choice.start, offset + choice.end)))
    id = fit.phrase.id
    return Action(id, FrozenMap(slots), tuple(choices), span, vocabulary.wordings[id].index(fit.phrase))


def read_action(text: str, span: Span, vocabulary: Vocabulary, table: Any, frame: str = "[{}]") -> Action:
    """Read `text`, which starts one character into `span`. `frame` shows how such a thing is written."""
    first: Refusal | None = None
    for fit in fits(vocabulary, text):
        try:
            return _understand(fit, vocabulary, table, span.start + 1, span)
        except Refusal as refusal:
            first = first or refusal
    if other := vocabulary.fallback(table, text):
        return Action(other.id, other.slots, span=span)
    if first and not _CUT_SHORT.search(text):
        raise first
    raise _unknown(text, vocabulary, table, frame).at(span)


def _unknown(text: str, vocabulary: Vocabulary, table: Any, frame: str) -> Refusal:
    from nomic.notation.slips import phrases_meant

    noun = "Action" if frame.startswith("[") else "directive"
    meant = phrases_meant(text, vocabulary, table.board.stations)
    is_known = any(phrase.words.intersection(words_of(text)) for phrase in meant)
    meant = [phrase for phrase in meant if noun != "Action" or vocabulary.is_in_game(table, phrase.id)]
    forms = listed(dict.fromkeys(frame.format(vocabulary.usage(phrase)) for phrase in meant), "or", 6)
    hint = f"Write {forms}." if meant else ""
    if meant and "," in text and (choices := vocabulary.choices_of(meant[0].id)):
        hint += f" After a comma it takes {listed((quoted(vocabulary.usage(c)) for c in choices), 'or')}."
    kind = "unknown-action" if noun == "Action" else ""
    if is_known and noun == "Action":
        return unreadable(f"{quoted(frame.format(text))} is cut short or misworded.", hint, kind=kind)
    return unreadable(f"There is no {noun} {quoted(frame.format(text))}.", hint, kind=kind)


def write_action(action: Action, vocabulary: Vocabulary, spell: Spell = str) -> str:
    """An Action and its choices, without the brackets."""
    wordings = vocabulary.wordings.get(action.id)
    if wordings is None:
        return " ".join(map(str, action.slots.values()))
    if action.wording is None:
        phrase = next(p for p in wordings if {gap.name for gap in p.gaps} == set(action.slots))
    else:
        phrase = wordings[action.wording]
    fillings = []
    for name, slot in phrase.gaps:
        fillings.append(vocabulary.slots[slot].write(action.slots[name], spell))
    text = phrase.template.format(*fillings)
    for choice in action.choices:
        text += f", {write_action(choice, vocabulary, spell)}"
    return text
