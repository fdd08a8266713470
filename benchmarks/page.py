"""What the replay page costs as Players are added, and its size: `python benchmarks/page.py`."""

import time
from random import Random
from statistics import median

import nomic
from nomic.bots import random_play
from nomic.game.page import replay_page


def record(players: int, turns: int) -> str:
    game, chance = nomic.new_game([f"Bot{number}" for number in range(players)]), Random(0)
    while len(game.turns) < turns and not game.is_over:
        game = game.play(str(random_play(game, str(game.to_play), chance)))
    return game.record()


def seconds(text: str) -> float:
    began = time.process_time()
    replay_page(nomic.replay(text))
    return time.process_time() - began


if __name__ == "__main__":
    few, many = record(10, 100), record(100, 100)
    rounds = [(seconds(few), seconds(many)) for _ in range(3)]
    times = median(slow / quick for quick, slow in rounds)
    verdict = "within the bound" if times <= 4 else "MISSED"
    print(f"100 Turns, 100 Players: {times:.1f} x 10 Players, must 4, {verdict}; {rounds[-1][1]:.1f} s")
    print(f"200 Turns, 6 Players: {len(replay_page(nomic.replay(record(6, 200))).encode()) / 1e6:.2f} MB, must 2")
