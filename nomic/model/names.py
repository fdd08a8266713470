"""Names as people type them, and lists as people read them."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_WORD = re.compile(r"[^\W_]+|&")
_SAME_WORD = {"&": "and", "saint": "st", "street": "st", "road": "rd"}
_TYPED = {
    "'": "\u2018\u2019\u201b\u02bc\u2032\u00b4`",
    "-": "\u2010\u2011\u2012\u2013\u2014\u2015\u2212",
    " ": "\u00a0\u2007\u202f\u200b\u2060\ufeff",
}
_PLAIN = str.maketrans({typed: plain for plain, forms in _TYPED.items() for typed in forms})

# Accents, and the points of Hebrew and Arabic. In other scripts a mark is a part of the spelling.
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
# Letters that Unicode does not take apart.
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ħ": "h", "\u0131": "i", "æ": "ae", "œ": "oe"})


def plain_marks(text: str) -> str:
    """Straighten apostrophes, dashes and spaces. One character gives one, so positions hold."""
    return text if text.isascii() else text.translate(_PLAIN)


def fold_space(text: str) -> str:
    """The text on one line, with single spaces."""
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What two spellings of one name share: no case, spacing or punctuation, and `St` for `Saint`."""
    text = unicodedata.normalize("NFC", plain_marks(name)).casefold()
    marks = "" if text.isascii() else "".join(c for c in text if unicodedata.category(c)[0] == "M")
    return "".join([_SAME_WORD.get(word, word) for word in _WORD.findall(text)]) + marks


def unaccented_key(name: str) -> str:
    """Like `name_key`, and also shared by spellings that differ in their accents."""
    letters = unicodedata.normalize("NFKD", plain_marks(name).casefold())
    return name_key(_ACCENT.sub("", letters).translate(_UNACCENTED))


def nearest(text: str, names: Iterable[str], most: int = 3) -> list[str]:
    """The names that `text` may be a slip for, best first."""
    from rapidfuzz import fuzz, process, utils

    found = process.extract(
        text[:200], sorted(set(names)), scorer=fuzz.ratio, processor=utils.default_process, limit=None
    )
    wanted = utils.default_process(text)
    close = [name for name, score, _ in found if score >= max(60, found[0][1] - 10)]
    holding = [name for name, _, _ in found if len(wanted) > 2 and wanted in utils.default_process(name)]
    return list(dict.fromkeys(holding + close))[:most]


class Guess(str):
    """A hint that offers some `names` for what was `typed`. `unreadable` puts both in its Problem."""

    typed: str
    names: tuple[str, ...]


def did_you_mean(text: str, names: Iterable[str]) -> str:
    """A question that offers the nearest of these names, or nothing if none is near."""
    close = nearest(text, names)
    guess = Guess(f"Did you mean {listed(close, 'or')}?" if close else "")
    guess.typed, guess.names = text, tuple(close)
    return guess


def listed(items: Iterable[object], joint: str = "and", most: int = 8) -> str:
    """`A, B and C`, cut short after `most`."""
    words = [str(item) for item in items]
    if len(words) > most + 1:
        words[most:] = [f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {joint} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(number: int, noun: str) -> str:
    """`1 Station`, `2 Stations`."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def quoted(text: str) -> str:
    """Someone's text inside a message: on one line, and not too long."""
    text = fold_space(text)
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'
