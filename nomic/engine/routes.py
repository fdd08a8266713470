"""The route search. It steps over (position, changes used, needs met), one Station at a time, and lists no paths."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from nomic.engine.terrain import Barrier, Blocked, Halt, SpecialMove, Terrain, Transfer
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
_Layer = dict[tuple[int, _Progress], dict[Place, _Way]]


def find_routes(board: Map, course: Course) -> list[Route]:
    """The best route for each way of arriving, best first."""
    return _Search(board, course).run()


class _Search:
    def __init__(self, board: Map, course: Course) -> None:
        self.board, self.course = board, course
        self.blocked: set[str] = set()
        self.barred: set[Place] = set()
        self.reversing: set[Place] = set()
        self.transfers: dict[str, list[str]] = {}
        self.halts = False
        for feature in course.terrain:
            if isinstance(feature, Blocked):
                self.blocked.add(feature.station)
            elif isinstance(feature, Barrier):
                self.barred |= feature.steps
                if feature.turns_round:
                    self.reversing |= feature.steps
            elif isinstance(feature, Transfer):
                self.transfers.setdefault(feature.one, []).append(feature.other)
                self.transfers.setdefault(feature.other, []).append(feature.one)
            else:
                self.halts = isinstance(feature, Halt)
        self.bits = {station: 1 << index for index, station in enumerate(dict.fromkeys(course.needs))}
        self.marked = {*course.via, *self.bits}
        self.goal = (len(course.via), sum(self.bits.values()))
        self.found: dict[Place, Route] = {}

    def run(self) -> list[Route]:
        course, budget = self.course, limits.SEARCH_POSITIONS
        near, nearer_by_transfer = self._distances()
        layer: _Layer = {(0, (0, 0, False)): {course.start: (0, (), ())}}
        for left in range(course.distance, -1, -1):
            if self.transfers:
                self._transfer(layer)
            if self.halts == bool(left):
                self._collect(layer, at_start=left == course.distance)
            budget -= sum(map(len, layer.values()))
            if budget < 0:
                raise SearchTooLarge
            if left:
                layer = self._advance(layer, left, near, nearer_by_transfer)
        return sorted(self.found.values(), key=lambda route: (*route[:4], route.end.came_from or ""))

    def _distances(self) -> tuple[Mapping[str, int] | None, Mapping[str, int] | None]:
        """How far each Station is from the destination: with no transfer left, and with one. Only forks need it."""
        if not self.course.to or not (self.course.changes or self.transfers):
            return None, None
        near = nearer = self.board.distances(self.course.to.station)
        for here, others in self.transfers.items():
            beyond, to_here = min(near[other] for other in others), self.board.distances(here)
            nearer = {station: min(far, to_here[station] + beyond) for station, far in nearer.items()}
        return near, nearer

    def _passing(self, progress: _Progress, station: str) -> _Progress:
        passed, met, transferred = progress
        if self.course.via[passed : passed + 1] == (station,):
            passed += 1
        return passed, met | self.bits.get(station, 0), transferred

    def _transfer(self, layer: _Layer) -> None:
        for (changes, (passed, met, transferred)), places in list(layer.items()):
            for place in [] if transferred else [place for place in places if place.station in self.transfers]:
                rebounds, stations, lines = places[place]
                way = (rebounds, (*stations, place.station), (*lines, place.line))
                for other in set(self.transfers[place.station]) - self.blocked:
                    into = layer.setdefault((changes, self._passing((passed, met, True), other)), {})
                    for landing in (Place(other, line) for line in self.board.lines_at(other)):
                        into[landing] = min(way, into.get(landing, way))

    def _rebounds_at(self, place: Place, at_start: bool) -> bool:
        ways = self.board.ways(place)
        if ways.buffers and not at_start:
            return True
        ahead = [step.station for step in ways.back] if ways.buffers else ways.ahead
        return any(
            name in self.blocked and Place(name, place.line, place.station) not in self.board.wrong_way
            for name in ahead
        )

    def _steps(self, place: Place, at_start: bool) -> Iterator[tuple[Iterable[Place], int, int]]:
        """The steps from a position, in groups, each with the rebounds and changes that it takes."""
        _, onward, back, changes, buffers = self.board.ways(place)
        if at_start and (buffers or (onward and self.reversing.issuperset(onward))):
            onward, back = back, ()
        yield onward, 0, 0
        if (buffers or self.blocked) and not self.halts and self._rebounds_at(place, at_start):
            yield back, 1, 0
        yield (changes + back if at_start else changes), 0, 1

    def _advance(
        self, layer: _Layer, left: int, near: Mapping[str, int] | None, nearer: Mapping[str, int] | None
    ) -> _Layer:
        following: _Layer = {}
        fewest_rebounds: dict[_Progress, dict[Place, int]] = {}
        blocked, barred, marked = self.blocked, self.barred, self.marked
        at_start = left == self.course.distance
        for (changes, progress), places in sorted(layer.items()):
            seen = fewest_rebounds.setdefault(progress, {})
            distance = near if progress[2] else nearer
            for place, (rebounds, stations, lines) in places.items():
                # Reaching a position with fewer changes and no more rebounds is better in every way.
                if seen.get(place, rebounds + 1) <= rebounds:
                    continue
                seen[place] = rebounds
                stations, lines = (*stations, place.station), (*lines, place.line)
                for steps, rebound, change in self._steps(place, at_start):
                    if changes + change > self.course.changes:
                        continue
                    way = (rebounds + rebound, stations, lines)
                    for step in steps:
                        station = step.station
                        if (distance and distance[station] >= left) or station in blocked or step in barred:
                            continue
                        tier = (changes + change, self._passing(progress, station) if station in marked else progress)
                        into = following.setdefault(tier, {})
                        if step not in into or way < into[step]:
                            into[step] = way
        return following

    def _collect(self, layer: _Layer, at_start: bool) -> None:
        to = self.course.to
        for (changes, progress), places in layer.items():
            for place, (rebounds, stations, lines) in places.items() if progress[:2] == self.goal else ():
                if to and (place.station != to.station or to.line not in (None, place.line)):
                    continue
                if self.halts and not self._rebounds_at(place, at_start):
                    continue
                route = Route(rebounds, changes, (*stations, place.station), (*lines, place.line), place)
                if place not in self.found or route[:4] < self.found[place][:4]:
                    self.found[place] = route
