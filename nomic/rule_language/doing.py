"""Carry out a rule's steps. One that is done to nothing, or with nothing, does nothing."""

import re
from typing import Any

from nomic.plugin import PLASTIC, Cost, Place, Refusal, SpecialMove, Tokens, Turn, first_held, limits, listed, quoted
from nomic.rule_language import asking
from nomic.rule_language.memory import recall, remember, told
from nomic.rule_language.rule import Node
from nomic.rule_language.scope import Scope
from nomic.rule_language.types import POSSESSION, STATION, item_type, shown
from nomic.rule_language.vocabulary import WORDS, piece_of, stack_of
from nomic.vanilla import DRONE, MC, give, has_quality, restack, take, token_stacks, win
from nomic.vanilla.possessions import check_exists


def _turn(scope: Scope) -> Turn:
    assert scope.turn
    return scope.turn


def _is_timeout(scope: Scope) -> bool:
    """No step refuses a Timeout, or a rule could leave a game with no way on."""
    move = _turn(scope).play.move
    return bool(move and move.timeout)


def block(scope: Scope, *steps: Node) -> None:
    """In a Timeout, a step that would be illegal is left out."""
    for step in steps:
        in_hand = len(scope.bound)
        try:
            scope(step)
        except Refusal as refusal:
            if not _is_timeout(scope) or refusal.outcome != "illegal":
                raise
            del scope.bound[in_hand:]


def branch(scope: Scope, condition: Node, then: Node, otherwise: Node) -> None:
    scope(then if scope(condition) else otherwise)


def loop(scope: Scope, things: Node, body: Node) -> None:
    for thing in scope(things):
        scope.meets(thing, body)


def need(scope: Scope, condition: Node) -> None:
    turn, rule = _turn(scope), scope.rule
    if _is_timeout(scope) or scope(condition):
        return
    message = f"This needs {quoted_whole(condition.words)}."
    if turn.explains and (
        facts := listed(dict.fromkeys(_fact(scope, *each) for each in asking.facts(scope, condition)))
    ):
        message += f" As it is, {facts}."
    turn.forbid(f"{rule.number}/house" if condition.words in rule.house else rule.number, message)


def quoted_whole(words: str) -> str:
    return f'"{words}"' if len(words) < 200 else quoted(words)


def _fact(scope: Scope, node: Node, value: Any) -> str:
    if node.work is asking.group:
        return (
            f"{shown(node.type, tuple(value[:8]))} {'are' if value[1:] else 'is'} in the way"
            if value
            else "there is none"
        )
    words = re.sub(r"\b(?:my|I's|me's)\b", f"{scope.me}'s", node.words)
    return f"{words} {'are' if re.search('(?:[^s]s)$', words) else 'is'} {shown(node.type, value)}"


def assign(scope: Scope, target: Node, value: Any) -> None:
    """`target` is a word that can be set, or a memory."""
    what, owner = target.parts
    thing, table = scope(owner), scope.table
    if thing is None:
        return
    if target.work is asking.word:
        if value is not None and (set_word := WORDS[owner.type][what].set):
            set_word(scope, thing, value)
        return
    was = recall(table, what, thing)
    remember(table, what, thing, tuple(sorted(set(value or ()))) if item_type(what.type) else value, str(scope.me))
    if (now := recall(table, what, thing)) != was and what.spell != "Turn":
        table.log(told(what, thing, now), scope.rule.number)


def becomes(scope: Scope, target: Node, value: Node) -> None:
    assign(scope, target, scope(value))


def _taken_from(turn: Turn, held: Tokens, amount: Cost) -> Tokens:
    """As much of an amount as there is. Where the colour is open, Tokens go in the order for losses."""
    taken = held - held.less(amount.tokens)
    if amount.plastic and (
        colour := first_held(turn, held - taken, PLASTIC, amount.plastic) or first_held(turn, held - taken, PLASTIC)
    ):
        taken += Tokens.of(colour, min(amount.plastic, (held - taken)[colour]))
    owed = amount.any
    while owed and (kind := first_held(turn, held - taken)):
        some = min(owed, (held - taken)[kind])
        taken, owed = taken + Tokens.of(kind, some), owed - some
    return taken


def _off_stack(scope: Scope, station: str, amount: Cost) -> Tokens:
    """Tokens of a named colour go first, the highest first, and then others from the top."""
    stack, was = list(reversed(token_stacks(scope.table).get(station, ()))), stack_of(scope, station)
    for kind, number in _taken_from(_turn(scope), was, Cost(amount.tokens, amount.plastic)).held():
        for _ in range(number):
            stack.remove(kind)
    if len(left := stack[amount.any :]) != was.total:
        restack(scope.table, station, tuple(reversed(left)), scope.rule.number)
    return was - stack_of(scope, station)


def _lose(scope: Scope, loser: Node, what: Node) -> Any:
    """Take what there is to take, and give that."""
    turn, number, value = _turn(scope), scope.rule.number, scope(what)
    held = scope(loser)
    if held is None or value is None:
        return None
    if item_type(loser.type):
        assign(scope, loser, tuple(item for item in held if item != value))
        return value if value in held else None
    if what.type == POSSESSION:
        if value not in turn.players[held].possessions:
            return None
        take(turn, held, value, number)
        return value
    if loser.type == STATION:
        return _off_stack(scope, held, value)
    if isinstance(value, int):
        assign(scope, loser, asking.reckoned("minus", held, value))
        return held - scope(loser)
    if isinstance(held, Tokens):
        assign(scope, loser, held - (taken := _taken_from(turn, held, value)))
    else:
        turn.lose(held, taken := _taken_from(turn, turn.players[held].tokens, value), number)
    return taken


def _gain(scope: Scope, gainer: Node, value: Any) -> None:
    turn, number, held = _turn(scope), scope.rule.number, scope(gainer)
    if held is None or value is None:
        return
    if item_type(gainer.type):
        assign(scope, gainer, (*held, value))
    elif gainer.type == STATION:
        stack, height = token_stacks(turn).get(held, ()), turn.figure("stacks.height", int)
        added = [kind for kind, count in value.held() for _ in range(min(count, height))][: max(0, height - len(stack))]
        if added:
            restack(turn, held, (*stack, *added), number)
    elif not isinstance(held, str):
        assign(scope, gainer, asking.reckoned("plus", held, value))
    elif isinstance(value, Tokens):
        # Room is left for what the other rules give.
        room = Tokens((limits.NUMBER // 2,) * len(value.counts)).less(turn.players[held].tokens)
        turn.gain(held, value - value.less(room), number)
    else:
        check_exists(turn, value)
        for other in turn.players.values() if has_quality(turn, value, "Unique") else ():
            if value in other.possessions:
                take(turn, other.name, value, number)
        give(turn, held, value, number)


def gains(scope: Scope, gainer: Node, what: Node) -> None:
    _gain(scope, gainer, scope(what))


def loses(scope: Scope, loser: Node, what: Node) -> None:
    _lose(scope, loser, what)


def gives(scope: Scope, giver: Node, what: Node, gainer: Node) -> None:
    if scope(gainer) is not None:
        _gain(scope, gainer, _lose(scope, giver, what))


def pays(scope: Scope, what: Node) -> None:
    turn, amount = _turn(scope), scope(what)
    if amount is None or _is_timeout(scope):
        return
    if not asking.is_covered(turn.player.tokens, amount):
        turn.forbid(scope.rule.number, f"This costs {amount}; {turn.mover} has {turn.player.tokens}.")
    turn.spend(_taken_from(turn, turn.player.tokens, amount), scope.rule.number)


def goes(scope: Scope, who: Node, where: Node) -> None:
    """A Piece that is on the Map keeps its Line if it can. The mover's goes only where a Special Move could end."""
    turn, player, station = _turn(scope), scope(who), scope(where)
    piece = piece_of(scope, player) if player else None
    if not (piece and piece.place and station) or piece.place.station == station:
        return
    lines = turn.board.usual_lines(station)
    place = Place(station, piece.place.line if piece.place.line in lines else lines[0])
    if piece.name == turn.piece:
        turn.check_leap(place)
    elif station == MC:
        turn.forbid(scope.rule.number, "No rule may send another Player's Piece to MC.")
    turn.displace(piece.name, place, scope.rule.number, "goes to")


def must_move(scope: Scope, where: Node) -> None:
    turn, stations = _turn(scope), scope(where) or ()
    if _is_timeout(scope):
        return
    if not stations:
        raise turn.illegal(scope.rule.number, f"There is no Station to Move to: {where.words} is nothing.")
    turn.grant(SpecialMove(stations, scope.rule.number, listed(stations, "or")))


def wins(scope: Scope, who: Node) -> None:
    if (player := scope(who)) not in (None, DRONE) and not scope.table.winners:
        win(scope.table, player)


def decides(scope: Scope) -> None:
    hint = "The Referee may let the Play stand with @allow."
    turn = _turn(scope)
    if not _is_timeout(scope):
        raise turn.rules.undecided(scope.rule.number, "This rule leaves it to the Referee.", hint, turn.span)


def say(scope: Scope, text: str) -> None:
    scope.table.log(text, scope.rule.number)
