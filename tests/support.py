"""Short ways to set up a position. A record may be written on one line, with `|` between its lines."""

import tomllib
from email.utils import getaddresses
from importlib import invalidate_caches
from pathlib import Path

import nomic
from nomic import referees
from nomic.discovery import installed
from nomic.mail.importing import import_into
from nomic.speaker.door import Door

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
TWO = "@players Rushton, Garden"
# Rushton is northbound at Balham with LV 1, and Garden is far away.
BALHAM = f"{TWO} | @set Rushton lv 1 | @set Rushton at Balham (NT) towards Clapham South | @set Garden at Stanmore (JL)"


def record(*parts):
    return "".join(line.strip() + "\n" for part in parts for line in part.split(" | "))


def game(*parts):
    return nomic.loads(record(*parts))


def verdict(*parts):
    return nomic.replay(record(*parts)).verdict


def look_up(value, path):
    """Follow a path such as `state/players/Garden/lv` into JSON."""
    for key in path.split("/"):
        try:
            value = value[int(key)] if isinstance(value, list) else value[key]
        except (KeyError, IndexError, TypeError, ValueError):
            return "(absent)"
    return "(null)" if value is None else value


def conformance_cases():
    return [
        {**case, "file": file.stem}
        for file in sorted((ROOT / "tests" / "conformance").glob("*.toml"))
        for case in tomllib.loads(file.read_text(encoding="utf-8"))["case"]
    ]


def forget_plugins():
    invalidate_caches()
    for cached in (installed.claimants, installed.load, referees.built_referee):
        cached.cache_clear()


# The source of a made-up Variant, with room for more of its ruleset and for its phrases.
HEAD = '''
from nomic.plugin import *
VARIANT = Variant("""
[ruleset]
id = "odd"
name = "Odd"
summary = ""
[rule.X1]
title = "X"
text = "X"
%s
""", "%s")
'''
PLAIN = HEAD % ("", "")


def imported_into(before, mail, now):
    """The record, how many Plays it gained, and what was left."""
    door = Door.of(before, now)
    plays, skipped = import_into(door, mail)
    return door.text(), plays, skipped


def recipients(reply):
    fields = [str(value) for name in ("To", "Cc", "Bcc") for value in reply.get_all(name, [])]
    return ", ".join(address for _, address in getaddresses(fields) if address)
