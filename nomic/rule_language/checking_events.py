"""Check a condition that says what the mover has done, such as `I passed through Bank`."""

from typing import TYPE_CHECKING

from lark import Token

from nomic.plugin import (
    fold_space,
    limits,
    quoted,
)
from nomic.rule_language import asking
from nomic.rule_language.checking_values import (
    ME,
    flag,
    outside,
    token_in,
    trees_in,
    whole_number,
)
from nomic.rule_language.names import THE_GAME
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Node
from nomic.rule_language.types import (
    AMOUNT,
    FLAG,
    LINE,
    MOVE,
    NUMBER,
    PLAYER,
    STATION,
    TOKENS,
    a,
)
from nomic.rule_language.vocabulary import WORDS

if TYPE_CHECKING:
    from nomic.rule_language.checking_conditions import Conditions


def happened(values: "Conditions", thing: Node, tree: Syntax) -> Node:
    """That the mover has done this in this Turn. Of the trigger's own event, only the details are in doubt."""
    verb, is_known = tree.children[0], tree is values.the_event
    assert isinstance(verb, Token)
    if thing.type not in (PLAYER, MOVE):
        raise mistake(tree, f"{quoted(thing.words)} is {a(thing.type)}, and only a Player does this.")
    tests = [*_event_details(values, verb, tree)]
    if not is_known and not (tests and verb.type in ("CROSSES", "THROUGH")):
        tests.insert(0, _has_happened(values, verb, tree))
    if thing.type == PLAYER and thing.work is not asking.me and not (is_known and thing.work is asking.bound):
        tests.insert(0, flag(asking.equal, thing, ME))
    happened = tests[0] if len(tests) == 1 else flag(asking.both, *tests)
    return flag(asking.negation, happened) if "not" in verb.split() else happened


def _of_move(values: "Conditions", name: str) -> Node:
    move = values.names.own_word(THE_GAME, "Move")
    assert move
    return Node(asking.word, (name, move), FLAG) if name in WORDS[MOVE] else _of_the_game(name)


def _has_happened(values: "Conditions", verb: Token, tree: Syntax) -> Node:
    if verb.type in ("GAINS", "SPENDS", "SHUNTED"):
        raise mistake(tree, "This can only be the moment at which a rule acts.", 'Start a sentence with "when".')
    if verb.type == "PLAYS":
        phrase = token_in(tree, "PHRASE")
        phrases = values.names.playable(phrase) if phrase else values.names.phrases
        return flag(asking.played, frozenset(each.id for each in phrases))
    if verb.type == "TURNS":
        return flag(asking.both)
    return _of_move(values, "Pass") if verb.type == "PASSES" else flag(asking.negation, _of_move(values, "Pass"))


def _event_details(values: "Conditions", verb: Token, tree: Syntax) -> list[Node]:
    parts, relation = trees_in(tree), token_in(tree, "RELATION")
    route, destination = _of_move(values, "Route"), _of_move(values, "Destination")
    if verb.type == "CROSSES":
        return [_of_move(values, "Crossing")]
    if stops := token_in(tree, "INT"):
        so_far, number = Node(asking.count, (route,), NUMBER), _number(whole_number(stops, limits.NUMBER))
        return [
            values.related(tree, so_far, fold_space(relation), number)
            if relation
            else flag(asking.equal, so_far, number)
        ]
    if not parts or values.words(parts[0]) == TOKENS:
        return []
    if verb.type in ("GAINS", "SPENDS"):
        return [flag(asking.covers, Node(asking.bound, (0,), TOKENS, "the Tokens"), values.of_type(parts[0], AMOUNT))]
    how = fold_space(relation or "at")
    place = values.value(
        parts[0], LINE if how == "on" and parts[0].data == "named" and "Line" in values.words(parts[0]) else STATION
    )
    if verb.type == "THROUGH":
        if place.work is asking.group and place.type == "Stations":
            return [flag(asking.any_member, route, place)]
        return [values.any_of(route, lambda each: values.related(tree, each, "at", outside(place)))]
    if verb.type == "MOVES":
        return [values.related(tree, destination, "at", place)]
    there = values.related(tree, ME, how, place)
    if verb.type == "LEAVES":
        if place.type == "Stations":
            # A Move from one Terminus to another still leaves a Terminus.
            place = Node(asking.former, (values.names.word(ME, STATION),), STATION, "my former Station")
        return [flag(asking.former, there), flag(asking.negation, values.related(tree, destination, "at", place))]
    return [flag(asking.former, there) if "start" in verb else there]


def _number(number: int) -> Node:
    return Node(asking.constant, (number,), NUMBER, str(number))


def _of_the_game(name: str) -> Node:
    return Node(asking.word, (name, THE_GAME), WORDS[THE_GAME.type][name].type, f"the {name}")
