"""One message, read."""

from datetime import datetime
from typing import NamedTuple

Headers = tuple[tuple[str, str], ...]


class Mail(NamedTuple):
    """`label` says where the message came from, and `mark` is the same for every delivery of it: see `@message`.

    `own` is the writer's own words, or None if the message has no text that can be read. `older` is the rest, without
    its quoting marks: quotations, signatures, footers and attached text.
    """

    label: str
    mark: str
    own: str | None
    older: str = ""
    sent: datetime | None = None
    # The writer's address, in lower case and NFC, and their name. The address is empty if it cannot be told.
    sender: str = ""
    name: str = ""
    subject: str = ""
    # Message-IDs, in their angle brackets: its own, and those of its thread, the one that it answers last.
    id: str = ""
    parents: tuple[str, ...] = ()
    # The headers as they came, with names in lower case.
    headers: Headers = ()
    # The posting address of the list that it says it came through.
    list_address: str = ""
    # Where an answer for the writer alone goes.
    reply_to: str = ""
    # The list, or the sender of an enclosing message, on whose word alone `sender` rests. Anyone can claim to be a
    # list, so `sender` deserves no more trust than this address does.
    relayed_by: str = ""
    # The robot has not been told to trust whoever relayed it.
    is_doubted: bool = False
    # The receiving server found that it is not from where it says.
    is_forged: bool = False
    # A program wrote it, so nothing in it is taken or answered.
    is_automatic: bool = False
    # When the receiving server had it. `sent` is only the writer's word.
    received: datetime | None = None
