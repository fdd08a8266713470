"""A rule does what it says. What could not work, or would change nothing, is refused when it is proposed."""

from collections.abc import Iterable

from lark import Token

from nomic.plugin import Cost, Tokens
from nomic.rule_language import asking, doing
from nomic.rule_language.names import Names
from nomic.rule_language.parsing import Syntax
from nomic.rule_language.rule import Node, nodes_in

# These are known only once the Move has a route.
ROUTE_WORDS = ("Route", "Rebounds", "Crossing")

# These come only in a Turn with a Move, or only in one with an Action.
_WITH_A_MOVE = ("before move", "after move", "barring")
_WITH_AN_ACTION = ("pre", "neutral", "post", "before action", "after action", "shunted")


def words_in(part: Node) -> set[str]:
    """The game's nouns and adjectives that a step or a value asks about, or sets."""
    return {node.parts[0] for node in nodes_in(part) if node.work is asking.word}


def _affirmed_in(part: Node) -> set[str]:
    """The words that it asks about, but for those that it only denies."""
    denied = {id(node.parts[0]) for node in nodes_in(part) if node.work is asking.negation}
    return {node.parts[0] for node in nodes_in(part) if node.work is asking.word and id(node) not in denied}


def reads_the_position(effect: Node) -> bool:
    """Whether the amount or the place in an effect could be changed by another."""
    values = [part for part in effect.parts[1:2] or effect.parts if isinstance(part, Node)]
    return any(node.work in (asking.word, asking.remembered) for value in values for node in nodes_in(value))


def check_known_then(names: Names, at: Syntax, part: Node, moment: str, phases: Iterable[str] = ()) -> None:
    """`phases` are those of the Actions that a trigger is for."""
    words, affirmed = words_in(part), _affirmed_in(part)
    is_early = moment in ("pre", "turn starts", "barring", "waiver") or set(phases) == {"pre"}
    has_played = any(node.work is asking.played for node in nodes_in(part))
    if moment.endswith("pass") and words & {*ROUTE_WORDS, "Destination", "Special"}:
        names.fault(at, "A Pass has no Route and no Destination.", 'Do this "after a Move" instead.')
    elif is_early and words & set(ROUTE_WORDS):
        names.fault(at, "The Route is not known yet at this moment.", 'Ask about it "before a Move", or later.')
    elif moment == "turn starts" and (has_played or words & {"Special", "Line Changes"}):
        names.fault(at, "Nothing has been played yet when a Turn starts.", 'Ask about it "when a Turn ends".')
    elif moment in _WITH_A_MOVE and affirmed & {"Pass", "Timeout"}:
        names.fault(at, "There is a Move here, so it is never a Pass or a Timeout.", 'Write "after a Pass" for those.')
    elif moment in _WITH_AN_ACTION and "Timeout" in affirmed:
        names.fault(at, "A Timeout holds no Actions, so there is never one here.", 'Ask about it "after a Pass".')
    elif moment == "shunted" and "Pass" in affirmed:
        names.fault(at, "A Shunt follows a Move, so there is never a Pass here.")
    elif moment in ("arriving", "gaining", "spending") and "Timeout" in affirmed:
        names.fault(at, "Nobody arrives, gains or spends in a Timeout.", 'Ask about it "after a Pass".')
    elif moment == "before move" and words & {*ROUTE_WORDS, "Special"}:
        names.needs_edition_3(at, "the Route is not known before a Move")
    if any(_forbids_a_timeout(node) for node in nodes_in(part)):
        names.fault(at, "A Timeout always stands, so that the game can go on.", 'Set a penalty "after a Pass" instead.')


def _forbids_a_timeout(step: Node) -> bool:
    """Whether a ban holds only in a Timeout, or a need fails only in one."""
    if step.work is doing.need and step.parts[0].work is asking.negation:
        return _holds_only_in_a_timeout(step.parts[0].parts[0])
    return step.work is doing.forbid and _holds_only_in_a_timeout(step.parts[0])


def _holds_only_in_a_timeout(condition: Node) -> bool:
    if condition.work is asking.both:
        return any(map(_holds_only_in_a_timeout, condition.parts))
    return condition.work is asking.word and condition.parts[0] == "Timeout"


def _fixed(node: object) -> object:
    return node.parts[0] if isinstance(node, Node) and node.work is asking.constant else None


def _is_same(one: Node, other: Node) -> bool:
    def shape(node: Node) -> list[object]:
        return [(each.work, [p for p in each.parts if not isinstance(p, Node)]) for each in nodes_in(node)]

    return shape(one) == shape(other)


def _is_empty(amount: Node) -> bool:
    while amount.work in (asking.as_amount, asking.as_tokens):
        amount = amount.parts[0]
    value = _fixed(amount)
    return amount.work is asking.constant and (value is None or (isinstance(value, int | Tokens | Cost) and not value))


def check_effect(names: Names, at: Syntax | Token, effect: Node) -> None:
    work, parts = effect.work, effect.parts
    if work in (doing.misses, doing.goes_again) and not names.table.applies("1.3.2"):
        names.fault(at, "This game has no order of play, so a Turn can be neither missed nor added.", always=True)
    if work in (doing.gains, doing.loses, doing.gives, doing.pays) and _is_empty(parts[1] if parts[1:] else parts[0]):
        names.fault(at, "This would change nothing, since the amount is nothing.")
    if work in (doing.becomes, doing.swaps) and _is_same(parts[0], parts[1]):
        names.fault(at, "This would change nothing, since both sides are the same.")
    if work is doing.gives and _is_same(parts[0], parts[2]):
        names.fault(at, "This would change nothing, since the giver is the one who is given it.")
    if work is doing.goes:
        _check_journey(names, at, *parts)
    if work in (doing.becomes, doing.gains, doing.loses) and parts[0].work is asking.word:
        _check_setting(names, at, parts[0].parts[0], parts[0].parts[1], parts[1])


def _check_journey(names: Names, at: Syntax | Token, who: Node, where: Node) -> None:
    if _is_empty(where) or (
        where.work is asking.word and where.parts[0] == "Station" and _is_same(who, where.parts[1])
    ):
        names.fault(at, "This would change nothing, since it leads nowhere else.")
    if _fixed(where) == names.table.board.goal and who.work is not asking.me:
        names.fault(at, f"No rule may send another Player's Piece to {names.table.board.goal}.")


def _check_setting(names: Names, at: Syntax | Token, word: str, owner: Node, value: Node) -> None:
    if word == "Wild" and _fixed(owner) == names.table.board.goal:
        names.fault(at, f"{names.table.board.goal} is never Wild, so this would change nothing.")
    if word == "Charge" and "1.19.1" in names.table.rules.suspended:
        names.fault(at, "This game has no Charge, so this would change nothing.")
    if word == "Open" and _fixed(owner) != names.table.board.goal:
        names.needs_edition_3(at, f"only {names.table.board.goal} can be Closed")
    if value.work is asking.constant and value.parts[0] is None:
        names.fault(at, f"{word} cannot be nothing, so this would change nothing.")
