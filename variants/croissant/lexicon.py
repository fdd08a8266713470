"""The foods that a game knows, and where they lie in a name."""

from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from .sounds import skeleton
from .words import Words, words_of

# Words that may go with a food, but are not one.
LINKS = frozenset({"a", "al", "and", "au", "aux", "de", "du", "en", "in", "la", "le", "n", "of", "on", "the", "with"})
_COOKED = """
    baked battered boiled braised breaded buttered candied canned cheesy chilled chopped cold cooked creamed creamy
    crispy crunchy curried devilled diced dried fresh fried frozen glazed grated grilled hot iced jellied juicy mashed
    melted minced pickled poached potted raw roasted salted salty sauteed savoury scrambled seared sliced smoked sour
    spiced spicy steamed stewed sticky stuffed tasty tinned toasted whipped
"""
GARNISH = LINKS | frozenset(_COOKED.split())

_SHORTEST = 3
_SHORTEST_STEM = 5
_SHORTEST_MISSPELT = 8


class Inside(NamedTuple):
    """A food within a run of letters. One that is `clipped` has lost its first letter or its ending to the blend."""

    food: str
    start: int
    end: int
    clipped: bool


def bundled_foods() -> list[str]:
    lines = (files("nomic_rulesets") / "foods.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def _plurals(key: str) -> Iterator[str]:
    yield key + "s"
    if key.endswith(("s", "x", "o", "ch", "sh")):
        yield key + "es"
    elif key.endswith("y"):
        yield key[:-1] + "ies"
    elif key.endswith("f"):
        yield key[:-1] + "ves"


class Lexicon:
    """Foods by their letters alone, so that `hotdog` is `hot dog`."""

    def __init__(self, foods: Iterable[str]) -> None:
        singular = {food if food.isalpha() and food.isascii() else "".join(words_of(food)): food for food in foods}
        self._foods = {plural: food for key, food in singular.items() for plural in _plurals(key)} | singular
        self._long = [key for key in singular if len(key) >= _SHORTEST_MISSPELT - 1]
        self._stems = {
            key[:-cut]: food
            for cut in (3, 2, 1)
            for key, food in singular.items()
            if len(key) - cut >= max(_SHORTEST_STEM, 2 * cut)
        }
        self._beheaded = {key[1:]: food for key, food in singular.items() if len(key) > _SHORTEST_STEM}
        self._gapped: dict[tuple[Words, Words], list[tuple[str, str]]] = {}
        for food in singular.values():
            for at, word in enumerate(words := () if food.isalpha() else words_of(food)):
                self._gapped.setdefault((words[:at], words[at + 1 :]), []).append((food, word))

    def named(self, letters: str) -> str | None:
        return self._foods.get(letters)

    def misspelt(self, word: str) -> str | None:
        """A long food that is one letter from this word and sounds the same."""
        if len(word) < _SHORTEST_MISSPELT:
            return None
        near = process.extract(word, self._long, scorer=OSA.distance, score_cutoff=1)
        return next((self._foods[key] for key, _, _ in near if skeleton(key) == skeleton(word)), None)

    def dishes(self, words: Words) -> list[str | None]:
        """For each word, the longest food of whole words that it belongs to."""
        found: list[str | None] = [None] * len(words)
        for size in range(1, len(words) + 1):
            for start in range(len(words) - size + 1):
                if food := self.named("".join(words[start : start + size])):
                    found[start : start + size] = [food] * size
        return found

    def all_but_one(self, words: Words) -> Iterator[tuple[int, int, int, str, str]]:
        """Each run of words that is a dish but for one: its start and end, the odd place, the dish and its word."""
        for start in range(len(words)):
            for end in range(start + 2, len(words) + 1):
                for at in range(start, end):
                    for dish, word in self._gapped.get((words[start:at], words[at + 1 : end]), ()):
                        yield start, end, at, dish, word

    def inside(self, letters: str, starts: Iterable[int]) -> Iterator[Inside]:
        for start in starts:
            for end in range(start + _SHORTEST, len(letters) + 1):
                part = letters[start:end]
                if part in self._foods:
                    yield Inside(self._foods[part], start, end, False)
                elif part in self._stems and end < len(letters):
                    yield Inside(self._stems[part], start, end, True)
                elif part in self._beheaded and start:
                    yield Inside(self._beheaded[part], start, end, True)
