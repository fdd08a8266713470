"""When a directive of Section 0 was given."""

from datetime import datetime

from attrs import frozen

from nomic.model.verdict import Envelope

DATED = ("propose", "emergency", "count")


@frozen
class Dated(Envelope):
    """`latest` is the record's latest `@posted` time. It `is_own` if no Play or other directive has used it."""

    latest: datetime | None = None
    is_own: bool = False
