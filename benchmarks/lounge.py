"""A Lounge as large as the original became, beside a lone game with the same rules: `python benchmarks/lounge.py`.

It has 20 members, 1,000 proposals on which all have voted, and 100 rules in force. All are made up. Each command is
timed cold, in a process of its own, and the two sides of each ratio are timed alternately.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from nomic.lounge.doors import door_to, sweep
from nomic.lounge.starting import start_game
from nomic.speaker.writers import SPEAKER

MEMBERS = [f"Member {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
PLAY = "Member A : [Home: Oval] Oval"
ROUNDS = 7


def lounge_record(proposals: int, rules: int) -> str:
    lines = ["@edition 3", "@lounge", f"@players {', '.join(MEMBERS)}"]
    for number in range(1, proposals + 1):
        change, passes = f"amend blocking.minutes = {number % 30}", number % 2 == 0
        if number % (proposals // rules) == 0:
            change = f'enact "Rule {number}": after a Move, if my LV is {number % 9 + 2}, I gain 1 Blue'
        lines.append(f'@propose {MEMBERS[number % 20]} "Proposal {number}": {change}')
        lines += [f"@vote {number} {name} {'FOR' if passes else 'AGAINST'}" for name in MEMBERS]
        lines.append(f"@count {number}")
    return "".join(f"{line}\n" for line in lines)


def add_finished_games(folder: Path, numbers: range) -> None:
    """Copies of one real game, each under its own name."""
    model = (folder / "won.mn").read_text(encoding="utf-8")
    for number in numbers:
        (folder / f"old-{number}.mn").write_text(model.replace("won.mn", f"old-{number}.mn"), encoding="utf-8")
    sweep(folder)


def seconds(*arguments: object) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "nomic", *map(str, arguments)], check=True, capture_output=True)
    return time.perf_counter() - start


def posting(record: Path) -> float:
    before = record.read_bytes()
    taken = seconds("post", record, PLAY)
    record.write_bytes(before)
    return taken


def main(place: Path) -> None:
    small, large, lone = place / "small", place / "large", place / "lone.mn"
    small.mkdir()
    (small / "lounge.mn").write_text(lounge_record(1000, 100), encoding="utf-8")
    start_game(small, "won", MEMBERS[:2])
    with door_to(small / "won.mn") as door:
        door.submit("@resign Member B", SPEAKER)
    start_game(small, "now", MEMBERS[:4])
    add_finished_games(small, range(19))
    shutil.copytree(small, large)
    add_finished_games(large, range(19, 199))
    shutil.copy(large / "now.mn", lone)
    times = [[posting(each) for each in (lone, small / "now.mn", large / "now.mn")] for _ in range(ROUNDS)]
    alone = median(each[0] for each in times)
    print(
        f"Posting a Play, with 200 finished games: {median(big / one for one, _, big in times):.2f} times a lone game"
    )
    print(f"The same: {median(big / few for _, few, big in times):.2f} times what it costs with 20 finished games")
    proposing = seconds("direct", large, '@propose Member A "One more": amend blocking.minutes = 5')
    print(f"Making a proposal: {proposing / alone:.1f} times posting in a lone game, {proposing:.1f} s")
    showing = seconds("state", large)
    print(f"nomic state: {showing / alone:.1f} times posting in a lone game, {showing:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
