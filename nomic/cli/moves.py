"""nomic moves"""

import re

import click
from attrs import asdict

import nomic
from nomic.cli import inputs, output
from nomic.game.pointers import allowed_by
from nomic.game.ways import NoWay, way_or_plan
from nomic.model.names import counted
from nomic.model.verdict import unreadable
from nomic.records.so_far import refused
from nomic.views.data import answer_data
from nomic.views.options import option_lines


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
        options = find(game, destination, after)
    except NoWay as refusal:
        if not as_json:
            raise
        verdict = refused(refusal)
        output.print_json({**answer_data(verdict, (), None), "plan": refusal.plan})
        output.leave(verdict)
    win = game.winning_play() if destination is None and not after else None
    if as_json:
        allows = allowed_by(game, options)
        found = [asdict(option) | {"allows": allows.get(option.play, [])} for option in options]
        output.print_json({"verdict": "legal", "problems": [], "moves": found, "win": win and asdict(win)})
    else:
        show(game, options, win)


def find(game: nomic.Game, destination: str | None, after: str | None) -> list[nomic.Option]:
    if after and game.action_ids() and not re.search(r"[\[:]", after):
        raise unreadable("Actions go in brackets.", f'Write "[{after.strip()}]".')
    if destination is not None:
        return [way_or_plan(game, destination, after or "")]
    return game.every_move() if after is None else game.legal_moves(after)


def show(game: nomic.Game, options: list[nomic.Option], win: nomic.Option | None = None) -> None:
    output.print_lines(option_lines(options, allowed_by(game, options), win), game.colours())
    if win and win not in options:
        options = list({option.play: option for option in (*options, win)}.values())
    if len(options) != 1:
        none = (
            "The game is over." if game.is_over else "Nobody may play just now: `nomic state` says who may, and when."
        )
        output.say(f"{counted(len(options), 'Play')}." if options else none, "quiet")
