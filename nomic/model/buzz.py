"""A Buzz that awaits its ruling: a slice of the State."""

from typing import NamedTuple


class Buzz(NamedTuple):
    """`who` has challenged this `turn`. The blank one means that there is none."""

    who: str = ""
    turn: int = 0
    reason: str = ""

    def waiting(self) -> str:
        return f"{self.who} has Buzzed Turn {self.turn}, and play waits for the ruling."
