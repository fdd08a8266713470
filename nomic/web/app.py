"""The Flask application: its routes, and how whatever goes wrong is said."""

import logging
from collections.abc import Collection
from contextlib import suppress

from flask import Flask, Response, abort, jsonify, make_response, request, send_from_directory
from werkzeug.exceptions import HTTPException, NotFound

from nomic import Refusal
from nomic.game.way_or_plan import NoWay
from nomic.records.game_so_far import refused
from nomic.storage.files import StorageFailure
from nomic.web import acting, analysing, member, proposing, seat, speaker
from nomic.web.guards import LOOPBACK, guard
from nomic.web.rendering import FOLDERS, card, render
from nomic.web.server import Server

_TYPES = {"js": "text/javascript", "css": "text/css"}
_NO_LINK = "There is nothing at this link. If it once worked, it has been replaced: ask the Speaker for yours."
_log = logging.getLogger(__name__)

# So they lie under each link to a seat, and admit only whom it admits.
seat.routes.register_blueprint(acting.routes)
seat.routes.register_blueprint(proposing.routes)
seat.routes.register_blueprint(analysing.routes)


def create_app(server: Server, hosts: Collection[str] = LOOPBACK) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["server"] = server
    guard(app, server, hosts)
    app.register_blueprint(seat.routes)
    app.register_blueprint(seat.routes, name="member_seat", url_prefix="/member/<secret>/games/<name>")
    app.register_blueprint(member.routes)
    app.register_blueprint(speaker.routes)
    app.add_url_rule("/static/<name>", "static", _static)
    app.register_error_handler(Exception, _failed)
    return app


def _static(name: str) -> Response:
    """The type is given because Windows may guess it wrongly, and a browser would then not run the script."""
    mimetype = _TYPES.get(name.rpartition(".")[2])
    for folder in FOLDERS:
        with suppress(NotFound):
            if mimetype:
                return send_from_directory(folder, name, mimetype=mimetype)
    abort(404)


def _wants_page() -> bool:
    return request.accept_mimetypes.best_match(["application/json", "text/html"]) == "text/html"


def _said(message: str, status: int) -> Response:
    body = render("message.html.jinja", message=message) if _wants_page() else jsonify(message=message)
    return make_response(body, status)


def _failed(error: Exception) -> Response:
    if isinstance(error, HTTPException):
        response = _said(_NO_LINK if error.code == 404 else error.description or error.name, error.code or 500)
        response.headers.extend(header for header in error.get_headers() if header[0] in ("Retry-After", "Allow"))
        return response
    if isinstance(error, StorageFailure | OSError):
        _log.error("%s", error)
        return _said("That could not be done just now, and nothing has changed. Try again.", 503)
    if isinstance(error, Refusal):
        if _wants_page():
            return _said(str(error), 422)
        verdict = refused(error)
        # A browser logs every 4xx as an error, and to the table's page a refusal is an ordinary answer.
        status = 200 if request.headers.get("Prefer") == "refusal=200" else 422
        said = {"legal": False, "card": card(verdict), "message": str(error), "remedy": verdict.remedy}
        return make_response(jsonify(said | {"plan": error.plan} if isinstance(error, NoWay) else said), status)
    _log.error("In %s, a fault in the referee itself: %a", request.endpoint, error)
    return _said("There is a fault in the referee itself. The Speaker can see more of it.", 500)
