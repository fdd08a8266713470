"""The rolls that a record holds. They are kept apart from the envelope, so that only posting or replaying sees one."""

import re
from typing import TYPE_CHECKING, NamedTuple

from nomic.directives import for_example
from nomic.model.names import quoted
from nomic.model.verdict import Outcome, Problem, Refusal, unreadable

if TYPE_CHECKING:
    from random import Random

Rolls = tuple[int, ...]

# Rolls are kept for so many Turns. Those that were taken back longest ago are forgotten first.
_MOST_KEPT = 200


class Dice(NamedTuple):
    """`waiting` is the `@roll` for the next Play, and `used` was the last Play's.

    `kept` has the rolls of Plays that were taken back, by the number of the Turn. Only posting uses those.
    """

    waiting: Rolls = ()
    used: Rolls = ()
    kept: tuple[tuple[int, Rolls], ...] = ()

    def after_play(self) -> "Dice":
        return Dice((), self.waiting, self.kept) if self.waiting or self.used else self

    def keeping(self, turn: int, rolls: Rolls) -> "Dice":
        """What was first rolled for a Turn stays, however often that Turn is taken back."""
        if not rolls:
            return self
        kept = dict(self.kept)
        kept[turn] = _filled(kept.pop(turn, ()), rolls)
        return self._replace(kept=tuple(kept.items())[-_MOST_KEPT:])

    def roll(self, turn: int, index: int, sides: int, chance: "Random | None") -> int:
        """One of a Turn's dice, counted from 0. A roll that is known already is counted round a smaller die."""
        known = _filled(self.waiting, dict(self.kept).get(turn, ()))
        if index < len(known):
            return (known[index] - 1) % sides + 1
        if chance:
            return chance.randint(1, sides)
        import secrets

        return secrets.randbelow(sides) + 1


def _filled(first: Rolls, others: Rolls) -> Rolls:
    return first + others[len(first) :]


def read_rolls(value: str) -> Rolls:
    """What follows `@roll`."""
    numbers = value.replace(",", " ").split()
    if not numbers or not all(re.fullmatch("[1-9][0-9]{0,8}", number) for number in numbers):
        hint = f"Give a number from 1 up for each die. {for_example('roll')}"
        raise unreadable(f"{quoted(value)} is not a roll.", hint)
    return tuple(map(int, numbers))


def read_kept(value: str) -> tuple[int, Rolls]:
    """The Turn and the rolls that follow `@kept-roll`."""
    found = re.fullmatch("(?i)(.*) for Turn ([1-9][0-9]{0,8})", value)
    if not found:
        raise unreadable("This needs the rolls and their Turn.", for_example("kept-roll"))
    return int(found[2]), read_rolls(found[1])


def roll_line(rolls: Rolls) -> str:
    return f"@roll {', '.join(map(str, rolls))}"


def kept_line(turn: int, rolls: Rolls) -> str:
    return f"@kept-roll {', '.join(map(str, rolls))} for Turn {turn}"


def missing_roll(sides: int, given: Rolls) -> Refusal:
    if given:
        message = f"This Play rolls another die, of {sides}, and its @roll does not say how that fell."
        hint = f"Add a number from 1 to {sides} to the @roll above the Play, after a comma."
    else:
        message = f"This Play rolls a die of {sides}, and the record does not say how it fell."
        hint = f"Write @roll and a number from 1 to {sides} above the Play, or post the Play to have it rolled."
    return Refusal(Outcome.REFEREE, Problem(message, hint=hint))
