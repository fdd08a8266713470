"""Our speed beside python-chess and diplomacy, as ratios in one run: `python benchmarks/speed.py [PART...]`.

It needs `pip install -e ".[bench]"`. The parts are replay, cold, search, scale, enacting, enacted, analysing and
profile. The two sides of each ratio are timed alternately, and each figure is the median of many rounds.
"""

import compileall
import cProfile
import pstats
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache, partial, reduce
from importlib.resources import files
from itertools import islice
from pathlib import Path
from random import Random
from statistics import median

import chess
from diplomacy import Game as Diplomacy

import nomic
from nomic.bots import autoplay, planned_play, random_play
from nomic.bots.analysis import analyse
from nomic.crescent.referee import Crescent
from nomic.model.names import name_key
from nomic.referees import referee_for
from nomic.vanilla.lost import recovered_rules

Work = Callable[[], object]
CHANGES = "[Line Change] " * 3


def timings(*works: Work, rounds: int, clock: Callable[[], float] = time.perf_counter) -> list[list[float]]:
    """Each work's seconds in each round. The works take turns."""

    def timed(work: Work) -> float:
        began = clock()
        work()
        return clock() - began

    return list(map(list, zip(*([timed(work) for work in works] for _ in range(rounds)), strict=True)))


def ratio(ours: list[float], theirs: list[float]) -> float:
    """The median of the rounds' own ratios, which holds steady on a machine whose speed drifts."""
    return median(one / other for one, other in zip(ours, theirs, strict=True))


def report(work: str, times: float, unit: str, must: float, aim: float, detail: str) -> None:
    verdict = "meets the aim" if times <= aim else "within the bound" if times <= must else "MISSED"
    print(f"{work:34} {times:8.1f} x {unit:20} must {must:<6g} aim {aim:<5g} {verdict:17} {detail}", flush=True)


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


def in_pushes(ours: list[float], chess_times: list[float]) -> float:
    return ratio(ours, chess_times) * sum(map(len, chess_games()))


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


@cache
def bot_games() -> list[nomic.Game]:
    """Half are the planner's, with their Notes, and half are the random bot's."""
    return [bot_game(seed, 60, ["long-game"], planner=seed % 2 == 0) for seed in range(20)]


def replay_bot_games() -> None:
    """The Actions and names that were read in making the games, or in the last round, are forgotten first."""
    name_key.cache_clear()
    referee = referee_for(("long-game",))
    assert isinstance(referee, Crescent)
    referee.language.actions(referee.rules).fitted.clear()
    for game in bot_games():
        nomic.loads(game.record())


def replay() -> None:
    phases, plays = diplomacy_phases(), sum(len(game.turns) for game in bot_games())
    orders = sum(len(orders) for phase in phases for orders in phase.values())
    pushes, ours, theirs = timings(replay_chess, replay_bot_games, partial(replay_diplomacy, phases), rounds=31)
    detail = f"{median(ours) / plays * 1e6:.0f} us"
    report("Replay, for each Play", in_pushes(ours, pushes) / plays, "push_san", 24, 17, detail)
    print(f"{'':34} {ratio(ours, theirs) * orders / plays:8.1f} x a diplomacy order    {'':11} aim 1")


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
            theirs, ours, floor = timings(
                partial(run, [sys.executable, "-c", "import chess; chess.Board().push_san('e4')"]),
                partial(run, [sys.executable, "-m", "nomic", "check", play, "--game", "game.mn"]),
                partial(run, [sys.executable, "-c", "import attrs, click, lark, pluggy"]),
                rounds=25,
            )
            detail = f"{median(ours) * 1e3:.0f} ms, {ratio(floor, ours):.0%} of it Python and four libraries starting"
            report(f"Cold check, 30 Turns, {name}", ratio(ours, theirs), "cold import chess", 3, 2, detail)


def busy_positions() -> list[nomic.Game]:
    """LV 20 on the largest Map, at the busiest Stations, with two Stacks that can be Pickered."""
    places = ["King's Cross (CL)", "Baker Street (MP)", "Moorgate (HC)", "Embankment (DS)", "Oxford Circus (VC)"]
    settings = ["@set Rushton lv 20", "@set stack Oval Re", "@set stack Baker Street Re"]
    variants = ["finsbury-option", "spherical-projection"]
    return [
        nomic.new_game(["Rushton", "Garden"], variants, directives=[f"@set Rushton at {place}", *settings])
        for place in places
    ]


def search() -> None:
    """Each figure is that of the slowest of many Moves with three Line Changes."""
    games = busy_positions()
    goals = ["Oxford Circus", "Baker Street", "Bank", "King's Cross", "Green Park", "Moorgate", "Waterloo", "Holborn"]
    refused = ["Chesham", "Bank via Epping, Morden", "Mornington Crescent", "Bank [Oval Wild] [Red Token on Epping]"]
    pickered = [f"[Pickering Oval and Baker Street] {goal} [Euston Wild]" for goal in goals]

    def plays(endings: list[str], judge: Callable[[nomic.Game, str], object] = nomic.Game.play) -> list[Work]:
        return [partial(judge, game, f"Rushton : {CHANGES} {ending}") for game in games for ending in endings]

    for name, works, must, aim in (
        ("The worst Move", plays(goals), 2000, 500),
        ("  with a Pickering and a Wild", plays(pickered), 2000, 500),
        ("  refused, and explained", plays(refused, nomic.Game.check), 2000, 500),
        ("Listing all destinations", [partial(game.legal_moves, CHANGES) for game in games], 10_000, 2000),
    ):
        seconds = list(map(min, timings(*works, rounds=5)))
        slowest = works[seconds.index(max(seconds))]
        ours, theirs = timings(slowest, replay_chess, rounds=31)
        report(name, in_pushes(ours, theirs), "push_san", must, aim, f"{median(ours) * 1e3:.1f} ms")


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


# A child inherits its parent's peak memory, so each replay is started by a small process, which reports on it.
MEASURED = """
import resource, subprocess, sys
subprocess.run([sys.executable, "-m", "nomic", "replay", sys.argv[1]], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


def scale() -> None:
    """Windows has no `resource`, so there the memory is not measured."""
    peaks: list[float] = []

    def replayed(path: Path) -> None:
        if sys.platform == "win32":
            subprocess.run([sys.executable, "-m", "nomic", "replay", path], stdout=subprocess.DEVNULL, check=True)
        else:
            peaks.append(float(subprocess.check_output([sys.executable, "-c", MEASURED, path])))

    with tempfile.TemporaryDirectory() as folder:
        paths = {turns: Path(folder, f"{turns}.mn") for turns in (10_000, 100_000)}
        for turns, path in paths.items():
            path.write_text(long_record(turns), encoding="utf-8")
        short, long = timings(*(partial(replayed, path) for path in paths.values()), rounds=3)
    report("100,000 Turns", ratio(long, short), "10,000 Turns", 12, 10, f"{median(long):.1f} s")
    if peaks:
        report("100,000 Turns, peak memory", max(peaks), "1 MB", 300, 100, "")


def enacting() -> None:
    def enact(count: int) -> Work:
        lines = "".join(f"@amend tea-{number}.phrase = Tea {number}\n" for number in range(count))
        return partial(nomic.loads, f"@players Rushton, Garden\n{lines}Rushton : [Tea 7] [Home: Oval] Oval\n")

    few, many = timings(enact(100), enact(1000), rounds=9)
    report("Enacting 1,000 Actions", ratio(many, few), "100 Actions", 20, 10, f"{median(many) * 1e3:.0f} ms")


ORDINARY_RULES = [
    '"Season Ticket": after a Move, I gain 1 Blue',
    '"No Dawdling": nobody may Pass if their LV is more than 15',
    '"Tycoon": a Player who has 100 Gold wins',
    '"Happy Hour": [Line Change] costs nothing if I am in Zone 1',
    '"Buffers": [Buffers] is a Post-Move Action, costing 1 Blue; it needs my Station to be a Terminus; '
    "then my LV becomes 0",
    '"Mileage": each Player remembers a Number called Mileage; when a Turn ends, my Mileage gains 1',
    '"Royalty": Royal means a Station in (Victoria, Queensway, Park Royal); '
    "when I arrive at a Royal Station, I gain 1 Green",
    '"Floods": Flooded means a Station in (Hainault, Chigwell); no Move may enter a Flooded Station',
]
# It plays a game and shows it, in a process of its own, and names each part of the rule language that was loaded.
WITHOUT_RULES = """
import sys, nomic
game = nomic.loads(sys.stdin.read())
game.gsd(), game.describe(), game.legal_moves(), game.actions()
print(*(name for name in sys.modules if name.startswith("nomic.rule_language")))
"""


def playing(games: list[nomic.Game], directives: list[str]) -> Work:
    """These games' Plays, after some directives, which are not timed."""
    start = nomic.new_game(["Rushton", "Garden"], ["long-game"], directives=directives)
    return lambda: [reduce(nomic.Game.play, (turn.text for turn in game.turns), start) for game in games]


def enacted() -> None:
    """The same Plays under eight rules and under none, in CPU time."""
    games = [bot_game(seed, 60, ["long-game"], planner=seed % 2 == 0) for seed in range(4)]
    plays = sum(len(game.turns) for game in games)
    for name, directives, must in (
        ("ordinary", [f"@enact {rule}" for rule in ORDINARY_RULES], 1.5),
        ("recovered", [f"@adopt {id}" for id in recovered_rules()], 2),
    ):
        plain, ruled = timings(playing(games, []), playing(games, directives), rounds=21, clock=time.process_time)
        times = ratio(ruled, plain)
        detail = f"{times:.2f}, {median(ruled) / plays * 1e6:.0f} us"
        report(f"A Play under eight {name} rules", times, "one under none", must, 1.5, detail)
    loaded = subprocess.check_output([sys.executable, "-c", WITHOUT_RULES], input=games[0].record(), text=True).split()
    report("A game with no enacted rule loads", len(loaded), "a language module", 0, 0, " ".join(loaded))


def analysing() -> None:
    replays = [nomic.replay(bot_game(seed, 80, []).record()) for seed in range(5)]
    turns = sum(len(each.rulings) for each in replays)
    pushes, ours = timings(replay_chess, lambda: [analyse(each) for each in replays], rounds=3)
    detail = f"{median(ours) / turns:.2f} s"
    report("Analysing, for each Turn", in_pushes(ours, pushes) / turns, "push_san", 60_000, 10_000, detail)


def shares(title: str, work: Work, stages: dict[str, tuple[str, ...]]) -> None:
    """Where the time goes, by cProfile. Each stage is some functions, with all that they call."""
    work()
    with cProfile.Profile() as profiler:
        work()
    profiled = pstats.Stats(profiler).get_stats_profile()
    whole = profiled.total_tt
    found = {stage: sum(profiled.func_profiles[name].cumtime for name in names) for stage, names in stages.items()}
    found["the rest"] = whole - sum(found.values())
    print(f"{title}: {', '.join(f'{stage} {seconds / whole:.0%}' for stage, seconds in found.items())}")


def profile() -> None:
    searching, moving = {"route search": ("find_routes",)}, {"making the Move": ("_make_move",)}
    reading = {"reading": ("read_play", "entries"), "Actions": ("perform",)}
    bot_games()
    shares("Replay", replay_bot_games, reading | searching | moving | {"verdicts": ("_verdict", "numbered")})
    listing = [partial(game.legal_moves, CHANGES) for game in busy_positions()] * 4
    shares("Listing", lambda: [each() for each in listing], searching | moving | {"writing Plays": ("_option",)})


if __name__ == "__main__":
    parts = {part.__name__: part for part in (replay, cold, search, scale, enacting, enacted, analysing, profile)}
    for name in sys.argv[1:] or parts:
        parts[name]()
