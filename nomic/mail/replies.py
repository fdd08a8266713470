"""Write a reply. No user's text goes into a header, but for addresses, Message-IDs and games' names of strict form."""

import re
import secrets
import zlib
from collections.abc import Iterable, Sequence
from datetime import datetime
from email.message import EmailMessage
from email.policy import default
from email.utils import format_datetime
from typing import NamedTuple

from nomic.mail.mail import Mail
from nomic.speaker.news import Receipt

LOOP = "mornington-nomic"
OWN_ID = re.compile(rf"<[0-9.]+\.{LOOP}@")
# "=?" would start an encoded word, which a reader decodes to anything at all.
_ADDRESS = re.compile(r"(?!.*=\?)\w[\w!#$%&'*+/=?^`{|}~.-]{0,63}@[^\W_][\w.-]{0,189}")
_ID = re.compile(r"(?!.*=\?)<[A-Za-z0-9!#$%&'*+/=?^_`{|}~.@-]{1,250}>")
_MOST_REFERENCES = 10
# An address in other than ASCII can be written only as it is (RFC 6532).
_POLICY = default.clone(max_line_length=998, utf8=True)


class Mailbox(NamedTuple):
    """The referee's own address, and that of the game's list. Either may be empty."""

    own_address: str = ""
    list_address: str = ""


class Reply(NamedTuple):
    """`subject` is in the referee's words alone. No reader learns the `unseen` addresses.

    `file` is the Lounge's game that it is about. It `tells` the Alerts with these keys, and `lounge_news` is the part
    of its news that is for a whole Lounge. One that `is_repeat` answers a second delivery.
    """

    to: Iterable[str]
    subject: str
    body: str
    unseen: Iterable[str] = ()
    file: str = ""
    tells: Sequence[str] = ()
    is_repeat: bool = False
    lounge_news: Sequence[Receipt] = ()


def subject_tag(file: str) -> str:
    name = re.sub(r"[^\w.-]", "-", file.removesuffix(".mn"))
    return f"[{name}]"


def game_number(file: str) -> str:
    """The end of the Message-ID of a game's mail, by which an answer is known whatever its Subject."""
    return f"{zlib.crc32(file.encode(errors='replace')):010}.{LOOP}"


def is_address(text: str) -> bool:
    return bool(_ADDRESS.fullmatch(text))


def written(reply: Reply, to_mail: Mail | None, mailbox: Mailbox, now: datetime) -> bytes:
    """A whole message, ready for `sendmail -t`. With no address of its own it leaves From to the mail system."""
    message = EmailMessage(_POLICY)
    if mailbox.own_address:
        message["From"] = mailbox.own_address
    message["To"] = ", ".join(dict.fromkeys(filter(is_address, reply.to))) or "undisclosed-recipients:;"
    if unseen := ", ".join(dict.fromkeys(filter(is_address, reply.unseen))):
        message["Bcc"] = unseen
    message["Subject"] = f"Auto: {subject_tag(reply.file)} {reply.subject}" if reply.file else f"Auto: {reply.subject}"
    message["Date"] = format_datetime(now)
    ending = game_number(reply.file) if reply.file else LOOP
    domain = mailbox.own_address.partition("@")[2] or "referee.invalid"
    # Some programs spoil an In-Reply-To that does not fit on a line, so this is shorter than the usual kind.
    message["Message-ID"] = f"<{secrets.randbits(56)}.{ending}@{domain}>"
    if to_mail and _ID.fullmatch(to_mail.id):
        message["In-Reply-To"] = to_mail.id
        message["References"] = " ".join([*filter(_ID.fullmatch, to_mail.parents), to_mail.id][-_MOST_REFERENCES:])
    message["Auto-Submitted"] = "auto-replied" if to_mail else "auto-generated"
    message["X-Loop"] = LOOP
    message.set_content(reply.body)
    return message.as_bytes()
