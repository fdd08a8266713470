"""Fit text to phrases. This is syntax alone: what fills each gap is found, not understood."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from nomic.model.phrase import Gap, Phrase, Vocabulary

_MOST_REMEMBERED = 1024
_WORD = re.compile(r"\w+|\S")


class Fit(NamedTuple):
    """A phrase that fits the text from `start` to `end`, with the offset and text of what fills each gap."""

    phrase: Phrase
    start: int
    end: int
    fillings: tuple[tuple[Gap, int, str], ...]
    choices: tuple["Fit", ...] = ()


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("&", " and "))


def read_phrases(text: str) -> list[Phrase]:
    """The phrases in a `.phrases` file."""
    phrases = []
    for line in text.splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            found = re.fullmatch(r"\s*(?:([\w*-]+)\s*,\s*)?([\w-]+)\s*(?:\((\S+)\)\s*)?:\s*(\S.*?)\s*", line)
            if not found:
                raise ValueError(f"the phrase {line!r} is not of the form 'id: pattern'")
            phrases.append(Phrase.parse(found[2], found[4], found[1])._replace(clause=found[3]))
    return phrases


def _fixed(word: str) -> str:
    return r"(?:\band\b|&)" if word == "and" else rf"\b{word}\b" if word[0].isalnum() else re.escape(word)


@lru_cache(maxsize=1024)
def _expression(parts: tuple[str | Gap, ...]) -> re.Pattern[str]:
    """A phrase is a plain row of parts. A gap runs to the first place where the fixed words after it stand."""
    pieces = []
    for index, part in enumerate(parts):
        if isinstance(part, Gap):
            rest = parts[index + 1 :]
            words = [_fixed(str(word)) for word in takewhile(lambda part: isinstance(part, str), rest)]
            if len(words) == len(rest):
                words.append("$")
            stop = r"\s*".join(["", *words])
            pieces.append(rf"(?>(\S.*?(?<=\S))(?={stop}))")
        else:
            pieces.append(_fixed(part))
    return re.compile(r"\s*+".join(["", *pieces, ""]), re.IGNORECASE | re.DOTALL)


def _fit(phrase: Phrase, text: str, offset: int) -> Fit | None:
    start, end = offset + len(text) - len(text.lstrip()), offset + len(text.rstrip())
    if not phrase.gaps:
        return Fit(phrase, start, end, ()) if tuple(words_of(text)) == phrase.parts else None
    if not (found := _expression(phrase.parts).fullmatch(text)):
        return None
    fillings = [(gap, offset + found.start(group), found[group]) for group, gap in enumerate(phrase.gaps, 1)]
    return Fit(phrase, start, end, tuple(fillings))


def _first_fit(phrases: Iterable[Phrase], text: str, offset: int) -> Fit | None:
    return next(filter(None, (_fit(phrase, text, offset) for phrase in phrases)), None)


def _fit_with_choices(phrase: Phrase, text: str, choices: list[Phrase]) -> Fit | None:
    """Take the choices off from the right, comma by comma. A piece that is no choice belongs to the name before."""
    taken: list[Fit] = []
    end = piece_end = len(text)
    while choices and (comma := text.rfind(",", 0, piece_end)) >= 0:
        start = comma + 1
        if _first_fit(choices, text[start:piece_end], start) and (
            choice := _first_fit(choices, text[start:end], start)
        ):
            taken.insert(0, choice)
            end = comma
        piece_end = comma
    fit = _fit(phrase, text[:end], 0)
    return fit._replace(choices=tuple(taken)) if fit else None


def fits(vocabulary: Vocabulary, text: str) -> tuple[Fit, ...]:
    """Every phrase that the text fits, those with the most fixed words first."""
    found: tuple[Fit, ...] | None = vocabulary.fitted.get(text)
    if found is None:
        if len(vocabulary.fitted) >= _MOST_REMEMBERED:
            vocabulary.fitted.clear()
        found = vocabulary.fitted[text] = _fits(vocabulary, text)
    return found


def _fits(vocabulary: Vocabulary, text: str) -> tuple[Fit, ...]:
    words = frozenset(words_of(text))
    candidates = [phrase for phrase in vocabulary.phrases if phrase.words <= words]
    found = [_fit_with_choices(p, text, vocabulary.choices_of(p.id) if "," in words else []) for p in candidates]
    return tuple(filter(None, found))
