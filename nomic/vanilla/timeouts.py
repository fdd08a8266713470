"""Rule 1.3.5: Timeouts."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from nomic.plugin import Table, Turn, counted, directive, hookimpl, write_moment
from nomic.vanilla.clocks import check_clock_runs, hours_run, is_paused, runs_out
from nomic.vanilla.drone import DRONE


class LastPlay(NamedTuple):
    posted: datetime | None = None


class Clock(NamedTuple):
    """When the hours of this Turn began to run, if that was not at the last Play."""

    started: datetime | None = None


class Timeouts(NamedTuple):
    in_a_row: int = 0


def last_posted(table: Table) -> datetime | None:
    """When the last Play was sent, if the record says."""
    return table.get(LastPlay).posted


def waiting_since(table: Table) -> datetime | None:
    """From when the next Play has been awaited, if the record says."""
    return max(filter(None, (last_posted(table), table.get(Clock).started)), default=None)


def keep_time(table: Table, was_to_play: str | None, now: datetime | None, is_own: bool) -> None:
    """After a directive: a Turn that it has brought about has its full hours, and so has one that had no clock."""
    if not now or not table.to_play or not table.applies("1.3.5/start"):
        return
    since = waiting_since(table)
    has_changed_hands = since is not None and since < now and table.to_play != was_to_play
    if has_changed_hands or (since is None and is_own):
        table.put(Clock(now))


def _is_timeout(turn: Turn) -> bool:
    return bool(turn.play.move and turn.play.move.timeout)


@hookimpl
def check_form(turn: Turn) -> None:
    if _is_timeout(turn) and turn.play.actions:
        turn.forbid("1.3.5/pass", "A Timeout holds no Actions.", span=turn.play.actions[0].span)


@hookimpl
def check_move(turn: Turn) -> None:
    if not _is_timeout(turn):
        return
    check_clock_runs(turn, turn.mover)
    last, allowed = waiting_since(turn), turn.figure("timeout.hours", int)
    if not last or not turn.envelope.posted:
        lacking = "the last Play" if turn.envelope.posted else "this Play"
        turn.remark(f"With no @posted time for {lacking}, the {counted(allowed, 'hour')} were not checked (1.3.5).")
    elif (waited := hours_run(turn, last, turn.envelope.posted, turn.mover)) < allowed:
        gone = counted(max(0, int(waited)), "hour")
        turn.forbid("1.3.5", f"{turn.mover} has {allowed} hours, weekends aside, and has had {gone}.")


@hookimpl
def end_turn(turn: Turn) -> None:
    was = turn.player.get(Timeouts).in_a_row
    count = was + 1 if _is_timeout(turn) else 0
    if count and count >= turn.figure("timeout.in-a-row", int) and turn.mover != DRONE:
        turn.update(turn.mover, active=False)
        turn.log(f"{turn.mover} is now Inactive", "1.3.5")
        count = 0
    if count != was:
        turn.put_on_player(turn.mover, Timeouts(count))


def start_clocks_afresh(table: Table) -> None:
    """After a Play, the next Player's hours run from when it was posted."""
    if table.envelope.posted != table.get(LastPlay).posted:
        table.put(LastPlay(table.envelope.posted))
    if Clock in table.slices:
        table.put(Clock())


@hookimpl
def deadline(table: Table) -> datetime | None:
    if (last := waiting_since(table)) and table.to_play and table.applies("1.3.5") and not is_paused(table):
        return runs_out(table, last, table.figure("timeout.hours", int), table.to_play)
    return None


@directive("set {player} timeouts {number}")
def set_timeouts(table: Table, player: str, number: int) -> None:
    table.put_on_player(player, Timeouts(number))


@directive("set last play {moment}")
def set_last_play(table: Table, moment: datetime) -> None:
    table.put(LastPlay(moment))


@directive("clock {moment}")
def start_clock(table: Table, moment: datetime) -> None:
    """It never takes time from a Player."""
    table.put(Clock(max(moment, table.get(Clock).started or moment)))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if count := player.get(Timeouts).in_a_row:
            yield f"{name} has had {counted(count, 'Timeout')} in a row."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if count := player.get(Timeouts).in_a_row:
            yield f"@set {name} timeouts {count}"
    if posted := table.get(LastPlay).posted:
        yield f"@set last play {write_moment(posted)}"
    if started := table.get(Clock).started:
        yield f"@clock {write_moment(started)}"
