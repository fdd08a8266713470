"""Slots for numbers, Tokens and times."""

import re
from collections.abc import Iterator
from datetime import datetime

from nomic.plugin import (
    TOKEN_NAMES,
    GameTime,
    Spell,
    Table,
    Tokens,
    Turn,
    limits,
    quoted,
    read_moment,
    slot,
    token_kind,
    unreadable,
)

_NUMBER = re.compile(r"[0-9]+|[0-9]{1,3}(?:,[0-9]{3})+")


@slot("number", shown="<n>")
def read_number(table: Table, text: str) -> int:
    if not _NUMBER.fullmatch(text):
        raise unreadable(f"{quoted(text)} is not a whole number.")
    digits = text.replace(",", "")
    if len(digits) > 30 or int(digits) > limits.NUMBER:
        raise unreadable(f"{quoted(text)} is too large: the limit is {limits.NUMBER:,}.")
    return int(digits)


@slot("token", lambda kind, spell: TOKEN_NAMES[kind], "<colour>", lambda turn: TOKEN_NAMES)
def read_token(table: Table, text: str) -> str:
    return token_kind(text)


def amounts_held(turn: Turn) -> Iterator[Tokens]:
    """Amounts of one kind: each up to ten, and all that are held."""
    for kind, held in turn.player.tokens.held():
        yield from (Tokens.of(kind, number) for number in sorted({*range(1, min(held, 10) + 1), held}))


@slot("tokens", shown="<n> <colour>", domain=amounts_held)
def read_tokens(table: Table, text: str) -> Tokens:
    return Tokens.parse(re.sub(r"(?i)^(?:an?|one)\s", "1 ", text))


def _write_payment(payment: Tokens | str, spell: Spell) -> str:
    return TOKEN_NAMES[payment] if isinstance(payment, str) else str(payment)


@slot("payment", _write_payment, "<tokens>", lambda turn: [kind for kind, _ in turn.player.tokens.held()])
def read_payment(table: Table, text: str) -> Tokens | str:
    """An amount, or just a kind."""
    return Tokens.parse(text) if text[0].isdigit() or text.lower() == "none" else token_kind(text)


@slot("time")
def read_time(table: Table, text: str) -> GameTime:
    return GameTime.parse(text)


@slot("moment", shown="<posting time>")
def read_posting_time(table: Table, text: str) -> datetime:
    return read_moment(text)


@slot("text")
def read_text(table: Table, text: str) -> str:
    return text
