"""Lay a typed name against one spelling of a Station, as cheaply as it will go."""

from collections.abc import Iterator
from typing import NamedTuple

from .lexicon import GARNISH
from .matching import How, Match, Matcher
from .station_index import MINOR, Spelling
from .words import Words

# A swap or a blend costs what it lacks in likeness, so at most 0.5. These are on the same scale.
_ADDING = 0.42
_LOSING = 0.6
_AGAIN = 0.01
_JOINING = 0.03
_STRAY = 0.2
_LONGEST_RUN = 5


class Fit(NamedTuple):
    """How a name fits a Station.

    `kept` is the weight of the Station's words that can still be heard, of `whole`. `puns` has each food that stands
    for a word, with that word. `strays` are words that are neither food nor Station. A Fit is `anchored` if it rests
    on more than one food's likeness to a word, and `joined` if it has met an "and" in the Station's own name.
    """

    station: str
    cost: float = 0
    kept: float = 0
    whole: float = 0
    puns: tuple[tuple[str, str], ...] = ()
    added: int = 0
    lost: int = 0
    changed: int = 0
    strays: int = 0
    echoes: int = 0
    anchored: bool = False
    joined: bool = False

    @property
    def intact(self) -> bool:
        """The Station's name is all there, as it is spelt."""
        return not self.lost and not self.changed


class Name:
    """A typed name, with its foods and whatever each run of its words may stand for."""

    def __init__(self, words: Words, matcher: Matcher) -> None:
        self.words, self._names = words, matcher.names
        self.dishes = matcher.dishes(words)

        def matches(start: int, end: int) -> dict[str, Match]:
            dish = self.dishes[start] if end == start + 1 else None
            return matcher.in_dish(words[start], dish) if dish else matcher.matches(words[start:end])

        self._runs = [
            [
                (end, found)
                for end in range(start + 1, min(start + _LONGEST_RUN, len(words)) + 1)
                if (found := matches(start, end))
            ]
            for start in range(len(words))
        ]
        self._edible = [bool(dish) or word in GARNISH for word, dish in zip(words, self.dishes, strict=True)]
        self._stray = [
            not edible and all(match.how is How.ECHO for match in matcher.matches((word,)).values())
            for word, edible in zip(words, self._edible, strict=True)
        ]
        # Shepherd's Pie is a food, but it has a telling word that is none.
        self.is_all_food = all(self._edible) and not any(
            word in self._names.words and self._names.weight(word) == 1 and not matcher.food(word) for word in words
        )

    def fits(self) -> Iterator[Fit]:
        """A Fit for each spelling that accounts for every word."""
        reach: dict[Spelling, int] = {}
        for start, runs in enumerate(self._runs):
            for end, found in runs:
                for part in found.keys() - MINOR:
                    for spelling in self._names.holding.get(part, ()):
                        reach[spelling] = reach.get(spelling, 0) | (1 << end) - (1 << start)
        needed = sum(
            1 << at for at, word in enumerate(self.words) if not (self._edible[at] or self._stray[at] or word in MINOR)
        )
        for spelling, reached in reach.items():
            if reached & needed == needed and (fit := self._align(spelling)):
                yield fit

    def _align(self, spelling: Spelling) -> Fit | None:
        """The cheapest way through (words typed, words of the spelling)."""
        size = len(spelling.words)
        best = {(0, 0): Fit(spelling.station, whole=sum(map(self._names.weight, spelling.words)))}
        for typed in range(len(self.words) + 1):
            for spelt in range(size + 1):
                if fit := best.get((typed, spelt)):
                    for to, after in self._steps(fit, typed, spelt, spelling.words):
                        if to not in best or after.cost < best[to].cost:
                            best[to] = after
        fit = best.get((len(self.words), size))
        if not fit or not fit.kept or (fit.strays and not fit.intact):
            return None
        if fit.echoes and (fit.lost or fit.echoes > 1 or len({*spelling.words} - MINOR) == 1):
            return None
        # A faint pun on half a name is no better than a food in place of the other half.
        return fit._replace(cost=fit.cost + _ADDING / 2) if fit.lost and not fit.added else fit

    def _steps(self, fit: Fit, typed: int, spelt: int, words: Words) -> Iterator[tuple[tuple[int, int], Fit]]:
        if spelt < len(words):
            major = words[spelt] not in MINOR
            cost = _LOSING if major and not fit.lost else _AGAIN
            yield (typed, spelt + 1), fit._replace(cost=fit.cost + cost, lost=fit.lost + major)
        if typed == len(self.words):
            return
        if self._edible[typed]:
            food = bool(self.dishes[typed])
            cost = _ADDING if food and not fit.added else _AGAIN
            yield (typed + 1, spelt), fit._replace(cost=fit.cost + cost, added=fit.added + food)
        elif self._stray[typed]:
            yield (typed + 1, spelt), fit._replace(cost=fit.cost + _STRAY, strays=fit.strays + 1)
        for end, found in self._runs[typed]:
            for stop in range(spelt + 1, min(spelt + 2, len(words)) + 1):
                if match := found.get("".join(words[spelt:stop])):
                    yield (end, stop), self._matched(fit, match, words[spelt:stop], end - typed)

    def _matched(self, fit: Fit, match: Match, words: Words, typed: int) -> Fit:
        return fit._replace(
            cost=fit.cost + (1 - match.likeness) * len(words) + _JOINING * (typed != len(words)),
            kept=fit.kept + match.likeness * sum(map(self._names.weight, words)),
            puns=(*fit.puns, (match.food, " ".join(words))) if match.food else fit.puns,
            changed=fit.changed + (match.how is not How.SAME),
            anchored=fit.anchored or match.how is not How.SWAP,
            echoes=fit.echoes + (match.how is How.ECHO),
            joined=fit.joined or "and" in words,
        )
