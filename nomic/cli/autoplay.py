"""nomic autoplay"""

import re
from itertools import cycle, islice
from pathlib import Path
from random import Random

import click

import nomic
from nomic.bots import BOTS, autoplay
from nomic.cli import output
from nomic.cli.progress import progress_bar
from nomic.model import limits
from nomic.model.names import counted, listed


@click.command("autoplay", epilog="Example: nomic autoplay --players Rushton,Garden --bot planner --bot random")
@click.argument("more_players", nargs=-1, metavar="")
@output.variant_option
@output.map_option
@click.option("--players", multiple=True, metavar="A,B", help="Their names, or how many. The default is made up.")
@click.option(
    "--bot",
    "bots",
    multiple=True,
    type=click.Choice(list(BOTS)),
    help="Repeat it to seat different bots, in turn. The default is planner.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same game.")
@click.option(
    "--turns", type=click.IntRange(0, limits.ENTRIES // 2), default=1000, show_default=True, help="Stop after so many."
)
def command(
    more_players: tuple[str, ...],
    variants: tuple[str, ...],
    map: str,
    players: tuple[str, ...],
    bots: tuple[str, ...],
    seed: int,
    turns: int,
) -> None:
    """Have bots play a game, and print its record."""
    names, folder = _names(players + more_players), Path(map).absolute().parent if map else None
    game = nomic.new_game(names, output.variant_names(variants), folder=folder, make_up=True, map=Path(map).name)
    seats = dict(zip([name for name in game.players if name != "Drone"], cycle(bots or ["planner"]), strict=False))
    with progress_bar("Playing") as report:
        games = autoplay(game, {name: BOTS[bot] for name, bot in seats.items()}, Random(seed))
        for game in islice(games, turns):
            report(len(game.turns) / turns)
    cast = listed((f"{name} ({bot})" for name, bot in seats.items()), most=limits.PLAYERS)
    ending = f"Won by {listed(game.winners)}" if game.winners else "Over" if game.is_over else "Unfinished"
    ending += f" after {counted(len(game.turns), 'Turn')}"
    output.print_record(f"# Played by bots from seed {seed}: {cast}.\n{game.record()}# {ending}.\n")


def _names(given: tuple[str, ...]) -> list[str]:
    if len(given) == 1 and re.fullmatch("[0-9]{1,3}", given[0]):
        spare = ["Rushton", "Garden", "Cryer", "Trellis", "Lyttleton", *(f"Bot{number}" for number in range(6, 1000))]
        return spare[: int(given[0])]
    return [name.strip() for text in given for name in re.split(r",(?![^()]*\))", text) if name.strip()]
