"""The Speaker's desk: the list of games, and starting a game or a Tournament."""

from collections.abc import Callable
from itertools import zip_longest
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from nomic.crescent.results import members_of
from nomic.game.rulebook import installed_variants
from nomic.lounge.folder import FILE
from nomic.lounge.overview import overview
from nomic.model.city import LONDON
from nomic.model.names import fold_space
from nomic.model.verdict import Refusal
from nomic.records.game_so_far import refused
from nomic.speaker.admitting import check_no_secret
from nomic.speaker.starting import started
from nomic.web import lounge, seating, tournaments
from nomic.web.forms import Refused
from nomic.web.rendering import render
from nomic.web.server import the_server
from nomic.web.speaker_pages import common_values, version_of, whole_link
from nomic.web.summary import summary

routes = Blueprint("games", __name__)

_ROWS = 4


@routes.get("/")
def page() -> ResponseReturnValue:
    if request.args.get("since") == version_of(the_server().records.names()):
        return "", 204
    return _games_page()


@routes.post("/first")
def first() -> ResponseReturnValue:
    server = the_server()
    if server.records.is_lounge:
        abort(404)
    try:
        name, seats = _begun(seating.first_game(request.form.get("you", ""), server.records.folder), coach=True)
    except Refusal as refusal:
        return _games_page(Refused("first", refused(refusal))), 422
    return redirect(url_for("seat.page", secret=server.links.of_game(name, seats).seats[seats[0]].secret), 303)


@routes.post("/new")
def new() -> ResponseReturnValue:
    if the_server().records.is_lounge:
        return at_desk(
            "new", lambda: url_for("speaker.game.page", name=lounge.start_from_form(the_server()), done="begun")
        )
    form = request.form
    variants = [id for id in (form.get("game"), *form.getlist("variant")) if id]
    try:
        title, directives = form.get("title", ""), form.get("directives", "")
        if (map := fold_space(form.get("map", ""))) not in ("", LONDON):
            directives = f"@map {map}\n{directives}"
        name, _ = _begun(seating.seated(_guests(), variants, title, directives, the_server().records.folder))
    except Refusal as refusal:
        return _games_page(Refused("new", refused(refusal))), 422
    return redirect(url_for("speaker.game.page", name=name, done="new"), 303)


@routes.post("/renew")
def renew() -> ResponseReturnValue:
    the_server().links.renew_speaker()
    return redirect(url_for("speaker.games.page", done="renew"), 303)


def _guests() -> list[seating.Guest]:
    rows = zip_longest(request.form.getlist("player"), request.form.getlist("bot"), fillvalue="")
    return [seating.Guest(*row) for row in rows]


def _begun(seated: seating.Seated, coach: bool = False) -> tuple[str, list[str]]:
    """Save a new game, and give its name and its seats."""
    server, seats = the_server(), seating.seats_in(seated.game)
    game = started(seated.game, server.records.folder, server.clock())
    name = server.records.create(game.title, game)
    server.records.open(name)
    server.links.start(name, coach=coach)
    server.links.of_game(name, seats)
    for player, bot in seated.bots.items():
        server.links.seat(name, player, bot)
    return name, seats


def _games_page(refusal: Refused | None = None) -> str:
    records, guests, installed = the_server().records, _guests(), installed_variants()
    others = [each for each in installed if "*" in each["conflicts"]]
    return render(
        "speaker_games.html.jinja",
        shown_version=version_of(records.names()),
        games=[summary(records.open(name)) for name in records.names()],
        guests=guests + [seating.Guest("")] * (_ROWS - len(guests)),
        rulesets=[
            ("Variants, if you want any", "checkbox", [each for each in installed if each not in others]),
            ("Another game instead?", "radio", others),
        ],
        is_renewed=request.args.get("done") == "renew",
        own_link=whole_link("speaker.games.page"),
        bracket=tournaments.bracket(the_server()),
        game_page=lambda name: url_for("speaker.game.page", name=name),
        variants=lounge.variants_on_offer(),
        is_lounge=records.is_lounge,
        **(_of_lounge() if records.is_lounge else {}),
        **common_values(refusal),
    )


def at_desk(form: str, act: Callable[[], str]) -> ResponseReturnValue:
    """`act` gives the page to go to."""
    try:
        return redirect(the_server().sent_forms.once(act), 303)
    except Refusal as refusal:
        return _games_page(Refused(form, refused(refusal))), 422


@routes.post("/tournament")
def tournament() -> ResponseReturnValue:
    def start() -> str:
        server, name = the_server(), fold_space(request.form.get("name", ""))
        typed = ",".join(request.form.getlist("entrant"))
        check_no_secret(f"{name} {typed}", server.links.secrets())
        entrants = [fold_space(each) for each in typed.split(",") if each.strip()]
        tournaments.start(server, name, entrants, request.form.getlist("with"))
        return url_for("speaker.games.page", done="round")

    return at_desk("tournament", start)


@routes.post("/tournament/next")
def advance() -> ResponseReturnValue:
    def start() -> str:
        tournaments.advance(the_server())
        return url_for("speaker.games.page", done="round")

    return at_desk("tournament", start)


def _of_lounge() -> dict[str, Any]:
    server = the_server()
    if (hosted := server.records.open(FILE)).fault is not None:
        return {"fault": hosted.fault, "members": {}}
    members, links = server.members(), server.links.members
    return {
        "fault": None,
        "members": members_of(hosted.sound().state),
        "member_links": {name: whole_link("member.page", secret=links[name]) for name in members if name in links},
        "faults": {file: game.fault for file, game in overview(server.records.folder).games.items() if game.fault},
        "is_paused": lounge.is_paused(hosted.sound()),
        **lounge.business(hosted),
    }
