"""Put right one slip of the pen in a Play that cannot be read, if it is sure what was meant."""

import re

from nomic.advice.next_steps import played
from nomic.engine.turn import Turn
from nomic.model.names import plain_marks
from nomic.model.play import Action
from nomic.model.verdict import Problem, Refusal, Span
from nomic.notation.actions import read_action
from nomic.notation.matching import fits
from nomic.notation.plays import is_signed, read_play
from nomic.notation.slips import respellings, sure_name

_LINE_CODE = re.compile(r"\s*\(\s*\w+\s*\)")
_OUTSIDE_BRACKETS = re.compile(r"[^\[\]{}]*")
_MOST_WORDS = 30


def rewritten(text: str, problem: Problem, turn: Turn) -> str | None:
    """The text without the slip that the Problem points at."""
    if not problem.span:
        return None
    text = plain_marks(text)
    head, words, tail = text[: problem.span.start], text[slice(*problem.span)], text[problem.span.end :]
    if problem.typed in words and (name := sure_name(problem.typed, problem.candidates)):
        return head + words.replace(problem.typed, name, 1) + tail
    match problem.kind:
        case "unsigned" | "unknown-player" if not is_signed(head):
            author = turn.to_play or turn.envelope.by
            return author and f"{author} : {text}"
        case "unclosed" if words == "{":
            return f"{text} }}"
        case "unclosed":
            run = _run_at(tail)
            return head + (_bracketed(run, turn) or f"[{run}]") + tail[len(run) :]
        case "unopened":
            return f"{head} {tail}"
        case "unknown-action":
            meant = _respelt(words[1:-1], turn)
            return meant and f"{head}[{meant}]{tail}"
        case "no-move":
            return _with_its_move(text, turn)
    if problem.kind == "wrong-line" and _LINE_CODE.search(words):
        return head + _LINE_CODE.sub("", words) + tail
    return _with_brackets(text, turn)


def _run_at(text: str) -> str:
    """The start of a text, as far as any bracket or brace."""
    return re.split(r"[\[\]{}]", text, maxsplit=1)[0]


def _action(words: str, turn: Turn) -> Action | None:
    if not fits(turn.vocabulary, words):
        return None
    try:
        return read_action(words, Span(0, len(words) + 2), turn.vocabulary, turn)
    except Refusal:
        return None


def _respelt(words: str, turn: Turn) -> str | None:
    """For choice, a spelling that can be read. Any other has a further slip, in a name."""
    spellings = list(respellings(words, turn.vocabulary, turn.board.stations))
    return next((each for each in spellings if _action(each, turn)), spellings[0] if spellings else None)


def _with_brackets(text: str, turn: Turn) -> str | None:
    """The Play with brackets round the first Action that lacks them."""
    for run in _OUTSIDE_BRACKETS.finditer(text, text.find(":") + 1):
        if not text[: run.start()].endswith(("[", "{")) and (meant := _bracketed(run[0], turn)):
            return f"{text[: run.start()]} {meant} {text[run.end() :]}"
    return None


def _bracketed(run: str, turn: Turn) -> str | None:
    """Some words, with brackets round the longest Action that they start with, or else that they end with."""
    words = run.split()
    if len(words) > _MOST_WORDS:
        return None
    starts = [(0, end) for end in range(len(words), 0, -1)]
    for start, end in starts + [(start, len(words)) for start in range(1, len(words))]:
        phrase = " ".join(words[start:end]).rstrip(",;")
        if phrase.startswith("("):
            phrase = phrase[1:].removesuffix(")")
        if _action(phrase, turn):
            return " ".join([*words[:start], f"[{phrase}]", *words[end:]])
    return None


def _with_its_move(text: str, turn: Turn) -> str | None:
    """An Action that grants a Special Move to one Station, as `[Home: Balham]` does, says where the Move goes."""
    draft = read_play(text, turn.vocabulary, turn, draft=True)
    if not (granted := played(turn.afresh(draft), draft).granted):
        return None
    named = [value for action in draft.before for value in action.slots.values()]
    stations = [station for station in granted.stations if station in named] or list(granted.stations)
    return f"{text} {turn.spell(stations[0])}" if len(stations) == 1 else None
