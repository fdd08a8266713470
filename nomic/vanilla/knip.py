"""Rule 1.8.a: Knip."""

from collections.abc import Iterator

from nomic.plugin import TOKEN_NAMES, Table, Tokens, Turn, action, directive, hookimpl, listed
from nomic.vanilla.rounds import Effect, begin, effects, renew, until

KNIP = Effect("knip")


@action("knip")
def knip(turn: Turn) -> None:
    if KNIP in effects(turn):
        turn.forbid("1.8", "Knip holds already.")
    renew(turn, KNIP)
    turn.log("Knip begins", "1.8.a")


@hookimpl
def check_spending(turn: Turn, tokens: Tokens) -> None:
    if KNIP in effects(turn) and (
        barred := [TOKEN_NAMES[kind] for kind in turn.figure("knip.bars", tuple) if tokens[kind]]
    ):
        message = f"Nobody may spend {listed(barred, 'or')} during Knip."
        turn.forbid("1.8.a", message, f"It holds {until(turn, KNIP)}.", subject=turn.action)


@directive("set {player} knip")
def set_knip(table: Table, player: str) -> None:
    begin(table, KNIP, player)


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if KNIP in effects(table):
        yield f"Knip holds {until(table, KNIP)}."
