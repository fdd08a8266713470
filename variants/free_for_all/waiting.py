"""Rule 2.12.1: the wait between one Player's Turns."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from nomic.plugin import Player, Section, Table, Turn, directive, hookimpl, hours_after, weekday_hours, write_moment


class LastTurn(NamedTuple):
    played: bool = False
    posted: datetime | None = None


@hookimpl
def needs_posting_times() -> bool:
    return True


@hookimpl
def check_play(turn: Turn) -> None:
    if not turn.applies("2.12.1", turn.mover):
        return
    played, last = turn.player.get(LastTurn)
    now, wait = turn.envelope.posted, turn.figure("free-for-all.wait", int)
    if played and not (last and now):
        untimed = "this Play" if last else "their last"
        message = f"{turn.mover} must wait {wait} hours, and {untimed} has no posting time."
        raise turn.rules.undecided("2.12.1/posted", message, "Give each Play a @posted time.", turn.span)
    if last and now and weekday_hours(last, now) < wait:
        message = f"{turn.mover} last played at {write_moment(last)}, and must wait {wait} hours, weekends aside."
        turn.forbid("free-for-all.wait", message, f"They may play from {write_moment(hours_after(last, wait))}.")


@hookimpl
def pass_turn(table: Table, player: str) -> None:
    table.put_on_player(player, LastTurn(True, table.envelope.posted))


@directive("set {player} played", "set {player} played at {moment}")
def set_played(table: Table, player: str, moment: datetime | None = None) -> None:
    table.put_on_player(player, LastTurn(True, moment))


def _may_play_from(table: Table, player: Player) -> str | None:
    last = player.get(LastTurn).posted
    if not last or not table.applies("2.12.1", player.name):
        return None
    return write_moment(hours_after(last, table.figure("free-for-all.wait", int)))


def _row(table: Table, player: Player) -> tuple[str, str, str]:
    played, last = player.get(LastTurn)
    if not played:
        return player.name, "none", "now"
    when = write_moment(last) if last else "undated"
    if not table.applies("2.12.1", player.name):
        return player.name, when, "now"
    return player.name, when, _may_play_from(table, player) or "ask the Referee"


@hookimpl
def sections(table: Table) -> Iterator[Section]:
    rows = [_row(table, player) for player in table.players.values() if player.active and not table.winners]
    yield Section("Who May Play", rows, ("Player", "Last Turn", "May play from"))


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    for name, player in data["players"].items():
        player["may_play_from"] = _may_play_from(table, table.players[name])


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        played, last = player.get(LastTurn)
        if played:
            yield f"@set {name} played" + (f" at {write_moment(last)}" if last else "")
