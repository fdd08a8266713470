"""Rule 0.8.a: how a clock runs, given the pauses and absences that have stopped it."""

from datetime import datetime
from typing import NamedTuple

from nomic.assembly.pause import Pause
from nomic.plugin import Table, hours_after, weekday_hours, write_moment
from nomic.vanilla.drone import DRONE, stick_holder


class Stop(NamedTuple):
    since: datetime
    until: datetime


class Absence(NamedTuple):
    """A Player's slice."""

    stop: Stop | None = None


class PastStops(NamedTuple):
    """Those that have ended since the last Play. The game's are pauses, and a Player's are absences."""

    stops: tuple[Stop, ...] = ()


def is_paused(table: Table) -> bool:
    """Whether the Speaker has stopped every clock."""
    return table.get(Pause).is_on


def away_until(table: Table, name: str) -> datetime | None:
    """When a Player's absence ends. That may have gone by, if nobody has played since."""
    stop = table.players[name].get(Absence).stop
    return stop.until if stop else None


def timekeeper(table: Table, player: str) -> str:
    """Whose clock runs in this Player's Turn."""
    return (stick_holder(table) or player) if player == DRONE else player


def _stops(table: Table, player: str | None) -> list[Stop]:
    stops = list(table.get(PastStops).stops)
    if player:
        own = table.players[timekeeper(table, player)]
        stops += own.get(PastStops).stops
        if absence := own.get(Absence).stop:
            stops.append(absence)
    return sorted(stops)


def hours_run(table: Table, since: datetime, now: datetime, player: str | None = None) -> float:
    """The weekday hours from `since` to `now`, less past pauses and the absences of `player`."""
    hours = 0.0
    for stop in _stops(table, player):
        if stop.since < now and stop.until > since:
            hours += weekday_hours(since, max(since, stop.since))
            since = min(stop.until, now)
    return round(hours + weekday_hours(since, now), 9)


def runs_out(table: Table, since: datetime, hours: int, player: str | None = None) -> datetime:
    """When `hours_run` reaches so many. It is never while `player` is away. A pause that is still on is not counted."""
    left = float(hours)
    for stop in _stops(table, player):
        if stop.until > since and stop.since < hours_after(since, left):
            left -= weekday_hours(since, max(since, stop.since))
            since = stop.until
    end = hours_after(since, left)
    back = away_until(table, timekeeper(table, player)) if player else None
    return max(end, back or end)


def check_clock_runs(table: Table, player: str | None = None) -> None:
    """Refuse what is done for want of time, if there is a pause or `player` is away."""
    if is_paused(table):
        table.forbid(
            "0.8.a", "The game is paused, so nobody can run out of time.", "The Speaker ends that with @resume."
        )
    if player and (until := away_until(table, name := timekeeper(table, player))):
        now = table.envelope.posted
        if not now or now < until:
            table.forbid("0.8.a", f"{name} is away until {write_moment(until)}, and their clock is stopped.")
