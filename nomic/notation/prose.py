"""Directives that hold a Player's own prose. What is quoted or braced in them is only text."""

import re

from nomic.directives import KINDS

_NAMES = [name for name, kind in KINDS.items() if kind.is_prose]
QUOTES = '"\u201c\u201d\u201e'

_RESTORING = r"set(?=\s++proposal\s++E?[0-9]++\s++(?:open|passed|failed)\s++by\s)"
START = re.compile(rf"@\s*+(?i:{'|'.join(_NAMES)}|{_RESTORING})(?![\w-])")
# A quotation that takes several lines holds no blank one, and is not closed by a mark that starts a word.
QUOTED = (
    rf"[{QUOTES}][^{QUOTES}\n]*+"
    rf"(?:[{QUOTES}]|(?:\n(?![^\S\n]*+\n)[^{QUOTES}\n]*+){{1,200}}+[{QUOTES}](?!\w))"
)
# One level of braces may stand inside another.
BRACED = r"\{(?:[^{}]++|\{[^{}]*+\})*+\}"
_COMMENT = r"(?<=\s)#(?![0-9])[^\n]*+"
_PART = rf"{QUOTED}|{BRACED}|(?P<comment>{_COMMENT})|(?P<open>[{QUOTES}{{])"
# To the end of a line, or of a later one if something quoted or braced runs on.
LINE = re.compile(rf"(?:[^\n{QUOTES}{{#]++|{QUOTED}|{BRACED}|{_COMMENT}|[^\n])*+")


def without_comments(text: str) -> str:
    """Each comment is blanked, so that every offset holds."""
    return re.sub(_PART, lambda part: " " * len(part[0]) if part["comment"] else part[0], text)


def left_open(text: str) -> list[int]:
    """Where there are quotation marks and braces that nothing closes."""
    return [part.start() for part in re.finditer(_PART, text) if part["open"]]
