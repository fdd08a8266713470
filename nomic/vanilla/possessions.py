"""Rules 1.4.18 and 1.4.c: Possessions, the Emporium and Discarding."""

from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from attrs import evolve

from nomic.plugin import (
    Cost,
    Ruleset,
    Section,
    Table,
    Tokens,
    Turn,
    action,
    did_you_mean,
    directive,
    hookimpl,
    limits,
    listed,
    name_key,
    quoted,
    slot,
    unreadable,
)


def _keys(rules: Ruleset) -> dict[str, str]:
    return {rules.value(f"{key}.name", str): key for key in rules.members("possession")}


def _key(table: Table, possession: str) -> str:
    return table.rules.derived(_keys)[possession]


def catalogue(table: Table) -> Collection[str]:
    return table.rules.derived(_keys)


def has_quality(table: Table, possession: str, quality: str) -> bool:
    """Whether a Possession is Small, Sticky, Edible or the like."""
    return quality.lower() in map(str.lower, table.figure(f"{_key(table, possession)}.qualities", tuple))


def list_price(table: Table, possession: str) -> Tokens | None:
    key = f"{_key(table, possession)}.price"
    return table.figure(key, Tokens) if key in table.rules.figures else None


def check_exists(table: Table, possession: str) -> None:
    key = f"{_key(table, possession)}.repealed"
    if key in table.rules.figures and table.figure(key, bool):
        raise table.illegal(key, f"The {possession} does not exist in this game.")


def check_carried(turn: Turn, player: str, possession: str, rule: str) -> None:
    """Refuse under `rule` unless the Player carries the Possession."""
    carried = turn.players[player].possessions
    if possession not in carried:
        hint = f"They have {listed(carried)}." if carried else ""
        raise turn.illegal(rule, f"{player} has no {possession}.", hint)


def give(table: Table, player: str, possession: str, rule: str) -> None:
    """Give a Player a Possession."""
    carried = table.players[player].possessions
    _check_room(len(carried) + 1)
    table.update(player, possessions=(*carried, possession))
    table.log(f"{player} gains {_a(possession)}", rule)


def take(table: Table, player: str, possession: str, rule: str) -> None:
    """Take from a Player a Possession that they carry."""
    carried = list(table.players[player].possessions)
    carried.remove(possession)
    table.update(player, possessions=tuple(carried))
    table.log(f"{player} loses {_a(possession)}", rule)


def _a(possession: str) -> str:
    return f"{'an' if possession[0] in 'AEIOU' else 'a'} {possession}"


def _check_room(count: int) -> None:
    if count > limits.POSSESSIONS:
        raise unreadable(f"A Player may carry {limits.POSSESSIONS:,} Possessions.")


@slot("possession", domain=catalogue)
def read_possession(table: Table, text: str) -> str:
    if text in catalogue(table):
        return text
    first, _, rest = text.partition(" ")
    keys = name_key(text), name_key(rest if first.lower() in ("a", "an", "the") else text)
    for name in catalogue(table):
        if name_key(name) in keys:
            return name
    raise unreadable(f"No Possession is called {quoted(text)}.", did_you_mean(text, catalogue(table)))


def _price(turn: Turn, cost: Cost, possession: str) -> Cost:
    price = list_price(turn, possession) or Tokens()
    if "Railcard" in turn.player.possessions and price.covers(turn.figure("railcard.from", Tokens)):
        price = price.less(turn.figure("railcard.off", Tokens))
    return evolve(cost, tokens=cost.tokens + price)


def _on_sale(turn: Turn) -> Iterator[dict[str, Any]]:
    return ({"possession": name} for name in catalogue(turn) if list_price(turn, name) is not None)


@action("purchasing", price=_price, options=_on_sale)
def purchasing(turn: Turn, possession: str) -> None:
    check_exists(turn, possession)
    if list_price(turn, possession) is None:
        raise turn.illegal("1.4.18", f"The Emporium does not sell the {possession}.")
    if not has_quality(turn, possession, "Dispensable") and not turn.station("1.4.18").british_rail:
        _check_emporium(turn, possession, turn.station("1.4.18").name)
    give(turn, turn.mover, possession, "1.4.18")


def _check_emporium(turn: Turn, possession: str, where: str) -> None:
    if any(station.british_rail for station in turn.board.stations.values()):
        kind = turn.board.city.main_line
        turn.forbid("1.4.18", f"The {possession} is sold only at {kind} Stations, and {where} is not one.")
    elif len(turn.board.open_lines(where)) < 2 and turn.applies("1.4.18"):
        raise turn.illegal("3.0.c", f"The {possession} is sold only at Interchanges, and {where} is not one.")


@action("discarding")
def discarding(turn: Turn, possession: str) -> None:
    check_carried(turn, turn.mover, possession, "1.4.c")
    if has_quality(turn, possession, "Sticky"):
        turn.forbid("1.4.c", f"The {possession} is Sticky.", subject=possession)
    take(turn, turn.mover, possession, "1.4.c")


@hookimpl
def settle(table: Table) -> None:
    """A Possession that a house rule abolishes is gone."""
    if table.rules.amendments and (gone := table.rules.derived(_abolished)):
        for name, player in table.players.items():
            table.update(name, possessions=tuple(item for item in player.possessions if item not in gone))


def _abolished(rules: Ruleset) -> set[str]:
    amended = [key for key in rules.members("possession") if f"{key}.repealed" in rules.amendments]
    return {rules.value(f"{key}.name", str) for key in amended if rules.value(f"{key}.repealed", bool)}


@directive("set {player} carrying {text}")
def set_carrying(table: Table, player: str, text: str) -> None:
    names = [] if text.lower() in ("none", "nothing") else [name.strip() for name in text.split(",") if name.strip()]
    _check_room(len(names))
    carried = [read_possession.read(table, name) for name in names]
    for possession in dict.fromkeys(carried):
        check_exists(table, possession)
        if has_quality(table, possession, "Unique"):
            if carried.count(possession) > 1:
                raise unreadable(f"There is only one {possession}.")
            for other in [name for name, other in table.players.items() if possession in other.possessions]:
                take(table, other, possession, "1.4.18")
    table.update(player, possessions=tuple(carried))


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [
        (name, ", ".join(item if n == 1 else f"{item} x{n}" for item, n in Counter(player.possessions).items()))
        for name, player in table.players.items()
        if player.possessions
    ]
    yield Section("Possessions", rows, ("Player", "Carrying"))


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if player.possessions:
            yield f"@set {name} carrying {', '.join(player.possessions)}"
