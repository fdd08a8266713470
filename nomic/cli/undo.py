"""nomic undo"""

from pathlib import Path

import click

from nomic.cli import output
from nomic.game.record_file import changing
from nomic.records.undo import without_last_play


@click.command("undo", epilog="Example: nomic undo game.mn")
@click.argument("file", type=click.Path(path_type=Path))
@output.json_option
def command(file: Path, as_json: bool) -> None:
    """Take back the last Play, and print it."""
    with changing(file) as record:
        rest, taken, standing = without_last_play(record.text, record.folder)
        record.save(rest)
    output.tell(*record.warnings)
    if as_json:
        output.print_json({"verdict": "legal", "problems": [], "undone": taken, "kept": standing})
    else:
        output.print_lines([(line, "")] for line in taken.split("\n"))
        for directive in standing:
            output.tell(f"Kept, though it came after that Play: {directive}")
