"""Put an express on the stopping track. A feed says only where trains call, so this goes by how far round a way is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import heappop, heappush
from itertools import accumulate, combinations, pairwise, product

from nomic.gtfs.stops import Stop, metres
from nomic.gtfs.timetable import Route

Run = tuple[Stop, ...]
Runs = Mapping[Route, list[Run]]
# How many times longer than a non-stop leg the stopping way may be, if the trip that takes it is:
_OF_THE_SAME_ROUTE = 2.5
_ALONGSIDE = 1.6
# Main-line trains often share track. A metro line that meets another only twice is likely to have its own tunnel.
_ANY_MAIN_LINE, _ANY_OTHER = 1.25, 1.02
# A way that is this straight is not the far side of a ring.
_STRAIGHT = 1.1
# How much longer two trips may get by making each other's calls, if they are of one route, or of two.
_SKIP_STOP, _SKIP_STOP_ACROSS = 1.1, 1.03


def on_stopping_track(runs: Runs) -> dict[Route, list[Run]]:
    """Each run, with the Stations that it passes put in."""
    found = {}
    for mode in sorted({route.mode for route in runs}):
        filled = {route: runs[route] for route in runs if route.mode == mode}
        filled = _Railway(filled, mode).filled(filled)
        # Each round can lace two stopping patterns together, so a few are enough for any timetable.
        for _ in range(4):
            if not (laced := _laced(filled)):
                break
            filled = _Railway({route: filled[route] + laced.get(route, []) for route in filled}, mode).filled(filled)
        found.update(filled)
    return {route: found[route] for route in runs}


def _length(run: Run) -> float:
    return sum(metres(*leg) for leg in pairwise(run))


class _Railway:
    """Where the trains of one mode are known to call."""

    def __init__(self, runs: Runs, mode: str) -> None:
        self._slack = _ANY_MAIN_LINE if mode == "rail" else _ANY_OTHER
        # A round trip is taken twice, so that every arc of it is there.
        self._runs = [(route, run + run[1:] if run[0] == run[-1] else run) for route in runs for run in runs[route]]
        self._mileposts = [[0, *accumulate(metres(*leg) for leg in pairwise(run))] for _, run in self._runs]
        self._calls: dict[Stop, dict[int, list[int]]] = defaultdict(dict)
        self._legs: dict[Stop, dict[Stop, float]] = defaultdict(dict)
        self._passed: dict[tuple[Route, Stop, Stop], Run] = {}
        for number, (_, run) in enumerate(self._runs):
            for place, stop in enumerate(run):
                self._calls[stop].setdefault(number, []).append(place)
            for one, other in pairwise(run):
                self._legs[one][other] = self._legs[other][one] = metres(one, other)

    def filled(self, runs: Runs) -> dict[Route, list[Run]]:
        return {
            route: longest_first({self._fill(route, run, set(run)) for run in longest_first(set(runs[route]))})
            for route in runs
        }

    def _fill(self, route: Route, run: Run, calls: set[Stop]) -> Run:
        filled = [run[0]]
        for one, other in pairwise(run):
            if (route, one, other) not in self._passed:
                way = self._stopping_way(route, one, other, calls)
                passed = self._fill(route, way, calls)[1:-1] if way else ()
                self._passed[route, one, other], self._passed[route, other, one] = passed, passed[::-1]
            filled += [*self._passed[route, one, other], other]
        return tuple(filled)

    def _stopping_way(self, route: Route, start: Stop, end: Stop, calls: set[Stop]) -> Run:
        """Every leg of the way is shorter than the one that it replaces, so filling comes to an end."""
        direct = metres(start, end)
        for is_foreign, length, number, first, last in sorted(self._ways(route, start, end, direct)):
            run = self._runs[number][1]
            way = run[first : last + 1] if first < last else run[last : first + 1][::-1]
            if len(set(way)) < len(way) or any(self._legs[one][other] >= direct for one, other in pairwise(way)):
                continue
            if length > direct * _STRAIGHT and not calls.isdisjoint(way[1:-1]):
                continue
            is_alongside = len(calls.intersection(run)) >= min(3, len(calls))
            if not is_foreign or length <= direct * (_ALONGSIDE if is_alongside else self._slack):
                return way
        return self._straight_way(start, end, direct)

    def _ways(self, route: Route, start: Stop, end: Stop, direct: float) -> Iterator[tuple[bool, float, int, int, int]]:
        for number in self._calls[start].keys() & self._calls[end].keys():
            for first, last in product(self._calls[start][number], self._calls[end][number]):
                length = abs(self._mileposts[number][last] - self._mileposts[number][first])
                if abs(last - first) > 1 and length <= direct * _OF_THE_SAME_ROUTE:
                    yield self._runs[number][0] != route, length, number, first, last

    def _straight_way(self, start: Stop, end: Stop, direct: float) -> Run:
        """A stopping way that no one trip takes from end to end."""
        waiting: list[tuple[float, Run]] = [(0, (start,))]
        seen = set()
        while waiting:
            length, way = heappop(waiting)
            if way[-1] == end:
                return way
            if way[-1] not in seen:
                seen.add(way[-1])
                for stop, leg in self._legs[way[-1]].items():
                    if leg < direct and length + leg + metres(stop, end) <= direct * min(self._slack, _STRAIGHT):
                        heappush(waiting, (length + leg, (*way, stop)))
        return ()


def longest_first(runs: set[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: (-len(run), run))


def _laced(runs: Runs) -> dict[Route, list[Run]]:
    """Where trips part and meet again but keep to one line on the ground, a made-up trip that makes all their calls."""
    laced: dict[Route, set[Run]] = defaultdict(set)
    trips = [(route, run, set(run)) for route in runs for run in _with_new_legs(runs[route])]
    for (route, run, _), (other_route, other, other_calls) in combinations(trips, 2):
        shared = [place for place, stop in enumerate(run) if stop in other_calls]
        for first, last in pairwise(shared):
            if last - first < 2:
                continue
            start, end = other.index(run[first]), other.index(run[last])
            ours = run[first : last + 1]
            theirs = other[start : end + 1] if start < end else other[end : start + 1][::-1]
            if len(theirs) > 2 and set(theirs[1:-1]).isdisjoint(run):
                both = _in_turn(ours, theirs)
                slack = _SKIP_STOP if route == other_route else _SKIP_STOP_ACROSS
                if _length(both) <= slack * max(_length(ours), _length(theirs)):
                    laced[route].add(both)
                    laced[other_route].add(both)
    return {route: longest_first(found) for route, found in laced.items()}


def _with_new_legs(runs: list[Run]) -> Iterator[Run]:
    seen: set[frozenset[Stop]] = set()
    for run in runs:
        if legs := set(map(frozenset, pairwise(run))) - seen:
            seen |= legs
            yield run


def _in_turn(one: Run, other: Run) -> Run:
    """The calls of two runs with the same ends, always taking the nearer next."""
    both, queues = [one[0]], [list(one[1:-1]), list(other[1:-1])]
    while any(queues):
        nearer = min(filter(None, queues), key=lambda queue: metres(both[-1], queue[0]))
        both.append(nearer.pop(0))
    return (*both, one[-1])
