"""Rules 0.5.4 and 0.9.1: the count, and the Kudos that it brings."""

from collections import Counter
from datetime import datetime

from nomic.assembly.differences import figures_changed
from nomic.assembly.meeting import Change, Meeting
from nomic.assembly.pause import Pause
from nomic.assembly.proposals import VOTES, Assembly, Proposal
from nomic.assembly.timing import has_votes_enough
from nomic.engine.faults import BrokenPlugin
from nomic.engine.table import Table
from nomic.model.clock import write_moment
from nomic.model.names import counted, listed
from nomic.model.verdict import Refusal


def count(meeting: Meeting, proposal: Proposal, now: datetime | None) -> Table:
    """The Table after the count. All of it goes by the rules as they stood before."""
    _check_time(meeting, proposal, now)
    table, votes = meeting.table, meeting.standing_votes(proposal)
    tally = Counter(votes.values())
    table.log(f"{proposal} is counted: {', '.join(f'{tally[vote]} {vote}' for vote in VOTES)}", "0.5.4")
    failure = _why_it_fails(meeting, proposal, tally)
    after = table
    if not failure:
        passing = table.fork()
        passing.log(f'{proposal}, "{proposal.title}", passes', "0.5.4")
        try:
            after = meeting.with_changes(passing, map(Change, proposal.changes))
        except BrokenPlugin:
            raise
        except Refusal as refusal:
            failure = "its changes can no longer be made"
            table.remark(f"{proposal} had the votes, but cannot take effect (0.4.5). {refusal.problems[0].message}")
    if failure:
        after.log(f'{proposal}, "{proposal.title}", fails: {failure}', "0.5.4")
    for figure in figures_changed(table.rules, after.rules):
        after.log(f"The rules change: {figure}", "0.4.5")
    after.put(meeting.assembly.with_proposal(proposal._replace(status="failed" if failure else "passed")))
    if proposal.author in meeting.members or table.applies("0.9.1/name"):
        _award(after, proposal.author, _kudos(table, proposal, votes, passed=not failure))
    return after


def _check_time(meeting: Meeting, proposal: Proposal, now: datetime | None) -> None:
    table, waiting = meeting.table, meeting.awaited(proposal)
    if not waiting or has_votes_enough(meeting, proposal, passes_count=not table.applies("0.7.2/passes")):
        return
    if table.get(Pause).is_on:
        hint = f"It may be counted once {listed(waiting)} {'has' if len(waiting) == 1 else 'have'} voted."
        table.forbid("0.8.a", f"There is a pause, so the time for voting on {proposal} is not running.", hint)
    if not proposal.closes or not now:
        what = "its hours were not checked (0.7.2)" if proposal.is_emergency else "the week was not checked (0.6.a)"
        table.remark(f"With no @posted time for {proposal}, {what}.")
    elif now < proposal.closes:
        message = f"Voting on {proposal} runs until {write_moment(proposal.closes)}, and it is {write_moment(now)}."
        hint = f"It may be counted sooner once {listed(waiting)} {'has' if len(waiting) == 1 else 'have'} voted"
        if proposal.is_emergency:
            enough = counted(table.figure("proposals.emergency-votes", int), "vote")
            figures = ["proposals.emergency-hours", "proposals.emergency-votes"]
            table.forbid("0.7.2/count", message, f"{hint}, or it has {enough} FOR or AGAINST.", figures=figures)
        else:
            table.forbid("0.6.a", message, f"{hint}.", figures=["proposals.weeks"])


def _why_it_fails(meeting: Meeting, proposal: Proposal, tally: Counter[str]) -> str:
    if not proposal.is_emergency and not meeting.has_quorum(proposal):
        return f"there is no Quorum, as {tally.total()} of {counted(len(meeting.voters), 'Voter')} voted"
    majority = meeting.table.figure("proposals.majority-percent", int)
    if 100 * tally["FOR"] > majority * (tally["FOR"] + tally["AGAINST"]):
        return ""
    return "it needs more FOR than AGAINST" if majority == 50 else f"it needs more than {majority}% FOR"


def _kudos(table: Table, proposal: Proposal, votes: dict[str, str], passed: bool) -> int:
    others = Counter(vote for name, vote in votes.items() if name != proposal.author)
    gained = others["FOR"] * table.figure("proposals.kudos-for", int)
    lost = others["AGAINST"] * table.figure("proposals.kudos-against", int)
    if passed:
        return gained - lost + table.figure("proposals.kudos-passed", int)
    return gained - lost - table.figure("proposals.kudos-failed", int)


def _award(table: Table, author: str, kudos: int) -> None:
    if kudos:
        assembly = table.get(Assembly)
        table.put(assembly.with_kudos(author, assembly.kudos_of(author) + kudos))
        table.log(f"{author} {'gains' if kudos > 0 else 'loses'} {abs(kudos)} Kudos", "0.9.1")
