"""Refuse a rule that speaks of something which the game's Map does not have."""

import re
from collections.abc import Iterator

from lark import Token

from nomic.plugin import Table, listed
from nomic.rule_language.names import Names
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.vocabulary import banks_of
from nomic.vanilla import is_holy

_USUAL_BANKS = ("North Bank", "South Bank", "East Bank", "West Bank", "Left Bank", "Right Bank")


def _lacking(table: Table) -> Iterator[tuple[str, str]]:
    """Each word that means nothing on this Map, with the reason."""
    stations, banks = table.board.stations.values(), banks_of(table.board)
    if not any(station.zones for station in stations):
        yield "Zones?", "This Map has no Zones."
    if not any(is_holy(table, station.name) for station in stations):
        yield "Holy", "This Map has no Holy Stations."
    if not any(station.british_rail for station in stations):
        yield "British Rail", "This Map has no main-line Stations."
    if not banks:
        yield "|".join(("Crossing", *_USUAL_BANKS)), "This Map has no river."
        return
    for bank in _USUAL_BANKS:
        if bank not in banks:
            yield bank, f"This Map has no {bank}: its river has {listed(f'the {each}' for each in banks)}."


def check_on_map(tree: Syntax, names: Names) -> None:
    """A name that the Map or a rule has given, such as a Holy Grail, may hold any word."""
    board, lacking = names.table.board, list(_lacking(names.table))
    given = [*names.memories, *names.definitions, *names.possessions]
    for token in tree.scan_values(lambda value: isinstance(value, Token)):
        if token.type == "CROSSES" and not board.river:
            raise mistake(token, "This Map has no river.")
        if token.type == "PHRASE":
            words = " ".join(re.findall(r"<(\w+)", token))
        elif token.type == "NAME" and not board.stations_called(token) and not board.line_called(token):
            words = token
        else:
            continue
        for word, reason in lacking:
            holds = re.compile(rf"\b(?:{word})\b").search
            if holds(words) and not any(holds(name) and name in words for name in given):
                raise mistake(token, reason)
