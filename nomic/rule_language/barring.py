"""What enacted rules put in the way of a Move. It is asked for every Move that a search tries."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from nomic.plugin import Barrier, Blocked, Map, Place, Ruleset, Turn, steps_along
from nomic.rule_language import asking
from nomic.rule_language.memory import Remembered
from nomic.rule_language.rule import Memory, Node, Rule, nodes_in
from nomic.rule_language.scope import Scope

# These ask about nothing but the Map, who the Players are, and what is remembered.
_STEADY = {
    *(asking.constant, asking.bound, asking.listing, asking.remembered, asking.defined),
    *(asking.all_of_type, asking.flagged, asking.group, asking.count, asking.exists),
    *(asking.both, asking.either, asking.negation, asking.outside, asking.provided),
    *(asking.is_nothing, asking.equal, asking.ordered, asking.among, asking.within, asking.member),
}


def _is_steady(part: Any) -> bool:
    if isinstance(part, Node):
        return part.work in _STEADY and _is_steady(part.parts)
    return not isinstance(part, tuple) or all(map(_is_steady, part))


@lru_cache(maxsize=64)
def _steps_of(board: Map, line: str) -> frozenset[Place]:
    return frozenset[Place]().union(*(steps_along(track.stations, line) for track in board.lines[line].tracks))


class Barring:
    """One `no Move may` sentence. A steady one is worked out again only when what it asks about has changed."""

    def __init__(self, rule: Rule, group: Node) -> None:
        self.rule, self.group, self.is_steady = rule, group, _is_steady(group)
        self._memories = {part.name for node in nodes_in(group) for part in node.parts if isinstance(part, Memory)}
        self._last: tuple[object, list[str], int] = (None, [], 0)

    def things(self, scope: Scope) -> list[str]:
        if not self.is_steady:
            return list(scope.value(self.group))
        table = scope.table
        kept = {key: kept for key, kept in table.get(Remembered).kept.items() if key[0] in self._memories}
        facts, (known, things, work) = (table.board, tuple(table.players), kept), self._last
        if facts != known:
            alone = Scope(table, self.rule)
            alone.work = 0
            things, work = alone.value(self.group), alone.work
            self._last = facts, things, work
        # The verdict must not depend on whether the answer was at hand, so its work counts either way.
        if table.rules.edition >= 3:
            scope.count(work)
        return things

    def why(self, thing: str) -> str:
        return f'No Move may enter or use a "{self.group.words}", and {thing} is one.'

    def terrain(self, turn: Turn, things: list[str]) -> Iterator[Blocked | Barrier]:
        for thing in things:
            if self.group.type == "Lines":
                yield Barrier(_steps_of(turn.board, thing), self.rule.number, self.why(thing))
            else:
                yield Blocked(thing, self.rule.number, self.why(thing))


def _barrings(rules: Ruleset) -> list[Barring]:
    return [Barring(rule, group) for rule in rules._written.values() for group in rule.barrings]


def barred(turn: Turn) -> Iterator[tuple[Barring, list[str]]]:
    """What each sentence bars. From edition 3 they share the work that is left in the Turn."""
    work = turn._work
    for barring in turn.rules.derived(_barrings):
        scope = Scope(turn, barring.rule)
        scope.work = work
        yield barring, barring.things(scope)
        if turn.rules.edition >= 3:
            work = scope.work
