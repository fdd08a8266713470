"""Rule 1.3.2: whose Turn it is."""

from collections.abc import Iterator

from nomic.plugin import Table, Turn, directive, hookimpl
from nomic.vanilla.drone import DRONE, people
from nomic.vanilla.rounds import end_round
from nomic.vanilla.winning import check_not_over


def next_seat(table: Table, player: str) -> str:
    seats = list(table.players)
    return seats[(seats.index(player) + 1) % len(seats)]


@hookimpl
def check_play(turn: Turn) -> None:
    if turn.winners:
        check_not_over(turn)
    elif not turn.player.active and turn.mover != DRONE:
        hint = f"@active {turn.mover} brings them back."
        turn.forbid("1.3.2/inactive", f"{turn.mover} is Inactive.", hint, subject=turn.mover)
    elif turn.to_play != turn.mover and turn.player.active:
        turn.forbid("1.3.2", f"It is {turn.to_play}'s Turn, not {turn.mover}'s.")


@hookimpl
def pass_turn(table: Table, player: str, before: Table) -> None:
    if table.applies("1.3.2"):
        table.to_play = next_seat(table, player)
    end_round(table, player, before)


@hookimpl
def settle(table: Table) -> None:
    """Pass over Inactive Players, whose Rounds end as their Turns would have."""
    if table.winners:
        table.to_play = None
    elif table.to_play and table.to_play in table.players and table.players[table.to_play].active:
        return
    elif not any(player.active for player in table.players.values()):
        table.to_play = None
    elif table.applies("1.3.2"):
        seat = table.to_play or next(iter(table.players))
        while not table.players[seat].active:
            end_round(table, seat, table)
            seat = next_seat(table, seat)
        table.to_play = seat


def _set_active(table: Table, player: str, active: bool) -> None:
    if player == DRONE:
        raise table.illegal("1.15.1", "The Drone is Active just while an Active Player carries the Drone Stick.")
    table.update(player, active=active)


@directive("inactive {player}")
def inactive(table: Table, player: str) -> None:
    _set_active(table, player, False)


@directive("active {player}")
def active(table: Table, player: str) -> None:
    _set_active(table, player, True)


@directive("set turn {player}")
def set_turn(table: Table, player: str) -> None:
    if not table.players[player].active:
        table.forbid("1.3.2/inactive", f"{player} is Inactive, so it cannot be their Turn.", subject=player)
    table.to_play = player


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@inactive {name}" for name in people(table) if not table.players[name].active)
    if table.to_play and table.applies("1.3.2"):
        yield f"@set turn {table.to_play}"
