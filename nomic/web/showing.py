"""A game as the table's page wants it: plain data, and markup for the map and the cards."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from nomic import Game, Refusal, Step
from nomic.bots.coaching import coaching
from nomic.game.authors import authors_for, buzzable_by, judged_for
from nomic.game.page import sections_of
from nomic.game.posting import what_next
from nomic.model.clock import write_moment
from nomic.views.addresses import public_step
from nomic.views.drawing import Drawing, drawing_of
from nomic.views.markup import visible
from nomic.web.record_folder import Hosted
from nomic.web.rendering import card, render

_LOG = 30
# A Play that has just been checked is drawn again, the same, once it is posted.
_drawn = lru_cache(maxsize=64)(drawing_of)
_NO_ORDER = "There is no order of play: each Player plays when the rules allow."


def drawing(game: Game) -> Drawing | None:
    try:
        return _drawn(game.scene())
    except Refusal:
        return None


def position(game: Game) -> dict[str, Any]:
    sections = [
        {
            "title": visible(section.title),
            "columns": list(map(visible, section.columns)),
            "rows": [list(map(visible, row)) for row in section.spelt_out or section.rows],
            "preformatted": section.preformatted,
        }
        for section in sections_of(game)
    ]
    drawn = drawing(game)
    key = render("key.html.jinja", key=drawn.key) if drawn else ""
    return {"sections": sections, "layer": drawn.layer if drawn else "", "key": key}


def _logged(step: Step, game: Game) -> dict[str, Any]:
    verdict = public_step(step).verdict
    title = f"Turn {verdict.number}" if step.kind == "play" else step.kind.title()
    if step.kind == "directive":
        title = verdict.reading.partition(" ")[0].removeprefix("@").title()
    return {"kind": step.kind, "number": verdict.number or None, "title": title, "card": card(verdict, game)}


def _for_everyone(hosted: Hosted, game: Game) -> dict[str, Any]:
    if "everyone" not in hosted.shown:
        last = game.so_far.played
        deadline, said = game.deadline, what_next(game) or _NO_ORDER
        hosted.shown["everyone"] = position(game) | {
            "status": said.removesuffix(f", by {write_moment(deadline)}.").removesuffix(".") + "."
            if deadline and said
            else said,
            "deadline": deadline and write_moment(deadline),
            "over": game.is_over,
            "winners": game.winners,
            "first": last - len(game.turns),
            "turn": last,
            "log": [_logged(step, game) for step in hosted.steps[-_LOG:] if step.verdict or step.kind == "struck"],
            "nomic": "proposals" in game.describe(),
            "has_actions": bool(game.action_ids()),
        }
    shown: dict[str, Any] = hosted.shown["everyone"]
    return shown


def version(hosted: Hosted, moment: datetime) -> str:
    """The record's version, and after a hyphen whatever time alone can change."""
    game = hosted.game
    if not game or game.is_over:
        return f"{hosted.version}-"
    if "clock" not in hosted.shown:
        hosted.shown["clock"] = game.deadline, game.to_play
    deadline, to_play = hosted.shown["clock"]
    return f"{hosted.version}-{'late' if deadline and moment >= deadline else ''}{'' if to_play else f'{moment:%H%M}'}"


def timeout(game: Game, player: str, moment: datetime) -> str | None:
    """Whom this Player may time out."""
    slow, deadline = game.to_play, game.deadline
    if not slow or slow == player or not deadline or moment < deadline:
        return None
    return slow if judged_for(game, player, f"{slow} : Timeout", moment)[1] else None


def _may_vote(game: Game, player: str, number: str) -> bool:
    try:
        return bool(game.direct(f"@vote {number} {player} PASS"))
    except Refusal:
        return False


def state(hosted: Hosted, player: str | None, coach: bool, moment: datetime) -> dict[str, Any]:
    game, fault = hosted.game, hosted.fault
    data: dict[str, Any] = {
        "version": version(hosted, moment),
        "you": player,
        "fault": None
        if fault is None
        else f"The record has a fault at line {fault.line or 1}, for the Speaker to mend.",
        "status": "",
        "deadline": None,
        "over": False,
        "winners": [],
        "first": 0,
        "turn": 0,
        "log": [],
        "sections": [],
        "layer": "",
        "key": "",
        "nomic": False,
        "has_actions": False,
        "proposals": [],
        "active": False,
        "authors": [],
        "timeout": None,
        "buzzable": [],
        "coach": "",
    }
    if not game:
        return data
    data |= _for_everyone(hosted, game)
    seated = player if player in game.players and fault is None else None
    data["proposals"] = [
        {"number": number, **each, "may_vote": bool(seated and _may_vote(game, seated, number))}
        for number, each in game.describe().get("proposals", {}).items()
        if each["status"] == "open"
    ]
    if seated:
        authors = authors_for(game, seated, moment)
        data |= {"active": not game.is_over, "authors": list(authors), "timeout": timeout(game, seated, moment)}
        data["buzzable"] = buzzable_by(game, seated)
        if coach and seated in authors.values():
            if ("coach", seated) not in hosted.shown:
                hosted.shown["coach", seated] = coaching(game.posted(moment), seated)
            data["coach"] = hosted.shown["coach", seated]
    elif player and fault is not None and fault.number and data["nomic"] and fault.player != player:
        data["buzzable"] = [fault.number]
    return data
