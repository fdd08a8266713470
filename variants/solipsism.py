"""Section 2.13, Solipsism. Its ruleset takes away the Drone (2.13.1) and Electroplating (2.13.2)."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Action, ActionRow, Piece, Table, Turn, Variant, directive, hookimpl, name_key
from nomic.vanilla import DRONE

VARIANT = Variant.bundled("solipsism")


class HomeAction(NamedTuple):
    """Whether a Player has played [Home]."""

    used: bool = False


@hookimpl
def pieces_for(table: Table) -> list[Piece] | None:
    if not table.applies("2.13.1"):
        return None
    return [] if table.pieces else [Piece("shared", owner=None)]


@hookimpl
def read_name(table: Table, text: str) -> None:
    if name_key(text) == name_key(DRONE):
        table.forbid("2.13.1", "There is no Drone in Solipsism.")


@hookimpl
def bars_action(table: Table, row: ActionRow) -> str | None:
    return "solipsism.void" if row.id in table.figure("solipsism.void", tuple) else None


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    if action.id == "home" and turn.player.get(HomeAction).used:
        turn.forbid("2.13.1", f"{turn.mover} has played [Home] already, and may do so only once.")


@hookimpl
def after_action(turn: Turn, action: Action) -> None:
    if action.id == "home":
        set_homed.perform(turn, turn.mover)


@directive("set {player} homed")
def set_homed(table: Table, player: str) -> None:
    table.put_on_player(player, HomeAction(used=True))


def _who_has_used_home(table: Table) -> list[str]:
    return [name for name, player in table.players.items() if player.get(HomeAction).used]


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield from (f"{name} has used their [Home]." for name in _who_has_used_home(table))


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@set {name} homed" for name in _who_has_used_home(table))
