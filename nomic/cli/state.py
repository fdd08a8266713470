"""nomic state"""

import click

import nomic
from nomic.cli import inputs, output
from nomic.views.data import answer_data


@click.command("state", epilog="Example: nomic state game.mn --turn 12 --format plain")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--turn", type=int, metavar="N", help="As it stood after Turn N.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["plain", "rich", "json", "svg"]),
    help="The default is rich on a terminal, else plain. svg is a picture of the position.",
)
@output.json_option
def command(file: str, turn: int | None, form: str | None, as_json: bool) -> None:
    """Print the Game State Document."""
    as_json = as_json or form == "json"
    try:
        result = inputs.replay_file(file)
        # A fault later in the record does not spoil the Turns before it.
        earlier = result.game if turn is not None and result.game and turn < result.verdict.number else None
        game = earlier or inputs.sound_game(result, file, as_json)
        game = game if turn is None else game.at_turn(turn)
        state = game.describe()
        scene = game.scene() if form == "svg" and not as_json else None
    except nomic.Refusal as refusal:
        output.refuse(refusal, as_json)
    if as_json:
        output.print_json(answer_data(nomic.Verdict(), game.turns, state))
    elif scene:
        from nomic.views.svg import svg_document

        played = f"After Turn {game.turns[-1].number}" if game.turns else ""
        click.echo(svg_document(scene, game.title, played))
    elif form == "plain" or (form is None and not output.on_terminal()):
        output.print_document(game.sections(), rich=False)
    else:
        output.print_document(game.sections(with_position=False), game.colours(), rich=True)
