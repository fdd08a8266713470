"""When a directive was given."""

from datetime import datetime

from attrs import frozen

from nomic.model.verdict import Envelope


@frozen
class Dated(Envelope):
    """A directive's Envelope. `latest` is the record's latest `@posted`, which `is_own` if nothing else has used it.

    It `is_new` if it is being added to a game now, rather than replayed.
    """

    latest: datetime | None = None
    is_own: bool = False
    is_new: bool = False


def time_of(envelope: Envelope) -> tuple[datetime | None, bool]:
    """A directive's time, and whether it is its own."""
    if isinstance(envelope, Dated):
        return envelope.latest, envelope.is_own
    return envelope.posted, False


def is_being_added(envelope: Envelope) -> bool:
    return isinstance(envelope, Dated) and envelope.is_new
