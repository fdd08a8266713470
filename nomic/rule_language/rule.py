"""A rule, checked: plain data that says what it brings into the game and what it does."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from attrs import field, frozen

from nomic.model.phrase import Phrase
from nomic.model.rules import Clause, Figure


class Node(NamedTuple):
    """A value, a condition or a step. `work(scope, *parts)` works it out, and `words` are the writer's own."""

    work: Callable[..., Any]
    parts: tuple[Any, ...] = ()
    type: str = ""
    words: str = ""


class Memory(NamedTuple):
    """Each `holder`, which is a type or "Game", remembers a value of a `type`: for a Round, a Turn, or for good."""

    name: str
    holder: str
    type: str
    spell: str
    rule: str


class Definition(NamedTuple):
    """A kind of Station, Line or the like: those of its `type` that meet its condition."""

    name: str
    type: str
    condition: Node


class Deed(NamedTuple):
    """An Action. Each of `needs` is a condition that opens it, with how many of the slots it asks about."""

    phrase: Phrase
    types: tuple[str, ...]
    price: Node | None
    steps: tuple[Node, ...] = ()
    needs: tuple[tuple[int, Node], ...] = ()


class Trigger(NamedTuple):
    """Steps for a `moment`. At an Action it has their `ids`, or none for any, and the types of the slots it names."""

    moment: str
    ids: frozenset[str] = frozenset()
    types: tuple[str, ...] = ()
    steps: tuple[Node, ...] = ()
    sees_route: bool = False


class Terms(NamedTuple):
    """`what` some Actions cost, or their minutes, on a condition. A `sign` makes the cost so much more or less."""

    what: str
    ids: frozenset[str]
    types: tuple[str, ...]
    condition: Node
    value: Node
    sign: str = ""


def nodes_in(part: object) -> Iterator[Node]:
    """A Node and all that it rests on, definitions too. One that is shared comes once."""
    waiting, seen = [part], set[int]()
    while waiting:
        part = waiting.pop()
        if id(part) in seen:
            continue
        seen.add(id(part))
        if isinstance(part, Node):
            yield part
            waiting += reversed(part.parts)
        elif isinstance(part, Definition):
            waiting.append(part.condition)


@frozen(unsafe_hash=True)
class Rule:
    """`text` is all of it, on one line, as `@enact` takes it. A recovered rule has the id that it was `adopted` by.

    `house` has the words of those conditions of a recovered rule that are ours.
    """

    number: str
    text: str
    adopted: str = ""
    title: str = field(default="", eq=False)
    clauses: tuple[Clause, ...] = field(default=(), eq=False)
    figures: tuple[Figure, ...] = field(default=(), eq=False)
    deeds: tuple[Deed, ...] = field(default=(), eq=False)
    triggers: tuple[Trigger, ...] = field(default=(), eq=False)
    memories: tuple[Memory, ...] = field(default=(), eq=False)
    definitions: tuple[Definition, ...] = field(default=(), eq=False)
    barrings: tuple[Node, ...] = field(default=(), eq=False)
    waivers: tuple[tuple[str, Node], ...] = field(default=(), eq=False)
    terms: tuple[Terms, ...] = field(default=(), eq=False)
    minds_route: bool = field(default=False, eq=False)
    changes_order: bool = field(default=False, eq=False)
    # What it does, in the referee's own words.
    meaning: str = field(default="", eq=False)
    house: frozenset[str] = field(default=frozenset(), eq=False)

    def __str__(self) -> str:
        """The directive that brings it in."""
        return f"@adopt {self.adopted}" if self.adopted else f"@enact {self.text}"
