"""nomic new"""

from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.game.record_file import create_record
from nomic.model.bundled import bundled
from nomic.speaker.news import what_next
from nomic.speaker.stamps import now
from nomic.speaker.starting import started
from nomic.views.data import answer_data


@click.command("new", epilog="Example: nomic new game.mn Rushton Garden --title Friendly")
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("players", nargs=-1)
@output.variant_option
@output.map_option
@click.option("--title", default="", help="The game's title.")
@click.option(
    "--with",
    "directives",
    multiple=True,
    metavar="DIRECTIVE",
    help='A line for the record: "@time Sat 1000". Repeatable.',
)
@click.option("--example", is_flag=True, help="Write a finished, annotated game to try the commands on.")
@click.option("--from", "source", metavar="GSD", type=click.Path(), help="Start from where a plain GSD stands.")
@output.json_option
def command(
    file: Path,
    players: tuple[str, ...],
    variants: tuple[str, ...],
    map: str,
    title: str,
    directives: tuple[str, ...],
    example: bool,
    source: str | None,
    as_json: bool,
) -> None:
    """Start a record. It never overwrites one."""
    if example + bool(source) + bool(players or variants or map or title or directives) > 1:
        raise click.UsageError("--example and --from bring their own Players and rules.")
    if source:
        game = nomic.loads(inputs.open_game(source, as_json).record(), file.absolute().parent)
    elif example:
        game = nomic.loads(bundled("nomic_examples", "first-game.mn"))
    else:
        names = output.variant_names(variants)
        folder = file.absolute().parent
        map = inputs.map_beside(map, folder)
        game = nomic.new_game(players, names, title=title, directives=directives, folder=folder, map=map)
    if not example:
        game = started(game, file.absolute().parent, now())
    create_record(file, game.record())
    if as_json:
        output.print_json(answer_data(nomic.Verdict(), game.turns, game.describe()))
    elif example:
        output.say(f"Wrote {file}. Try: nomic replay {file}")
    else:
        output.say(f"Wrote {file}. {what_next(game)}".strip())
