"""Which routes to keep, and the orders in which their trips call at stops."""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from nomic.gtfs.feed import Feed, Progress
from nomic.model import limits
from nomic.model.names import counted, did_you_mean, listed, quoted
from nomic.model.verdict import unreadable

# The values of route_type, plain and extended. Routes can share track only if they are of one mode.
_MODES = {
    "tram": (0, 5, *range(900, 1000)),
    "metro": (1, 12, *range(400, 700)),
    "rail": (2, *range(100, 200), *range(300, 400)),
    "funicular": (7, *range(1400, 1500)),
}
_MODE_OF = {str(number): mode for mode, numbers in _MODES.items() for number in numbers}
# A call is kept as one number: its stop_sequence times this, plus its stop's number.
_STOPS = 2**28


class Route(NamedTuple):
    """`mode` is empty unless it runs on rails."""

    id: str
    short_name: str
    long_name: str
    colour: str
    mode: str

    def __str__(self) -> str:
        return self.short_name or self.long_name or self.id


def chosen_routes(feed: Feed, wanted: Sequence[str], notes: list[str]) -> list[Route]:
    rows = feed.rows("routes.txt", ["route_id", "route_type"], ["route_short_name", "route_long_name", "route_color"])
    routes = {id: Route(id, short, long, colour, _MODE_OF.get(kind, "")) for id, kind, short, long, colour in rows}
    if wanted:
        kept = list(dict.fromkeys(route for name in wanted for route in _called(name, list(routes.values()))))
    else:
        kept = [route for route in routes.values() if route.mode]
    if not kept:
        hint = f"Name the routes to keep with --routes. It has {listed(routes.values()) or 'none'}."
        raise unreadable(f"{feed.name} has no rail, metro or tram route.", hint)
    if others := sorted(set(routes.values()) - set(kept)):
        why = "not named by --routes" if wanted else "not rail, metro or tram"
        notes.append(f"Left out {counted(len(others), 'route')} ({why}): {listed(others)}.")
    return kept


def _called(name: str, routes: list[Route]) -> list[Route]:
    """The name that passengers know comes first, since one route's number may be another's id."""
    for field in ("short_name", "id", "long_name"):
        if found := [route for route in routes if getattr(route, field).casefold() == name.casefold()]:
            return found
    hint = did_you_mean(name, map(str, routes)) or f"The feed has {listed(routes)}."
    raise unreadable(f"No route is called {quoted(name)}.", hint)


def calling_patterns(feed: Feed, routes: list[Route], progress: Progress) -> dict[Route, set[tuple[str, ...]]]:
    """The stop ids of each route's trips, in order. The rows may come in any order."""
    by_id = {route.id: route for route in routes}
    route_of = {trip: by_id[id] for trip, id in feed.rows("trips.txt", ["trip_id", "route_id"]) if id in by_id}
    numbers: dict[str, int] = {}
    calls: dict[str, array[int]] = defaultdict(lambda: array("q"))
    rows = feed.rows(
        "stop_times.txt", ["trip_id", "stop_id", "stop_sequence"], ["pickup_type", "drop_off_type"], progress
    )
    for trip, stop, sequence, pickup, drop_off in rows:
        # Where nobody may get on or off, the train only passes.
        if trip in route_of and stop and not pickup == drop_off == "1":
            try:
                calls[trip].append(int(sequence) * _STOPS + numbers.setdefault(stop, len(numbers)))
            except (ValueError, OverflowError):
                message = f"In stop_times.txt, the trip {quoted(trip)} has the stop_sequence {quoted(sequence)}."
                raise unreadable(message, "It must be a whole number, of up to ten figures.") from None
    stops = list(numbers)
    patterns: dict[Route, set[tuple[str, ...]]] = {route: set() for route in routes}
    for trip, packed in calls.items():
        if len(packed) > limits.STATIONS:
            raise unreadable(f"The trip {quoted(trip)} makes more than the limit of {limits.STATIONS:,} calls.")
        patterns[route_of[trip]].add(tuple([stops[call % _STOPS] for call in sorted(packed)]))
    return patterns
