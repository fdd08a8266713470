"""From the text of a refused Play to that of a legal one: mend any sure slip of the pen, then whatever it lacks."""

from collections.abc import Callable

from nomic.advice.nearest_play import nearest_legal
from nomic.advice.rewriting import rewritten
from nomic.engine.turn import Turn
from nomic.model.state import State
from nomic.model.verdict import Envelope, Refusal
from nomic.notation.plays import write_play
from nomic.reading.reader import Reader

_MOST_SLIPS = 8


def remedy(reader: Reader, state: State, text: str, envelope: Envelope, judge: Callable[[str], object]) -> str | None:
    """A whole Play that `judge` has let stand, or None."""
    try:
        turn = _read(reader, state, text, envelope)
        if not turn or not (play := nearest_legal(turn)):
            return None
        mended = write_play(play, turn.vocabulary, turn.spell)
        judge(mended)
    except Refusal:
        return None
    return mended


def _read(reader: Reader, state: State, text: str, envelope: Envelope) -> Turn | None:
    for _ in range(_MOST_SLIPS + 1):
        turn = reader.turn(state, envelope)
        try:
            reader.play_as_written(turn, text)
        except Refusal as refusal:
            if not (text := rewritten(text, refusal.problems[0], turn) or ""):
                return None
        else:
            return turn
    return None
