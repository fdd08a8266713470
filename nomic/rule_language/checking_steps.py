"""Check a rule's steps: that each can be done to that thing, at that moment."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from lark import Token

from nomic.plugin import limits, quoted
from nomic.rule_language import asking, doing, pointless
from nomic.rule_language.checking_conditions import Conditions
from nomic.rule_language.checking_values import ME, flag, name_in, token_in, trees_in, whole_number
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Node, nodes_in
from nomic.rule_language.types import AMOUNT, FLAG, NUMBER, PLAYER, POSSESSION, STATION, TEAM, TOKENS, a, item_type
from nomic.rule_language.vocabulary import word_called

# At these moments the referee is only asking whether something may be done.
_ASKING = ("before move", "before pass", "before action", "spending")
_BEFORE_THE_MOVE = ("pre", "turn starts")
_OF_THE_WHOLE_TURN = ("turn starts", "turn ends", "standing")
_EFFECTS = (doing.becomes, doing.gains, doing.loses, doing.gives, doing.goes, doing.swaps, doing.pays)


class Steps:
    """`moment` is a trigger's, or an Action's phase. If `is_of_one`, a group that acts means whoever is playing."""

    def __init__(self, values: Conditions, moment: str, is_of_one: bool = False) -> None:
        self.values, self.names, self.moment, self.is_of_one = values, values.names, moment, is_of_one
        self.has_rolled = self.names.has_roll = False

    def step(self, tree: Syntax) -> Node:
        values, parts = self.values, trees_in(tree)
        match tree.data:
            case "more" | "block":
                return _block(*map(self.step, parts))
            case "steps":
                return self._steps(parts)
            case "together":
                return self._together(parts)
            case "need":
                self._check_before_the_roll(tree, "Nothing can be needed")
                return Node(doing.need, (values.condition(parts[0]),))
            case "branch":
                otherwise = self.step(parts[2]) if len(parts) > 2 else _block()
                return self.conditional(tree, lambda: self.step(parts[1]), otherwise)
            case "loop":
                things, (type, _, names) = values.group(parts[0]), values.sort_of(parts[0])
                with self.names.holding(type, *names):
                    return Node(doing.loop, (things, self.step(parts[1])))
            case "say":
                return Node(doing.say, (name_in(tree.children[0]),))  # type: ignore[arg-type]
        return self._roll(tree)

    def conditional(self, tree: Syntax, body: Callable[[], Node], otherwise: Node) -> Node:
        """`tree` holds a condition. After `if a Player has...`, a body that speaks of them is done for each."""
        values, condition = self.values, trees_in(tree)[0]
        if token_in(tree, "UNLESS"):
            return Node(doing.branch, (values.provided(tree), body(), otherwise))
        if not (chosen := values.chosen(condition)):
            return Node(doing.branch, (values.condition(condition), body(), otherwise))
        things, names = chosen
        with self.names.holding(item_type(things.type), *names) as thing:
            self.names.used.discard(thing.parts[0])
            each = Node(doing.loop, (things, body()))
            if thing.parts[0] not in self.names.used:
                each = None  # type: ignore[assignment]
        if each and not otherwise.parts:
            return each
        return Node(doing.branch, (flag(asking.exists, things), each or body(), otherwise))

    def _steps(self, parts: list[Syntax]) -> Node:
        if parts[-1].data != "proviso":
            return _block(*map(self.step, parts))
        *steps, proviso = parts
        first, *others = trees_in(steps[0])
        is_one_clause = len(steps) == 1 and all(other.data not in _STEPS for other in others)
        if is_one_clause and first.data == "effect" and trees_in(first)[0].data in ("one", "each"):
            # In `a Player wins if they have 10 Gold`, the condition says which Players.
            return _block(self._together([first, *others], proviso))
        return _block(self.conditional(proviso, lambda: _block(*map(self.step, steps)), _block()))

    def _together(self, parts: list[Syntax], proviso: Syntax | None = None) -> Node:
        """A deed with no subject has that of the effect before it."""
        steps, at = [], 0
        while at < len(parts):
            end = next((index for index in range(at + 1, len(parts)) if parts[index].data in _STEPS), len(parts))
            if parts[at].data == "effect":
                party, deed = trees_in(parts[at])
                steps += self._effects(party, [deed, *parts[at + 1 : end]], proviso)
            elif parts[at].data == "roll":
                steps += [self.step(parts[at]), *self._deeds(parts[at], ME, parts[at + 1 : end])]
            elif end > at + 1:
                raise mistake(parts[at + 1], "It is not clear who does this.", 'Put "I" or "the Player" before it.')
            else:
                steps.append(self.step(parts[at]))
            at = end
        return self._at_once(parts[0], steps)

    def _at_once(self, at: Syntax, steps: list[Node]) -> Node:
        if len(steps) < 2 or any(node.work is doing.roll for step in steps for node in nodes_in(step)):
            return _block(*steps)
        if self.names.is_current:
            return Node(doing.together, tuple(steps))
        if any(step.work in _EFFECTS and pointless.reads_the_position(step) for step in steps[1:]):
            self.names.needs_edition_3(at, 'effects joined by "and" are made one after another')
        return _block(*steps)

    # Who

    def _effects(self, party: Syntax, deeds: Sequence[Syntax], proviso: Syntax | None) -> list[Node]:
        if deeds[0].data == "decides":
            if self.values.words(party).lower() != "the referee" or deeds[1:]:
                raise mistake(party, "Only the Referee decides.")
            self._check_before_the_roll(party, "Nothing can be left to the Referee")
            return [Node(doing.decides)]
        if party.data not in ("one", "each"):
            return self._for_each(party, lambda subject: self._deeds(party, subject, deeds))
        group = trees_in(party)[0]
        is_plain = len(group.children) == 1 and self.values.words(group) == PLAYER
        is_general = self.moment == "standing" or (self.moment in _OF_THE_WHOLE_TURN and (proviso or not is_plain))
        is_player = self.values.sort_of(group)[0] == PLAYER
        if is_player and (self.is_of_one or (party.data == "one" and not is_general)):
            if token_in(group, "OTHER"):
                raise mistake(party, "It is not clear which other Player.", 'Write "each other Player", or use a slot.')
            is_me = flag(asking.member, ME, self.values.group(group, also=[proviso] if proviso else []))
            with self.names.mover_as_the_player():
                return [Node(doing.branch, (is_me, self._at_once(party, self._deeds(party, ME, deeds)), _block()))]
        if party.data == "one" and not is_general:
            raise mistake(party, "It is not clear which one.", 'Write "each", or name it.')
        return self._for_each(party, lambda subject: self._deeds(party, subject, deeds), proviso, is_subject=True)

    def _for_each(
        self, party: Syntax, make: Callable[[Node], list[Node]], proviso: Syntax | None = None, is_subject: bool = False
    ) -> list[Node]:
        """The steps for one thing, or a loop of them for a group or a Team."""
        if party.data in ("one", "each"):
            if token_in(party, "QUANTITY") not in (None, "every") or (party.data == "one" and not is_subject):
                raise mistake(party, "It is not clear which.", 'Write "each", or use a slot such as <Player>.')
            group = trees_in(party)[0]
            things = self.values.crowd(group, also=[proviso] if proviso else [])
            type, _, names = self.values.sort_of(group)
            # In `I give their Gold to each other Player`, the words before the group do not speak of it.
            with self.names.holding(type, *names, is_named=is_subject) as thing:
                return [Node(doing.loop, (things, self._at_once(party, make(thing))))]
        subject = self._subject(party)
        if subject.type != TEAM:
            return make(subject)
        with self.names.holding(PLAYER, is_named=False) as thing:
            return [Node(doing.loop, (Node(asking.members, (subject,), "Players"), _block(*make(thing))))]

    def _subject(self, tree: Syntax) -> Node:
        """`my Tokens gain` is `I gain`, and likewise for Possessions and a Stack."""
        node = self.values.value(tree)
        if node.work is asking.word and node.parts[0] in ("Tokens", "Possessions", "Stack"):
            owner: Node = node.parts[1]
            return owner
        return node

    # What

    def _deeds(self, party: Syntax, subject: Node, deeds: Sequence[Syntax]) -> list[Node]:
        steps = []
        for deed in deeds:
            for step in self._deed(party, subject, deed):
                self._check_allowed(deed, step)
                steps.append(step)
        return steps

    def _check_allowed(self, deed: Syntax, step: Node) -> None:
        for effect in nodes_in(step):
            if effect.work in doing.EFFECTS:
                pointless.check_effect(self.names, deed, effect)
                changed = [part for part in (*effect.parts[:1], *effect.parts[2:]) if isinstance(part, Node)]
                only_remembers = bool(changed) and all(part.work is asking.remembered for part in changed)
                if self.moment in _ASKING and (effect.work is doing.pays or not only_remembers):
                    hint = 'Here a rule may need things, and remember them. Do this "after" instead.'
                    raise mistake(deed, "This cannot be done while the referee is only asking what is allowed.", hint)

    def _deed(self, at: Syntax, subject: Node, tree: Syntax) -> list[Node]:
        values, parts = self.values, trees_in(tree)
        match tree.data:
            case "becomes":
                return [self._becomes(at, subject, tree)]
            case "switches":
                target = self._settable(at, values.fitted(at, subject, FLAG))
                return [Node(doing.becomes, (target, _constant(str(token_in(tree, "SWITCH")).startswith("begin"))))]
            case "gains":
                return [Node(doing.gains, self._holding(at, subject, parts[0], TOKENS))]
            case "loses":
                return [Node(doing.loses, self._holding(at, subject, parts[0], AMOUNT))]
            case "gives":
                return self._for_each(parts[1], lambda other: [self._gives(at, subject, parts[0], other)])
            case "steals":
                return self._for_each(parts[1], lambda other: [self._gives(parts[1], other, parts[0], subject)])
            case "pays":
                return self._pays(at, subject, tree)
            case "roll":
                return [self._roll(tree)]
        player = values.fitted(at, subject, PLAYER)
        match tree.data:
            case "goes":
                return [Node(doing.goes, (player, values.of_type(parts[0], STATION)))]
            case "swaps":
                return self._for_each(
                    parts[0], lambda other: [Node(doing.swaps, (player, values.fitted(parts[0], other, PLAYER)))]
                )
            case "misses":
                turns = re.search("[0-9]+", str(tree.children[0]))
                number = _number(tree, turns[0] if turns else "1", limits.MISSED_TURNS)
                return [Node(doing.misses, (player, number))]
            case "wins":
                return [Node(doing.wins, (player, self.names.is_current or self.moment == "standing"))]
        if subject.work is not asking.me:
            raise mistake(at, "Only the mover can do this.", 'Another Player "goes to" a Station, or "misses a Turn".')
        if tree.data == "again":
            if self.moment == "shunted":
                raise mistake(tree, "Only whoever is playing can take another Turn, and not the one whom they Shunt.")
            return [Node(doing.goes_again)]
        if self.moment not in _BEFORE_THE_MOVE or self.has_rolled:
            message = "A Move can be granted only by a Pre-Move Action, or when a Turn starts, and not by a roll."
            raise mistake(tree, message, 'To put a Piece somewhere at once, write "I go to".')
        return [Node(doing.must_move, (values.of_type(parts[0], "Stations"), tree.data == "may_move"))]

    def _holding(self, at: Syntax, holder: Node, what: Syntax, tokens: str) -> tuple[Node, Node]:
        """Whose store changes, and by how much. `I gain 2 Points` is `my Points gain 2`."""
        if counter := self.values.counter(holder, what):
            return self._settable(what, counter[0]), counter[1]
        return holder, self.values.of_type(what, *self._holds(at, holder, tokens))

    def _gives(self, at: Syntax, giver: Node, what: Syntax, gainer: Node) -> Node:
        store, amount = self._holding(at, giver, what, AMOUNT)
        if store is not giver:
            gainer = self._holding(what, gainer, what, AMOUNT)[0]
        if amount.type not in self._holds(what, gainer, AMOUNT):
            raise mistake(what, f"{quoted(gainer.words)} cannot be given {quoted(amount.words)}.")
        return Node(doing.gives, (store, amount, gainer))

    def _pays(self, at: Syntax, payer: Node, tree: Syntax) -> list[Node]:
        """The mover must be able to pay. Anyone else pays what they have, and so does the mover after a roll."""
        what, *payee = trees_in(tree)
        must = payer.work is asking.me and not self.has_rolled
        if not payee and must:
            return [Node(doing.pays, (self.values.of_type(what, AMOUNT),))]
        if not payee:
            return [Node(doing.loses, self._holding(at, payer, what, AMOUNT))]

        def paid(other: Node) -> list[Node]:
            gift = self._gives(at, payer, what, other)
            if not must or gift.parts[1].type != AMOUNT:
                return [gift]
            has = flag(asking.covers, self.names.word(payer, TOKENS), gift.parts[1])
            return [_block(Node(doing.need, (has._replace(words=f"me to have {self.values.words(what)}"),)), gift)]

        return self._for_each(payee[0], paid)

    def _becomes(self, at: Syntax, subject: Node, tree: Syntax) -> Node:
        value, negated = trees_in(tree)[0], token_in(tree, "NOT")
        if adjective := self.values.described(subject, value):
            return Node(doing.becomes, (self._settable(value, adjective), _constant(not negated)))
        if negated:
            self.values.value(value)
            raise mistake(negated, '"not" goes only with an adjective, such as Wild.')
        if subject.type == PLAYER and subject.work is not asking.remembered:
            # A name that means nothing yet is the likelier fault.
            self.values.value(value)
        return Node(doing.becomes, (self._settable(at, subject), self.values.of_type(value, subject.type)))

    def _settable(self, at: Syntax, target: Node) -> Node:
        if target.work is asking.remembered:
            return target
        if target.work is asking.word and word_called(target.parts[1].type, target.parts[0]).set:
            return target
        hint = "A rule can set LV, Charge, Points, Wild, Blocked, Open, Closed and whatever is remembered."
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

    # Dice

    def _roll(self, tree: Syntax) -> Node:
        if self.moment in _ASKING:
            raise mistake(
                tree, "No die is rolled while the referee is only asking what is allowed.", 'Do this "after".'
            )
        found = re.fullmatch(r"\w+\s+(\w+)\s+\w+(?:\s+of\s+([0-9]+))?", str(tree.children[0]))
        assert found
        dice = 1 if found[1] == "a" else _number(tree, found[1], limits.DICE)
        self.has_rolled = self.names.has_roll = True
        return Node(doing.roll, (dice, _number(tree, found[2] or "6", limits.DIE_SIDES, least=2)))

    def _check_before_the_roll(self, tree: Syntax, what: str) -> None:
        if self.has_rolled:
            hint = "Put this before the roll. The roll is made as the Turn ends, when the Play is already legal."
            raise mistake(tree, f"{what} after a roll.", hint)


_STEPS = ("need", "branch", "loop", "block", "effect", "say", "roll")


def _block(*steps: Node) -> Node:
    return steps[0] if len(steps) == 1 and steps[0].work is doing.block else Node(doing.block, steps)


def _constant(value: Any) -> Node:
    return Node(asking.constant, (value,), FLAG)


def _number(at: Syntax, figures: str, most: int, least: int = 1) -> int:
    first = at.children[0]
    assert isinstance(first, Token)
    if (number := whole_number(first.update(value=figures), most)) < least:
        raise mistake(at, f"This number must be at least {least}.")
    return number
