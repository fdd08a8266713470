"""How well the planner plays: `python benchmarks/bots.py [GAMES] [VARIANT...]`.

For each ruleset it plays itself once, and then plays `random` GAMES times, taking each seat in turn.
"""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

import nomic
from nomic.bots import BOTS, autoplay
from nomic.game.rulebook import installed_variants

LONGEST = 1000


class Result(NamedTuple):
    over: bool
    planner_won: bool
    turns: int
    seconds: list[float]


def one_game(variant: str, bots: tuple[str, str], seed: int) -> Result:
    game = nomic.new_game(variants=[variant], make_up=True)
    seats = dict(zip([name for name in game.players if name != "Drone"], cycle(bots), strict=False))
    seconds, began = [], time.perf_counter()
    games = autoplay(game, {name: BOTS[bot] for name, bot in seats.items()}, Random(seed))
    for game in islice(games, LONGEST):
        if seats.get(game.turns[-1].player) == "planner":
            seconds.append(time.perf_counter() - began)
        began = time.perf_counter()
    return Result(game.is_over, any(seats[name] == "planner" for name in game.winners), len(game.turns), seconds)


def main(games: int, variants: list[str]) -> None:
    print(f"{'':22} {'against itself':>22} {'beats random':>14} {'median Turn':>12} {'slowest':>8}")
    with ProcessPoolExecutor() as pool:
        for variant in variants or ["vanilla", *(each["id"] for each in installed_variants())]:
            pairs = [("planner", "planner"), *islice(cycle([("planner", "random"), ("random", "planner")]), games)]
            own, *others = pool.map(one_game, [variant] * len(pairs), pairs, range(len(pairs)))
            seconds = [each for result in (own, *others) for each in result.seconds]
            ending = f"{'over' if own.over else 'UNFINISHED'} in {own.turns} Turns"
            wins = f"{sum(result.planner_won for result in others)} of {games}"
            wins = "no winners" if own.over and not own.planner_won else wins
            print(
                f"{variant:22} {ending:>22} {wins:>14} {statistics.median(seconds):11.3f}s {max(seconds):7.2f}s",
                flush=True,
            )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100, sys.argv[2:])
