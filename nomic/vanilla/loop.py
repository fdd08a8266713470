"""Rule 1.8.1: the Dollis Hill Loop."""

from collections.abc import Iterator

from nomic.plugin import SpecialMove, Table, Turn, action, directive, hookimpl
from nomic.vanilla.rounds import Effect, begin, effects, renew, until

LOOP = Effect("loop")


@action("dollis-hill-loop")
def dollis_hill_loop(turn: Turn) -> None:
    if LOOP in effects(turn):
        turn.forbid("1.8", "The Loop holds already.")
    here, station = turn.place and turn.place.station, turn.figure("dollis-hill-loop.station", str)
    if here != station:
        turn.forbid("1.8.1/terms", f"The Loop is declared at {station}, not {f'at {here}' if here else 'off the Map'}.")
    renew(turn, LOOP)
    turn.log(f"The {station} Loop begins", "1.8.1")


@action("sidestep")
def sidestep(turn: Turn) -> None:
    if LOOP not in effects(turn):
        turn.forbid("1.8.1/terms", "There is no Loop to Sidestep.")


@hookimpl
def special_moves(turn: Turn) -> Iterator[SpecialMove]:
    if LOOP in effects(turn) and not turn.played("sidestep"):
        passing = turn.play.move and not turn.play.move.to
        if turn.place or (passing and any(piece.place for piece in turn.pieces_of(turn.mover))):
            station = turn.figure("dollis-hill-loop.station", str)
            why = f"{station} while the Loop holds, unless the Play has a [Sidestep]"
            yield SpecialMove({station}, "1.8.1", why, unstoppable=True)


@hookimpl
def after_move(turn: Turn) -> None:
    if turn.route and turn.route.special and turn.route.special.rule == "1.8.1":
        turn.set_lv(turn.mover, 0, "1.8.1")


@directive("set {player} loop")
def set_loop(table: Table, player: str) -> None:
    if (station := table.figure("dollis-hill-loop.station", str)) not in table.board.stations:
        raise table.illegal("3.0.c", f"This Map has no {station}.")
    begin(table, LOOP, player)


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if LOOP in effects(table):
        yield f"The {table.figure('dollis-hill-loop.station', str)} Loop holds {until(table, LOOP)}."
