"""Give a directive, and keep its Verdict for the news."""

from contextlib import suppress
from datetime import datetime

from attrs import evolve

from nomic.game.game import Game
from nomic.model.verdict import Refusal, Verdict
from nomic.notation.records import on_one_line


def judged(game: Game, directive: str) -> tuple[Game, Verdict]:
    """The Game after a directive, and what it caused. A Buzz needs the whole record. Raises `Refusal`."""
    after, verdict = game._directed(directive)
    text = on_one_line(directive)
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


def with_counts(game: Game, now: datetime) -> Game:
    return counted_up(game, now)[0]
