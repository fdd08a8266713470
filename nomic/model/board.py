"""The Map: Stations, the Lines between them, and the ways a Piece may go on from where it stands."""

from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from nomic.model.city import City, Line
from nomic.model.names import name_key, unaccented_key


class Place(NamedTuple):
    """Where a Piece stands. With neither `came_from` nor `towards` it may set off either way.

    A Place with `came_from` also stands for the step that leads to it.
    """

    station: str
    line: str
    came_from: str | None = None
    towards: str | None = None

    def __str__(self) -> str:
        return f"{self.station} ({self.line})"


class Ways(NamedTuple):
    """The steps from one Place: `onward`, after turning round (`back`), and after a change of Line."""

    ahead: tuple[str, ...]
    onward: tuple[Place, ...]
    back: tuple[Place, ...]
    changes: tuple[Place, ...]
    buffers: bool


def steps_along(stations: Iterable[str], line: str) -> frozenset[Place]:
    """Every step of a stretch, both ways."""
    return frozenset(Place(b, line, a) for pair in pairwise(stations) for a, b in (pair, pair[::-1]))


class Map:
    """A network. `links` join Termini as if they were adjacent; `walks` may be crossed only on foot.

    `stations` maps each name to its `zones`, `quadrant`, `current`, `bank`, `british_rail`, `lat` and `lon`, and
    `lines` each code to its `name`, `colour` and `tracks`. `goal` is the Station that stands for
    Mornington Crescent, and `river` is the river's name, if there is one. Methods
    take a Station by its name and a Line by its code.
    """

    def __init__(self, city: City, lines: Iterable[Line], links: Iterable[tuple[str, str]] = ()) -> None:
        self.city, self.goal, self.river = city, city.goal, city.river
        self.lines = {line.code: line for line in lines}
        self.links = tuple(links)
        # At each Station of each Line, every neighbour lies on side 0 or side 1.
        self._sides: dict[str, dict[str, dict[str, int]]] = {}
        self._through: dict[tuple[str, str, str], dict[str, None]] = {}
        for line in self.lines.values():
            self._lay(line)
        for a, b in self.links:
            self._link(a, b)
            self._link(b, a)
        self.stations = {station.name: station for station in city.stations if station.name in self._sides}
        self.walks = tuple((a, b) for a, b in city.walks if a in self.stations and b in self.stations)
        self._ways: dict[Place, Ways] = {}
        self._distances: dict[str, dict[str, int]] = {}

    def _lay(self, line: Line) -> None:
        runs = [track.stations for track in line.tracks]
        pairs: dict[str, dict[tuple[str, str], None]] = {}
        for run in runs:
            for before, station, after in zip(run, run[1:], run[2:], strict=False):
                pairs.setdefault(station, {})[before, after] = None
        for station, waiting in pairs.items():
            sides = self._sides.setdefault(station, {}).setdefault(line.code, {})
            while waiting:
                # Tracks may be listed either way round, so one that meets a settled side is taken first.
                before, after = min(waiting, key=sides.keys().isdisjoint)
                del waiting[before, after]
                flipped = sides.get(before) == 1 or sides.get(after) == 0
                sides[before], sides[after] = int(flipped), int(not flipped)
                self._pass_through(before, station, after, line.code)
        # The ends come last, because a track may end inside a loop, where the others have settled the sides.
        for run in runs:
            for end, neighbour, side in ((run[0], run[1], 1), (run[-1], run[-2], 0)):
                self._sides.setdefault(end, {}).setdefault(line.code, {}).setdefault(neighbour, side)

    def _pass_through(self, before: str, station: str, after: str, line: str) -> None:
        self._through.setdefault((before, station, line), {})[after] = None
        self._through.setdefault((after, station, line), {})[before] = None

    def _link(self, terminus: str, far: str) -> None:
        for line, sides in self._sides[terminus].items():
            inland = list(sides)
            sides[far] = 1 - sides[inland[0]]
            for neighbour in inland:
                self._pass_through(neighbour, terminus, far, line)

    def lines_at(self, station: str) -> list[str]:
        """The codes of every Line that serves a Station, Construction Lines included."""
        return sorted(self._sides[station])

    def serves(self, line: str, station: str) -> bool:
        """Whether the Line with this code stops at a Station."""
        return line in self._sides[station]

    def open_lines(self, station: str) -> list[str]:
        """The Lines that count at a Station: all but a Construction Line."""
        if station not in self._being_built:
            return self.lines_at(station)
        return [line for line in self.lines_at(station) if not self.under_construction(station, line)]

    @cached_property
    def _being_built(self) -> frozenset[str]:
        return frozenset(station for line in self.lines.values() for station in line.construction)

    def usual_lines(self, station: str) -> list[str]:
        """The Lines that could be meant when no code is given: a Construction Line only if there is no other."""
        return self.open_lines(station) or self.lines_at(station)

    def under_construction(self, station: str, line: str) -> bool:
        """Whether the Line is still being built at this Station."""
        # The stretch starts from a Station of the finished Line.
        return station in self.lines[line].construction[1:]

    def neighbours(self, station: str, line: str | None = None) -> list[str]:
        """The adjacent Stations, on one Line or on any."""
        by_line = self._sides[station]
        return sorted(by_line[line] if line else {name for sides in by_line.values() for name in sides})

    def ends_at(self, line: str, station: str) -> bool:
        """Whether the Line's track stops at a Station that it serves."""
        return len(set(self._sides[station][line].values())) == 1

    def is_terminus(self, station: str) -> bool:
        """Whether every Line that serves the Station ends there."""
        return station in self.termini

    @cached_property
    def termini(self) -> frozenset[str]:
        """The names of all the Termini."""
        return frozenset(
            station
            for station, lines in self._sides.items()
            if all(self.ends_at(line, station) for line in lines) and self.open_lines(station)
        )

    def ways(self, place: Place) -> Ways:
        """The steps from a Place: `onward`, `back` and by `changes`, with `buffers` true at the end of the Line."""
        try:
            return self._ways[place]
        except KeyError:
            return self._ways.setdefault(place, self._find_ways(place))

    def _find_ways(self, place: Place) -> Ways:
        station, line, came_from, towards = place
        sides = self._sides[station][line]
        if came_from:
            ahead = list(self._through.get((came_from, station, line), ()))
            behind = [name for name, side in sides.items() if side == sides[came_from]]
        else:
            ahead = [name for name, side in sides.items() if not towards or side == sides[towards]]
            behind = [name for name in sides if name not in ahead]

        def steps(names: Iterable[str], code: str) -> list[Place]:
            return [Place(name, code, station) for name in names if self.serves(code, name)]

        others = [step for code, names in self._sides[station].items() if code != line for step in steps(names, code)]
        across = [
            Place(far, code, station)
            for link in self.links
            for near, far in (link, link[::-1])
            if near == station
            for code in self._sides[far]
            if not self.serves(code, station)
        ]
        return Ways(tuple(ahead), tuple(steps(ahead, line)), tuple(steps(behind, line)), (*others, *across), not ahead)

    def setting_off(self, place: Place) -> tuple[Place, ...]:
        """The first steps from a standstill. From the buffers that is back the only way there is."""
        ways = self.ways(place)
        return ways.back if ways.buffers else ways.onward

    def rolling(self, place: Place) -> Iterator[list[Place]]:
        """Where a Piece pushed along its Line, without rebounding, may be after 0, 1, 2... Stations."""
        places = [place]
        while places:
            yield places
            places = sorted({step for at in places for step in self.ways(at).onward} - self.wrong_way)

    def bound(self, step: Place) -> str:
        """The name of a step's direction, such as `northbound`; empty across a link."""
        for track in self.lines[step.line].tracks:
            for pair in pairwise(track.stations):
                if step.station in pair and step.came_from in pair:
                    return track.bound[pair[0] == step.station]
        return ""

    @cached_property
    def wrong_way(self) -> frozenset[Place]:
        """The steps against a one-way stretch."""
        return frozenset(
            Place(a, line.code, b)
            for line in self.lines.values()
            for stretch in line.one_way
            for a, b in pairwise(stretch)
        )

    @cached_property
    def construction(self) -> frozenset[Place]:
        """The steps of the stretches that are being built."""
        return frozenset(step for line in self.lines.values() for step in steps_along(line.construction, line.code))

    @cached_property
    def river_crossings(self) -> frozenset[Place]:
        """The steps that cross the river."""
        return frozenset(
            step
            for line in self.lines.values()
            for track in line.tracks
            for a, b in pairwise(track.stations)
            if self.river and self.stations[a].bank != self.stations[b].bank
            for step in steps_along((a, b), line.code)
        )

    @cached_property
    def _adjacent(self) -> dict[str, list[str]]:
        return {station: self.neighbours(station) for station in self.stations}

    def distances(self, origin: str) -> Mapping[str, int]:
        """The fewest Stations from `origin` to each Station, by any Lines."""
        if origin not in self._distances:
            found, queue = {origin: 0}, deque([origin])
            while queue:
                station = queue.popleft()
                for name in self._adjacent[station]:
                    if name not in found:
                        found[name] = found[station] + 1
                        queue.append(name)
            self._distances[origin] = found
        return self._distances[origin]

    def stations_called(self, text: str) -> list[str]:
        """The Stations that answer to a spelling: none, one, or two that share a name."""
        if text in self.stations:
            return [text]
        return self._spellings.get(name_key(text)) or self._unaccented.get(unaccented_key(text), [])

    @cached_property
    def _unaccented(self) -> dict[str, list[str]]:
        """Accents may be left out of a name that has some."""
        spellings: dict[str, list[str]] = {}
        for station in self.stations.values():
            for key in {unaccented_key(name) for name in (station.name, *station.also) if not name.isascii()}:
                spellings.setdefault(key, []).append(station.name)
        return spellings

    @cached_property
    def short_goal(self) -> str:
        """The goal's initials if it answers to them, as Mornington Crescent does to MC, or else its name."""
        initials = "".join(word[0] for word in self.goal.split())
        return initials if initials in self.stations[self.goal].also else self.goal

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        spellings: dict[str, list[str]] = {}
        for station in self.stations.values():
            for key in {name_key(name) for name in (station.name, *station.also)}:
                spellings.setdefault(key, []).append(station.name)
        return spellings

    def line_called(self, text: str) -> str | None:
        """The code of the Line with this code or name."""
        if text in self.lines:
            return text
        key = name_key(text)
        return self._line_spellings.get(key.removesuffix("line")) or self._line_spellings.get(key)

    @cached_property
    def _line_spellings(self) -> dict[str, str]:
        names = [(name, code) for code, line in self.lines.items() for name in (line.name, *line.also)]
        names += [(code, code) for code in self.lines]
        return {key(name): code for key in (unaccented_key, name_key) for name, code in names}
