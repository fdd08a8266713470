"""Merge a feed's platforms into Stations."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import combinations
from math import cos, hypot, radians
from statistics import fmean
from typing import NamedTuple

from nomic.gtfs.feed import Feed
from nomic.model.names import counted, listed, name_key, quoted

_CLOSE_METRES = 300
_PLATFORM = re.compile(
    r"(?i)[ ,(-]+(?:(?:platform|track|gleis|quai|voie|spoor|binario) \d{1,2}[a-z]?|platform [a-z]"
    r"|(?:north|south|east|west|in|out)bound(?: platform)?)\)?$"
)


class Stop(NamedTuple):
    """A row of stops.txt, or several that are merged into a Station."""

    id: str
    name: str
    lat: float
    lon: float


def offset(start: Stop, end: Stop) -> tuple[float, float]:
    """How many metres east and north."""
    east = ((end.lon - start.lon + 180) % 360 - 180) * cos(radians((start.lat + end.lat) / 2))
    return east * 111_200, (end.lat - start.lat) * 111_200


def metres(start: Stop, end: Stop) -> float:
    return hypot(*offset(start, end))


def stations_of(feed: Feed, served: Collection[str], notes: list[str]) -> dict[str, Stop]:
    """The Station of each stop that is served, by the stop's id."""
    stops, parents = _read_stops(feed)
    families: dict[str, list[str]] = defaultdict(list)
    for id in sorted(served):
        families[_topmost(id, parents)].append(id)
    heads = {}
    true_parents = {id for id, family in families.items() if id in stops and family != [id]}
    for id, family in families.items():
        if head := _head(id, [stops[member] for member in (id, *family) if member in stops], id in true_parents):
            heads[id] = head
    if lost := sorted(families.keys() - heads.keys()):
        notes.append(
            f"Left out {counted(len(lost), 'stop')} with no position in stops.txt: {listed(map(quoted, lost))}."
        )
    transfers = {
        frozenset(_topmost(id, parents) for id in pair)
        for *pair, kind in feed.rows("transfers.txt", [], ["from_stop_id", "to_stop_id", "transfer_type"])
        if kind != "3"
    }
    stations = {}
    for group in _namesakes_together(list(heads.values()), true_parents, transfers):
        station = group[0]._replace(lat=fmean(stop.lat for stop in group), lon=fmean(stop.lon for stop in group))
        stations.update({id: station for head in group for id in families[head.id]})
    if merged := {station: count for station, count in Counter(stations.values()).items() if count > 1}:
        names = listed(sorted(station.name for station in merged), most=5)
        notes.append(f"Merged {sum(merged.values())} platforms into {counted(len(merged), 'Station')}: {names}.")
    return stations


def _read_stops(feed: Feed) -> tuple[dict[str, Stop], dict[str, str]]:
    stops, parents = {}, {}
    rows = feed.rows("stops.txt", ["stop_id", "stop_name", "stop_lat", "stop_lon"], ["parent_station"])
    for id, name, lat, lon, parent in rows:
        try:
            is_placed = abs(float(lat)) <= 90 and abs(float(lon)) <= 180
        except ValueError:
            is_placed = False
        stops[id] = Stop(id, name, float(lat), float(lon)) if is_placed else Stop(id, name, 0, 0)
        if parent:
            parents[id] = parent
    # A parent that is missing still groups its platforms, unless they are far apart: some feeds write 0 for none.
    first: dict[str, Stop] = {}
    false_parents = set()
    for id, parent in parents.items():
        if parent not in stops and metres(stops[id], first.setdefault(parent, stops[id])) > 2 * _CLOSE_METRES:
            false_parents.add(parent)
    return stops, {id: parent for id, parent in parents.items() if parent not in false_parents}


def _topmost(id: str, parents: dict[str, str]) -> str:
    """A boarding area belongs to a platform, and a platform to a station."""
    platform = parents.get(id, id)
    return parents.get(platform, platform)


def _head(id: str, family: list[Stop], is_parent: bool) -> Stop | None:
    """The first name and the first position that a family of stops gives."""
    name = next((stop.name for stop in family if stop.name), id)
    for stop in family:
        if stop.lat or stop.lon:
            return Stop(id, name if is_parent else _PLATFORM.sub("", name[:200]) or name, stop.lat, stop.lon)
    return None


def _namesakes_together(stops: list[Stop], parents: set[str], transfers: set[frozenset[str]]) -> list[list[Stop]]:
    """Close stops of one name are one Station. Two that the feed calls stations also need a transfer between them."""
    by_name: dict[str, list[Stop]] = defaultdict(list)
    for stop in stops:
        by_name[name_key(stop.name) or stop.name].append(stop)
    groups = {stop.id: [stop] for stop in stops}
    for namesakes in by_name.values():
        for one, other in combinations(namesakes, 2):
            if groups[one.id] is groups[other.id] or metres(one, other) > _CLOSE_METRES:
                continue
            both = all(any(stop.id in parents for stop in groups[id]) for id in (one.id, other.id))
            if not both or frozenset((one.id, other.id)) in transfers:
                group = sorted(groups[one.id] + groups[other.id])
                groups.update({stop.id: group for stop in group})
    return [group for id, group in groups.items() if group[0].id == id]
