"""One change to the rules, whether by decree or in a proposal."""

import re
from typing import Any

from nomic.crescent.decrees import decree
from nomic.directives import KINDS
from nomic.engine.amending import amend
from nomic.engine.table import Table
from nomic.model.clock import GameTime
from nomic.model.names import quoted
from nomic.model.verdict import Refusal, Span, unreadable
from nomic.reading.language import Language

_CHANGES = [name for name, kind in KINDS.items() if kind.is_change]


def apply_change(table: Table, language: Language, text: str, offset: int) -> None:
    """`text` starts with the change's word, so far into its directive."""
    span = Span(offset, offset + len(text))
    found = re.match(rf"(?i)\s*@?\s*({'|'.join(_CHANGES)})(?![\w-])", text)
    if not found:
        hint = "A change starts with amend, enact, adopt or repeal. It may not set the position or read a file."
        raise unreadable(f"{quoted(text)} is not a change to the rules.", hint, span)
    word, rest = found[1].lower(), text[found.end() :]
    if word != "amend":
        decree(table, language, word, rest, offset + found.end())
        return
    key, equals, value = rest.removeprefix(":").partition("=")
    if not equals:
        raise unreadable("This needs a figure and its value.", "For example: amend opening-mc.cost = 5 Go", span)
    try:
        amend_figure(table, language, key, value)
    except Refusal as refusal:
        raise refusal.at(span) from None


def amend_figure(table: Table, language: Language, key: str, value: str) -> None:
    def read_kind(kind: str, text: str) -> Any:
        value = language.read(table, kind, text)
        return value if isinstance(value, tuple) else str(value)

    was = table.rules
    try:
        table.rules = amend(was, key, value, read_kind)
    except Refusal:
        # A full stop may end any change.
        if not value.rstrip().endswith("."):
            raise
        table.rules = amend(was, key, value.rstrip().removesuffix("."), read_kind)
    if table.rules._enacted is not was._enacted:
        id = "".join(key.split()).lower().removesuffix(".phrase")
        language.check_enacted(table.rules._enacted[id], was._enacted.values())
    if not table.players and key.strip().lower() == "start.time":
        table.time = GameTime.parse(table.rules.value("start.time", str))
    table.time = table.time.later(0, table.rules.value("clock.dawn", int))
