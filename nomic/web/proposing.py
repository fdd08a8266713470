"""The routes by which a seat proposes and votes, and learns what came of each vote."""

import re
from typing import Any

from flask import Blueprint, abort, g

from nomic.assembly.proposals import VOTES, Proposal
from nomic.assembly.wording import read_wording
from nomic.model.state import State
from nomic.model.verdict import unreadable
from nomic.notation.records import directive_entry
from nomic.speaker.admitting import assembly_of
from nomic.web.acting import _submit
from nomic.web.forms import in_braces, worded
from nomic.web.record_folder import Hosted
from nomic.web.rendering import card
from nomic.web.seat import Answer, assembly_record, seat_writer, sent_json, sent_text, trial_door

routes = Blueprint("proposing", __name__)

_ENDS = {"passed": "has passed", "failed": "has failed", "withdrawn": "has been withdrawn"}


def _proposals(hosted: Hosted) -> dict[str, Proposal]:
    if not hosted.game or not isinstance(hosted.game.state, State):
        return {}
    return dict(assembly_of(hosted.game).proposals)


def _number() -> str:
    if not re.fullmatch("E?[0-9]{1,9}", number := sent_text("proposal").upper()):
        abort(400, "A proposal is named by its number.")
    return number


@routes.get("/results")
def results() -> Answer:
    """Each proposal that is no longer open, with the latest first."""
    hosted = assembly_record()
    if "results" not in hosted.shown:
        ended = [proposal for proposal in _proposals(hosted).values() if proposal.status != "open"]
        hosted.shown["results"] = [_result(proposal) for proposal in reversed(ended)]
    return {"results": hosted.shown["results"]}


def _result(proposal: Proposal) -> dict[str, Any]:
    return {
        "number": proposal.number,
        "status": proposal.status,
        "news": f'{proposal}, "{proposal.title}", {_ENDS[proposal.status]}.',
        "author": proposal.author,
        "text": proposal.text,
        "votes": dict(proposal.votes),
    }


@routes.post("/vote")
def vote() -> Answer:
    """`revisions` is as the page showed it, so that nobody votes on words that they never saw."""
    number, choice = _number(), sent_text("vote").upper()
    if choice not in VOTES:
        abort(400, "A vote is FOR, AGAINST or PASS.")
    proposal, seen = _proposals(assembly_record()).get(number), sent_text("revisions")
    if proposal and seen and seen != str(proposal.revisions):
        raise unreadable(f"{proposal} has just been revised. Read it, and vote again.")
    return _submit(f"@vote {number} {g.player} {choice}")


@routes.post("/withdraw")
def withdraw() -> Answer:
    return _submit(f"@withdraw {g.player} {_number()}")


@routes.post("/propose")
def propose() -> Answer:
    """With the number of a `proposal`, this revises it. Unless it is to `confirm`, it only checks."""
    if sent_text("proposal"):
        start = f"@revise {g.player} {_number()}"
    elif sent_json().get("emergency") is True:
        start = f"@emergency {g.player}"
    else:
        start = f"@propose {g.player}"
    directive = f"{start} {worded(sent_text('title'), sent_text('change'), sent_text('comment'))}"
    if sent_json().get("confirm") is True:
        return _submit(directive)
    verdict = trial_door(hosted := assembly_record()).submit(directive, seat_writer()).verdict
    mended = _as_form(verdict.remedy) if verdict.remedy else None
    return {"legal": bool(verdict), "card": card(verdict, hosted.game), "mended": mended}


def _as_form(directive: str) -> dict[str, str]:
    """A proposal's change and comment, as the page's form holds them."""
    wording = read_wording(directive_entry(directive))
    change = wording.text.removesuffix(in_braces(wording.comment)).rstrip()
    return {"change": change, "comment": wording.comment if change != wording.text else ""}
