"""The routes by which a seat changes its game."""

import re

from flask import Blueprint, abort, g

from nomic.assembly.wording import read_wording
from nomic.model.verdict import unreadable
from nomic.notation.records import directive_entry
from nomic.views.addresses import public_refusal
from nomic.web.forms import in_braces, worded
from nomic.web.record_folder import Hosted
from nomic.web.rendering import card
from nomic.web.seat import Answer, _assembly, _check_seated, _hosted, _play, _sent, _text, _trial, _writer
from nomic.web.server import the_server

routes = Blueprint("acting", __name__)

_CHANGED = "The game has changed since you last saw it. Look again, and confirm."


def _check_unchanged(hosted: Hosted) -> None:
    if _text("version").partition("-")[0] != hosted.version:
        abort(409, _CHANGED)


@routes.post("/post")
def post() -> Answer:
    server, seat, sent = the_server(), (g.name, g.player), (_text("version"), f"{_text('text')}\n{_text('note')}")
    with server.changing(g.name) as (hosted, door):
        last = server.last_posts.get(seat)
        is_repeat = last and last[:2] == sent and sent[0].partition("-")[0] != hosted.version
        if last and is_repeat and hosted.game and any((t.number, t.text) == last[2:] for t in hosted.game.turns[-100:]):
            return {"posted": last[2]}
        _check_unchanged(hosted)
        _check_seated(hosted)
        if verdict := door.submit(_play(door), _writer()).verdict:
            server.last_posts[seat] = (*sent, verdict.number, verdict.text)
    if not verdict:
        raise verdict.refusal()
    return {"posted": verdict.number}


def _submit(text: str, is_guarded: bool = False) -> Answer:
    """Whatever is then due is done too, whether or not this is taken."""
    server = the_server()
    with server.changing(g.name) as (hosted, door):
        if is_guarded:
            _check_unchanged(hosted)
        _check_seated(hosted)
        verdict = door.submit(text, _writer()).verdict
        door.tend(server.links.bots(g.name))
    if not verdict:
        raise verdict.refusal()
    return {}


@routes.post("/timeout")
def timeout() -> Answer:
    _check_unchanged(hosted := _hosted())
    if (slow := hosted.sound().to_play) in (None, g.player):
        raise unreadable("There is nobody to time out.")
    return _submit(f"{slow} : Timeout", is_guarded=True)


@routes.post("/resign", defaults={"directive": "resign"})
@routes.post("/inactive", defaults={"directive": "inactive"})
@routes.post("/active", defaults={"directive": "active"})
def presence(directive: str) -> Answer:
    return _submit(f"@{directive} {g.player}", is_guarded=True)


@routes.post("/vote")
def vote() -> Answer:
    number, choice = _text("proposal").upper(), _text("vote").upper()
    if not re.fullmatch("E?[0-9]{1,9}", number) or choice not in ("FOR", "AGAINST", "PASS"):
        abort(400, "A vote is FOR, AGAINST or PASS, on a proposal's number.")
    return _submit(f"@vote {number} {g.player} {choice}")


@routes.post("/propose")
def propose() -> Answer:
    word = "emergency" if _sent().get("emergency") is True else "propose"
    directive = f"@{word} {g.player} {worded(_text('title'), _text('change'), _text('comment'))}"
    if _sent().get("confirm") is True:
        return _submit(directive)
    verdict = _trial(hosted := _assembly()).submit(directive, _writer()).verdict
    mended = _as_form(verdict.remedy) if verdict.remedy else None
    return {"legal": bool(verdict), "card": card(verdict, hosted.game), "mended": mended}


def _as_form(directive: str) -> dict[str, str]:
    """A proposal's change and comment, as the page's form holds them."""
    wording = read_wording(directive_entry(directive))
    change = wording.text.removesuffix(in_braces(wording.comment)).rstrip()
    return {"change": change, "comment": wording.comment if change != wording.text else ""}


@routes.post("/buzz")
def buzz() -> Answer:
    if not re.fullmatch("[0-9]{1,9}", number := _text("turn")):
        abort(400, "A Buzz names a Turn by its number.")
    with the_server().changing(g.name) as (hosted, door):
        # Only a refused Play can be Buzzed past. Any other fault may quote an address, and is for the Speaker to see.
        if hosted.fault is None or not hosted.fault.number:
            _check_seated(hosted)
        verdict = door.submit(f"@buzz {g.player} {number}: {_text('reason')}", _writer()).verdict
    if not verdict:
        raise (verdict if hosted.fault is None else public_refusal(verdict)).refusal()
    return {}
