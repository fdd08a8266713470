"""The Speaker's page for one game: its seats, changes to its record, and downloads."""

import re
from collections.abc import Callable
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

import nomic
from nomic.game.page import replay_page
from nomic.lounge.folder import FILE
from nomic.model.names import fold_space, quoted
from nomic.model.state import State
from nomic.model.verdict import Refusal, Verdict, unreadable
from nomic.notation.records import directive_entry
from nomic.records.game_so_far import refused
from nomic.speaker.door import Door
from nomic.speaker.writers import SPEAKER
from nomic.views.page import step_name
from nomic.web import lounge, seating
from nomic.web.forms import Refused
from nomic.web.record_folder import Hosted
from nomic.web.rendering import render
from nomic.web.server import the_server
from nomic.web.speaker_pages import common_values, version_of, whole_link
from nomic.web.summary import summary

routes = Blueprint("game", __name__)

_CONSENT = "@agreed"


@routes.get("/games/<name>/")
def page(name: str) -> ResponseReturnValue:
    if request.args.get("since") == version_of([name]):
        return "", 204
    return _game_page(name)


@routes.post("/games/<name>/seat")
def seat(name: str) -> ResponseReturnValue:
    def change() -> None:
        player, bot = request.form.get("player", ""), request.form.get("bot", "")
        if player not in _seats(the_server().records.open(name)):
            raise unreadable(f"This game has no seat for {quoted(player)}.")
        seating.check_bot(bot)
        the_server().links.seat(name, player, bot)

    return _answer(name, "seat", change)


@routes.post("/games/<name>/revoke")
def revoke(name: str) -> ResponseReturnValue:
    return _answer(name, "revoke", lambda: the_server().links.revoke(name, request.form.get("player", "")))


@routes.post("/games/<name>/watch")
def watch(name: str) -> ResponseReturnValue:
    return _answer(name, "watch", lambda: the_server().links.renew_watch(name))


@routes.post("/games/<name>/undo")
def undo(name: str) -> ResponseReturnValue:
    server = the_server()

    def take_back(door: Door) -> None:
        undone = door.undo(server.links.bots(name), is_tended=True)
        server.last_undone[name] = [fold_space(each.entry.text) for each in reversed(undone)]

    return _edit(name, "undo", take_back)


@routes.post("/games/<name>/directive")
def directive(name: str) -> ResponseReturnValue:
    return _direct(name, "directive", request.form.get("directive", ""))


@routes.post("/games/<name>/ruling")
def ruling(name: str) -> ResponseReturnValue:
    return _direct(name, "ruling", f"@ruling {request.form.get('ruling', '')}")


@routes.get("/games/<name>/download/<any(record, gsd, replay):kind>")
def download(name: str, kind: str) -> ResponseReturnValue:
    hosted = the_server().records.open(name)
    try:
        text, ending, media = _document(hosted, kind)
    except Refusal as refusal:
        return _game_page(name, Refused("download", refused(refusal))), 422
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", name.removesuffix(".mn"))[:80].strip("-") or "game"
    disposition = f'attachment; filename="{stem}{ending}"'
    return text, {"Content-Type": f"{media}; charset=utf-8", "Content-Disposition": disposition}


def _document(hosted: Hosted, kind: str) -> tuple[str, str, str]:
    """The text, the end of its file's name, and its media type."""
    if hosted.fault is not None and not hosted.text:
        raise hosted.fault.refusal()
    if kind == "record":
        return hosted.text, ".mn", "text/plain"
    if kind == "replay":
        return replay_page(nomic.replay(hosted.text, the_server().records.folder), hosted.name), ".html", "text/html"
    if hosted.fault is not None or not hosted.game:
        raise unreadable("A stopped record has no GSD.", "Mend it first.")
    return hosted.game.gsd(), "-gsd.txt", "text/plain"


def _direct(name: str, form: str, typed: str) -> ResponseReturnValue:
    def submit(door: Door) -> None:
        entry = directive_entry(typed)
        if entry.name == "join" and _takes_consent(door):
            # Tried first, so that a join that is refused leaves no consent behind.
            _submit_all(door.trial(), _CONSENT, entry.text)
            _submit_all(door, _CONSENT, entry.text)
        else:
            _submit_all(door, entry.text)

    return _edit(name, form, submit)


def _takes_consent(door: Door) -> bool:
    """Whether this game's rules have a record of the Players' consent to a join."""
    return door.fault is None and door.trial().submit(_CONSENT, SPEAKER).is_taken


def _submit_all(door: Door, *directives: str) -> None:
    for text in directives:
        if not (verdict := door.submit(text, SPEAKER).verdict):
            raise verdict.refusal()


def _edit(name: str, form: str, edit: Callable[[Door], None]) -> ResponseReturnValue:
    """Change the record, unless it has changed since the page was shown. So a double tap acts once."""

    def guarded() -> None:
        with the_server().changing(name) as (hosted, door):
            if request.form.get("version") != hosted.version:
                raise _Stale
            edit(door)

    try:
        return _answer(name, form, guarded)
    except _Stale:
        hint = "This page is now up to date. Look it over, and try again if you still mean to."
        stale = unreadable("The game has changed since that page was shown, perhaps by your own first tap.", hint)
        return _game_page(name, Refused(form, refused(stale))), 409


class _Stale(Exception):
    """A form was filled in for an earlier position."""


def _answer(name: str, form: str, change: Callable[[], object]) -> ResponseReturnValue:
    try:
        change()
    except Refusal as refusal:
        return _game_page(name, Refused(form, refused(refusal))), 422
    return redirect(url_for("speaker.game.page", name=name, done=form), 303)


def _seats(hosted: Hosted) -> list[str]:
    return seating.seats_in(hosted.game) if hosted.game else []


def _game_page(name: str, refusal: Refused | None = None) -> str:
    server = the_server()
    shown_version = version_of([name])
    hosted = server.records.open(name)
    players = _seats(hosted)
    links = server.links.of_game(name, players)
    sides = seating.sides(hosted.game) if hosted.game else {}
    seats = [
        {
            "player": player,
            "members": sides[player],
            "bot": links.seats[player].bot,
            "url": whole_link("seat.page", secret=links.seats[player].secret),
        }
        for player in players
    ]
    played, steps = hosted.game, hosted.steps
    if hosted.fault is not None:
        # A Buzz, and the last things done, lie beyond the fault.
        replayed = nomic.replay(hosted.text, server.records.folder, keep_going=True)
        played, steps = replayed.game, replayed.steps
    buzz = played.so_far.buzz if played else None
    done = [step for step in steps if step.kind in ("play", "directive")]
    return render(
        "speaker_game.html.jinja",
        game=summary(hosted),
        version=hosted.version,
        shown_version=shown_version,
        needs_consent=hosted.fault is None and _takes_consent(server.door(hosted)),
        **_business(name),
        seats=seats,
        departed=[player for player, seat in links.seats.items() if seat.secret and player not in players],
        watch=whole_link("seat.page", secret=links.watch),
        buzz=buzz,
        buzzed=next((_as_read(step.verdict) for step in done if buzz and step.verdict.number == buzz.turn), None),
        latest=[(step_name(step.kind, step.verdict), _as_read(step.verdict)) for step in done[-3:]],
        undone=server.last_undone.get(name, []) if request.args.get("done") == "undo" else [],
        **common_values(refusal),
    )


def _business(name: str) -> dict[str, Any]:
    """The proposals that bear on a game, which are its Lounge's if it has one."""
    records = the_server().records
    hosted = records.open(FILE if records.is_in_lounge(name) else name)
    if hosted.fault is None and hosted.game and isinstance(hosted.game.state, State):
        return lounge.business(hosted)
    return {"proposals": [], "past": []}


def _as_read(verdict: Verdict) -> str:
    return verdict.reading or fold_space(verdict.text)
