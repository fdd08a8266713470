"""Rules 1.4.d and 1.17.4: the kinds of Station, and their Hats."""

from collections.abc import Iterable, Iterator
from typing import Any

from nomic.plugin import Map, Table, Turn, action, listed, name_key, quoted, slot, unreadable
from nomic.vanilla.possessions import give

HAT_KINDS = ("A-Z", "British Rail", "Compass", "Terminus", "Verdant")


def name_holds(board: Map, station: str, words: Iterable[str]) -> bool:
    """Whether a Station's name, less brackets that tell it from a namesake, holds one of the words, whole or not."""
    name, bracket, _ = station.partition(" (")
    if bracket and not any(other != station and other.partition(" (")[0] == name for other in board.stations):
        name = station
    return any(word.lower() in name.lower() for word in words)


def is_of_kind(table: Table, station: str, kind: str) -> bool:
    if kind == "British Rail":
        return table.board.stations[station].british_rail
    if kind == "Terminus":
        return table.board.is_terminus(station)
    return name_holds(table.board, station, table.figure(f"kinds.{kind.lower()}", tuple))


@slot("kind", domain=lambda turn: HAT_KINDS)
def read_kind(table: Table, text: str) -> str:
    for kind in HAT_KINDS:
        if name_key(kind) == name_key(text):
            return kind
    raise unreadable(f"There is no {quoted(text)} Hat to collect.", f"The kinds are {listed(HAT_KINDS)}.")


def _kinds(turn: Turn) -> Iterator[dict[str, Any]]:
    return ({"kind": kind} for kind in HAT_KINDS)


@action("collecting-hat", options=_kinds)
def collecting_hat(turn: Turn, kind: str) -> None:
    station = turn.here("1.4.d").station
    if not is_of_kind(turn, station, kind):
        kinds = [other for other in HAT_KINDS if is_of_kind(turn, station, other)]
        turn.forbid("1.4.d", f"{station} is not of the {kind} kind.", f"It is {listed(kinds)}." if kinds else "")
    if f"{kind} Hat" in turn.player.possessions:
        turn.forbid("1.4.d", f"{turn.mover} has that Hat already.")
    give(turn, turn.mover, f"{kind} Hat", "1.4.d")
