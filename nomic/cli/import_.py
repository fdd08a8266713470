"""nomic import"""

from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.mail.importing import import_mail
from nomic.mail.messages import read_mail
from nomic.model.names import counted, quoted
from nomic.storage.files import create_file
from nomic.views.data import problem_data
from nomic.views.text import shown


@click.command("import", epilog="Example: nomic import list.mbox --output game.mn")
@click.argument("mail", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    "file",
    type=click.Path(path_type=Path),
    help="A new file for the record. The default is to print it.",
)
@click.option("--game", "source", metavar="FILE", type=click.Path(), help="The record or GSD that this mail continues.")
@click.option("--player", "players", multiple=True, metavar="P", help="A Player, in the order of play. Repeatable.")
@output.variant_option
@output.json_option
def command(
    mail: tuple[Path, ...],
    file: Path | None,
    source: str | None,
    players: tuple[str, ...],
    variants: tuple[str, ...],
    as_json: bool,
) -> None:
    """Make a record from mbox files, .eml files, or folders of them.

    What was skipped, and why, goes to standard error. Plays that are not legal are kept, for `replay` to show.
    """
    if source and (players or variants):
        raise click.UsageError("--game brings its own Players and Variants.")
    names = output.variant_names(variants)
    start = inputs.open_game(source, as_json) if source else nomic.new_game(players, names) if players else None
    record, plays, skipped = import_mail((message for path in mail for message in read_mail(path)), start, names)
    verdict = nomic.replay(record, Path(source or ".").absolute().parent).verdict
    if file:
        create_file(file, record)
    if as_json:
        problems = [problem_data(problem) for problem in verdict.problems]
        data = {"verdict": verdict.outcome, "problems": problems, "plays": plays, "record": record}
        output.print_json(data | {"skipped": [each._asdict() for each in skipped]})
        return
    if not file:
        output.print_record(record)
    report = [f"Skipped {f'{quoted(s.text)} in ' if s.text else ''}{s.message}: {s.reason}." for s in skipped]
    report.append(f"Imported {counted(plays, 'Play')}" + (f" into {file}." if file else "."))
    if not verdict:
        report.append(f"The record does not stand yet: {verdict.refusal()}")
    for line in report:
        click.echo(shown(line), err=True)
