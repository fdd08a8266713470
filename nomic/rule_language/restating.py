"""Say a rule back in full sentences, from what the referee understood rather than from what was written."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from nomic.model.phrase import Phrase
from nomic.plugin import Cost, counted, listed
from nomic.rule_language import asking, doing
from nomic.rule_language.names import Names
from nomic.rule_language.rule import Deed, Memory, Node, Rule, Terms, Trigger, nodes_in
from nomic.rule_language.types import COUNTABLE, DAY, DAY_NAMES, FLAG, GAME, LINE, MOVE, PLAYER, a, item_type, shown

_MOVER = "the mover"
# Each moment, and who `I` am at it.
_MOMENTS = {
    "turn starts": ("As each Turn starts", _MOVER),
    "turn ends": ("As each Turn ends", _MOVER),
    "standing": ("As each Turn ends", _MOVER),
    "before move": ("Before each Move", _MOVER),
    "after move": ("After each Move", _MOVER),
    "before pass": ("Before each Pass", _MOVER),
    "after pass": ("After each Pass or Timeout", _MOVER),
    "spending": ("Whenever a Player spends Tokens", "the spender"),
    "spent": ("As the Turn ends, for each time that the mover has spent Tokens", _MOVER),
    "gaining": ("Whenever a Player gains Tokens, other than by an enacted rule", "the gainer"),
    "arriving": ("Whenever a Player arrives at a Station by a Move, a Strile or a Shunt", "the arriving Player"),
    "shunted": ("Whenever a Player is Shunted to a Station", "the Shunted Player"),
}
_PHASES = {"pre": "before the Move", "post": "after the Move", "neutral": "before or after the Move"}
_MANNERS = {
    "repeats": "It may be played more than once a Turn.",
    "targets": "It counts as targeting a Player (1.10.0).",
    "stops": "It sets LV to 0.",
}
_SPELLS = {"": "for good", "Turn": "until the Turn ends", "Round": "until the next Turn of whoever set it ends"}
_SO_FAR_AS = " (or as much of that as there is)"
_ORDINALS = ("", "second ", "third ", "fourth ")


def restated(rule: Rule, names: Names) -> str:
    return " ".join(sentence[0].upper() + sentence[1:] for sentence in _sentences(rule, names))


def _sentences(rule: Rule, names: Names) -> Iterator[str]:
    figures = {figure.key: figure.value for figure in rule.figures}
    yield from map(_memory, rule.memories)
    yield from _things(figures)
    for definition in rule.definitions:
        says = _Says(names, [definition.type])
        yield f"{a(definition.type)} is {definition.name} if {says.condition(definition.condition) or 'it is one'}."
    for deed in rule.deeds:
        yield from _action(deed, figures, names)
    for barring in rule.barrings:
        when, things = barring.parts if barring.work is asking.provided else (None, barring)
        says, verb = _Says(names), "use" if barring.type == "Lines" else "enter or pass through"
        yield f"No Move may {verb} {says.value(things)}{says.proviso(when)}."
    for ref, condition in rule.waivers:
        clause = names.table.rules.clauses[ref]
        yield f'Rule {ref}, "{clause.text.rstrip(".")}", is set aside{_Says(names).proviso(condition)}.'
    yield from (_terms(terms, names) for terms in rule.terms)
    for trigger in rule.triggers:
        yield from _trigger(trigger, names)


def _memory(memory: Memory) -> str:
    who = "The game" if memory.holder == GAME else f"Each {memory.holder}"
    if memory.type == FLAG:
        what = f"whether {memory.name} holds" if memory.holder == GAME else f"whether it is {memory.name}"
        return f"{who} remembers {what}, {_SPELLS[memory.spell]}.".replace(
            "Player remembers whether it is", "Player remembers whether they are"
        )
    return f"{who} remembers {a(memory.type)} called {memory.name}, {_SPELLS[memory.spell]}."


def _things(figures: dict[str, Any]) -> Iterator[str]:
    for key in (key.removesuffix(".name") for key in figures if key.endswith(".name")):
        name = figures[f"{key}.name"]
        if f"{key}.reward" in figures:
            way = listed(figures[f"{key}.stations"], "and then", most=99)
            yield f"{name} is a Manoeuvre, made by Moves to {way}, which earns {figures[key + '.reward']}."
            continue
        price, qualities = figures.get(f"{key}.price"), figures[f"{key}.qualities"]
        where = "at any Station" if "Dispensable" in qualities else "at British Rail Stations"
        sold = f"is sold for {price} {where}" if price else "is not for sale"
        yield f"{name} is a Possession that {sold}." + (f" It is {listed(qualities)}." if qualities else "")


def _written(phrase: Phrase) -> str:
    written = re.sub(r"\{(?:\w*:)?(?:map-|rule-)?(.*?)\}", r"<\1>", phrase.pattern)
    return "[" + written.replace("<pieces>", "<player>").replace("<spot>", "<station>") + "]"


def _actions(ids: frozenset[str], names: Names) -> str:
    first = {phrase.id: phrase for phrase in reversed(names.phrases) if phrase.id in ids}
    return listed(map(_written, first.values()), "or", most=4) or "any Action"


def _action(deed: Deed, figures: dict[str, Any], names: Names) -> Iterator[str]:
    id, says = deed.phrase.id, _Says(names, deed.types, are_slots=True)
    cost = says.value(deed.price) if deed.price else figures.get(f"{id}.cost", Cost())
    minutes = figures.get(f"{id}.minutes", names.table.rules["default-action.minutes"])
    played = f"is an Action that is played {_PHASES[figures[id + '.phase']]}"
    yield f"{_written(deed.phrase)} {played}, costs {cost} and takes {counted(minutes, 'minute')}."
    yield from (said for column, said in _MANNERS.items() if f"{id}.{column}" in figures)
    if not deed.steps:
        yield "It does nothing else."
    yield from says.sentences("When it is played", deed.steps)


def _terms(terms: Terms, names: Names) -> str:
    says = _Says(names, terms.types, are_slots=True)
    if terms.what == "minutes":
        figure = f"takes {counted(terms.value.parts[0], 'minute')}"
    else:
        figure = f"costs {says.value(terms.value)} {terms.sign}".rstrip()
    return f"{_actions(terms.ids, names)} {figure}{says.proviso(terms.condition)}."


def _trigger(trigger: Trigger, names: Names) -> Iterator[str]:
    if trigger.moment in _MOMENTS:
        when, me = _MOMENTS[trigger.moment]
    else:
        when, me = f"{trigger.moment.split()[0].title()} {_actions(trigger.ids, names)} is played", _MOVER
    return _Says(names, trigger.types, me, are_slots=bool(trigger.ids)).sentences(when, trigger.steps)


class _Says:
    """Words for the parts of a rule. `in_hand` has the type of each thing in hand, and what it is called."""

    def __init__(self, names: Names, types: Sequence[str] = (), me: str = _MOVER, are_slots: bool = False) -> None:
        self.names, self.me = names, me
        self.in_hand: list[tuple[str, str]] = []
        for type in types:
            earlier = _ORDINALS[sum(type == other for other, _ in self.in_hand)]
            self.in_hand.append((type, f"the {earlier}{type} named" if are_slots else _that(type)))

    def sentences(self, opening: str, steps: Sequence[Node]) -> Iterator[str]:
        for index, step in enumerate(_flattened(steps)):
            yield f"{'Then' if index else opening + ','} {self.step(step)}."

    def proviso(self, condition: Node | None) -> str:
        said = self.condition(condition) if condition else ""
        return f" if {said}" if said else ""

    def _holding(self, type: str, say: Any, *parts: Any) -> Any:
        """Say something with one more thing in hand."""
        earlier = sum(called.startswith("that") and type == other for other, called in self.in_hand)
        self.in_hand.append((type, f"that {_ORDINALS[min(earlier, 3)]}{type}"))
        said = say(*parts)
        self.in_hand.pop()
        return said

    def _outside(self, say: Any, part: Node) -> Any:
        last = self.in_hand.pop()
        said = say(part)
        self.in_hand.append(last)
        return said

    # Steps

    def step(self, node: Node) -> str:
        work, parts, value = node.work, node.parts, self.value
        if work is doing.block:
            steps = list(_flattened(parts))
            return ", and then ".join(map(self._inner if steps[1:] else self.step, steps)) or "nothing happens"
        if work is doing.together:
            return f"{listed(map(self._inner, parts), most=99)}, all at once"
        if work is doing.branch:
            return self._branch(*parts)
        if work is doing.loop:
            things, body = parts
            each = re.sub(r"^(?:any|the) ", "", self.value(things))
            return f"for each {each}: {self._holding(item_type(things.type), self.step, body)}"
        if work in (doing.need, doing.forbid):
            said = self.condition(parts[0])
            return (
                f"the Play is illegal {'unless' if work is doing.need else 'if'} {said}"
                if said
                else "the Play is illegal"
            )
        if work is doing.becomes:
            return self._becomes(*parts)
        if work is doing.roll:
            dice = "a die" if parts[0] == 1 else f"{parts[0]} dice"
            return f"a roll of {dice} of {parts[1]} sides is called for, to be made as the Turn ends"
        if work is doing.say:
            return f'the referee says "{parts[0]}"'
        if work is doing.misses:
            return f"{value(parts[0])} misses {counted(parts[1], 'Turn')}"
        if work is doing.must_move:
            return f"{self.me} {'may' if parts[1] else 'must'} make a Special Move to {value(parts[0])}"
        values = [value(part) for part in parts if isinstance(part, Node)]
        if work in (doing.loses, doing.gives) and parts[1].type in COUNTABLE:
            return _EFFECTS[work].format(*values).replace(_SO_FAR_AS, " (if it is there to be had)")
        if work in (doing.goes, doing.swaps) and parts[0].work is asking.me:
            return _EFFECTS[work].format(*values) + " (the place must be open to a Special Move)"
        return _EFFECTS[work].format(*values, me=self.me)

    def _inner(self, step: Node) -> str:
        said = self.step(step)
        return f"({said})" if step.work in (doing.branch, doing.loop) else said

    def _branch(self, condition: Node, then: Node, otherwise: Node) -> str:
        if not then.parts and then.work is doing.block:
            return self.step(otherwise)
        said = self.condition(condition)
        steps = list(_flattened([then]))
        body = self.step(steps[0]) if len(steps) == 1 and not otherwise.parts else self.step(then)
        if not said:
            return body
        return f"if {said}, {body}" + (f"; otherwise {self.step(otherwise)}" if otherwise.parts else "")

    def _becomes(self, target: Node, value: Node) -> str:
        if target.type != FLAG or value.work is not asking.constant:
            return f"{self.value(target)} becomes {self.value(value)}"
        name, owner = _name(target), target.parts[1]
        if owner.type == GAME:
            return f"{name} {'begins' if value.parts[0] else 'ends'}"
        lasting = " for a Round" if name == "Blocked" and value.parts[0] else ""
        return f"{self.value(owner)} {'becomes' if value.parts[0] else 'stops being'} {name}{lasting}"

    # Values

    def value(self, node: Node) -> str:
        work, parts = node.work, node.parts
        if work is asking.constant:
            return self._constant(node.type, parts[0])
        if work is asking.me:
            return self.me
        if work is asking.bound:
            return str(self.in_hand[parts[0]][1])
        if work is asking.player:
            return str(parts[0])
        if work in (asking.word, asking.remembered, asking.defined):
            return self.condition(node) if node.type == FLAG else self._noun(_name(node), parts[1])
        if work is asking.outside:
            return str(self._outside(self.value, parts[0]))
        if work is asking.group:
            return self._group(item_type(node.type), *parts)
        if work is asking.listing:
            return listed(map(self.value, parts), "or", most=999)
        if work is asking.arithmetic and _is_all_of_a_colour(node):
            return f"all {self.value(parts[2])}".replace("all the ", "all of the ")
        if work is asking.arithmetic:
            one, other = (f"({self.value(p)})" if p.work is work else self.value(p) for p in parts[1:])
            return f"{one} {parts[0]} {other}" + (", rounded down" if parts[0] == "divided by" else "")
        if work is asking.count:
            things = re.sub(r"^any ((?:Active )?\w+)", r"\1s", self.value(parts[0]))
            return f"the number of {'Stations in ' if things == 'the Route' else ''}{things}"
        if work not in _VALUES:
            return self.condition(node)
        return _VALUES[work].format(*(self.value(part) for part in parts if isinstance(part, Node)))

    def _constant(self, type: str, value: Any) -> str:
        if item := item_type(type):
            return listed((self._constant(item, each) for each in value or ()), "or", most=999) or "nothing"
        if type == LINE and value:
            return f"the {self.names.table.board.lines[value].name} Line"
        if type == DAY:
            return next((name for name, day in DAY_NAMES.items() if day == value), "nothing")
        return f'"{value}"' if type == "Text" else shown(type, value)

    def _noun(self, name: str, owner: Node) -> str:
        if owner.type == GAME:
            return f"the {name}"
        # `my Gold` is the Gold of my Tokens.
        if owner.work is asking.word and owner.parts[0] == "Tokens":
            owner = owner.parts[1]
        whose = self.value(owner)
        if re.fullmatch(r"(?:(?:the|that)(?: \w+){1,2}|\w+)", whose) and not whose.endswith("named"):
            return f"{whose}'s {name}"
        return f"the {name} of {whose}"

    def _group(self, type: str, source: Node, *conditions: Node) -> str:
        is_playing = [each for each in conditions if each.work is asking.is_playing]
        said = f"any Active {type}" if is_playing else f"any {type}"
        if type == PLAYER and not is_playing and source.work is asking.all_of_type:
            said = "any Player (the Drone too)"
        if source.work not in (asking.all_of_type, asking.flagged):
            said += f" among {self.value(source)}"
        rest = Node(asking.both, tuple(each for each in conditions if each not in is_playing))
        where = self._holding(type, self.condition, rest)
        if len(rest.parts) == 1 and (found := re.match(rf"that (?:\w+ )?{type}('s)? (?=[a-z]|(?<='s ))", where)):
            return f"{said} {'whose' if found[1] else 'who' if type == PLAYER else 'that'} {where[found.end() :]}"
        return f"{said} where {where}" if where else said

    # Conditions

    def condition(self, node: Node, holds: bool = True) -> str:
        """Nothing, for one that always holds."""
        work, parts, value = node.work, node.parts, self.value
        is_ = "is" if holds else "is not"
        if work is asking.negation:
            return self.condition(parts[0], not holds)
        if work in (asking.both, asking.either):
            joint = " and " if (work is asking.both) == holds else " or "
            said = [(each, self.condition(each, holds)) for each in parts]
            said = [(each, words) for each, words in said if words]
            if not said and not holds:
                return "never"
            return joint.join(f"({words})" if _is_mixed(each, work) and said[1:] else words for each, words in said)
        if work is asking.outside:
            return str(self._outside(lambda part: self.condition(part, holds), parts[0]))
        if work is asking.former:
            return f"as the Turn began {self.condition(parts[0], holds)}"
        if work in (asking.word, asking.remembered, asking.defined):
            return self._adjective(_name(node), parts[1], holds)
        if work is asking.member:
            return self._member(parts[0], parts[1], holds)
        if work is asking.exists:
            return f"there is {'some' if holds else 'no'} {value(parts[0]).removeprefix('any ')}"
        if work is asking.ordered:
            return f"{value(parts[1])} {is_} {parts[0]} {value(parts[2])}"
        if work is asking.covers:
            holder = parts[0].parts[1] if parts[0].work is asking.word and parts[0].parts[0] == "Tokens" else parts[0]
            if parts[1].parts == (Cost(any=1),):
                return f"{value(holder)} has {'some' if holds else 'no'} Tokens"
            least = "" if parts[1].work is asking.one_more else "at least "
            return f"{value(holder)} {'has' if holds else 'does not have'} {least}{value(parts[1])}"
        if work is asking.extreme:
            what = next(_name(each) for each in nodes_in(parts[3]) if each.work in (asking.word, asking.remembered))
            what = "Tokens" if what == "Total" else what
            rivals = "the Active Players" if parts[1].type == PLAYER else f"all {parts[2].type}"
            has = "has" if holds else "does not have"
            return f"{value(parts[1])} {has} the {parts[0]} {what} of {rivals}, alone or in a tie"
        if work is asking.is_even:
            return f"{value(parts[0])} {is_} {'even' if parts[1] else 'odd'}"
        if work is asking.played:
            return f"{_actions(parts[0], self.names)} has {'' if holds else 'not '}been played this Turn"
        if work is asking.constant:
            return "" if bool(parts[0]) == holds else "never"
        return _CONDITIONS[work].format(*map(value, parts), is_=is_)

    def _adjective(self, name: str, owner: Node, holds: bool) -> str:
        if owner.type == GAME:
            return f"{name} {'holds' if holds else 'does not hold'}"
        if owner.type == MOVE and name == "Crossing":
            return f"the Move {'crosses' if holds else 'does not cross'} the river"
        nouns = ("Terminus", "Interchange", "Pass", "Timeout", "Drone")
        what = f"{'an' if name[0] == 'I' else 'a'} {name}" if name in nouns else name
        return f"{self.value(owner)} {'is' if holds else 'is not'} {what}"

    def _member(self, item: Node, things: Node, holds: bool) -> str:
        source, *conditions = things.parts
        called = self.value(item)
        self.in_hand.append((item.type, called))
        said = self.condition(Node(asking.both, tuple(c for c in conditions if c.work is not asking.is_playing)), holds)
        self.in_hand.pop()
        if source.work in (asking.all_of_type, asking.flagged):
            return said
        among = f"{called} {'is' if holds else 'is not'} among {self.value(source)}"
        return f"{among} {'and' if holds else 'or'} {said}" if conditions else among


def _is_all_of_a_colour(node: Node) -> bool:
    sign, each, number = node.parts
    if sign != "times" or each.work is not asking.constant or number.work is not asking.word:
        return False
    return str(each.parts[0]) == f"1 {number.parts[0]}"


def _that(type: str) -> str:
    return "those Tokens" if type == "Tokens" else f"that {type}"


def _name(node: Node) -> str:
    return str(node.parts[0] if node.work is asking.word else node.parts[0].name)


def _is_mixed(part: Node, outer: Any) -> bool:
    return (
        any(each.work in (asking.both, asking.either) and each.parts[1:] for each in nodes_in(part))
        and part.work is not outer
    )


def _flattened(steps: Sequence[Node]) -> Iterator[Node]:
    for step in steps:
        if step.work is doing.block:
            yield from _flattened(step.parts)
        else:
            yield step


_EFFECTS: dict[Any, str] = {
    doing.gains: "{0} gains {1}",
    doing.loses: "{0} loses {1}" + _SO_FAR_AS,
    doing.gives: "{0} gives {1} to {2}" + _SO_FAR_AS,
    doing.pays: "{me} must pay {0}",
    doing.goes: "{0} goes straight to {1}",
    doing.swaps: "{0} swaps places with {1}",
    doing.goes_again: "{me} takes another Turn, if this Turn is theirs and not their third in a row",
    doing.wins: "{0} wins",
    doing.decides: "it is for the Referee to decide whether the Play stands",
}
_VALUES: dict[Any, str] = {
    asking.mover: _MOVER,
    asking.former: "{0} as the Turn began",
    asking.as_number: "{0}",
    asking.as_tokens: "1 {0}",
    asking.as_amount: "{0}",
    asking.one_more: "more than {0}",
    asking.distance: "the distance from {0} to {1}",
    asking.members: "any Player in {0}",
    asking.neighbours: "the Stations next to {0}",
    asking.provided: "{1}, if {0}",
}
_CONDITIONS: dict[Any, str] = {
    asking.is_nothing: "{0} {is_} nothing",
    asking.equal: "{0} {is_} {1}",
    asking.among: "{0} {is_} among {1}",
    asking.any_member: "among {0} there {is_} {1}",
    asking.within: "{0} {is_} in {1}",
    asking.next_to: "{0} {is_} next to {1}",
    asking.spells: "{1} {is_} in the name of {0}",
    asking.is_playing: "{0} {is_} an Active Player",
}
