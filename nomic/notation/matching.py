"""Fit text to phrases. This is syntax alone: what fills each gap is found, not understood."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from lark import Lark, Token, UnexpectedInput

from nomic.model.phrase import Gap, Phrase, Vocabulary

_WORD = re.compile(r"\w+|\S")


class Fit(NamedTuple):
    """A phrase that fits the text from `start` to `end`, with the offset and text of what fills each gap."""

    phrase: Phrase
    start: int
    end: int
    fillings: tuple[tuple[Gap, int, str], ...]
    choices: tuple["Fit", ...] = ()


def words_of(text: str) -> list[str]:
    return ["and" if word == "&" else word for word in _WORD.findall(text.lower())]


def read_phrases(text: str) -> list[Phrase]:
    """The phrases in a `.phrases` file."""
    phrases = []
    for line in text.splitlines():
        if line.strip() and not line.lstrip().startswith("#"):
            found = re.fullmatch(r"\s*(?:([\w*-]+)\s*,\s*)?([\w-]+)\s*:\s*(\S.*?)\s*", line)
            if not found:
                raise ValueError(f"the phrase {line!r} is not of the form 'id: pattern'")
            phrases.append(Phrase.parse(found[2], found[3], found[1]))
    return phrases


def _fixed(word: str) -> str:
    if word == "and":
        return r"(?:\band\b|&)"
    return rf"\b{word}\b" if word[0].isalnum() else rf"\x{ord(word):02x}" if word == "/" else re.escape(word)


@lru_cache(maxsize=1024)
def _parser(phrase: Phrase) -> Lark:
    """A grammar of one rule. A gap is one terminal, which runs to the fixed words that follow it."""
    terminals = {}
    for index, part in enumerate(phrase.parts):
        if isinstance(part, Gap):
            rest = phrase.parts[index + 1 :]
            words = [_fixed(str(word)) for word in takewhile(lambda part: isinstance(part, str), rest)]
            stop = r"\s*".join(["", *words, *["$"] * (len(words) == len(rest))])
            terminals[f"GAP{index}"] = rf"\S.*?(?<=\S)(?={stop})"
        else:
            terminals[f"_WORD{index}"] = _fixed(part)
    rules = [f"start: {' '.join(terminals)}", *(f"{name}: /{pattern}/is" for name, pattern in terminals.items())]
    return Lark("\n".join([*rules, r"%ignore /\s+/"]), parser="lalr")


def _fit(phrase: Phrase, text: str, offset: int) -> Fit | None:
    words = words_of(text)
    start, end = offset + len(text) - len(text.lstrip()), offset + len(text.rstrip())
    if not (gaps := phrase.gaps):
        return Fit(phrase, start, end, ()) if tuple(words) == phrase.parts else None
    if not phrase.words.issubset(words):
        return None
    try:
        found = [token for token in _parser(phrase).parse(text).children if isinstance(token, Token)]
    except UnexpectedInput:
        return None
    fillings = tuple((gap, offset + (t.start_pos or 0), str(t)) for gap, t in zip(gaps, found, strict=True))
    return Fit(phrase, start, end, fillings)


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


@lru_cache(maxsize=4096)
def fits(vocabulary: Vocabulary, text: str) -> tuple[Fit, ...]:
    """Every phrase that the text fits, those with the most fixed words first."""
    words = frozenset(words_of(text))
    candidates = (phrase for phrase in vocabulary.phrases if phrase.words <= words)
    return tuple(filter(None, (_fit_with_choices(p, text, vocabulary.choices_of(p.id)) for p in candidates)))
