"""The page of a member's link: plain forms, each of which acts in that member's own name."""

import re
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Any

from flask import Blueprint, abort, g, redirect, request, url_for
from flask.typing import ResponseReturnValue

from nomic import Refusal, Verdict
from nomic.assembly.proposals import VOTES
from nomic.crescent.results import members_of
from nomic.lounge.folder import FILE
from nomic.lounge.overview import overview
from nomic.lounge.starting import rematch as start_rematch
from nomic.mail.wishes import wishes_in
from nomic.model.names import fold_space, name_key
from nomic.model.verdict import unreadable
from nomic.records.game_so_far import refused
from nomic.rule_language.examples import examples
from nomic.speaker.writers import Writer
from nomic.web import lounge, tournaments
from nomic.web.forms import Refused, worded
from nomic.web.rendering import render
from nomic.web.server import the_server

routes = Blueprint("member", __name__, url_prefix="/member/<secret>")

_DONE = {
    "propose": "Your proposal is made.",
    "revise": "Your proposal is revised, and its voting starts again.",
    "withdraw": "Your proposal is withdrawn.",
    "vote": "Your vote is in.",
    "away": "Your clock is stopped until then, or until you next play.",
    "back": "Welcome back. Your clock is running again.",
    "inactive": "You are Inactive, so your Turns are passed over.",
    "active": "You are Active again.",
    "quiet": "Your messages are off.",
    "tell": "Your messages are on.",
}
_RESIGNED = "You have resigned, and this link no longer works. The Speaker can admit you again."


@routes.before_request
def _admit() -> None:
    g.secret = (request.view_args or {}).pop("secret", "")
    if not (member := the_server().member(g.secret)):
        abort(404)
    g.member = member


@routes.url_defaults
def _with_secret(_endpoint: str, values: dict[str, str]) -> None:
    if "secret" not in values:
        values["secret"] = g.secret


@routes.get("/")
def page() -> ResponseReturnValue:
    if request.args.get("since") == _version():
        return "", 204
    chosen = [each for each in examples() if each.title == request.args.get("example")]
    return _page(draft={"title": chosen[0].title, "change": chosen[0].change} if chosen else {})


@routes.post("/propose")
def propose() -> ResponseReturnValue:
    if not _field("check"):
        return _direct("propose", _proposal(), "propose")
    verdict, meaning = _tried()
    if not verdict:
        return _page(Refused("propose", verdict), request.form), 422
    return _page(draft=request.form, preview=meaning)


@routes.post("/check")
def check() -> str:
    """What the referee makes of a proposal that is being typed, as a part of the page."""
    verdict, meaning = _tried()
    return render("member_check.html.jinja", verdict=verdict, preview=meaning)


@routes.post("/proposals/<number>/revise")
def revise(number: str) -> ResponseReturnValue:
    return _direct(f"revise {number}", f"@revise {g.member} {_checked(number)} {_wording()}", "revise")


@routes.post("/proposals/<number>/withdraw")
def withdraw(number: str) -> ResponseReturnValue:
    return _direct("proposals", f"@withdraw {g.member} {_checked(number)}", "withdraw")


@routes.post("/proposals/<number>/vote")
def vote(number: str) -> ResponseReturnValue:
    if (choice := _field("vote")) not in VOTES:
        abort(400, "A vote is FOR, AGAINST or PASS.")
    directive = f"@vote {_checked(number)} {g.member} {choice}"
    return _direct("proposals", directive, "vote", _as_seen(number), on=number)


@routes.post("/away")
def away() -> ResponseReturnValue:
    return _direct("you", f"@away {g.member} until {_field('until')}", "away")


@routes.post("/<any(back, inactive, active, quiet, tell):word>")
def presence(word: str) -> ResponseReturnValue:
    return _direct("you", f"@{word} {g.member}", word)


@routes.post("/resign")
def resign() -> ResponseReturnValue:
    try:
        if not _field("sure"):
            raise unreadable("Tick the box if you do mean to resign.")
        lounge.direct(the_server(), f"@resign {g.member}", Writer((g.member,)))
    except Refusal as refusal:
        return _page(Refused("you", refused(refusal))), 422
    return render("message.html.jinja", message=_RESIGNED)


@routes.post("/new")
def new() -> ResponseReturnValue:
    def start() -> str:
        if g.member not in request.form.getlist("player"):
            raise unreadable("You can only start a game that you play in.", "Tick your own name too.")
        return _table(lounge.start_from_form(the_server()))

    return _answer("new", start)


@routes.post("/rematch")
def rematch() -> ResponseReturnValue:
    def start() -> str:
        server, file = the_server(), request.form.get("game", "")
        game = server.records.open(file).game if server.records.is_in_lounge(file) else None
        if not game or not (g.member in game.players or lounge.began_in(server, file, g.member)):
            raise unreadable("You can only ask for a rematch of a game that you played in.")
        return _table(start_rematch(server.records.folder, file, server.clock()).file)

    return _answer("games", start)


def _field(name: str) -> str:
    return fold_space(request.form.get(name, ""))


def _checked(number: str) -> str:
    if not re.fullmatch("E?[0-9]{1,9}", number):
        abort(400, "That is not a proposal's number.")
    return number


def _wording() -> str:
    return worded(_field("title"), _field("change"), _field("comment"))


def _proposal() -> str:
    return f"@{'emergency' if _field('emergency') else 'propose'} {g.member} {_wording()}"


def _tried() -> tuple[Verdict, tuple[str, ...]]:
    """The Verdict on the form's proposal and, if it stands, the referee's restatement. Nothing is proposed."""
    server = the_server()
    door = server.door(server.records.open(FILE)).trial()
    verdict = door.submit(_proposal(), Writer((g.member,))).verdict
    return verdict, lounge.meaning_of_latest(door.position) if verdict else ()


def _version() -> str:
    """It changes whenever a record of the Lounge does, and needs none of them to be read."""
    return sha256(ascii(sorted(the_server().records.stamps().items())).encode()).hexdigest()[:16]


def _table(file: str) -> str:
    return url_for("member_seat.page", secret=g.secret, name=file)


def _direct(
    form: str, directive: str, done: str, seen: tuple[str, str] | None = None, on: str | None = None
) -> ResponseReturnValue:
    """`on` is the number of the proposal whose result, if this brings one about, the next page announces."""

    def submit() -> str:
        lounge.direct(the_server(), directive, Writer((g.member,)), seen)
        return url_for(".page", done=done, on=on)

    return _answer(form, submit)


def _as_seen(number: str) -> tuple[str, str] | None:
    return (number, _field("seen")) if _field("seen") else None


def _answer(form: str, act: Callable[[], str]) -> ResponseReturnValue:
    try:
        return redirect(the_server().sent_forms.once(act), 303)
    except Refusal as refusal:
        return _page(Refused(form, refused(refusal)), request.form if form == "propose" else {}), 422


def _page(refusal: Refused | None = None, draft: Any = None, preview: tuple[str, ...] = ()) -> str:
    server, version = the_server(), _version()
    hosted, seen = server.records.open(FILE), overview(server.records.folder)
    business = lounge.business(hosted)
    games = {file: game for file, game in seen.games.items() if server.records.is_game(file)}
    yours = {file: game for file, game in games.items() if g.member in game.players}
    for file, game in games.items():
        if game.is_over and file not in yours and lounge.began_in(server, file, g.member):
            yours[file] = game
    waiting = {file: game for file, game in yours.items() if game.to_play == g.member and not game.is_over}
    if refusal and refusal.form.startswith("revise"):
        # The proposal may have closed since the page was shown, and its form gone with it.
        forms = [f"revise {each.proposal.number}" for each in business["proposals"] if each.proposal.author == g.member]
        refusal = refusal if refusal.form in forms else refusal._replace(form="proposals")
    return render(
        "member.html.jinja",
        title=hosted.sound().title or server.records.folder.name,
        version=version,
        you=g.member,
        members=members_of(hosted.sound().state),
        waiting=waiting,
        running={file: game for file, game in yours.items() if file not in waiting and not game.is_over},
        finished={file: game for file, game in yours.items() if game.is_over},
        others={file: game for file, game in games.items() if file not in yours},
        table=_table,
        bracket=tournaments.bracket(server),
        examples=examples(),
        draft=draft or {},
        preview=preview,
        variants=lounge.variants_on_offer(),
        tomorrow=(server.clock() + timedelta(days=1)).date().isoformat(),
        done=_DONE.get(request.args.get("done", "")),
        voted_on=request.args.get("on"),
        refused=refusal,
        typed=request.form,
        away_until=lounge.away_until(hosted.sound(), g.member, server.clock()),
        is_quiet=name_key(g.member) in wishes_in(hosted.text).quiet,
        **business,
    )
