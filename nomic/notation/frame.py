"""The frame of a Play, by `play.lark`: its author, whole Actions, the Move's text and braces."""

import re
from functools import cache, lru_cache

from lark import Lark, UnexpectedInput, UnexpectedToken

from nomic.model import limits
from nomic.model.bundled import bundled
from nomic.model.names import fold_space, plain_marks
from nomic.model.verdict import Refusal, Span, unreadable

_SHAPE = "A Play reads like this: Cryer : [LV+2] Angel (NT) [Blocking Old Street]"
_LONGEST_PHRASE = 2000
# The shortest text of each terminal.
_STAND_INS = {"WORDS": " x", "COLON": ":", "ACTION": "[]", "BRACES": "{}"}

# A terminal (WORDS, ACTION or BRACES), its text and its place.
Part = tuple[str, str, Span]


@cache
def _parser() -> Lark:
    return Lark(bundled("nomic_grammars", "play.lark"), parser="lalr")


@cache
def _scanner() -> re.Pattern[str]:
    """The grammar's own terminals as one expression, with a last resort for text that is none of them."""
    terminals = [f"(?P<{name}>{_parser().get_terminal(name).pattern.to_regexp()})" for name in _STAND_INS]
    return re.compile(r"\s*+(?:{}|(?P<OTHER>\S))".format("|".join(terminals)))


@lru_cache(maxsize=1024)
def _is_a_play(kinds: tuple[str, ...]) -> bool:
    """Whether terminals in this order parse. A whole game has few such orders, so each is parsed only once."""
    try:
        _parser().parse("".join(_STAND_INS.get(kind, "]") for kind in kinds))
    except UnexpectedInput:
        return False
    return True


def read_frame(text: str) -> list[Part]:
    """The parts of a Play, the author's name first, with their quotes, dashes and spaces made plain."""
    plain = plain_marks(text)
    parts, kinds = [], []
    for match in _scanner().finditer(plain.rstrip()):
        kinds.append(kind := match.lastgroup or "")
        if kind != "COLON":
            parts.append((kind, match[kind], Span._make(match.span(kind))))
    if not _is_a_play(tuple(kinds)):
        raise _misshapen(plain)
    if (actions := kinds.count("ACTION")) > limits.ACTIONS:
        raise unreadable(f"A Play may hold {limits.ACTIONS} Actions; this has {actions}.", span=parts[-1][2])
    for kind, part, span in parts if len(text) > _LONGEST_PHRASE else ():
        if kind != "BRACES" and len(fold_space(part)) > _LONGEST_PHRASE:
            raise unreadable(f"An Action or Move may be {_LONGEST_PHRASE:,} characters long.", span=span)
    return parts


def _misshapen(text: str) -> Refusal:
    at = len(text)
    try:
        _parser().parse(text)
    except UnexpectedInput as error:
        if not (isinstance(error, UnexpectedToken) and error.token.type == "$END"):
            at = error.pos_in_stream or 0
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
