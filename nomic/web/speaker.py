"""The Speaker's link. Its pages have plain forms, each answered by a redirect or by its page again with the refusal."""

from flask import Blueprint, abort, request

from nomic.web import speaker_game, speaker_games, speaker_lounge
from nomic.web.server import the_server

routes = Blueprint("speaker", __name__, url_prefix="/speaker/<secret>")
routes.register_blueprint(speaker_games.routes)
routes.register_blueprint(speaker_lounge.routes)
routes.register_blueprint(speaker_game.routes)


@routes.before_request
def _admit() -> None:
    server, values = the_server(), request.view_args or {}
    if not server.links.is_speaker(values.pop("secret", "")):
        abort(404)
    if "name" in values:
        if not server.records.is_game(values["name"]):
            abort(404)
        # Opening the record ends the links of any earlier game that had its file name.
        server.records.open(values["name"])


@routes.url_defaults
def _with_secret(_endpoint: str, values: dict[str, str]) -> None:
    values["secret"] = the_server().links.speaker
