"""The text of a Map's file, laid out for a person to edit."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from nomic.engine.map_file import FORMAT
from nomic.gtfs.stops import Stop
from nomic.gtfs.tracks import Track

_WIDTH = 110


class NewLine(NamedTuple):
    code: str
    name: str
    colour: str
    tracks: Sequence[Track]


def map_text(heading: Mapping[str, str], names: Mapping[Stop, str], lines: Sequence[NewLine]) -> str:
    """All but the diagram. `heading` has the title, the goal and the like."""
    table = io.StringIO()
    rows = sorted((name, round(stop.lat, 5), round(stop.lon, 5)) for stop, name in names.items())
    csv.writer(table, lineterminator="\n").writerows([("name", "lat", "lon"), *rows])
    text = [
        "# Made by `nomic map import`. You may edit it: `nomic map show` checks it, and `nomic map draw` redraws it."
    ]
    text += ["", f"format = {FORMAT}", *_settings(heading), "", f"stations = '''\n{table.getvalue()}'''"]
    for line in lines:
        text += ["", "[[line]]", *_settings({"code": line.code, "name": line.name, "colour": line.colour})]
        for track in line.tracks:
            text += ["", "[[line.route]]", *_settings({"bound": track.bound})]
            if track.is_ring:
                text.append("ring = true")
            text += ["stations = '''", *_wrapped([names[stop] for stop in track.stops]), "'''"]
    return "\n".join(text) + "\n"


def _settings(values: Mapping[str, object]) -> list[str]:
    """TOML writes printable text, and lists of it, as JSON does."""
    return [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in values.items()]


def _wrapped(names: list[str]) -> Iterator[str]:
    row = names[0]
    for name in names[1:]:
        if len(row) + len(name) > _WIDTH:
            yield f"{row};"
            row = name
        else:
            row += f"; {name}"
    yield row
