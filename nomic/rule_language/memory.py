"""What enacted rules remember, and how it is shown and written into a GSD."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from nomic.plugin import FrozenMap, Mark, Ruleset, Section, Table, Tokens, directive, hookimpl, quoted, unreadable
from nomic.rule_language.rule import Memory
from nomic.rule_language.types import (
    FLAG,
    GAME,
    NUMBER,
    PLAYER,
    STATION,
    TEAM,
    TOKENS,
    everything,
    item_type,
    read_value,
    shown,
    stations_of,
)

_THE_GAME = "the game"
_FOR_GOOD = "for good"


class Kept(NamedTuple):
    """A value that lasts a Round has its `author`, and is `fresh` during the Turn that set it."""

    value: Any
    author: str = ""
    fresh: bool = False


class Remembered(NamedTuple):
    """Each value that is not blank, under its memory's name and its holder."""

    kept: FrozenMap[tuple[str, Any], Kept] = FrozenMap()


def memories(rules: Ruleset) -> dict[str, Memory]:
    return {memory.name: memory for rule in rules._written.values() for memory in rule.memories}


def blank(type: str) -> Any:
    return () if item_type(type) else {FLAG: False, NUMBER: 0, TOKENS: Tokens()}.get(type)


def recall(table: Table, memory: Memory, holder: Any) -> Any:
    kept = table.get(Remembered).kept.get((memory.name, holder))
    return kept.value if kept else blank(memory.type)


def by_holder(table: Table, name: str, type: str) -> dict[Any, Any]:
    """Each value of a memory that is not blank. There are none unless the rules have one of this name and type."""
    return {
        holder: kept.value for memory, holder, kept in _entries(table) if (memory.name, memory.type) == (name, type)
    }


def remember(table: Table, memory: Memory, holder: Any, value: Any, author: str, fresh: bool = True) -> None:
    kept, key = table.get(Remembered).kept, (memory.name, holder)
    if value is None or value == blank(memory.type):
        table.put(Remembered(kept.without(key)))
    else:
        table.put(Remembered(kept.set(key, Kept(value, author, fresh) if memory.spell == "Round" else Kept(value))))


def told(memory: Memory, holder: Any, value: Any) -> str:
    whose = "" if memory.holder == GAME else shown(memory.holder, holder)
    if memory.type == FLAG and not whose:
        return f"{memory.name} {'holds' if value else 'has ended'}"
    if memory.type == FLAG:
        return f"{whose} is {'' if value else 'no longer '}{memory.name}"
    return f"{whose}'s {memory.name}: {shown(memory.type, value)}".removeprefix("'s ")


def _entries(table: Table) -> Iterator[tuple[Memory, Any, Kept]]:
    if Remembered not in table.slices:
        return
    known = table.rules.derived(memories)
    for (name, holder), kept in sorted(table.get(Remembered).kept.items(), key=lambda entry: str(entry[0])):
        yield known[name], holder, kept


def forget_all_but(table: Table, names: set[str]) -> None:
    table.put(Remembered(FrozenMap({k: v for k, v in table.get(Remembered).kept.items() if k[0] in names})))


def _can_lapse(rules: Ruleset) -> bool:
    return any(memory.spell in ("Turn", "Round") for memory in memories(rules).values())


@hookimpl
def pass_turn(table: Table, player: str) -> None:
    if not table.rules.derived(_can_lapse):
        return
    for memory, holder, kept in _entries(table):
        if kept.fresh:
            remember(table, memory, holder, kept.value, kept.author, fresh=False)
        elif memory.spell == "Turn":
            remember(table, memory, holder, None, "")
        elif kept.author == player:
            _lapse(table, memory, holder)


def _lapse(table: Table, memory: Memory, holder: Any) -> None:
    remember(table, memory, holder, None, "")
    table.log(told(memory, holder, blank(memory.type)), memory.rule)


def _has_left(table: Table, type: str, thing: Any) -> bool:
    return type in (PLAYER, TEAM) and thing not in everything(table, type)


@hookimpl
def settle(table: Table) -> None:
    """A Player who has left is forgotten, and so is the Round of one who is not Active."""
    players = table.players
    for memory, holder, kept in _entries(table):
        if (
            _has_left(table, memory.holder, holder)
            or _has_left(table, memory.type, kept.value)
            or (kept.author and not (kept.author in players and players[kept.author].active))
        ):
            _lapse(table, memory, holder)
        elif item_type(memory.type) in (PLAYER, TEAM):
            left = tuple(each for each in kept.value if not _has_left(table, item_type(memory.type), each))
            remember(table, memory, holder, left, kept.author, kept.fresh)


def _lasting(kept: Kept) -> str:
    return f"until {kept.author}'s next Turn ends" if kept.author else ""


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [(m.rule, f"{told(m, holder, kept.value)} {_lasting(kept)}".strip()) for m, holder, kept in _entries(table)]
    yield Section("Remembered", rows, ("Rule", "What"))


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["remembered"] = [
        {"rule": memory.rule, "name": memory.name, "of": holder or None, "value": shown(memory.type, kept.value)}
        for memory, holder, kept in _entries(table)
    ]


@hookimpl
def marks(table: Table) -> Iterator[Mark]:
    """A Station has a flag for what is remembered of it or names it. A Line, Zone or Quadrant is shaded."""
    for memory, holder, kept in _entries(table):
        meaning = f"{memory.name} (rule {memory.rule})"
        label = memory.name if memory.type == FLAG else f"{memory.name}: {shown(memory.type, kept.value)}"
        values = kept.value if item_type(memory.type) else [kept.value]
        for type, thing in [(memory.holder, holder), *((item_type(memory.type) or memory.type, v) for v in values)]:
            if type == STATION:
                whose = f"{holder}'s {memory.name}" if memory.holder in (PLAYER, TEAM) else memory.name
                yield Mark(thing, "flag", label if memory.holder == STATION else whose, meaning=meaning)
            else:
                yield from (Mark(at, "shade", meaning=meaning) for at in stations_of(table, type, thing))


@hookimpl
def position(table: Table) -> Iterator[str]:
    for memory, holder, kept in _entries(table):
        values = kept.value if item_type(memory.type) else ["yes" if memory.type == FLAG else kept.value]
        whose = _THE_GAME if memory.holder == GAME else holder
        lasting = f"by {kept.author}" if kept.author else _FOR_GOOD
        yield f"@set memory {'; '.join(map(str, (memory.name, whose, lasting, *values)))}"


@directive("set memory {text}")
def set_memory(table: Table, text: str) -> None:
    """A memory's name; its holder; `for good`, or `by` whom its Round was begun; and its value or values."""
    name, *rest = (part.strip() for part in text.split(";"))
    memory = table.rules.derived(memories).get(name)
    if not memory or memory.spell == "Turn":
        raise unreadable(f"No rule remembers {quoted(name)} from one Turn to the next.")
    lasting = "by Cryer" if memory.spell else _FOR_GOOD
    if len(rest) < 3 or (len(rest) > 3 and not item_type(memory.type)) or rest[1][:3] != lasting[:3]:
        whose = _THE_GAME if memory.holder == GAME else f"<{memory.holder}>"
        raise unreadable("This is not of the right form.", f"Write @set memory {name}; {whose}; {lasting}; <value>")
    holder = "" if memory.holder == GAME else read_value(table, memory.holder, rest[0])
    author = read_value(table, "Player", rest[1].removeprefix("by ")) if memory.spell else ""
    values = [read_value(table, item_type(memory.type) or memory.type, each) for each in rest[2:]]
    value = tuple(sorted(set(values))) if item_type(memory.type) else values[0]
    remember(table, memory, holder, value, author, fresh=False)
