"""Rules 1.4.1, 1.4.4 and 1.4.b: collecting, running and giving Tokens. Exchanges and Bonanza need only their rows."""

from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

from nomic.plugin import Action, FrozenMap, Table, Tokens, Turn, action, directive, hookimpl
from nomic.vanilla.amounts import amounts_held
from nomic.vanilla.hats import HAT_KINDS, is_of_kind
from nomic.vanilla.spoon import in_spoon

_BY_LINES = ("collect.one-line", "collect.two-lines", "collect.more-lines")


class Runs(NamedTuple):
    """Where a Player has run Tokens."""

    stations: frozenset[str] = frozenset()


@hookimpl
def collect(turn: Turn) -> None:
    if not turn.route or turn.route.special:
        return
    place, carried = turn.route.end, turn.player.possessions
    lines = len(turn.board.open_lines(place.station))
    tokens = turn.figure(_BY_LINES[min(lines, 3) - 1], Tokens) if lines else Tokens()
    if carried:
        zones = turn.board.stations[place.station].zones
        if any(f"Zone {zone} Pass" in carried for zone in zones) and turn.applies("1.4.1/pass", place):
            tokens += turn.figure("collect.pass", Tokens)
        if any(f"{kind} Hat" in carried and is_of_kind(turn, place.station, kind) for kind in HAT_KINDS):
            tokens += turn.figure("collect.hat", Tokens)
        if in_spoon(turn.player):
            tokens *= turn.figure("spoon.multiplier", int)
    turn.gain(turn.mover, tokens, "1.4.1", "collects")


def has_run(table: Table, player: str) -> frozenset[str]:
    return table.players[player].get(Runs).stations


def termini_left(table: Table, player: str) -> frozenset[str]:
    """Where this Player may still run Tokens."""
    excluded = table.rules.value("token-running.excluded", tuple) if table.applies("1.4.4/excluded") else ()
    run = has_run(table, player) if table.applies("1.4.4/once") else frozenset()
    return table.board.termini - run - set(excluded)


@action("token-running")
def token_running(turn: Turn) -> None:
    station = turn.here("1.4.4").station
    if not turn.board.is_terminus(station):
        turn.forbid("1.4.4", f"{station} is not a Terminus.", "At a Terminus every Line that serves it ends.")
    if station in turn.figure("token-running.excluded", tuple):
        turn.forbid("token-running.excluded", f"There is no Token Running at {station}.")
    if station in has_run(turn, turn.mover):
        turn.forbid("1.4.4/once", f"{turn.mover} has run Tokens at {station} already.", "It is once at each.")
    turn.put_on_player(turn.mover, Runs(has_run(turn, turn.mover) | {station}))


def _gifts(turn: Turn) -> Iterator[dict[str, Any]]:
    for kind, _ in turn.player.tokens.held():
        yield from ({"tokens": Tokens.of(kind, 2), "player": player} for player in turn.players)


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    if id == "giving-tokens":
        for tokens, player in product(amounts_held(turn), turn.players):
            yield Action(id, FrozenMap[str, Any](tokens=tokens, player=player), wording=int(tokens.total == 1))


@action("giving-tokens", options=_gifts)
def giving_tokens(turn: Turn, tokens: Tokens, player: str) -> None:
    if player == turn.mover or not tokens:
        turn.forbid("1.4.b", "A gift is at least one Token, to another Player.")
    turn.lose(turn.mover, tokens, "1.4.b", "gives away")
    turn.gain(player, tokens, "1.4.b")


@directive("set {player} tokens {tokens}")
def set_tokens(table: Table, player: str, tokens: Tokens) -> None:
    table.update(player, tokens=tokens)


@directive("set {player} ran {stations}")
def set_runs(table: Table, player: str, stations: tuple[str, ...]) -> None:
    table.put_on_player(player, Runs(frozenset(stations)))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for name in table.players:
        if stations := has_run(table, name):
            yield f"{name} has run Tokens at {'; '.join(sorted(stations))}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        yield f"@set {name} tokens {player.tokens.codes()}"
        if stations := has_run(table, name):
            yield f"@set {name} ran {', '.join(sorted(stations))}"
