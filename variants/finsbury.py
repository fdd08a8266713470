"""Section 2.3, The Finsbury Option."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

from nomic.plugin import (
    Action,
    Barrier,
    MapChange,
    Place,
    Ruleset,
    SpecialMove,
    Subject,
    Table,
    Terrain,
    Transfer,
    Turn,
    Variant,
    action,
    hookimpl,
    listed,
    slot,
    steps_along,
    unreadable,
)
from nomic.vanilla import is_peak, read_stations, restack, spelt, token_stacks

VARIANT = Variant.bundled("finsbury-option")

# 2.3.1 More Lines to Play With


@hookimpl
def map_change(rules: Ruleset) -> MapChange:
    return MapChange(lines=rules.value("finsbury.lines", tuple), finished=rules.value("finsbury.finished", tuple))


def _closed_stretches(table: Table) -> list[tuple[str, ...]]:
    if is_peak(table) and table.time.day not in table.figure("finsbury.closed-days", tuple):
        return []
    branches = table.figure("finsbury.moorgate-branch", tuple), table.figure("finsbury.city-branch", tuple)
    return [stretch for stretch in branches if stretch]


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield from (f"Thameslink is closed from {stretch[0]} to {stretch[-1]}." for stretch in _closed_stretches(table))


@hookimpl
def terrain(turn: Turn) -> Iterator[Terrain]:
    for stretch in _closed_stretches(turn):
        why = f"Thameslink runs from {stretch[0]} to {stretch[-1]} in weekday Peak Hours only, and it is {turn.time}."
        yield Barrier(steps_along(stretch, "TL"), "2.3.1", why)
    yield from (Transfer(*pickered["pair"]) for pickered in turn.played("pickering"))


@hookimpl
def waives(table: Table, rule: str, subject: Subject) -> bool:
    """2.3.1: no Zone Pass covers the new Lines. 2.3.3: a Strile needs only Stacks of one height."""
    if rule == "1.7.a/identical" and isinstance(subject, tuple) and table.applies("2.3.3"):
        return len({len(token_stacks(table).get(str(station), ())) for station in subject}) == 1
    return (
        rule == "1.4.1/pass"
        and isinstance(subject, Place)
        and subject.line in table.rules.value("finsbury.lines", tuple)
    )


# 2.3.2 Home Isn't Where The Start Is


@hookimpl
def after_action(turn: Turn, action: Action) -> None:
    if action.id == "declare-home" and not turn.player.started and turn.applies("2.3.2"):
        board, home = turn.board, turn.board.stations[action["station"]]
        lines = board.lines_at(home.name)
        near = {
            name
            for name, station in board.stations.items()
            if station.quadrant == home.quadrant and any(board.serves(line, name) for line in lines)
        }
        turn.granted = SpecialMove(near, "2.3.2", f"a Station in Quadrant {home.quadrant} on {listed(lines, 'or')}")


# 2.3.4 Pickering


@slot("pair", lambda pair, spell: " and ".join(map(spell, pair)), "<station> and <station>")
def read_pair(table: Table, text: str) -> tuple[str, ...]:
    pair: tuple[str, ...] = read_stations.read(table, text)
    if len(pair) != 2:
        raise unreadable("A Pickering is of two Stations.", "Write [Pickering <station> and <station>].")
    return pair


def _identical_stacks(turn: Turn) -> Iterator[dict[str, Any]]:
    stacks = token_stacks(turn)
    return ({"pair": (a, b)} for a, b in combinations(stacks, 2) if stacks[a] == stacks[b])


@action("pickering", options=_identical_stacks)
def pickering(turn: Turn, pair: tuple[str, str]) -> None:
    stacks = token_stacks(turn)
    if pair[0] not in stacks or stacks[pair[0]] != stacks.get(pair[1]):
        facts = " and ".join(f"{station} has {spelt(stacks.get(station, ())) or 'none'}" for station in pair)
        turn.forbid("2.3.4", f"A Pickering needs two identical Stacks; {facts}.")
    if len({turn.board.stations[station].quadrant for station in pair}) == 1:
        turn.forbid("2.3.4", f"{pair[0]} and {pair[1]} are in the same Quadrant.")
    paid = [kind for kind, number in turn.paid.held() for _ in range(min(number, 2))]
    for station, token in zip(pair, paid, strict=False):
        restack(turn, station, (*stacks.get(station, ()), token)[-turn.figure("stacks.height", int) :], "2.3.4")


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id == "claiming-token" and any(action["station"] in each["pair"] for each in turn.played("pickering")):
        turn.forbid("2.3.4", f"No Token may be picked up from {action['station']} while it is Pickered.")
