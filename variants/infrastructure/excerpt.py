"""Someone's text with its place in a move or directive, so that a refusal can point at it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from nomic.plugin import Refusal, Span, did_you_mean, listed, name_key, quoted, unreadable


class Excerpt(NamedTuple):
    text: str
    start: int = 0

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.text))

    def part(self, start: int, end: int | None = None) -> "Excerpt":
        """A stretch of the text, without the space around it."""
        text = self.text[start:end]
        return Excerpt(text.strip(), self.start + start + len(text) - len(text.lstrip()))

    def find(self, pattern: str = r"[^\s,;]+") -> list["Excerpt"]:
        return [self.part(*found.span()) for found in re.finditer(pattern, self.text) if found[0].strip()]

    def unreadable(self, message: str, hint: str = "") -> Refusal:
        return unreadable(message, hint, self.span)

    def one_of(self, names: Iterable[str], what: str) -> str:
        """The name that this is, whatever its case and spacing."""
        names, key = list(names), name_key(self.text[:1000])
        for name in names:
            if name_key(name) == key:
                return name
        hint = did_you_mean(self.text, names) or f"Write {listed(names, 'or')}."
        raise self.unreadable(f"{quoted(self.text)} is not {what}.", hint)

    def number(self, least: int, most: int) -> int:
        if not re.fullmatch("[0-9]{1,9}", self.text) or not least <= int(self.text) <= most:
            raise self.unreadable(f"{quoted(self.text)} is not a whole number from {least} to {most:,}.")
        return int(self.text)
