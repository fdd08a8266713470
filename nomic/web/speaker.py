"""The Speaker's pages: plain forms, each answered by a redirect or by its page again with the refusal."""

import re
from collections.abc import Callable, Sequence
from hashlib import sha256
from itertools import zip_longest
from typing import Any

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

import nomic
from nomic.bots import BOTS
from nomic.crescent.results import members_of
from nomic.game.page import replay_page
from nomic.game.rulebook import installed_variants
from nomic.lounge.folder import FILE
from nomic.lounge.overview import overview
from nomic.model.city import LONDON
from nomic.model.names import fold_space, quoted
from nomic.model.state import State
from nomic.model.verdict import Refusal, Verdict, unreadable
from nomic.notation.records import directive_entry
from nomic.records.game_so_far import refused
from nomic.speaker.admitting import check_no_secret
from nomic.speaker.door import Door
from nomic.speaker.starting import started
from nomic.speaker.writers import SPEAKER
from nomic.views.page import step_name
from nomic.web import lounge, seating, tournaments
from nomic.web.forms import Refused
from nomic.web.record_folder import Hosted
from nomic.web.rendering import render
from nomic.web.server import the_server
from nomic.web.summary import summary

routes = Blueprint("speaker", __name__, url_prefix="/speaker/<secret>")

_ROWS = 4
_CONSENT = "@agreed"
_DONE = {
    "new": "The game has begun. Send each person their link.",
    "begun": "The game has begun. Each Player will find it at their own link to the Lounge.",
    "renew": "This is your new link. Bookmark it: the old one no longer works.",
    "seat": "The seat is changed. Any earlier link to it no longer works.",
    "revoke": "The link no longer works.",
    "watch": "The watchers have a new link, and the old one no longer works.",
    "undo": "That is taken back.",
    "directive": "The directive is in the record.",
    "ruling": "The ruling is in the record.",
    "link": "Send each new link to its member. Any earlier link of theirs no longer works.",
    "admit": "They are a member. Send them their link.",
    "round": "The Round's Games have begun.",
}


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


# The games


@routes.get("/")
def games() -> ResponseReturnValue:
    if request.args.get("since") == _version(the_server().records.names()):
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
        return _at_desk("new", lambda: url_for(".game", name=lounge.start_from_form(the_server()), done="begun"))
    form = request.form
    variants = [id for id in (form.get("game"), *form.getlist("variant")) if id]
    try:
        title, directives = form.get("title", ""), form.get("directives", "")
        if (map := fold_space(form.get("map", ""))) not in ("", LONDON):
            directives = f"@map {map}\n{directives}"
        name, _ = _begun(seating.seated(_guests(), variants, title, directives, the_server().records.folder))
    except Refusal as refusal:
        return _games_page(Refused("new", refused(refusal))), 422
    return redirect(url_for(".game", name=name, done="new"), 303)


@routes.post("/renew")
def renew() -> ResponseReturnValue:
    the_server().links.renew_speaker()
    return redirect(url_for(".games", done="renew"), 303)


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
        shown_version=_version(records.names()),
        games=[summary(records.open(name)) for name in records.names()],
        guests=guests + [seating.Guest("")] * (_ROWS - len(guests)),
        rulesets=[
            ("Variants, if you want any", "checkbox", [each for each in installed if each not in others]),
            ("Another game instead?", "radio", others),
        ],
        is_renewed=request.args.get("done") == "renew",
        own_link=_link(".games"),
        bracket=tournaments.bracket(the_server()),
        game_page=lambda name: url_for(".game", name=name),
        variants=lounge.variants_on_offer(),
        is_lounge=records.is_lounge,
        **(_of_lounge() if records.is_lounge else {}),
        **_shared(refusal),
    )


def _at_desk(form: str, act: Callable[[], str]) -> ResponseReturnValue:
    """`act` gives the page to go to."""
    try:
        return redirect(the_server().sent_forms.once(act), 303)
    except Refusal as refusal:
        return _games_page(Refused(form, refused(refusal))), 422


# The Tournament


@routes.post("/tournament")
def tournament() -> ResponseReturnValue:
    def start() -> str:
        server, name = the_server(), fold_space(request.form.get("name", ""))
        typed = ",".join(request.form.getlist("entrant"))
        check_no_secret(f"{name} {typed}", server.links.secrets())
        entrants = [fold_space(each) for each in typed.split(",") if each.strip()]
        tournaments.start(server, name, entrants, request.form.getlist("with"))
        return url_for(".games", done="round")

    return _at_desk("tournament", start)


@routes.post("/tournament/next")
def advance() -> ResponseReturnValue:
    def start() -> str:
        tournaments.advance(the_server())
        return url_for(".games", done="round")

    return _at_desk("tournament", start)


# The Lounge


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
        return url_for(".games", done=done)

    if not the_server().records.is_lounge:
        abort(404)
    return _at_desk(form, act)


def _of_lounge() -> dict[str, Any]:
    server = the_server()
    if (hosted := server.records.open(FILE)).fault is not None:
        return {"fault": hosted.fault, "members": {}}
    members, links = server.members(), server.links.members
    return {
        "fault": None,
        "members": members_of(hosted.sound().state),
        "member_links": {name: _link("member.page", secret=links[name]) for name in members if name in links},
        "faults": {file: game.fault for file, game in overview(server.records.folder).games.items() if game.fault},
        "is_paused": lounge.is_paused(hosted.sound()),
        **lounge.business(hosted),
    }


# One game


@routes.get("/games/<name>/")
def game(name: str) -> ResponseReturnValue:
    if request.args.get("since") == _version([name]):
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
    return redirect(url_for(".game", name=name, done=form), 303)


def _seats(hosted: Hosted) -> list[str]:
    return seating.seats_in(hosted.game) if hosted.game else []


def _game_page(name: str, refusal: Refused | None = None) -> str:
    server = the_server()
    shown_version = _version([name])
    hosted = server.records.open(name)
    players = _seats(hosted)
    links = server.links.of_game(name, players)
    sides = seating.sides(hosted.game) if hosted.game else {}
    seats = [
        {
            "player": player,
            "members": sides[player],
            "bot": links.seats[player].bot,
            "url": _link("seat.page", secret=links.seats[player].secret),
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
        watch=_link("seat.page", secret=links.watch),
        buzz=buzz,
        buzzed=next((_as_read(step.verdict) for step in done if buzz and step.verdict.number == buzz.turn), None),
        latest=[(step_name(step.kind, step.verdict), _as_read(step.verdict)) for step in done[-3:]],
        undone=server.last_undone.get(name, []) if request.args.get("done") == "undo" else [],
        **_shared(refusal),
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


# What the pages share


def _version(names: Sequence[str]) -> str:
    """It changes whenever one of these records does, or the Lounge's."""
    records = the_server().records
    files = [*names, FILE] if records.is_lounge else names
    return sha256(ascii([(name, records.open(name).version) for name in files]).encode()).hexdigest()[:16]


def _shared(refusal: Refused | None) -> dict[str, object]:
    done = _DONE.get(request.args.get("done", ""))
    return {"bots": list(BOTS), "done": done, "refused": refusal, "typed": request.form}


def _link(endpoint: str, **values: Any) -> str:
    """A whole URL, to be sent to someone."""
    public = the_server().url
    return public + url_for(endpoint, _external=not public, **values)
