"""Slips of the pen: which phrase was meant by words that fit none, and how they should have been written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from nomic.model.names import name_key
from nomic.model.phrase import Phrase, Vocabulary
from nomic.notation.matching import fits, words_of

_MOST_WORDS = 24
_LONGEST_NAME = 5
_SMALL = frozenset(("to", "on", "a", "an", "the", "and", "from", ":", ","))
# A verb of the phrases, with the words that people write for it.
_SYNONYMS = {
    "purchase": "buy bought acquire get",
    "discard": "drop dump ditch",
    "give": "gave given gift donate",
    "claim": "take took grab seize",
    "collect": "take took get pick",
    "block": "close shut barricade",
    "shunt": "push shove bump",
    "eat": "ate eaten consume",
    "applaud": "clap applause cheer",
    "terminate": "end stop",
    "walk": "stroll",
    "open": "unlock",
    "run": "ran",
    "take": "took",
    "deny": "denied denial",
    "change": "switch",
    "up": "raise",
    "down": "lower",
}


@lru_cache(maxsize=4096)
def _stem(word: str) -> str:
    """What the forms of one word share: `block`, `blocks`, `blocked` and `blocking`."""
    stem = re.sub(r"(?<=\w{3})(ing|ed|es|s|e)$", "", word)
    return re.sub(r"(\w)\1$", r"\1", stem)


@lru_cache(maxsize=4096)
def _likeness(typed: str, fixed: str) -> int:
    """3 for a form of a phrase's word, 2 for a synonym, 1 for a misspelling, and otherwise 0."""
    from rapidfuzz.distance import OSA

    if _stem(typed) == _stem(fixed):
        return 3
    if any(_stem(verb) == _stem(fixed) and _stem(typed) in map(_stem, w.split()) for verb, w in _SYNONYMS.items()):
        return 2
    if len(fixed) < 4 or len(typed) < 3:
        return 0
    slips = min(OSA.distance(typed, fixed), OSA.distance(_stem(typed), _stem(fixed)) + (len(_stem(fixed)) < 5))
    return int(slips <= (2 if len(fixed) > 7 else 1))


def _outside_names(text: str, names: Iterable[str]) -> list[re.Match[str]]:
    """The text's first words, but for those that spell one of these names."""
    keys, words = set(map(name_key, names)), list(re.finditer(r"\w+(?:'\w+)?|[+=-]", text[:400]))[:_MOST_WORDS]
    named: set[int] = set()
    for first, word in enumerate(words):
        for last in range(first, min(len(words), first + _LONGEST_NAME)):
            if name_key(text[word.start() : words[last].end()]) in keys:
                named.update(range(first, last + 1))
    return [word for index, word in enumerate(words) if index not in named and word[0].lower() not in _SMALL]


def phrases_meant(text: str, vocabulary: Vocabulary, stations: Iterable[str]) -> list[Phrase]:
    """The phrases most like the text. Its verb counts for most, and a Station's name for nothing."""
    words = [word[0].lower() for word in _outside_names(text, stations)]
    if not words:
        return []
    scores = {}
    for phrase in vocabulary.phrases:
        fixed = [part for part in phrase.parts if isinstance(part, str) and part not in _SMALL]
        found = [max(_likeness(word, each) for word in words) for each in fixed]
        if any(found):
            verb = _likeness(words[0], fixed[0])
            scores[phrase] = sum(found) + 2 * verb + 3 * (all(found) and len(found) > 1), all(found)
    best = max(scores.values(), default=None)
    return [phrase for phrase, score in scores.items() if score == best]


def respellings(text: str, vocabulary: Vocabulary, stations: Iterable[str]) -> Iterator[str]:
    """The text in the words of the one Action that it can mean, with at most one word put in."""
    meant = phrases_meant(text, vocabulary, stations)
    if len({phrase.id for phrase in meant}) != 1:
        return
    words = _outside_names(text, stations)
    for phrase in meant:
        fixed = [part for part in phrase.parts if isinstance(part, str)]
        if not phrase.gaps:
            covers = all(any(_likeness(word[0].lower(), each) for each in fixed) for word in words)
            if covers and len(words) == len([word for word in words_of(text) if word not in _SMALL]):
                yield phrase.pattern
            continue
        mended, unused = text, list(fixed)
        for word in words:
            if like := next((each for each in unused if _likeness(word[0].lower(), each)), None):
                unused.remove(like)
                shift = len(mended) - len(text)
                # What comes before the phrase's first word, as in `Pay rent to Garden`, is left out.
                start = "" if like == phrase.parts[0] and word in words[:2] else mended[: word.start() + shift]
                mended = start + like + mended[word.end() + shift :]
        parts, lacking = mended.split(), [word for word in fixed if word not in words_of(mended)]
        if len(lacking) > 1:
            continue
        tries = [" ".join([*parts[:at], *lacking, *parts[at:]]) for at in range(min(len(parts), _MOST_WORDS) + 1)]
        for each in dict.fromkeys(tries):
            if each != text and any(fit.phrase.id == phrase.id for fit in fits(vocabulary, each)):
                yield each


def sure_name(typed: str, names: Sequence[str]) -> str | None:
    """The one name that is within a letter or two of what was typed, and nearer than any other.

    If no whole name is so near, one word of a name will do: `Choclate` is `Chocolate Bar`.
    """
    from rapidfuzz.distance import OSA

    most = 2 if len(typed) > 7 else 1 if len(typed) > 2 else 0
    for spellings in ({name: [name] for name in names}, {name: name.split() for name in names}):
        slips = {name: min(OSA.distance(name_key(typed), name_key(s)) for s in spellings[name]) for name in names}
        if slips and (least := min(slips.values())) <= most:
            nearest = [name for name in names if slips[name] == least]
            return nearest[0] if len(nearest) == 1 else None
    return None
