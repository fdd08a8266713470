"""The code of an enacted Action: what it does, what it costs, and the ways to fill it that are worth trying."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from attrs import fields_dict

from nomic.engine.declarations import ActionCode
from nomic.plugin import Action, Cost, Refusal, Ruleset, Spot, Tokens, Turn, limits
from nomic.rule_language.doing import block, wins
from nomic.rule_language.memory import Remembered
from nomic.rule_language.names import SLOT_TYPES
from nomic.rule_language.rule import Deed, Node, Rule
from nomic.rule_language.scope import Later, OutOfSteps, Scope, keep_pending, pending
from nomic.rule_language.types import NUMBER, TOKENS, everything

_MOST_OPTIONS = 400
_NUMBERS = range(11)
_HANDFUL = 5


def action_code(rules: Ruleset) -> dict[str, ActionCode]:
    return {
        deed.phrase.id: ActionCode(
            (deed.phrase.id,),
            partial(_perform, rule, deed),
            partial(_options, rule, deed) if deed.types else None,
            partial(_price, rule, deed) if deed.price else None,
        )
        for rule in rules._written.values()
        for deed in rule.deeds
    }


def carry_out(turn: Turn, rule: Rule, steps: Iterable[Node], bound: Iterable[Any] = (), me: str | None = None) -> None:
    """Work that is done to the Turn counts against it."""
    scope = Scope(turn, rule, bound, me)
    _within_limits(turn, scope, partial(block, scope, *steps))
    if scope.put_off:
        keep_pending(turn, later=(*pending(turn).later, Later(rule, scope.me, tuple(scope.put_off))))


def finish_later(turn: Turn) -> None:
    """Make the rolls, and take the steps that waited for them."""
    for rule, me, steps in pending(turn).later:
        scope = Scope(turn, rule, (), me)
        scope.is_late = True
        _within_limits(turn, scope, partial(_take_late, scope, steps))


def _take_late(scope: Scope, steps: Iterable[tuple[Node, tuple[Any, ...]]]) -> None:
    for step, bound in steps:
        scope.bound = list(bound)
        block(scope, step)


def _within_limits(turn: Turn, scope: Scope, work: Callable[[], None]) -> None:
    """A rule that asks too much cannot stop a bare Pass, a Timeout or a roll. It is passed over without trace."""
    move, said = turn.play.move, len(turn.events)
    is_bare = turn.rules.edition >= 3 and move is not None and not move.to and not turn.play.actions
    before = turn.fork() if is_bare or scope.is_late else None
    try:
        work()
        turn._work = scope.work
    except OutOfSteps:
        if not before:
            raise
        for name in fields_dict(Turn):
            setattr(turn, name, getattr(before, name))
        # The rules after it get their turn, but several such rules cannot multiply the work without end.
        turn._work += limits.RULE_WORK // 4
        turn.remark(f"Rule {scope.rule.number} asks more than a rule may, and is passed over.")
        scope.put_off = None
    if (added := len(turn.events) - said) > 0:
        _tell_within_limit(turn, said, added)


def _tell_within_limit(turn: Turn, said: int, added: int) -> None:
    told = pending(turn).told
    room = max(0, limits.RULE_EVENTS - told)
    keep_pending(turn, told=told + min(room, added))
    if added > room:
        turn.events = turn.events[: said + room]
        turn.remark(f"Enacted rules did more than this. Only the first {limits.RULE_EVENTS} things are listed.")


def slots_of(turn: Turn, action: Action, types: Iterable[str]) -> list[Any]:
    """For each type, the first of an Action's slots that has it."""
    return [_slot(turn, action, type) for type in types]


def _slot(turn: Turn, action: Action, type: str) -> Any:
    gaps = (gap for phrase in turn.vocabulary.wordings[action.id] for gap in phrase.gaps if gap.name in action.slots)
    gap = next((gap for gap in gaps if SLOT_TYPES.get(gap.slot) == type), None)
    value: Any = action[gap.name] if gap else None
    if gap and gap.slot in ("piece", "pieces"):
        return turn.pieces[value[0] if gap.slot == "pieces" else value].owner
    return value.station if isinstance(value, Spot) else value


def _perform(rule: Rule, deed: Deed, turn: Turn, /, **slots: Any) -> None:
    carry_out(turn, rule, deed.steps, [slots[gap.name] for gap in deed.phrase.gaps])


def _price(rule: Rule, deed: Deed, turn: Turn, cost: Cost, /, **slots: Any) -> Cost:
    assert deed.price
    price = Scope(turn, rule, [slots[gap.name] for gap in deed.phrase.gaps]).value(deed.price) or Cost()
    return Cost(cost.tokens + price.tokens, cost.plastic + price.plastic, cost.any + price.any)


def _domain(turn: Turn, type: str) -> Iterable[Any]:
    """Amounts have no end, so those listed are one, a handful and all of each colour that the mover has or is owed."""
    if type == TOKENS:
        kept = [kept.value for (_, holder), kept in turn.get(Remembered).kept.items() if holder in (turn.mover, "")]
        heaps = [heap for each in (turn.player.tokens, *kept) if isinstance(each, Tokens) for heap in each.held()]
        return dict.fromkeys(Tokens.of(kind, min(some, all)) for kind, all in heaps for some in (1, _HANDFUL, all))
    return _NUMBERS if type == NUMBER else everything(turn, type)


def _fillings(turn: Turn, rule: Rule, deed: Deed, chosen: list[Any]) -> Iterator[list[Any]]:
    # What a condition takes in hand comes after all the slots, filled or not.
    scope = Scope(turn, rule, [*chosen, *[None] * (len(deed.types) - len(chosen))])
    is_open = all(scope.value(need) for slots, need in deed.needs if slots == len(chosen))
    turn._work = scope.work
    if not is_open:
        return
    if len(chosen) == len(deed.types):
        yield chosen
        return
    for value in _domain(turn, deed.types[len(chosen)]):
        yield from _fillings(turn, rule, deed, [*chosen, value])


def _options(rule: Rule, deed: Deed, turn: Turn) -> list[dict[str, Any]]:
    """Those that meet its opening conditions, as far as a Turn's work goes. If none does, one will show why."""
    found: list[list[Any]] = []
    with suppress(Refusal):
        found += islice(_fillings(turn.fork(), rule, deed, []), _MOST_OPTIONS)
    if not found:
        first = [next(iter(_domain(turn, type)), None) for type in deed.types]
        found = [] if None in first else [first]
    return [dict(zip((gap.name for gap in deed.phrase.gaps), values, strict=True)) for values in found]


def _has_a_win(part: Any) -> bool:
    return part is wins or (isinstance(part, tuple) and any(map(_has_a_win, part)))


def can_win(rules: Ruleset) -> bool:
    """Whether any enacted rule has a step by which someone wins."""
    return any(_has_a_win(each.steps) for rule in rules._written.values() for each in (*rule.deeds, *rule.triggers))
