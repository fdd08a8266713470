"""Rules 1.19.1 and 1.4.26: Charge, and Electroplating, which uses it."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import PLASTIC, TOKEN_NAMES, Cost, Table, Tokens, Turn, action, directive, hookimpl


class Platings(NamedTuple):
    """Where a Player has Electroplated."""

    stations: frozenset[str] = frozenset()


def _add_charge(turn: Turn, amount: int, rule: str) -> None:
    was = turn.player.charge
    if (charge := max(0, was + amount)) != was:
        turn.update(turn.mover, charge=charge)
        turn.log(f"{turn.mover}'s Charge goes from {was} to {charge}", rule)


@hookimpl
def collect(turn: Turn) -> None:
    if turn.route and not turn.route.special and turn.applies("1.19.1"):
        stations, route = turn.board.stations, turn.route.stations
        _add_charge(turn, stations[route[-1]].current - stations[route[0]].current, "1.19.1")


def _price(turn: Turn, cost: Cost, token: str) -> Cost:
    return Cost(cost.tokens + Tokens.of(token, cost.plastic), any=cost.any)


@action("electroplating", price=_price)
def electroplating(turn: Turn, token: str) -> None:
    station, needed = turn.here("1.4.26").station, turn.figure("electroplating.charge", int)
    plated = turn.player.get(Platings).stations
    if token not in PLASTIC:
        turn.forbid("1.4.26", f"{TOKEN_NAMES[token]} is not Plastic.")
    if station in plated:
        turn.forbid("1.4.26", f"{turn.mover} has Electroplated at {station} already.")
    if turn.player.charge < needed:
        message = f"This takes {needed} Charge; {turn.mover} has {turn.player.charge}."
        turn.forbid("electroplating.charge", message, "Charge comes from Moving outwards.")
    _add_charge(turn, -needed, "1.4.26")
    turn.put_on_player(turn.mover, Platings(plated | {station}))


@directive("set {player} charge {number}")
def set_charge(table: Table, player: str, number: int) -> None:
    if number and "1.19.1" in table.rules.suspended:
        raise table.illegal(table.rules.suspended["1.19.1"], "This game has no Charge.")
    table.update(player, charge=number)


@directive("set {player} plated {stations}")
def set_platings(table: Table, player: str, stations: tuple[str, ...]) -> None:
    table.put_on_player(player, Platings(frozenset(stations)))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if stations := player.get(Platings).stations:
            yield f"{name} has Electroplated at {'; '.join(sorted(stations))}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if player.charge:
            yield f"@set {name} charge {player.charge}"
        if stations := player.get(Platings).stations:
            yield f"@set {name} plated {', '.join(sorted(stations))}"
