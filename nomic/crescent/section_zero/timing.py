"""Rules 0.6.a and 0.7.2: when voting closes, and when a proposal may be counted."""

from datetime import UTC, datetime, timedelta

from nomic.engine.table import Table
from nomic.model.clock import hours_after
from nomic.vanilla.proposals import Proposal, open_proposals, voters


def closing_time(table: Table, proposal: Proposal, made: datetime) -> datetime:
    if proposal.is_emergency:
        return hours_after(made, table.figure("proposals.emergency-hours", int))
    made = made.astimezone(UTC)
    end = made.replace(hour=table.figure("proposals.week-ends-hour", int), minute=0, second=0)
    end += timedelta(days=(table.figure("proposals.week-ends-day", int) - made.isoweekday()) % 7)
    if end <= made:
        end += timedelta(weeks=1)
    return end + timedelta(weeks=table.figure("proposals.weeks", int))


def standing_votes(table: Table, proposal: Proposal) -> dict[str, str]:
    """Those of present Voters."""
    return {name: proposal.votes[name] for name in voters(table) if name in proposal.votes}


def awaited(table: Table, proposal: Proposal) -> list[str]:
    """The Voters who may vote on it, and have not."""
    barred = proposal.author if proposal.is_emergency else None
    return [name for name in voters(table) if name not in proposal.votes and name != barred]


def has_votes_enough(table: Table, proposal: Proposal) -> bool:
    """Whether an Emergency Proposal has so many votes that it need wait no longer."""
    if not proposal.is_emergency:
        return False
    return len(standing_votes(table, proposal)) >= table.figure("proposals.emergency-votes", int)


def due(table: Table, now: datetime) -> list[str]:
    """What a program may count. That is less than the Speaker may."""
    if table.winners:
        return []
    return [proposal.number for proposal in open_proposals(table) if _is_due(table, proposal, now)]


def _is_due(table: Table, proposal: Proposal, now: datetime) -> bool:
    closes = None if proposal.is_unchecked else proposal.closes
    if closes and now >= closes:
        return True
    if not standing_votes(table, proposal).keys() - {proposal.author}:
        # Nobody cuts the voting short alone, even as the only Voter.
        return False
    return not awaited(table, proposal) or bool(closes and has_votes_enough(table, proposal))
