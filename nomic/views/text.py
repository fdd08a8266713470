"""Measure and wrap text for a terminal or an email, and keep users' text from being obeyed as escapes."""

import re

# Control characters, and those that reorder or break a line. They are shown, not sent.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# A run of text and its style: a name that the rich view knows, or "" for none.
Styled = list[tuple[str, str]]


def shown(text: str) -> str:
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], text)


def width(text: str) -> int:
    """How many columns the text takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcwidth

    return sum(max(0, wcwidth(letter)) for letter in text)


def _pieces(word: str, columns: int) -> list[str]:
    if width(word) <= columns:
        return [word]
    pieces, used = [""], 0
    for letter in word:
        if used + width(letter) > columns and pieces[-1]:
            pieces.append("")
            used = 0
        pieces[-1] += letter
        used += width(letter)
    return pieces


def wrapped(text: str, columns: int, hanging: int = 0) -> list[str]:
    """Lines of at most so many columns. Those after the first are indented `hanging` further."""
    if width(text) <= columns:
        return [text]
    margin = text[: len(text) - len(text.lstrip(" "))]
    indent = margin + " " * hanging
    first, *words = [piece for word in text.split() for piece in _pieces(word, columns - len(indent))] or [""]
    lines = [margin + first]
    for word in words:
        if width(lines[-1]) + 1 + width(word) <= columns:
            lines[-1] += " " + word
        else:
            lines.append(indent + word)
    return lines
