"""What people should have heard, worked out from how things stand, and so however they came about."""

import hashlib
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from nomic.assembly.proposals import Proposal
from nomic.game.game import Game
from nomic.game.open_proposals import meanings
from nomic.mail.questions import as_text
from nomic.model.clock import write_moment
from nomic.notation.dates import read_moment
from nomic.notation.records import Record
from nomic.speaker.admitting import assembly_of

NEARLY_OUT = timedelta(hours=12)
_RECENT = timedelta(days=3)


class Notice(NamedTuple):
    """Something to be told once. Its `words` are worked out only if it is sent.

    One of a Turn is for its `player`, in the game in `file`. Any other is for everyone.
    """

    key: str
    subject: str
    words: Callable[[], str]
    player: str = ""
    file: str = ""


def of_turn(file: str, played: int, player: str | None, deadline: datetime | None, now: datetime) -> Iterator[Notice]:
    """`file` is empty for a lone game."""
    if not player:
        return
    turn = f"{played + 1} {player} {file}"
    if deadline and deadline - now <= NEARLY_OUT:
        subject = "your time is nearly out" if now < deadline else "your time has run out"
        yield Notice(f"late {turn}", subject, lambda: f"{player}, {subject}.\n", player, file)
    yield Notice(f"turn {turn}", "it is your Turn", lambda: f"{player}, it is your Turn.\n", player, file)


def of_game(game: Game, now: datetime, file: str = "") -> Iterator[Notice]:
    if not game.is_over:
        yield from of_turn(file, game.so_far.played, game.to_play, game.deadline, now)


def of_proposals(game: Game) -> Iterator[Notice]:
    for proposal in assembly_of(game).proposals.values():
        if proposal.status != "open":
            yield Notice(_result_key(proposal), f"{proposal} {_fate(proposal)}", partial(_result, proposal))
        elif not game.is_over:
            wording = hashlib.sha256(ascii((proposal.title, proposal.text)).encode()).hexdigest()[:12]
            key = f"proposal {proposal.number} {wording}"
            yield Notice(key, f"{proposal} is open for votes", partial(_invitation, game, proposal))


def history(game: Game, now: datetime) -> list[str]:
    """The keys of results that are too old to be news to a group which has not been told anything before."""
    recent, posted = set(), ""
    for entry in Record(game.record()).entries():
        if entry.name == "posted":
            posted = entry.value
        elif entry.name in ("count", "withdraw") and posted and now - read_moment(posted) <= _RECENT:
            recent.update(entry.value.upper().split())
    proposals = assembly_of(game).proposals.values()
    return [_result_key(each) for each in proposals if each.status != "open" and each.number not in recent]


def _result_key(proposal: Proposal) -> str:
    return f"result {proposal.number} {proposal.status}"


def _fate(proposal: Proposal) -> str:
    return "was withdrawn" if proposal.status == "withdrawn" else f"has {proposal.status}"


def _result(proposal: Proposal) -> str:
    votes = ", ".join(f"{name} {vote}" for name, vote in proposal.votes.items()) or "none"
    return as_text([[(f'{proposal}, "{proposal.title}", {_fate(proposal)}.', "")], [(f"Votes: {votes}.", "")]])


def _invitation(game: Game, proposal: Proposal) -> str:
    lines = [f'{proposal}, "{proposal.title}", is open for votes.', f"{proposal.author} wrote: {proposal.text}"]
    lines += meanings(game).get(proposal.number, ())
    if proposal.closes:
        lines.append(f"Voting closes at {write_moment(proposal.closes)}.")
    lines.append(f'To vote, reply with "{proposal.number}: FOR", or AGAINST or PASS, on a line of its own.')
    return as_text([(line, "")] for line in lines)
