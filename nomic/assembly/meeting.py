"""What Section 0 needs of the place where it sits, whether or not a game is played there."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from nomic.assembly.proposals import Assembly, Proposal
from nomic.engine.table import Table


class Change(NamedTuple):
    """One change to the rules. `offset` is how far into its directive it starts."""

    text: str
    offset: int = 0


class Meeting(NamedTuple):
    """`table` holds the rules and the Assembly, and takes the Events. Nothing else on it is looked at.

    `named` gives the member whom some text names. `with_changes` gives a fork of a Table on which changes have been
    made, or raises `Refusal`.
    """

    table: Table
    members: Sequence[str]
    voters: Sequence[str]
    named: Callable[[str], str]
    with_changes: Callable[[Table, Iterable[Change]], Table]

    @property
    def assembly(self) -> Assembly:
        return self.table.get(Assembly)

    def keep(self, proposal: Proposal) -> None:
        self.table.put(self.assembly.with_proposal(proposal))

    def standing_votes(self, proposal: Proposal) -> dict[str, str]:
        """Those of present Voters."""
        return {name: proposal.votes[name] for name in self.voters if name in proposal.votes}

    def awaited(self, proposal: Proposal) -> list[str]:
        """The Voters who may vote on it, and have not."""
        barred = proposal.author if proposal.is_emergency else None
        return [name for name in self.voters if name not in proposal.votes and name != barred]

    def has_quorum(self, proposal: Proposal) -> bool:
        needed = self.table.figure("proposals.quorum-percent", int) * len(self.voters)
        return 100 * len(self.standing_votes(proposal)) >= needed
