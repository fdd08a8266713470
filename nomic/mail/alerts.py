"""What people should have heard, worked out from how things stand, and so however they came about."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import NamedTuple

from nomic.assembly.proposals import Proposal
from nomic.game.game import Game
from nomic.game.loading import replay
from nomic.game.open_proposals import meanings
from nomic.game.record_file import read_record
from nomic.mail.questions import in_lines
from nomic.model.clock import write_moment
from nomic.notation.dates import read_moment
from nomic.notation.records import Record, directive_entry
from nomic.speaker.admitting import assembly_of
from nomic.speaker.news import Receipt

NEARLY_OUT = timedelta(hours=12)
# How the keys of the Alerts of proposals start.
OF_PROPOSALS = ("proposal ", "result ")
_RECENT = timedelta(days=3)


class Alert(NamedTuple):
    """Something to be told once. Its `words` are worked out only if it is sent.

    One of a Turn is for its `player`, in the game in `file`. Any other is for everyone, unless it `is_for_speaker`.
    """

    key: str
    subject: str
    words: Callable[[], str]
    player: str = ""
    file: str = ""
    is_for_speaker: bool = False


def of_turn(file: str, played: int, player: str | None, deadline: datetime | None, now: datetime) -> Iterator[Alert]:
    """`file` is empty for a lone game."""
    if not player:
        return
    turn = f"{played + 1} {player} {file}"
    if deadline and deadline - now <= NEARLY_OUT:
        subject = "your time is nearly out" if now < deadline else "your time has run out"
        yield Alert(f"late {turn}", subject, lambda: f"{player}, {subject}.\n", player, file)
    yield Alert(f"turn {turn}", "it is your Turn", lambda: f"{player}, it is your Turn.\n", player, file)


def of_game(game: Game, now: datetime, file: str = "") -> Iterator[Alert]:
    if buzz := game.so_far.buzz:
        words = partial(
            in_lines, buzz.waiting(), 'Reply with "ruling legal" or "ruling illegal", on a line of its own.'
        )
        yield Alert(f"buzz {game.so_far.played} {file}", "a Buzz awaits your ruling", words, "", file, True)
    elif not game.is_over:
        yield from of_turn(file, game.so_far.played, game.to_play, game.deadline, now)
    else:
        yield from of_ending(file, game.so_far.played, game.addresses)


def of_ending(file: str, played: int, players: Iterable[str]) -> Iterator[Alert]:
    for player in players:
        yield Alert(f"over {played} {player} {file}", "the game is over", lambda: "The game is over.\n", player, file)


def ended_lately(path: Path, now: datetime) -> bool:
    return now.timestamp() - path.stat().st_mtime <= _RECENT.total_seconds()


def buzzed(path: Path) -> Game | None:
    """The game in a file, if a Buzz is waiting in it. Most records are spared the replay."""
    text = read_record(path).text
    if text.lower().rfind("@buzz") <= text.lower().rfind("\n@ruling"):
        return None
    game = replay(text, path.parent, keep_going=True).game
    return game if game and game.so_far.buzz else None


def of_applicant(name: str, address: str) -> Alert:
    words = partial(
        in_lines,
        f"{name} asks to join the Lounge, from {address}. The request waits for the Speaker.",
        f'The Speaker can reply with "admit {name}" or "decline {name}", on a line of its own.',
    )
    return Alert(f"join {address} {name}", "a request to join", words, is_for_speaker=True)


def told_by(news: Sequence[Receipt], game: Game) -> list[str]:
    """The keys of the Alerts of proposals that this news makes needless."""
    authors = {each.player for each in news if each.kind in ("propose", "emergency", "revise")}
    closings = [each.verdict.text for each in news if each.kind in ("count", "withdraw")]
    numbers = {word for text in closings for word in directive_entry(text).value.upper().split()}
    proposals = assembly_of(game).proposals.values()
    keys = [_result_key(each) for each in proposals if each.number in numbers]
    return keys + [_open_key(each) for each in proposals if each.status == "open" and each.author in authors]


def of_proposals(game: Game) -> Iterator[Alert]:
    for proposal in assembly_of(game).proposals.values():
        if proposal.status != "open":
            yield Alert(_result_key(proposal), f"{proposal} {_fate(proposal)}", partial(_result, proposal))
        elif not game.is_over:
            yield Alert(_open_key(proposal), f"{proposal} is open for votes", partial(_invitation, game, proposal))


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


def _open_key(proposal: Proposal) -> str:
    wording = hashlib.sha256(ascii((proposal.title, proposal.text)).encode()).hexdigest()[:12]
    return f"proposal {proposal.number} {wording}"


def _result_key(proposal: Proposal) -> str:
    return f"result {proposal.number} {proposal.status}"


def _fate(proposal: Proposal) -> str:
    return "was withdrawn" if proposal.status == "withdrawn" else f"has {proposal.status}"


def _result(proposal: Proposal) -> str:
    votes = ", ".join(f"{name} {vote}" for name, vote in proposal.votes.items()) or "none"
    lines = [f'{proposal}, "{proposal.title}", {_fate(proposal)}.', f"Votes: {votes}."]
    if proposal.status == "passed":
        lines += [
            f"{proposal.author} wrote: {proposal.text}",
            "It holds from the next Turn.",
        ]
    return in_lines(*lines)


def _invitation(game: Game, proposal: Proposal) -> str:
    lines = [f'{proposal}, "{proposal.title}", is open for votes.', f"{proposal.author} wrote: {proposal.text}"]
    lines += meanings(game).get(proposal.number, ())
    if proposal.closes:
        lines.append(f"Voting closes at {write_moment(proposal.closes)}.")
    lines.append(f'To vote, reply with "{proposal.number}: FOR", or AGAINST or PASS, on a line of its own.')
    return in_lines(*lines)
