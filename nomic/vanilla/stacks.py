"""Section 1.14 and rule 1.4.19: Token Stacks, and where spent Tokens go."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from nomic.plugin import (
    Action,
    FrozenMap,
    Section,
    State,
    Table,
    Tokens,
    Turn,
    action,
    directive,
    hookimpl,
    listed,
    token_kind,
    unreadable,
)
from nomic.vanilla.places import read_station

Stack = tuple[str, ...]
_HOLDER = "Stack at "


class Stacks(NamedTuple):
    """Each Stack's Tokens, bottom first."""

    at: FrozenMap[str, Stack] = FrozenMap()


def token_stacks(table: Table | State) -> FrozenMap[str, Stack]:
    """Each Station that has a Stack, with its Tokens' codes, bottom first."""
    return table.get(Stacks).at


def spelt(stack: Sequence[str]) -> str:
    """A Stack as it is written, bottom first: `BlReBu`."""
    return "".join(stack).replace("Bk", "Bl")


def _tokens(stack: Stack) -> Tokens:
    return sum(map(Tokens.of, stack), Tokens())


def restack(table: Table, station: str, stack: Stack, rule: str) -> None:
    """Make the Stack at a Station read so. An empty one is gone."""
    everywhere, most = token_stacks(table), table.figure("stacks.most", int)
    if stack and station not in everywhere and len(everywhere) >= most and table.applies("stacks.most"):
        raise table.illegal(
            rule,
            f"There are {most} Stacks already, and there may be no more.",
            "Use one of them.",
            figures=["stacks.most"],
        )
    change = _tokens(stack) - _tokens(everywhere.get(station, ()))
    table.put(Stacks(everywhere.set(station, stack) if stack else everywhere.without(station)))
    text = f"The Stack at {station} {f'reads {spelt(stack)}' if stack else 'is gone'}"
    table.log(text, rule, _HOLDER + station, change)


def changed_this_turn(table: Table) -> frozenset[str]:
    return frozenset(event.holder.removeprefix(_HOLDER) for event in table.events if event.holder.startswith(_HOLDER))


def check_passed(turn: Turn, station: str, rule: str) -> None:
    if station not in turn.passed:
        hint = f"It passed through {listed(dict.fromkeys(turn.passed))}." if turn.passed else "Only a normal Move does."
        turn.forbid(rule, f"This Turn's Move does not pass through {station}.", hint)


@action("token-on", passes="station")
def token_on(turn: Turn, token: str, station: str) -> None:
    check_passed(turn, station, "1.14.3")
    stack = token_stacks(turn).get(station, ())
    if len(stack) >= turn.figure("stacks.height", int):
        turn.forbid("stacks.height", f"The Stack at {station} is full: it reads {spelt(stack)}.")
    turn.lose(turn.mover, Tokens.of(token), "1.14.3", "places")
    restack(turn, station, (*stack, token), "1.14.3")


@action("claiming-token", passes="station")
def claiming_token(turn: Turn, station: str) -> None:
    if not (stack := token_stacks(turn).get(station)):
        raise turn.illegal("1.14.a", f"{station} has no Token Stack.")
    check_passed(turn, station, "1.14.a")
    restack(turn, station, stack[:-1], "1.14.a")
    turn.gain(turn.mover, Tokens.of(stack[-1]), "1.14.a", "claims")


def stack_spent(turn: Turn, tokens: Tokens, station: str, payer_at: str | None) -> None:
    """Put Tokens that someone at `payer_at` has lost onto a Stack, as far as they fit."""
    stations = turn.board.stations
    if station == turn.board.goal:
        turn.forbid("1.4.19/terms", f"Spent Tokens may not be stacked on {turn.board.short_goal}.")
    if not payer_at:
        turn.forbid("1.4.19/terms", f"{turn.piece or turn.mover} is not on the Map, so cannot stack what they spend.")
    elif (quadrant := stations[station].quadrant) == stations[payer_at].quadrant:
        message = f"{station} and {payer_at} are both in Quadrant {quadrant}."
        turn.forbid("1.4.19", message, "Name a Station in another Quadrant.")
    stack, height = token_stacks(turn).get(station, ()), turn.figure("stacks.height", int)
    added = [kind for kind, number in tokens.held() for _ in range(min(number, height))][: max(0, height - len(stack))]
    if added:
        restack(turn, station, (*stack, *added), "1.4.19")


@hookimpl
def check_form(turn: Turn) -> None:
    for played in turn.judged:
        if played.choices and (choice := played.choice("stacking")):
            row = turn.row(played)
            if not row.stackable or not row.spends:
                rule = f"{row.id}.stackable" if row.spends else "1.4.19/terms"
                turn.forbid(rule, "What this Action takes cannot be stacked.", span=choice.span)


@hookimpl
def fillings(turn: Turn, id: str) -> Iterator[Action]:
    """Spent Tokens may start a Stack on most of the Map, so only the Stacks that there are get listed."""
    if id == "stacking":
        yield from (Action(id, FrozenMap(station=station)) for station in token_stacks(turn))


@hookimpl
def paid_with_choices(turn: Turn, action: Action) -> None:
    if choice := action.choice("stacking"):
        stack_spent(turn, turn.paid, choice["station"], turn.place.station if turn.place else None)


@hookimpl
def settle(table: Table) -> None:
    """Only a house rule can leave Stacks outside their limits."""
    rules = table.rules
    heights = [len(stack) for stack in token_stacks(table).values()] if rules.amendments else []
    if heights and (len(heights) > rules.value("stacks.most", int) or max(heights) > rules.value("stacks.height", int)):
        table.forbid("1.14.3", "The Stacks on the Map would be over that limit.", "Use @set stack first.")


@directive("set stack {text}")
def set_stack(table: Table, text: str) -> None:
    name, _, spelling = text.rpartition(" ")
    if not name or not re.fullmatch(r"(?:[a-zA-Z]{2})+", spelling):
        raise unreadable("This needs a Station and its Tokens.", "Write it like this: @set stack <station> BlReBuRe")
    station = read_station.read(table, name)
    stack = () if spelling.lower() == "none" else tuple(map(token_kind, re.findall("..", spelling)))
    if len(stack) > (height := table.figure("stacks.height", int)):
        table.forbid("stacks.height", f"A Stack holds {height} Tokens; this has {len(stack)}.")
    restack(table, station, stack, "1.14.3")


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [
        (name, str(table.board.stations[name].quadrant), spelt(stack))
        for name, stack in sorted(token_stacks(table).items())
    ]
    yield Section("Token Stacks", rows, ("Station", "Quadrant", "Bottom first"))


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@set stack {station} {spelt(stack)}" for station, stack in sorted(token_stacks(table).items()))


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["stacks"] = {station: spelt(stack) for station, stack in sorted(token_stacks(table).items())}
