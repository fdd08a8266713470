"""nomic direct"""

from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.game.record_file import LOUNGE_FILE
from nomic.lounge.doors import door_to
from nomic.notation.records import directive_entry
from nomic.speaker.news import what_next
from nomic.speaker.writers import SPEAKER
from nomic.views.data import answer_data


@click.command("direct", epilog='Example: nomic direct game.mn "@join Cryer"')
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("directive", nargs=-1, required=True)
@click.option("--posted", metavar="TIME", help="When it was given. The default is now, where the record keeps times.")
@click.option("--dry-run", is_flag=True, help="Judge it and say what it would do, but change nothing.")
@output.json_option
def command(file: Path, directive: tuple[str, ...], posted: str | None, dry_run: bool, as_json: bool) -> None:
    """Judge a directive and, if it stands, add it to the record.

    That may be a join, a resignation, an address, an amendment, a proposal, a vote, a count or a ruling.
    """
    text = directive_entry(" ".join(directive))
    with door_to(file, saves=not dry_run) as door:
        if door.fault is not None and (text.declared.room != "buzzing" or not door.fault.number):
            inputs.sound_game(door.replayed, str(file), as_json)
        before = inputs.state_of(door.position)
        earlier = len(door.record.added)
        receipt = door.submit(text.text, SPEAKER, inputs.sent_at(posted))
        verdict = receipt.verdict
        if not verdict:
            output.refuse(verdict.refusal(), as_json, state=before)
        game, added = door.game(), "".join(door.record.added[earlier:]).strip().splitlines()
    if receipt.is_for_lounge:
        file, added = file.with_name(LOUNGE_FILE), [verdict.text]
    effects = [*(f"{event.text}." for event in verdict.events), *verdict.remarks]
    output.tell(*door.warnings)
    with output.reporting(done := f"{file} is unchanged." if dry_run else f"Added to {file}."):
        if as_json:
            output.print_json(answer_data(nomic.Verdict(), (), game.describe()) | {"added": added, "effects": effects})
        else:
            given = [line for line in added if directive_entry(line).name == text.name]
            output.print_lines([("legal", "legal"), (f"  {line}", "strong")] for line in given[:1])
            for effect in effects:
                output.say(effect)
            output.say(done if dry_run else f"{done} {what_next(game)}".strip())
