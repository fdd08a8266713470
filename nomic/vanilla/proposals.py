"""Section 0: what a game keeps of its proposals and Kudos, and how it shows them. No Play looks at any of it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from nomic.plugin import FrozenMap, Section, Table, hookimpl, write_moment
from nomic.vanilla.drone import people

VOTES = ("FOR", "AGAINST", "PASS")


class Proposal(NamedTuple):
    """`text` is all that followed the title: the `changes` and the `comment`.

    Voting `closes` at a time, if the record had one. That `is_unchecked` if the time was not the proposal's own.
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

    @property
    def is_emergency(self) -> bool:
        return self.number.startswith("E")

    def __str__(self) -> str:
        return f"{'Emergency ' * self.is_emergency}Proposal {self.number}"


class Proposals(NamedTuple):
    by_number: FrozenMap[str, Proposal] = FrozenMap()


class Kudos(NamedTuple):
    amount: int = 0


def proposals(table: Table) -> FrozenMap[str, Proposal]:
    return table.get(Proposals).by_number


def open_proposals(table: Table) -> list[Proposal]:
    return [proposal for proposal in proposals(table).values() if proposal.status == "open"]


def keep(table: Table, proposal: Proposal) -> None:
    table.put(Proposals(proposals(table).set(proposal.number, proposal)))


def voters(table: Table) -> list[str]:
    return [name for name in people(table) if table.players[name].active]


def _row(proposal: Proposal) -> tuple[str, ...]:
    votes = ", ".join(f"{name} {vote}" for name, vote in proposal.votes.items())
    closes = write_moment(proposal.closes) if proposal.closes else "not timed"
    return proposal.number, f'"{proposal.title}"', proposal.author, votes or "none", closes


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [_row(proposal) for proposal in open_proposals(table)]
    yield Section("Open Proposals", rows, ("No.", "Title", "Author", "Votes", "Closes"))
    kudos = {name: table.players[name].get(Kudos).amount for name in people(table)}
    if proposals(table) or any(kudos.values()):
        yield Section("Kudos", [(name, str(amount)) for name, amount in kudos.items()], ("Player", "Kudos"))


@hookimpl
def position(table: Table) -> Iterator[str]:
    for number, proposal in proposals(table).items():
        yield f'@set proposal {number} {proposal.status} by {proposal.author} "{proposal.title}": {proposal.text}'
        if proposal.closes:
            yield f"@set proposal {number} closes {write_moment(proposal.closes)}{' unchecked' * proposal.is_unchecked}"
        for name, vote in proposal.votes.items():
            yield f"@set proposal {number} vote {name} {vote}"
    for name, player in table.players.items():
        if amount := player.get(Kudos).amount:
            yield f"@set kudos {amount} for {name}"


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    for name, player in table.players.items():
        data["players"][name]["kudos"] = player.get(Kudos).amount
    data["proposals"] = {
        number: {
            "title": proposal.title,
            "author": proposal.author,
            "votes": dict(proposal.votes),
            "status": proposal.status,
            "changes": list(proposal.changes),
            "comment": proposal.comment,
            "closes": proposal.closes and write_moment(proposal.closes),
        }
        for number, proposal in proposals(table).items()
    }
