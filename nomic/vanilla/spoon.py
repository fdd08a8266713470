"""Rule 1.7.4: Spoon."""

from collections.abc import Iterator

from nomic.plugin import TOKEN_NAMES, Action, Player, Table, Tokens, Turn, action, hookimpl, listed, suggest
from nomic.vanilla.game_time import minutes_bought
from nomic.vanilla.possessions import check_carried, give, take

CLAMP = "Spoon Clamp"


def _way_out(turn: Turn) -> str:
    quadrant = turn.rules.value("unspoon.quadrant", int)
    return suggest(
        f"Spoon lasts until a Move to Quadrant {quadrant} is followed by {{}}.", Action("unspoon"), later=True
    )


def in_spoon(player: Player) -> bool:
    """Whether a Player carries a Spoon Clamp."""
    return CLAMP in player.possessions


@action("spooning")
def spooning(turn: Turn, player: str) -> None:
    here = turn.here("1.7.4").station
    near = turn.board.neighbours(here)
    if player == turn.mover or not any(p.place and p.place.station in near for p in turn.pieces_of(player)):
        turn.forbid("1.7.4", f"Only another Player next to {here} can be Spooned.", f"That is at {listed(near, 'or')}.")
    give(turn, player, CLAMP, "1.7.4")


@action("unspoon")
def unspoon(turn: Turn) -> None:
    check_carried(turn, turn.mover, CLAMP, "1.7.4")
    station, wanted = turn.board.stations[turn.moved_to("1.7.4").station], turn.figure("unspoon.quadrant", int)
    if station.quadrant != wanted:
        turn.forbid("1.7.4", f"{station.name} is in Quadrant {station.quadrant}; Unspoon needs Quadrant {wanted}.")
    take(turn, turn.mover, CLAMP, "1.7.4")


@hookimpl
def check_play(turn: Turn) -> None:
    if in_spoon(turn.player) and turn.minutes > (limit := turn.figure("spoon.minutes", int)):
        message = f"This Turn takes {turn.minutes} minutes, and in Spoon {turn.mover} has only {limit}."
        if not turn.applies("1.7.4/minutes"):
            return
        if turn.minutes <= limit + minutes_bought(turn):
            turn.forbid("1.7.4/whole-turn", message, _way_out(turn))
        else:
            turn.forbid("1.7.4/minutes", message, _way_out(turn))


@hookimpl
def check_spending(turn: Turn, tokens: Tokens) -> None:
    if in_spoon(turn.player) and (
        barred := [TOKEN_NAMES[kind] for kind in turn.figure("spoon.bars", tuple) if tokens[kind]]
    ):
        message = f"{turn.mover} is in Spoon, and may not spend {listed(barred, 'or')}."
        turn.forbid("1.7.4/spending", message, _way_out(turn), subject=turn.action)


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield from (f"{name} is in Spoon." for name, player in table.players.items() if in_spoon(player))
