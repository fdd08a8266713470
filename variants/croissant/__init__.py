"""Section 2.9, Mornington Croissant."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Table, Turn, Variant, directive, fold_space, hookimpl, limits, listed, quoted, unreadable

from .words import words_of

VARIANT = Variant.bundled("mornington-croissant")

# None of these is like a word of any Station's name.
_MENU = ("Pie", "Trifle", "Muffin", "Biscuit", "Risotto", "Omelette", "Crumble", "Fudge", "Waffle")
_MOST_FOODS = 1000


class AddedFoods(NamedTuple):
    """The foods that this game has added to the lexicon."""

    foods: tuple[str, ...] = ()


def _new_food(text: str) -> str:
    food = fold_space(text).lower()
    letters = "".join(words_of(food))
    if len(letters) < 2 or len(food) > limits.NAME_LENGTH or not all(c.isalnum() or c in " '-&." for c in food):
        raise unreadable(f"{quoted(text)} cannot be a food.", f"A food has from 2 to {limits.NAME_LENGTH} letters.")
    return food


@directive("food {text}")
def food(table: Table, text: str) -> None:
    added = [_new_food(name) for name in text.split(",") if name.strip()]
    foods = tuple(dict.fromkeys([*table.get(AddedFoods).foods, *added]))
    if not added:
        raise unreadable("This names no food.", "Write @food kimchi, injera.")
    if len(foods) > _MOST_FOODS:
        raise unreadable(f"A game may add at most {_MOST_FOODS} foods.")
    table.put(AddedFoods(foods))


@hookimpl
def read_station(turn: Turn, text: str, line: str | None) -> str | None:
    """2.9.1: a name must hold a food and point to one Station. Where that is lifted, it may be plain."""
    # The reader brings in rapidfuzz and jellyfish, which a game with no Play yet does not need.
    from .reader import Fault, reader_for

    fault, stations, foods = reader_for(turn.board, turn.get(AddedFoods).foods).read(text, line)
    if fault and not turn.applies("2.9.1", text):
        return None
    if fault is Fault.NO_FOOD:
        example = f"Try {write_station(stations[0])}. " if stations else ""
        hint = f"{example}If the referee does not know your food, add it with @food."
        turn.forbid("2.9.1/food", f"{quoted(text)} has no food or drink in it.", hint)
    if fault is Fault.NO_STATION:
        hint = "Keep more of the Station's name, and add nothing to it but food."
        turn.forbid("2.9.1/station", f"{quoted(text)} points to no Station.", hint)
    if fault is Fault.SEVERAL:
        hint = "Keep more of one Station's name" + ("." if line else ", or add a Line Code.")
        turn.forbid("2.9.1/several", f"{quoted(text)} fits several Stations: {listed(stations)}.", hint)
    if fault:
        return None
    how = listed(f"{food} for {quoted(word.title())}" if word else food for food, word in foods)
    turn.remark(f"{quoted(text)} is read as {stations[0]}, with {how}.")
    return stations[0]


@hookimpl
def write_station(station: str) -> str:
    """The food goes last, so that no piece of a name with a comma or an "and" is a pun by itself."""
    return f"{station} {_MENU[sum(map(ord, station)) % len(_MENU)]}"


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if foods := table.get(AddedFoods).foods:
        yield f"These count as food too: {', '.join(foods)}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@food {food}" for food in table.get(AddedFoods).foods)
