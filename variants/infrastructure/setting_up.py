"""The directives that lay out a game: `@columns`, `@debris` and `@players`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from attrs import evolve

from nomic.plugin import Refusal, Ruleset, limits, name_key, quoted

from .excerpt import Excerpt
from .grid import Grid, Square, towards
from .reading import new_name
from .sector import Player, Sector

# With two columns, a step left and a step right would come to the same square.
_FEWEST_COLUMNS = 3
_PLAYERS = "Write it like this: @players Rushton (D04), Garden (WX01, Precious), Cryer (IJ12)"
_SPARE_NAMES = ("Rushton", "Garden", "Cryer", "Trellis", "Lyttleton")


def _check_not_begun(sector: Sector, words: Excerpt) -> None:
    if sector.has_begun:
        raise words.unreadable("The grid cannot change once a move has been made.", "Put this above the first move.")


def read_columns(words: Excerpt) -> tuple[str, ...]:
    columns: list[str] = []
    for label in words.find():
        letters = label.text.upper()
        if not re.fullmatch("#|[A-Z]+", letters):
            hint = "A column is letters from A to Z, or # alone. This line takes no comment."
            raise label.unreadable(f"{quoted(label.text)} cannot be a column.", hint)
        seen = "".join(columns)
        if twice := next((each for at, each in enumerate(letters) if each in seen + letters[:at]), None):
            hint = "Each letter belongs to one column. This line takes no comment, as # is a column."
            raise label.unreadable(f"@columns has {twice} twice.", hint)
        columns.append(letters)
    if len(columns) < _FEWEST_COLUMNS:
        raise words.unreadable(f"@columns needs at least {_FEWEST_COLUMNS} columns.", "For example: @columns AB C DE")
    return tuple(columns)


def with_columns(sector: Sector, words: Excerpt) -> Sector:
    """Bases and debris that are already there keep their names."""
    old, new = sector.grid, Grid(read_columns(words), sector.grid.rows)
    if new.columns == old.columns:
        return sector
    _check_not_begun(sector, words)

    def moved(square: Square) -> Square:
        if (column := old.columns[square.column]) not in new.columns:
            raise words.unreadable(f"{old.name(square)} is in use, and these columns lack {column}.")
        return Square(square.row, new.columns.index(column))

    players = tuple(evolve(player, base=moved(player.base)) for player in sector.players)
    return evolve(sector, grid=evolve(new, debris=frozenset(map(moved, sorted(old.debris)))), players=players)


def with_debris(sector: Sector, words: Excerpt) -> Sector:
    _check_not_begun(sector, words)
    if words.text.endswith(","):
        hint = "A line that starts with # is a comment, so give such squares an @debris of their own."
        raise words.part(len(words.text) - 1).unreadable("Nothing follows this comma.", hint)
    debris = set(sector.grid.debris)
    for name in words.find(r"(?:#|[A-Za-z]{1,26})\s+[0-9]+|[^\s,;]+"):
        if owner := sector.bases.get(square := sector.grid.read(name)):
            raise name.unreadable(f"{sector.grid.name(square)} is {owner.name}'s base.", "Move one or the other.")
        debris.add(square)
    return evolve(sector, grid=evolve(sector.grid, debris=frozenset(debris)))


def _entrant(rules: Ruleset, sector: Sector, entry: Excerpt) -> Player:
    bracket = entry.text.find("(")
    if bracket < 0 or not entry.text.endswith(")") or not (labels := entry.part(bracket + 1, -1).find("[^,;]+")):
        raise entry.unreadable(f"{quoted(entry.text)} needs a base, in brackets.", _PLAYERS)
    if len(labels) > 2:
        raise labels[2].unreadable("A player has a base and a tier, and nothing more.", _PLAYERS)
    name, base = new_name(entry.part(0, bracket)), sector.grid.read(labels[0])
    if same := next((other for other in sector.players if name_key(other.name) == name_key(name)), None):
        raise entry.part(0, bracket).unreadable(f"The name {quoted(name)} is taken, by {same.name}.")
    if not sector.is_free(base):
        what = f"{sector.bases[base].name}'s base" if base in sector.bases else "Space Debris"
        raise labels[0].unreadable(f"{sector.grid.name(base)} is {what}.", f"Give {name} another square.")
    tiers = (*rules.value("tiers.free", tuple), *rules.value("tiers.handicapped", tuple))
    return Player(name, base, labels[1].one_of(tiers, "a tier") if labels[1:] else tiers[0])


def with_players(rules: Ruleset, sector: Sector, words: Excerpt) -> Sector:
    if sector.players:
        raise words.unreadable("The players have been listed already.", "List the whole team in one @players.")
    if not (entries := words.find(r"(?:[^,;(]++|\([^()]*+\)?)++")):
        raise words.unreadable("@players lists nobody.", _PLAYERS)
    if len(entries) > limits.PLAYERS:
        raise words.unreadable(f"A team may have {limits.PLAYERS} players; this would have {len(entries)}.")
    for entry in entries:
        sector = evolve(sector, players=(*sector.players, _entrant(rules, sector, entry)))
    return sector


def made_up_team(rules: Ruleset, grid: Grid, given: Sequence[str]) -> list[str]:
    """These players, with a base for each that lacks one, and enough teammates to keep the turns going."""
    names = {name_key(entry.partition("(")[0]) for entry in given}
    size = max(rules.value("turns.between", int) + 1, rules.value("scoring.bases", int)) if given else len(_SPARE_NAMES)
    team = [*given, *[name for name in _SPARE_NAMES if name_key(name) not in names][: max(0, size - len(given))]]
    bases = {entry: re.search(r"\(\s*([^(),]*[0-9])", entry[:200]) for entry in team}
    taken: list[Square] = []
    for base in filter(None, bases.values()):
        with suppress(Refusal):
            taken.append(grid.read(Excerpt(base[1])))
    squares = grid.squares()
    Random(0).shuffle(squares)
    for index, entry in enumerate(team[: limits.PLAYERS]):
        if not bases[entry]:
            # Bases that share no row or column make for a longer game.
            free = (square for square in squares if square not in taken)
            taken.append(min(free, key=lambda square: any(towards(square, other) for other in taken)))
            name, bracket, tier = entry.partition("(")
            team[index] = f"{name.strip()} ({grid.name(taken[-1])}{', ' + tier if bracket else ')'}"
    return team
