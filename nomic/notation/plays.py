"""Read and write a whole Play. What is written reads back as the same Play."""

import re
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any, cast

from lark import Lark, Token, UnexpectedInput

from nomic.model import limits
from nomic.model.names import fold_space, name_key, plain_marks
from nomic.model.phrase import Spell, Vocabulary
from nomic.model.play import Action, Move, Play
from nomic.model.verdict import Refusal, Span, unreadable
from nomic.notation.actions import read_action, read_slot, write_action

_SHAPE = "A Play reads like this: Cryer : [LV+2] Angel (NT) [Blocking Old Street]"
_VIA = re.compile(r"\bvia\b\s*", re.IGNORECASE)
_NOTE = re.compile(r"\{\s*note\s*:(.*)\}", re.IGNORECASE | re.DOTALL)
_LONGEST_PHRASE = 2000


@cache
def _frame() -> Lark:
    return Lark(files("nomic_grammars").joinpath("play.lark").read_text(encoding="utf-8"), parser="lalr")


def _parts(text: str) -> Sequence[Token]:
    try:
        parts = cast(list[Token], _frame().parse(plain_marks(text)).children)
    except UnexpectedInput as error:
        at_end = getattr(error, "token", None) is not None and error.token.type == "$END"  # type: ignore[attr-defined]
        raise _misshapen(text, len(text) if at_end else error.pos_in_stream or 0) from None
    actions = [part for part in parts if part.type == "ACTION"]
    if len(actions) > limits.ACTIONS:
        raise unreadable(f"A Play may hold {limits.ACTIONS} Actions; this has {len(actions)}.", span=_span(actions[-1]))
    for part in parts:
        if len(part) > _LONGEST_PHRASE and part.type != "BRACES" and len(fold_space(part)) > _LONGEST_PHRASE:
            raise unreadable(f"An Action or Move may be {_LONGEST_PHRASE:,} characters long.", span=_span(part))
    return parts


def _misshapen(text: str, at: int) -> Refusal:
    span = Span(at, at + 1)
    if not re.match(r"\s*[^\s\[\]{}:][^\[\]{}:]*:", text):
        return unreadable("A Play starts with a Player's name and a colon.", _SHAPE, Span(0, max(at, 1)))
    match text[at : at + 1]:
        case "[" | "{" as opener:
            closer = "]" if opener == "[" else "}"
            return unreadable(f'This "{opener}" is never closed.', f'Add the "{closer}".', span)
        case "]" | "}" as closer:
            return unreadable(f'This "{closer}" closes nothing.', _SHAPE, span)
        case ":":
            hint = "Give one Play at a time; in a record each starts at the left margin. Remarks go in { braces }."
            return unreadable("There is a second colon outside brackets.", hint, span)
    end = at + len(re.split(r"[\[{\n]", text[at:], maxsplit=1)[0].rstrip())
    return unreadable("A Play has one Move, and this is a second.", "Actions go in [ ], remarks in { }.", Span(at, end))


def _span(part: Token) -> Span:
    start = part.start_pos or 0
    return Span(start, start + len(part))


def _move(part: Token, vocabulary: Vocabulary, table: Any) -> Move:
    span = _span(part)
    if (word := name_key(part)) in ("pass", "timeout"):
        return Move(timeout=word == "timeout", span=span)
    via = _VIA.search(part)
    spot = read_slot(vocabulary, table, "spot", part[: via.start()].rstrip() if via else str(part), span.start)
    stations = read_slot(vocabulary, table, "stations", part[via.end() :], span.start + via.end()) if via else ()
    return Move(spot, stations, span=span)


def read_play(text: str, vocabulary: Vocabulary, table: Any, *, draft: bool = False, actions: bool = True) -> Play:
    """A `draft` may lack its Move. With `actions` false they are passed over unread."""
    name, *parts = _parts(text)
    author = read_slot(vocabulary, table, "author", name, _span(name).start)
    before: list[Action] = []
    after: list[Action] = []
    move, notes = None, []
    for part in parts:
        if part.type == "MOVE":
            move = _move(part, vocabulary, table)
        elif part.type == "BRACES":
            if note := _NOTE.fullmatch(text, *_span(part)):
                notes.append(fold_space(note[1]))
        elif actions:
            (after if move else before).append(read_action(part[1:-1], _span(part), vocabulary, table))
    if not move and not draft:
        raise unreadable("This Play has no Move.", "Name a Station, or write Pass.", Span(0, len(text.rstrip())))
    return Play(author, tuple(before), move, tuple(after), tuple(notes), _span(name))


def write_move(move: Move, spell: Spell = str) -> str:
    if not move.to:
        return "Timeout" if move.timeout else "Pass"
    line = f" ({move.to.line})" if move.to.line else ""
    via = f" via {', '.join(map(spell, move.via))}" if move.via else ""
    return f"{spell(move.to.station)}{line}{via}"


def write_play(play: Play, vocabulary: Vocabulary, spell: Spell = str, *, notes: bool = True) -> str:
    words = [str(play.author), ":"]
    words += [f"[{write_action(action, vocabulary, spell)}]" for action in play.before]
    if play.move:
        words.append(write_move(play.move, spell))
    words += [f"[{write_action(action, vocabulary, spell)}]" for action in play.after]
    return " ".join(words) + "".join([f"\n    {{ Note: {note} }}" for note in play.notes if notes])
