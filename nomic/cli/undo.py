"""nomic undo"""

from pathlib import Path

import click

from nomic.cli import inputs, output
from nomic.records.undo import without_last_play
from nomic.storage.files import locked, replace_file
from nomic.views.text import shown


@click.command("undo", epilog="Example: nomic undo game.mn")
@click.argument("file", type=click.Path(path_type=Path))
@output.json_option
def command(file: Path, as_json: bool) -> None:
    """Take back the last Play, and print it."""
    with locked(file) as path:
        saved = inputs.read_record(path)
        rest, taken, standing = without_last_play(saved.text, file.absolute().parent)
        replace_file(path, saved.encoded(rest))
    if as_json:
        output.print_json({"verdict": "legal", "problems": [], "undone": taken, "kept": standing})
    else:
        output.print_lines([(line, "")] for line in taken.split("\n"))
        for directive in standing:
            click.echo(shown(f"Kept, though it came after that Play: {directive}"), err=True)
