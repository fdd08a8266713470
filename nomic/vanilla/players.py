"""Rules 1.1.2 and 1.1.8: a new game, joining and leaving."""

import re
from collections.abc import Iterator

from nomic.plugin import (
    Piece,
    Player,
    Table,
    Tokens,
    counted,
    directive,
    hookimpl,
    hookspecs,
    limits,
    name_key,
    quoted,
    unreadable,
)
from nomic.vanilla.drone import DRONE, has_drone, people
from nomic.vanilla.names import new_name
from nomic.vanilla.order import next_seat
from nomic.vanilla.proposals import settle_kudos
from nomic.vanilla.rounds import bequeath
from nomic.vanilla.winning import check_not_over, win


def _entrant(text: str) -> tuple[str, str]:
    """A name, and any label in brackets after it."""
    found = re.fullmatch(r"(.*?)\s*\(([^()]+)\)", text.strip())
    return (new_name(found[1]), found[2].strip()) if found else (new_name(text.strip()), "")


def _seat(table: Table, name: str, label: str, players: int) -> None:
    pieces = table.hooks.first(hookspecs.pieces_for, table, name, players)
    pieces = [Piece(name, name)] if pieces is None else pieces
    taken = {name_key(other): other for other in (*table.players, *table.pieces)}
    if name != DRONE:
        taken[name_key(DRONE)] = DRONE
    for new in (name, *(piece.name for piece in pieces)):
        if name_key(new) in taken:
            raise unreadable(f"The name {quoted(new)} is taken, by {taken[name_key(new)]}.")
    seated = [*table.players.values(), Player(name, table.figure("start.tokens", Tokens))]
    table.players = {player.name: player for player in sorted(seated, key=lambda player: player.name == DRONE)}
    table.pieces = {**table.pieces, **{piece.name: piece for piece in pieces}}
    if not any(table.hooks.each(hookspecs.enrol, table, name, label)) and label:
        raise unreadable(f"No rule in play gives a meaning to ({label}) after {name}'s name.")


@directive("set players {text}")
def seat_everyone(table: Table, text: str) -> None:
    """Seat the Players of a game already under way, which need not be able to start."""
    if table.players:
        raise unreadable("The Players have been listed already.", "Use @join and @resign.")
    entrants = [_entrant(part) for part in re.split(r"[,;](?![^()]*\))", text) if part.strip()]
    entrants = [(name, label) for name, label in entrants if name != DRONE]
    _check_room(len(entrants))
    for name, label in entrants:
        _seat(table, name, label, len(entrants))
    if has_drone(table):
        _seat(table, DRONE, "", len(entrants))


def _check_room(players: int) -> None:
    if players > limits.PLAYERS:
        raise unreadable(f"A game may have {limits.PLAYERS} Players; this would have {players}.")


@directive("players {text}")
def start_game(table: Table, text: str) -> None:
    seat_everyone.perform(table, text)
    table.hooks.check(hookspecs.check_players, table, None)


@hookimpl
def check_players(table: Table, joiner: str | None) -> None:
    needed, has = table.figure("start.players", int), len(people(table))
    if has >= len(table.board.stations):
        raise table.illegal("3.0.c", f"This Map has too few Stations for each of {has} Players to have a Home.")
    if has < needed and not joiner:
        table.forbid("start.players", f"A game needs {counted(needed, 'Player')} besides the Drone; this has {has}.")


@directive("join {text}")
def join(table: Table, text: str) -> None:
    if not table.players:
        raise unreadable("There is no game to join yet.", "@players comes first.")
    check_not_over(table)
    name, label = _entrant(text)
    if name == DRONE and DRONE not in table.players:
        table.forbid("1.1.8/drone", "This game has no Drone, and nobody may take its name.")
    _check_room(len(people(table)) + 1)
    _seat(table, name, label, len(people(table)) + 1)
    table.hooks.check(hookspecs.check_players, table, name)
    settle_kudos(table)


@directive("resign {player}")
def resign(table: Table, player: str) -> None:
    check_not_over(table)
    if player == DRONE:
        raise table.illegal("1.15.1", "Every game has a Drone: it cannot resign.")
    bequeath(table, player)
    if table.to_play == player:
        table.to_play = next_seat(table, player)
    table.players = {name: other for name, other in table.players.items() if name != player}
    table.pieces = {
        name: piece._replace(free_for=piece.free_for - {player})
        for name, piece in table.pieces.items()
        if piece.owner != player
    }
    settle_kudos(table)
    if len(people(table)) == 1:
        win(table, people(table)[0])
    elif not people(table):
        raise table.illegal("1.1.8/seat", "The only Player cannot resign.")


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield f"@set players {', '.join(people(table))}"
