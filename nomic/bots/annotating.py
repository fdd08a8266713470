"""Write an analysis into a copy of its record, as Notes and side lines that say whose they are."""

from collections.abc import Iterable
from itertools import groupby

from nomic import Game
from nomic.bots.analysis import Finding
from nomic.notation.records import Record

_SIGNED = "Found by nomic analyse."


def annotated(game: Game, findings: Iterable[Finding]) -> str:
    """The record with each Finding under its Play. One that is there already is not written again.

    A better Play that rolls a die gets no side line, since that would need a `@roll`.
    """
    lines = Record(game.record()).text.rstrip("\n").split("\n")
    turns = {turn.number: (turn, before) for turn, before in zip(game.turns, game.history(), strict=False)}
    for number, found in groupby(sorted(findings, key=lambda finding: -finding.turn), lambda finding: finding.turn):
        turn, before = turns[number]
        if new := [finding for finding in found if f"{finding} {_SIGNED}" not in turn.notes]:
            added = [f"    {{ Note: {finding} {_SIGNED} }}" for finding in new]
            if not before.check(new[0].better, explain=False).die_wanted:
                added += ["@instead", new[0].better, f"    {{ Note: {_SIGNED} }}", "@end"]
            below = turn.line + turn.text.count("\n")
            lines[below:below] = added
    return "".join(f"{line}\n" for line in lines)
