"""The names of a Map's Stations, indexed by their words."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from nomic.plugin import Map

from .sounds import rhyme, skeleton, spoken
from .words import Words, words_of

# A name is whole without these.
MINOR = frozenset({"and", "by", "for", "on", "st", "the"})
# Words this short may rhyme and yet share few letters.
_SHORT = 6


class Spelling(NamedTuple):
    station: str
    words: Words


class StationIndex:
    """A `part` is what a pun may stand for: a word of a name, or two that are run together."""

    def __init__(self, board: Map) -> None:
        spellings = dict.fromkeys(
            Spelling(station.name, words_of(name))
            for station in board.stations.values()
            for name in (station.name, *station.also)
        )
        self.holding: dict[str, list[Spelling]] = {}
        for spelling in spellings:
            for part in dict.fromkeys((*spelling.words, *map("".join, pairwise(spelling.words)))):
                self.holding.setdefault(part, []).append(spelling)
        self._uses = Counter(word for _, word in {(s.station, word) for s in spellings for word in s.words})
        self.words = self._uses.keys()
        # Initials such as TCR, and numerals, cannot be punned on.
        self.parts = [part for part in self.holding if len(part) > 2 and not set(part).isdisjoint("aeiouy")]
        self._single = [part for part in self.parts if part in self.words]
        self._skeletons = [skeleton(part) for part in self._single]
        self._rhymes: dict[str, list[str]] = {}
        for part in self._single:
            if len(part) <= _SHORT:
                self._rhymes.setdefault(rhyme(spoken(part)), []).append(part)

    def weight(self, word: str) -> float:
        """How much a word tells: `Park` says less than `Finsbury`."""
        uses = self._uses[word]
        return 0 if word in MINOR else 1 if uses <= 3 else 0.6 if uses <= 7 else 0.35

    def near(self, letters: str, loosely: bool) -> list[str]:
        """The parts that are worth comparing with these letters."""
        close = Indel.normalized_similarity
        found = [hit[0] for hit in process.extract(letters, self.parts, scorer=close, score_cutoff=0.6, limit=12)]
        if loosely:
            spelt = process.extract(letters, self._single, scorer=close, score_cutoff=0.4, limit=24)
            said = process.extract(skeleton(letters), self._skeletons, scorer=close, score_cutoff=0.6, limit=12)
            found += [hit[0] for hit in spelt] + [self._single[hit[2]] for hit in said]
            found += self._rhymes.get(rhyme(spoken(letters)), ()) if len(letters) <= _SHORT else ()
        return list(dict.fromkeys(found))
