"""A game as the table's page wants it: plain data, and markup for the map and the cards."""

from datetime import datetime
from functools import lru_cache
from typing import Any

from nomic import Game, Refusal, Step
from nomic.bots.coaching import coach
from nomic.game.open_proposals import meanings
from nomic.game.page import sections_of
from nomic.model.clock import write_moment
from nomic.model.state import State
from nomic.speaker.door import Door
from nomic.speaker.news import what_next
from nomic.speaker.seats import authors_for, buzzable_by, ready_for
from nomic.speaker.writers import Writer
from nomic.views.addresses import public_step
from nomic.views.drawing import Drawing, drawing_of
from nomic.views.markup import visible
from nomic.views.page import step_name
from nomic.web import strip
from nomic.web.record_folder import Hosted
from nomic.web.rendering import card, remark, render

_LOG = 30
# A Play that has just been checked is drawn again, the same, once it is posted.
_drawn = lru_cache(maxsize=64)(drawing_of)
_NO_ORDER = "There is no order of play: each Player plays when the rules allow."


def drawing(game: Game) -> Drawing | None:
    try:
        return _drawn(game.scene())
    except Refusal:
        return None


def twists(game: Game) -> list[str]:
    """What each Variant in play changes, in a sentence."""
    headings = game.so_far.referee.rules_in(game.state).headings
    return [f"{heading.name}: {heading.summary}" for heading in headings[1:] if heading.id in game.variants]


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
    title = step_name(step.kind, verdict)
    shown = remark(verdict) if step.kind == "note" and verdict else card(verdict, game)
    return {"kind": step.kind, "number": verdict.number or None, "title": title, "card": shown}


def _for_everyone(hosted: Hosted, game: Game) -> dict[str, Any]:
    if "everyone" not in hosted.shown:
        last, deadline = game.so_far.played, game.deadline
        hosted.shown["everyone"] = position(game) | {
            "status": what_next(game, with_deadline=False) or _NO_ORDER,
            "deadline": deadline and write_moment(deadline),
            "players": strip.players(game),
            "awaited": strip.awaited(game),
            "buzzed": bool(game.so_far.buzz),
            "ordered": bool(game.to_play),
            "over": game.is_over,
            "winners": game.winners,
            "aim": game.aim,
            "first": last - len(game.turns),
            "turn": last,
            "last_player": game.turns[-1].player if game.turns else None,
            "log": [_logged(step, game) for step in hosted.steps[-_LOG:] if step.verdict or step.kind == "struck"],
            "remarks": [remark(public_step(step).verdict) for step in hosted.steps if step.kind == "note"],
            "nomic": isinstance(game.state, State),
            "has_actions": bool(game.action_ids()),
        }
    shown: dict[str, Any] = hosted.shown["everyone"]
    return shown


def version(hosted: Hosted, moment: datetime) -> str:
    """The record's version, and after a hyphen whatever a remark or the clock alone can change."""
    game = hosted.game
    if not game or game.is_over:
        return f"{hosted.version}-{len(hosted.steps)}"
    if "clock" not in hosted.shown:
        hosted.shown["clock"] = game.deadline, game.to_play
    deadline, to_play = hosted.shown["clock"]
    time_left = "" if not deadline else "late" if moment >= deadline else f"{deadline:%d%H%M}"
    return f"{hosted.version}-{len(hosted.steps)}.{time_left}{'' if to_play else f'{moment:%H%M}'}"


def _would_take(door: Door, player: str, text: str) -> bool:
    return door.trial().submit(text, Writer((player,))).is_taken


def _may_time_out(door: Door, player: str) -> str | None:
    slow, deadline = door.position.to_play, door.position.deadline
    if not slow or slow == player or not deadline or door.now < deadline:
        return None
    return slow if _would_take(door, player, f"{slow} : Timeout") else None


def proposals(game: Game, door: Door, seated: str | None) -> list[dict[str, Any]]:
    said = meanings(game)
    described = game.describe()["proposals"] if said else {}
    return [
        {
            **described[number],
            "number": number,
            "meaning": list(meaning),
            "may_vote": bool(seated and _would_take(door, seated, f"@vote {number} {seated} PASS")),
        }
        for number, meaning in said.items()
    ]


def _coaching(door: Door, seat: str, authors: dict[str, str]) -> dict[str, Any]:
    player = next(iter(authors.values()), None)
    said = coach(ready_for(door, seat, player) if player else door.position, player)
    return said._asdict() | {"play": said.play and said.play._asdict()}


def state(hosted: Hosted, door: Door, player: str | None, is_coached: bool) -> dict[str, Any]:
    game, fault = hosted.game, hosted.fault
    data: dict[str, Any] = {
        "version": version(hosted, door.now),
        "you": player,
        "fault": None
        if fault is None
        else f"The record has a fault at line {fault.line or 1}, for the Speaker to mend.",
        "status": "",
        "deadline": None,
        "players": [],
        "awaited": [],
        "buzzed": False,
        "ordered": False,
        "over": False,
        "winners": [],
        "aim": "",
        "first": 0,
        "turn": 0,
        "last_player": None,
        "log": [],
        "remarks": [],
        "sections": [],
        "layer": "",
        "key": "",
        "nomic": False,
        "has_actions": False,
        "proposals": [],
        "active": False,
        "inactive": False,
        "authors": [],
        "timeout": None,
        "buzzable": [],
        "coach": None,
    }
    if not game:
        return data
    data |= _for_everyone(hosted, game)
    seated = player if player in game.players and fault is None else None
    data["proposals"] = proposals(game, door, seated)
    if seated:
        authors = authors_for(door, seated)
        data |= {"active": not game.is_over, "authors": list(authors), "timeout": _may_time_out(door, seated)}
        data["inactive"] = data["nomic"] and not game.state.players[seated].active
        data["buzzable"] = buzzable_by(game, seated)
        if is_coached and not game.is_over:
            if ("coach", seated) not in hosted.shown:
                hosted.shown["coach", seated] = _coaching(door, seated, authors)
            data["coach"] = hosted.shown["coach", seated]
    elif player and fault is not None and fault.number and data["nomic"] and fault.player != player:
        data["buzzable"] = [fault.number]
    return data
