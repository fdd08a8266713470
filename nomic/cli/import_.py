"""nomic import"""

from collections import Counter
from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.game.record_file import create_record
from nomic.lounge.doors import door_to
from nomic.mail.archives import read_mail
from nomic.mail.importing import import_anew, import_into
from nomic.model.names import counted, listed, quoted
from nomic.model.verdict import unreadable
from nomic.records.house_rule_files import files_named
from nomic.records.named_files import Named
from nomic.speaker.news import Receipt
from nomic.speaker.stamps import now
from nomic.storage.links import secrets_beside
from nomic.views.data import problem_data
from nomic.views.text import shown

_NOUNS = {"propose": "proposal", "emergency": "proposal", "vote": "vote", "buzz": "Buzzed Turn"}


@click.command("import", epilog="Example: nomic import list.mbox --output game.mn")
@click.argument("mail", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--output",
    "-o",
    "file",
    type=click.Path(path_type=Path),
    help="A new file for the record. The default is to print it.",
)
@click.option("--game", "source", metavar="FILE", type=click.Path(), help="The record or GSD that this mail continues.")
@click.option(
    "--into", metavar="FILE", type=click.Path(path_type=Path), help="Add what is new to this record, in place."
)
@click.option("--player", "players", multiple=True, metavar="P", help="A Player, in the order of play. Repeatable.")
@output.variant_option
@output.json_option
def command(
    mail: tuple[Path, ...],
    file: Path | None,
    source: str | None,
    into: Path | None,
    players: tuple[str, ...],
    variants: tuple[str, ...],
    as_json: bool,
) -> None:
    """Make a record from saved messages, mbox files, list archives, or folders of them.

    What was skipped, and why, goes to standard error. Plays that are not legal are kept, for `replay` to show,
    but --into only lists them, so that the game can go on.
    """
    if source and (players or variants):
        raise click.UsageError("--game brings its own Players and Variants.")
    if into and (source or file or players or variants):
        raise click.UsageError("--into changes its own record, and takes no --game, --output, --player or --variant.")
    names = output.variant_names(variants)
    messages = [message for path in mail for message in read_mail(path)]
    if into:
        with door_to(into) as door:
            inputs.sound_game(door.replayed, str(into), as_json)
            plays, skipped = import_into(door, messages)
            record, verdict = door.text(), door.replayed.main_verdict
            if door.news and not (verdict := nomic.replay(record, door.folder).main_verdict):
                raise verdict.refusal()
        output.tell(*door.warnings)
    else:
        start = None
        if source:
            start = inputs.open_game(source, as_json)
        elif players:
            start = nomic.new_game(players, names)
        door, (plays, skipped) = import_anew(messages, now(), start, names, secrets_beside((file or Path()).parent))
        record = door.text()
        verdict = nomic.replay(record, Path(source or ".").absolute().parent).main_verdict
        if file:
            if start:
                _check_files_are_found(start, file)
            create_record(file, record)
    file = file or into
    if as_json:
        problems = [problem_data(problem) for problem in verdict.problems]
        data = {"verdict": verdict.outcome, "problems": problems, "plays": plays, "record": record}
        left = [{"message": each.message, "text": each.text, "reason": each.reason} for each in skipped]
        output.print_json(data | {"skipped": left})
        return
    if not file:
        output.print_record(record)
    report = [f"Skipped {f'{quoted(s.text)} in ' if s.text else ''}{s.message}: {s.reason}." for s in skipped]
    report.append(f"Imported {_tally(plays, door.news)}" + (f" into {file}." if file else "."))
    if not verdict:
        report.append(f"The record does not stand yet: {verdict.refusal()}")
    for line in report:
        click.echo(shown(line), err=True)


def _tally(plays: int, news: list[Receipt]) -> str:
    parts = [counted(plays, "Play")]
    nouns = Counter(_NOUNS[receipt.kind] for receipt in news if receipt.kind in _NOUNS)
    return listed([*parts, *(counted(nouns[noun], noun) for noun in dict.fromkeys(_NOUNS.values()) if nouns[noun])])


def _check_files_are_found(start: nomic.Game, file: Path) -> None:
    """House rules and Maps are read from the record's folder, and the new record may be in another."""
    if named := files_named(start.record()):
        there = nomic.replay(start.record(), file.absolute().parent)
        if not there.main_verdict or not there.game or there.game.gsd() != start.gsd():
            names = listed([Named.of(entry.value).file for entry in named], "or")
            message = f"The game's {names} is missing or different beside {file}."
            raise unreadable(message, "Copy it there first, or write the record beside the old one.")
