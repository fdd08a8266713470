"""Read one message: who sent it and when, and which words are the writer's own."""

import email
import hashlib
import re
from contextlib import suppress
from datetime import datetime
from email.message import Message
from email.utils import parsedate_to_datetime

from nomic.mail.authentication import server_findings
from nomic.mail.decoding import as_sent, header_words, parts_of, pieces, raw_header
from nomic.mail.mail import Headers, Mail
from nomic.mail.quotations import split, unquoted
from nomic.mail.robots import has_null_envelope, is_automatic
from nomic.mail.senders import origin_of
from nomic.model.verdict import Refusal
from nomic.notation.dates import read_moment

# What the standard library raises for a message that is damaged, or nested beyond reason.
DAMAGED = (RecursionError, ValueError, LookupError, TypeError, AttributeError, AssertionError)
_HEADERS = re.compile(rb"(?:[!-9;-~]++:.*+(?:\n|\Z)(?:[ \t].*+\n)*+)++")
_KNOWN = re.compile(rb"(?im)^(?:from|to|date|subject|message-id|received|content-type|content-transfer-encoding):")


def read_message(data: bytes, label: str) -> Mail:
    """One message, with or without headers or an envelope line. It never raises."""
    try:
        mail = mail_of(parsed(data), label)
    except DAMAGED:
        return damaged(data, label)
    return mail._replace(is_automatic=True) if has_null_envelope(data) else mail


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
    # Only the outermost headers can be the receiving server's.
    headers = outer = _headers(message)
    while inner := wrapped(message):
        message, headers = inner, _headers(inner) + headers
    first = dict(reversed(headers))
    found = pieces(message)
    inline = [piece.text for piece in found if not piece.attached]
    words = split("\n\n".join(inline))
    older = "\n\n".join(filter(None, [words.older, *(unquoted(piece.text) for piece in found if piece.attached)]))
    origin = origin_of(_headers(message), outer)
    findings = server_findings(outer)
    # A list that adds a footer and leaves From alone fails the writer's DMARC, but passes the checks as itself.
    is_lists_doing = findings.fails and not origin.relayed_by and findings.vouches_for(origin.list_address)
    sender, sent = origin.sender, _moment(first.get("date", ""))
    if "date" not in first:
        sent = _moment(" ".join((message.get_unixfrom() or "").split()[-5:]))
    id_ = next(iter(_ids(first.get("message-id", ""))), "")
    answered = _ids(first.get("in-reply-to", ""))[:1]
    parents = [each for each in dict.fromkeys(_ids(first.get("references", ""))) if each not in answered] + answered
    # A list's footer is no part of what was sent, so the text that counts is the writer's own.
    identity = [id_, sender] if id_ else [sender, str(sent or first.get("date", "")), *words.own.split()]
    mark = hashlib.sha256("\n".join(identity).encode(errors="replace")).hexdigest()[:16]
    return Mail(
        label,
        mark,
        own=words.own if found else None,
        older=older,
        sent=sent,
        sender=sender,
        name=origin.name,
        subject=header_words(first.get("subject", "")),
        id=id_,
        parents=tuple(parents),
        headers=headers,
        list_address=origin.list_address,
        reply_to=origin.reply_to,
        relayed_by=origin.list_address if is_lists_doing else origin.relayed_by,
        is_forged=findings.fails and not is_lists_doing,
        is_automatic=is_automatic(message, headers, words.own),
        received=_moment(dict(reversed(outer)).get("received", "").rpartition(";")[2].strip()),
    )


def _headers(message: Message) -> Headers:
    return tuple((name.lower(), raw_header(str(value))) for name, value in message.raw_items())


def _ids(value: str) -> list[str]:
    bare = [f"<{value}>"] if re.fullmatch(r"[^\s<>]+", value) else []
    return re.findall(r"<[^\s<>]++>", value) or bare


def _moment(date: str) -> datetime | None:
    """The standard library takes any zone that it does not know, BST among them, for UTC. It comes second."""
    date = re.sub(r"^(\w{3}) (\w{3}) (\d\d?) ([\d:]+)( [\w+-]+)? (\d{4})$", r"\1, \3 \2 \6 \4\5", date[:200])
    with suppress(Refusal):
        return read_moment(date)
    with suppress(ValueError, TypeError, OverflowError, Refusal):
        # It gives no zone for -0000, which is UTC (RFC 5322).
        if (moment := parsedate_to_datetime(date)).tzinfo or "-0000" in date:
            return read_moment(moment.isoformat())
    return None
