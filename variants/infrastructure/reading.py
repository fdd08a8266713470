"""Read a move, whether on one line or in the comment form."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from lark import Lark, Token, UnexpectedInput

from nomic.plugin import (
    Refusal,
    Ruleset,
    Span,
    did_you_mean,
    fold_space,
    limits,
    listed,
    name_key,
    plain_marks,
    quoted,
    unreadable,
)

from .cards import Card, read_card
from .excerpt import Excerpt
from .grid import Direction, Grid, Square
from .sector import Sector

_SHAPE = "A move reads like this: Rushton : D04 right WX04 wizard04"
_FORM = {"START": "Starting point", "DIRECTION": "Direction", "DESTINATION": "Destination", "CARD_LABEL": "Card"}
_LABELS = {**_FORM, "COLOURS": "Colour"}
_WANTED = {"SQUARE": "a square", "WORD": "a direction", "CARD": "a card", "COLOUR": "a colour"}
_NOTE = re.compile(r"\{\s*note\s*:([^{}]*)\}", re.IGNORECASE)
_TAGS = "b|i|u|s|em|strong|span|p|br|div|code|quote|blockquote|colou?r|size|font|center|url|a|img|list|ul|li"
_MARKUP = re.compile(rf"(?i)\[/?(?:{_TAGS}|\*)(?:[= ][^\[\]\n]*)?\]|</?(?:{_TAGS})(?:[ /][^<>\n]*)?>|[*`]+|__")
_SHARED_COLUMN = re.compile(r"(?i)\b[a-z](?:/[a-z])+(?=\s*[0-9])")


class Move(NamedTuple):
    """`spans` has the place in the text of the `player`, `start`, `direction`, `aim`, `card` and `colours`."""

    player: str
    start: Square
    direction: Direction
    aim: Square
    card: Card
    notes: tuple[str, ...] = ()
    spans: Mapping[str, Span] = {}

    def written(self, grid: Grid) -> str:
        return f"{self.player} : {grid.name(self.start)} {self.direction} {grid.name(self.aim)} {self.card}"


@cache
def _parser() -> Lark:
    return Lark(files("nomic_grammars").joinpath("infrastructure.lark").read_text(encoding="utf-8"), parser="lalr")


def tidied(text: str) -> str:
    """Without forum markup, and with `W/X` as `WX`. Spaces fill the gaps, so that positions hold."""
    text = _MARKUP.sub(lambda markup: " " * len(markup[0]), text)
    return _SHARED_COLUMN.sub(lambda column: column[0].replace("/", "").ljust(len(column[0])), text)


def is_form_line(line: str) -> bool:
    patterns = (_parser().get_terminal(label).pattern.to_regexp() for label in _LABELS)
    return any(re.match(pattern, plain_marks(line).lstrip()) for pattern in patterns)


def new_name(words: Excerpt) -> str:
    """A name that moves and directives can hold without being misread."""
    name = unicodedata.normalize("NFC", fold_space(words.text))
    if len(name) > limits.NAME_LENGTH or not name_key(name) or not name.isprintable():
        hint = f"A name has from 1 to {limits.NAME_LENGTH} letters."
        raise words.unreadable(f"{quoted(name)} cannot be a name.", hint)
    if mark := re.search(r'[,:;\[\]{}()@#|>"]', name):
        raise words.unreadable(f"A name may not hold {quoted(mark[0])}, as {quoted(name)} does.")
    if is_form_line(f"{name}:"):
        hint = 'The form comes under a line with the name and a colon, such as "Rushton :".'
        raise words.unreadable(f"{quoted(name)} is a line of the form, so it cannot be a name.", hint)
    return name


def read_move(rules: Ruleset, sector: Sector, text: str) -> Move:
    """In a Sector with no players, any name will do."""
    plain = tidied(plain_marks(text))
    try:
        tree: Any = _parser().parse(plain)
    except UnexpectedInput as error:
        raise _misshapen(plain, error) from None
    author, body = _words(tree.children[0]), tree.children[1]
    player = sector.named(author).name if sector.players else new_name(author)
    tokens = body.children if body.data == "line" else _filled_in(body.children, author)
    start, direction, aim, card, *colours = map(_words, tokens)
    spans = {"player": author, "start": start, "direction": direction, "aim": aim, "card": card}
    painted = Span(colours[0].start, colours[-1].span.end) if colours else card.span
    return Move(
        player,
        sector.grid.read(start),
        Direction(direction.one_of(Direction, "a direction")),
        sector.grid.read(aim),
        read_card(rules, card, colours),
        tuple(fold_space(note) for note in _NOTE.findall(text)),
        {**{part: words.span for part, words in spans.items()}, "colours": painted},
    )


def _words(token: Token) -> Excerpt:
    return Excerpt(str(token), token.start_pos or 0)


def _filled_in(fields: list[Any], author: Excerpt) -> list[Token]:
    """The form's answers, in the order of the one-line move."""
    answers: dict[str, list[Token]] = {}
    for label, *values in (field.children for field in fields):
        if label.type in answers:
            raise _words(label).unreadable(f"The form has a second {_LABELS[label.type]}.", "Keep just one.")
        answers[label.type] = values
    if missing := [f'"{name}:"' for label, name in _FORM.items() if label not in answers]:
        hint = "Check the spelling of each line, and leave no blank line between them."
        raise author.unreadable(f"This form lacks {listed(missing)}.", hint)
    if "COLOURS" in answers and len(answers["CARD_LABEL"]) > 1:
        raise _words(answers["COLOURS"][0]).unreadable("The card's colour is given twice.", "Keep just one.")
    return [token for label in _LABELS for token in answers.get(label, ())]


def _misshapen(text: str, error: UnexpectedInput) -> Refusal:
    if not re.match(r"\s*[^\s\[\]{}:][^\[\]{}:]*:", text):
        return unreadable("A move starts with a player's name and a colon.", _SHAPE, Span(0, len(text)))
    expected = getattr(error, "accepts", None) or getattr(error, "allowed", None) or ()
    wanted = "" if "$END" in expected else listed((name for key, name in _WANTED.items() if key in expected), "or")
    if getattr(getattr(error, "token", None), "type", "") == "$END":
        end = len(text.rstrip())
        return unreadable(f"The move stops short of {wanted or 'its closing bracket'}.", _SHAPE, Span(end - 1, end))
    at = error.pos_in_stream or 0
    if text[at] == "{":
        return unreadable('This "{" is never closed.', 'Add the "}".', Span(at, at + 1))
    line = text.rfind("\n", 0, at) + 1
    if line and (found := re.match(r"[\w \t]{1,80}:", text[line:])) and not is_form_line(found[0]):
        label = Excerpt(text).part(line, line + found.end() - 1)
        hint = did_you_mean(label.text, _LABELS.values()) or f"Its lines are {listed(_FORM.values())}."
        return label.unreadable(f"{quoted(label.text)} is not a line of the form.", hint)
    culprit = Excerpt(re.split(r"(?<=.)\s", text[at : at + 100], maxsplit=1)[0], at)
    place = f"stands where {wanted} should be" if wanted else "is no part of a move; remarks go in { braces }"
    return culprit.unreadable(f"{quoted(culprit.text)} {place}.", _SHAPE)
