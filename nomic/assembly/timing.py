"""Rules 0.6.a and 0.7.2: when voting closes, and when a proposal may be counted."""

from datetime import UTC, datetime, timedelta

from nomic.assembly.meeting import Meeting
from nomic.assembly.pause import Pause
from nomic.assembly.proposals import Proposal
from nomic.engine.table import Table
from nomic.model.clock import hours_after


def closing_time(table: Table, proposal: Proposal, made: datetime) -> datetime:
    if proposal.is_emergency:
        return hours_after(made, table.figure("proposals.emergency-hours", int))
    made = made.astimezone(UTC)
    end = made.replace(hour=table.figure("proposals.week-ends-hour", int), minute=0, second=0)
    end += timedelta(days=(table.figure("proposals.week-ends-day", int) - made.isoweekday()) % 7)
    if end <= made:
        end += timedelta(weeks=1)
    return end + timedelta(weeks=table.figure("proposals.weeks", int))


def has_votes_enough(meeting: Meeting, proposal: Proposal, passes_count: bool = False) -> bool:
    """Whether an Emergency Proposal has so many votes that it need wait no longer."""
    if not proposal.is_emergency:
        return False
    votes = [vote for vote in meeting.standing_votes(proposal).values() if passes_count or vote != "PASS"]
    return len(votes) >= meeting.table.figure("proposals.emergency-votes", int)


def due(meeting: Meeting, now: datetime) -> list[str]:
    """What a program may count. That is less than the Speaker may."""
    return [proposal.number for proposal in meeting.assembly.open_proposals if _is_due(meeting, proposal, now)]


def _is_due(meeting: Meeting, proposal: Proposal, now: datetime) -> bool:
    if proposal.has_closed(now) and not meeting.table.get(Pause).is_on:
        return True
    if not meeting.standing_votes(proposal).keys() - {proposal.author}:
        # Nobody cuts the voting short alone, even as the only Voter.
        return False
    if not meeting.awaited(proposal):
        return True
    return proposal.closes is not None and not proposal.is_unchecked and has_votes_enough(meeting, proposal)


def bots_to_pass(meeting: Meeting, proposal: Proposal, bots: set[str]) -> list[str]:
    """Rule 0.5.1/bots: the bots that are to vote PASS now, which is once that can neither close nor decide the vote."""
    among_people = meeting._replace(voters=[name for name in meeting.voters if name not in bots])
    has_quorum = not proposal.is_emergency and among_people.has_quorum(proposal)
    if has_quorum or not among_people.awaited(proposal):
        return [name for name in meeting.awaited(proposal) if name in bots]
    return []
