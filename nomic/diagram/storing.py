"""A diagram as the `[diagram]` table of a Map's file, which a person may edit."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from nomic.diagram.geometry import corners_of, elbow, is_octilinear
from nomic.diagram.labels import SIDES
from nomic.model.diagram import Diagram, Label, Point
from nomic.model.names import did_you_mean, fold_space, listed, quoted
from nomic.model.verdict import Refusal, unreadable

_FARTHEST = 10_000
_REMEDY = "Mend it, or delete the [diagram] table to have a new one laid out."
_EXAMPLES = {"stations": "High | Street; 12 -3.5; NE", "tracks": "High Street; Park; 14 -3.5", "river": "0.5 7.5"}
_NOTES = {
    "stations": "A Station; its x and y, which run right and down; the side that its name is on. A | breaks the name.",
    "tracks": "Two Stations; then each bend between them. If you move a Station, a bend is added where one is needed.",
    "river": "Each corner of the river.",
}


def _point_text(point: Point) -> str:
    return f"{point[0] + 0:.13g} {point[1] + 0:.13g}"


def diagram_text(diagram: Diagram) -> str:
    rows = {
        "stations": [
            f"{' | '.join(diagram.labels[name].lines)}; {_point_text(at)}; {diagram.labels[name].side}"
            for name, at in diagram.stations.items()
        ],
        "tracks": ["; ".join([*pair, *map(_point_text, track[1:-1])]) for pair, track in diagram.tracks.items()],
        "river": list(map(_point_text, diagram.river)),
    }
    text = "[diagram]\n"
    for key, lines in rows.items():
        # Three apostrophes would end the string. No name has a double quote, so one can stand for the third.
        body = "".join(f"{line}\n" for line in lines).replace("'''", "''\"")
        text += f"# {_NOTES[key]}\n{key} = '''\n{body}'''\n"
    return text


def _rows(table: Mapping[str, str], key: str) -> Iterator[list[str]]:
    for line in table.get(key, "").replace('"', "'").split("\n"):
        if line.strip():
            yield [fold_space(cell) for cell in line.split(";")]


def _misfit(key: str, row: Sequence[str]) -> Refusal:
    hint = f"A row is like {quoted(_EXAMPLES[key])}. {_REMEDY}"
    return unreadable(f"The row {quoted('; '.join(row))} of the diagram's {key} cannot be read.", hint)


def _point(text: str, key: str, row: Sequence[str]) -> Point:
    try:
        x, y = map(float, text.split())
    except ValueError:
        raise _misfit(key, row) from None
    if not (abs(x) <= _FARTHEST and abs(y) <= _FARTHEST):
        raise unreadable(f"{quoted(text)} is off the diagram.", f"Keep x and y within {_FARTHEST:,} of 0.")
    return x, y


def _mended(points: Sequence[Point]) -> tuple[Point, ...]:
    """With a bend in each leg that is not at a multiple of 45 degrees."""
    mended = list(points[:1])
    for start, end in pairwise(points):
        mended += [end] if is_octilinear(start, end) else [elbow(start, end), end]
    return corners_of(mended)


def _stations(table: Mapping[str, str]) -> tuple[dict[str, Point], dict[str, Label]]:
    stations: dict[str, Point] = {}
    labels = {}
    named_at: dict[Point, str] = {}
    for row in _rows(table, "stations"):
        lines = tuple(line.strip() for line in row[0].split("|") if line.strip())
        if len(row) != 3 or not lines:
            raise _misfit("stations", row)
        name, at, side = " ".join(lines), _point(row[1], "stations", row), row[2].upper()
        if side not in SIDES:
            raise unreadable(
                f"The name of {quoted(name)} cannot be on side {quoted(row[2])}.",
                f"The sides are {listed(list(SIDES))}.",
            )
        if name in stations:
            raise unreadable(f"The diagram has {quoted(name)} twice.", _REMEDY)
        if at in named_at:
            raise unreadable(f"The diagram has {quoted(named_at[at])} and {quoted(name)} at one point.", _REMEDY)
        stations[name], labels[name], named_at[at] = at, Label(side, lines), name
    return stations, labels


def read_diagram(table: Mapping[str, str]) -> Diagram:
    """The diagram in a Map's `[diagram]` table. A damaged table is a Refusal."""
    if unknown := table.keys() - _NOTES.keys():
        key = min(unknown)
        raise unreadable(f"Nothing in a diagram is called {quoted(key)}.", did_you_mean(key, list(_NOTES)))
    stations, labels = _stations(table)
    tracks = {}
    for row in _rows(table, "tracks"):
        if len(row) < 2 or row[0] == row[1]:
            raise _misfit("tracks", row)
        one, other, *bends = row
        for name in (one, other):
            if name not in stations:
                hint = did_you_mean(name, list(stations)) or _REMEDY
                raise unreadable(f"The diagram has track to {quoted(name)}, but no such Station.", hint)
        track = _mended([stations[one], *(_point(bend, "tracks", row) for bend in bends), stations[other]])
        tracks[min(one, other), max(one, other)] = track if one < other else track[::-1]
    river = [_point(cell, "river", row) for row in _rows(table, "river") for cell in row]
    return Diagram(stations, labels, tracks, _mended(river))
