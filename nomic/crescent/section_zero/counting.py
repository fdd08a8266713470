"""Rules 0.5.4 and 0.9.1: the count, and the Kudos that it brings."""

from collections import Counter
from datetime import datetime

from nomic.crescent.section_zero.effect import figures_changed, with_changes
from nomic.crescent.section_zero.timing import awaited, has_votes_enough, standing_votes
from nomic.crescent.section_zero.wording import Change
from nomic.engine.faults import BrokenPlugin
from nomic.engine.table import Table
from nomic.model.clock import write_moment
from nomic.model.names import counted, listed
from nomic.model.verdict import Refusal
from nomic.reading.language import Language
from nomic.vanilla.proposals import VOTES, Kudos, Proposal, keep, voters


def count(table: Table, language: Language, proposal: Proposal, now: datetime | None) -> Table:
    """The Table after the count. All of it goes by the rules as they stood before."""
    _check_time(table, proposal, now)
    votes = standing_votes(table, proposal)
    tally = Counter(votes.values())
    table.log(f"{proposal} is counted: {', '.join(f'{tally[vote]} {vote}' for vote in VOTES)}", "0.5.4")
    failure = _why_it_fails(table, proposal, tally)
    after = table
    if not failure:
        passing = table.fork()
        passing.log(f'{proposal}, "{proposal.title}", passes', "0.5.4")
        try:
            after = with_changes(passing, language, [Change(text, 0) for text in proposal.changes])
        except BrokenPlugin:
            raise
        except Refusal as refusal:
            failure = "its changes can no longer be made"
            table.remark(f"{proposal} had the votes, but cannot take effect (0.4.5). {refusal.problems[0].message}")
    if failure:
        after.log(f'{proposal}, "{proposal.title}", fails: {failure}', "0.5.4")
    for figure in figures_changed(table.rules, after.rules):
        after.log(f"The rules change: {figure}", "0.4.5")
    keep(after, proposal._replace(status="failed" if failure else "passed"))
    _award(after, proposal.author, _kudos(table, proposal, votes, passed=not failure))
    return after


def _check_time(table: Table, proposal: Proposal, now: datetime | None) -> None:
    waiting = awaited(table, proposal)
    if not waiting or has_votes_enough(table, proposal):
        return
    if not proposal.closes or not now:
        what = "its hours were not checked (0.7.2)" if proposal.is_emergency else "the week was not checked (0.6.a)"
        table.remark(f"With no @posted time for {proposal}, {what}.")
    elif now < proposal.closes:
        message = f"Voting on {proposal} runs until {write_moment(proposal.closes)}, and it is {write_moment(now)}."
        hint = f"It may be counted sooner once {listed(waiting)} {'has' if len(waiting) == 1 else 'have'} voted"
        if proposal.is_emergency:
            enough = counted(table.figure("proposals.emergency-votes", int), "vote")
            figures = ["proposals.emergency-hours", "proposals.emergency-votes"]
            table.forbid("0.7.2/count", message, f"{hint}, or it has {enough}.", figures=figures)
        else:
            table.forbid("0.6.a", message, f"{hint}.", figures=["proposals.weeks"])


def _why_it_fails(table: Table, proposal: Proposal, tally: Counter[str]) -> str:
    present, everyone = tally.total(), len(voters(table))
    if not proposal.is_emergency and 100 * present < table.figure("proposals.quorum-percent", int) * everyone:
        return f"there is no Quorum, as {present} of {counted(everyone, 'Voter')} voted"
    majority = table.figure("proposals.majority-percent", int)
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
    if kudos and author in table.players:
        table.put_on_player(author, Kudos(table.players[author].get(Kudos).amount + kudos))
        table.log(f"{author} {'gains' if kudos > 0 else 'loses'} {abs(kudos)} Kudos", "0.9.1")
