"""One message, read."""

from datetime import datetime
from typing import NamedTuple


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
    # The From line's address, in lower case, and its display name.
    sender: str = ""
    name: str = ""
    subject: str = ""
    # Message-IDs, in their angle brackets: its own, and those of its thread, the one that it answers last.
    id: str = ""
    parents: tuple[str, ...] = ()
    # The headers as they came, with names in lower case.
    headers: tuple[tuple[str, str], ...] = ()
