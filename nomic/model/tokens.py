"""Tokens, and what things cost."""

import re
from collections.abc import Iterator
from functools import lru_cache
from operator import add, ge, sub

from attrs import frozen

from nomic.model import limits
from nomic.model.names import did_you_mean, listed, quoted
from nomic.model.verdict import unreadable

TOKEN_NAMES = {"Bk": "Black", "Re": "Red", "Bu": "Blue", "Gr": "Green", "Br": "Bronze", "Si": "Silver", "Go": "Gold"}
PLASTIC = ("Bk", "Re", "Bu", "Gr")
_INDEX = {kind: index for index, kind in enumerate(TOKEN_NAMES)}
_SPELLINGS = {"bl": "Bk"} | {word.lower(): kind for kind, name in TOKEN_NAMES.items() for word in (kind, name)}
_AMOUNT = re.compile(r"\s*([0-9]{1,30})\s*([a-z]+)(?:\s+tokens?\b)?\s*(?:,|&|\+|and\b)?", re.IGNORECASE)


def token_kind(text: str) -> str:
    """The code of the Token called `text`: `Go` for `gold`."""
    word = re.sub(r"\s+tokens?$", "", text.strip().lower())
    if kind := _SPELLINGS.get(word) or _SPELLINGS.get(word.removesuffix("s")):
        return kind
    kinds = TOKEN_NAMES.values()
    raise unreadable(f"No Token is called {quoted(text)}.", did_you_mean(text, kinds) or f"They are {listed(kinds)}.")


def _amounts(text: str) -> Iterator[tuple[int, str]]:
    text = text.strip()
    at = len(text) if text.lower() in ("none", "free", "0") else 0
    while at < len(text) or not text:
        if not (found := _AMOUNT.match(text, at)):
            raise unreadable(f"{quoted(text)} is not an amount of Tokens.", 'Write it like "3 Go 2 Re", or "none".')
        if int(found[1]) > limits.NUMBER:
            raise unreadable(f"{found[1]} is too many Tokens: the limit is {limits.NUMBER:,}.")
        yield int(found[1]), found[2]
        at = found.end()


@lru_cache(maxsize=1024)
def _in_words(counts: tuple[int, ...]) -> str:
    return listed(f"{n} {name}" for name, n in zip(TOKEN_NAMES.values(), counts, strict=True) if n) or "none"


@frozen
class Tokens:
    """How many of each kind, in the order of TOKEN_NAMES."""

    counts: tuple[int, ...] = (0,) * len(TOKEN_NAMES)

    @staticmethod
    def of(kind: str, number: int = 1) -> "Tokens":
        """So many of the kind with this code: `Tokens.of('Go', 3)`."""
        counts = [0] * len(_INDEX)
        counts[_INDEX[kind]] = number
        return Tokens(tuple(counts))

    @staticmethod
    def parse(text: str) -> "Tokens":
        """Read an amount such as `3 Go 2 Red` or `none`, or refuse it."""
        return sum((Tokens.of(token_kind(word), number) for number, word in _amounts(text)), Tokens())

    def __getitem__(self, kind: str) -> int:
        return self.counts[_INDEX[kind]]

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(tuple(map(add, self.counts, other.counts)))

    def __sub__(self, other: "Tokens") -> "Tokens":
        return Tokens(tuple(map(sub, self.counts, other.counts)))

    def __mul__(self, times: int) -> "Tokens":
        return Tokens(tuple([count * times for count in self.counts]))

    def __bool__(self) -> bool:
        return any(self.counts)

    def __str__(self) -> str:
        return _in_words(self.counts)

    @property
    def total(self) -> int:
        """How many there are of all kinds."""
        return sum(self.counts)

    def covers(self, other: "Tokens") -> bool:
        """Whether there are at least as many of each kind."""
        return all(map(ge, self.counts, other.counts))

    def less(self, other: "Tokens") -> "Tokens":
        """Subtraction that stops at none."""
        return Tokens(tuple(max(0, count) for count in (self - other).counts))

    def held(self) -> list[tuple[str, int]]:
        """The code and number of each kind that there is."""
        return [pair for pair in zip(TOKEN_NAMES, self.counts, strict=True) if pair[1]]

    def codes(self) -> str:
        """As `parse` and `@set` take it."""
        return " ".join(f"{number} {kind}" for kind, number in self.held()) or "none"


@frozen
class Cost:
    """Named Tokens, plus so many `plastic` of any one colour, plus so many of `any` kinds."""

    tokens: Tokens = Tokens()
    plastic: int = 0
    any: int = 0

    @staticmethod
    def parse(text: str) -> "Cost":
        """Read a cost such as `3 Go 10 Plastic`, or refuse it."""
        tokens, loose = Tokens(), {"plastic": 0, "any": 0}
        for number, word in _amounts(text):
            if word.lower() in loose:
                loose[word.lower()] += number
            else:
                tokens += Tokens.of(token_kind(word), number)
        return Cost(tokens, **loose)

    def __bool__(self) -> bool:
        return bool(self.plastic or self.any) or any(self.tokens.counts)

    def __str__(self) -> str:
        parts = [
            str(self.tokens) if self.tokens else "",
            f"{self.plastic} Plastic of one colour" if self.plastic else "",
            f"any {self.any} Tokens" if self.any else "",
        ]
        return listed(filter(None, parts)) or "nothing"

    def codes(self) -> str:
        """As `parse` and `@amend` take it."""
        amounts = [*self.tokens.held(), ("Plastic", self.plastic), ("Any", self.any)]
        return " ".join(f"{number} {kind}" for kind, number in amounts if number) or "none"
