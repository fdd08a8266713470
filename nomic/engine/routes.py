"""The route search. It steps over (position, changes used, needs met), one Station at a time, and lists no paths."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

from nomic.engine.open_steps import Node, OpenSteps, node_for, open_steps
from nomic.engine.terrain import SpecialMove, Terrain
from nomic.model import limits
from nomic.model.board import Map, Place
from nomic.model.play import Spot


class Course(NamedTuple):
    """A normal Move to be found. `via` is passed in order and `needs` in any; with no `to`, any end will do."""

    start: Place
    distance: int
    changes: int = 0
    terrain: tuple[Terrain, ...] = ()
    to: Spot | None = None
    via: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    turning_meets_blocks: bool = False


class Route(NamedTuple):
    """How a Move went. Routes sort in the order of preference of rule 1.5.b."""

    rebounds: int
    changes: int
    stations: tuple[str, ...]
    lines: tuple[str, ...]
    end: Place
    special: SpecialMove | None = None

    @property
    def passed(self) -> tuple[str, ...]:
        """The Stations passed through: all but the first, and so none for a Special Move."""
        return self.stations[1:]


class SearchTooLarge(Exception):
    """The search met more positions than its budget."""


# What has been achieved on the way: `via` Stations passed, a bit for each need met, and whether it has transferred.
_Progress = tuple[int, int, bool]
# The best way to a position: its rebounds, then the Stations and Lines before that position.
_Way = tuple[int, tuple[str, ...], tuple[str, ...]]
_Layer = dict[tuple[int, _Progress], dict[Node, _Way]]
# What a Move must still do at the least: how far it is from each Station to the next mark, how far on from there, and
# the Lines onto which its last change may be.
_Bound = tuple[Mapping[str, int] | None, int, set[str] | None]


def find_routes(board: Map, course: Course) -> list[Route]:
    """The best route for each way of arriving, best first."""
    ways = open_steps(board, course.terrain, course.turning_meets_blocks)
    if course.changes or course.via or course.needs or ways.transfers or ways.halts:
        routes = _Search(ways, course).routes()
    else:
        routes = _along_one_line(ways, course)
    if len(routes) < 2:
        return routes
    best: dict[Place, Route] = {}
    for route in sorted(routes, key=lambda route: (route[:4], route.end.came_from or "")):
        best.setdefault(route.end, route)
    return list(best.values())


def _along_one_line(ways: OpenSteps, course: Course) -> list[Route]:
    """Most Moves change no Line and need pass nothing, so there is only the best way to each position to keep."""
    layer: dict[Node, _Way] = {node_for(course.start): (0, (), ())}
    exits = ways.setting_off
    for _ in range(course.distance):
        following: dict[Node, _Way] = {}
        for node, (rebounds, stations, lines) in layer.items():
            for step, rebound, change in exits[node]:
                if change:
                    break
                way = (rebounds + rebound, stations + node.stations, lines + node.lines)
                if step not in following or way < following[step]:
                    following[step] = way
        layer, exits = following, ways.on_the_way
    return _ending_at(course.to, layer, changes=0)


def _ending_at(to: Spot | None, nodes: dict[Node, _Way], changes: int) -> list[Route]:
    return [
        Route(rebounds, changes, stations + node.stations, lines + node.lines, node.place)
        for node, (rebounds, stations, lines) in nodes.items()
        if not to or (node.station == to.station and to.line in (None, node.line))
    ]


def every_route(board: Map, course: Course) -> list[Route]:
    """The routes that differ in their Stations or their end, best first, as far as the limits go. None has a jump."""
    assert course.to
    ways, to = open_steps(board, course.terrain, course.turning_meets_blocks), course.to
    if ways.halts:
        return []
    distances, budget, found = board.distances(to.station), limits.ROUTE_STEPS, dict[object, Route]()
    waiting: list[tuple[Node, int, int, _Way]] = [(node_for(course.start), course.distance, 0, (0, (), ()))]
    while waiting and (budget := budget - 1):
        node, left, changes, (rebounds, stations, lines) = waiting.pop()
        stations, lines = stations + node.stations, lines + node.lines
        if left:
            exits = ways.setting_off if left == course.distance else ways.on_the_way
            for step, rebound, change in exits[node]:
                if changes + change <= course.changes and distances[step.station] < left:
                    waiting.append((step, left - 1, changes + change, (rebounds + rebound, stations, lines)))
            continue
        ahead = iter(stations[1:])
        if to.line in (None, node.line) and all(station in ahead for station in course.via):
            route, key = Route(rebounds, changes, stations, lines, node.place), (stations, node.place)
            if key not in found or route[:4] < found[key][:4]:
                found[key] = route
    return sorted(found.values(), key=lambda route: (route[:4], route.end.came_from or ""))[: limits.ROUTES]


def routes_by_distance(board: Map, course: Course) -> Iterator[tuple[int, Iterable[Route]]]:
    """Each distance up to the course's, with the routes of a Move that would go so far."""
    search = _Search(open_steps(board, course.terrain, course.turning_meets_blocks), course)
    for distance, layer in enumerate(search.layers()):
        if distance:
            yield distance, search.arrivals(layer, at_start=False)


def changes_by_distance(board: Map, course: Course) -> dict[int, int]:
    """Each distance, up to the course's, at which a Move could reach its destination, with the fewest changes."""
    fewest = {}
    for distance, routes in routes_by_distance(board, course):
        if changes := [route.changes for route in routes]:
            fewest[distance] = min(changes)
    return fewest


class _Search:
    def __init__(self, ways: OpenSteps, course: Course) -> None:
        self.board, self.course, self.ways = ways.board, course, ways
        self.bits = {station: 1 << course.needs.index(station) for station in course.needs}
        self.marked = {*course.via, *self.bits}
        self._bounds: dict[_Progress, _Bound] = {}
        self._by_transfer: dict[str, Mapping[str, int]] = {}

    def routes(self) -> list[Route]:
        routes = []
        for distance, layer in enumerate(self.layers()):
            # A Move that halts at a rebound ends short of its distance. Any other ends exactly there.
            if self.ways.halts == (distance < self.course.distance):
                routes += self.arrivals(layer, at_start=distance == 0)
        return routes

    def layers(self) -> Iterator[_Layer]:
        """The positions after 0, 1, 2... steps."""
        budget = limits.SEARCH_POSITIONS
        layer: _Layer = {(0, (0, 0, False)): {node_for(self.course.start): (0, (), ())}}
        for left in range(self.course.distance, -1, -1):
            if self.ways.transfers:
                self._transfer(layer)
            for nodes in layer.values():
                budget -= len(nodes)
            if budget < 0:
                raise SearchTooLarge
            yield layer
            if left:
                layer = self._advance(layer, left)

    def _bound(self, progress: _Progress) -> _Bound:
        """A Move along one Line has so few positions that they are not worth pruning."""
        (passed, met, transferred), to, board = progress, self.course.to, self.board
        if not to or not (self.course.changes or self.ways.transfers):
            return None, 0, None
        transfers = () if transferred else self.ways.transfers
        distances = self._distances_by_transfer if transfers else board.distances
        via, unmet = self.course.via[passed:], [need for need, bit in self.bits.items() if not met & bit]
        # Needs are met in any order, so only the one furthest from the end is counted.
        marks = (*(via or sorted(unmet, key=distances(to.station).__getitem__)[-1:]), to.station)
        lines = {to.line} if to.line else {*board.lines_at(to.station)}
        lines = lines.intersection(*map(board.lines_at, (*via, *unmet))).union(*map(board.lines_at, transfers))
        return distances(marks[0]), sum([distances(b)[a] for a, b in pairwise(marks)]), lines

    def _distances_by_transfer(self, goal: str) -> Mapping[str, int]:
        if goal not in self._by_transfer:
            near = nearer = self.board.distances(goal)
            for here, others in self.ways.transfers.items():
                beyond, to_here = min(near[other] for other in others), self.board.distances(here)
                nearer = {station: min(far, to_here[station] + beyond) for station, far in nearer.items()}
            self._by_transfer[goal] = nearer
        return self._by_transfer[goal]

    def _passing(self, progress: _Progress, station: str) -> _Progress:
        passed, met, transferred = progress
        if self.course.via[passed : passed + 1] == (station,):
            passed += 1
        return passed, met | self.bits.get(station, 0), transferred

    def _transfer(self, layer: _Layer) -> None:
        transfers = self.ways.transfers
        for (changes, (passed, met, transferred)), nodes in list(layer.items()):
            for node in [] if transferred else [node for node in nodes if node.station in transfers]:
                rebounds, stations, lines = nodes[node]
                way = (rebounds, stations + node.stations, lines + node.lines)
                for other in set(transfers[node.station]) - self.ways.blocked:
                    into = layer.setdefault((changes, self._passing((passed, met, True), other)), {})
                    for landing in (node_for(Place(other, line)) for line in self.board.lines_at(other)):
                        into[landing] = min(way, into.get(landing, way))

    def _advance(self, layer: _Layer, left: int) -> _Layer:
        following: _Layer = defaultdict(dict)
        fewest_rebounds: dict[_Progress, dict[Node, int]] = {}
        course, marked, bounds = self.course, self.marked, self._bounds
        exits = self.ways.setting_off if left == course.distance else self.ways.on_the_way
        for tier in sorted(layer):
            changes, progress = tier
            if not (nodes := layer[tier]):
                continue
            distance, beyond, last_lines = bounds.get(progress) or bounds.setdefault(progress, self._bound(progress))
            too_far, seen = left - beyond, fewest_rebounds.setdefault(progress, {})
            same = following[tier]
            changed = following[changes + 1, progress] if changes < course.changes else None
            onto = last_lines if changes + 1 == course.changes else None
            for node, (rebounds, stations, lines) in nodes.items():
                # Reaching a position with fewer changes and no more rebounds is better in every way.
                if node in seen and seen[node] <= rebounds:
                    continue
                seen[node] = rebounds
                way = (rebounds, stations + node.stations, lines + node.lines)
                for step, rebound, change in exits[node]:
                    if (into := changed if change else same) is None:
                        break
                    if change and onto is not None and step.line not in onto:
                        continue
                    if distance and distance[step.station] >= too_far:
                        continue
                    if marked and step.station in marked:
                        into = following[changes + change, self._passing(progress, step.station)]
                    offered = (rebounds + 1, way[1], way[2]) if rebound else way
                    if step not in into or offered < into[step]:
                        into[step] = offered
        return following

    def arrivals(self, layer: _Layer, at_start: bool) -> list[Route]:
        to, ways, goal = self.course.to, self.ways, (len(self.course.via), sum(self.bits.values()))
        if at_start and self.course.changes and ways.halts and ways.turns_into_a_block(self.course.start):
            turned = Place(*self.course.start[:2], towards=self.board.ways(self.course.start).back[0].station)
            layer = {**layer, (1, (0, 0, False)): {node_for(turned): (0, (), ())}}
        routes = []
        for (changes, progress), nodes in layer.items():
            if progress[:2] == goal:
                routes += _ending_at(to, nodes, changes)
        if ways.halts:
            return [route for route in routes if ways.rebounds_at(route.end, at_start)]
        return routes
