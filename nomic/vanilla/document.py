"""Section 1.2: the parts of the Game State Document, and of its JSON, that belong to no one rule."""

from collections.abc import Iterator
from typing import Any

from nomic.plugin import TOKEN_NAMES, Piece, Section, Table, hookimpl, hookspecs, listed
from nomic.vanilla.game_time import is_peak


def _summary(table: Table) -> Section:
    rows = [f"Game Time: {table.time}" + (" (Peak Hours)" if is_peak(table) else "")]
    if table.winners:
        rows.append(f"Won by: {listed(table.winners, most=len(table.winners))}")
    elif table.to_play:
        rows.append(f"To play: {table.to_play}")
    if inactive := [name for name, player in table.players.items() if not player.active]:
        rows.append(f"Inactive: {', '.join(inactive)}")
    return Section("", [(row,) for row in rows])


def _token_table(table: Table) -> Section:
    def label(name: str) -> str:
        marks = table.hooks.each(hookspecs.badge, table, name)
        return name + "".join(f" ({mark})" for mark in marks)

    rows = [
        (label(name), *map(str, (player.lv, *player.tokens.counts, player.charge, player.points)))
        for name, player in table.players.items()
    ]
    return Section("Token Table", rows, ("Player", "LV", *TOKEN_NAMES, "Charge", "Points"))


def _direction(table: Table, piece: Piece) -> str:
    place = piece.place
    if not place:
        return ""
    if not place.came_from and not place.towards:
        return "either way"
    steps = table.board.setting_off(place)
    ahead = [step.station for step in steps if step not in table.board.wrong_way] or table.board.ways(place).ahead
    bound = {table.board.bound(step) for step in steps}
    way = f"{bound.pop() if len(bound) == 1 else ''} to {listed(ahead, 'or')}".strip()
    return f"{way}; either way for {listed(sorted(piece.free_for))}" if piece.free_for else way


def _pieces_in_order(table: Table) -> list[Piece]:
    """In their owners' order of play. A shared Piece is among the first Player's."""
    seats: dict[str | None, int] = {None: 0} if table.players else {}
    seats |= {name: seat for seat, name in enumerate(table.players)}
    return sorted((p for p in table.pieces.values() if p.owner in seats), key=lambda piece: seats[piece.owner])


def _piece_table(table: Table) -> Section:
    rows, spelt_out = [], []
    for piece in _pieces_in_order(table):
        station, direction = str(piece.place or "off the Map"), _direction(table, piece)
        said = None if piece.place else table.hooks.first(hookspecs.whereabouts, table, piece)
        rows.append((piece.name, station, direction))
        spelt_out.append((piece.name, said or station, direction))
    return Section("Pieces", rows, ("Piece", "Station", "Direction"), spelt_out=spelt_out)


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    yield _summary(table)
    yield _token_table(table)
    yield _piece_table(table)
    yield Section("Homes", [(name, p.home) for name, p in table.players.items() if p.home], ("Player", "Home"))
    yield Section("States of Play", [(line,) for line in table.hooks.gather(hookspecs.states_of_play, table)])


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data.update(time=str(table.time), to_play=table.to_play, winners=list(table.winners))
    data["players"] = {
        name: {
            "lv": player.lv,
            "charge": player.charge,
            "points": player.points,
            "home": player.home,
            "active": player.active,
            "tokens": dict(zip(TOKEN_NAMES, player.tokens.counts, strict=True)),
            "possessions": list(player.possessions),
        }
        for name, player in table.players.items()
    }
    data["pieces"] = {
        piece.name: {"station": piece.place and piece.place.station, "line": piece.place and piece.place.line}
        for piece in _pieces_in_order(table)
    }
