"""Where a bot should make for: out of a Cascade or Spoon, to Termini until it can pay for MC, and then to MC."""

from nomic.plugin import Advice, Tokens, Turn, hookimpl
from nomic.vanilla.cascade import Cascade
from nomic.vanilla.hats import name_holds
from nomic.vanilla.spoon import in_spoon
from nomic.vanilla.tokens import has_run
from nomic.vanilla.winning import mc_is_open

# With fewer tolls than this in hand, a Cascade could leave the Piece with no Move.
_SPARE_TOLLS = 4


@hookimpl
def advise(turn: Turn) -> Advice:
    cost, running = turn.rules.actions["opening-mc"].cost.tokens, turn.rules.actions["token-running"].gain
    excluded = turn.rules.value("token-running.excluded", tuple) if turn.applies("1.4.4/excluded") else ()
    termini = turn.board.termini - has_run(turn, turn.mover) - set(excluded)
    if turn.get(Cascade).running and not turn.player.tokens.covers(
        turn.rules.value("cascade.toll", Tokens) * _SPARE_TOLLS
    ):
        ends = tuple(
            name
            for name in turn.board.stations
            if name_holds(turn.board, name, turn.rules.value("terminating-cascade.words", tuple))
        )
        return Advice(ends, "to end the Cascade", urgent=True)
    if mc_is_open(turn):
        return Advice((turn.board.goal,), "while it is open")
    if in_spoon(turn.player):
        quadrant = turn.rules.value("unspoon.quadrant", int)
        return Advice(tuple(name for name, s in turn.board.stations.items() if s.quadrant == quadrant), "to Unspoon")
    if turn.player.tokens.covers(cost):
        return Advice((turn.board.goal,), "with enough to open it")
    return Advice(tuple(sorted(termini)) if running else (), "to run Tokens")
