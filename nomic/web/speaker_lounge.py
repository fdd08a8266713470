"""The forms by which the Speaker runs a Lounge: its members, their links, and decrees."""

from collections.abc import Callable

from flask import Blueprint, abort, request, url_for
from flask.typing import ResponseReturnValue

from nomic.model.names import fold_space, quoted
from nomic.model.verdict import unreadable
from nomic.notation.records import directive_entry
from nomic.speaker.writers import SPEAKER
from nomic.web import lounge
from nomic.web.server import the_server
from nomic.web.speaker_games import at_desk

routes = Blueprint("lounge", __name__)


@routes.post("/members/link")
def give_link() -> ResponseReturnValue:
    def give() -> None:
        if (member := request.form.get("member", "")) not in the_server().members():
            raise unreadable(f"{quoted(member)} is not a member.")
        the_server().links.give([member])

    return _in_lounge("members", "link", give)


@routes.post("/members/links")
def give_links() -> ResponseReturnValue:
    return _in_lounge("members", "link", lambda: _give_missing_links(the_server().members()))


@routes.post("/members/revoke")
def revoke_link() -> ResponseReturnValue:
    return _in_lounge("members", "revoke", lambda: the_server().links.revoke_member(request.form.get("member", "")))


@routes.post("/members/admit")
def admit() -> ResponseReturnValue:
    def join() -> None:
        server = the_server()
        before = server.members()
        lounge.direct(server, f"@join {fold_space(request.form.get('newcomer', ''))}", SPEAKER)
        _give_missing_links([name for name in server.members() if name not in before])

    return _in_lounge("members", "admit", join)


@routes.post("/decree")
def decree() -> ResponseReturnValue:
    def submit() -> None:
        lounge.direct(the_server(), directive_entry(request.form.get("directive", "")).text, SPEAKER)

    return _in_lounge("decree", "directive", submit)


def _give_missing_links(members: list[str]) -> None:
    links = the_server().links
    links.give([name for name in members if name not in links.members])


def _in_lounge(form: str, done: str, change: Callable[[], None]) -> ResponseReturnValue:
    def act() -> str:
        change()
        return url_for("speaker.games.page", done=done)

    if not the_server().records.is_lounge:
        abort(404)
    return at_desk(form, act)
