"""nomic post"""

from pathlib import Path

import click

from nomic.cli import inputs, output
from nomic.cli.check import report
from nomic.lounge.doors import door_to
from nomic.speaker.news import what_next
from nomic.speaker.writers import speaker_for


@click.command("post", epilog='Example: nomic post game.mn "Rushton : [Home: Morden] Morden"')
@click.argument("file", type=click.Path(path_type=Path))
@output.play_argument
@click.option("--posted", metavar="TIME", help="When the Play was sent. The default is now, where the rules need it.")
@click.option("--by", metavar="PLAYER", help="Who wrote the Play for its Player.")
@output.json_option
def command(file: Path, play: tuple[str, ...], posted: str | None, by: str | None, as_json: bool) -> None:
    """Judge a Play and, if it is legal, add it to the record."""
    given = inputs.given_play(play)
    with door_to(file) as door:
        game = inputs.sound_game(door.replayed, str(file), as_json)
        writer = given.writer(game) or speaker_for(by)
        if given.mail and by:
            raise click.UsageError("--by is for a bare Play: a message says for itself who wrote it.")
        verdict = door.submit(given.text(game), writer, inputs.sent_at(posted), is_play=True).verdict
    game = door.game()
    output.tell(*door.warnings)
    done = f"Posted to {file} as Turn {verdict.number}." if verdict else f"{file} is unchanged."
    with output.reporting(done):
        report(verdict, game, as_json)
        if not as_json:
            output.say(f"{done} {what_next(game)}".strip() if verdict else done)
    output.leave(verdict)
