"""nomic state"""

import sys
from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.game.open_proposals import described_with_meanings, side_by_side
from nomic.game.record_file import LOUNGE_FILE, record_at
from nomic.lounge.folder import lounge_of
from nomic.views.data import answer_data
from nomic.views.forums import Form, in_form
from nomic.views.plain import plain_document

_TEXT_FORMS: dict[str | None, Form] = {"plain": "plain", "bbcode": "bbcode", "markdown": "markdown"}


@click.command("state", epilog="Example: nomic state game.mn --turn 12 --format plain")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option("--turn", type=int, metavar="N", help="As it stood after Turn N.")
@click.option(
    "--format",
    "form",
    type=click.Choice(["plain", "rich", "bbcode", "markdown", "json", "svg"]),
    help="The default is rich on a terminal, else plain. bbcode and markdown are for forums. svg is a picture.",
)
@click.option("--short", is_flag=True, help="One screen, with what the last Turn changed. It does not read back.")
@output.json_option
def command(file: str, turn: int | None, form: str | None, short: bool, as_json: bool) -> None:
    """Print the Game State Document, and what each open proposal would do. Of a Lounge, print its standings."""
    as_json = as_json or form == "json"
    if short and (as_json or form == "svg"):
        raise click.UsageError("--short is for text, not for JSON or a picture.")
    if turn is None and file != "-" and record_at(Path(file)).name == LOUNGE_FILE and lounge_of(Path(file)):
        _show_lounge(Path(file), form, as_json)
        return
    try:
        game = inputs.open_game(file, as_json, turn)
        state = described_with_meanings(game) if as_json else game.describe()
        scene = game.scene() if form == "svg" and not as_json else None
    except nomic.Refusal as refusal:
        output.refuse(refusal, as_json)
    if as_json:
        output.print_json(answer_data(nomic.Verdict(), game.turns, state))
    elif scene:
        from nomic.views.svg import svg_document

        played = f"After Turn {game.turns[-1].number}" if game.turns else ""
        click.echo(svg_document(scene, game.title, played))
    elif short or form in _TEXT_FORMS or (form is None and not output.on_terminal()):
        text_form = _TEXT_FORMS.get(form, "plain")
        sys.stdout.write(game.gsd(form=text_form, short=short))
        if not short and game.edition >= 3 and (proposals := side_by_side(game)):
            sys.stdout.write("\n" + in_form(plain_document(proposals), text_form))
    else:
        output.print_document([*game.sections(with_position=False), *side_by_side(game)], game.colours(), rich=True)


def _show_lounge(path: Path, form: str | None, as_json: bool) -> None:
    from nomic.lounge.overview import overview

    if form == "svg":
        raise click.UsageError("A Lounge has no picture. Name one of its games.")
    lounge = overview(record_at(path).parent)
    if as_json:
        output.print_json(answer_data(nomic.Verdict(), (), lounge.describe()))
    elif form in _TEXT_FORMS or (form is None and not output.on_terminal()):
        sys.stdout.write(in_form(plain_document(lounge.sections()), _TEXT_FORMS.get(form, "plain")))
    else:
        output.print_document(lounge.sections(), {}, rich=True)
