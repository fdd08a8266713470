"""The decorators with which a plugin declares the code of an Action, a directive or a slot."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from nomic.model.phrase import Slot, Spell

if TYPE_CHECKING:
    from nomic.engine.table import Table
    from nomic.engine.turn import Turn
    from nomic.model.play import Action
    from nomic.model.tokens import Cost

T = TypeVar("T")
Options = Callable[["Turn"], Iterable["Mapping[str, Any] | Action"]]


class ActionCode(NamedTuple):
    ids: tuple[str, ...]
    perform: Callable[..., None]
    options: Options | None = None
    price: Callable[..., Cost] | None = None
    passes: str | None = None


class DirectiveCode(NamedTuple):
    patterns: tuple[str, ...]
    perform: Callable[..., None]


def action(
    *ids: str, options: Options | None = None, price: Callable[..., Cost] | None = None, passes: str | None = None
) -> Callable[[Callable[..., None]], ActionCode]:
    """Declare the code of the Actions with these ids. It is called with the Turn and the phrase's slots, by name.

    Phase, repeats, minutes, cost and gain come from the ruleset, so an Action that has no more to it needs no code.
    `options(turn)` lists slots, or whole Actions, worth trying. `price(turn, cost, **slots)` works out a cost that
    varies. `passes` names a slot whose Station the Move must pass through.
    """
    return lambda perform: ActionCode(ids, perform, options, price, passes)


def directive(*patterns: str) -> Callable[[Callable[..., None]], DirectiveCode]:
    """Declare a directive by its patterns, without the `@`. It is called with the Table and the slots, by name."""
    return lambda perform: DirectiveCode(patterns, perform)


def slot(
    name: str,
    write: Callable[[Any, Spell], str] | None = None,
    shown: str = "",
    domain: Callable[[Turn], Iterable[Any]] | None = None,
) -> Callable[[Callable[[Table, str], T]], Slot[T]]:
    """Declare how the text in a `{name}` gap is read. `write(value, spell)` prints it; `shown` is for help.

    `domain(turn)` lists the values that it might take, so that the legal ones can be offered.
    """
    return lambda read: (
        Slot(name, read, write, shown, domain) if write else Slot(name, read, shown=shown, domain=domain)
    )
