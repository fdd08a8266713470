"""Decide which Station a pun names, or why it names none."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from nomic.plugin import Map

from .aligning import Fit, Name
from .lexicon import Lexicon, bundled_foods
from .matching import Matcher
from .station_index import StationIndex
from .words import Words, words_of

_MOST_WORDS = 14
_MOST_LETTERS = 40
# Fits that differ by less than this are equally good.
_TIE = 0.07
# The stated Line settles a difference of less than this.
_LINE_SETTLES = 0.16
# To be heard at all, a Station needs this much weight, and this share of its own.
_LEAST_KEPT = 0.5
_LEAST_SHARE = 0.35
# A name that is all food is most likely only food. It needs one of these shares: the first if the stated Line bears
# it out, and the last if another Line is stated or some of the food is left over.
_SHARE_ON_LINE = 0.68
_SHARE_OF_FOOD = 0.77
_SHARE_OF_MENU = 0.86
_SEPARATOR = re.compile(r",|&|\band\b", re.IGNORECASE)


class Fault(Enum):
    NO_FOOD = "no-food"
    NO_STATION = "no-station"
    SEVERAL = "several"


class Reading(NamedTuple):
    """Without a `fault`, `stations` is the one Station. With one, it is whatever came nearest.

    `foods` has each food, with the word that it stands for if it stands for one.
    """

    fault: Fault | None
    stations: tuple[str, ...] = ()
    foods: tuple[tuple[str, str], ...] = ()


def _foods(fit: Fit, name: Name) -> tuple[tuple[str, str], ...]:
    punned = dict(fit.puns)
    others = [dish for dish in name.dishes if dish and dish not in punned]
    return (*fit.puns, *((dish, "") for dish in dict.fromkeys(others)))


def _stations(fits: list[Fit]) -> tuple[str, ...]:
    return tuple(sorted({fit.station for fit in fits}))


def _only_longer(fit: Fit, rivals: list[Fit]) -> bool:
    """Whether this is a rival's name with more words, none of them there: New Cross Gate, for Nut Cross."""
    return any(fit.lost > rival.lost and fit.station.startswith(f"{rival.station} ") for rival in rivals)


class Reader:
    """Reads puns on one Map with one lexicon."""

    def __init__(self, board: Map, foods: Lexicon) -> None:
        self._board, self._matcher = board, Matcher(StationIndex(board), foods)
        self.read = lru_cache(maxsize=4096)(self._read)

    def _read(self, text: str, line: str | None) -> Reading:
        words = words_of(text)
        if len(words) > _MOST_WORDS or any(len(word) > _MOST_LETTERS for word in words):
            return Reading(Fault.NO_STATION)
        reading, fit = self._read_one(Name(words, self._matcher), line)
        if reading.fault is Fault.NO_STATION:
            halves = [(words[:at], words[at:]) for at in range(1, len(words))]
        elif reading.stations and (not fit or fit.joined):
            return reading
        else:
            halves = [(words_of(text[: at.start()]), words_of(text[at.end() :])) for at in _SEPARATOR.finditer(text)]
        for first, second in halves:
            one = self._named(first)
            if one and (other := self._named(second)) and other != one:
                return Reading(Fault.SEVERAL, (one, other))
        return reading

    def _named(self, half: Words) -> str | None:
        """The Station in half of a name. Food alone is taken to be just that, unless it all but spells one."""
        name = Name(half, self._matcher)
        reading, fit = self._read_one(name, None)
        if name.is_all_food and not (fit and fit.kept / fit.whole >= _SHARE_OF_MENU):
            return None
        return reading.stations[0] if len(reading.stations) == 1 else None

    def _read_one(self, name: Name, line: str | None) -> tuple[Reading, Fit | None]:
        """The Reading of a name as one Station, with its Fit unless it is refused."""
        fits = self._best(name, line)
        clear = [fit for fit in fits if self._is_clear(fit, name, line)]
        foods = _foods(fits[0], name) if fits else ()
        if not foods and not any(name.dishes):
            return Reading(Fault.NO_FOOD, _stations(clear)), None
        stations = _stations(fits)
        off_line = line and not any(self._board.serves(line, station) for station in stations)
        # Two Stations that share a name are clear enough for the Line Code to be the fault.
        if len(stations) > 1 and not (off_line and fits[0].intact):
            return Reading(Fault.SEVERAL, stations), None
        if not clear:
            return Reading(Fault.NO_STATION), None
        return Reading(None, (clear[0].station,), _foods(clear[0], name)), clear[0]

    def _is_clear(self, fit: Fit, name: Name, line: str | None) -> bool:
        if fit.intact:
            return True
        share = fit.kept / fit.whole
        if fit.anchored and not name.is_all_food:
            return share >= _LEAST_SHARE and (fit.kept >= _LEAST_KEPT or not fit.lost)
        if fit.lost:
            return False
        if fit.added or (line and not self._board.serves(line, fit.station)):
            return share >= _SHARE_OF_MENU
        return share >= (_SHARE_ON_LINE if line or len(name.words) > 1 else _SHARE_OF_FOOD)

    def _best(self, name: Name, line: str | None) -> list[Fit]:
        """The Fits that are as good as any, best first."""
        fits = sorted(name.fits(), key=lambda fit: (fit.cost, fit.station))
        # Half a name is a rival even where it would not do by itself: Tottenham Pie may be either Tottenham.
        doubts = not name.is_all_food and not any(fit.intact for fit in fits)
        fits = [fit for fit in fits if (doubts and fit.anchored) or self._is_clear(fit, name, line)]
        if not fits:
            return []
        if line and (fits[0].puns or any(name.dishes)):
            limit = fits[0].cost + _LINE_SETTLES
            # A name that is there in full is a rival to a pun, but not to a longer name that is there in full.
            rivals = [fit for fit in fits if fit.cost <= limit or (fit.intact and not fits[0].intact)]
            fits = [fit for fit in rivals if self._board.serves(line, fit.station)] or fits
        fits = [fit for fit in fits if fit.cost < fits[0].cost + _TIE]
        return [fit for fit in fits if fit.intact] or [fit for fit in fits if not _only_longer(fit, fits)]


@lru_cache(maxsize=16)
def reader_for(board: Map, extra: tuple[str, ...] = ()) -> Reader:
    return Reader(board, Lexicon([*bundled_foods(), *extra]))
