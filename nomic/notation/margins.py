"""Take off what a mail client puts to the left of a text: `> ` quoting and indentation."""

import re

QUOTING = re.compile(r"(?m)^>(?: ?>)*+[ \u00a0]?")
_FIRST_INDENT = re.compile(r"(?:[^\S\n]*+\n)*+([^\S\n]*)")
_CHUNK = 1 << 18


def plain_line_ends(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _removed(margin: re.Pattern[str], text: str) -> str:
    """A piece at a time, since one substitution over millions of lines would take a gigabyte."""
    pieces, start = [], 0
    while start < len(text):
        end = text.find("\n", start + _CHUNK) + 1 or len(text)
        pieces.append(margin.sub("", text[start:end]))
        start = end
    return "".join(pieces)


def _dedented(text: str) -> str:
    found = _FIRST_INDENT.match(text)
    indent = min(len(found[1]), 200) if found else 0
    return _removed(re.compile(rf"(?m)^[^\S\n]{{1,{indent}}}"), text) if indent else text


def without_margin(text: str) -> str:
    """The same lines, less any quoting and whatever indentation the first has."""
    text = _dedented(text)
    return _dedented(_removed(QUOTING, text)) if text.startswith(">") or "\n>" in text else text
