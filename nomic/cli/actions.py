"""nomic actions"""

from typing import Any

import click
from attrs import asdict

import nomic
from nomic.cli import inputs, output
from nomic.speaker.questions import actions_told
from nomic.views.data import problem_data


@click.command("actions", epilog='Example: nomic actions game.mn --after "[LV+2] Angel"')
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--after", default="", metavar="TEXT", help="The start of a Play, with or without its Move.")
@click.option("--all", "closed", is_flag=True, help="Add the Actions that are not open, each with what it lacks.")
@click.option(
    "--posted", metavar="TIME", help="When the Play would be sent. The default is now, where the rules need it."
)
@inputs.turn_option
@output.json_option
def command(file: str, after: str, closed: bool, posted: str | None, turn: int | None, as_json: bool) -> None:
    """List the Actions that are open, each with a Play ready to post."""
    game = inputs.stamped(inputs.open_game(file, as_json, turn), posted, None)
    actions = game.actions(after, closed=closed)
    if as_json:
        output.print_json({"verdict": "legal", "problems": [], "actions": list(map(_data, actions))})
    else:
        output.print_lines(actions_told(game, actions), game.colours())


def _data(action: nomic.ListedAction) -> dict[str, Any]:
    return asdict(action, recurse=False) | {
        "play": action.play and action.play.play,
        "fillings": [option.play for option in action.fillings],
        "lacks": action.lacks and problem_data(action.lacks),
    }
