"""Plain text as a forum's block of code, which keeps tables in line and is copied from the page just as it was sent."""

import re
from typing import Literal

Form = Literal["plain", "bbcode", "markdown"]

# What follows the bracket of a tag. Some forums obey more than `[/code]` inside a block.
_TAG = r"(?=/|code\b|(?:[bius]|url|img|email|quote|color|size|font|list|html|php|noparse|spoiler)[\]=])"
_ANY_TAG = rf"(?i)\[(\\*+){_TAG}"
_DISARMED_TAG = rf"(?i)\[\\(\\*+){_TAG}"


def in_form(text: str, form: Form) -> str:
    """A backslash disarms a tag. A tag that has one already gains another in every form, so `as_typed` is exact."""
    if form == "bbcode":
        return "[code]\n" + re.sub(_ANY_TAG, r"[\\\1", text) + "[/code]\n"
    text = re.sub(_DISARMED_TAG, r"[\\\\\1", text)
    if form == "markdown":
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        return f"{fence}text\n{text}{fence}\n"
    if form != "plain":
        raise ValueError(f"form must be 'plain', 'bbcode' or 'markdown', not {form!r}")
    return text


def as_typed(line: str) -> str:
    """A line without the backslashes that `in_form` gave it."""
    return re.sub(_DISARMED_TAG, r"[\1", line)
