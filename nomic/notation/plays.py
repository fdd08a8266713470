"""Read and write a whole Play. What is written reads back as the same Play."""

import re
from typing import Any

from nomic.model.names import fold_space, name_key
from nomic.model.phrase import Spell, Vocabulary
from nomic.model.play import Action, Move, Play
from nomic.model.verdict import Span, unreadable
from nomic.notation.actions import read_action, read_slot, write_action
from nomic.notation.frame import read_frame

_VIA = re.compile(r"\bvia\b\s*", re.IGNORECASE)
_NOTE = re.compile(r"\{\s*note\s*:(.*)\}", re.IGNORECASE | re.DOTALL)


def is_signed(text: str) -> bool:
    """Whether the start of a Play has its name and colon."""
    return bool(re.match(r"[^\[{]*:", text))


def _move(text: str, span: Span, vocabulary: Vocabulary, table: Any) -> Move:
    if not text.endswith(")") and (word := name_key(text)) in ("pass", "timeout"):
        return Move(timeout=word == "timeout", span=span)
    via = _VIA.search(text)
    spot = read_slot(vocabulary, table, "spot", text[: via.start()].rstrip() if via else text, span.start)
    stations = read_slot(vocabulary, table, "stations", text[via.end() :], span.start + via.end()) if via else ()
    return Move(spot, stations, span=span)


def read_play(text: str, vocabulary: Vocabulary, table: Any, *, draft: bool = False, actions: bool = True) -> Play:
    """A `draft` may lack its Move. With `actions` false they are passed over unread."""
    (_, name, signed), *parts = read_frame(text)
    author = read_slot(vocabulary, table, "author", name, signed.start)
    before: list[Action] = []
    after: list[Action] = []
    move, notes = None, []
    for kind, part, span in parts:
        if kind == "WORDS":
            move = _move(part, span, vocabulary, table)
        elif kind == "BRACES":
            if note := _NOTE.fullmatch(text, *span):
                notes.append(fold_space(note[1]))
        elif actions:
            (after if move else before).append(read_action(part[1:-1], span, vocabulary, table))
    if not move and not draft:
        raise unreadable("This Play has no Move.", "Name a Station, or write Pass.", Span(0, len(text.rstrip())))
    return Play(author, tuple(before), move, tuple(after), tuple(notes), signed)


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
