"""Rule 2.2.1, Terminal Velocity."""

from collections.abc import Iterable, Iterator

from nomic.plugin import Map, Place, Problem, SpecialMove, Turn, hookimpl
from nomic.vanilla import speed_limit


def _termini_ahead(board: Map, steps: Iterable[Place], visited: frozenset[str]) -> Iterator[str]:
    for step in steps:
        if step.station not in visited and step not in board.wrong_way:
            if board.is_terminus(step.station):
                yield step.station
            yield from _termini_ahead(board, board.ways(step).onward, visited | {step.station})


def _slowest_lv(turn: Turn) -> int:
    return min(turn.player.lv, turn.before.players[turn.mover].lv)


@hookimpl
def special_moves(turn: Turn) -> Iterator[SpecialMove]:
    if (start := turn.heading) and _slowest_lv(turn) >= speed_limit(turn, start.line):
        termini = set(_termini_ahead(turn.board, turn.board.setting_off(start), frozenset({start.station})))
        yield SpecialMove(termini, "2.2.1", "a Terminus ahead", optional=True)


@hookimpl
def explain_move(turn: Turn) -> Iterator[Problem]:
    if not turn.applies("2.2.1"):
        return
    to, start = turn.play.move and turn.play.move.to, turn.place
    if to and start and turn.board.is_terminus(to.station) and turn.board.serves(start.line, to.station):
        limit = speed_limit(turn, start.line)
        why = (
            f"{to.station} is not ahead" if _slowest_lv(turn) >= limit else f"it needs LV {limit} from the Turn's start"
        )
        yield turn.rules.problem("2.2.1", f"Terminal Velocity does not help: {why}.")
