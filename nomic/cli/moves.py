"""nomic moves"""

import re
from contextlib import suppress

import click
from attrs import asdict, evolve

import nomic
from nomic.cli import inputs, output
from nomic.model.names import counted
from nomic.model.verdict import unreadable
from nomic.records.so_far import refused
from nomic.views.data import answer_data
from nomic.views.options import option_lines


class NoWay(nomic.Refusal):
    """No Play gets there this Turn. `plan` has the Plays of a way that takes longer, if one was found."""

    def __init__(self, plan: list[str] | None, *problems: nomic.Problem) -> None:
        super().__init__(nomic.Outcome.ILLEGAL, *problems)
        self.plan = plan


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
    if as_json:
        output.print_json({"verdict": "legal", "problems": [], "moves": [asdict(option) for option in options]})
    else:
        show(game, options)


def find(game: nomic.Game, destination: str | None, after: str | None) -> list[nomic.Option]:
    if after and game.action_ids() and not re.search(r"[\[:]", after):
        raise unreadable("Actions go in brackets.", f'Write "[{after.strip()}]".')
    if destination is not None:
        return [_way_to(game, destination, after or "")]
    return game.every_move() if after is None else game.legal_moves(after)


def _way_to(game: nomic.Game, destination: str, after: str) -> nomic.Option:
    try:
        return game.way_to(destination, after)
    except nomic.Refusal as refusal:
        if refusal.outcome is not nomic.Outcome.ILLEGAL:
            raise
        first, *rest = refusal.problems
    plan, said = None, ""
    # Where the draft is at fault, or the game is another that makes no plans, there is nothing to add.
    with suppress(nomic.Refusal):
        if found := game.plan_to(destination, after):
            plan = [option.play for option in found]
            said = f"If the others Pass, it takes {counted(len(plan), 'Turn')}: {'; then '.join(plan)}."
        elif game.action_ids() and not game.is_over:
            said = "A way over several Turns was sought too: none found."
    raise NoWay(plan, evolve(first, hint=f"{first.hint} {said}".strip()), *rest)


def show(game: nomic.Game, options: list[nomic.Option]) -> None:
    output.print_lines(option_lines(options), game.colours())
    if len(options) != 1:
        none = (
            "The game is over." if game.is_over else "Nobody may play just now: `nomic state` says who may, and when."
        )
        output.say(f"{counted(len(options), 'Play')}." if options else none, "quiet")
