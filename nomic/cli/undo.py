"""nomic undo"""

from pathlib import Path

import click

from nomic.cli import output
from nomic.lounge.doors import door_to


@click.command("undo", epilog="Example: nomic undo game.mn")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--play", "only_plays", is_flag=True, help="Take back the last Play, and keep any directives after it.")
@output.json_option
def command(file: Path, only_plays: bool, as_json: bool) -> None:
    """Take back the last thing done, a Play or a directive, and print it."""
    with door_to(file) as door:
        (undone,) = door.undo(only_plays=only_plays)
    output.tell(*door.warnings)
    if as_json:
        output.print_json({"verdict": "legal", "problems": [], "undone": undone.taken, "kept": undone.standing})
    else:
        output.print_lines([(line, "")] for line in undone.taken.split("\n"))
        for directive in undone.standing:
            output.tell(f"Kept, though it came after that: {directive}")
