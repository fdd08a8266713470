"""nomic moves"""

from typing import Any

import click
from attrs import asdict

from nomic import Option
from nomic.cli import inputs, output
from nomic.game.highlights import allowed_by
from nomic.game.way_or_plan import NoWay
from nomic.records.game_so_far import refused
from nomic.speaker.questions import moves_asked, moves_told
from nomic.views.data import answer_data


@click.command("moves", epilog='Example: nomic moves game.mn --to "Mornington Crescent"')
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--to", "destination", metavar="STATION", help="Find the cheapest Play to there, or say what prevents one."
)
@click.option("--after", metavar="ACTIONS", help='List only the Moves that follow these Actions, such as "[LV+2]".')
@click.option(
    "--posted", metavar="TIME", help="When the Play would be sent. The default is now, where the rules need it."
)
@inputs.turn_option
@output.json_option
def command(
    file: str, destination: str | None, after: str | None, posted: str | None, turn: int | None, as_json: bool
) -> None:
    """List where the Player can go, each as a Play ready to post."""
    game = inputs.stamped(inputs.open_game(file, as_json, turn), posted, None)
    try:
        options = moves_asked(game, destination, after)
    except NoWay as refusal:
        if not as_json:
            raise
        verdict = refused(refusal)
        output.print_json({**answer_data(verdict, (), None), "plan": refusal.plan})
        output.leave(verdict)
    win = game.winning_play() if destination is None and not after else None
    if as_json:
        allows = allowed_by(game, options)
        found = [_data(option) | {"allows": allows.get(option.play, [])} for option in options]
        output.print_json({"verdict": "legal", "problems": [], "moves": found, "win": win and _data(win)})
    else:
        output.print_lines(moves_told(game, options, win), game.colours())


def _data(option: Option) -> dict[str, Any]:
    return asdict(option, filter=lambda field, _: bool(field.repr))
