"""nomic check"""

import click

import nomic
from nomic.cli import inputs, output
from nomic.discovery.installed import variant_ids
from nomic.game.loading import start_of
from nomic.views.data import answer_data
from nomic.views.verdicts import verdict_lines


@click.command("check", epilog='Example: nomic check "Cryer : [LV+2] Angel (NT)" --game game.mn')
@output.play_argument
@click.option("--game", "file", metavar="FILE", type=click.Path(), help="A record or GSD to judge the Play against.")
@output.variant_option
@output.map_option
@click.option("--posted", metavar="TIME", help="When the Play was sent. The default is now, where the rules need it.")
@click.option("--by", metavar="PLAYER", help="Who wrote the Play for its Player.")
@inputs.turn_option
@output.json_option
def command(
    play: tuple[str, ...],
    file: str | None,
    variants: tuple[str, ...],
    map: str,
    posted: str | None,
    by: str | None,
    turn: int | None,
    as_json: bool,
) -> None:
    """Judge one Play, and change nothing.

    "-" reads the Play from standard input. With no game, only its form can be checked.
    """
    if file is None and turn is not None:
        raise click.UsageError("--turn needs a game: give --game FILE.")
    given, names, game = inputs.given_play(play), output.variant_names(variants), None
    if file is None:
        verdict = nomic.check(given.text(start_of(names, map) if map else None, names), names or None, map=map)
    elif map:
        raise click.UsageError("--map is for a Play with no game: a record says which Map it is on.")
    else:
        game = inputs.open_game(file, as_json, turn)
        if not set(variant_ids(names)) <= set(game.variants):
            raise click.UsageError("--variant cannot add to a game: its record says which Variants are in play.")
        game = game if game.is_fragment else inputs.stamped(game, posted, by)
        verdict = game.check(text := given.text(game))
        if verdict and as_json and not game.is_fragment:
            game = game.suppose(text)
    report(verdict, game, as_json)
    output.leave(verdict)


def report(verdict: nomic.Verdict, game: nomic.Game | None, as_json: bool) -> None:
    if as_json:
        output.print_json(answer_data(verdict, [verdict] if verdict.number else [], inputs.state_of(game)))
        return
    output.print_lines(verdict_lines(verdict, numbered=False), game.colours() if game else None)
    if verdict.outcome is nomic.Outcome.WELL_FORMED:
        output.say("  The position was not checked: that needs a whole game (--game FILE).", "quiet")
