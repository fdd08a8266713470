"""An Assembly in a GSD, in its Position and in the JSON."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from nomic.assembly.proposals import Assembly, Proposal
from nomic.model.clock import write_moment
from nomic.model.names import name_key
from nomic.model.section import Section

# The words of a line that `position` writes.
SETTING = re.compile(
    r"(?i)\s*set\s+(?:proposal\s+E?[0-9]+\s+(?:open|passed|failed|withdrawn|revised|closes|vote)|kudos\s+-?[0-9]+\s+for)\s"
)


def _row(proposal: Proposal) -> tuple[str, ...]:
    votes = ", ".join(f"{name} {vote}" for name, vote in proposal.votes.items())
    closes = write_moment(proposal.closes) if proposal.closes else "not timed"
    return proposal.number, f'"{proposal.title}"', proposal.author, votes or "none", closes


def sections(assembly: Assembly, members: Sequence[str]) -> Iterator[Section]:
    rows = [_row(proposal) for proposal in assembly.open_proposals]
    yield Section("Open Proposals", rows, ("No.", "Title", "Author", "Votes", "Closes"))
    kudos = {name: assembly.kudos_of(name) for name in members}
    if assembly.proposals or any(kudos.values()):
        yield Section("Kudos", [(name, str(amount)) for name, amount in kudos.items()], ("Player", "Kudos"))


def position(assembly: Assembly, members: Sequence[str]) -> Iterator[str]:
    for number, proposal in assembly.proposals.items():
        yield f'@set proposal {number} {proposal.status} by {proposal.author} "{proposal.title}": {proposal.text}'
        if proposal.closes:
            doubt = " unchecked" if proposal.is_unchecked else ""
            yield f"@set proposal {number} closes {write_moment(proposal.closes)}{doubt}"
        if proposal.revisions:
            yield f"@set proposal {number} revised {proposal.revisions}"
        for name, vote in proposal.votes.items():
            yield f"@set proposal {number} vote {name} {vote}"
    for name in members:
        if amount := assembly.kudos_of(name):
            yield f"@set kudos {amount} for {name}"
    present = set(map(name_key, members))
    for name, amount in assembly.kudos.items():
        if name_key(name) not in present:
            yield f"@set kudos {amount} for former member {name}"


def described(assembly: Assembly) -> dict[str, dict[str, Any]]:
    """The JSON's `proposals`."""
    return {
        number: {
            "title": proposal.title,
            "author": proposal.author,
            "votes": dict(proposal.votes),
            "status": proposal.status,
            "revisions": proposal.revisions,
            "changes": list(proposal.changes),
            "comment": proposal.comment,
            "closes": proposal.closes and write_moment(proposal.closes),
        }
        for number, proposal in assembly.proposals.items()
    }
