"""From the text of a refused Play to that of a legal one: mend any sure slip of the pen, then whatever it lacks."""

import re
from collections.abc import Callable

from nomic.advice.remedies import nearest_legal
from nomic.engine import hookspecs
from nomic.engine.turn import Turn
from nomic.model.state import State
from nomic.model.verdict import Envelope, Problem, Refusal
from nomic.notation.actions import read_action
from nomic.notation.parsing import Misshapen
from nomic.notation.plays import write_play
from nomic.notation.slips import respellings, sure_name
from nomic.reading.reader import Reader

_MOST_SLIPS = 4
_LINE_CODE = re.compile(r"\s*\(\s*\w+\s*\)")


def remedy(reader: Reader, state: State, text: str, envelope: Envelope, judge: Callable[[str], object]) -> str | None:
    """A whole Play that `judge` has let stand, or None."""
    try:
        turn = _read(reader, state, text, envelope)
        if not turn or not (play := nearest_legal(turn)):
            return None
        mended = write_play(
            play, turn.vocabulary, lambda station: turn.hooks.first(hookspecs.write_station, turn, station) or station
        )
        judge(mended)
    except Refusal:
        return None
    return mended


def _read(reader: Reader, state: State, text: str, envelope: Envelope) -> Turn | None:
    for _ in range(_MOST_SLIPS + 1):
        turn = reader.turn(state, envelope)
        try:
            reader.play_as_written(turn, text)
        except Misshapen:
            return None
        except Refusal as refusal:
            problem = refusal.problems[0]
            if not problem.span or not (meant := _meant(text[slice(*problem.span)], problem, turn)):
                return None
            text = text[: problem.span.start] + meant + text[problem.span.end :]
        else:
            return turn
    return None


def _meant(words: str, problem: Problem, turn: Turn) -> str | None:
    """What should stand in place of the words that a Problem points at, if that is sure."""
    assert problem.span
    if words.startswith("["):
        unread = None
        for respelt in respellings(words[1:-1], turn.vocabulary, turn.board.stations):
            try:
                read_action(respelt, problem.span, turn.vocabulary, turn)
            except Refusal:
                unread = unread or f"[{respelt}]"
            else:
                return f"[{respelt}]"
        return unread
    if problem.rule == "1.17.4" and _LINE_CODE.search(words):
        return _LINE_CODE.sub("", words)
    typed, offered = re.search('"(.+)"', problem.message), re.match(r"Did you mean (.+?)\?", problem.hint)
    if typed and offered and typed[1] in words and (name := sure_name(typed[1], re.split(", | or ", offered[1]))):
        return words.replace(typed[1], name, 1)
    return None
