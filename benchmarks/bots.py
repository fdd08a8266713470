"""How well the bots play: `python benchmarks/bots.py [PART] [GAMES] [VARIANT...]`. With no PART, all are run.

`match`: GAMES of Vanilla between `searcher` and `planner`, seats alternating, and as many between planners.
`variants`: under each ruleset, `searcher` plays itself once.
`planner`: under each ruleset, `planner` plays itself once, and then plays `random` GAMES times.
`cities`: on each bundled Map but London's, `planner` plays itself GAMES times (20 is enough). All should finish.
`coach`: someone who makes every Play that the coach offers plays the first game GAMES times (20 is enough).
"""

import statistics
import sys
import time
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import NamedTuple

import nomic
from nomic.bots import BOTS, Bot, autoplay
from nomic.bots.coaching import coach
from nomic.engine.maps import BUNDLED
from nomic.game.rulebook import installed_variants
from nomic.model.city import LONDON
from nomic.web.seating import first_game

LONGEST = 1000
LONGEST_IN_A_MATCH = 80


class Result(NamedTuple):
    """`winners` are the seats that won, from 0. `seconds` has each bot's processor time for each Turn."""

    bots: tuple[str, str]
    over: bool
    winners: set[int]
    turns: int
    seconds: dict[str, list[float]]

    def won_by(self, bot: str) -> bool:
        return any(self.bots[seat] == bot for seat in self.winners)


def one_game(variant: str, bots: tuple[str, str], seed: int, longest: int = LONGEST, city: str = LONDON) -> Result:
    game = nomic.new_game(variants=[variant], make_up=True, map=city)
    seats = dict(zip([name for name in game.players if name != "Drone"], cycle((0, 1)), strict=False))
    seconds: dict[str, list[float]] = {bot: [] for bot in bots}

    def timed(bot: str) -> Bot:
        def play(game: nomic.Game, player: str, chance: Random) -> str | None:
            began = time.process_time()
            found = BOTS[bot](game, player, chance)
            seconds[bot].append(time.process_time() - began)
            return found

        return play

    *_, game = islice(autoplay(game, {name: timed(bots[seat]) for name, seat in seats.items()}, Random(seed)), longest)
    return Result(bots, game.is_over, {seats[name] for name in game.winners}, len(game.turns), seconds)


def alternating(variant: str, one: str, other: str, games: int, longest: int = LONGEST) -> list[Result]:
    pairs = islice(cycle([(one, other), (other, one)]), games)
    return [one_game(variant, pair, seed, longest) for seed, pair in enumerate(pairs, 1)]


def pace(results: list[Result], bot: str) -> str:
    seconds = [each for result in results for each in result.seconds[bot]]
    return f"median Turn {statistics.median(seconds):.3f} s, slowest {max(seconds):.2f} s"


def ending(result: Result) -> str:
    return f"{'over' if result.over else 'UNFINISHED'} in {result.turns} Turns"


def match(games: int, variants: list[str]) -> None:
    results = alternating("vanilla", "searcher", "planner", games, LONGEST_IN_A_MATCH)
    won = [result for result in results if result.won_by("searcher")]
    first = sum(result.bots[0] == "searcher" for result in won)
    print(f"searcher beats planner in {len(won)} of {games}: {first} playing first, {len(won) - first} second")
    print(f"{sum(not result.over for result in results)} unfinished; {pace(results, 'searcher')}")
    print(f"the first Player wins {sum(0 in result.winners for result in results)} of these", flush=True)
    results = alternating("vanilla", "planner", "planner", games, LONGEST_IN_A_MATCH)
    print(f"between planners the first Player wins {sum(0 in result.winners for result in results)} of {games}")


def every_variant(games: int, variants: list[str]) -> None:
    for variant in variants:
        result = one_game(variant, ("searcher", "searcher"), 0)
        print(f"{variant:22} searcher: {ending(result)}; {pace([result], 'searcher')}", flush=True)


def planner(games: int, variants: list[str]) -> None:
    for variant in variants:
        own, others = one_game(variant, ("planner", "planner"), 0), alternating(variant, "planner", "random", games)
        wins = f"beats random in {sum(result.won_by('planner') for result in others)} of {games}"
        wins = "no winners" if own.over and not own.winners else wins
        print(f"{variant:22} planner: {ending(own)}; {wins}; {pace([own, *others], 'planner')}", flush=True)


def cities(games: int, variants: list[str]) -> None:
    for city in BUNDLED:
        if city != LONDON:
            results = [one_game("vanilla", ("planner", "planner"), seed, city=city) for seed in range(games)]
            turns = [result.turns for result in results]
            lengths = f"median {statistics.median(turns):g} Turns, longest {max(turns)}"
            finished = f"{sum(result.over for result in results)} of {games} finish"
            print(f"{city:22} planner: {finished}; {lengths}; {pace(results, 'planner')}", flush=True)


def following_the_coach(game: nomic.Game, player: str, chance: Random) -> str | None:
    offer = coach(game, player).play
    return offer.text if offer else None


def coached(games: int, variants: list[str]) -> None:
    """The game and the bot are those that `nomic serve` gives a newcomer."""
    start, seated = first_game("Newcomer", Path())
    bots = {"Newcomer": following_the_coach} | {seat: BOTS[bot] for seat, bot in seated.items()}
    ends = [list(islice(autoplay(start, bots, Random(seed)), LONGEST_IN_A_MATCH))[-1] for seed in range(games)]
    turns = [len(end.turns) for end in ends]
    print(f"following the coach wins {sum('Newcomer' in end.winners for end in ends)} of {games} first games")
    print(f"median {statistics.median(turns):g} Turns, longest {max(turns)}")


PARTS = {"match": match, "variants": every_variant, "planner": planner, "cities": cities, "coach": coached}


def main(words: list[str]) -> None:
    parts = [PARTS[words.pop(0)]] if words and words[0] in PARTS else list(PARTS.values())
    games = int(words.pop(0)) if words and words[0].isdigit() else 100
    for part in parts:
        part(games, words or ["vanilla", *(each["id"] for each in installed_variants())])


if __name__ == "__main__":
    main(sys.argv[1:])
