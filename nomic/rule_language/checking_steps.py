"""Check a rule's steps: that each can be done to that thing, at that moment."""

from typing import Any

from nomic.plugin import quoted
from nomic.rule_language import asking, doing
from nomic.rule_language.checking_values import Values, name_in, token_in, trees_in
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Node
from nomic.rule_language.types import AMOUNT, FLAG, NUMBER, PLAYER, POSSESSION, STATION, TOKENS, a, item_type
from nomic.rule_language.vocabulary import WORDS

# At these moments the referee is only asking whether something may be done.
_ASKING = ("before move", "before pass", "before action", "spending")
_BEFORE_THE_MOVE = ("pre", "turn starts")


class Steps:
    """`moment` is a trigger's, or an Action's phase."""

    def __init__(self, values: Values, moment: str) -> None:
        self.values, self.moment = values, moment

    def step(self, tree: Syntax) -> Node:
        values, parts = self.values, trees_in(tree)
        match tree.data:
            case "more" | "steps" | "block":
                return Node(doing.block, tuple(map(self.step, parts)))
            case "need":
                return Node(doing.need, (values.condition(parts[0]),))
            case "branch":
                otherwise = self.step(parts[2]) if len(parts) > 2 else Node(doing.block)
                return Node(doing.branch, (values.condition(parts[0]), self.step(parts[1]), otherwise))
            case "loop":
                things, (type, _, names) = values.group(parts[0]), values.sort_of(parts[0])
                with values.names.holding(type, *names):
                    return Node(doing.loop, (things, self.step(parts[1])))
            case "say":
                return Node(doing.say, (name_in(tree.children[0]),))  # type: ignore[arg-type]
            case "decides":
                if values.words(parts[0]).lower() != "the referee":
                    raise mistake(parts[0], "Only the Referee decides.")
                return Node(doing.decides)
        subject = self._subject(parts[0])
        effect = self._effect(tree, subject, *parts[1:])
        changed = [part for part in (effect.parts[0], *effect.parts[2:]) if isinstance(part, Node)]
        if self.moment in _ASKING and any(part.work is not asking.remembered for part in changed):
            hint = 'Here a rule may need things, and remember them. Do this "after" instead.'
            raise mistake(tree, "This cannot be done while the referee is only asking what is allowed.", hint)
        return effect

    def _subject(self, tree: Syntax) -> Node:
        """`my Tokens gain` is `I gain`, and likewise for Possessions and a Stack."""
        node = self.values.value(tree)
        if node.work is asking.word and node.parts[0] in ("Tokens", "Possessions", "Stack"):
            owner: Node = node.parts[1]
            return owner
        return node

    def _effect(self, tree: Syntax, subject: Node, *rest: Syntax) -> Node:
        values, at = self.values, trees_in(tree)[0]
        if tree.data in ("pays", "must_move") and subject.work is not asking.me:
            raise mistake(at, "Only the mover can do this.", 'Another Player "loses" Tokens, or "goes to" a Station.')
        match tree.data:
            case "becomes":
                return self._becomes(tree, subject, rest[0])
            case "switches":
                target = self._settable(at, values.fitted(at, subject, FLAG))
                return Node(doing.becomes, (target, _constant(str(token_in(tree, "SWITCH")).startswith("begin"))))
            case "gains":
                return Node(doing.gains, (subject, values.of_type(rest[0], *self._holds(at, subject, TOKENS))))
            case "loses":
                return Node(doing.loses, (subject, values.of_type(rest[0], *self._holds(at, subject, AMOUNT))))
            case "gives":
                what, gainer = values.of_type(rest[0], *self._holds(at, subject, AMOUNT)), self._subject(rest[1])
                if what.type not in self._holds(rest[1], gainer, AMOUNT):
                    raise mistake(rest[1], f"{quoted(gainer.words)} cannot be given {quoted(what.words)}.")
                return Node(doing.gives, (subject, what, gainer))
            case "pays":
                return Node(
                    doing.pays, (values.of_type(rest[0], AMOUNT),) if self.moment not in _ASKING else (subject,)
                )
            case "goes":
                return Node(doing.goes, (values.fitted(at, subject, PLAYER), values.of_type(rest[0], STATION)))
            case "must_move":
                if self.moment not in _BEFORE_THE_MOVE:
                    raise mistake(tree, "A Move can be granted only by a Pre-Move Action, or when a Turn starts.")
                return Node(doing.must_move, (values.of_type(rest[0], "Stations"),))
        return Node(doing.wins, (values.fitted(at, subject, PLAYER),))

    def _becomes(self, tree: Syntax, subject: Node, value: Syntax) -> Node:
        at, negated = trees_in(tree)[0], token_in(tree, "NOT")
        if adjective := self.values.described(subject, value):
            return Node(doing.becomes, (self._settable(value, adjective), _constant(not negated)))
        if negated:
            raise mistake(negated, '"not" goes only with an adjective, such as Wild.')
        return Node(doing.becomes, (self._settable(at, subject), self.values.of_type(value, subject.type)))

    def _settable(self, at: Syntax, target: Node) -> Node:
        if target.work is asking.remembered:
            return target
        if target.work is asking.word and WORDS[target.parts[1].type][target.parts[0]].set:
            return target
        hint = "A rule can set LV, Charge, Points, Wild, Blocked, Open and whatever is remembered."
        hint += ' A Player "goes to" a Station, and "gains" or "loses" Tokens.'
        raise mistake(at, f"A rule cannot set {quoted(self.values.words(at))}.", hint)

    def _holds(self, at: Syntax, holder: Node, tokens: str) -> tuple[str, ...]:
        """The types of what something can gain and lose."""
        if holder.type in (PLAYER, STATION):
            return (POSSESSION, tokens) if holder.type == PLAYER else (tokens,)
        if holder.type not in (NUMBER, TOKENS) and not item_type(holder.type):
            raise mistake(at, f"{quoted(holder.words)} is {a(holder.type)}, and cannot gain or lose anything.")
        self._settable(at, holder)
        return (item_type(holder.type) or (tokens if holder.type == TOKENS else NUMBER),)


def _constant(value: Any) -> Node:
    return Node(asking.constant, (value,), FLAG)
