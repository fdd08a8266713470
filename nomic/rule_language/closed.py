"""Stations that a rule has Closed. A Piece may pass through one, but not stop there."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Action, FrozenMap, Mark, Place, Table, Turn, directive, hookimpl, quoted, unreadable
from nomic.rule_language.scope import pending


class Closed(NamedTuple):
    """Each Station, with the rule that Closed it."""

    by_rule: FrozenMap[str, str] = FrozenMap()


def set_closed(table: Table, station: str, rule: str | None) -> None:
    was = table.get(Closed).by_rule
    table.put(Closed(was.set(station, rule) if rule else was.without(station)))


def _check_open(turn: Turn, station: str | None) -> None:
    if station and (rule := turn.get(Closed).by_rule.get(station)):
        turn.forbid(rule, f"{station} is Closed.")


@hookimpl
def check_arrival(turn: Turn, place: Place) -> None:
    if Closed in turn.slices:
        _check_open(turn, place.station)


@hookimpl(tryfirst=True)
def after_action(turn: Turn, action: Action) -> None:
    """Nor may a Piece be Shunted there."""
    if Closed in turn.slices and turn.row(action).rule not in turn.rules._written:
        for shift in turn._shifts[pending(turn).shifts :]:
            _check_open(turn, shift.end)


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    return (f"{station} is Closed (rule {rule})." for station, rule in sorted(table.get(Closed).by_rule.items()))


@hookimpl
def marks(table: Table) -> Iterator[Mark]:
    for station, rule in sorted(table.get(Closed).by_rule.items()):
        yield Mark(station, "flag", "Closed", meaning=f"Closed (rule {rule})")


@hookimpl
def position(table: Table) -> Iterator[str]:
    return (f"@set rule {rule} closing {station}" for station, rule in sorted(table.get(Closed).by_rule.items()))


@directive("set rule {text} closing {station}")
def restore(table: Table, text: str, station: str) -> None:
    if text not in table.rules._written:
        raise unreadable(f"No enacted rule has the number {quoted(text)}.")
    set_closed(table, station, text)
