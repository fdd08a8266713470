"""Read and write a whole Play. What is written reads back as the same Play."""

import re
from typing import Any

from nomic.model.board import Map
from nomic.model.names import fold_space, unaccented_key
from nomic.model.phrase import Spell, Vocabulary
from nomic.model.play import Action, Move, Play
from nomic.model.verdict import Span, unreadable
from nomic.notation.actions import read_action, read_slot, write_action
from nomic.notation.parsing import Words, WrittenMove, parse_play, span_of


def is_signed(text: str) -> bool:
    """Whether the start of a Play has its name and colon."""
    return bool(re.match(r"[^\[{]*:", text))


def _with_via_in_name(part: WrittenMove, board: Map) -> tuple[Words, Words | None] | None:
    """The destination and the Stations on the way, where "via" is a word of the destination's name: Gran Via."""
    text, start = part.text, part.span.start
    first, *later = re.finditer(r"(?i)\bvia\b\s*", text)
    splits = [(text[: via.start()].rstrip(), Words(text[via.end() :], start + via.end())) for via in later]
    for name, via in [(text, None), *reversed(splits)]:
        without_line = name[: first.end()] + re.sub(r"\([^()]*\)[\s.]*$", "", name[first.end() :])
        if board.stations_called(name) or board.stations_called(without_line):
            return Words(name, start), via
    # A pun is no name that the Map knows, but it may start as one does.
    opening = unaccented_key(text[: first.end()])
    if any(unaccented_key(name[: first.end()]) == opening for name in board.stations):
        name, via = splits[0] if splits else (text, None)
        return Words(name, start), via
    return None


def _move(part: WrittenMove, vocabulary: Vocabulary, table: Any) -> Move:
    if not part.destination:
        return Move(timeout=part.timeout, span=part.span)
    destination, via = part.destination, part.via
    if via:
        destination, via = _with_via_in_name(part, table.board) or (destination, via)
    spot = read_slot(vocabulary, table, "spot", destination.text, destination.start)
    stations = read_slot(vocabulary, table, "stations", *via) if via else ()
    return Move(spot, stations, span=part.span)


def read_play(text: str, vocabulary: Vocabulary, table: Any, *, draft: bool = False, actions: bool = True) -> Play:
    """A `draft` may lack its Move. With `actions` false they are passed over unread."""
    signature, parts = parse_play(text)
    name, start = signature.partition(":")[0].rstrip(), signature.start_pos or 0
    author = read_slot(vocabulary, table, "author", name, start)
    before: list[Action] = []
    after: list[Action] = []
    move, notes = None, []
    for part in parts:
        if isinstance(part, WrittenMove):
            move = _move(part, vocabulary, table)
        elif part.type == "ACTION" and actions:
            (after if move else before).append(read_action(part.rstrip()[1:-1], span_of(part), vocabulary, table))
        elif part.type == "NOTE":
            # A Note alone is read as it was typed, so an invisible character beside "Note" makes it a Comment.
            label, _, words = text[part.start_pos : part.end_pos][1:-1].partition(":")
            if label.strip().isprintable():
                notes.append(fold_space(words))
    if not move and not draft:
        whole = Span(0, len(text.rstrip()))
        raise unreadable("This Play has no Move.", "Name a Station, or write Pass.", whole, "no-move")
    return Play(author, tuple(before), move, tuple(after), tuple(notes), Span(start, start + len(name)))


def write_move(move: Move, spell: Spell = str) -> str:
    if not move.to:
        return "Timeout" if move.timeout else "Pass"
    line = f" ({move.to.line})" if move.to.line else ""
    via = f" via {', '.join(map(spell, move.via))}" if move.via else ""
    return f"{spell(move.to.station)}{line}{via}"


def write_parts(play: Play, vocabulary: Vocabulary, spell: Spell = str) -> list[str]:
    """Each Action and the Move, in order."""
    parts = [f"[{write_action(action, vocabulary, spell)}]" for action in play.actions]
    if play.move:
        parts.insert(len(play.before), write_move(play.move, spell))
    return parts


def signed(play: Play, parts: list[str], notes: bool = True) -> str:
    text = " ".join([str(play.author), ":", *parts])
    if notes:
        text += "".join([f"\n    {{ Note: {note} }}" for note in play.notes])
    return text


def write_play(play: Play, vocabulary: Vocabulary, spell: Spell = str, *, notes: bool = True) -> str:
    return signed(play, write_parts(play, vocabulary, spell), notes)
