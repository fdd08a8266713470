"""Rule 1.4.16: Eating."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Table, Tokens, Turn, action, directive, hookimpl
from nomic.vanilla.possessions import check_carried, has_quality, list_price, take
from nomic.vanilla.velocity import check_lv


class Meal(NamedTuple):
    """The LV that wears off as the Player's next Play starts."""

    lv: int = 0


@hookimpl
def check_form(turn: Turn) -> None:
    for later in turn.judged[1:]:
        if later.id == "eating":
            turn.forbid("1.4.16", "Eating must be the Turn's first Action.", span=later.span)


@action("eating")
def eating(turn: Turn, possession: str) -> None:
    check_carried(turn, turn.mover, possession, "1.4.16")
    if not has_quality(turn, possession, "Edible"):
        turn.forbid("1.4.16", f"The {possession} is not Edible.")
    rise = (list_price(turn, possession) or Tokens()).total
    take(turn, turn.mover, possession, "1.4.16")
    turn.set_lv(turn.mover, check_lv(turn.player.lv + rise), "1.4.16")
    turn.put_on_player(turn.mover, Meal(rise))


@hookimpl
def start_turn(turn: Turn) -> None:
    if Meal in turn.player.slices:
        fall = turn.player.get(Meal).lv
        turn.set_lv(turn.mover, turn.player.lv - fall, "1.4.16")
        turn.put_on_player(turn.mover, Meal())


@directive("set {player} fed {number}")
def set_fed(table: Table, player: str, number: int) -> None:
    table.put_on_player(player, Meal(check_lv(number)))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if fall := player.get(Meal).lv:
            # A stored GSD must agree with itself word for word.
            their = "their" if table.rules.edition >= 3 else "eir"
            yield f"{name} has eaten: {their} LV falls by {fall} as {their} next Play starts."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if fall := player.get(Meal).lv:
            yield f"@set {name} fed {fall}"
