"""What is kept of Section 0: the proposals and the Kudos."""

from datetime import datetime
from typing import NamedTuple

from nomic.model.frozen_map import FrozenMap
from nomic.model.names import name_key

VOTES = ("FOR", "AGAINST", "PASS")


class Proposal(NamedTuple):
    """`text` is all that followed the title: the `changes` and the `comment`.

    Voting `closes` at a time, if the record had one. That `is_unchecked` if the time was not the proposal's own.
    `status` is open, passed, failed or withdrawn, and `revisions` is how often its author has rewritten it.
    """

    number: str
    title: str
    author: str
    text: str
    changes: tuple[str, ...]
    comment: str
    status: str = "open"
    votes: FrozenMap[str, str] = FrozenMap()
    closes: datetime | None = None
    is_unchecked: bool = False
    revisions: int = 0

    @property
    def is_emergency(self) -> bool:
        return self.number.startswith("E")

    def has_closed(self, now: datetime) -> bool:
        """False for one that had no time of its own, since nobody can say when its voting began."""
        return self.closes is not None and not self.is_unchecked and now >= self.closes

    def __str__(self) -> str:
        return f"Emergency Proposal {self.number}" if self.is_emergency else f"Proposal {self.number}"


class Assembly(NamedTuple):
    """A slice of the State. `proposals` are by number, and `kudos` by name, with nobody listed who has none."""

    proposals: FrozenMap[str, Proposal] = FrozenMap()
    kudos: FrozenMap[str, int] = FrozenMap()

    @property
    def open_proposals(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals.values() if proposal.status == "open"]

    def with_proposal(self, proposal: Proposal) -> "Assembly":
        return self._replace(proposals=self.proposals.set(proposal.number, proposal))

    def kudos_of(self, name: str) -> int:
        """Someone who joins again may spell their name with other capitals."""
        return next((amount for known, amount in self.kudos.items() if name_key(known) == name_key(name)), 0)

    def with_kudos(self, name: str, amount: int) -> "Assembly":
        kudos = FrozenMap({known: had for known, had in self.kudos.items() if name_key(known) != name_key(name)})
        return self._replace(kudos=kudos.set(name, amount) if amount else kudos)
