"""nomic direct"""

from pathlib import Path

import click

import nomic
from nomic.cli import inputs, output
from nomic.game.posting import as_directive, is_buzzing, now, stamped_for, what_next
from nomic.game.record_file import changing, check_reads_back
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
    with changing(file) as record:
        stopped = is_buzzing(" ".join(directive)) and record.replayed.main_verdict.buzzable is not None
        before = record.audited() if stopped else inputs.sound_game(record.replayed, str(file), as_json)
        try:
            text = as_directive(" ".join(directive))
            stamped = before.direct(f"@posted {posted}") if posted else stamped_for(before, text, now())
            game, effects = stamped.direct(text), stamped.preview(text)
            if not is_buzzing(text):
                check_reads_back(game, record.folder)
        except nomic.Refusal as refusal:
            output.refuse(refusal, as_json, state=inputs.state_of(before))
        if not dry_run:
            record.save(game.record())
    added = game.record().removeprefix(before.record()).strip().splitlines()
    output.tell(*record.warnings)
    with output.reporting(done := f"{file} is unchanged." if dry_run else f"Added to {file}."):
        if as_json:
            output.print_json(answer_data(nomic.Verdict(), (), game.describe()) | {"added": added, "effects": effects})
        else:
            output.print_lines([("legal", "legal"), (f"  {line}", "strong")] for line in added)
            for effect in effects:
                output.say(effect)
            output.say(done if dry_run else f"{done} {what_next(game)}".strip())
