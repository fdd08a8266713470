"""A served Lounge: what its pages show, and what is done from them."""

from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256
from typing import Any, NamedTuple

from flask import request

from nomic import Game
from nomic.assembly.pause import Pause
from nomic.assembly.proposals import Proposal
from nomic.crescent.lounge import LoungeReferee
from nomic.game.open_proposals import meanings
from nomic.game.record_file import read_record
from nomic.game.rulebook import installed_variants
from nomic.lounge.folder import FILE
from nomic.lounge.starting import start_game
from nomic.model.names import fold_space
from nomic.model.verdict import unreadable
from nomic.notation.records import Record
from nomic.speaker.admitting import assembly_of, check_no_secret
from nomic.speaker.writers import Writer
from nomic.web.record_folder import Hosted
from nomic.web.server import Server


class OpenProposal(NamedTuple):
    """`meaning` is the referee's restatement. `change` is the author's text without its comment."""

    proposal: Proposal
    meaning: Sequence[str]
    change: str
    digest: str


def business(hosted: Hosted) -> dict[str, Any]:
    """The proposals, the past votes and the rules that the group has made, for a template."""
    if "business" not in hosted.shown:
        game = hosted.sound()
        proposals = assembly_of(game).proposals
        hosted.shown["business"] = {
            "proposals": [_open(proposals[number], meaning) for number, meaning in meanings(game).items()],
            "past": [proposal for proposal in reversed(list(proposals.values())) if proposal.status != "open"],
            "rules": _rules_made(game),
        }
    shown: dict[str, Any] = hosted.shown["business"]
    return shown


def _open(proposal: Proposal, meaning: Sequence[str]) -> OpenProposal:
    change = proposal.text.rpartition("{")[0].rstrip() if proposal.comment else proposal.text
    return OpenProposal(proposal, meaning, change, _digest(proposal))


def _digest(proposal: Proposal) -> str:
    return sha256(f"{proposal.title}: {proposal.text}".encode(errors="replace")).hexdigest()[:16]


def meaning_of_latest(game: Game) -> tuple[str, ...]:
    return list(meanings(game).values())[-1]


def _rules_made(game: Game) -> list[str]:
    referee = game.so_far.referee
    return list(referee.our_rules(game.state)) if isinstance(referee, LoungeReferee) else []


def is_paused(game: Game) -> bool:
    pause: Pause = game.state.get(Pause)
    return pause.is_on


def away_until(game: Game, member: str, now: datetime) -> datetime | None:
    referee = game.so_far.referee
    until = referee.away(game.state).get(member) if isinstance(referee, LoungeReferee) else None
    return until if until and until > now else None


def began_in(server: Server, file: str, member: str) -> bool:
    """Whether they were seated at a game's start, though they may have resigned from it since. It needs no replay."""
    entries = Record(read_record(server.records.folder / file).text).entries()
    seating = next((entry.value for entry in entries if entry.name == "players"), "")
    return member in (each.partition("(")[0].strip() for each in seating.split(","))


def variants_on_offer() -> list[dict[str, Any]]:
    """Those that work, and are not another game altogether."""
    return [each for each in installed_variants() if "*" not in each["conflicts"] and not each["fault"]]


def direct(server: Server, directive: str, writer: Writer, seen: tuple[str, str] | None = None) -> None:
    """Give the Lounge a directive. Whatever is then due is done too, whether or not this is taken.

    `seen` is a proposal's number and its digest as the page showed it, so that nobody votes on words they never saw.
    """
    with server.changing(FILE) as (_, door):
        if seen and (proposal := assembly_of(door.position).proposals.get(seen[0])) and _digest(proposal) != seen[1]:
            raise unreadable(f"{proposal} has been revised since that page was shown.", "Read it, and vote again.")
        verdict = door.submit(directive, writer).verdict
        door.tend()
    server.end_links_of_leavers()
    if not verdict:
        raise verdict.refusal()


def start_from_form(server: Server) -> str:
    """Start the game that the request's form asks for, and give its file name."""
    title, players = fold_space(request.form.get("title", "")), request.form.getlist("player")
    if not players:
        raise unreadable("Nobody is seated.", "Tick each member who is to play.")
    check_no_secret(" ".join([title, *players]), server.links.secrets())
    variants, map = request.form.getlist("variant"), request.form.get("map", "")
    return start_game(server.records.folder, "", players, variants, title=title, moment=server.clock(), map=map).file
