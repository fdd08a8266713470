"""Plays on offer, one to a line. What each costs and gains is a Comment, so the whole line can be posted."""

from collections.abc import Iterator, Sequence

from nomic.model.verdict import Option
from nomic.views.text import Styled, width

_WIDEST = 64


def option_lines(options: Sequence[Option]) -> Iterator[Styled]:
    column = min(_WIDEST, max((width(option.play) for option in options), default=0))
    for option in options:
        terms = [f"{verb} {what}" for verb, what in (("costs", option.cost), ("gains", option.gain)) if what]
        gap = " " * max(1, column + 2 - width(option.play))
        yield [(option.play, ""), *[(f"{gap}{{ {', '.join(terms)} }}", "quiet")] * bool(terms)]
