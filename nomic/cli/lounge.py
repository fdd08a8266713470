"""nomic lounge"""

from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.lounge.overview import overview
from nomic.lounge.starting import Started, rematch, start_game, start_lounge
from nomic.speaker.news import what_next
from nomic.views.data import answer_data

_folder = click.argument("folder", type=click.Path(path_type=Path))
_with = click.option(
    "--with", "directives", multiple=True, metavar="DIRECTIVE", help="A further line for the record. Repeatable."
)


@click.group("lounge", epilog="Example: nomic lounge new club Rushton Garden Cryer")
def command() -> None:
    """Run a Lounge: a standing Nomic, with games coming and going under it.

    Every other command takes the Lounge's folder where it takes a record.
    """


@command.command(epilog="Example: nomic lounge new club Rushton Garden Cryer")
@_folder
@click.argument("members", nargs=-1)
@click.option("--title", default="", help="The Lounge's name. The default is the folder's.")
@_with
@output.json_option
def new(folder: Path, members: tuple[str, ...], title: str, directives: tuple[str, ...], as_json: bool) -> None:
    """Open a Lounge in a folder. It never overwrites one."""
    start_lounge(folder, members, title, directives)
    if as_json:
        output.print_json(answer_data(nomic.Verdict(), (), overview(folder).describe()))
    else:
        output.say(f"Wrote {folder / 'lounge.mn'}. Start a game: nomic lounge game {folder} first")


@command.command(epilog="Example: nomic lounge game club first Rushton Garden")
@_folder
@click.argument("name")
@click.argument("players", nargs=-1)
@output.variant_option
@output.map_option
@click.option("--title", default="", help="The game's title. The default is its name.")
@_with
@output.json_option
def game(
    folder: Path,
    name: str,
    players: tuple[str, ...],
    variants: tuple[str, ...],
    map: str,
    title: str,
    directives: tuple[str, ...],
    as_json: bool,
) -> None:
    """Start a game under the rules as they stand. With no Players named, every Active member plays."""
    names, map = output.variant_names(variants), inputs.map_beside(map, folder)
    _announce(folder, start_game(folder, name, players, names, directives, title, map=map), as_json)


@command.command("rematch", epilog="Example: nomic lounge rematch club first")
@_folder
@click.argument("name")
@output.json_option
def again(folder: Path, name: str, as_json: bool) -> None:
    """Start a finished game again, with the same Players and Variants."""
    _announce(folder, rematch(folder, name), as_json)


def _announce(folder: Path, started: Started, as_json: bool) -> None:
    output.tell(*started.remarks)
    if as_json:
        output.print_json(answer_data(nomic.Verdict(), (), started.game.describe()) | {"file": started.file})
    else:
        output.say(f"Wrote {folder / started.file}. {what_next(started.game)}".strip())
