"""Read one message: who sent it and when, and which words are the writer's own."""

import email
import hashlib
import re
from contextlib import suppress
from datetime import datetime
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime

from nomic.mail.decoding import as_sent, header_words, parts_of, pieces, raw_header
from nomic.mail.mail import Mail
from nomic.mail.quotations import split, unquoted
from nomic.model.verdict import Refusal
from nomic.notation.dates import read_moment

# What the standard library raises for a message that is damaged, or nested beyond reason.
DAMAGED = (RecursionError, ValueError, LookupError, TypeError, AttributeError, AssertionError)
_HEADERS = re.compile(rb"(?:[!-9;-~]++:.*+(?:\n|\Z)(?:[ \t].*+\n)*+)++")
_KNOWN = re.compile(rb"(?im)^(?:from|to|date|subject|message-id|received|content-type|content-transfer-encoding):")


def read_message(data: bytes, label: str) -> Mail:
    """One message, with or without headers or an envelope line. It never raises."""
    try:
        return mail_of(parsed(data), label)
    except DAMAGED:
        return damaged(data, label)


def damaged(data: bytes, label: str) -> Mail:
    return Mail(label, hashlib.sha256(data).hexdigest()[:16], None)


def has_headers(data: bytes) -> bool:
    """`Garden: Pass` has a header's form, so it takes one of mail's own to make a message."""
    found = _HEADERS.match(data, data.find(b"\n") + 1 if data.startswith((b"From ", b">From ")) else 0)
    return bool(found and _KNOWN.search(found[0]))


def parsed(data: bytes) -> Message:
    data = as_sent(data)
    return email.message_from_bytes(data.removeprefix(b">") if has_headers(data) else b"\n" + data)


def wrapped(message: Message) -> Message | None:
    """The message that a list has put inside one of its own, perhaps between a banner and a footer."""
    parts = parts_of(message)
    if message.get_content_type() == "message/rfc822":
        return parts[0] if parts else None
    inner = [part for part in parts if part.get_content_type() == "message/rfc822"]
    if len(inner) == 1 and re.search(r"\bvia\b", str(message["From"])) and message["List-Id"]:
        within = wrapped(inner[0])
        if within and str(within["Date"]) == str(message["Date"]):
            return within
    return None


def mail_of(message: Message, label: str) -> Mail:
    headers = _headers(message)
    while inner := wrapped(message):
        message, headers = inner, _headers(inner) + headers
    first = dict(reversed(headers))
    found = pieces(message)
    inline = [piece.text for piece in found if not piece.attached]
    words = split("\n\n".join(inline))
    older = "\n\n".join(filter(None, [words.older, *(unquoted(piece.text) for piece in found if piece.attached)]))
    name, sender = _sender(first.get("from", ""))
    sent = _sent(first.get("date", ""))
    if "date" not in first:
        sent = _sent(" ".join((message.get_unixfrom() or "").split()[-5:]))
    id_ = next(iter(_ids(first.get("message-id", ""))), "")
    answered = _ids(first.get("in-reply-to", ""))[:1]
    parents = [each for each in dict.fromkeys(_ids(first.get("references", ""))) if each not in answered] + answered
    # A list's footer is no part of what was sent, so the text that counts is the writer's own.
    identity = [id_, sender] if id_ else [sender, str(sent or first.get("date", "")), *words.own.split()]
    mark = hashlib.sha256("\n".join(identity).encode(errors="replace")).hexdigest()[:16]
    subject = header_words(first.get("subject", ""))
    own = words.own if found else None
    return Mail(label, mark, own, older, sent, sender, name, subject, id_, tuple(parents), headers)


def _headers(message: Message) -> tuple[tuple[str, str], ...]:
    return tuple((name.lower(), raw_header(str(value))) for name, value in message.raw_items())


def _ids(value: str) -> list[str]:
    bare = [f"<{value}>"] if re.fullmatch(r"[^\s<>]+", value) else []
    return re.findall(r"<[^\s<>]++>", value) or bare


def _sender(value: str) -> tuple[str, str]:
    """List archives write `a at b (Name)`."""
    value = re.sub(r"(^|<)([^\s<>@]++) at ([^\s<>@]++)(?=>|$| \()", r"\1\2@\3", value[:1000])
    if found := re.fullmatch(r'([^<>"()]*)<([^\s<>]+)>', value):
        name, address = found.groups()
    else:
        name, address = parseaddr(value)
    if "@" not in address:
        return header_words(name or value), ""
    return header_words(name), address.lower()


def _sent(date: str) -> datetime | None:
    """The standard library takes any zone that it does not know, BST among them, for UTC. It comes second."""
    date = re.sub(r"^(\w{3}) (\w{3}) (\d\d?) ([\d:]+)( [\w+-]+)? (\d{4})$", r"\1, \3 \2 \6 \4\5", date[:200])
    with suppress(Refusal):
        return read_moment(date)
    with suppress(ValueError, TypeError, OverflowError, Refusal):
        if (moment := parsedate_to_datetime(date)).tzinfo:
            return read_moment(moment.isoformat())
    return None
