"""Go through a record's steps, side lines and all, with the position on either side of each."""

from collections.abc import Iterator, Sequence

from nomic.game.game import Game
from nomic.model.verdict import Step
from nomic.records.replay import Standings

Visit = tuple[tuple[int, ...], Step, Game, Game]


def walk(steps: Sequence[Step], standings: Standings, end: Game) -> Iterator[Visit]:
    """`end` is where the main line stopped. An opening Note has the position that the set-up leads to."""
    first = next((step.verdict.line for step in steps if step.kind != "note"), 0)
    start = standings[first][0] if first in standings else end.so_far
    return _visits(steps, standings, (), Game(start.before_side_line(), None, (), end.is_fragment))


def _visits(steps: Sequence[Step], standings: Standings, path: tuple[int, ...], last: Game) -> Iterator[Visit]:
    for index, step in enumerate(steps):
        before = after = last
        if step.kind != "note" and step.verdict.line in standings:
            was, now = standings[step.verdict.line]
            before = after = Game(was.before_side_line(), None, last.turns, last.is_fragment)
            if now is not was:
                after = Game(now, None, (step.verdict,) if step.kind in ("play", "struck") else (), last.is_fragment)
        yield (*path, index), step, before, after
        for which, side_line in enumerate(step.variations):
            yield from _visits(side_line, standings, (*path, index, which), before)
        last = after
