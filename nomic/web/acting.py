"""The routes by which a seat changes its game."""

import re
from hashlib import sha256
from secrets import token_hex

from flask import Blueprint, abort, g, request, url_for

from nomic.game.authors import label_of
from nomic.model.verdict import unreadable
from nomic.views.addresses import public_refusal
from nomic.web.record_folder import Hosted
from nomic.web.rematch import rematch_of
from nomic.web.seat import Answer, check_seated, hosted_game, seat_writer, sent_json, sent_play, sent_text
from nomic.web.server import the_server

routes = Blueprint("acting", __name__)

_CHANGED = "The game has changed since you last saw it. Look again, and confirm."


def _check_unchanged(hosted: Hosted) -> None:
    if sent_text("version").partition("-")[0] != hosted.version:
        abort(409, _CHANGED)


def _mark() -> str:
    """What stands for this request's `id` in the record. It is empty if there is no `id`."""
    sent = (request.path.rpartition("/")[2], g.player, sent_text("id"))
    return sha256(ascii(sent).encode()).hexdigest()[:20] if sent_text("id") else ""


def _landed(hosted: Hosted, mark: str) -> re.Match[str] | None:
    """The `@message` of a request that has been taken already. A Play's ends with the number of its Turn."""
    return re.search(rf"@message {mark}(?:turn(?P<turn>[0-9]+))?", hosted.text) if mark else None


@routes.post("/post")
def post() -> Answer:
    mark = _mark()
    with the_server().changing(g.name) as (hosted, door):
        if landed := _landed(hosted, mark):
            return {"posted": int(landed["turn"] or 0)}
        _check_unchanged(hosted)
        check_seated(hosted)
        verdict = door.submit(sent_play(door), seat_writer()).verdict
        if verdict and mark:
            door.mark(f"{mark}turn{verdict.number}")
    if not verdict:
        raise verdict.refusal()
    return {"posted": verdict.number}


@routes.post("/say")
def say() -> Answer:
    mark = _mark() or token_hex(10)
    with the_server().changing(g.name) as (hosted, door):
        if not _landed(hosted, mark):
            check_seated(hosted)
            door.remark(sent_text("text"), label_of(door.position, g.player), mark)
    return {}


@routes.post("/again")
def again() -> Answer:
    sent_json()
    server = the_server()
    name = rematch_of(server, g.name)
    if g.home:
        return {"link": url_for("member_seat.page", secret=server.links.members[g.player], name=name)}
    seat = server.links.seats(name).get(g.player)
    if not seat or not seat.secret:
        raise unreadable("You have no seat in the next game.", "Ask the Speaker for one.")
    return {"link": url_for("seat.page", secret=seat.secret)}


def _submit(text: str, is_guarded: bool = False) -> Answer:
    """Whatever is then due is done too, whether or not this is taken. With an `id`, it is taken only once."""
    server, mark = the_server(), _mark()
    with server.changing(g.name) as (hosted, door):
        if _landed(hosted, mark):
            return {}
        if is_guarded:
            _check_unchanged(hosted)
        check_seated(hosted)
        verdict = door.submit(text, seat_writer()).verdict
        if verdict and mark:
            door.mark(mark)
        door.tend(server.links.bots(g.name))
    if not verdict:
        raise verdict.refusal()
    return {}


@routes.post("/timeout")
def timeout() -> Answer:
    _check_unchanged(hosted := hosted_game())
    if (slow := hosted.sound().to_play) in (None, g.player):
        raise unreadable("There is nobody to time out.")
    return _submit(f"{slow} : Timeout", is_guarded=True)


@routes.post("/resign", defaults={"directive": "resign"})
@routes.post("/inactive", defaults={"directive": "inactive"})
@routes.post("/active", defaults={"directive": "active"})
def presence(directive: str) -> Answer:
    return _submit(f"@{directive} {g.player}", is_guarded=True)


@routes.post("/buzz")
def buzz() -> Answer:
    if not re.fullmatch("[0-9]{1,9}", number := sent_text("turn")):
        abort(400, "A Buzz names a Turn by its number.")
    with the_server().changing(g.name) as (hosted, door):
        # Only a refused Play can be Buzzed past. Any other fault may quote an address, and is for the Speaker to see.
        if hosted.fault is None or not hosted.fault.number:
            check_seated(hosted)
        verdict = door.submit(f"@buzz {g.player} {number}: {sent_text('reason')}", seat_writer()).verdict
    if not verdict:
        raise (verdict if hosted.fault is None else public_refusal(verdict)).refusal()
    return {}
