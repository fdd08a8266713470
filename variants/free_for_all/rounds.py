"""Rule 2.12.1: how long a Round is when there is no order of play."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Action, Table, Turn, directive, hookimpl, unreadable
from nomic.vanilla import DRONE, Effect, begin, block_on, effects, lapse


class RoundsSoFar(NamedTuple):
    """The effects under which a Player has had a Turn, and the Stations where their Blocks have only just ended."""

    effects: frozenset[Effect] = frozenset()
    unblocked: frozenset[str] = frozenset()


def _change(table: Table, player: str, since: RoundsSoFar) -> None:
    if since != table.players[player].get(RoundsSoFar):
        table.put_on_player(player, since)


def _end_rounds(table: Table, player: str, before: Table) -> None:
    """End the effects for which this is the Player's second Turn."""
    for effect, author in effects(before).items():
        is_second_turn = author == player or effect in before.players[player].get(RoundsSoFar).effects
        if is_second_turn and not table.applies("1.3.b"):
            lapse(table, effect, "2.12.1")
            for name, other in table.players.items():
                lived, unblocked = other.get(RoundsSoFar)
                ended = (
                    {effect.station} if effect.station and name == author and table.applies("2.12.1/blocks") else set()
                )
                _change(table, name, RoundsSoFar(lived - {effect}, unblocked | ended))


@hookimpl
def start_turn(turn: Turn) -> None:
    _end_rounds(turn, turn.mover, turn.fork())


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id != "blocking":
        return
    for name, player in turn.players.items():
        if action["station"] in player.get(RoundsSoFar).unblocked:
            message = f"{name}'s Block on {action['station']} has only just ended."
            turn.forbid("2.12.1/blocks", message, f"Someone other than {name} must finish a Turn first.")


@hookimpl
def pass_turn(table: Table, player: str, before: Table) -> None:
    # A Turn that was only allowed never started, so its Rounds end here.
    _end_rounds(table, player, before)
    for name, other in table.players.items():
        since = other.get(RoundsSoFar)
        if name == player:
            lived = frozenset(effect for effect, author in effects(table).items() if author != player)
            _change(table, name, since._replace(effects=lived))
        elif player != DRONE:
            _change(table, name, since._replace(unblocked=frozenset()))


@directive("set {player} outlasting {station}", "set {player} outlasting the {text}")
def set_outlasting(table: Table, player: str, station: str = "", text: str = "") -> None:
    """The Player has had a Turn since this Block, or the Knip or the Loop, began."""
    since = table.players[player].get(RoundsSoFar)
    effect = block_on(station) if station else Effect(text.lower())
    _change(table, player, since._replace(effects=since.effects | ({effect} & effects(table).keys())))


@directive("set lingering blocking {station}", "set lingering {text}")
def set_lingering(table: Table, station: str = "", text: str = "") -> None:
    """A Block, the Knip or the Loop whose author has resigned."""
    if not station and text.lower() not in ("knip", "loop"):
        raise unreadable("What lingers is a Block, the Knip or the Loop.")
    begin(table, block_on(station) if station else Effect(text.lower()), "")


@directive("set {player} unblocked {station}")
def set_unblocked(table: Table, player: str, station: str) -> None:
    since = table.players[player].get(RoundsSoFar)
    _change(table, player, since._replace(unblocked=since.unblocked | {station}))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for effect, author in sorted(effects(table).items()):
        enders = [
            name
            for name, player in table.players.items()
            if name == author or effect in player.get(RoundsSoFar).effects
        ]
        if enders:
            yield f"{effect} ends as {' or '.join(enders)} next plays."
    for name, player in table.players.items():
        for station in sorted(player.get(RoundsSoFar).unblocked):
            yield f"{station} may not be Blocked until someone other than {name} has played."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        lived, unblocked = player.get(RoundsSoFar)
        yield from (f"@set {name} outlasting {effect.station or 'the ' + effect.kind}" for effect in sorted(lived))
        yield from (f"@set {name} unblocked {station}" for station in sorted(unblocked))
