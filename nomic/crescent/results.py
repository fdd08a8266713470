"""`@result`, by which a Lounge keeps how each game ended, and the standings that come of them all."""

import re
from typing import NamedTuple

from nomic.assembly.proposals import Assembly
from nomic.directives import for_example
from nomic.model.lounge import Lounge, Result
from nomic.model.names import fold_space, name_key
from nomic.model.state import State
from nomic.model.verdict import unreadable
from nomic.vanilla import people


class Member(NamedTuple):
    active: bool
    kudos: int
    points: int
    wins: int


def result_line(file: str, result: Result) -> str:
    if not result.is_over:
        return f"@result {file}: in play"
    ending = f"won by {', '.join(result.winners)}" if result.winners else "over"
    return "; ".join([f"@result {file}: {ending}", *(f"{name} {change:+}" for name, change in result.points)])


def read_result(value: str) -> tuple[str, Result]:
    found = re.fullmatch(r"([\w-]+\.mn): (in play|over|won by [^;]+)((?:; ?[^;]+ [+-][0-9]{1,9})*)", fold_space(value))
    if not found:
        raise unreadable("This needs a game's file, and how the game stands.", for_example("result"))
    winners = found[2].removeprefix("won by ").split(",") if found[2].startswith("won by") else []
    changes = [part.strip().rpartition(" ") for part in found[3].split(";")[1:]]
    points = tuple((name, int(change)) for name, _, change in changes)
    return found[1], Result(found[2] != "in play", tuple(name.strip() for name in winners), points)


def members_of(state: State) -> dict[str, Member]:
    """Rule 0.10.d. Nobody has fewer than no Points, although they lose two games that began with their last one."""
    names = {name_key(name): name for name in people(state)}
    points = {name: state.players[name].points for name in names.values()}
    wins = dict.fromkeys(points, 0)
    for result in state.get(Lounge).results.values():
        for player, change in result.points:
            if name := names.get(name_key(player)):
                points[name] = max(0, points[name] + change)
        for player in result.winners:
            if name := names.get(name_key(player)):
                wins[name] += 1
    assembly = state.get(Assembly)
    return {
        name: Member(state.players[name].active, assembly.kudos_of(name), points[name], wins[name]) for name in points
    }
