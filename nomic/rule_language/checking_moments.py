"""When a trigger acts, and what a ban forbids. Each comes down to a Trigger, and perhaps a condition on it."""

from lark import Token

from nomic.rule_language.checking_values import Values, token_in, trees_in
from nomic.rule_language.names import SLOT_TYPES, Names
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Trigger
from nomic.rule_language.types import PLAYER, SLOTS, STATION, TOKENS

_MOVING = ("MOVES", "THROUGH", "CROSSES", "LEAVES")


def at_actions(names: Names, order: str, phrase: Token | None) -> Trigger:
    """With no phrase, it is for any Action. The slots that all of its Actions have are in hand."""
    if not phrase:
        return Trigger(f"{order} action")
    phrases = names.playable(phrase)
    slots = [{SLOT_TYPES.get(gap.slot) for gap in each.gaps} for each in phrases]
    types = tuple(type for type in SLOTS if all(type in each for each in slots))
    return Trigger(f"{order} action", frozenset(each.id for each in phrases), types)


def at_event(names: Names, order: str, event: Syntax) -> Trigger:
    """`order` is `before` or `after`, where the event has both."""
    verb = event.children[0]
    assert isinstance(verb, Token)
    if "not" in verb.split():
        raise mistake(event, "What does not happen has no moment.", 'Write "when a Turn ends, if" before it.')
    if verb.type in _MOVING:
        return Trigger(f"{order} move")
    if verb.type == "PASSES":
        return Trigger(f"{order} pass")
    if verb.type == "PLAYS":
        return at_actions(names, order, token_in(event, "PHRASE"))
    if verb.type == "TURNS":
        return Trigger("turn ends" if verb.startswith("end") else "turn starts")
    if verb.type in ("ARRIVES", "SHUNTED"):
        return Trigger("arriving" if verb.type == "ARRIVES" else "shunted", types=(STATION,))
    return Trigger("gaining" if verb.type == "GAINS" else "spending", types=(TOKENS,))


def at_moment(names: Names, moment: Syntax) -> Trigger:
    """One that says only when, such as `after a Move`."""
    order = str(token_in(moment, "ORDER"))
    if moment.data == "at_action":
        return at_actions(names, order, token_in(moment, "PHRASE"))
    if moment.data == "at_move":
        return Trigger(f"{order} {str(token_in(moment, 'A_MOVE')).split()[1].lower()}")
    return Trigger(moment.data.replace("_", " "))


def take_in_hand(names: Names, trigger: Trigger, player_is_mover: bool = False) -> None:
    """An Action's Player is `the Target`, and `the Player` too unless that is whoever plays it."""
    names.bound = [((type,), type) for type in trigger.types]
    if PLAYER in trigger.types:
        names.bound[trigger.types.index(PLAYER)] = (("Target",) if player_is_mover else ("Target", PLAYER)), PLAYER


def leading_test(condition: Syntax) -> Syntax | None:
    """The first clause of a condition, if it must hold and has a subject."""
    first = trees_in(condition)[0] if condition.data == "both" else condition
    return first if first.data == "test" else None


def event_in(condition: Syntax) -> Syntax | None:
    """What is said to happen in `I arrive at Bank and have 2 Gold`."""
    test = leading_test(condition)
    if not test or "or" in [str(each) for each in test.children if isinstance(each, Token)]:
        return None
    return trees_in(test)[1] if trees_in(test)[1].data == "event" else None


def event_of_party(party: Syntax) -> Syntax | None:
    """What is said to happen in `a Player who arrives at Bank`."""
    if party.data not in ("one", "each"):
        return None
    clauses = [clause for who in trees_in(trees_in(party)[0], "who") for clause in trees_in(who)]
    return clauses[0] if clauses and clauses[0].data == "event" else None


def check_one_actor(values: Values, sentence: Syntax, actor: Syntax) -> None:
    """Where `a Player` acts, `I` could be them or someone else, so it is not guessed at."""
    if actor.data not in ("one", "each"):
        return
    hint = 'Write it for the one who acts: "when I arrive at a Station, each other Player at my Station gains 1 Gold".'
    if token_in(trees_in(actor)[0], "OTHER"):
        raise mistake(actor, "A rule acts for whoever does the thing, so here nobody is another.", hint)
    for part in sentence.find_pred(lambda each: each.data in ("me", "mine")):
        raise mistake(part, f'It is not clear whether "{values.words(part)}" is that Player or someone else.', hint)
