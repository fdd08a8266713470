"""The Map as it lies for one Move: which steps are open from each position, given the terrain."""

from functools import cache, lru_cache

from nomic.engine.terrain import Barrier, Blocked, Halt, Terrain, Transfer
from nomic.model.board import Map, Place


class Node:
    """A Place as the search holds it. There is one for each Place, so it is hashed by identity, which is quick.

    `stations` and `lines` are what it adds to a route.
    """

    __slots__ = ("line", "lines", "place", "station", "stations")

    def __init__(self, place: Place) -> None:
        self.place, self.station, self.line = place, place.station, place.line
        self.stations, self.lines = (place.station,), (place.line,)


node_for = cache(Node)

# The steps, each with the rebounds and changes that it takes. Those that take a change come last.
Exits = list[tuple[Node, int, int]]


class OpenSteps:
    def __init__(self, board: Map, terrain: tuple[Terrain, ...], turning_meets_blocks: bool) -> None:
        self.board, self.turning_meets_blocks = board, turning_meets_blocks
        self.blocked = {feature.station for feature in terrain if isinstance(feature, Blocked)}
        barriers = [feature for feature in terrain if isinstance(feature, Barrier)]
        self.barred = frozenset[Place]().union(*(barrier.steps for barrier in barriers))
        self.reversing = {step for barrier in barriers if barrier.turns_round for step in barrier.steps}
        self.halts = any(isinstance(feature, Halt) for feature in terrain)
        self.transfers: dict[str, list[str]] = {}
        for pair in (feature for feature in terrain if isinstance(feature, Transfer)):
            for here, there in (pair, pair[::-1]):
                self.transfers.setdefault(here, []).append(there)
        # Away from Blocks and Homes the way is as in any game with these barriers, and that is already known.
        self.beside_blocks = {name for station in self.blocked for name in board.neighbours(station)}
        unblocked = tuple(feature for feature in terrain if not isinstance(feature, Blocked))
        self.unblocked: OpenSteps | None = open_steps(board, unblocked, False) if self.blocked else None
        self.setting_off, self.on_the_way = _Exits(self, at_start=True), _Exits(self, at_start=False)

    def rebounds_at(self, place: Place, at_start: bool) -> bool:
        """Setting off from the buffers is no rebound, unless the one way out is Blocked."""
        ways = self.board.ways(place)
        if ways.buffers and not at_start:
            return True
        ahead = [step.station for step in ways.back] if ways.buffers else ways.ahead
        wrong_way = self.board.wrong_way
        return any(name in self.blocked and Place(name, place.line, place.station) not in wrong_way for name in ahead)

    def turns_into_a_block(self, start: Place) -> bool:
        """Whether a Piece that turns round by a Line Change, before it sets off, then meets a Block."""
        _, onward, back, _, buffers = self.board.ways(start)
        if not self.turning_meets_blocks or buffers or (onward and self.reversing.issuperset(onward)):
            return False
        return any(step.station in self.blocked and step not in self.board.wrong_way for step in back)

    def exits(self, node: Node, at_start: bool) -> Exits:
        _, onward, back, changes, buffers = self.board.ways(node.place)
        if at_start and (buffers or (onward and self.reversing.issuperset(onward))):
            onward, back = back, ()
        rebounds = back if back and not self.halts and self.rebounds_at(node.place, at_start) else ()
        groups = [(onward, 0, 0), (rebounds, 1, 0), (changes + back if at_start else changes, 0, 1)]
        if at_start and not self.halts and self.turns_into_a_block(node.place):
            turned = Place(node.station, node.line, towards=back[0].station)
            groups.append((self.board.ways(turned).back, 1, 1))
        return [
            (node_for(step), rebound, change)
            for steps, rebound, change in groups
            for step in steps
            if step.station not in self.blocked and step not in self.barred
        ]


class _Exits(dict[Node, Exits]):
    """Worked out on demand."""

    def __init__(self, ground: OpenSteps, at_start: bool) -> None:
        self._ground, self._at_start = ground, at_start
        self._unblocked: _Exits | None = None
        if ground.unblocked:
            self._unblocked = ground.unblocked.setting_off if at_start else ground.unblocked.on_the_way

    def __missing__(self, node: Node) -> Exits:
        if self._unblocked is None or node.station in self._ground.beside_blocks:
            exits = self._ground.exits(node, self._at_start)
        else:
            exits = self._unblocked[node]
        self[node] = exits
        return exits


# The terrain is the same for a Player Turn after Turn, until someone Blocks or declares something.
open_steps = lru_cache(maxsize=32)(OpenSteps)
