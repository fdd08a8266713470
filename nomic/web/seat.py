"""The routes of a seat's link, and of the watchers'. Whatever a seat sends is done in its own Player's name."""

import re
from random import Random
from typing import Any

from flask import Blueprint, abort, g, request, url_for

from nomic import Game, Refusal
from nomic.bots import hint as bots_hint
from nomic.game.authors import author_of, player_of
from nomic.game.rule_search import narrowed
from nomic.game.rulebook import rulebook
from nomic.game.way_or_plan import way_or_plan
from nomic.lounge.folder import FILE
from nomic.model.names import fold_space
from nomic.model.verdict import unreadable
from nomic.notation.plays import is_signed
from nomic.speaker.door import Door
from nomic.speaker.seats import authors_for, ready_for
from nomic.speaker.writers import Writer
from nomic.views.explain import explained
from nomic.web import showing, strip
from nomic.web.forms import in_braces
from nomic.web.links import LinkHolder
from nomic.web.offers import may_be_about_to_win, move_offer, offers, spellings
from nomic.web.record_folder import Hosted
from nomic.web.rendering import card, render
from nomic.web.server import the_server

routes = Blueprint("seat", __name__, url_prefix="/at/<secret>")

Answer = dict[str, Any]


@routes.before_request
def _admit() -> None:
    values = request.view_args or {}
    secret, name = values.pop("secret", ""), values.pop("name", None)
    g.name, g.player = _by_member_link(secret, name) if name else _by_seat_link(secret)
    g.home = url_for("member.page", secret=secret) if name else None
    if request.method not in ("GET", "HEAD") and not g.player:
        abort(403, "This link is for watching.")


def _by_seat_link(secret: str) -> LinkHolder:
    server = the_server()
    if not (found := server.links.find(secret)) or not server.records.is_game(found.name):
        abort(404)
    # Opening the record ends the link, if another game has taken the file's name.
    server.records.open(found.name)
    if not server.links.find(secret):
        abort(404)
    return found


def _by_member_link(secret: str, name: str) -> LinkHolder:
    """A member has their own seat in each of the Lounge's games, and may watch the rest."""
    server = the_server()
    if not (member := server.member(secret)) or not server.records.is_in_lounge(name):
        abort(404)
    game = server.records.open(name).game
    return LinkHolder(name, member if game and member in game.players else None)


def hosted_game() -> Hosted:
    return the_server().records.open(g.name)


def assembly_record() -> Hosted:
    """The record that holds this game's proposals."""
    records = the_server().records
    return records.open(FILE if records.is_in_lounge(g.name) else g.name)


def sent_json() -> dict[str, Any]:
    try:
        sent = request.get_json(silent=True)
    except RecursionError:
        sent = None
    if not isinstance(sent, dict):
        abort(400, "This route takes a JSON object.")
    return sent


def sent_text(key: str) -> str:
    text = sent_json().get(key, "")
    if isinstance(text, int) and not isinstance(text, bool):
        return str(text)
    if not isinstance(text, str) or re.search("[\0\ud800-\udfff]", text):
        abort(400, f"{key} must be text.")
    return text.strip()


def seat_writer() -> Writer:
    return Writer((g.player,))


def check_seated(hosted: Hosted) -> None:
    if g.player not in hosted.sound().players:
        raise unreadable(f"{g.player} is no longer in this game.")


def trial_door(hosted: Hosted) -> Door:
    check_seated(hosted)
    return the_server().door(hosted).trial()


def _ready(author: str) -> tuple[Game, str, str]:
    """The game, ready for a Play by one of this seat's authors; that author; and their Player."""
    door = trial_door(hosted_game())
    authors = authors_for(door, g.player)
    author = author or next(iter(authors), "")
    player = authors.get(author) or player_of(door.position, f"{author} :")
    if player not in authors.values():
        raise unreadable("It is not your Turn." if not authors else f"You may not play for {author} just now.")
    return ready_for(door, g.player, player), author, player


# Looking


@routes.get("/")
def page() -> str:
    game = hosted_game().game
    about: Answer = {"title": g.name, "aim": "", "twists": [], "labels": {}, "drawing": None, "glossary": {}}
    if game:
        glossary = dict(game.so_far.referee.rules._glossary)
        title = game.title or g.name.rpartition(".")[0]
        about = {"title": title, "aim": game.aim, "drawing": showing.drawing(game), "glossary": glossary}
        about |= {"twists": showing.twists(game), "labels": strip.labels(game)}
    return render("table.html.jinja", you=g.player, home=g.home, **about)


@routes.get("/state")
def state() -> Answer:
    server, hosted = the_server(), hosted_game()
    lounge = assembly_record() if server.records.is_in_lounge(g.name) else None
    version = showing.version(hosted, server.clock()) + (f"-{lounge.version}" if lounge else "")
    if request.args.get("since") == version:
        return {"version": version, "same": True}
    shown = showing.state(hosted, server.door(hosted), g.player, server.links.of_game(g.name).coach)
    if lounge and lounge.game and lounge.fault is None:
        shown["proposals"] = showing.proposals(lounge.game, server.door(lounge), g.player)
    return shown | {"version": version}


@routes.get("/turn/<int:number>")
def turn(number: int) -> Answer:
    if not (game := hosted_game().game):
        raise unreadable("This record cannot be begun.")
    then = game.at_turn(number)
    return showing.position(then) | {"card": card(then.turns[-1], game) if then.turns else ""}


@routes.get("/rules")
def rules() -> Answer:
    book, words = rulebook(hosted_game().game), request.args.get("q", "").strip()[:200]
    try:
        found = narrowed(book, words)["rules"] if words else book["rules"]
    except Refusal:
        found = []
    return {"rules": [{"number": rule["rule"], **explained(rule)} for rule in found]}


# Drafting


def _start(game: Game, author: str) -> str:
    """The Play so far. A game with no Actions has nothing before its Move."""
    before = sent_text("before")
    return (before if is_signed(before) else f"{author} : {before}") if game.action_ids() else ""


@routes.post("/reach")
def reach() -> Answer:
    game, author, player = _ready(sent_text("author"))
    moves = [move for move in game.every_move(_start(game, author)) if move.player == player]
    seeks_a_win = game.action_ids() and not sent_text("before") and may_be_about_to_win(game, player)
    if seeks_a_win and (win := game.winning_play(player)):
        is_new = all(move.destination != win.destination for move in moves)
        moves = [win, *moves] if is_new and author_of(win.play) == author else moves
    plays = [move_offer(move) for move in sorted(moves, key=lambda move: bool(move.cost))]
    stations = list(dict.fromkeys(move.destination for move in moves if move.destination))
    return {"stations": stations, "plays": plays, "spellings": spellings(game, stations)}


@routes.post("/way")
def way() -> Answer:
    game, author, player = _ready(sent_text("author"))
    start, station = _start(game, author), sent_text("station")
    listed = (
        [] if start else [move for move in game.legal_moves() if (move.player, move.destination) == (player, station)]
    )
    return {"text": (listed[0] if listed else way_or_plan(game, station, start)).play}


@routes.post("/actions")
def actions() -> Answer:
    text = sent_text("text")
    game, author, _ = _ready(author_of(text) if is_signed(text) else sent_text("author"))
    return {"actions": offers(game, text if is_signed(text) else f"{author} : {text}")}


@routes.post("/hint")
def hint() -> Answer:
    game, _, player = _ready(sent_text("author"))
    if not (play := bots_hint(game, player, Random(0))):
        raise unreadable("There is no Play to make.")
    why = game.check(play, explain=False).notes
    return {"text": re.sub(r"\s*\{[^{}]*\}", "", play), "why": fold_space(" ".join(why))}


def sent_play(door: Door) -> str:
    """What was sent as a whole Play, with its name and its Note."""
    text = sent_text("text")
    is_form = door.position.so_far.referee.continues(text.partition("\n")[0])
    if is_form or not is_signed(text) or text.startswith("@"):
        author = sent_text("author") or next(iter(authors_for(door, g.player)), g.player)
        text = f"{author.lstrip('@')} : {text}"
    return "\n    ".join(filter(None, (text, in_braces(sent_text("note"), "Note: "))))


@routes.post("/check")
def check() -> Answer:
    door = trial_door(hosted := hosted_game())
    verdict = door.submit(play := sent_play(door), seat_writer()).verdict
    drawn = showing.drawing(door.game()) if verdict else None
    remedy = verdict.remedy and (
        re.sub(r"\s*\{\s*Note:[^{}]*\}\s*$", "", verdict.remedy) if sent_text("note") else verdict.remedy
    )
    return {
        "legal": bool(verdict),
        "card": card(verdict, hosted.game),
        "remedy": remedy,
        "text": play,
        "version": showing.version(hosted, door.now),
        "layer": drawn.layer if drawn else None,
    }
