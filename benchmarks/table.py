"""Load a real `nomic serve` on loopback. Exits 1 on an error, a lost Play, or a figure over its bound."""

import json
import re
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import nomic
from nomic.web.guards import RATE
from nomic.web.links import Links

CLIENTS, GAMES, SECONDS = 50, 200, 25
SHORT, LONG, CHECKS = 20, 2000, 60
MOST_MEGABYTES, MOST_TIMES = 300, 2
PLAYERS = ("Rushton", "Garden")
OPENING = (
    "@edition 2\n@players Rushton, Garden\n"
    "Rushton : [Home: Brixton] Brixton [Token Running]\nGarden : [Home: Epping] Epping [Token Running]\n"
)


class Client:
    """One browser's connection. It keeps how long each route took."""

    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: Counter[str] = Counter()
        self.posted: dict[str, list[str]] = defaultdict(list)

    def ask(self, secret: str, route: str, **sent: str) -> Any:
        began, headers = time.perf_counter(), {"Content-Type": "application/json"}
        method, body = ("POST", json.dumps(sent)) if sent else ("GET", None)
        self.connection.request(method, f"/at/{secret}/{route}", body, headers)
        answer = self.connection.getresponse()
        data = answer.read()
        name = "poll" if "?" in route else route
        self.seconds[name].append(time.perf_counter() - began)
        if answer.status != 200:
            raise HTTPException(f"{name} gave {answer.status}")
        return json.loads(data)

    def take_turn(self, name: str, player: str, secret: str, chance: Random) -> None:
        """As the page does: look, poll, light the Stations in reach, check one's Play, and post it."""
        version = self.ask(secret, "state")["version"]
        self.ask(secret, f"state?since={version}")
        play = chance.choice(self.ask(secret, "reach", author=player)["plays"])["text"]
        note = f"Number {len(self.posted[name]) + 1}."
        checked = self.ask(secret, "check", text=play, note=note)
        self.ask(secret, "post", text=play, note=note, version=checked["version"])
        self.posted[name].append(checked["text"])

    def play(self, links: Links, names: list[str], until: float) -> None:
        """Go round these games with no pause, until the time is up and each has had a Turn."""
        chance = Random(names[0])
        with closing(self.connection):
            for turns, name in enumerate(cycle(names)):
                if turns >= len(names) and time.monotonic() > until:
                    return
                player = PLAYERS[len(self.posted[name]) % 2]
                try:
                    self.take_turn(name, player, links.tables[name].seats[player].secret, chance)
                except (OSError, HTTPException) as error:
                    self.errors[str(error)] += 1
                    self.connection.close()


@contextmanager
def serving(folder: Path) -> Iterator[int]:
    """The port of a server, which is stopped afterwards."""
    command = [sys.executable, "-m", "nomic", "serve", str(folder), "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = re.search(r":([0-9]+)/", server.stdout.readline() if server.stdout else "")
            if not found:
                sys.exit("The server did not start.")
            yield int(found[1])
        finally:
            server.terminate()


def lay_out(folder: Path, records: dict[str, str]) -> Links:
    links = Links(folder)
    for name, text in records.items():
        (folder / name).write_text(text, encoding="utf-8")
        links.table(name, PLAYERS)
    return links


def with_passes(turns: int) -> str:
    return OPENING + "".join(f"{PLAYERS[number % 2]} : Pass\n" for number in range(2, turns))


def checking_seconds(port: int, links: Links) -> dict[str, float]:
    """The median time to check one Play in each game. They take turns, and keep within the limit on rate."""
    clients = {name: Client(port) for name in ("short.mn", "long.mn")}
    for _ in range(CHECKS):
        for name, client in clients.items():
            if not client.ask(links.tables[name].seats["Rushton"].secret, "check", text="[LV+1] Stockwell")["legal"]:
                sys.exit(f"The Play that is timed is not legal in {name}.")
        time.sleep(1 / RATE)
    return {name: statistics.median(client.seconds["check"]) for name, client in clients.items()}


def percentile(seconds: list[float], which: int) -> str:
    return f"{1000 * statistics.quantiles(seconds, n=100)[which - 1]:,.0f} ms"


def main() -> int:
    names = [f"game-{number}.mn" for number in range(GAMES)]
    with TemporaryDirectory() as where:
        records = dict.fromkeys(names, with_passes(SHORT))
        links = lay_out(Path(where), records | {"short.mn": with_passes(SHORT), "long.mn": with_passes(LONG)})
        with serving(Path(where)) as port, ThreadPoolExecutor(CLIENTS) as pool:
            checking = checking_seconds(port, links)
            clients, began = [Client(port) for _ in range(CLIENTS)], time.monotonic()
            list(pool.map(lambda n: clients[n].play(links, names[n::CLIENTS], began + SECONDS), range(CLIENTS)))
            took = time.monotonic() - began
        posted = {name: plays for client in clients for name, plays in client.posted.items()}
        kept = {name: [turn.text for turn in nomic.load(Path(where, name)).turns[SHORT:]] for name in names}
    wrong = sum(posted[name] != kept[name] for name in names)
    errors = sum((client.errors for client in clients), Counter[str]())
    megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    routes = {route: [each for client in clients for each in client.seconds[route]] for route in clients[0].seconds}
    every = [each for seconds in routes.values() for each in seconds]
    times = checking["long.mn"] / checking["short.mn"]

    print(f"{CLIENTS} clients posted {sum(map(len, posted.values())):,} Plays in {GAMES} games in {took:.0f} s")
    print(f"{len(every) / took:,.0f} requests a second; 95th percentile {percentile(every, 95)}")
    for route, seconds in routes.items():
        print(f"  {route}: median {percentile(seconds, 50)}, 95th percentile {percentile(seconds, 95)}")
    print(f"Errors: {dict(errors) or 'none'}. Records that differ from what was posted: {wrong}")
    print(f"The server's peak: {megabytes:.0f} MB (bound {MOST_MEGABYTES})")
    print(f"Checking a Play after {SHORT} Turns: {1000 * checking['short.mn']:.1f} ms")
    print(f"After {LONG:,} Turns: {times:.2f} times that (bound {MOST_TIMES})")
    return int(bool(errors or wrong or megabytes > MOST_MEGABYTES or times > MOST_TIMES))


if __name__ == "__main__":
    sys.exit(main())
