"""nomic replay"""

import glob
import os
from pathlib import Path

import click

from nomic.cli import inputs, output
from nomic.views.data import answer_data, problem_data
from nomic.views.verdicts import step_lines


def _expanded(name: str) -> list[str]:
    """What a pattern such as `*.mn` stands for, since the shells of Windows leave that to the program."""
    return [name] if os.path.lexists(name) else sorted(glob.glob(name)) or [name]  # noqa: PTH207


@click.command("replay", epilog="Example: nomic replay game.mn --keep-going")
@click.argument("files", nargs=-1, required=True, metavar="FILE...", type=click.Path(allow_dash=True))
@click.option("--keep-going", is_flag=True, help="Report each bad Play and skip it, rather than stop at the first.")
@click.option("--html", type=click.Path(), metavar="OUT", help="Also write the game as one web page, with its map.")
@output.json_option
def command(files: tuple[str, ...], keep_going: bool, html: str | None, as_json: bool) -> None:
    """Judge and show every step of a record, with its Notes and side lines.

    Given several records, or a folder of them, it judges them on all cores and gives a line for each.
    """
    files = tuple(file for name in files for file in _expanded(name))
    if len(files) > 1 or Path(files[0]).is_dir():
        from nomic.cli.archive import replay_many

        if html is not None or "-" in files:
            raise click.UsageError('--html and "-" are for one record at a time.')
        replay_many(files, keep_going, as_json)
    file = files[0]
    result = inputs.replay_file(file, keep_going)
    game = result.game
    if html is not None:
        from nomic.cli.page import write_page

        write_page(result, inputs.summary(result), file, html)
    if as_json:
        data = answer_data(result.verdict, game.turns if game else (), inputs.state_of(game))
        main_line = {ruling.line for ruling in result.rulings if not ruling}
        refusals = [
            {
                "verdict": ruling.outcome,
                "turn": ruling.number or None,
                "in_side_line": ruling.line not in main_line,
                "buzzable": ruling.buzzable,
                "problems": list(map(problem_data, ruling.problems)),
            }
            for ruling in result.refusals
        ]
        output.print_json(data | {"refusals": refusals, "steps": list(result.steps)})
    else:
        if game and game.title:
            output.say(game.title, "strong")
        lines = (line for step in result.steps for line in step_lines(step, file))
        output.print_lines(lines, game.colours() if game else None)
        output.say(inputs.summary(result), "strong")
        if html is not None:
            output.say(f"Wrote {html}.")
    output.leave(result.verdict)
