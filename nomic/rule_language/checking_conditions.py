"""Check the conditions of a rule, and the groups that they pick out."""

import re
from collections.abc import Callable, Sequence

from lark import Token

from nomic.plugin import (
    Cost,
    did_you_mean,
    fold_space,
    listed,
    quoted,
)
from nomic.rule_language import asking
from nomic.rule_language.checking_events import happened
from nomic.rule_language.checking_values import (
    ME,
    Values,
    bare_name,
    flag,
    name_in,
    outside,
    token_in,
    trees_in,
)
from nomic.rule_language.names import THE_GAME
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Node
from nomic.rule_language.types import (
    AMOUNT,
    COUNTABLE,
    FLAG,
    LINE,
    NOTHING,
    NUMBER,
    PLAYER,
    POSSESSION,
    QUADRANT,
    STATION,
    TEAM,
    TEXT,
    TOKENS,
    ZONE,
    a,
    item_type,
)

_ORDERS = ("more than", "less than", "at least", "at most")


class Conditions(Values):
    # Groups

    def _is_type(self, name: str) -> bool:
        return name in COUNTABLE and not self.names.is_given(name)

    def crowd(self, tree: Syntax, *more: Syntax, also: Sequence[Syntax] = ()) -> Node:
        """A group that acts, or is acted on. Of Players it has only the Active ones, and never the Drone."""
        things = self.group(tree, *more, also=also)
        if things.type != "Players" or "Drone" in self.sort_of(tree)[1]:
            return things
        with self.names.holding(PLAYER) as player:
            return things._replace(parts=(things.parts[0], flag(asking.is_playing, player), *things.parts[1:]))

    def chosen(self, condition: Syntax) -> tuple[Node, list[str]] | None:
        """Of `a Player has 10 Gold and they are at Bank`: those of whom it is true, and the names that each has."""
        first, *rest = trees_in(condition) if condition.data == "both" else [condition]
        if first.data != "test" or trees_in(first)[0].data != "one" or self._is_one_thing(trees_in(first)[0]):
            return None
        group = trees_in(trees_in(first)[0])[0]
        return self.crowd(group, first, also=rest), self.sort_of(group)[2]

    def _is_one_thing(self, tree: Syntax) -> bool:
        token = bare_name(tree)
        return bool(token and self.names.proper(token, name_in(token)))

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
                if not type and not adjectives and (noun := next((form for form in forms if self._is_type(form)), "")):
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
                raise mistake(token, f"{quoted(' '.join(said))} is no kind of thing.", hint, "unknown-name")
            del said[start:]
        return (
            type or str(self.names.type_described(adjectives[0])),
            adjectives,
            [*adjectives[:1], *map(name_in, alias)],
        )

    def group(self, tree: Syntax, *more: Syntax, opposite: bool = False, also: Sequence[Syntax] = ()) -> Node:
        """Those of a group that meet the predicates of any `more` clause, or with `opposite` that fail them.

        Each must `also` meet some conditions or provisos.
        """
        type, adjectives, names = self.sort_of(tree)
        if type == TEAM:
            self.check_has_teams(tree)
        other = token_in(tree, "OTHER")
        unlike = other and (self.names.word(ME, type) if type != PLAYER else ME)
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
                    conditions.append(self.related(part, thing, how, outside(place)))
        with self.names.holding(type, *names) as thing:
            for part in trees_in(tree, "whose"):
                noun, predicate = trees_in(part)
                conditions.append(self.predicate(self.noun(thing, noun), predicate))
            conditions += [self.condition(trees_in(part)[0]) for part in trees_in(tree, "where")]
            for part in trees_in(tree, "who"):
                if token_in(part, "WHO") == "who" and type != PLAYER:
                    hint = 'Write "a Player who is at a Terminus and has 2 Gold".'
                    raise mistake(part, f'"who" follows {a(type)} here, and must follow a Player.', hint)
                conditions.append(self._predicates(thing, part))
            for clause in more:
                condition = self._predicates(thing, clause)
                conditions.append(flag(asking.negation, condition) if opposite else condition)
            conditions += [self.provided(each) if each.data == "proviso" else self.condition(each) for each in also]
        return Node(asking.group, (source, *conditions), f"{type}s", self.words(tree))

    # Conditions

    def condition(self, tree: Syntax) -> Node:
        return self._condition(tree)._replace(words=self.words(tree))

    def _condition(self, tree: Syntax) -> Node:
        parts = trees_in(tree)
        if chosen := self.chosen(tree):
            return flag(asking.exists, chosen[0])
        match tree.data:
            case "both" | "either":
                return flag(asking.both if tree.data == "both" else asking.either, *map(self.condition, parts))
            case "negation":
                return flag(asking.negation, self.condition(parts[0]))
            case "test":
                return self._predicates(self.value(parts[0]), tree)
        quantity, verb = token_in(tree, "QUANTITY") or "some", token_in(tree, "VERB") or "is"
        if tree.data == "exists" and (quantity == "every" or not _is_be(verb)):
            raise mistake(tree, 'Write "there is a", or "there is no".')
        clauses = [tree] if tree.data == "quantified" else []
        found = flag(asking.exists, self.group(parts[0], *clauses, opposite=quantity == "every"))
        return _inflected(verb, found if quantity == "some" else flag(asking.negation, found))

    def provided(self, proviso: Syntax) -> Node:
        """The condition after an `if` or an `unless`, as one that must hold."""
        condition = self.condition(trees_in(proviso)[0])
        if token_in(proviso, "UNLESS"):
            return Node(asking.negation, (condition,), FLAG, f"not ({condition.words})")
        return condition

    def _predicates(self, thing: Node, clause: Syntax) -> Node:
        """All that a clause says of one thing: `has 2 Gold and is at Bank`."""
        said = [self.predicate(thing, part) for part in trees_in(clause, *_PREDICATES)]
        joints = {str(each) for each in clause.children if isinstance(each, Token) and each.type == "ALSO"}
        if len(joints) > 1:
            raise mistake(clause, 'It is not clear how "and" and "or" go together here.', "Use brackets.")
        return flag(asking.either if "or" in joints else asking.both, *said) if joints else said[0]

    def _extreme(self, thing: Node, tree: Syntax) -> Node:
        if thing.type not in COUNTABLE:
            raise mistake(tree, f"{quoted(thing.words)} is {a(thing.type)}, and cannot be compared so.")
        which = "most" if str(token_in(tree, "EXTREME")).split()[1] in ("most", "highest") else "fewest"
        rivals = Node(asking.group, (Node(asking.all_of_type, (thing.type,)),), f"{thing.type}s")
        with self.names.holding(thing.type) as each:
            if thing.type == PLAYER:
                rivals = rivals._replace(parts=(*rivals.parts, flag(asking.is_playing, each)))
            return flag(asking.extreme, which, thing, rivals, self._measure(each, trees_in(tree)[0]))

    def _measure(self, thing: Node, noun: Syntax) -> Node:
        """How many of something a thing has."""
        is_stack = thing.type == STATION and self.words(noun) == TOKENS
        value = self.names.own_word(thing, "Stack") if is_stack else self.noun(thing, noun)
        assert value
        if item_type(value.type):
            return Node(asking.count, (value,), NUMBER)
        return self.fitted(noun, self.names.own_word(value, "Total") or value, NUMBER)

    def _comparison(self, thing: Node, tree: Syntax) -> Node:
        noun, other = trees_in(tree)
        how = "more than" if token_in(tree, "MORE") == "more" else "less than"
        return flag(asking.ordered, how, self._measure(thing, noun), self._measure(self.value(other), noun))

    def adjective(self, at: Syntax | Token, thing: Node, name: str) -> Node:
        found = self.names.word(thing, name)
        if not found or found.type != FLAG:
            known = self.names.words_of(thing.type, flags=True)
            hint = did_you_mean(name, known) or (f"It can be {listed(known, 'or', 30)}." if known else "")
            raise mistake(at, f"{quoted(thing.words)} is {a(thing.type)}, and cannot be {name}.", hint)
        return found

    def described(self, thing: Node, tree: Syntax) -> Node | None:
        """The adjective that a value's words are, if they are one: `a Terminus`, `a Wild Station`."""
        if not (token := bare_name(tree)):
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
        if tree.data == "event":
            return happened(self, thing, tree)
        if tree.data == "extreme":
            return _inflected(verb, self._extreme(thing, tree))
        if tree.data == "comparison":
            return _inflected(verb, self._comparison(thing, tree))
        if tree.data == "parity":
            is_even = token_in(tree, "PARITY") == "even"
            return _inflected(verb, flag(asking.is_even, self.fitted(tree, thing, NUMBER), is_even))
        if verb.type == "HOLDS":
            return _inflected(verb, self.fitted(tree, thing, FLAG))
        if verb.type == "PLAYED":
            if thing.work is not asking.me:
                raise mistake(tree, "Only the mover has played anything.", 'Write "I played".')
            phrases = self.names.playable(token_in(tree, "PHRASE") or verb)
            played = flag(asking.played, frozenset(phrase.id for phrase in phrases))
            return flag(asking.negation, played) if "not" in verb.split() else played
        relation, other = token_in(tree, "RELATION"), trees_in(tree)[0]
        if not _is_be(verb):
            return _inflected(verb, self._has(thing, other, relation))
        if relation:
            how = fold_space(relation)
            place = self.value(other, LINE if how == "on" else self._place_for(thing.type))
            return _inflected(verb, self.related(tree, thing, how, place))
        return _inflected(verb, self.described(thing, other) or self._same(thing, other))

    def _place_for(self, type: str) -> str:
        return STATION if type in (PLAYER, LINE) else type

    def _same(self, thing: Node, tree: Syntax) -> Node:
        other = self.value(tree, thing.type)
        if other.type == NOTHING:
            return flag(asking.is_nothing, thing)
        if item_type(other.type) and (tree.data == "one" or (tree.data == "list" and not item_type(thing.type))):
            return self._among(self.fitted(tree, thing, item_type(other.type)), other)
        if other.type == NUMBER and (number := self.coerced(thing, NUMBER)):
            thing = number
        return flag(asking.equal, thing, self.fitted(tree, other, thing.type))

    def related(self, tree: Syntax, thing: Node, how: str, other: Node) -> Node:
        if how in _ORDERS:
            return flag(asking.ordered, how, self.fitted(tree, thing, NUMBER), self.fitted(tree, other, NUMBER))
        if (item := item_type(other.type)) and how != "next to" and (one := self.coerced(thing, item)):
            return self._among(one, other)
        if item == STATION and other.work is asking.group and how == "next to" and self.names.is_current:
            near = Node(asking.neighbours, (self.fitted(tree, thing, STATION),), "Stations")
            return flag(asking.any_member, near, other)
        if other.type == TEAM and thing.type == PLAYER:
            return flag(asking.equal, self.names.word(thing, TEAM), other)
        if item:
            return self.any_of(other, lambda each: self.related(tree, outside(thing), how, each))
        if how == "next to":
            return flag(asking.next_to, self.fitted(tree, thing, STATION), self.fitted(tree, other, STATION))
        if (thing.type, other.type) == (PLAYER, LINE):
            return flag(asking.equal, self.names.word(thing, LINE), other)
        if thing.type == LINE:
            thing, other = self.fitted(tree, other, STATION), thing
        if other.type in (LINE, ZONE, QUADRANT):
            return flag(asking.within, self.fitted(tree, thing, STATION), other)
        return flag(asking.equal, self.fitted(tree, thing, STATION), self.fitted(tree, other, STATION))

    def _among(self, one: Node, things: Node) -> Node:
        if things.work is not asking.group or not self.names.is_current:
            return flag(asking.among, one, things)
        return flag(asking.member, one, things)

    def any_of(self, things: Node, test: Callable[[Node], Node]) -> Node:
        with self.names.holding(item_type(things.type)) as each:
            return flag(asking.exists, Node(asking.group, (things, test(each)), things.type, things.words))

    def _has(self, thing: Node, tree: Syntax, relation: Token | None) -> Node:
        how = fold_space(relation or "at least")
        if how not in _ORDERS:
            raise mistake(relation or tree, 'After "has" this cannot be read.', "Write: I have more than 2 Gold.")
        if thing.type == STATION and tree.data == "quoted":
            return flag(asking.spells, thing, self.value(tree, TEXT))
        if counter := self.counter(thing, tree, may_count=True):
            return flag(asking.ordered, how, *counter)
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
                return self.any_of(thing, lambda each: flag(asking.among, each, outside(what)))
            return flag(asking.among, self.fitted(tree, what, item), thing)
        holding = self.names.own_word(thing, "Tokens") or self.names.own_word(thing, "Stack") or thing
        amount = self.fitted(tree, what, AMOUNT)
        amount = Node(asking.one_more, (amount,), AMOUNT) if how in ("more than", "at most") else amount
        covers = flag(asking.covers, self.fitted(tree, holding, TOKENS), amount)
        return flag(asking.negation, covers) if how in ("less than", "at most") else covers


_PREDICATES = ("predicate", "extreme", "parity", "comparison", "event")


def _is_be(verb: str) -> bool:
    return bool({"is", "are", "am", "was", "were", "be"} & set(verb.split()))


def _inflected(verb: str, condition: Node) -> Node:
    words = set(verb.split())
    if words & {"was", "were", "had", "did", "held", "carried", "lacked"}:
        condition = flag(asking.former, condition)
    if ("not" in words) != bool(words & {"lack", "lacks", "lacked", "no"}):
        condition = flag(asking.negation, condition)
    return condition
