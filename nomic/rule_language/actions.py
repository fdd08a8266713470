"""The code of an enacted Action: what it does, what it costs, and the ways to fill it that are worth trying."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

from nomic.engine.declarations import ActionCode
from nomic.plugin import Cost, Refusal, Ruleset, Tokens, Turn
from nomic.rule_language.doing import wins
from nomic.rule_language.memory import Remembered
from nomic.rule_language.rule import Deed, Node, Rule
from nomic.rule_language.scope import Scope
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


def carry_out(turn: Turn, rule: Rule, steps: Iterable[Node], bound: Iterable[Any] = ()) -> None:
    """Work that is done to the Turn counts against it."""
    scope = Scope(turn, rule, bound)
    for step in steps:
        scope(step)
    turn._work = scope.work


def _perform(rule: Rule, deed: Deed, turn: Turn, /, **slots: Any) -> None:
    carry_out(turn, rule, deed.steps, [slots[gap.name] for gap in deed.phrase.gaps])


def _price(rule: Rule, deed: Deed, turn: Turn, cost: Cost, /, **slots: Any) -> Cost:
    assert deed.price
    price = Scope(turn, rule, [slots[gap.name] for gap in deed.phrase.gaps])(deed.price) or Cost()
    return Cost(cost.tokens + price.tokens, cost.plastic + price.plastic, cost.any + price.any)


def _domain(turn: Turn, type: str) -> Iterable[Any]:
    """Amounts have no end, so those listed are one, a handful and all of each colour that the mover has or is owed."""
    if type == TOKENS:
        kept = [kept.value for (_, holder), kept in turn.get(Remembered).kept.items() if holder in (turn.mover, "")]
        heaps = [heap for each in (turn.player.tokens, *kept) if isinstance(each, Tokens) for heap in each.held()]
        return dict.fromkeys(Tokens.of(kind, min(some, all)) for kind, all in heaps for some in (1, _HANDFUL, all))
    return _NUMBERS if type == NUMBER else everything(turn, type)


def _fillings(turn: Turn, rule: Rule, deed: Deed, chosen: list[Any]) -> Iterator[list[Any]]:
    scope = Scope(turn, rule, chosen)
    is_open = all(scope(need) for slots, need in deed.needs if slots == len(chosen))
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
