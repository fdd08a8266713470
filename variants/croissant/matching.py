"""What a run of typed words may stand for in a Station's name, and how closely."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from rapidfuzz.distance import OSA, Postfix, Prefix

from .lexicon import GARNISH, LINKS, Inside, Lexicon
from .sounds import ALIKE, is_slip, likeness, spoken
from .station_index import StationIndex
from .words import Words

# A food that holds a whole word, as Ovaltine holds Oval.
_HOLDS = 0.88
# One word must be this like two to stand for them, and so must a dish of several words to stand for one.
_CLOSE = 0.8
_LEAST_ECHO = 0.62
# The most that a blend scores, and the most if the food is only stuck on.
_BEST_BLEND = 0.95
_STUCK_ON = 0.8


class How(Enum):
    """A `SLIP` is another spelling. An `ECHO` is no food, but sounds enough like the word to help a pun along."""

    SAME = auto()
    SLIP = auto()
    ECHO = auto()
    SWAP = auto()
    BLEND = auto()


class Match(NamedTuple):
    how: How
    likeness: float
    food: str | None = None


def _rank(match: Match) -> tuple[bool, float]:
    return match.how is not How.ECHO, match.likeness


def _shared_ends(letters: str, part: str) -> tuple[int, int]:
    """How many letters the two share at the start, and then at the end."""
    head = Prefix.similarity(letters, part)
    return head, Postfix.similarity(letters[head:], part[head:])


def _nearly_starts(part: str, piece: str) -> bool:
    return len(piece) > 3 and any(OSA.distance(piece, part[: len(piece) + more]) <= 1 for more in (0, 1, -1))


def _frames(head: str, tail: str, part: str) -> bool:
    """Whether the letters on either side of a food come from `part`, give or take a slip in one of them."""
    starts, ends = part.startswith(head), part.endswith(tail)
    if starts and ends:
        return True
    if starts:
        return _nearly_starts(part[::-1], tail[::-1]) or (len(tail) > 2 and spoken(part).endswith(spoken(tail)))
    return ends and _nearly_starts(part, head)


class Matcher:
    def __init__(self, names: StationIndex, foods: Lexicon) -> None:
        self.names, self.foods = names, foods
        self.matches = lru_cache(maxsize=4096)(self._matches)

    def food(self, word: str) -> str | None:
        """The food that a word is, even if misspelt."""
        return self.foods.named(word) or (None if word in self.names.words else self.foods.misspelt(word))

    def dishes(self, words: Words) -> list[str | None]:
        """For each word, the food that it is or belongs to. In a dish, a Station's word may stand for one like it."""
        found = [dish or self.food(word) for word, dish in zip(words, self.foods.dishes(words), strict=True)]
        for start, end, at, dish, missing in self.foods.all_but_one(words):
            ours = [word for word in words[start:end] if word in self.names.words and word not in LINKS]
            if ours == [words[at]] and likeness(words[at], missing):
                for place in {*range(start, end)} - {at}:
                    found[place] = found[place] or dish
        return found

    def in_dish(self, word: str, dish: str) -> dict[str, Match]:
        """What one word of a dish may stand for, as Dolly in Dolly Mixture may for Dollis."""
        if self._is_known(word):
            return self.matches((word,))
        scores = {part: self._swap(word, part) for part in self.names.near(word, loosely=True)}
        return {part: Match(How.SWAP, s, dish) for part, s in scores.items() if s and part in self.names.words}

    def _is_known(self, word: str) -> bool:
        return word in self.names.words or word in GARNISH or bool(self.foods.named(word))

    def _matches(self, run: Words) -> dict[str, Match]:
        """The best Match for each part. Several words stand for several only if they spell them."""
        best: dict[str, Match] = {}
        for part, match in self._candidates(run):
            fits = part in self.names.words or match.how is How.SAME or (len(run) == 1 and match.likeness >= _CLOSE)
            if fits and match.likeness and (part not in best or _rank(match) > _rank(best[part])):
                best[part] = match
        return best

    def _candidates(self, run: Words) -> Iterator[tuple[str, Match]]:
        letters, alone = "".join(run), len(run) == 1
        if letters == "st":
            yield "street", Match(How.SAME, 1)
        if letters == "n":
            yield "and", Match(How.SAME, 1)
        if letters in self.names.holding:
            yield letters, Match(How.SAME, 1)
        elif food := self.food(letters) if alone else self.foods.named(letters):
            if not self.names.words.isdisjoint(run):
                return
            for part in self.names.near(letters, loosely=True):
                if (score := self._swap(letters, part)) >= (ALIKE if alone else _CLOSE):
                    yield part, Match(How.SWAP, score, food)
        elif letters in GARNISH:
            if letters in LINKS:
                return
            for part in self.names.near(letters, loosely=True):
                yield part, Match(How.SLIP, likeness(letters, part))
        else:
            near = self.names.near(letters, loosely=alone)
            yield from self._blends(run, near)
            for part in near:
                if is_slip(letters, part) and (alone or self.names.words.isdisjoint(run)):
                    yield part, Match(How.SLIP, likeness(letters, part) - 0.02)
                elif alone and (score := likeness(letters, part)) >= _LEAST_ECHO:
                    yield part, Match(How.ECHO, min(score, _CLOSE) - 0.15)

    def _swap(self, food: str, part: str) -> float:
        holds = (len(part) > 2 and food.startswith(part)) or (len(part) > 3 and food.endswith(part))
        return max(likeness(food, part), _HOLDS * holds)

    def _blends(self, run: Words, near: list[str]) -> Iterator[tuple[str, Match]]:
        letters = "".join(run)
        breaks = [0, *accumulate(map(len, run))]
        # Every word of the run must give something: the food reaches the first and the last, or lies next to them.
        for inside in self.foods.inside(letters, range(breaks[1] + 1)):
            head, tail = letters[: inside.start], letters[inside.end :]
            cut = [word for word, at in ((run[0], inside.start), (run[-1], inside.end)) if at not in breaks]
            if inside.end < breaks[-2] or (len(run) > 1 and (len(cut) > 1 or any(map(self._is_known, cut)))):
                continue
            framed = [part for part in self.names.parts if part.startswith(head) and part.endswith(tail)]
            for part in dict.fromkeys(framed + [part for part in near if _frames(head, tail, part)]):
                yield part, Match(How.BLEND, self._blend(letters, inside, part, not cut), inside.food)

    def _blend(self, letters: str, inside: Inside, part: str, apart: bool) -> float:
        """How much of `part` survives. The food stands `apart` if it is a word of its own."""
        food, rest = letters[inside.start : inside.end], letters[: inside.start] + letters[inside.end :]
        if not apart and any(0 < part.count(form) >= letters.count(form) for form in (food, inside.food)):
            return 0
        if inside.clipped and (apart or food in self.names.words):
            return 0
        if inside.clipped and (OSA.distance(letters, part) < (2 if len(food) > 5 else 3) or len(rest) < 3):
            return 0
        if apart and self._is_known(rest):
            # The rest is a word in its own right, so the food must earn its place, as in South Gateau.
            replaced = part[inside.start : len(part) - (len(letters) - inside.end)]
            return self._swap(food, replaced) if len(rest) > 2 and part.replace(replaced, "", 1) == rest else 0
        head, tail = _shared_ends(letters, part)
        middle = part[head : len(part) - tail]
        kept = head + tail + len(middle) * likeness(letters[head : len(letters) - tail], middle)
        score = max(min(kept / len(part), _STUCK_ON if rest == part else _BEST_BLEND), likeness(letters, part))
        return score if score >= (ALIKE if len(rest) > 1 else _CLOSE) else 0
