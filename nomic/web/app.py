"""The Flask application: its routes, and how whatever goes wrong is said."""

import logging
from collections.abc import Collection
from hashlib import sha256

from flask import Flask, Response, abort, jsonify, make_response, request
from werkzeug.exceptions import HTTPException

from nomic import Refusal
from nomic.game.ways import NoWay
from nomic.records.so_far import refused
from nomic.storage.files import StorageFailure
from nomic.web import seat, speaker
from nomic.web.guards import LOOPBACK, guard
from nomic.web.house import House
from nomic.web.rendering import card, render, source

_TYPES = {"js": "text/javascript", "css": "text/css"}
_NO_LINK = "There is nothing at this link. If it once worked, it has been replaced: ask the Speaker for yours."
_log = logging.getLogger(__name__)


def create_app(house: House, hosts: Collection[str] = LOOPBACK) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.extensions["house"] = house
    guard(app, house, hosts)
    app.register_blueprint(seat.routes)
    app.register_blueprint(speaker.routes)
    app.add_url_rule("/static/<name>", "static", _static)
    app.register_error_handler(Exception, _failed)
    return app


def _static(name: str) -> Response:
    type, text = _TYPES.get(name.rpartition(".")[2]), source(name)
    if not type or text is None:
        abort(404)
    response = Response(text, mimetype=type, headers={"Cache-Control": "no-cache"})
    response.set_etag(sha256(text.encode()).hexdigest()[:16])
    response.make_conditional(request)
    return response


def _said(message: str, status: int) -> Response:
    wants_page = request.accept_mimetypes.best == "text/html"
    return make_response(
        render("message.html.jinja", message=message) if wants_page else jsonify(message=message), status
    )


def _failed(error: Exception) -> Response:
    """Nothing is logged with its path, since a path holds a secret."""
    if isinstance(error, HTTPException):
        response = _said(_NO_LINK if error.code == 404 else error.description or error.name, error.code or 500)
        response.headers.extend(header for header in error.get_headers() if header[0] in ("Retry-After", "Allow"))
        return response
    if isinstance(error, StorageFailure):
        _log.error("%s", error)
        return _said("That could not be saved just now, and nothing has changed. Try again.", 503)
    if isinstance(error, Refusal):
        if request.accept_mimetypes.best == "text/html":
            return _said(str(error), 422)
        verdict = refused(error)
        # A browser logs every 4xx as an error, and to the table's page a refusal is an ordinary answer.
        status = 200 if request.headers.get("Prefer") == "refusal=200" else 422
        said = {"legal": False, "card": card(verdict), "message": str(error), "remedy": verdict.remedy}
        return make_response(jsonify(said | {"plan": error.plan} if isinstance(error, NoWay) else said), status)
    _log.error("In %s, a fault in the referee itself: %a", request.endpoint, error)
    return _said("There is a fault in the referee itself. The Speaker can see more of it.", 500)
