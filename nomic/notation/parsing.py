"""Parse a Play by `play.lark`. This is syntax alone, and the same in every game: no name is looked up."""

import re
from functools import cache
from typing import Any, NamedTuple, cast

from lark import Lark, Token, Transformer, UnexpectedInput, UnexpectedToken

from nomic.model import limits
from nomic.model.names import fold_space, name_key, plain_marks
from nomic.model.verdict import Outcome, Problem, Refusal, Span
from nomic.notation.grammars import parser_for

_SHAPE = "A Play reads like this: Cryer : [LV+2] <station> (<line>) [Blocking <station>]"
_LONGEST_PHRASE = 2000


class Misshapen(Refusal):
    """The text has not the shape of a Play, so no Variant would read it either."""


class Words(NamedTuple):
    """Some of a Play's text, and the offset at which it starts."""

    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class WrittenMove(NamedTuple):
    """A Play's Move, as it is written. A Pass or a Timeout has no `destination`; `via` is the Stations on the way."""

    text: str
    span: Span
    destination: Words | None = None
    via: Words | None = None
    timeout: bool = False


# The signature, an Action, a Note and a Comment are each one terminal, and stay as lark gives them.
Part = Token | WrittenMove


def span_of(part: Part) -> Span:
    if isinstance(part, WrittenMove):
        return part.span
    start = part.start_pos or 0
    return Span(start, start + len(part.rstrip()))


def _words(token: Token) -> Words:
    return Words(token.rstrip(), token.start_pos or 0)


def _joined(first: Words, second: Words) -> Words:
    """Whatever the grammar ignored between the two is left blank, so that offsets hold."""
    return Words(first.text.ljust(second.start - first.start) + second.text, first.start)


class _Parts(Transformer[Token, list[Part]]):
    """A method for each rule of the grammar. It keeps nothing, so threads may share it."""

    def play(self, parts: list[Part]) -> list[Part]:
        return parts

    def via(self, tokens: list[Token]) -> tuple[Words, Words]:
        keyword = _words(tokens[0])
        return keyword, _words(tokens[1]) if len(tokens) > 1 else Words("", keyword.end)

    def move(self, children: list[Any]) -> WrittenMove:
        station, line, via = children
        # The Station has the space after it, so the two lie side by side.
        return _to_station(Words((station + (line or "")).rstrip(), station.start_pos), via)

    def nowhere(self, children: list[tuple[Words, Words]]) -> WrittenMove:
        keyword, _ = via = children[0]
        return _to_station(Words("", keyword.start), via)

    def passing(self, tokens: list[Token]) -> WrittenMove:
        return _staying(tokens[0], timeout=False)

    def timeout(self, tokens: list[Token]) -> WrittenMove:
        return _staying(tokens[0], timeout=True)


def _to_station(destination: Words, via: tuple[Words, Words] | None = None) -> WrittenMove:
    whole, stations = destination, None
    if via:
        keyword, stations = via
        whole = _joined(_joined(destination, keyword), stations)
    text, start = whole
    return WrittenMove(text, Span(start, start + len(text)), destination, stations)


def _staying(word: Token, timeout: bool) -> WrittenMove:
    """An accent makes another word of it, but a regular expression cannot tell a loose accent from punctuation."""
    if word.isascii() or name_key(word.value).isascii():
        return WrittenMove(word.value, span_of(word), timeout=timeout)
    return _to_station(_words(word))


@cache
def _parser() -> Lark:
    return parser_for("play.lark", start="play", transformer=_Parts())


def parse_play(text: str) -> tuple[Token, list[Part]]:
    """A Play's signature and its other parts, with their quotes, dashes and spaces made plain."""
    plain = plain_marks(text)
    try:
        parts = cast("list[Part]", _parser().parse(plain))
    except UnexpectedInput as error:
        ran_out = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        raise _explained(plain, len(plain) if ran_out else error.pos_in_stream or 0) from None
    if len(parts) > limits.ACTIONS or len(text) > _LONGEST_PHRASE:
        _check_limits(parts)
    return cast(Token, parts[0]), parts[1:]


def _check_limits(parts: list[Part]) -> None:
    actions = [part for part in parts if isinstance(part, Token) and part.type == "ACTION"]
    if len(actions) > limits.ACTIONS:
        raise _misshapen(f"A Play may hold {limits.ACTIONS} Actions; this has {len(actions)}.", "", span_of(parts[-1]))
    for part in parts:
        if isinstance(part, Token) and part.type in ("NOTE", "COMMENT"):
            continue
        if len(fold_space(part.text if isinstance(part, WrittenMove) else part)) > _LONGEST_PHRASE:
            raise _misshapen(f"An Action or Move may be {_LONGEST_PHRASE:,} characters long.", "", span_of(part))


def _misshapen(message: str, hint: str, span: Span, kind: str = "") -> Misshapen:
    return Misshapen(Outcome.UNREADABLE, Problem(message, hint, span=span, kind=kind))


def _explained(text: str, at: int) -> Misshapen:
    """What to tell the writer of a Play that the grammar could not follow beyond `at`."""
    if not text[:at].strip() and (unsigned := re.match(r"[^\[\]{}:]*", text)):
        at = unsigned.end()
    span = Span(at, at + 1)
    if ":" not in text[:at]:
        return _misshapen("A Play starts with a Player's name and a colon.", _SHAPE, Span(0, max(at, 1)), "unsigned")
    match text[at : at + 1]:
        case "[" | "{" as opener:
            closer = "]" if opener == "[" else "}"
            return _misshapen(f'This "{opener}" is never closed.', f'Add the "{closer}".', span, "unclosed")
        case "]" | "}" as closer:
            return _misshapen(f'This "{closer}" closes nothing.', _SHAPE, span, "unopened")
        case ":":
            hint = "Give one Play at a time; in a record each starts at the left margin. Remarks go in { braces }."
            return _misshapen("There is a second colon outside brackets.", hint, span, "second-colon")
    end = at + len(re.split(r"[\[{\n]", text[at:], maxsplit=1)[0].rstrip())
    hint = "Actions go in [ ], remarks in { }."
    return _misshapen("A Play has one Move, and this is a second.", hint, Span(at, end), "second-move")
