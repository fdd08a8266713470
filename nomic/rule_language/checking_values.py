"""Check the values and conditions of a rule, and give each its type."""

import re
from collections.abc import Callable
from typing import Any

from lark import Token, Tree

from nomic.plugin import Cost, Refusal, did_you_mean, fold_space, limits, listed, quoted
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
    LINE,
    NOTHING,
    NUMBER,
    PLAYER,
    POSSESSION,
    QUADRANT,
    STATION,
    TEXT,
    TOKENS,
    ZONE,
    a,
    item_type,
)

_ME = Node(asking.me, (), PLAYER, "I")
_ORDERS = ("more than", "less than", "at least", "at most")


def token_in(tree: Syntax, type: str) -> Token | None:
    return next((child for child in tree.children if isinstance(child, Token) and child.type == type), None)


def trees_in(tree: Syntax, *names: str) -> list[Syntax]:
    return [child for child in tree.children if isinstance(child, Tree) and (not names or child.data in names)]


def name_in(token: Token) -> str:
    return fold_space(token.strip('"'))


def flag(work: Any, *parts: Any) -> Node:
    return Node(work, parts, FLAG)


class Values:
    """`text` is the rule as it was written."""

    def __init__(self, text: str, names: Names) -> None:
        self.text, self.names = text, names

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
        return self._value(tree, wanted)._replace(words=self.words(tree))

    def _value(self, tree: Syntax, wanted: str) -> Node:
        parts: list[Any] = tree.children
        match tree.data:
            case "me":
                return _ME
            case "it":
                return self._it(tree)
            case "mine" | "its":
                return self.noun(_ME if tree.data == "mine" else self._it(tree), parts[0])
            case "owned":
                return self.noun(self.value(parts[0]), parts[1])
            case "noun_of":
                return self.noun(self.value(parts[1]), parts[0])
            case "named":
                return self._named(parts[0], wanted)
            case "one":
                token = _bare_name(tree)
                return (token and self.names.proper(token, name_in(token), wanted)) or self.group(parts[0])
            case "quoted":
                proper = None if wanted == TEXT else self.names.proper(parts[0], name_in(parts[0]), wanted)
                if not proper and wanted != TEXT:
                    raise self.names.unknown(parts[0], name_in(parts[0]))
                return proper or Node(asking.constant, (name_in(parts[0]),), TEXT)
            case "player":
                if parts[0] != PLAYER:
                    raise mistake(tree, "Only a Player is named so.", f"Write {parts[1]}, or Player {parts[1]}.")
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
        if names.word(THE_GAME, name):
            return self.noun(THE_GAME, noun)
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
            raise mistake(token, f"{quoted(owner.words)} is {a(owner.type)}, and has no {name}.", hint)
        return Node(asking.former, (found,), found.type, found.words) if token_in(noun, "FORMER") else found

    def _list(self, parts: list[Syntax], wanted: str) -> Node:
        first = self.value(parts[0], wanted)
        first = self.fitted(parts[0], first, *COUNTABLE, DAY, NUMBER)
        return Node(asking.listing, (first, *(self.of_type(part, first.type) for part in parts[1:])), f"{first.type}s")

    def _arithmetic(self, left: Syntax, token: Token, right: Syntax) -> Node:
        sign = fold_space(token)
        if sign in ("plus", "minus"):
            one = self.of_type(left, NUMBER, TOKENS)
            return Node(asking.arithmetic, (sign, one, self.of_type(right, one.type)), one.type)
        one = self.of_type(left, NUMBER, TOKENS, AMOUNT)
        other = self.of_type(right, *((NUMBER, TOKENS, AMOUNT) if (sign, one.type) == ("times", NUMBER) else (NUMBER,)))
        one, other = (one, other) if other.type == NUMBER else (other, one)
        return Node(asking.arithmetic, (sign, one, other), one.type)

    # Groups

    def sort_of(self, tree: Syntax) -> tuple[str, list[str], list[str]]:
        """Of a group such as `Wild Stations`: its type, its adjectives, and the names that one of it goes by."""
        token, *alias = (child for child in tree.children if isinstance(child, Token) and child.type == "NAME")
        for each in alias:
            self.names.check_new(each, name_in(each))
        said, type, adjectives = name_in(token).split(), "", list[str]()
        while said:
            for start in range(len(said)):
                name = " ".join(said[start:])
                forms = [name, name.removesuffix("s"), name.replace("Termini", "Terminus")]
                if not type and not adjectives and (noun := next((form for form in forms if form in COUNTABLE), "")):
                    type = noun
                    break
                if adjective := next((form for form in forms if self.names.type_described(form)), ""):
                    adjectives.append(adjective)
                    break
            else:
                known = [*COUNTABLE, *(name for each in COUNTABLE for name in self.names.words_of(each, flags=True))]
                hint = (
                    did_you_mean(said[-1], [*known, *self.names.possessions]) or f"The types are {listed(COUNTABLE)}."
                )
                raise mistake(token, f"{quoted(' '.join(said))} is no kind of thing.", hint)
            del said[start:]
        return (
            type or str(self.names.type_described(adjectives[0])),
            adjectives,
            [*adjectives[:1], *map(name_in, alias)],
        )

    def group(self, tree: Syntax, *more: Syntax, opposite: bool = False) -> Node:
        """Those of a group that meet any `more` predicate, or with `opposite` that fail it."""
        type, adjectives, names = self.sort_of(tree)
        other = token_in(tree, "OTHER")
        unlike = other and (self.names.word(_ME, type) if type != PLAYER else _ME)
        if other and not unlike:
            raise mistake(other, f'"other" means other than mine, and I have no one {type}.')
        source = Node(asking.all_of_type, (type,))
        with self.names.holding(type, *names) as thing:
            conditions = [self.adjective(tree, thing, adjective) for adjective in adjectives]
            for condition in conditions:
                if condition.work is asking.remembered and condition.parts[0].holder == type:
                    source = Node(asking.flagged, condition.parts[:1])
            if unlike:
                conditions.append(flag(asking.negation, flag(asking.equal, thing, unlike)))
        for part in trees_in(tree, "among"):
            # What the things are in is named outside the group: `each Station next to the Station`.
            place = self.value(part.children[1], self._place_for(type))  # type: ignore[arg-type]
            how = fold_space(str(part.children[0]))
            if place.type == f"{type}s" and how != "next to":
                source = place
            else:
                with self.names.holding(type):
                    conditions.append(self._related(part, thing, how, _outside(place)))
        with self.names.holding(type, *names) as thing:
            for part in trees_in(tree, "whose"):
                noun, predicate = trees_in(part)
                conditions.append(self.predicate(self.noun(thing, noun), predicate))
            conditions += [self.condition(trees_in(part)[0]) for part in trees_in(tree, "where")]
            for predicate in more:
                condition = self.predicate(thing, predicate)
                conditions.append(flag(asking.negation, condition) if opposite else condition)
        return Node(asking.group, (source, *conditions), f"{type}s", self.words(tree))

    # Conditions

    def condition(self, tree: Syntax) -> Node:
        return self._condition(tree)._replace(words=self.words(tree))

    def _condition(self, tree: Syntax) -> Node:
        parts = trees_in(tree)
        match tree.data:
            case "both" | "either":
                return flag(asking.both if tree.data == "both" else asking.either, *map(self.condition, parts))
            case "negation":
                return flag(asking.negation, self.condition(parts[0]))
            case "test":
                return self.predicate(self.value(parts[0]), parts[1])
        quantity, verb = token_in(tree, "QUANTITY") or "some", token_in(tree, "VERB") or "is"
        if tree.data == "exists" and (quantity == "every" or not _is_be(verb)):
            raise mistake(tree, 'Write "there is a", or "there is no".')
        found = flag(asking.exists, self.group(*parts, opposite=quantity == "every"))
        return _inflected(verb, found if quantity == "some" else flag(asking.negation, found))

    def adjective(self, at: Syntax | Token, thing: Node, name: str) -> Node:
        found = self.names.word(thing, name)
        if not found or found.type != FLAG:
            known = self.names.words_of(thing.type, flags=True)
            hint = did_you_mean(name, known) or (f"It can be {listed(known, 'or', 30)}." if known else "")
            raise mistake(at, f"{quoted(thing.words)} is {a(thing.type)}, and cannot be {name}.", hint)
        return found

    def described(self, thing: Node, tree: Syntax) -> Node | None:
        """The adjective that a value's words are, if they are one: `a Terminus`, `a Wild Station`."""
        if not (token := _bare_name(tree)):
            return None
        name = name_in(token)
        if re.match(r"(?:the|that)\b", self.words(tree)) and self.names.in_hand(name):
            return None
        for form in (name, *(name.removesuffix(f" {type}") for type in COUNTABLE), name.removesuffix(" Move")):
            if (found := self.names.word(thing, form)) and found.type == FLAG:
                return found
        if tree.data == "one":
            return None
        if self.names.in_hand(name) or self.names.word(THE_GAME, name) or self.names.proper(token, name):
            return None
        if thing.type != NUMBER and did_you_mean(name, self.names.words_of(thing.type, flags=True)):
            return self.adjective(token, thing, name)
        return None

    def predicate(self, thing: Node, tree: Syntax) -> Node:
        verb = tree.children[0]
        assert isinstance(verb, Token)
        if verb.type == "HOLDS":
            return _inflected(verb, self.fitted(tree, thing, FLAG))
        if verb.type == "PLAYED":
            if thing.work is not asking.me:
                raise mistake(tree, "Only the mover has played anything.", 'Write "I played".')
            phrases = self.names.actions(token_in(tree, "PHRASE") or verb)
            played = flag(asking.played, frozenset(phrase.id for phrase in phrases))
            return flag(asking.negation, played) if "not" in verb.split() else played
        relation, other = token_in(tree, "RELATION"), trees_in(tree)[0]
        if not _is_be(verb):
            return _inflected(verb, self._has(thing, other, relation))
        if relation:
            how = fold_space(relation)
            place = self.value(other, LINE if how == "on" else self._place_for(thing.type))
            return _inflected(verb, self._related(tree, thing, how, place))
        return _inflected(verb, self.described(thing, other) or self._same(thing, other))

    def _place_for(self, type: str) -> str:
        return STATION if type in (PLAYER, LINE) else type

    def _same(self, thing: Node, tree: Syntax) -> Node:
        other = self.value(tree, thing.type)
        if other.type == NOTHING:
            return flag(asking.is_nothing, thing)
        if tree.data == "one" and item_type(other.type):
            return flag(asking.among, self.fitted(tree, thing, item_type(other.type)), other)
        if other.type == NUMBER and (number := self.coerced(thing, NUMBER)):
            thing = number
        return flag(asking.equal, thing, self.fitted(tree, other, thing.type))

    def _related(self, tree: Syntax, thing: Node, how: str, other: Node) -> Node:
        if how in _ORDERS:
            return flag(asking.ordered, how, self.fitted(tree, thing, NUMBER), self.fitted(tree, other, NUMBER))
        if (item := item_type(other.type)) and how != "next to" and (one := self.coerced(thing, item)):
            return flag(asking.among, one, other)
        if item:
            return self._any_of(other, lambda each: self._related(tree, _outside(thing), how, each))
        if how == "next to":
            return flag(asking.next_to, self.fitted(tree, thing, STATION), self.fitted(tree, other, STATION))
        if (thing.type, other.type) == (PLAYER, LINE):
            return flag(asking.equal, self.names.word(thing, LINE), other)
        if thing.type == LINE:
            thing, other = self.fitted(tree, other, STATION), thing
        if other.type in (LINE, ZONE, QUADRANT):
            return flag(asking.within, self.fitted(tree, thing, STATION), other)
        return flag(asking.equal, self.fitted(tree, thing, STATION), self.fitted(tree, other, STATION))

    def _any_of(self, things: Node, test: Callable[[Node], Node]) -> Node:
        with self.names.holding(item_type(things.type)) as each:
            return flag(asking.exists, Node(asking.group, (things, test(each)), things.type, things.words))

    def _has(self, thing: Node, tree: Syntax, relation: Token | None) -> Node:
        how = fold_space(relation or "at least")
        if how not in _ORDERS:
            raise mistake(relation or tree, 'After "has" this cannot be read.', "Write: I have more than 2 Gold.")
        if thing.type == STATION and tree.data == "quoted":
            return flag(asking.spells, thing, self.value(tree, TEXT))
        if self.words(tree) in ("Tokens", "a Token"):
            what = Node(asking.constant, (Cost(any=1),), AMOUNT)
        else:
            what = self.value(tree, item_type(thing.type) or POSSESSION)
        if thing.type == PLAYER and POSSESSION in (what.type, item_type(what.type)):
            thing = self.names.word(thing, "Possessions") or thing
        if item := item_type(thing.type):
            if relation:
                raise mistake(relation, "Only Tokens are counted so.", 'Compare "the number of" a group.')
            if what.type == thing.type:
                return self._any_of(thing, lambda each: flag(asking.among, each, _outside(what)))
            return flag(asking.among, self.fitted(tree, what, item), thing)
        holding = self.names.own_word(thing, "Tokens") or self.names.own_word(thing, "Stack") or thing
        amount = self.fitted(tree, what, AMOUNT)
        amount = Node(asking.one_more, (amount,), AMOUNT) if how in ("more than", "at most") else amount
        covers = flag(asking.covers, self.fitted(tree, holding, TOKENS), amount)
        return flag(asking.negation, covers) if how in ("less than", "at most") else covers


def _outside(node: Node) -> Node:
    return Node(asking.outside, (node,), node.type, node.words)


def _bare_name(tree: Syntax) -> Token | None:
    """The name, if a value is no more than a name and its article."""
    if tree.data in ("named", "one") and len((inner := trees_in(tree)[0]).children) == 1:
        return token_in(inner, "NAME")
    return None


def _is_be(verb: str) -> bool:
    return bool({"is", "are", "am", "was", "were", "be"} & set(verb.split()))


def _inflected(verb: str, condition: Node) -> Node:
    words = set(verb.split())
    if words & {"was", "were", "had", "did", "held", "carried", "lacked"}:
        condition = flag(asking.former, condition)
    if ("not" in words) != bool(words & {"lack", "lacks", "lacked", "no"}):
        condition = flag(asking.negation, condition)
    return condition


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
