"""Rule 0.8.a: a pause, and what it does to the time for voting."""

from datetime import datetime
from typing import NamedTuple

from nomic.assembly.proposals import Proposal
from nomic.model.clock import hours_after, weekday_hours


class Pause(NamedTuple):
    """A slice of the State. It has no `since` in a record that keeps no times."""

    is_on: bool = False
    since: datetime | None = None

    def reading(self, now: datetime) -> datetime:
        """What the clock of a vote says at this moment."""
        return min(self.since or now, now)


def after_pause(proposal: Proposal, since: datetime, until: datetime) -> Proposal:
    """The proposal with as long left to run as it had when the pause began."""
    if not proposal.closes or proposal.closes <= since:
        return proposal
    if proposal.is_emergency:
        return proposal._replace(closes=hours_after(until, weekday_hours(since, proposal.closes)))
    return proposal._replace(closes=proposal.closes + (until - since))
