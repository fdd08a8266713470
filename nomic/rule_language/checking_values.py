"""Check the values and conditions of a rule, and give each its type."""

import re
from collections.abc import Callable, Sequence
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
    LINE,
    MOVE,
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
from nomic.rule_language.vocabulary import WORDS

ME = Node(asking.me, (), PLAYER, "I")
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
        # The event that sets off the trigger in hand, which has therefore happened.
        self.the_event: Syntax | None = None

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
                return ME
            case "it":
                return self._it(tree)
            case "they":
                return self._they()
            case "theirs":
                return self.noun(self._they(), parts[0])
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

    def _they(self) -> Node:
        return self.names.in_hand(PLAYER) or ME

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
            each, number = _amount(first), Node(asking.count, (self.group(last),), NUMBER)
        else:
            each, number = self.fitted(first, self._named(first, COLOUR), TOKENS), self.of_type(last, NUMBER)
        return Node(asking.arithmetic, ("times", each, number), each.type)

    def counter(self, holder: Node, tree: Syntax) -> tuple[Node, Node] | None:
        """Of `2 Points` or `Points equal to the Roll`: whatever Number of the holder's that is, and so many."""
        if tree.data in ("tokens", "per"):
            figures, _, name = fold_space(str(tree.children[0])).partition(" ")
        elif tree.data in ("so_many", "one"):
            figures, name = "1", self.words(trees_in(tree)[0])
        else:
            return None
        found = self.names.own_word(holder, name) or self.names.own_word(holder, f"{name}s")
        if not found or found.type != NUMBER or holder.type == TOKENS:
            return None
        if tree.data == "so_many":
            return found, self.of_type(trees_in(tree)[1], NUMBER)
        number = Node(asking.constant, (min(int(figures[:10]), limits.NUMBER),), NUMBER, self.words(tree))
        if tree.data == "per":
            times = Node(asking.count, (self.group(trees_in(tree)[0]),), NUMBER)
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
            return ME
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
        token = _bare_name(tree)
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
                    conditions.append(self._related(part, thing, how, _outside(place)))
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

    def _event(self, thing: Node, tree: Syntax) -> Node:
        """That the mover has done this in this Turn. Of the trigger's own event, only the details are in doubt."""
        verb, is_known = tree.children[0], tree is self.the_event
        assert isinstance(verb, Token)
        if thing.type not in (PLAYER, MOVE):
            raise mistake(tree, f"{quoted(thing.words)} is {a(thing.type)}, and only a Player does this.")
        tests = [*self._event_details(verb, tree)]
        if not is_known:
            tests.insert(0, self._has_happened(verb, tree))
        if thing.type == PLAYER and thing.work is not asking.me and not (is_known and thing.work is asking.bound):
            tests.insert(0, flag(asking.equal, thing, ME))
        happened = tests[0] if len(tests) == 1 else flag(asking.both, *tests)
        return flag(asking.negation, happened) if "not" in verb.split() else happened

    def _of_move(self, name: str) -> Node:
        move = self.names.own_word(THE_GAME, "Move")
        assert move
        return Node(asking.word, (name, move), FLAG) if name in WORDS[MOVE] else _of_the_game(name)

    def _has_happened(self, verb: Token, tree: Syntax) -> Node:
        if verb.type in ("GAINS", "SPENDS", "SHUNTED"):
            raise mistake(tree, "This can only be the moment at which a rule acts.", 'Start a sentence with "when".')
        if verb.type == "PLAYS":
            phrase = token_in(tree, "PHRASE")
            phrases = self.names.playable(phrase) if phrase else self.names.phrases
            return flag(asking.played, frozenset(each.id for each in phrases))
        if verb.type == "TURNS":
            return flag(asking.both)
        return self._of_move("Pass") if verb.type == "PASSES" else flag(asking.negation, self._of_move("Pass"))

    def _event_details(self, verb: Token, tree: Syntax) -> list[Node]:
        parts, relation = trees_in(tree), token_in(tree, "RELATION")
        route, destination = self._of_move("Route"), self._of_move("Destination")
        if verb.type == "CROSSES":
            return [self._of_move("Crossing")]
        if stops := token_in(tree, "INT"):
            so_far, number = Node(asking.count, (route,), NUMBER), _number(whole_number(stops, limits.NUMBER))
            return [
                self._related(tree, so_far, fold_space(relation), number)
                if relation
                else flag(asking.equal, so_far, number)
            ]
        if not parts or self.words(parts[0]) == TOKENS:
            return []
        if verb.type in ("GAINS", "SPENDS"):
            return [flag(asking.covers, Node(asking.bound, (0,), TOKENS, "the Tokens"), self.of_type(parts[0], AMOUNT))]
        how = fold_space(relation or "at")
        place = self.value(
            parts[0], LINE if how == "on" and parts[0].data == "named" and "Line" in self.words(parts[0]) else STATION
        )
        if verb.type == "THROUGH":
            if place.work is asking.group and place.type == "Stations":
                return [flag(asking.any_member, route, place)]
            return [self._any_of(route, lambda each: self._related(tree, each, "at", _outside(place)))]
        if verb.type == "MOVES":
            return [self._related(tree, destination, "at", place)]
        there = self._related(tree, ME, how, place)
        if verb.type == "LEAVES":
            if place.type == "Stations":
                # A Move from one Terminus to another still leaves a Terminus.
                place = Node(asking.former, (self.names.word(ME, STATION),), STATION, "my former Station")
            return [flag(asking.former, there), flag(asking.negation, self._related(tree, destination, "at", place))]
        return [flag(asking.former, there) if "start" in verb else there]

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
        if tree.data == "event":
            return self._event(thing, tree)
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
            return _inflected(verb, self._related(tree, thing, how, place))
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

    def _related(self, tree: Syntax, thing: Node, how: str, other: Node) -> Node:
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

    def _among(self, one: Node, things: Node) -> Node:
        if things.work is not asking.group or not self.names.is_current:
            return flag(asking.among, one, things)
        return flag(asking.member, one, things)

    def _any_of(self, things: Node, test: Callable[[Node], Node]) -> Node:
        with self.names.holding(item_type(things.type)) as each:
            return flag(asking.exists, Node(asking.group, (things, test(each)), things.type, things.words))

    def _has(self, thing: Node, tree: Syntax, relation: Token | None) -> Node:
        how = fold_space(relation or "at least")
        if how not in _ORDERS:
            raise mistake(relation or tree, 'After "has" this cannot be read.', "Write: I have more than 2 Gold.")
        if thing.type == STATION and tree.data == "quoted":
            return flag(asking.spells, thing, self.value(tree, TEXT))
        if counter := self.counter(thing, tree):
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
                return self._any_of(thing, lambda each: flag(asking.among, each, _outside(what)))
            return flag(asking.among, self.fitted(tree, what, item), thing)
        holding = self.names.own_word(thing, "Tokens") or self.names.own_word(thing, "Stack") or thing
        amount = self.fitted(tree, what, AMOUNT)
        amount = Node(asking.one_more, (amount,), AMOUNT) if how in ("more than", "at most") else amount
        covers = flag(asking.covers, self.fitted(tree, holding, TOKENS), amount)
        return flag(asking.negation, covers) if how in ("less than", "at most") else covers


_PREDICATES = ("predicate", "extreme", "parity", "comparison", "event")


def _number(number: int) -> Node:
    return Node(asking.constant, (number,), NUMBER, str(number))


def _of_the_game(name: str) -> Node:
    return Node(asking.word, (name, THE_GAME), WORDS[THE_GAME.type][name].type, f"the {name}")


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
