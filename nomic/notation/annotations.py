"""A Play's mark and the words of Notes, by `annotation.lark`. They are written alike in every game."""

from functools import cache
from typing import cast

from lark import Lark, Token

from nomic.model.names import fold_space
from nomic.notation.grammars import parser_for


@cache
def _parser() -> Lark:
    return parser_for("annotation.lark", start="annotated")


def _found(text: str, terminal: str) -> list[Token]:
    return [token for token in cast("list[Token]", _parser().parse(text).children) if token.type == terminal]


def without_mark(play: str) -> tuple[str, str | None]:
    """A Play with its mark left blank, so that offsets hold, and the mark."""
    if "!" not in play and "?" not in play:
        return play, None
    for mark in _found(play, "MARK"):
        return play[: mark.start_pos] + " " * len(mark) + play[mark.end_pos :], str(mark)
    return play, None


def notes_in(text: str) -> tuple[str, ...]:
    return tuple(fold_space(note[:-1].partition(":")[2]) for note in _found(text, "NOTE"))
