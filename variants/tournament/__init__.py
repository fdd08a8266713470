"""Section 2.7, Tournament Play: one Game of a Tournament. `bracket.py` and `command.py` run the Rounds."""

from nomic.plugin import Table, Variant, hookimpl
from nomic.vanilla import people

VARIANT = Variant.bundled("tournament-play")


@hookimpl
def check_players(table: Table) -> None:
    if (players := len(people(table))) != 2:
        table.forbid("2.7.2", f"A Tournament Game is for two Players; this has {players}.")
