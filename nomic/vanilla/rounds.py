"""Rule 1.3.b: effects that last one Round."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import FrozenMap, State, Table, Turn, hookimpl


class Effect(NamedTuple):
    """Its `kind` is also the word of its `@set` directive. `station` is empty if it holds everywhere."""

    kind: str
    station: str = ""

    def __str__(self) -> str:
        return f"The Block on {self.station}" if self.station else self.kind.title()


class Rounds(NamedTuple):
    """Each effect in force, with the Player whose next Turn ends it."""

    authors: FrozenMap[Effect, str] = FrozenMap()


def effects(table: Table | State) -> FrozenMap[Effect, str]:
    """Each effect in force, with its author."""
    return table.get(Rounds).authors


def begin(table: Table, effect: Effect, author: str) -> None:
    """Start an effect that lasts until its author's next Turn ends."""
    table.put(Rounds(effects(table).set(effect, author)))


def renew(turn: Turn, effect: Effect) -> None:
    """Begin an effect that, where a Variant allows it, may hold already. Its Round then starts again."""
    if effect in effects(turn.before):
        turn.before = turn.before.fork()
        turn.before.put(Rounds(effects(turn.before).without(effect)))
    begin(turn, effect, turn.mover)


def lapse(table: Table, effect: Effect, rule: str) -> None:
    """End an effect now."""
    table.put(Rounds(effects(table).without(effect)))
    table.log(f"{effect} ends", rule)


def until(table: Table, effect: Effect) -> str:
    if table.applies("1.3.b"):
        return f"until {effects(table)[effect]}'s next Turn ends"
    return "for one Round"


def end_round(table: Table, player: str, before: Table) -> None:
    """End this Player's effects, but for those that began after `before`."""
    for effect, author in effects(before).items():
        if author == player and table.applies("1.3.b"):
            lapse(table, effect, "1.3.b")


def bequeath(table: Table, leaver: str) -> None:
    """A leaver's Turn would have ended just after that of the Player before them, who inherits their effects.

    Where Rounds do not go by the order of play, they linger with no author.
    """
    if table.to_play == leaver:
        end_round(table, leaver, table)
    seats = list(table.players)
    for effect, author in effects(table).items():
        if author == leaver:
            begin(table, effect, seats[seats.index(leaver) - 1] if table.applies("1.3.b") else "")


@hookimpl
def position(table: Table) -> Iterator[str]:
    for effect, author in sorted(effects(table).items()):
        yield f"@set {author or 'lingering'} {effect.kind} {effect.station}".rstrip()
