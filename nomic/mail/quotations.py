"""Tell a writer's own words from quotations, signatures and footers."""

import re
from typing import NamedTuple

_MARGIN = re.compile(r"(?m)^(?:[ ]*(?:[A-Z]{0,4}>|\|(?!.*\|$)))+ ?")
_END = re.compile(r"(?m)^(?:-- ?$|-{3,} ?\w+ \w+ ?-{3,}|(?:From|Von): |On .*wrote:\n+(?![>\n])|Sent from my|_{20})")


class Words(NamedTuple):
    own: str
    older: str


def unquoted(text: str) -> str:
    return _MARGIN.sub("", text)


def split(text: str) -> Words:
    at = found.start() if (found := _END.search(text)) else len(text)
    lines = text[:at].split("\n")
    own = "\n".join("" if _MARGIN.match(line) else line for line in lines)
    return Words(own, unquoted("\n".join([*filter(_MARGIN.match, lines), text[at:]])))
