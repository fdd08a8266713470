"""Start a game from what the Speaker typed, and settle who has each seat."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from nomic import Game, Refusal, loads, new_game
from nomic.bots import BOTS
from nomic.game.authors import proxies
from nomic.model.bundled import bundled
from nomic.model.names import fold_space, listed, name_key, quoted
from nomic.model.verdict import unreadable

STAND_IN = "planner"


class Guest(NamedTuple):
    """`name` may have a Team, side or base after it in brackets. `bot` is empty for a person."""

    name: str
    bot: str = ""


class Seated(NamedTuple):
    """A new game, and the bot in each seat that is not a person's."""

    game: Game
    bots: dict[str, str]


def check_bot(bot: str) -> None:
    if bot and bot not in BOTS:
        raise unreadable(f"There is no bot called {quoted(bot)}.", f"Choose {listed(BOTS, 'or')}.")


def sides(game: Game) -> dict[str, Sequence[str]]:
    """The people of each side, in a game whose Players are sides."""
    players = game.players
    return {player: [name for name in proxies(game, player) if name not in players] for player in players}


def seats_in(game: Game) -> list[str]:
    """The Players or sides. The Drone has no seat, since the holder of its Stick plays it."""
    return [player for player in game.players if player != "Drone" or not proxies(game, player)]


def seated(rows: list[Guest], variants: Sequence[str], title: str, directives: str, folder: Path) -> Seated:
    """A seat is a person's if any person plays for it. One that the rules needed and nobody filled goes to a bot."""
    guests = list(_named(rows))
    if not guests:
        raise unreadable("Nobody is seated.", "Type a name for each person, or choose a bot.")
    lines = _lines(directives)
    names = [guest.name for guest in guests]
    try:
        game = new_game(names, variants, title=title, directives=lines, folder=folder, make_up=True)
    except Refusal:
        if len(guests) > 1:
            raise
        return seated([*guests, Guest("", STAND_IN)], variants, title, directives, folder)
    guests += [Guest(found[1]) for line in lines if (found := re.match(r"(?i)@?\s*join\s+(.+)", line))]
    chosen = {_key(guest.name): guest.bot for guest in guests}
    bots = {}
    for seat in seats_in(game):
        wanted = [chosen[_key(name)] for name in proxies(game, seat) or [seat] if _key(name) in chosen]
        if all(wanted):
            bots[seat] = wanted[0] if wanted else STAND_IN
    return Seated(game, bots)


def first_game(name: str, folder: Path) -> Seated:
    """One person, who plays first, against the planner."""
    model = loads(bundled("nomic_examples", "first-table.mn"))
    person = Guest(name.replace(",", " ").strip() or "Newcomer")
    return seated([person, Guest("", STAND_IN)], model.variants, model.title, "", folder)


def _key(entry: str) -> str:
    return name_key(entry.partition("(")[0])


def _named(rows: list[Guest]) -> Iterator[Guest]:
    """A row may hold several names, with commas between. A bot that has no name is called after its kind."""
    guests = []
    for row in rows:
        check_bot(row.bot)
        names = [fold_space(name) for name in re.findall(r"(?:[^,(]|\([^()]*\)|\()+", row.name) if name.strip()]
        guests += [Guest(name, row.bot) for name in names]
        if row.bot and not names:
            guests.append(Guest("", row.bot))
    taken = {_key(guest.name) for guest in guests}
    for guest in guests:
        spare = (f"{guest.bot.title()} {_letters(number)}".strip() for number in count())
        name = guest.name or next(each for each in spare if _key(each) not in taken)
        taken.add(_key(name))
        yield Guest(name, guest.bot)


def _letters(number: int) -> str:
    """Nothing, then B, C and so on. A name that ends in a figure might be that of a Piece."""
    return "".join(chr(ord("A") + int(digit)) for digit in str(number)) if number else ""


def _lines(directives: str) -> list[str]:
    """A directive to a line. An indented line goes on with the one above, as in a record."""
    return [fold_space(line) for line in re.split(r"\n(?![ \t]+[^@\s])", directives) if line.strip()]
