"""nomic map"""

import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from nomic.cli import output
from nomic.cli.progress import progress_bar
from nomic.crescent.scene import network
from nomic.diagram.cities import diagram_of, lay_out_city
from nomic.diagram.faults import faults_of
from nomic.diagram.storing import diagram_text
from nomic.engine.map_file import read_city
from nomic.engine.maps import load_map
from nomic.gtfs.importing import import_feed
from nomic.model import limits
from nomic.model.board import Map
from nomic.model.city import City
from nomic.model.names import counted, listed
from nomic.model.scene import Mark
from nomic.model.section import Section
from nomic.model.verdict import Outcome, Refusal, unreadable
from nomic.records.map_files import city_named, is_bundled
from nomic.storage.files import create_file, locked, read_file, replace_file
from nomic.views.svg import svg_document

_DIAGRAM = re.compile(r"(?m)^[ \t]*\[ *diagram *\]")


@click.group("map", epilog="Example: nomic map show paris")
def command() -> None:
    """Look at a city's Map, or make one from its timetable."""


@command.command("import", epilog='Example: nomic map import feed.zip --goal "Opera" -o madrid.toml')
@click.argument("feed", type=click.Path(path_type=Path))
@click.option("--goal", default="", metavar="STATION", help="The Station to reach. The default is a central one.")
@click.option("--routes", multiple=True, metavar="A,B", help="Keep only these routes, buses too, by name or id.")
@click.option(
    "--output",
    "-o",
    "file",
    type=click.Path(path_type=Path),
    help="A new file for the Map. The default is the feed's name with .toml, in this folder.",
)
@output.json_option
def import_(feed: Path, goal: str, routes: tuple[str, ...], file: Path | None, as_json: bool) -> None:
    """Make a Map from a GTFS feed, which is a zip or a folder. It never overwrites a file."""
    file = file or Path(f"{feed.resolve().stem}.toml")
    _check_new(file)
    wanted = [name.strip() for given in routes for name in given.split(",") if name.strip()]
    with progress_bar("Reading the timetable") as report:
        text, notes = import_feed(feed, goal, wanted, report)
    city = read_city(text, file.name)
    create_file(file, _with_diagram(text, city))
    board = load_map(city=city)
    if as_json:
        output.print_json({"verdict": Outcome.WELL_FORMED, "problems": [], "notes": notes, **_data(board)})
    else:
        for line in (*notes, f"Wrote {file}: {_summary(board)}"):
            output.say(line)


def _check_new(file: Path) -> None:
    """Say at once what would otherwise be found only when the work is done."""
    with suppress(OSError):
        if file.exists():
            raise unreadable(f"{file} exists already, and is left as it is.", "Choose another name with -o.")
        if not file.parent.is_dir():
            raise unreadable(f"There is no folder {file.parent}.")
    if file.suffix.lower() != ".toml":
        raise unreadable(f"{file} cannot be a Map's file.", "A record can name only one that ends in .toml.")


@command.command(epilog="Example: nomic map show paris --format svg > paris.svg")
@click.argument("name", metavar="MAP")
@click.option("--format", "form", type=click.Choice(["text", "svg"]), default="text", help="svg is the diagram.")
@output.json_option
def show(name: str, form: str, as_json: bool) -> None:
    """Check and describe a Map: london, paris, sydney, or a file."""
    if as_json and form == "svg":
        raise click.UsageError("Choose either --json or --format svg.")
    city = _city(name)
    board = load_map(city=city)
    if form == "svg":
        goal = Mark(city.goal, "goal", meaning="The goal")
        sys.stdout.write(svg_document(network(board)._replace(marks=(goal,)), city.title) + "\n")
    elif as_json:
        faults = faults_of(diagram_of(city))
        output.print_json({"verdict": Outcome.WELL_FORMED, "problems": [], **_data(board), "faults": faults})
    else:
        output.print_document(_sections(board))
        output.print_warnings(faults_of(diagram_of(city)))


def _city(name: str) -> City:
    path = Path(name)
    if is_bundled(name) or not (path.suffix or path.parent.name):
        return city_named(name, None)
    return read_city(read_file(path, limits.MAP_BYTES).text, name)


@command.command(epilog="Example: nomic map draw madrid.toml")
@click.argument("file", type=click.Path(path_type=Path))
def draw(file: Path) -> None:
    """Lay a Map's diagram out afresh, in place of the one in its file. Games on the Map are not affected."""
    with locked(file) as real:
        saved = read_file(real, limits.MAP_BYTES)
        city = read_city(saved.text, str(file))
        text = _with_diagram(_without_diagram(saved.text, city), city)
        if "\r\n" in saved.text:
            text = re.sub("\r?\n", "\r\n", text)
        replace_file(real, saved.encoded(text))
    output.say(f"Drew {file} afresh.")
    output.print_warnings(faults_of(diagram_of(read_city(text, str(file)))))


def _without_diagram(text: str, city: City) -> str:
    rest = _DIAGRAM.split(text)[0]
    with suppress(Refusal):
        if (bare := read_city(rest, city.name)).hash == city.hash and not bare.diagram:
            return rest
    raise unreadable(f"In {city.name}, [diagram] must be the last table.", "Move it to the end, or delete it.")


def _with_diagram(text: str, city: City) -> str:
    with progress_bar("Laying out the diagram") as report:
        whole = f"{text.rstrip()}\n\n{diagram_text(lay_out_city(city, report))}"
    if len(whole.encode()) > limits.MAP_BYTES:
        raise unreadable(f"{city.name} would be larger than the limit of {limits.MAP_BYTES // 2**20} MB.")
    return whole


def _summary(board: Map) -> str:
    return f"{len(board.stations)} Stations on {counted(len(board.lines), 'Line')}. The goal is {board.goal}."


def _served_by(board: Map, code: str) -> list[str]:
    return list(dict.fromkeys(name for track in board.lines[code].tracks for name in track.stations))


def _data(board: Map) -> dict[str, Any]:
    return {
        "title": board.city.title,
        "goal": board.goal,
        "centre": board.city.centre,
        "river": board.river or None,
        "credits": board.city.credits,
        "lines": {
            code: {"name": line.name, "colour": line.colour, "stations": _served_by(board, code)}
            for code, line in board.lines.items()
        },
        "stations": {
            name: {
                "lines": board.lines_at(name),
                "adjacent": board.neighbours(name),
                "current": station.current,
                "quadrant": station.quadrant,
            }
            for name, station in board.stations.items()
        },
    }


def _sections(board: Map) -> list[Section]:
    lines = []
    for code, line in board.lines.items():
        served = _served_by(board, code)
        ends = listed(name for name in served if board.ends_at(code, name))
        lines.append((code, line.name, str(len(served)), ends or "None"))
    stations = [(name, " ".join(board.lines_at(name)), "; ".join(board.neighbours(name))) for name in board.stations]
    return [
        Section(board.city.title, [(text,) for text in (_summary(board), board.city.credits) if text]),
        Section("Lines", lines, ("Code", "Line", "Stations", "Ends")),
        Section("Stations", stations, ("Station", "Lines", "Next to")),
    ]
