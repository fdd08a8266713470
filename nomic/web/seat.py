"""The routes of a seat's link, and of the watchers'. Whatever a seat sends is done in its own Player's name."""

import re
from collections.abc import Callable
from datetime import datetime
from random import Random
from typing import Any

from flask import Blueprint, abort, g, request

from nomic import Game, Refusal, Verdict
from nomic.bots import hint as bots_hint
from nomic.game.authors import author_of, authors_for, judged_for, player_of, written_by
from nomic.game.directing import with_counts
from nomic.game.record_file import RecordFile
from nomic.game.rule_search import narrowed
from nomic.game.rulebook import rulebook
from nomic.game.ways import way_or_plan
from nomic.model.names import fold_space
from nomic.model.verdict import unreadable
from nomic.notation.plays import is_signed
from nomic.records.so_far import refused
from nomic.views.addresses import public_refusal
from nomic.views.explain import explained
from nomic.web import showing
from nomic.web.offers import offers
from nomic.web.record_folder import Hosted
from nomic.web.rendering import card, render
from nomic.web.server import the_server

routes = Blueprint("seat", __name__, url_prefix="/at/<secret>")

Answer = dict[str, Any]
_CHANGED = "The game has changed since you last saw it. Look again, and confirm."


@routes.before_request
def _admit() -> None:
    server = the_server()
    secret = (request.view_args or {}).pop("secret", "")
    if not (found := server.links.find(secret)) or not server.records.stamp(found.name):
        abort(404)
    # Opening the record ends the link, if another game has taken the file's name.
    server.records.open(found.name)
    if not server.links.find(secret):
        abort(404)
    g.name, g.player = found
    if request.method not in ("GET", "HEAD") and not g.player:
        abort(403, "This link is for watching.")


def _hosted() -> Hosted:
    return the_server().records.open(g.name)


def _sent() -> dict[str, Any]:
    try:
        sent = request.get_json(silent=True)
    except RecursionError:
        sent = None
    if not isinstance(sent, dict):
        abort(400, "This route takes a JSON object.")
    return sent


def _text(key: str) -> str:
    text = _sent().get(key, "")
    if isinstance(text, int) and not isinstance(text, bool):
        return str(text)
    if not isinstance(text, str) or re.search("[\0\ud800-\udfff]", text):
        abort(400, f"{key} must be text.")
    return text.strip()


def _seated(hosted: Hosted) -> Game:
    game = hosted.sound()
    if g.player not in game.players:
        raise unreadable(f"{g.player} is no longer in this game.")
    return game


def _ready(author: str) -> tuple[Game, str, str]:
    """The game, ready for a Play by one of this seat's authors; that author; and their Player."""
    game, moment = _seated(_hosted()), the_server().clock()
    authors = authors_for(game, g.player, moment)
    author = author or next(iter(authors), "")
    player = authors.get(author) or player_of(game, f"{author} :")
    if player not in authors.values():
        raise unreadable("It is not your Turn." if not authors else f"You may not play for {author} just now.")
    return written_by(game, g.player, player, moment), author, player


# Looking


@routes.get("/")
def page() -> str:
    game = _hosted().game
    about: Answer = {"title": g.name, "aim": "", "drawing": None, "glossary": {}}
    if game:
        glossary = dict(game.so_far.referee.rules._glossary)
        title = game.title or g.name.rpartition(".")[0]
        about = {"title": title, "aim": game.aim, "drawing": showing.drawing(game), "glossary": glossary}
    return render("table.html.jinja", you=g.player, **about)


@routes.get("/state")
def state() -> Answer:
    server, hosted = the_server(), _hosted()
    moment = server.clock()
    if request.args.get("since") == (version := showing.version(hosted, moment)):
        return {"version": version, "same": True}
    return showing.state(hosted, g.player, server.links.of_game(g.name).coach, moment)


@routes.get("/turn/<int:number>")
def turn(number: int) -> Answer:
    if not (game := _hosted().game):
        raise unreadable("This record cannot be begun.")
    then = game.at_turn(number)
    return showing.position(then) | {"card": card(then.turns[-1], game) if then.turns else ""}


@routes.get("/rules")
def rules() -> Answer:
    book, words = rulebook(_hosted().game), request.args.get("q", "").strip()[:200]
    try:
        found = narrowed(book, words)["rules"] if words else book["rules"]
    except Refusal:
        found = []
    return {"rules": [{"number": rule["rule"], **explained(rule)} for rule in found]}


# Drafting


def _start(game: Game, author: str) -> str:
    """The Play so far. A game with no Actions has nothing before its Move."""
    before = _text("before")
    return (before if is_signed(before) else f"{author} : {before}") if game.action_ids() else ""


@routes.post("/reach")
def reach() -> Answer:
    game, author, player = _ready(_text("author"))
    moves = [move for move in game.every_move(_start(game, author)) if move.player == player]
    if game.action_ids() and not _text("before") and (win := game.winning_play(player)):
        is_new = all(move.destination != win.destination for move in moves)
        moves = [win, *moves] if is_new and author_of(win.play) == author else moves
    plays = [
        {"text": move.play, "station": move.destination, "line": move.line, "cost": move.cost, "gain": move.gain}
        for move in moves
    ]
    return {"stations": list(dict.fromkeys(move.destination for move in moves if move.destination)), "plays": plays}


@routes.post("/way")
def way() -> Answer:
    game, author, player = _ready(_text("author"))
    start, station = _start(game, author), _text("station")
    listed = (
        [] if start else [move for move in game.legal_moves() if (move.player, move.destination) == (player, station)]
    )
    return {"text": (listed[0] if listed else way_or_plan(game, station, start)).play}


@routes.post("/actions")
def actions() -> Answer:
    text = _text("text")
    game, author, _ = _ready(author_of(text) if is_signed(text) else _text("author"))
    return {"actions": offers(game, text if is_signed(text) else f"{author} : {text}")}


@routes.post("/hint")
def hint() -> Answer:
    game, _, player = _ready(_text("author"))
    if not (play := bots_hint(game, player, Random(0))):
        raise unreadable("There is no Play to make.")
    why = re.findall(r"\{\s*(?:Note:)?([^{}]*)\}", play)
    return {"text": re.sub(r"\s*\{[^{}]*\}", "", play), "why": fold_space(" ".join(why))}


def _in_braces(words: str, label: str = "") -> str:
    return f"{{ {label}{words.replace('{', '(').replace('}', ')')} }}" if words else ""


def _play(game: Game, moment: datetime) -> str:
    """What was sent as a whole Play, with its name and its Note."""
    text = _text("text")
    if not is_signed(text) or game.so_far.referee.continues(text.partition("\n")[0]):
        author = _text("author") or next(iter(authors_for(game, g.player, moment)), g.player)
        text = f"{author} : {text}"
    return "\n    ".join(filter(None, (text, _in_braces(_text("note"), "Note: "))))


@routes.post("/check")
def check() -> Answer:
    hosted, moment = _hosted(), the_server().clock()
    game = _seated(hosted)
    ready, verdict = judged_for(game, g.player, play := _play(game, moment), moment)
    drawn = showing.drawing(ready.play(play)) if verdict else None
    remedy = verdict.remedy and (
        re.sub(r"\s*\{\s*Note:[^{}]*\}\s*$", "", verdict.remedy) if _text("note") else verdict.remedy
    )
    return {
        "legal": bool(verdict),
        "card": card(verdict, game),
        "remedy": remedy,
        "text": play,
        "version": showing.version(hosted, moment),
        "layer": drawn.layer if drawn else None,
    }


# Acting


def _check_unchanged(hosted: Hosted) -> None:
    if _text("version").partition("-")[0] != hosted.version:
        abort(409, _CHANGED)


def _posted(game: Game, play: str, moment: datetime) -> Game:
    ready, verdict = judged_for(game, g.player, play, moment)
    if not verdict:
        raise verdict.refusal()
    return ready.play(play)


@routes.post("/post")
def post() -> Answer:
    server, seat, sent = the_server(), (g.name, g.player), (_text("version"), f"{_text('text')}\n{_text('note')}")
    number = 0

    def edit(hosted: Hosted, _: RecordFile) -> Game | str:
        nonlocal number
        last = server.last_posts.get(seat)
        if last and last[:2] == sent and sent[0].partition("-")[0] != hosted.version:
            number = last[2]
            if hosted.game and any((turn.number, turn.text) == last[2:] for turn in hosted.game.turns[-100:]):
                return hosted.text
        _check_unchanged(hosted)
        game, moment = _seated(hosted), server.clock()
        after = _posted(game, _play(game, moment), moment)
        number = after.turns[-1].number
        server.last_posts[seat] = (*sent, number, after.turns[-1].text)
        return after

    server.records.change(g.name, edit)
    return {"posted": number}


def _act(act: Callable[[Game, datetime], Game], is_guarded: bool = False) -> Answer:
    """Whatever has fallen due is counted first, so that a late vote is late, and again afterwards."""

    def edit(hosted: Hosted, _: RecordFile) -> Game:
        if is_guarded:
            _check_unchanged(hosted)
        moment = the_server().clock()
        return with_counts(act(with_counts(_seated(hosted), moment), moment), moment)

    the_server().records.change(g.name, edit)
    return {}


@routes.post("/timeout")
def timeout() -> Answer:
    def act(game: Game, moment: datetime) -> Game:
        if not game.to_play or game.to_play == g.player:
            raise unreadable("There is nobody to time out.")
        return _posted(game, f"{game.to_play} : Timeout", moment)

    return _act(act, is_guarded=True)


@routes.post("/resign")
def resign() -> Answer:
    return _act(lambda game, moment: game.posted(moment).direct(f"@resign {g.player}"), is_guarded=True)


@routes.post("/vote")
def vote() -> Answer:
    number, choice = _text("proposal").upper(), _text("vote").upper()
    if not re.fullmatch("E?[0-9]{1,9}", number) or choice not in ("FOR", "AGAINST", "PASS"):
        abort(400, "A vote is FOR, AGAINST or PASS, on a proposal's number.")
    return _act(lambda game, moment: game.posted(moment).direct(f"@vote {number} {g.player} {choice}"))


def _is_repeat(game: Game, proposed: Game) -> bool:
    def gist(proposal: dict[str, Any]) -> list[Any]:
        return [proposal[key] for key in ("author", "title", "changes", "status")]

    was = game.describe()["proposals"]
    new = [each for number, each in proposed.describe()["proposals"].items() if number not in was]
    return any(gist(each) == gist(other) for each in new for other in was.values())


@routes.post("/propose")
def propose() -> Answer:
    word, title = (
        "emergency" if _sent().get("emergency") is True else "propose",
        re.sub('["\u201c-\u201e]', "'", _text("title")),
    )
    directive = f'@{word} {g.player} "{title}": {_text("change")} {_in_braces(_text("comment"))}'

    def act(game: Game, moment: datetime) -> Game:
        proposed = game.posted(moment).direct(directive)
        return game if _is_repeat(game, proposed) else proposed

    if _sent().get("confirm") is True:
        return _act(act)
    game = _seated(_hosted())
    try:
        verdict = Verdict(
            remarks=tuple(game.posted(the_server().clock()).preview(directive)), reading=fold_space(directive)
        )
    except Refusal as refusal:
        verdict = refused(refusal)
    return {"legal": bool(verdict), "card": card(verdict, game)}


@routes.post("/buzz")
def buzz() -> Answer:
    if not re.fullmatch("[0-9]{1,9}", number := _text("turn")):
        abort(400, "A Buzz names a Turn by its number.")
    server, directive = the_server(), f"@buzz {g.player} {number}: {_text('reason')}"

    def edit(hosted: Hosted, record: RecordFile) -> Game | str:
        # Only a refused Play can be Buzzed past. Any other fault may quote an address, and is for the Speaker to see.
        if hosted.fault is None or not hosted.fault.number:
            return _seated(hosted).posted(server.clock()).direct(directive)
        try:
            return record.with_buzzing(directive, server.clock())
        except Refusal as refusal:
            raise public_refusal(refused(refusal)).refusal() from None

    server.records.change(g.name, edit)
    return {}
