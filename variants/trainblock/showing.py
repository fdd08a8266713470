"""A Position as a document, as JSON and as a picture."""

from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from nomic.plugin import Mark, Scene, Section, Site, Stroke, Trail, Verdict, counted

from . import doubtful_marks
from .board import Board
from .network import MODES, Network, diagram, members
from .position import SIDES, Position, other
from .wording import hemmed_in


def _blocked_by(position: Position, network: Network, side: str) -> list[str]:
    return network.named(network.connected[network.numbers[position.at[side]]]) if side in position.at else []


def _standing(position: Position, board: Board) -> Iterator[str]:
    called = position.called
    if position.resigned:
        yield f"Won by {called(other(position.resigned))}. {called(position.resigned)} has resigned."
    elif board.is_lost():
        yield f"Won by {called(other(position.turn))}. {hemmed_in(position, board)}"
    else:
        yield f"{called(position.turn)} is to play, with {counted(board.moves().bit_count(), 'legal move')}."
    if not position.resigned:
        yield from doubtful_marks.about_ending(position, board)
    if position.modes != MODES:
        yield f"Modes: {', '.join(position.modes)}"
    if position.no_consecutive:
        yield "Nobody may make two of a team's moves in a row."
    if position.marks:
        yield "Corrected marks: " + "; ".join(f"{name} ({mark})" for name, mark in sorted(position.marks.items()))


def _teams(position: Position) -> Iterator[str]:
    for side in SIDES:
        if team := position.team(side):
            last = f" (last move by {position.last[side]})" if side in position.last else ""
            yield f"{side}: {', '.join(team)}{last}"


def sections(position: Position, board: Board) -> Iterator[Section]:
    network = board.network
    blocked = {side: _blocked_by(position, network, side) for side in SIDES}

    def row(side: str) -> tuple[str, ...]:
        name = f"{position.called(side)} ({side})" if position.team(side) else side
        if side not in position.at:
            return name, "(yet to open)", "", "0"
        lines = dict.fromkeys(route.line for route in network.routes_at[network.numbers[position.at[side]]])
        return name, position.at[side], ", ".join(lines), str(len(blocked[side]))

    yield Section("Play", [(line,) for line in _standing(position, board)])
    yield Section("Sides", [row(side) for side in SIDES], ("Side", "Station", "Lines", "Blocks"))
    yield Section("Teams", [(line,) for line in _teams(position)])
    lists = {f"Blocked by {position.called(side)}": blocked[side] for side in SIDES}
    lists["Used stations"] = sorted(position.used)
    yield from (Section(title, [("; ".join(names),)]) for title, names in lists.items() if names)


def describe(position: Position, board: Board) -> dict[str, Any]:
    loser = position.turn if board.is_lost() else position.resigned
    return {
        "to_play": position.turn,
        "winners": [other(loser)] if loser else [],
        "pieces": {side: {"station": position.at.get(side)} for side in SIDES},
        "blocked": board.network.named(board.blocked),
        "used": sorted(position.used),
        "teams": {side: position.team(side) for side in SIDES},
    }


@cache
def _drawn(network: Network) -> tuple[tuple[Site, ...], tuple[Stroke, ...]]:
    stations = [network.stations[number] for number in members(network.served)]
    strokes = (
        Stroke(network.names[min(pair)], network.names[max(pair)], route.line, route.colour, route.mode == "rail")
        for route in network.routes
        for pair in pairwise(route.stations)
    )
    return tuple(Site(s.name, s.lon, s.lat, s.interchange) for s in stations), tuple(dict.fromkeys(strokes))


def scene(position: Position, network: Network, last: Verdict | None) -> Scene:
    marks = [
        Mark(station, "shade", owner=side, meaning=f"Blocked by {position.called(side)}")
        for side in SIDES
        for station in _blocked_by(position, network, side)
    ]
    left = position.used - set(position.at.values())
    marks += [Mark(station, "block", meaning="Used already") for station in sorted(left)]
    marks += [
        Mark(position.at[side], "piece", position.called(side), side, meaning="Side")
        for side in SIDES
        if side in position.at
    ]
    trails = (Trail(last.route, "The last journey", last.player),) if last and len(last.route) > 1 else ()
    # An opening has no trail to say where to look.
    focus = (position.at[last.player],) if last and not trails and last.player in position.at else ()
    return Scene(*_drawn(network), tuple(marks), trails, SIDES, focus=focus, diagram=diagram())
