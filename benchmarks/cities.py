"""Import and lay out a made-up feed of about 400 Stations, with 30 MB of stop times: `python benchmarks/cities.py`."""

import random
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from math import cos, sin, tau
from pathlib import Path

SPOKES, REACH, RINGS = 20, 20, (4, 9)
STOP_TIMES_BYTES = 30 * 2**20


def made_up_lines() -> dict[str, list[str]]:
    """Lines that cross the city through one centre, and two rings."""
    spokes = [[f"{spoke}-{step}" for step in range(1, REACH + 1)] for spoke in range(SPOKES)]
    half = SPOKES // 2
    lines = {}
    for number in range(half):
        # Only some go through the centre. The rest are two Lines that end on the inner ring.
        if number % 3 == 0:
            lines[f"M{number}"] = [*spokes[number][::-1], "0-0", *spokes[number + half]]
        else:
            lines[f"A{number}"], lines[f"B{number}"] = spokes[number][1:], spokes[number + half][1:]
    for step in RINGS:
        lines[f"C{step}"] = [f"{spoke % SPOKES}-{step}" for spoke in range(SPOKES + 1)]
    return lines


def write_feed(path: Path) -> None:
    chance, lines = random.Random(1), made_up_lines()
    stops = ["stop_id,stop_name,stop_lat,stop_lon"]
    for id in sorted({id for line in lines.values() for id in line}):
        spoke, step = map(int, id.split("-"))
        lat, lon = 40 + step * sin(tau * spoke / SPOKES) / 111, step * cos(tau * spoke / SPOKES) / 85
        stops += [f"{id}{side},Avenue {spoke} Gate {step},{lat},{lon}" for side in "ab"]
    trips, times, size = ["route_id,trip_id"], [], 0
    while size < STOP_TIMES_BYTES:
        code, side, trip = chance.choice(list(lines)), chance.choice("ab"), f"weekday-{len(trips)}"
        calls = lines[code] if side == "a" else lines[code][::-1]
        if chance.random() < 0.05:
            calls = [id for id in calls if chance.random() < 0.8]
        trips.append(f"{code},{trip}")
        rows = [f"{trip},08:00:00,08:00:30,{id}{side},{place}" for place, id in enumerate(calls)]
        times += rows
        size += sum(len(row) + 1 for row in rows)
    chance.shuffle(times)
    tables = {
        "stops": stops,
        "routes": ["route_id,route_short_name,route_type", *(f"{code},{code},1" for code in lines)],
        "trips": trips,
        "stop_times": ["trip_id,arrival_time,departure_time,stop_id,stop_sequence", *times],
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, rows in tables.items():
            archive.writestr(f"{name}.txt", "\n".join(rows))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_feed(Path(folder, "feed.zip"))
        began = time.monotonic()
        subprocess.run([sys.executable, "-m", "nomic", "map", "import", "feed.zip"], cwd=folder, check=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{time.monotonic() - began:.1f} s, {usage.ru_utime:.1f} s of CPU, at most {usage.ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
