"""Text above a record, such as a title or a mail's subject. It is never what could be a Play or a directive."""

import re
from itertools import islice, takewhile

from nomic.model.names import fold_space, name_key
from nomic.model.verdict import unreadable
from nomic.notation.records import Entry, Record

_MOST_ENTRIES = 20
_NEARLY_A_DIRECTIVE = re.compile(
    r"(?im)(?:^|\s)@(?:variants?|players|ruleset|amend|set|time)\b|^(?:variants?|ruleset|amend)\s*:"
)


def title_above(record: Record) -> tuple[int, str]:
    """Where the record proper starts, and the first line of whatever stands above it."""
    if record.text.startswith("@"):
        return 0, ""
    entries = list(islice((entry for entry in record.entries() if entry.kind != "note"), _MOST_ENTRIES + 1))
    above = list(takewhile(lambda entry: entry.kind != "directive", entries))
    for entry in above:
        if "[" not in entry.text and _NEARLY_A_DIRECTIVE.search(entry.text[:1000].partition("{")[0]):
            hint = 'A directive starts its line with "@". Put a "#" before any other remark.'
            raise record.locate(unreadable("This looks like a directive, but is not written as one.", hint), entry)
    header = [entry for entry in entries[len(above) :] if entry.declared.is_header or entry.name == "game"]
    if not header or header[0] is not entries[len(above)]:
        above = list(takewhile(lambda entry: entry.kind == "stray", above))
    players = [
        name_key(name.partition("(")[0]) for each in header if each.name == "players" for name in each.value.split(",")
    ]
    if not 0 < len(above) < len(entries) or any(_could_be_a_play(entry, players) for entry in above):
        return 0, ""
    title = fold_space(re.sub(r"[@#>]", " ", above[0].text[:200].partition("\n")[0])).strip("=-*_ ")
    return entries[len(above)].start, title[:60].strip()


def _could_be_a_play(entry: Entry, players: list[str]) -> bool:
    """Whether it starts with a Player's name; or, if they are not listed, holds a bracket or has only an initial."""
    name = name_key(re.split(r"[:\[(\n]", entry.text[:200], maxsplit=1)[0].rstrip("-0123456789 "))
    if players:
        return name in players or bool(re.search(r"(?i)\[\s*(?:home|lv)\b", entry.text))
    return "[" in entry.text or (entry.kind == "play" and len(name) == 1)
