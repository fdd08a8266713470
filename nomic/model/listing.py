"""An Action as it stands for the Player whose Play is awaited."""

from attrs import frozen

from nomic.model.verdict import Option, Problem


@frozen
class ListedAction:
    """An Action that is open has a `play`: a whole legal Play that holds it. Any other has what it `lacks`.

    `fillings` are the Play so far with each legal form of the Action added, and `cost` is what `play` pays for it.
    One that `needs_move` is open only after some Moves, and its `fillings` follow the Move in `play`.
    """

    id: str
    phrase: str
    phase: str
    summary: str
    rule: str
    cost: str
    play: Option | None = None
    fillings: tuple[Option, ...] = ()
    needs_move: bool = False
    lacks: Problem | None = None
