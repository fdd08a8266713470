"""Rule 2.12.2, Rule by Force."""

from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from nomic.plugin import Player, Subject, Table, Turn, directive, hookimpl, write_moment
from nomic.vanilla import (
    DRONE,
    away_until,
    check_clock_runs,
    hours_run,
    is_paused,
    runs_out,
    stick_holder,
    waiting_since,
)

from .waiting import LastTurn

_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Forcing(NamedTuple):
    """`forcer` is empty once the Forcing Player has resigned."""

    forcer: str = ""
    forced: str = ""
    since: datetime = _LONG_AGO


def _last_turn(player: Player) -> tuple[bool, datetime]:
    played, posted = player.get(LastTurn)
    return played, posted or _LONG_AGO


@directive("force {player}")
def force(table: Table, player: str) -> None:
    if table.winners:
        table.forbid("1.1.a/over", "The game is over.")
    if table.get(Forcing).forced:
        table.forbid("2.12.2", "The game is being Forced already.")
    if not table.players[player].active:
        table.forbid("2.12.2", f"{player} is Inactive, and only an Active Player may Force the game.")
    check_clock_runs(table)
    if not (last := waiting_since(table)):
        raise table.rules.undecided("2.12.1/posted", "The record does not say when the last Turn was posted.")
    now, idle = table.envelope.posted or last, table.figure("forcing.idle", int)
    if hours_run(table, last, now) < idle:
        message = f"The game has waited since {write_moment(last)}, which is less than {idle} weekday hours."
        table.forbid("forcing.idle", message, f"It may be Forced from {write_moment(runs_out(table, last, idle))}.")
    present = [
        other for name, other in table.players.items() if other.active and (away_until(table, name) or now) <= now
    ]
    slowest = min(present, key=_last_turn, default=table.players[player])
    table.put(Forcing(player, slowest.name, now))


@directive("set {player} forcing {forced:player} since {moment}")
def set_forcing(table: Table, player: str, forced: str, moment: datetime) -> None:
    table.put(Forcing(player, forced, moment))


@directive("set {player} forced since {moment}")
def set_forced(table: Table, player: str, moment: datetime) -> None:
    """A Forcing whose Forcing Player has resigned."""
    table.put(Forcing("", player, moment))


@hookimpl
def check_form(turn: Turn) -> None:
    if turn.play.move and turn.play.move.timeout:
        hint = "A slow game is Forced instead: @force."
        turn.forbid("2.12.2/timeouts", "There are no Timeouts in Free for All.", hint, span=turn.play.move.span)


@hookimpl
def check_play(turn: Turn) -> None:
    forcing, by = turn.get(Forcing), turn.envelope.by
    if forcing.forced and forcing.forced != turn.mover:
        turn.forbid("2.12.2", f"The game is being Forced, and {forcing.forced} must make the next Turn.")
    if by and by != (stick_holder(turn) if turn.mover == DRONE else turn.mover):
        _check_proxy(turn, forcing, by)


@hookimpl
def is_played_for(table: Table, player: str) -> bool | None:
    return player == table.get(Forcing).forced or None


def _check_proxy(turn: Turn, forcing: Forcing, by: str) -> None:
    if not forcing.forced:
        turn.forbid("2.12.2", f"{by} may play for {turn.mover} only when they are being Forced.")
        return
    if not turn.envelope.posted:
        raise turn.rules.undecided("2.12.1/posted", "This Play has no posting time.", span=turn.span)
    check_clock_runs(turn, forcing.forced)
    hours = turn.figure("forcing.forcer" if by == forcing.forcer else "forcing.anyone", int)
    if hours_run(turn, forcing.since, turn.envelope.posted, forcing.forced) < hours:
        when = write_moment(runs_out(turn, forcing.since, hours, forcing.forced))
        turn.forbid("2.12.2", f"{by} may play for {turn.mover} {hours} weekday hours into the Forcing: from {when}.")
    for action in turn.judged:
        if action.id == "giving-tokens":
            turn.forbid("2.12.2", "A Turn made for a Forced Player may not give Tokens away.", span=action.span)


@hookimpl
def waives(table: Table, rule: str, subject: Subject) -> bool:
    """A Forced Player may play though Inactive, and others may write for a Forced Drone."""
    if rule not in ("1.3.2/inactive", "1.15.1") or subject is None:
        return False
    return isinstance(table, Turn) and table.mover == table.get(Forcing).forced


@hookimpl
def pass_turn(table: Table, player: str) -> None:
    if player == table.get(Forcing).forced:
        table.put(Forcing())


@hookimpl
def settle(table: Table) -> None:
    if (forcing := table.get(Forcing)).forced:
        table.put(_what_is_left_of(table, forcing))
    if (forced := table.get(Forcing).forced) or not table.applies("1.3.2"):
        table.to_play = forced or None


def _what_is_left_of(table: Table, forcing: Forcing) -> Forcing:
    if table.winners or forcing.forced not in table.players or not table.applies("2.12.2"):
        return Forcing()
    if forcing.forcer not in table.players:
        return forcing._replace(forcer="") if table.applies("2.12.2/lasting") else Forcing()
    return forcing


@hookimpl
def deadline(table: Table) -> datetime | None:
    """When the game may be Forced or, once it has been, when someone else may first play for the Forced Player."""
    if is_paused(table):
        return None
    forcer, forced, since = table.get(Forcing)
    if forced:
        writers = ("forcer", "anyone") if forcer else ("anyone",)
        return runs_out(table, since, min(table.figure(f"forcing.{who}", int) for who in writers), forced)
    if (last := waiting_since(table)) and table.applies("2.12.2"):
        return runs_out(table, last, table.figure("forcing.idle", int))
    return None


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    forcer, forced, since = table.get(Forcing)
    if not forced:
        return
    first, then = (
        write_moment(runs_out(table, since, table.figure(f"forcing.{who}", int), forced))
        for who in ("forcer", "anyone")
    )
    # A stored GSD must agree with itself word for word.
    them = "them" if table.rules.edition >= 3 else "er"
    if forcer:
        yield f"{forced} is Forced. {forcer} may play for {them} from {first}, and anyone from {then}."
    else:
        yield f"{forced} is Forced. Anyone may play for {them} from {then}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    forcer, forced, since = table.get(Forcing)
    if forcer:
        yield f"@set {forcer} forcing {forced} since {write_moment(since)}"
    elif forced:
        yield f"@set {forced} forced since {write_moment(since)}"
