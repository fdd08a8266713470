"""Load a real `nomic serve` on loopback. Exits 1 on an error, a lost Play, or a figure over its bound.

`--against PYTHON` names the Python of another installed release, whose requests a second are measured in the same run.
"""

import json
import re
import resource
import statistics
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.client import HTTPConnection, HTTPException
from itertools import cycle
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import nomic
from nomic.web.guards import RATE
from nomic.web.links import Links

CLIENTS, GAMES = 50, 200
# At a person's pace a client polls so many times, so many seconds apart, and meanwhile takes one Turn.
POLLS, PAUSE = 7, 2
SHORT, LONG = 20, 2000
MOST_MEGABYTES, MOST_TIMES, LEAST_GAIN = 300, 2, 2
PLAYERS = ("Rushton", "Garden")
HOMES = ("Morden", "Stanmore", "Upminster", "Cockfosters", "Edgware", "Watford", "Beckton", "Oval", "Angel")


class Client:
    """One browser's connection. It keeps how long each route took."""

    def __init__(self, port: int, links: Links, names: list[str]) -> None:
        self.links, self.names, self.chance = links, names, Random(names[0])
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.errors: Counter[str] = Counter()
        self.posted: dict[str, list[str]] = defaultdict(list)

    def player(self, name: str) -> str:
        return PLAYERS[len(self.posted[name]) % 2]

    def ask(self, name: str, route: str, **sent: str) -> Any:
        """Ask as whoever is to play in a game."""
        secret = self.links.games[name].seats[self.player(name)].secret
        began, headers = time.perf_counter(), {"Content-Type": "application/json"}
        method, body = ("POST", json.dumps(sent)) if sent else ("GET", None)
        self.connection.request(method, f"/at/{secret}/{route}", body, headers)
        answer = self.connection.getresponse()
        data = answer.read()
        kind = "poll" if "?" in route else route
        self.seconds[kind].append(time.perf_counter() - began)
        if answer.status != 200:
            raise HTTPException(f"{kind} gave {answer.status}")
        return json.loads(data)

    @contextmanager
    def counting_errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, HTTPException) as error:
            self.errors[str(error)] += 1
            self.connection.close()

    def take_turn(self, name: str) -> str:
        """As the page does: light the Stations in reach, check one's Play, post it, and look. Gives the new version."""
        play = self.chance.choice(self.ask(name, "reach", author=self.player(name))["plays"])["text"]
        note = f"Number {len(self.posted[name]) + 1}."
        checked = self.ask(name, "check", text=play, note=note)
        self.ask(name, "post", text=play, note=note, version=checked["version"])
        self.posted[name].append(checked["text"])
        return str(self.ask(name, "state")["version"])

    def flat_out(self) -> None:
        for name in self.names:
            with self.counting_errors():
                self.ask(name, f"state?since={self.take_turn(name)}")

    def at_a_persons_pace(self) -> None:
        name, version, turn = self.names[0], "", self.chance.randrange(POLLS)
        time.sleep(self.chance.uniform(0, PAUSE))
        for poll in range(POLLS):
            time.sleep(PAUSE if poll else 0)
            with self.counting_errors():
                version = self.take_turn(name) if poll == turn else self.ask(name, f"state?since={version}")["version"]


@contextmanager
def serving(folder: Path, python: str = sys.executable) -> Iterator[int]:
    """The port of a server, which is stopped afterwards."""
    command = [python, "-m", "nomic", "serve", str(folder), "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=folder) as server:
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
        links.of_game(name, PLAYERS)
    return links


def with_passes(turns: int, home: str) -> str:
    """`home` is Garden's. Games with different Homes share no drawing."""
    opening = f"Rushton : [Home: Brixton] Brixton [Token Running]\nGarden : [Home: {home}] {home}\n"
    passes = "".join(f"{PLAYERS[number % 2]} : Pass\n" for number in range(2, turns))
    return f"@edition 2\n@players Rushton, Garden\n{opening}{passes}"


def checking_seconds(port: int, links: Links) -> dict[str, float]:
    """The median time to check each Play in reach, by game. The games take turns, and keep within the limit on rate."""
    clients = {name: Client(port, links, [name]) for name in ("short.mn", "long.mn")}
    for play in clients["short.mn"].ask("short.mn", "reach", author=PLAYERS[0])["plays"]:
        for name, client in clients.items():
            if not client.ask(name, "check", text=play["text"])["legal"]:
                sys.exit(f"A Play that is timed is not legal in {name}.")
        time.sleep(1 / RATE)
    return {name: statistics.median(client.seconds["check"]) for name, client in clients.items()}


def percentile(seconds: list[float], which: int) -> str:
    return f"{1000 * statistics.quantiles(seconds, n=100)[which - 1]:,.0f} ms"


def drive(title: str, clients: list[Client], manner: Callable[[Client], None]) -> float:
    """Gives the requests a second."""
    began = time.monotonic()
    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(manner, clients))
    took, routes = time.monotonic() - began, defaultdict[str, list[float]](list)
    for client in clients:
        while client.seconds:
            route, seconds = client.seconds.popitem()
            routes[route] += seconds
    every = [each for seconds in routes.values() for each in seconds]
    print(f"{title}: {len(routes['post'])} Plays in {took:.0f} s, at {len(every) / took:,.0f} requests a second")
    for route, seconds in [("all", every), *sorted(routes.items())]:
        print(f"  {route}: median {percentile(seconds, 50)}, 95th percentile {percentile(seconds, 95)}")
    return len(every) / took


def rate_of(title: str, python: str, names: list[str]) -> float:
    """A release's requests a second, from a cold start. The links are in the first format, which every one reads."""
    with TemporaryDirectory() as where:
        links = lay_out(Path(where), {name: with_passes(SHORT, home) for name, home in zip(names, cycle(HOMES))})
        file = Path(where, ".nomic-links.json")
        file.write_text(json.dumps(json.loads(file.read_text(encoding="utf-8")) | {"format": 1}), encoding="utf-8")
        with serving(Path(where), python) as port:
            clients = [Client(port, links, names[number::CLIENTS]) for number in range(CLIENTS)]
            rate = drive(f"{title}, flat out", clients, Client.flat_out)
    if any(client.errors for client in clients):
        sys.exit(f"{title} gave errors.")
    return rate


def compare_with(python: str, names: list[str]) -> float:
    """The median of three rounds' own ratios, in which the two releases take turns."""
    return statistics.median(
        rate_of("This release", sys.executable, names) / rate_of("The other release", python, names) for _ in range(3)
    )


def main() -> int:
    names = [f"game-{number}.mn" for number in range(GAMES)]
    with TemporaryDirectory() as where:
        records = {name: with_passes(SHORT, home) for name, home in zip(names, cycle(HOMES))}
        records |= {"short.mn": with_passes(SHORT, "Epping"), "long.mn": with_passes(LONG, "Debden")}
        links = lay_out(Path(where), records)
        with serving(Path(where)) as port:
            checking = checking_seconds(port, links)
            clients = [Client(port, links, names[number::CLIENTS]) for number in range(CLIENTS)]
            drive(f"{CLIENTS} clients in {GAMES} games, flat out", clients, Client.flat_out)
            drive("The same, at a person's pace", clients, Client.at_a_persons_pace)
        posted = {name: plays for client in clients for name, plays in client.posted.items()}
        kept = {name: [turn.text for turn in nomic.load(Path(where, name)).turns[SHORT:]] for name in names}
    wrong = sum(posted[name] != kept[name] for name in names)
    errors = sum((client.errors for client in clients), Counter[str]())
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    times = checking["long.mn"] / checking["short.mn"]

    print(f"Errors: {dict(errors) or 'none'}. Records that differ from what was posted: {wrong}")
    print(f"The server took {used.ru_utime + used.ru_stime:.0f} s of processor time")
    print(f"Its peak: {megabytes:.0f} MB (bound {MOST_MEGABYTES})")
    print(f"Checking a Play after {SHORT} Turns: {1000 * checking['short.mn']:.1f} ms")
    print(f"After {LONG:,} Turns: {times:.2f} times that (bound {MOST_TIMES})")
    is_slow = False
    if sys.argv[1:2] == ["--against"]:
        gain = compare_with(sys.argv[2], names)
        print(f"Requests a second: {gain:.2f} times the other release's (at least {LEAST_GAIN})")
        is_slow = gain < LEAST_GAIN
    return int(bool(errors or wrong or megabytes > MOST_MEGABYTES or times > MOST_TIMES or is_slow))


if __name__ == "__main__":
    sys.exit(main())
