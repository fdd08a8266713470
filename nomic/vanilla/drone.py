"""Rule 1.15.1: the Drone, and the Stick that works it."""

from collections.abc import Iterator
from typing import NamedTuple

from nomic.plugin import Action, SpecialMove, State, Table, Turn, action, directive, hookimpl, suggest
from nomic.vanilla.possessions import give, take

DRONE = "Drone"
STICK = "Drone Stick"


class Stick(NamedTuple):
    """`fresh` is true from when the Stick changes hands until the Drone has had a Turn."""

    fresh: bool = False


def has_drone(table: Table) -> bool:
    return table.applies("1.15.1")


def people(table: Table | State) -> list[str]:
    """The Players other than the Drone, in order."""
    return [name for name in table.players if name != DRONE]


def stick_holder(table: Table) -> str | None:
    """Who carries the Drone Stick, if anyone does."""
    for name, player in table.players.items():
        if STICK in player.possessions:
            return name
    return None


def _is_worked(table: Table) -> bool:
    holder = stick_holder(table)
    return holder is not None and holder != DRONE and table.players[holder].active


@action("claiming-drone-stick")
def claiming_drone_stick(turn: Turn) -> None:
    holder = stick_holder(turn)
    if holder == turn.mover:
        turn.forbid("1.15.1/terms", f"{holder} has the Drone Stick already.")
    if _is_worked(turn) and (turn.get(Stick).fresh or holder != stick_holder(turn.before)):
        turn.forbid("1.15.1", f"The Drone has had no Turn since {holder} took the Stick.", "Claim it after that.")
    if holder:
        take(turn, holder, STICK, "1.15.1")
    give(turn, turn.mover, STICK, "1.15.1")


@hookimpl
def check_play(turn: Turn) -> None:
    if turn.mover != DRONE or turn.winners:
        return
    if not turn.player.active:
        message = "The Drone is Inactive, as no Active Player carries the Drone Stick."
        hint = suggest("A Player takes it up by {}.", Action("claiming-drone-stick"), later=True)
        turn.forbid("1.3.2/inactive", message, hint, subject=DRONE)
    by, holder, move = turn.envelope.by, stick_holder(turn), turn.play.move
    if by and by != holder and not (move and move.timeout):
        message = f"{holder or 'Nobody'} holds the Drone Stick, so {by} may not write its Plays."
        turn.forbid("1.15.1", message, subject=by)


@hookimpl
def is_played_for(table: Table, player: str) -> bool | None:
    return player == DRONE or None


@hookimpl
def start_turn(turn: Turn) -> None:
    """What the Drone may not do is refused before it does anything."""
    if turn.mover != DRONE:
        return
    for played in turn.judged:
        turn.action, turn.span = played, played.span
        if played.id in turn.figure("drone.may-not", tuple):
            turn.forbid("drone.may-not", "The Drone may not play this Action.")
        if played.id in ("rent", "giving-tokens") and played["player"] == stick_holder(turn):
            rule = "1.15.1/terms" if played.id == "rent" else "1.4.b/drone"
            turn.forbid(rule, f"The Drone may not pass Tokens to {played['player']}, who holds its Stick.")
    turn.action, turn.span = None, turn.play.span


@hookimpl
def special_moves(turn: Turn) -> list[SpecialMove]:
    if turn.mover != DRONE or turn.player.started:
        return []
    barred = {turn.board.goal} if turn.applies("1.15.1/terms") else set()
    anywhere = turn.board.stations.keys() - barred
    return [SpecialMove(anywhere, "1.15.1/terms", f"any Station but {turn.board.short_goal}")]


@hookimpl
def pass_turn(table: Table, player: str, before: Table) -> None:
    if stick_holder(table) != stick_holder(before):
        table.put(Stick(fresh=True))
    elif player == DRONE:
        table.put(Stick(fresh=False))


@hookimpl
def settle(table: Table) -> None:
    if DRONE in table.players and table.players[DRONE].active != (active := _is_worked(table)):
        table.update(DRONE, active=active)
        table.log(f"The Drone is now {'Active' if active else 'Inactive'}", "1.15.1")


@directive("set stick fresh")
def set_stick_fresh(table: Table) -> None:
    table.put(Stick(fresh=True))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    if _is_worked(table):
        waiting = " It may not be claimed before the Drone's next Turn." if table.get(Stick).fresh else ""
        yield f"{stick_holder(table)} holds the Drone Stick.{waiting}"


@hookimpl
def position(table: Table) -> Iterator[str]:
    if table.get(Stick).fresh:
        yield "@set stick fresh"
