"""Work out values and conditions. A value may be nothing, as the Station of a Piece off the Map is.

Whatever is asked of nothing is nothing, and no comparison with it holds.
"""

import operator
from collections.abc import Iterable, Iterator
from typing import Any

from nomic.plugin import PLASTIC, Cost, Tokens, limits, name_key
from nomic.rule_language.memory import Remembered, recall
from nomic.rule_language.rule import Definition, Memory, Node
from nomic.rule_language.scope import Scope
from nomic.rule_language.types import MOVE, PLAYER, STATION, everything, lies_in, team_of
from nomic.rule_language.vocabulary import word_called
from nomic.vanilla import DRONE, people

_ORDERS = {"more than": operator.gt, "less than": operator.lt, "at least": operator.ge, "at most": operator.le}

# Values


def constant(scope: Scope, value: Any) -> Any:
    return value


def me(scope: Scope) -> str | None:
    return scope.me


def mover(scope: Scope) -> str | None:
    """Whoever is playing, even where `I` am somebody else."""
    return scope.turn.mover if scope.turn else None


def bound(scope: Scope, index: int) -> Any:
    return scope.bound[index]


def player(scope: Scope, name: str) -> str | None:
    return next((each for each in scope.table.players if name_key(each) == name_key(name)), None)


def word(scope: Scope, name: str, owner: Node) -> Any:
    thing = scope.value(owner)
    return None if thing is None else word_called(owner.type, name).get(scope, thing)


def remembered(scope: Scope, memory: Memory, owner: Node) -> Any:
    thing = scope.value(owner)
    return None if thing is None else recall(scope.table, memory, thing)


def defined(scope: Scope, definition: Definition, owner: Node) -> bool:
    thing, outer = scope.value(owner), scope.bound
    scope.bound = [thing]
    holds = thing is not None and scope.value(definition.condition)
    scope.bound = outer
    return bool(holds)


def former(scope: Scope, node: Node) -> Any:
    """As the Turn began."""
    now = scope.table
    scope.table = (scope.turn and scope.turn.before) or now
    value = scope.value(node)
    scope.table = now
    return value


def listing(scope: Scope, *items: Node) -> tuple[Any, ...]:
    return tuple(value for value in map(scope.value, items) if value is not None)


def as_number(scope: Scope, area: Node) -> int | None:
    """The lettered Zones lie beyond Zone 6, so A counts as 7."""
    value = scope.value(area)
    return None if value is None else int(value) if str(value).isdigit() else 7 + ord(value) - ord("A")


def as_tokens(scope: Scope, colour: Node) -> Tokens | None:
    kind = scope.value(colour)
    return kind and Tokens.of(kind)


def as_amount(scope: Scope, node: Node) -> Cost | None:
    tokens = scope.value(node)
    return None if tokens is None else Cost(tokens)


def one_more(scope: Scope, node: Node) -> Cost | None:
    """The least that is more than an amount, in each of its kinds."""
    amount = scope.value(node)
    if amount is None:
        return None
    tokens = Tokens(tuple(count + bool(count) for count in amount.tokens.counts))
    return Cost(tokens, amount.plastic + bool(amount.plastic), amount.any + bool(amount.any))


def _number(sign: str, one: int, other: int) -> int:
    if sign == "divided by":
        return one // other if other else 0
    number = one + other if sign == "plus" else one - other if sign == "minus" else one * other
    return max(-limits.NUMBER, min(limits.NUMBER, number))


def reckoned(sign: str, one: Any, other: Any) -> Any:
    """Tokens are reckoned colour by colour, and stop at none."""
    if one is None or other is None:
        return None
    if isinstance(one, Cost):
        loose = (max(0, _number(sign, number, other)) for number in (one.plastic, one.any))
        return Cost(reckoned(sign, one.tokens, other), *loose)
    if isinstance(one, Tokens):
        others = other.counts if isinstance(other, Tokens) else (other,) * len(one.counts)
        return Tokens(tuple(max(0, _number(sign, *pair)) for pair in zip(one.counts, others, strict=True)))
    return _number(sign, one, other)


def arithmetic(scope: Scope, sign: str, one: Node, other: Node) -> Any:
    return reckoned(sign, scope.value(one), scope.value(other))


def distance(scope: Scope, one: Node, other: Node) -> int | None:
    start, end = scope.value(one), scope.value(other)
    return scope.table.board.distances(start).get(end) if start and end else None


# Groups


def all_of_type(scope: Scope, type: str) -> Iterable[Any]:
    return everything(scope.table, type)


def flagged(scope: Scope, memory: Memory) -> list[Any]:
    return sorted(holder for name, holder in scope.table.get(Remembered).kept if name == memory.name)


def group(scope: Scope, source: Node, *conditions: Node) -> tuple[Any, ...]:
    return tuple(thing for thing in list(scope.value(source) or ()) if scope.meets(thing, *conditions))


def members(scope: Scope, team: Node) -> tuple[str, ...]:
    name = scope.value(team)
    return tuple(each for each in people(scope.table) if name and team_of(scope.table, each) == name)


def neighbours(scope: Scope, station: Node) -> list[str]:
    at = scope.value(station)
    return scope.table.board.neighbours(at) if at else []


def outside(scope: Scope, node: Node) -> Any:
    """A value that was written outside the group whose thing is now in hand."""
    thing = scope.bound.pop()
    value = scope.value(node)
    scope.bound.append(thing)
    return value


def provided(scope: Scope, condition: Node, things: Node) -> Any:
    return (scope.value(condition) and scope.value(things)) or ()


def count(scope: Scope, things: Node) -> int:
    return len(scope.value(things))


# Conditions


def both(scope: Scope, *conditions: Node) -> bool:
    return all(map(scope.value, conditions))


def either(scope: Scope, *conditions: Node) -> bool:
    return any(map(scope.value, conditions))


def negation(scope: Scope, condition: Node) -> bool:
    return not scope.value(condition)


def exists(scope: Scope, things: Node) -> bool:
    return bool(scope.value(things))


def is_nothing(scope: Scope, node: Node) -> bool:
    value = scope.value(node)
    return value is None or (isinstance(value, Tokens | tuple) and not value)


def equal(scope: Scope, one: Node, other: Node) -> bool:
    value = scope.value(one)
    return value is not None and bool(value == scope.value(other))


def ordered(scope: Scope, order: str, one: Node, other: Node) -> bool:
    first, second = scope.value(one), scope.value(other)
    return first is not None and second is not None and bool(_ORDERS[order](first, second))


def among(scope: Scope, item: Node, items: Node) -> bool:
    return scope.value(item) in (scope.value(items) or ())


def member(scope: Scope, item: Node, things: Node) -> bool:
    """Like `among` for a group, of which only this one need be looked at."""
    return _belongs(scope, scope.value(item), things)


def any_member(scope: Scope, items: Node, things: Node) -> bool:
    return any(_belongs(scope, thing, things) for thing in scope.value(items) or ())


def _belongs(scope: Scope, thing: Any, things: Node) -> bool:
    source, *conditions = things.parts
    if thing is None or (source.work is not all_of_type and thing not in (scope.value(source) or ())):
        return False
    return scope.meets(thing, *conditions)


def is_playing(scope: Scope, who: Node) -> bool:
    """Whether this is an Active Player, and not the Drone."""
    name = scope.value(who)
    return name in scope.table.players and name != DRONE and scope.table.players[name].active


def extreme(scope: Scope, which: str, item: Node, rivals: Node, measure: Node) -> bool:
    """Whether a thing has the most, or the fewest, of all its rivals. `measure` is of the thing in hand."""
    thing, measures = scope.value(item), {}
    for rival in scope.value(rivals):
        scope.bound.append(rival)
        measures[rival] = scope.value(measure)
        scope.bound.pop()
    known = [number for number in measures.values() if number is not None]
    return bool(known) and measures.get(thing) == (max if which == "most" else min)(known)


def is_even(scope: Scope, number: Node, wanted: bool) -> bool:
    value = scope.value(number)
    return value is not None and (value % 2 == 0) == wanted


def within(scope: Scope, station: Node, area: Node) -> bool:
    at, where = scope.value(station), scope.value(area)
    return at is not None and where is not None and lies_in(scope.table, at, area.type, where)


def next_to(scope: Scope, one: Node, other: Node) -> bool:
    at = scope.value(one)
    return at is not None and scope.value(other) in scope.table.board.neighbours(at)


def covers(scope: Scope, holding: Node, amount: Node) -> bool:
    held, wanted = scope.value(holding), scope.value(amount)
    return held is not None and wanted is not None and is_covered(held, wanted)


def is_covered(held: Tokens, wanted: Cost) -> bool:
    if not held.covers(wanted.tokens):
        return False
    rest = held - wanted.tokens
    return bool(max(rest[kind] for kind in PLASTIC) >= wanted.plastic and rest.total >= wanted.plastic + wanted.any)


def spells(scope: Scope, station: Node, text: Node) -> bool:
    name, part = scope.value(station), scope.value(text)
    return bool(name and part and part.lower() in name.lower())


def played(scope: Scope, ids: frozenset[str]) -> bool:
    return bool(scope.turn) and any(action.id in ids for action in (scope.turn.done if scope.turn else ()))


def facts(scope: Scope, node: Node) -> Iterator[tuple[Node, Any]]:
    """The values on which a condition turned."""
    if node.work is both and not scope.value(node):
        yield from facts(scope, next(part for part in node.parts if not scope.value(part)))
    elif node.work is former and node.type == "flag":
        yield from (
            (each, former(scope, each)) for each, _ in facts(scope, node.parts[0]) if each.type in (PLAYER, STATION)
        )
    elif node.work in (member, any_member, extreme):
        yield from facts(scope, next(part for part in node.parts if isinstance(part, Node)))
    elif node.type == "flag" or node.work in (as_number, as_tokens, as_amount, one_more, arithmetic):
        for part in node.parts:
            if isinstance(part, Node) and (node.work, part.work) != (among, group):
                yield from facts(scope, part)
    elif node.work not in (constant, me, listing) and node.type != MOVE:
        yield node, scope.value(node)
