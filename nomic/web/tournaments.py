"""The served folder's Tournament. A Variant runs it, and is found through the entry-point group `nomic.tournaments`."""

import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from nomic import Game, Refusal
from nomic.discovery.installed import entry_points
from nomic.model.verdict import unreadable
from nomic.web.server import Server


class Bracket(NamedTuple):
    """The Rounds so far, or else the `fault` that hides them. It `is_due` when there are Games to start."""

    name: str = ""
    rounds: Sequence[Any] = ()
    winner: str | None = None
    is_due: bool = False
    fault: str = ""


def _organiser() -> Any:
    point = entry_points("nomic.tournaments").get("knock-out")
    return point.load() if point else None


def _required() -> Any:
    if not (organiser := _organiser()):
        raise unreadable("No installed Variant runs a Tournament.", "Install mornington-nomic again.")
    return organiser


def bracket(server: Server) -> Bracket | None:
    def load(path: Path) -> Game:
        return server.records.open(path.name).sound()

    organiser = _organiser()
    if not organiser or not organiser.is_in(server.records.folder):
        return None
    try:
        tournament = organiser.open(server.records.folder)
        rounds = list(tournament.rounds(load))
    except Refusal as refusal:
        return Bracket(fault=refusal.problems[0].message)
    return Bracket(tournament.name, rounds, rounds[-1].champion, bool(rounds[-1].due))


def start(server: Server, name: str, players: Sequence[str], variants: Sequence[str]) -> None:
    folder, seed = server.records.folder, secrets.randbelow(10**6)
    _required().declare(folder, name or "Tournament", seed, players, variants).advance(server.clock())


def advance(server: Server) -> None:
    if not _required().open(server.records.folder).advance(server.clock()):
        raise unreadable("There is no Game to start.", "A Round is drawn once every Game of the last one is over.")
