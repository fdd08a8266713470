"""Carry out a rule's steps. One that is done to nothing, or with nothing, does nothing."""

import re
from typing import Any

from nomic.plugin import (
    PLASTIC,
    Cost,
    Piece,
    Place,
    Refusal,
    SpecialMove,
    Tokens,
    Turn,
    first_held,
    limits,
    listed,
    quoted,
    unreadable,
)
from nomic.rule_language import asking
from nomic.rule_language.closed import Closed
from nomic.rule_language.memory import Remembered, recall, remember, told
from nomic.rule_language.rule import Node
from nomic.rule_language.scope import Scope, keep_pending, pending
from nomic.rule_language.turn_order import miss_turns
from nomic.rule_language.types import PLAYER, POSSESSION, STATION, item_type, shown
from nomic.rule_language.vocabulary import piece_of, stack_of, word_called
from nomic.vanilla import DRONE, give, has_quality, restack, take, token_stacks, win
from nomic.vanilla.possessions import check_exists

# How a Piece is said to have moved, where a rule has moved it.
BY_A_RULE = "goes to"
_KEPT_TO_A_STEP = 200


def _turn(scope: Scope) -> Turn:
    assert scope.turn
    return scope.turn


def _cannot_refuse(scope: Scope) -> bool:
    """No step refuses a Timeout, or a rule could leave a game with no way on. Nor may a roll make a Play illegal."""
    move = _turn(scope).play.move
    return scope.is_late or bool(move and move.timeout)


def block(scope: Scope, *steps: Node) -> None:
    """Where nothing can be refused, a step that would be illegal is left out."""
    for step in steps:
        if scope.put_off is not None:
            scope.put_off.append((step, tuple(scope.bound)))
            continue
        in_hand = len(scope.bound)
        try:
            scope.value(step)
        except Refusal as refusal:
            if not _cannot_refuse(scope) or refusal.outcome != "illegal":
                raise
            del scope.bound[in_hand:]


def together(scope: Scope, *steps: Node) -> None:
    """Effects joined by `and` read their values before any of them is made."""
    block(scope, *[ready for step in steps for ready in _as_things_stand(scope, step)])


def _as_things_stand(scope: Scope, step: Node) -> list[Node]:
    if step.work in (block, together):
        return [ready for part in step.parts for ready in _as_things_stand(scope, part)]
    if step.work is branch:
        return _as_things_stand(scope, step.parts[1] if scope.value(step.parts[0]) else step.parts[2])
    if step.work is loop:
        steps = []
        for thing in scope.value(step.parts[0]):
            scope.bound.append(thing)
            steps.append(Node(with_in_hand, (thing, *_as_things_stand(scope, step.parts[1]))))
            scope.bound.pop()
        return steps
    if step.work not in EFFECTS or step.work is must_move:
        return [step]
    return [step._replace(parts=tuple(_read(scope, step, place) for place in range(len(step.parts))))]


def _read(scope: Scope, effect: Node, place: int) -> Any:
    """One part of an effect, with its value fixed. What is to be set stays itself, but its owner is fixed."""
    part = effect.parts[place]
    if not isinstance(part, Node):
        return part
    is_store = effect.work in (gains, loses, gives) and place != 1 and part.type not in (PLAYER, STATION)
    if is_store or (effect.work is becomes and not place):
        what, owner = part.parts
        return part._replace(parts=(what, owner._replace(work=asking.constant, parts=(scope.value(owner),))))
    return part._replace(work=asking.constant, parts=(scope.value(part),))


def with_in_hand(scope: Scope, thing: Any, *steps: Node) -> None:
    scope.meets(thing, Node(block, steps))


def branch(scope: Scope, condition: Node, then: Node, otherwise: Node) -> None:
    scope.value(then if scope.value(condition) else otherwise)


def loop(scope: Scope, things: Node, body: Node) -> None:
    for thing in scope.value(things):
        if scope.put_off is None:
            scope.meets(thing, body)
        else:
            scope.put_off.append((body, (*scope.bound, thing)))


def need(scope: Scope, condition: Node) -> None:
    turn, rule = _turn(scope), scope.rule
    if _cannot_refuse(scope) or scope.value(condition):
        return
    message = f"This needs {quoted_whole(condition.words)}."
    if turn.explains and (
        facts := listed(dict.fromkeys(_fact(scope, *each) for each in asking.facts(scope, condition)))
    ):
        message += f" As it is, {facts}."
    turn.forbid(f"{rule.number}/house" if condition.words in rule.house else rule.number, message)


def forbid(scope: Scope, forbidden: Node) -> None:
    """Like `need`, for a sentence that says what may not be done."""
    if not _cannot_refuse(scope) and scope.value(forbidden):
        _turn(scope).forbid(scope.rule.number, f"The rule says that {quoted_whole(forbidden.words)}.")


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
    thing, table = scope.value(owner), scope.table
    if thing is None:
        return
    if target.work is asking.word:
        if value is not None and (set_word := word_called(owner.type, what).set):
            set_word(scope, thing, value)
        return
    was = recall(table, what, thing)
    if table.rules.edition >= 3:
        _check_room(scope, _weight(value) - _weight(was))
    remember(table, what, thing, tuple(sorted(set(value or ()))) if item_type(what.type) else value, str(scope.me))
    if (now := recall(table, what, thing)) != was and what.spell != "Turn":
        table.log(told(what, thing, now), scope.rule.number)


def _weight(value: Any) -> int:
    return len(value) if isinstance(value, tuple) else int(bool(value))


def _check_room(scope: Scope, more: int) -> None:
    """The more that is remembered, the more work it is to change it."""
    kept = scope.table.get(Remembered).kept
    scope.work += len(kept) // _KEPT_TO_A_STEP
    if more > 0 and sum(_weight(each.value) for each in kept.values()) + more > limits.REMEMBERED:
        raise scope.too_much(f"Enacted rules may remember {limits.REMEMBERED:,} things, and this would be more.")


def becomes(scope: Scope, target: Node, value: Node) -> None:
    assign(scope, target, scope.value(value))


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
    turn, number, value = _turn(scope), scope.rule.number, scope.value(what)
    held = scope.value(loser)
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
        return held - scope.value(loser)
    if isinstance(held, Tokens):
        assign(scope, loser, held - (taken := _taken_from(turn, held, value)))
    else:
        turn.lose(held, taken := _taken_from(turn, turn.players[held].tokens, value), number)
    return taken


def _gain(scope: Scope, gainer: Node, value: Any) -> None:
    turn, number, held = _turn(scope), scope.rule.number, scope.value(gainer)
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
        most, had = limits.NUMBER // 2, turn.players[held].tokens
        if had.total + value.total > most:
            value -= value.less(Tokens((most,) * len(value.counts)).less(had))
        turn.gain(held, value, number)
    elif len(turn.players[held].possessions) >= limits.POSSESSIONS:
        turn.remark(f"{held} can carry no more, so gains nothing by rule {number}.")
    else:
        check_exists(turn, value)
        for other in turn.players.values() if has_quality(turn, value, "Unique") else ():
            if value in other.possessions:
                take(turn, other.name, value, number)
        give(turn, held, value, number)


def gains(scope: Scope, gainer: Node, what: Node) -> None:
    _gain(scope, gainer, scope.value(what))


def loses(scope: Scope, loser: Node, what: Node) -> None:
    _lose(scope, loser, what)


def gives(scope: Scope, giver: Node, what: Node, gainer: Node) -> None:
    if scope.value(gainer) is not None:
        _gain(scope, gainer, _lose(scope, giver, what))


def pays(scope: Scope, what: Node) -> None:
    turn, amount = _turn(scope), scope.value(what)
    if scope.me != turn.mover:
        # Whoever has been Shunted, or given something, pays what they have.
        loses(scope, Node(asking.me, (), PLAYER), what)
        return
    if amount is None or _cannot_refuse(scope):
        return
    if not asking.is_covered(turn.player.tokens, amount):
        turn.forbid(scope.rule.number, f"This costs {amount}; {turn.mover} has {turn.player.tokens}.")
    turn.spend(_taken_from(turn, turn.player.tokens, amount), scope.rule.number)


def goes(scope: Scope, who: Node, where: Node) -> None:
    """A Piece that is on the Map keeps its Line if it can. The mover's goes only where a Special Move could end."""
    turn, player, station = _turn(scope), scope.value(who), scope.value(where)
    piece = piece_of(scope, player) if player else None
    if not (piece and piece.place and station) or piece.place.station == station:
        return
    lines = turn.board.usual_lines(station)
    place = Place(station, piece.place.line if piece.place.line in lines else lines[0])
    _put(scope, piece, place)


def _put(scope: Scope, piece: Piece, place: Place) -> None:
    _check_place(scope, piece, place)
    _turn(scope).displace(piece.name, place, scope.rule.number, BY_A_RULE)


def _check_place(scope: Scope, piece: Piece, place: Place) -> None:
    turn = _turn(scope)
    if piece.name == turn.piece:
        turn.check_leap(place)
    elif place.station == turn.board.goal:
        turn.forbid(scope.rule.number, f"No rule may send another Player's Piece to {turn.board.short_goal}.")
    elif rule := turn.get(Closed).by_rule.get(place.station):
        turn.forbid(rule, f"{place.station} is Closed.")


def swaps(scope: Scope, one: Node, other: Node) -> None:
    """Each takes the other's Station and Line."""
    first, second = (piece_of(scope, player) if player else None for player in (scope.value(one), scope.value(other)))
    if first and second and first.place and second.place and first.name != second.name:
        here, there = Place(*first.place[:2]), Place(*second.place[:2])
        _check_place(scope, second, here)
        _put(scope, first, there)
        _put(scope, second, here)


def must_move(scope: Scope, where: Node, is_offered: bool) -> None:
    turn, stations = _turn(scope), scope.value(where) or ()
    if _cannot_refuse(scope) or (is_offered and not stations):
        return
    if not stations:
        raise turn.illegal(scope.rule.number, f"There is no Station to Move to: {where.words} is nothing.")
    special = SpecialMove(stations, scope.rule.number, listed(stations, "or"), is_offered)
    if is_offered and (turn.granted or not turn.action):
        keep_pending(turn, offers=(*pending(turn).offers, special))
    else:
        turn.grant(special)


def misses(scope: Scope, who: Node, turns: int) -> None:
    if player := scope.value(who):
        miss_turns(scope.table, player, turns, scope.rule.number)


def goes_again(scope: Scope) -> None:
    """Only whoever is playing can, and not by timing out."""
    turn = _turn(scope)
    if scope.me == turn.mover and not (turn.play.move and turn.play.move.timeout):
        keep_pending(turn, goes_again=scope.rule.number)


def wins(scope: Scope, who: Node, as_the_turn_ends: bool) -> None:
    turn, player = _turn(scope), scope.value(who)
    if player in (None, DRONE):
        return
    if as_the_turn_ends:
        keep_pending(turn, winners=tuple(dict.fromkeys((*pending(turn).winners, (player, scope.rule.number)))))
    elif not turn.winners:
        win(turn, player, scope.rule.number)


def roll(scope: Scope, dice: int, sides: int) -> None:
    """The dice come from the record, as the Turn ends. Where it has none yet, the rest of the rule is left undone."""
    turn = _turn(scope)
    if not scope.is_late:
        scope.put_off = [(Node(roll, (dice, sides)), tuple(scope.bound))]
        return
    used = pending(turn).dice
    if used + dice > limits.DICE:
        turn.remark(f"A Turn may have {limits.DICE} rolls, so rule {scope.rule.number} makes no more.")
        scope.put_off = []
        return
    rolls = turn.envelope.rolls[used : used + dice]
    if any(not 1 <= number <= sides for number in rolls):
        raise unreadable(f"A die of {sides} cannot show {listed(rolls)}.", "Mend the @roll above this Play.")
    if len(rolls) < dice or turn.die_wanted:
        turn.die_wanted = turn.die_wanted or sides
        turn.remark(f"Rule {scope.rule.number} rolls a die as the Play is posted, and what comes of it is not known.")
        scope.put_off = []
        return
    keep_pending(turn, dice=used + dice)
    scope.roll = sum(rolls)
    turn.log(f"{scope.me} rolls {listed(rolls, most=limits.DICE)}", scope.rule.number)


def decides(scope: Scope) -> None:
    hint = "The Referee may let the Play stand with @allow."
    turn = _turn(scope)
    if not _cannot_refuse(scope):
        raise turn.rules.undecided(scope.rule.number, "This rule leaves it to the Referee.", hint, turn.span)


def say(scope: Scope, text: str) -> None:
    if not any(event.text == text for event in scope.table.events[-limits.RULE_EVENTS :]):
        scope.table.log(text, scope.rule.number)


EFFECTS = (becomes, gains, loses, gives, pays, goes, swaps, must_move, misses, goes_again, wins)
