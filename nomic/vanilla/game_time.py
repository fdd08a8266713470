"""Section 1.13: Game Time."""

import re
from collections.abc import Iterator
from typing import Any

from nomic.plugin import (
    Action,
    Cost,
    FrozenMap,
    GameTime,
    Table,
    Turn,
    action,
    directive,
    hookimpl,
    quoted,
    slot,
    suggest,
    unreadable,
)


def is_peak(table: Table) -> bool:
    """Whether Game Time is in Peak Hours."""
    hours = range(table.figure("peak.from", int), table.figure("peak.to", int) + 1)
    return table.time.day in [day[:3].title() for day in table.figure("peak.days", tuple)] and table.time.hhmm in hours


@slot("hhmm", lambda hhmm, spell: f"{hhmm:04}", "0<n>00", lambda turn: [each["hhmm"] for each in _hours(turn)])
def read_hhmm(table: Table, text: str) -> int:
    if not re.fullmatch("[0-9]{1,2}:?[0-9]{2}", text):
        raise unreadable(f"{quoted(text)} is not a length of time.", "An hour is +0100.")
    return int(text.replace(":", ""))


def minutes_bought(turn: Turn) -> int:
    return sum(played["hhmm"] // 100 * 60 for played in turn.play.actions if played.id == "game-time")


@hookimpl
def check_form(turn: Turn) -> None:
    limit = turn.figure("turn.minutes", int)
    for bought in turn.play.actions:
        if bought.id != "game-time":
            continue
        hours, minutes = divmod(bought["hhmm"], 100)
        most = turn.figure("game-time.hours", int)
        if bought in turn.judged and (minutes or not 1 <= hours <= most):
            message = f"Game Time is bought in whole hours, from +0100 to +{most:02}00."
            turn.forbid("game-time.hours", message, span=bought.span)
        limit += 60 * hours
    if turn.minutes > limit:
        hint = "Leave something out."
        if not minutes_bought(turn):
            more = Action("game-time", FrozenMap({"hhmm": 100 * _hours_needed(turn)}))
            advice = "Leave something out, or buy more time with {}."
            hint = suggest(advice, more, would=f"{hint} More time would help", otherwise=hint)
        last = turn.judged[-1].span if turn.judged else None
        turn.forbid("turn.minutes", f"This Turn takes {turn.minutes} minutes, and may take {limit}.", hint, span=last)


def _hours_needed(turn: Turn) -> int:
    return -((turn.figure("turn.minutes", int) - turn.minutes) // 60)


def _price(turn: Turn, cost: Cost, hhmm: int) -> Cost:
    hours = hhmm // 100
    return Cost(cost.tokens * hours, cost.plastic * hours, cost.any * hours)


def _hours(turn: Turn) -> Iterator[dict[str, Any]]:
    return ({"hhmm": 100 * hours} for hours in range(1, turn.figure("game-time.hours", int) + 1))


@action("game-time", price=_price, options=_hours)
def game_time(turn: Turn, hhmm: int) -> None:
    turn.log(f"This Turn may last {turn.figure('turn.minutes', int) + hhmm // 100 * 60} minutes", "1.13.1")


@directive("time {time}", "set time {time}")
def set_time(table: Table, time: GameTime) -> None:
    dawn = table.figure("clock.dawn", int)
    if 0 < time.hhmm < dawn * 100:
        table.forbid("clock.dawn", f"The clock skips from 0000 to {dawn:02}00, so it never reads {time}.")
    table.time = time.later(0, dawn)


@hookimpl
def position(table: Table) -> Iterator[str]:
    yield f"@set time {table.time}"
