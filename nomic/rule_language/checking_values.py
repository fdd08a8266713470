"""Check the values of a rule, and give each its type."""

import re
from abc import ABC, abstractmethod
from typing import Any

from lark import Token, Tree

from nomic.plugin import (
    Cost,
    Refusal,
    Tokens,
    did_you_mean,
    fold_space,
    hookspecs,
    limits,
    listed,
    name_key,
    quoted,
    token_kind,
)
from nomic.rule_language import asking
from nomic.rule_language.names import THE_GAME, Names
from nomic.rule_language.parsing import Syntax, mistake, span_of
from nomic.rule_language.rule import Node
from nomic.rule_language.types import (
    AMOUNT,
    COLOUR,
    COUNTABLE,
    DAY,
    FLAG,
    NOTHING,
    NUMBER,
    PLAYER,
    QUADRANT,
    STATION,
    TEAM,
    TEXT,
    TOKENS,
    ZONE,
    a,
    item_type,
)

ME = Node(asking.me, (), PLAYER, "I")


def token_in(tree: Syntax, type: str) -> Token | None:
    return next((child for child in tree.children if isinstance(child, Token) and child.type == type), None)


def trees_in(tree: Syntax, *names: str) -> list[Syntax]:
    return [child for child in tree.children if isinstance(child, Tree) and (not names or child.data in names)]


def name_in(token: Token) -> str:
    return fold_space(token.strip('"'))


def flag(work: Any, *parts: Any) -> Node:
    return Node(work, parts, FLAG)


class Values(ABC):
    """`text` is the rule as it was written."""

    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names = text, names
        # The event that sets off the trigger in hand, which has therefore happened.
        self.the_event: Syntax | None = None
        self.sentence: Syntax = Tree("statement", [])

    def words(self, tree: Syntax) -> str:
        return fold_space(self.text[slice(*span_of(tree))])

    # Types

    def coerced(self, node: Node, type: str) -> Node | None:
        """A Player stands for eir Station, a Zone for its number, a Colour for one Token, and a thing for a list."""
        if node.type == type:
            return node
        if node.type == NOTHING:
            return node._replace(type=type)
        if type == STATION and node.type == PLAYER:
            return self.names.word(node, STATION)
        if type == NUMBER and node.type in (ZONE, QUADRANT):
            return Node(asking.as_number, (node,), NUMBER, node.words)
        if type == TOKENS and node.type == COLOUR:
            return Node(asking.as_tokens, (node,), TOKENS, node.words)
        if type == AMOUNT and (tokens := self.coerced(node, TOKENS)):
            return Node(asking.as_amount, (tokens,), AMOUNT, node.words)
        if item_type(type) and (item := self.coerced(node, item_type(type))):
            return Node(asking.listing, (item,), type, node.words)
        return None

    def fitted(self, tree: Syntax, node: Node, *types: str) -> Node:
        if node.type in types:
            return node
        if found := next(filter(None, (self.coerced(node, type) for type in types)), None):
            return found
        wanted = listed(dict.fromkeys(a(TOKENS if type == AMOUNT else type) for type in types), "or")
        hints = {AMOUNT: 'Name the colour: "1 Red".', NUMBER: f"Name the colour: {node.words} times 1 Red."}
        hint = hints.get(node.type, "") if {TOKENS, AMOUNT} & {*types} else ""
        raise mistake(tree, f"This should be {wanted}, and {quoted(node.words)} is {a(node.type)}.", hint)

    def of_type(self, tree: Syntax, *types: str) -> Node:
        return self.fitted(tree, self.value(tree, types[0]), *types)

    # Values

    def value(self, tree: Syntax, wanted: str = "") -> Node:
        """`wanted` is the type that would fit best, should a name mean several things."""
        node = self._value(tree, wanted)
        return node if node is ME else node._replace(words=self.words(tree))

    def _value(self, tree: Syntax, wanted: str) -> Node:
        parts: list[Any] = tree.children
        match tree.data:
            case "me":
                return ME
            case "it":
                return self._it(tree)
            case "they":
                return self._they(tree)
            case "theirs":
                return self.noun(self._they(tree), parts[0])
            case "per" | "so_many" | "share":
                return self._reckoned(tree)
            case "mine" | "its":
                return self.noun(ME if tree.data == "mine" else self._it(tree), parts[0])
            case "owned":
                return self.noun(self.value(parts[0]), parts[1])
            case "noun_of":
                return self.noun(self.value(parts[1]), parts[0])
            case "named":
                return self._named(parts[0], wanted)
            case "one":
                token = bare_name(tree)
                return (token and self.names.proper(token, name_in(token), wanted)) or self.group(parts[0])
            case "quoted":
                proper = None if wanted == TEXT else self.names.proper(parts[0], name_in(parts[0]), wanted)
                if not proper and wanted != TEXT:
                    raise self.names.unknown(parts[0], name_in(parts[0]))
                return proper or Node(asking.constant, (name_in(parts[0]),), TEXT)
            case "player":
                if parts[0] != PLAYER:
                    raise mistake(tree, "Only a Player is named so.", f"Write {parts[1]}, or Player {parts[1]}.")
                self._check_is_playing(parts[1])
                return Node(asking.player, (name_in(parts[1]),), PLAYER)
            case "number":
                return Node(asking.constant, (whole_number(parts[0], limits.NUMBER),), NUMBER)
            case "tokens":
                return _amount(parts[0])
            case "nothing":
                return Node(asking.constant, (None,), NOTHING)
            case "list":
                return self._list(parts, wanted)
            case "count":
                return Node(asking.count, (self.group(parts[0]),), NUMBER)
            case "distance":
                return Node(asking.distance, tuple(self.of_type(part, STATION) for part in parts), NUMBER)
        return self._arithmetic(*parts)

    def _it(self, tree: Syntax) -> Node:
        if not (thing := self.names.in_hand(None)):
            raise mistake(tree, "There is nothing in hand for this to stand for.", 'The mover is "I", "me" and "my".')
        return thing

    def _they(self, at: Syntax) -> Node:
        """With no Player in hand it is whoever is playing, unless the sentence speaks of somebody else as well."""
        if player := self.names.in_hand(PLAYER):
            return player
        groups = [each for each in self.sentence.find_data("group") if PLAYER in str(token_in(each, "NAME"))]
        groups = [each for each in groups if each.meta.start_pos < span_of(at).start]
        says_me = any(self.sentence.find_pred(lambda part: part.data in ("me", "mine")))
        if any(says_me or token_in(each, "OTHER") for each in groups):
            hint = 'Name them first: "if another Player is at my Station, they lose 1 Red", or use "for each".'
            raise mistake(at, f"It is not clear who {quoted(self.words(at))} is.", hint)
        return ME

    def _check_is_playing(self, token: Token) -> None:
        players, name = self.names.table.players, name_in(token)
        if players and name_key(name) not in map(name_key, players):
            self.names.fault(token, f"No Player is called {quoted(name)}.", did_you_mean(name, players))

    def _reckoned(self, tree: Syntax) -> Node:
        """`1 Gold for each Station`, `Gold equal to the Roll`, and `all my Gold` are each so many times an amount."""
        first, last = tree.children[0], trees_in(tree)[-1]
        if tree.data == "share":
            whole = self.value(last)
            if whole.type == NUMBER and whole.work is asking.word and whole.parts[1].type == TOKENS:
                one = Node(asking.constant, (Tokens.of(token_kind(whole.parts[0])),), TOKENS)
                whole = Node(asking.arithmetic, ("times", one, whole), TOKENS)
            whole = self.fitted(last, whole, TOKENS, NUMBER)
            two = Node(asking.constant, (2,), NUMBER)
            return Node(asking.arithmetic, ("divided by", whole, two), whole.type) if first == "half" else whole
        if isinstance(first, Token):
            each, number = _amount(first), Node(asking.count, (self.crowd(last),), NUMBER)
        else:
            each, number = self.fitted(first, self._named(first, COLOUR), TOKENS), self.of_type(last, NUMBER)
        return Node(asking.arithmetic, ("times", each, number), each.type)

    def counter(self, holder: Node, tree: Syntax, may_count: bool = False) -> tuple[Node, Node] | None:
        """Of `2 Points` or `Points equal to the Roll`: whatever Number of the holder's that is, and so many.

        If it `may_count`, that can be how many things the holder has, as in `3 Possessions`.
        """
        if tree.data in ("tokens", "per"):
            figures, _, name = fold_space(str(tree.children[0])).partition(" ")
        elif tree.data in ("so_many", "one"):
            figures, name = "1", self.words(trees_in(tree)[0])
        else:
            return None
        found = self.names.own_word(holder, name) or self.names.own_word(holder, f"{name}s")
        if found and may_count and tree.data == "tokens" and item_type(found.type):
            found = Node(asking.count, (found,), NUMBER, f"the number of {found.words}")
        if not found or found.type != NUMBER or holder.type == TOKENS:
            return None
        if tree.data == "so_many":
            return found, self.of_type(trees_in(tree)[1], NUMBER)
        number = Node(asking.constant, (min(int(figures[:10]), limits.NUMBER),), NUMBER, self.words(tree))
        if tree.data == "per":
            times = Node(asking.count, (self.crowd(trees_in(tree)[0]),), NUMBER)
            number = Node(asking.arithmetic, ("times", number, times), NUMBER)
        return found, number

    def _named(self, noun: Syntax, wanted: str) -> Node:
        token = token_in(noun, "NAME")
        assert token
        name, names = name_in(token), self.names
        if not names.word(THE_GAME, name) and (former := token_in(noun, "FORMER")):
            raise mistake(
                former, f"{quoted(name)} does not change.", 'Write "my former Station", or use "was" or "had".'
            )
        if thing := names.in_hand(name):
            return thing
        if name == PLAYER:
            return self._they(noun)
        if name == "Shunter" and self.the_event and token_in(self.the_event, "SHUNTED"):
            return Node(asking.mover, (), PLAYER)
        if found := names.word(THE_GAME, name):
            if found.work is asking.word and name == "Roll" and not names.has_roll:
                raise mistake(token, "No die has been rolled here.", 'Put "roll a die" before this.', "no-roll")
            return self.noun(THE_GAME, noun)
        if name == "Drone" and "Drone" in names.table.players:
            return Node(asking.player, (name,), PLAYER)
        if not (proper := names.proper(token, name, wanted)):
            raise names.unknown(token, name)
        return proper

    def noun(self, owner: Node, noun: Syntax) -> Node:
        token = token_in(noun, "NAME")
        assert token
        found = self.names.word(owner, name := name_in(token))
        if not found or (found.type == FLAG and owner is not THE_GAME):
            nouns = self.names.words_of(owner.type, flags=False)
            hint = (
                f'Write "is {name}".'
                if found
                else did_you_mean(name, nouns) or f"It has {listed(nouns, most=30) or 'no parts'}."
            )
            raise mistake(token, f"{quoted(owner.words)} is {a(owner.type)}, and has no {name}.", hint, "unknown-name")
        if found.type == TEAM:
            self.check_has_teams(token)
        return Node(asking.former, (found,), found.type, found.words) if token_in(noun, "FORMER") else found

    def check_has_teams(self, at: Syntax | Token) -> None:
        if not self.names.table.hooks.has(hookspecs.team_of):
            raise mistake(at, "This game has no Teams.")

    def _list(self, parts: list[Syntax], wanted: str) -> Node:
        first = self.value(parts[0], wanted)
        first = self.fitted(parts[0], first, *COUNTABLE, DAY, NUMBER)
        items = (first, *(self.of_type(part, first.type) for part in parts[1:]))
        if self.names.is_current and all(item.work is asking.constant and item.parts[0] is not None for item in items):
            return Node(asking.constant, (tuple(item.parts[0] for item in items),), f"{first.type}s")
        return Node(asking.listing, items, f"{first.type}s")

    def _arithmetic(self, left: Syntax, token: Token, right: Syntax) -> Node:
        sign = fold_space(token)
        if sign in ("plus", "minus"):
            one = self.of_type(left, NUMBER, TOKENS)
            return Node(asking.arithmetic, (sign, one, self.of_type(right, one.type)), one.type)
        one = self.of_type(left, NUMBER, TOKENS, AMOUNT)
        other = self.of_type(right, *((NUMBER, TOKENS, AMOUNT) if (sign, one.type) == ("times", NUMBER) else (NUMBER,)))
        one, other = (one, other) if other.type == NUMBER else (other, one)
        return Node(asking.arithmetic, (sign, one, other), one.type)

    # Groups are values, and rest on conditions, which rest on values.

    @abstractmethod
    def group(self, tree: Syntax) -> Node: ...

    @abstractmethod
    def crowd(self, tree: Syntax) -> Node: ...


def bare_name(tree: Syntax) -> Token | None:
    """The name, if a value is no more than a name and its article."""
    if tree.data in ("named", "one") and len((inner := trees_in(tree)[0]).children) == 1:
        return token_in(inner, "NAME")
    return None


def outside(node: Node) -> Node:
    return Node(asking.outside, (node,), node.type, node.words)


def whole_number(token: Token, most: int) -> int:
    if len(token) > 20 or int(token) > most:
        raise mistake(token, f"This number may be at most {most:,}.")
    return int(token)


def _amount(token: Token) -> Node:
    try:
        cost = Cost.parse(re.sub(r"(?<=[0-9]) Tokens?\b", " Any", fold_space(token)))
    except Refusal as refusal:
        if counter := re.search(r"\b(LV|Charge|Point)", token):
            name = counter[1].replace("Point", "Points")
            raise mistake(
                token, f"{name} is a Number, and no Token.", f'Write "my {name} gains", or "loses".'
            ) from None
        raise refusal.at(span_of(token)) from None
    if max(*cost.tokens.counts, cost.plastic, cost.any) > limits.FIGURE:
        raise mistake(token, f"A rule may name {limits.FIGURE:,} Tokens of a kind.")
    return (
        Node(asking.constant, (cost,), AMOUNT)
        if cost.plastic or cost.any
        else Node(asking.constant, (cost.tokens,), TOKENS)
    )
