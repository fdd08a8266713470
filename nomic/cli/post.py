"""nomic post"""

from pathlib import Path

import click

from nomic.cli import inputs, output
from nomic.cli.check import report
from nomic.game.posting import what_next
from nomic.game.record_file import changing


@click.command("post", epilog='Example: nomic post game.mn "Rushton : [Home: Morden] Morden"')
@click.argument("file", type=click.Path(path_type=Path))
@output.play_argument
@click.option("--posted", metavar="TIME", help="When the Play was sent. The default is now, where the rules need it.")
@click.option("--by", metavar="PLAYER", help="Who wrote the Play for its Player.")
@output.json_option
def command(file: Path, play: tuple[str, ...], posted: str | None, by: str | None, as_json: bool) -> None:
    """Judge a Play and, if it is legal, add it to the record."""
    given = inputs.given_play(play)
    with changing(file) as record:
        game = inputs.sound_game(record.replayed, str(file), as_json)
        game = inputs.stamped(game, posted, by)
        if verdict := game.check(text := given.text(game)):
            game = game.play(text)
            record.save(game.record())
    output.tell(*record.warnings)
    done = f"Posted to {file} as Turn {verdict.number}." if verdict else f"{file} is unchanged."
    with output.reporting(done):
        report(verdict, game, as_json)
        if not as_json:
            output.say(f"{done} {what_next(game)}".strip() if verdict else done)
    output.leave(verdict)
