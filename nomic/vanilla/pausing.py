"""Rule 0.8.a: `@pause`, `@resume`, `@away` and `@back`."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from nomic.assembly.pause import Pause, after_pause
from nomic.assembly.proposals import Assembly
from nomic.plugin import Table, counted, directive, hookimpl, read_day_near, time_of, unreadable, write_moment
from nomic.vanilla.clocks import Absence, PastStops, Stop, away_until, is_paused, timekeeper
from nomic.vanilla.drone import DRONE
from nomic.vanilla.timeouts import start_clocks_afresh, waiting_since
from nomic.vanilla.winning import check_not_over


def _now(table: Table) -> datetime | None:
    return time_of(table.envelope)[0] or waiting_since(table)


@directive("pause")
def pause(table: Table) -> None:
    if not table.players:
        raise unreadable("There is no game to pause yet.", "@players comes first.")
    check_not_over(table)
    if is_paused(table):
        table.remark("The clocks are stopped already.")
        return
    table.put(Pause(True, _now(table)))
    table.log("Every clock is stopped", "0.8.a")


@directive("resume")
def resume(table: Table) -> None:
    if not is_paused(table):
        table.remark("There is no pause to end.")
        return
    since, now = table.get(Pause).since or waiting_since(table), _now(table)
    table.put(Pause())
    table.log("The clocks run again", "0.8.a")
    if not since or not now or now <= since:
        return
    if waiting_since(table):
        set_past_pause.perform(table, since, now)
    for proposal in table.get(Assembly).open_proposals:
        table.put(table.get(Assembly).with_proposal(after_pause(proposal, since, now)))


@directive("away {player} until {text}")
def away(table: Table, player: str, text: str) -> None:
    check_not_over(table)
    if player == DRONE:
        raise table.illegal("0.8.a", "The Drone is never away. Its clock is that of whoever carries the Drone Stick.")
    now, days = _now(table), table.figure("away.days", int)
    moment = read_day_near(text, now)
    if now and moment <= now:
        raise table.illegal("0.8.a", f"{write_moment(moment)} has gone by: it is {write_moment(now)}.")
    was = table.players[player].get(Absence).stop
    if was and (not now or now < was.until):
        since = min(was.since, now or was.since)
    else:
        _end_absence(table, player)
        since = now or moment - timedelta(days=days)
    if moment > (latest := since + timedelta(days=days)):
        message = f"A Player may be away for {counted(days, 'day')} at most, which is until {write_moment(latest)}."
        table.forbid("0.8.a", message, f"For longer, use @inactive {player}.", figures=["away.days"])
    table.put_on_player(player, Absence(Stop(since, moment)))
    table.log(f"{player} is away until {write_moment(moment)}", "0.8.a")


@directive("back {player}")
def back(table: Table, player: str) -> None:
    if away_until(table, player):
        _end_absence(table, player)
        table.log(f"{player} is back", "0.8.a")


def _end_absence(table: Table, player: str) -> None:
    stop, now = table.players[player].get(Absence).stop, _now(table)
    table.put_on_player(player, Absence())
    if stop and now and now > stop.since and waiting_since(table):
        set_past_absence.perform(table, player, stop.since, min(now, stop.until))


def _still_to_end(past: PastStops, now: datetime | None) -> PastStops:
    return PastStops(tuple(stop for stop in past.stops if now and stop.until > now))


@hookimpl
def pass_turn(table: Table, player: str) -> None:
    """A Play starts every clock afresh, so what stopped one before it is forgotten."""
    start_clocks_afresh(table)
    now = table.envelope.posted
    if PastStops in table.slices:
        table.put(_still_to_end(table.get(PastStops), now))
    for name, other in table.players.items():
        if PastStops in other.slices:
            table.put_on_player(name, _still_to_end(other.get(PastStops), now))
        if Absence in other.slices and (until := away_until(table, name)):
            has_played = name == timekeeper(table, player) and table.envelope.by in (None, "", name)
            if has_played or (now and now >= until):
                table.put_on_player(name, Absence())


@directive("set clocks paused", "set clocks paused since {moment}")
def set_paused(table: Table, moment: datetime | None = None) -> None:
    table.put(Pause(True, moment))


@directive("set clocks stopped from {since:moment} until {until:moment}")
def set_past_pause(table: Table, since: datetime, until: datetime) -> None:
    table.put(PastStops((*table.get(PastStops).stops, _stop(since, until))))


@directive("set {player} away from {since:moment} until {until:moment}")
def set_away(table: Table, player: str, since: datetime, until: datetime) -> None:
    table.put_on_player(player, Absence(_stop(since, until)))


@directive("set {player} stopped from {since:moment} until {until:moment}")
def set_past_absence(table: Table, player: str, since: datetime, until: datetime) -> None:
    table.put_on_player(player, PastStops((*table.players[player].get(PastStops).stops, _stop(since, until))))


def _stop(since: datetime, until: datetime) -> Stop:
    if until < since:
        raise unreadable("This ends before it begins.")
    return Stop(since, until)


def _written(stop: Stop) -> str:
    return f"from {write_moment(stop.since)} until {write_moment(stop.until)}"


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if is_paused(table):
        yield "Paused: every clock is stopped, and each deadline will move on by the time paused."
    for name in table.players:
        if until := away_until(table, name):
            yield f"{name} is away until {write_moment(until)}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if is_paused(table):
        since = table.get(Pause).since
        yield f"@set clocks paused since {write_moment(since)}" if since else "@set clocks paused"
    for stop in table.get(PastStops).stops:
        yield f"@set clocks stopped {_written(stop)}"
    for name, player in table.players.items():
        for stop in player.get(PastStops).stops:
            yield f"@set {name} stopped {_written(stop)}"
        if absence := player.get(Absence).stop:
            yield f"@set {name} away {_written(absence)}"


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    data["paused"] = is_paused(table)
    for name in table.players:
        until = away_until(table, name)
        data["players"][name]["away_until"] = until and write_moment(until)
