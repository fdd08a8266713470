"""A file that a record names, with the hash of what it said."""

import re
from typing import NamedTuple


class Named(NamedTuple):
    """What follows `@ruleset` or `@map`. The hash is empty if the record gives none."""

    file: str
    hash: str

    @staticmethod
    def of(value: str) -> "Named":
        found = re.fullmatch(r"(?is)(.+?)(?: sha256:([0-9a-f]{16}))?", value)
        return Named(found[1].strip('"'), (found[2] or "").lower()) if found else Named("", "")
