import csv
import io
import zipfile

import pytest

from nomic.engine.map_file import read_city
from nomic.engine.maps import load_map
from nomic.gtfs.importing import import_feed


def _table(rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


@pytest.fixture
def feed(tmp_path):
    """Zip a made-up feed. A stop is (km east, km north, name, parent), and a route is its trips, such as "ABC CA"."""

    def feed(stops, routes, /, kinds=None, colours=None, change=lambda text: text, folder="", **more):
        if isinstance(stops, str):
            stops = {id: (place, 0) for place, id in enumerate(stops)}
        stop_rows = [("stop_id", "stop_lat", "stop_lon", "stop_name", "parent_station")]
        stop_rows += [(id, 1 + y / 111.2, 1 + x / 111.2, *(rest or [id])) for id, (x, y, *rest) in stops.items()]
        route_rows = [("route_id", "route_short_name", "route_type", "route_color")]
        route_rows += [(f"id-{id}", id, (kinds or {}).get(id, 1), (colours or {}).get(id, "")) for id in routes]
        trips = [(f"id-{id}", f"{id}-{trip}", trip) for id in routes for trip in routes[id].split()]
        calls = [(stop, 5 * place, id) for _, id, trip in trips for place, stop in enumerate(trip)]
        tables = {
            "stops": _table(stop_rows),
            "routes": _table(route_rows),
            "trips": _table([("route_id", "trip_id", "trip_headsign"), *trips]),
            "stop_times": _table([("stop_id", "stop_sequence", "trip_id"), *sorted(calls)]),
        }
        with zipfile.ZipFile(tmp_path / "feed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for name, text in (tables | more).items():
                if text is not None:
                    archive.writestr(f"{folder}{name}.txt", change(text))
        return tmp_path / "feed.zip"

    return feed


@pytest.fixture
def imported(feed):
    def imported(*arguments, goal="", keep=(), **options):
        return load_map(city=read_city(import_feed(feed(*arguments, **options), goal, keep).text, "made-up.toml"))

    return imported
