"""Our speed beside python-chess and diplomacy, as ratios in one run: `python benchmarks/speed.py [PART...]`.

It needs `pip install -e ".[bench]"`. The parts are replay, cold, search and scale; the default is all of them.
The two sides of each ratio are timed alternately, and each figure is the best of several rounds.
"""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial
from importlib.resources import files
from itertools import islice
from pathlib import Path
from random import Random

import chess
from diplomacy import Game as Diplomacy

import nomic
from nomic.bots import autoplay, planned_play, random_play

Work = Callable[[], object]


def best_times(*works: Work, rounds: int = 7) -> list[float]:
    def timed(work: Work) -> float:
        began = time.perf_counter()
        work()
        return time.perf_counter() - began

    return [min(times) for times in zip(*([timed(work) for work in works] for _ in range(rounds)), strict=True)]


def report(work: str, ratio: float, unit: str, must: float, aim: float, detail: str) -> None:
    verdict = "meets the aim" if ratio <= aim else "within the bound" if ratio <= must else "MISSED"
    print(f"{work:34} {ratio:8.1f} x {unit:20} must {must:<6g} aim {aim:<5g} {verdict:17} {detail}", flush=True)


@cache
def chess_games() -> list[list[str]]:
    chance, games = Random(0), []
    for _ in range(20):
        board = chess.Board()
        moves: list[str] = []
        while not board.is_game_over() and len(moves) < 80:
            moves.append(board.san_and_push(chance.choice(list(board.legal_moves))))
        games.append(moves)
    return games


def replay_chess() -> None:
    for moves in chess_games():
        board = chess.Board()
        for move in moves:
            board.push_san(move)


def per_push(seconds: float) -> float:
    return seconds / sum(map(len, chess_games()))


def bot_game(seed: int, turns: int, variants: list[str], planner: bool = True) -> nomic.Game:
    start = nomic.new_game(["Rushton", "Garden"], variants)
    *_, last = islice(
        autoplay(start, dict.fromkeys(start.players, planned_play if planner else random_play), Random(seed)), turns
    )
    return last


def diplomacy_phases() -> list[dict[str, list[str]]]:
    chance, game, phases = Random(0), Diplomacy(), []
    for _ in range(25):
        possible = game.get_all_possible_orders()
        places = game.get_orderable_locations()
        phases.append(
            {power: [chance.choice(sorted(possible[at])) for at in places[power] if possible[at]] for power in places}
        )
        for power, orders in phases[-1].items():
            game.set_orders(power, orders)
        game.process()
    return phases


def replay_diplomacy(phases: list[dict[str, list[str]]]) -> None:
    game = Diplomacy()
    for phase in phases:
        for power, orders in phase.items():
            game.set_orders(power, orders)
        game.process()


def replay() -> None:
    """Half the Plays are the planner's, with their Notes, and half are the random bot's. No round sees a game twice."""
    rounds = 5
    batches = [[bot_game(10 * n + seed, 60, ["long-game"], seed < 2) for seed in range(4)] for n in range(rounds)]
    records = [[game.record() for game in batch] for batch in batches]
    plays = [sum(len(game.turns) for game in batch) for batch in batches]
    phases = diplomacy_phases()
    ours, push, order = [], [], []
    for batch, count in zip(records, plays, strict=True):
        forget_text()
        times = best_times(partial(load_all, batch), replay_chess, partial(replay_diplomacy, phases), rounds=1)
        ours.append(times[0] / count)
        push.append(per_push(times[1]))
        order.append(times[2] / sum(len(orders) for phase in phases for orders in phase.values()))
    play = sorted(ours)[rounds // 2]
    report(
        "Replay, for each Play",
        play / sorted(push)[rounds // 2],
        "push_san",
        20,
        10,
        f"{play * 1e6:.0f} us, the median round",
    )
    print(f"{'':34} {play / sorted(order)[rounds // 2]:8.2f} x a diplomacy order")


def load_all(records: list[str]) -> None:
    for record in records:
        nomic.loads(record)


def forget_text() -> None:
    """Making the games has filled the caches of Actions and names already read."""
    from nomic.model.names import name_key
    from nomic.notation.matching import fits

    fits.cache_clear()
    name_key.cache_clear()


def cold() -> None:
    # An installed copy has its bytecode, as `chess` does.
    for package in ("nomic", "nomic_variants", "nomic_grammars", "nomic_rulesets"):
        compileall.compile_dir(str(files(package)), quiet=1)
    game = bot_game(0, 30, ["long-game"])
    play = str(planned_play(game, str(game.to_play), Random(0)))
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (
            ("Vanilla", game.record().replace("@variants long-game\n", "")),
            ("a Variant", game.record()),
        ):
            Path(folder, "game.mn").write_text(text, encoding="utf-8")
            run = partial(subprocess.run, check=True, stdout=subprocess.PIPE, cwd=folder)
            ours, theirs = best_times(
                partial(run, [sys.executable, "-m", "nomic", "check", play, "--game", "game.mn"]),
                partial(run, [sys.executable, "-c", "import chess; chess.Board().push_san('e4')"]),
                rounds=15,
            )
            report(f"Cold check, 30 Turns, {name}", ours / theirs, "cold import chess", 3.5, 2, f"{ours * 1e3:.0f} ms")


def search() -> None:
    """The slowest of many Moves at LV 20 with three Line Changes, on the largest Map, from the busiest Stations."""
    start = nomic.new_game(["Rushton", "Garden"], ["finsbury-option", "spherical-projection"])
    changes = "[Line Change] " * 3
    places = ["King's Cross (CL)", "Baker Street (MP)", "Moorgate (HC)", "Embankment (DS)", "Oxford Circus (VC)"]
    games = [start.direct(f"@set Rushton at {place}").direct("@set Rushton lv 20") for place in places]
    goals = ["Oxford Circus", "Baker Street", "Bank", "King's Cross", "Green Park", "Moorgate", "Waterloo", "Holborn"]
    moves: list[Work] = [partial(game.play, f"Rushton : {changes} {goal}") for game in games for goal in goals]
    lists: list[Work] = [partial(game.legal_moves, changes) for game in games]
    refusals: list[Work] = [
        partial(game.check, f"Rushton : {changes} {goal}")
        for game in games
        for goal in ("Chesham", "Bank via Epping, Morden", "Mornington Crescent")
    ]
    for name, works, must, aim in (
        ("The worst legal Move", moves, 2000, 500),
        ("The worst refusal, explained", refusals, 2000, 500),
        ("Listing all destinations", lists, 10_000, 2000),
    ):
        _, slowest = max(zip(best_times(*works, rounds=2), works, strict=True), key=lambda pair: pair[0])
        ours, theirs = best_times(slowest, replay_chess)
        report(name, ours / per_push(theirs), "push_san", must, aim, f"{ours * 1e3:.1f} ms")


@cache
def wandering() -> tuple[str, list[str]]:
    """A header, and 2,000 Turns in which two Pieces wander at changing speeds, ending with a return to the start."""
    start = ["@set Rushton at Oval", "@set Garden at Holborn (CN)", "@set Rushton lv 0", "@set Garden lv 0"]
    start.append("@set time Mon 0900")
    game, chance = nomic.new_game(["Rushton", "Garden"], directives=start), Random(0)
    header = game.record()
    for _ in range(2000):
        speed = chance.choice(game.legal_actions("", ["lv-up", "lv-down"]))
        moves = game.legal_moves(speed.play)
        game = game.play(chance.choice(moves[:-1] or moves))
    return header, [*(turn.text for turn in game.turns), *start]


def long_record(turns: int) -> str:
    header, stretch = wandering()
    return header + "\n".join(stretch * (turns // 2000)) + "\n"


def scale() -> None:
    def replayed(path: Path) -> tuple[float, float]:
        began = time.perf_counter()
        child = subprocess.Popen([sys.executable, "-m", "nomic", "replay", path], stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        assert status == 0
        return time.perf_counter() - began, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    with tempfile.TemporaryDirectory() as folder:
        for turns in (10_000, 100_000):
            Path(folder, f"{turns}.mn").write_text(long_record(turns), encoding="utf-8")
        (short, _), (long, memory) = (
            min(replayed(Path(folder, f"{n}.mn")) for _ in range(2)) for n in (10_000, 100_000)
        )
    report("100,000 Turns", long / short, "10,000 Turns", 12, 10, f"{long:.1f} s")
    report("100,000 Turns, peak memory", memory, "1 MB", 300, 100, "")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (replay, cold, search, scale)}
    for name in sys.argv[1:] or parts:
        parts[name]()
