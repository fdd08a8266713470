"""A record that is being added to. Adding takes no longer however long the game has been."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from attrs import evolve

from nomic.game.game import Game
from nomic.notation.margins import plain_line_ends
from nomic.records.corrections import Contents, contents, struck, with_entry, with_struck
from nomic.records.dice import kept_line


class LastPlay(NamedTuple):
    """The Play that a correction would replace. `place` is where it is among the added lines, if it is one of them."""

    text: str
    by: str
    before: Callable[[], Game]
    place: int | None
    stood: bool = True


def bare(game: Game) -> Game:
    """The position alone. The record of a Game that follows from it is only what has been added."""
    return evolve(game, text="", turns=())


class GrowingRecord:
    """`position` is where the game stands, and `faults` counts the Plays that were kept although they did not stand."""

    def __init__(self, start: Game) -> None:
        self.start, self.position = start, bare(start)
        self.added: list[str] = []
        self.faults = 0
        self._text, self._turns = start.record(), list(start.turns)
        self._last: LastPlay | None = None
        self._ends_as_it_did = True

    @cached_property
    def contents(self) -> Contents:
        """Of the record as it was at first."""
        return contents(self.start.record(), self.start.so_far.referee.continues)

    def text(self) -> str:
        added = "".join(self.added)
        return with_entry(self._text, added.removesuffix("\n")) if added else self._text

    def game(self) -> Game:
        return evolve(self.position, text=self.text(), turns=tuple(self._turns))

    def last_play(self) -> LastPlay | None:
        """None if a directive has followed it, or it is not to be corrected for some other reason."""
        if self._ends_as_it_did and self.contents.is_open and self.start.turns:
            kept, number = self.contents.plays[-1], self.start.turns[-1].number
            return LastPlay(kept.play.text, kept.by, lambda: bare(self.start.at_turn(number - 1)), None)
        return self._last

    def before(self, last: LastPlay) -> Game:
        """The position in which a correction of the last Play is made, with that Play's rolls kept for it."""
        before, dice = last.before(), self.position.so_far.dice
        if last.stood:
            dice = dice.keeping(self.position.so_far.played, dice.used)
        return evolve(before, so_far=evolve(before.so_far, dice=before.so_far.dice._replace(kept=dice.kept)))

    def add_play(self, after: Game, by: str) -> None:
        """`after` follows from `position` by one Play, with its envelope."""
        before = self.position
        self._end_with(LastPlay(after.turns[-1].text, by, lambda: before, len(self.added)))
        self.added.append(after.record())
        self._turns.append(after.turns[-1])
        self.position = bare(after)

    def add_fault(self, ready: Game, play: str, by: str) -> None:
        """`ready` follows from `position` by the Play's envelope."""
        before = self.position
        self._end_with(None if self.faults else LastPlay(play, by, lambda: before, len(self.added), stood=False))
        self.added.append(f"{ready.record()}{play}\n")
        self.faults += 1

    def add_directive(self, after: Game, is_bookkeeping: bool = False) -> None:
        """`after` follows from `position` by directives. After anything but book-keeping, no Play can be corrected."""
        if not is_bookkeeping:
            self._end_with(None)
        self.added.append(after.record())
        self.position = bare(after)

    def add_buzzing(self, after: Game) -> None:
        """`after` follows from `game()`, and may have fewer Turns."""
        self._end_with(None)
        self.added.append(plain_line_ends(after.record().removeprefix(self.text())).lstrip("\n"))
        self.position, self._turns = bare(after), list(after.turns)

    def strike(self, last: LastPlay, before: Game) -> None:
        """Make a comment of the last Play, and go back to the position `before` it."""
        if last.place is None:
            self._text = with_struck(self._text, self.contents.plays[-1])
        else:
            self.added[last.place] = struck(self.added[last.place])
        if last.stood:
            self._turns.pop()
            if rolls := self.position.so_far.dice.used:
                self.added.append(f"{kept_line(self.position.so_far.played, rolls)}\n")
        self.position, self.faults = before, 0

    def _end_with(self, last: LastPlay | None) -> None:
        self._last, self._ends_as_it_did = last, False
