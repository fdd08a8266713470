"""Cards, and which one a square needs."""

import re
import unicodedata
from typing import NamedTuple

from nomic.plugin import Ruleset, limits, listed, quoted

from .excerpt import Excerpt
from .grid import DIGITS, Direction, Grid, Square

_DECKS = (
    "8ball apple bell comet dragon egg fox galaxy hat ink jam kite lantern moon night orbit pear quasar rocket star "
    "tulip umbra violin wizard xylophone yak zenith"
)


class Card(NamedTuple):
    deck: str
    number: int
    colours: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}, {'/'.join(self.colours)}" if self.colours else self.name

    @property
    def name(self) -> str:
        return f"{self.deck}{self.number:02}"

    @property
    def initial(self) -> str:
        """The letter of the column that it fits."""
        first = unicodedata.normalize("NFKD", self.deck[0])[0]
        return DIGITS if first.isdigit() else first.upper()[0]


_MADE_UP = {Card(deck, 0).initial: deck for deck in _DECKS.split()}


def read_card(rules: Ruleset, words: Excerpt, colours: list[Excerpt]) -> Card:
    name = "".join(words.text.split()).lower()
    if len(name) > limits.NAME_LENGTH:
        raise words.unreadable(f"A card's name may have {limits.NAME_LENGTH} letters, and this has {len(name)}.")
    if not re.fullmatch(".+[0-9]{2}", name):
        raise words.unreadable(f"{quoted(words.text)} is not a card.", "Write its deck and two digits: wizard04.")
    known = (*rules.value("colours.edge", tuple), *rules.value("colours.centre", tuple))
    stated = tuple(colour.one_of(known, "a colour") for colour in colours[:3])
    if len(stated) > 2:
        raise colours[2].unreadable("A card has one colour, or two if it is a special.", "Write red, or red/blue.")
    return Card(name[:-2], int(name[-2:]), stated)


def colour_group(direction: Direction) -> str:
    return "edge" if direction.is_vertical else "centre"


def colours_needed(rules: Ruleset, tier: str, direction: Direction) -> tuple[str, ...]:
    """The colours of which the card must have one, or none if any will do."""
    return (
        rules.value(f"colours.{colour_group(direction)}", tuple)
        if tier in rules.value("tiers.handicapped", tuple)
        else ()
    )


def made_up_card(grid: Grid, aim: Square, colours: tuple[str, ...] = ()) -> Card:
    return Card(_MADE_UP[grid.columns[aim.column][0]], aim.row + 1, colours[:1])


def initials(grid: Grid, aim: Square) -> str:
    letters = grid.columns[aim.column]
    return "a digit" if letters == DIGITS else listed(letters, "or", most=26)


def card_needed(grid: Grid, aim: Square, colours: tuple[str, ...]) -> str:
    """In few words: `card W/X 04 in yellow/green/blue/purple`."""
    needed = f"card {'/'.join(grid.columns[aim.column]).replace(DIGITS, '0-9')} {aim.row + 1:02}"
    return f"{needed} in {'/'.join(colours)}" if colours else needed
