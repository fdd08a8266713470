"""A finished game's replay page, with the notes of `nomic analyse`. It is made once, and away from any request."""

import re
import threading
from base64 import b64encode
from collections.abc import Sequence
from concurrent.futures import Future
from hashlib import sha256

from flask import Blueprint, Response, abort, g, make_response

from nomic import Game, replay
from nomic.bots.analysis import Finding, analyse
from nomic.bots.annotating import annotated
from nomic.game.page import replay_page
from nomic.model.names import listed
from nomic.web.rendering import render
from nomic.web.server import the_server

routes = Blueprint("analysing", __name__)

# A request waits so many seconds for the page, and then gives its thread back and has the browser ask again.
PATIENCE = 1.0
_ONE_AT_A_TIME = threading.Lock()


@routes.get("/analysis")
def analysis() -> Response:
    hosted = the_server().records.open(g.name)
    if hosted.fault is not None or not hosted.game or not hosted.game.is_over:
        abort(404)
    new: Future[str] = Future()
    page = hosted.shown.setdefault("analysis", new)
    if page is new:
        threading.Thread(target=_make, args=(new, hosted.game, g.name.removesuffix(".mn")), daemon=True).start()
    try:
        html = page.result(PATIENCE)
    except TimeoutError:
        waiting = render("message.html.jinja", message="The game is being analysed. This page will show it shortly.")
        return make_response(waiting, 202, {"Refresh": "2"})
    return make_response(html, {"Content-Security-Policy": _policy(html)})


def _make(page: Future[str], game: Game, title: str) -> None:
    folder = game.so_far.folder
    try:
        with _ONE_AT_A_TIME:
            # Only in a replay does each Turn know its line of the record, which is where its notes go.
            replayed = replay(game.record(), folder)
            copy = _with_notes(replayed.game or game, analyse(replayed).findings)
            page.set_result(replay_page(replay(copy, folder), title))
    except Exception as error:
        page.set_exception(error)


def _with_notes(game: Game, findings: Sequence[Finding]) -> str:
    """The page opens at the start of the game, so a Note above the first Play says where to look."""
    turns = [f"Turn {number}" for number in sorted({finding.turn for finding in findings})]
    words = f"The analysis has notes on {listed(turns)}." if turns else "The analysis found no mistake to point out."
    lines = annotated(game, findings).split("\n")
    if game.turns:
        lines.insert(game.turns[0].line - 1, f"\n{{ Note: {words} }}\n")
    return "\n".join(lines)


def _policy(html: str) -> str:
    """A replay page holds its own style and script. Those two are let in by their digests, and nothing else is."""

    def digest(tag: str) -> str:
        inside = re.findall(f"(?s)<{tag}>(.*?)</{tag}>", html)[0]
        return f"'sha256-{b64encode(sha256(inside.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; script-src {digest('script')}; style-src {digest('style')}; img-src data:; "
        "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
    )
