"""What a run of typed words may stand for in a Station's name, and how closely."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple

from rapidfuzz.distance import OSA

from .gazetteer import Gazetteer
from .lexicon import GARNISH, LINKS, Inside, Lexicon
from .sounds import ALIKE, is_slip, likeness, spoken
from .words import Words

# A food that holds a whole word, as Ovaltine holds Oval.
_HOLDS = 0.85
# One word must be this like two, to stand for them.
_LIKE_TWO = 0.65


class How(Enum):
    SAME = auto()
    SLIP = auto()
    SWAP = auto()
    BLEND = auto()


class Match(NamedTuple):
    how: How
    likeness: float
    food: str | None = None


def _shared_ends(letters: str, part: str) -> tuple[int, int]:
    """How many letters the two share at the start, and then at the end."""
    head = len(commonprefix([letters, part]))
    return head, len(commonprefix([letters[head:][::-1], part[head:][::-1]]))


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
    def __init__(self, names: Gazetteer, foods: Lexicon) -> None:
        self.names, self.foods = names, foods
        self.matches = lru_cache(maxsize=4096)(self._matches)

    def food(self, word: str) -> str | None:
        """The food that a word is, even if misspelt."""
        return self.foods.named(word) or (None if word in self.names.words else self.foods.misspelt(word))

    def _matches(self, run: Words) -> dict[str, Match]:
        """The best Match for each part. Only a plain word may stand for two words, and only two words for one."""
        best: dict[str, Match] = {}
        for part, match in self._candidates(run):
            fits = part in self.names.words or match.how is How.SAME or (len(run) == 1 and match.likeness >= _LIKE_TWO)
            if fits and match.likeness > (best[part].likeness if part in best else 0):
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
            for part in self.names.near(letters, loosely=True) if self.names.words.isdisjoint(run) else ():
                yield part, Match(How.SWAP, self._swap(letters, part), food)
        elif letters in GARNISH:
            for part in self.names.near(letters, loosely=True) if letters not in LINKS else ():
                yield part, Match(How.SLIP, likeness(letters, part))
        else:
            near = self.names.near(letters, loosely=False)
            yield from self._blends(run, near)
            for part in near:
                if is_slip(letters, part) and (alone or self.names.words.isdisjoint(run)):
                    yield part, Match(How.SLIP, likeness(letters, part) - 0.02)

    def _swap(self, food: str, part: str) -> float:
        holds = len(part) > 3 and (food.startswith(part) or food.endswith(part))
        return max(likeness(food, part), _HOLDS * holds)

    def _blends(self, run: Words, near: list[str]) -> Iterator[tuple[str, Match]]:
        letters = "".join(run)
        breaks = [0, *accumulate(map(len, run))]
        # Every word of the run must give something: the food reaches the first and the last, or lies next to them.
        for inside in self.foods.inside(letters, range(breaks[1] + 1)):
            head, tail = letters[: inside.start], letters[inside.end :]
            if inside.end < breaks[-2] or (len(run) > 1 and inside.start not in breaks and inside.end not in breaks):
                continue
            framed = [part for part in self.names.parts if part.startswith(head) and part.endswith(tail)]
            apart = inside.start in breaks and inside.end in breaks
            for part in dict.fromkeys(framed + [part for part in near if _frames(head, tail, part)]):
                yield part, Match(How.BLEND, self._blend(letters, inside, part, apart), inside.food)

    def _blend(self, letters: str, inside: Inside, part: str, apart: bool) -> float:
        """How much of `part` survives. The food stands `apart` if it is a word of its own."""
        food, rest = letters[inside.start : inside.end], letters[: inside.start] + letters[inside.end :]
        if not apart and (food in part or inside.food in part):
            return 0
        if inside.clipped and (OSA.distance(letters, part) < 3 or len(rest) < 3):
            return 0
        if apart and (rest in self.names.words or rest in GARNISH or self.foods.named(rest)):
            # The rest is a word in its own right, so the food must earn its place, as in South Gateau.
            replaced = part[inside.start : len(part) - (len(letters) - inside.end)]
            return self._swap(food, replaced) if len(rest) > 2 and part.replace(replaced, "", 1) == rest else 0
        head, tail = _shared_ends(letters, part)
        middle = part[head : len(part) - tail]
        kept = head + tail + len(middle) * likeness(letters[head : len(letters) - tail], middle)
        score = max(min(kept / len(part), 0.95), likeness(letters, part))
        return score if score >= (ALIKE if len(rest) > 1 else _LIKE_TWO) else 0
