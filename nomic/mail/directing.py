"""Give a directive, and keep its Verdict for the news."""

from contextlib import suppress
from datetime import datetime

from attrs import evolve

from nomic.game.game import Game
from nomic.game.loading import replay
from nomic.game.posting import is_buzzing
from nomic.model.verdict import Refusal, Verdict
from nomic.notation.records import Record, on_one_line


def judged(game: Game, directive: str) -> tuple[Game, Verdict]:
    """The Game after a directive, and what it caused. A Buzz needs the whole record. Raises `Refusal`."""
    after, text = game.direct(directive), on_one_line(directive)
    if is_buzzing(text):
        verdict = replay(after.record(), game._so_far.folder, keep_going=True).rulings[-1]
    else:
        verdict = game._so_far.judge_directive(next(Record(text).entries()))[1]
    return after, evolve(verdict, reading=text, text=text, number=0)


def counted_up(game: Game, now: datetime) -> tuple[Game, list[Verdict]]:
    """Count each proposal that has fallen due. One count may change when the next is due."""
    counts = []
    for number in game.due_proposals(now):
        if number in game.due_proposals(now):
            with suppress(Refusal):
                game, verdict = judged(game.posted(now), f"@count {number}")
                counts.append(verdict)
    return game, counts
