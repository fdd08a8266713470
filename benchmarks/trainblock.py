"""How fast Trainblock lists its legal moves: `python benchmarks/trainblock.py [POSITIONS]`.

The positions come from seeded random games. `plain_moves` is the rules written out with no bitsets, which
tests/variants/test_trainblock.py also uses as its reference. The bitsets are timed with the routes already cut
at the blocked stations; `cutting` is what that costs, the first time that the other side stands at a station.
"""

import statistics
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

import nomic

# mypy knows the package by its folder's name.
if TYPE_CHECKING:
    from variants.trainblock.board import Board
    from variants.trainblock.network import network_of, stretches_of
    from variants.trainblock.position import Position, other
else:
    from nomic_variants.trainblock.board import Board
    from nomic_variants.trainblock.network import network_of, stretches_of
    from nomic_variants.trainblock.position import Position, other

LIMITS = {"trainblock": None, "trainblock-light": 3}


class PlainMap:
    """The routes through each station, and the interchanges, by name."""

    def __init__(self, position: Position) -> None:
        network = network_of(position.modes)
        self.routes: dict[str, list[list[str]]] = {}
        for route in network.routes:
            names = [network.names[station] for station in route.stations]
            for name in names:
                self.routes.setdefault(name, []).append(names)
        marks = {s.name: "interchange" if s.interchange else "stop" for s in network.stations} | position.marks
        self.interchanges = {name for name, mark in marks.items() if mark == "interchange"}

    def connected(self, station: str | None) -> set[str]:
        return {name for route in self.routes[station] for name in route} if station else set()


def plain_moves(rails: PlainMap, position: Position, most: int | None) -> set[str]:
    own, blocked = position.at.get(position.turn), rails.connected(position.at.get(other(position.turn)))
    if own is None:
        return set(rails.routes) - rails.interchanges - blocked - position.used
    reached, changes, connections = {own}, [own], 0
    while changes and connections != most:
        starts, changes, connections = changes, [], connections + 1
        for start in starts:
            for route in rails.routes[start]:
                at = route.index(start)
                for ahead in route[at + 1 :], route[:at][::-1]:
                    for station in ahead:
                        if station in blocked:
                            break
                        if station not in reached and station in rails.interchanges:
                            changes.append(station)
                        reached.add(station)
    return reached - rails.connected(own) - position.used


def games(variant: str) -> Iterator[nomic.Game]:
    chance = Random(0)
    while True:
        game = nomic.new_game(variants=[variant])
        while moves := game.legal_moves():
            if len(game.turns) > 1:
                yield game
            game = game.play(chance.choice(moves))


def milliseconds(job: Callable[[], object]) -> float:
    began = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - began)


def names(position: Position, most: int | None) -> list[str]:
    board = Board.of(position, most)
    return board.network.named(board.moves())


def main(positions: int) -> None:
    rails = PlainMap(Position())
    print(f"{'median ms':18} {'plain':>8} {'bitsets':>8} {'ratio':>6} {'as Plays':>9} {'cutting':>8}")
    for variant, most in LIMITS.items():
        rows = []
        for game in islice(games(variant), positions):
            assert set(names(game.state, most)) == plain_moves(rails, game.state, most)
            jobs = partial(plain_moves, rails, game.state, most), partial(names, game.state, most), game.legal_moves
            board = Board.of(game.state, most)
            cut = partial(stretches_of, board.network.routes, board.blocked)
            rows.append([milliseconds(job) for job in (*jobs, cut)])
        plain, bitsets, plays, cutting = map(statistics.median, zip(*rows, strict=True))
        print(f"{variant:18} {plain:8.2f} {bitsets:8.2f} {plain / bitsets:5.1f}x {plays:9.2f} {cutting:8.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
