"""nomic post"""

from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.cli.check import report
from nomic.storage.files import locked, replace_file


@click.command("post", epilog='Example: nomic post game.mn "Rushton : [Home: Morden] Morden"')
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("play", nargs=-1, required=True)
@click.option("--posted", metavar="TIME", help="When the Play was sent. The default is now, where the rules need it.")
@click.option("--by", metavar="PLAYER", help="Who wrote the Play for its Player.")
@output.json_option
def command(file: Path, play: tuple[str, ...], posted: str | None, by: str | None, as_json: bool) -> None:
    """Judge a Play and, if it is legal, add it to the record."""
    text = inputs.play_text(play)
    with locked(file) as path:
        saved = inputs.read_record(path)
        game = inputs.sound_game(nomic.replay(saved.text, file.absolute().parent), str(file), as_json)
        game = inputs.stamped(game, posted, by)
        if verdict := game.check(text):
            game = game.play(text)
            replace_file(path, saved.encoded(game.record()))
    report(verdict, game, as_json)
    if not as_json:
        done = f"Posted to {file} as Turn {verdict.number}. {inputs.what_next(game)}".strip()
        output.say(done if verdict else f"{file} is unchanged.")
    output.leave(verdict)
