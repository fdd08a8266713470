"""`@propose`, `@emergency`, `@revise`, `@withdraw`, `@vote` and `@count`."""

from datetime import datetime

from nomic.assembly.counting import count
from nomic.assembly.differences import said_back
from nomic.assembly.meeting import Meeting
from nomic.assembly.pause import Pause
from nomic.assembly.proposals import Proposal
from nomic.assembly.timing import closing_time
from nomic.assembly.wording import Ballot, Wording, read_ballot, read_revision, read_withdrawal, read_wording
from nomic.engine.referee import Directive
from nomic.engine.table import Table
from nomic.model import limits
from nomic.model.clock import write_moment
from nomic.model.names import listed, name_key, quoted
from nomic.model.verdict import Refusal, unreadable


def carry_out(meeting: Meeting, directive: Directive, now: datetime | None, is_checked: bool) -> Table:
    """The Table after one of these. The time `is_checked` if it is surely the directive's own."""
    if directive.name == "count":
        return count(meeting, _still_open(meeting, directive.value), now)
    if directive.name == "vote":
        _vote(meeting, read_ballot(directive), now)
    elif directive.name == "withdraw":
        _withdraw(meeting, *read_withdrawal(directive))
    elif directive.name == "revise":
        _revise(meeting, *read_revision(directive), now, is_checked)
    else:
        _propose(meeting, read_wording(directive), "E" if directive.name == "emergency" else "", now, is_checked)
    return meeting.table


def numbered(meeting: Meeting, text: str) -> Proposal:
    number, assembly = text.upper().removeprefix("#"), meeting.assembly
    if number not in assembly.proposals:
        numbers = [proposal.number for proposal in assembly.open_proposals]
        hint = f"Those open are: {listed(numbers)}." if numbers else "None is open."
        raise unreadable(f"No proposal has the number {quoted(text)}.", hint)
    return assembly.proposals[number]


def check_room(meeting: Meeting, is_open: bool) -> None:
    if len(meeting.assembly.proposals) >= limits.PROPOSALS:
        raise unreadable(f"A game or Lounge may have {limits.PROPOSALS:,} proposals.")
    if is_open and len(meeting.assembly.open_proposals) >= limits.OPEN_PROPOSALS:
        raise unreadable(
            f"A game or Lounge may have {limits.OPEN_PROPOSALS} proposals open at once.", "Count one first."
        )


def _voter(meeting: Meeting, text: str) -> str:
    name = meeting.named(text)
    if name not in meeting.voters:
        why = f"{name} is Inactive, and so is not" if name in meeting.members else f"The {name} is never"
        meeting.table.forbid("0.3.a", f"{why} a Voter. Only a Voter may propose or vote.")
    return name


def _still_open(meeting: Meeting, text: str) -> Proposal:
    proposal = numbered(meeting, text)
    if proposal.status == "withdrawn":
        raise meeting.table.illegal("0.4.b", f"{proposal} has been withdrawn.")
    if proposal.status != "open":
        raise meeting.table.illegal("0.5.1/counted", f"{proposal} has been counted, and {proposal.status}.")
    return proposal


def _propose(meeting: Meeting, wording: Wording, series: str, now: datetime | None, is_checked: bool) -> None:
    table = meeting.table
    try:
        author = _voter(meeting, wording.author)
    except Refusal as refusal:
        raise refusal.at(wording.author_span) from None
    check_room(meeting, is_open=True)
    after = meeting.with_changes(table, wording.changes)
    earlier = [int(each.lstrip("E")) for each in meeting.assembly.proposals if each.startswith("E") == bool(series)]
    proposal = wording.as_proposal(f"{series}{max(earlier, default=0) + 1}", author)
    table.log(f'{author} makes {proposal}, "{proposal.title}"', "0.4.a")
    _put_to_the_vote(meeting, proposal, after, now, is_checked)


def _authors_own(meeting: Meeting, name: str, number: str, rule: str) -> Proposal:
    proposal = _still_open(meeting, number)
    if name_key(name) != name_key(proposal.author):
        meeting.table.forbid(rule, f"{proposal} is {proposal.author}'s, and only its author may do that.")
    return proposal


def _withdraw(meeting: Meeting, author: str, number: str) -> None:
    name = meeting.named(author)
    proposal = _authors_own(meeting, name, number, "0.4.b")
    meeting.keep(proposal._replace(status="withdrawn"))
    meeting.table.log(f'{name} withdraws {proposal}, "{proposal.title}"', "0.4.b")


def _revise(meeting: Meeting, wording: Wording, number: str, now: datetime | None, is_checked: bool) -> None:
    table, name = meeting.table, _voter(meeting, wording.author)
    old = _authors_own(meeting, name, number, "0.4.3")
    after = meeting.with_changes(table, wording.changes)
    proposal = wording.as_proposal(old.number, old.author)._replace(revisions=old.revisions + 1)
    table.log(f'{name} revises {proposal}, now "{proposal.title}"', "0.4.3")
    if old.votes:
        table.remark("The votes on it are cleared, so please vote again.")
    _put_to_the_vote(meeting, proposal, after, now, is_checked)


def _put_to_the_vote(
    meeting: Meeting, proposal: Proposal, after: Table, now: datetime | None, is_checked: bool
) -> None:
    """`after` has the rules as the proposal would leave them."""
    table, pause = meeting.table, meeting.table.get(Pause)
    for paragraph in said_back(table.rules, after.rules):
        table.remark(paragraph)
    if now:
        closes = closing_time(table, proposal, pause.reading(now))
        proposal = proposal._replace(closes=closes, is_unchecked=not is_checked)
        later = ", and later by as long as the pause lasts" if pause.is_on else ""
        table.remark(f"Voting closes at {write_moment(closes)}{later}.")
    meeting.keep(proposal)


def _vote(meeting: Meeting, ballot: Ballot, now: datetime | None) -> None:
    table, proposal, name = meeting.table, _still_open(meeting, ballot.number), _voter(meeting, ballot.voter)
    if proposal.is_emergency and name == proposal.author:
        table.forbid("0.7.2", f"{name} is the author of {proposal}, and may not vote on it.")
    if now and proposal.closes and proposal.has_closed(table.get(Pause).reading(now)):
        table.forbid("0.6.a/late", f"Voting on {proposal} closed at {write_moment(proposal.closes)}.")
    was = proposal.votes.get(name, ballot.vote)
    meeting.keep(proposal._replace(votes=proposal.votes.set(name, ballot.vote)))
    instead = f", in place of {was}" if was != ballot.vote else ""
    table.log(f'{name} votes {ballot.vote} on {proposal}, "{proposal.title}"{instead}', "0.5.1")
