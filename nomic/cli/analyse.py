"""nomic analyse"""

from pathlib import Path

import click

import nomic
from nomic.bots.analysis import Analysis, analyse
from nomic.bots.annotating import annotated
from nomic.cli import inputs, output
from nomic.cli.progress import progress_bar
from nomic.game.record_file import create_record
from nomic.model.section import Section
from nomic.model.verdict import unreadable

_ESTIMATE = "Turns from a win, if left alone. This is an estimate."


@click.command("analyse", epilog="Example: nomic analyse game.mn -o annotated.mn")
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--output", "-o", "out", type=click.Path(path_type=Path), help="A new file for a copy with the findings in it."
)
@output.json_option
def command(file: str, out: Path | None, as_json: bool) -> None:
    """Find where a game was won and lost.

    It reports each win in one that was missed, and each Play that allowed one when another would not have.
    """
    result = inputs.replay_file(file)
    game = inputs.sound_game(result, file, as_json)
    position = game.state
    if out and out.exists():
        raise unreadable(f"{out} exists already, and is left as it is.", "Choose another name.")
    with progress_bar("Analysing") as report:
        analysis = analyse(result, report)
    if out:
        copy = annotated(game, analysis.findings)
        if not (again := nomic.replay(copy, out.absolute().parent)).game or again.game.state != position:
            raise unreadable(f"The copy would not replay at {out}.", "Write it beside the record and its house rules.")
        create_record(out, copy)
    if as_json:
        findings = [finding._asdict() for finding in analysis.findings]
        estimates = [{"turn": turn, "turns_from_win": each} for turn, each in analysis.estimates.items()]
        output.print_json({"verdict": "legal", "problems": [], "findings": findings, "estimates": estimates})
        return
    output.print_document(_sections(analysis), game.colours())
    if out:
        output.say(f"Wrote {out}.")


def _sections(analysis: Analysis) -> list[Section]:
    guesses = analysis.estimates
    names = list(dict.fromkeys(name for each in guesses.values() for name in each))
    rows = [
        (str(turn), *(f"{each[name]:.0f}" if name in each else "" for name in names))
        for turn, each in guesses.items()
        if each
    ]
    findings = [(f"Turn {finding.turn}: {finding}",) for finding in analysis.findings]
    told = Section("Findings", findings or [("No win in one was found to have been missed, or allowed needlessly.",)])
    return [Section(_ESTIMATE, rows, ("After Turn", *names)), told] if rows else [told]
