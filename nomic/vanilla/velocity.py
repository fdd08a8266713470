"""Rules 1.6.1 and 1.20.a: Line Velocity and Speed Limits."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import (
    Action,
    FrozenMap,
    Table,
    Turn,
    action,
    directive,
    hookimpl,
    limits,
    listed,
    suggest,
    unreadable,
)


class SpeedLimits(NamedTuple):
    """The limits that Players have set, by Line."""

    by_line: FrozenMap[str, int] = FrozenMap()


def speed_limit(table: Table, line: str) -> int:
    """The Speed Limit of the Line with this code."""
    limit = table.get(SpeedLimits).by_line.get(line)
    return table.figure("speed-limit.start", int) if limit is None else limit


def check_lv(lv: int) -> int:
    if lv > limits.LV:
        raise unreadable(f"That is LV {lv}, and the referee's limit is {limits.LV}.")
    return lv


@hookimpl
def check_form(turn: Turn) -> None:
    stopped = False
    for played in turn.judged:
        row = turn.rules.actions[played.id]
        if stopped and row.group == "LV":
            turn.forbid("1.6.1/stopped", "LV may not be changed after an Action that set it to 0.", span=played.span)
        stopped = stopped or row.stops


@action("lv-up")
def lv_up(turn: Turn, number: int) -> None:
    lv = turn.player.lv
    if not turn.place:
        turn.forbid("1.6.1/limit", f"{turn.piece or turn.mover} is not on the Map.", "LV rises only once it is.")
    elif lv + number > (limit := speed_limit(turn, line := turn.place.line)):
        hint = suggest("{} reaches it.", Action("lv-up", FrozenMap({"number": limit - lv}))) if lv < limit else ""
        turn.forbid("1.6.1/limit", f"That makes LV {lv + number}; the Speed Limit on {line} is {limit}.", hint)
    turn.set_lv(turn.mover, check_lv(lv + number), "1.6.1")


@action("lv-down")
def lv_down(turn: Turn, number: int) -> None:
    turn.set_lv(turn.mover, turn.player.lv - number, "1.6.1")


@action("lv-zero")
def lv_zero(turn: Turn) -> None:
    turn.set_lv(turn.mover, 0, "1.6.1")


@action("speed-limit")
def setting_speed_limit(turn: Turn, number: int, line: str) -> None:
    station = turn.here("1.20.a").station
    if not turn.board.serves(line, station):
        turn.forbid("1.20.a", f"{line} does not serve {station}.", f"It is on {listed(turn.board.lines_at(station))}.")
    set_speed_limit.perform(turn, number, line)
    turn.log(f"The Speed Limit on {line} is {number}", "1.20.a")


@directive("set speed limit {number} on {line}")
def set_speed_limit(table: Table, number: int, line: str) -> None:
    table.put(SpeedLimits(table.get(SpeedLimits).by_line.set(line, check_lv(number))))


@directive("set {player} lv {number}")
def set_lv(table: Table, player: str, number: int) -> None:
    table.update(player, lv=check_lv(number))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    limits = [f"{limit} on {line}" for line, limit in sorted(table.get(SpeedLimits).by_line.items())]
    usual = table.figure("speed-limit.start", int)
    yield f"The Speed Limit is {', '.join(limits)} and {usual} elsewhere." if limits else f"The Speed Limit is {usual}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield from (f"@set {name} lv {player.lv}" for name, player in table.players.items() if player.lv)
    yield from (f"@set speed limit {n} on {line}" for line, n in sorted(table.get(SpeedLimits).by_line.items()))
