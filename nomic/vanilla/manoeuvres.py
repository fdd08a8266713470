"""Section 1.18: Manoeuvres and their Denial."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from nomic.plugin import (
    Ruleset,
    Spell,
    Table,
    Tokens,
    Turn,
    action,
    directive,
    hookimpl,
    listed,
    name_key,
    quoted,
    slot,
    unreadable,
)
from nomic.vanilla.drone import DRONE, stick_holder
from nomic.vanilla.names import read_player


class Progress(NamedTuple):
    """`trail` is where a Player's last Moves ended, as far back as could begin a Manoeuvre.

    They cannot earn those that are `spent`.
    """

    trail: tuple[str, ...] = ()
    spent: frozenset[str] = frozenset()


class Manoeuvre(NamedTuple):
    """A run of `stations`, or else of so many Termini."""

    key: str
    name: str
    stations: tuple[str, ...]
    length: int


def _manoeuvres(rules: Ruleset) -> Iterator[Manoeuvre]:
    for key in rules.members("manoeuvre"):
        stations = rules.value(f"{key}.stations", tuple) if f"{key}.stations" in rules.figures else None
        length = rules.value(f"{key}.termini", int) if stations is None else len(stations)
        yield Manoeuvre(key, rules.value(f"{key}.name", str), stations or (), length)


def _find_in_force(rules: Ruleset) -> list[Manoeuvre]:
    return [each for each in _manoeuvres(rules) if each.length and not rules.value(f"{each.key}.repealed", bool)]


def _stations_named(rules: Ruleset) -> frozenset[str]:
    return frozenset(station for manoeuvre in rules.derived(_find_in_force) for station in manoeuvre.stations)


def _in_force(table: Table) -> list[Manoeuvre]:
    return table.rules.derived(_find_in_force)


def _begins(table: Table, manoeuvre: Manoeuvre, run: tuple[str, ...]) -> bool:
    if manoeuvre.stations:
        return run == manoeuvre.stations[: len(run)]
    quadrants = {table.board.stations[name].quadrant for name in run if table.board.is_terminus(name)} - {0}
    return len(quadrants) == len(run) <= manoeuvre.length


def _steps_made(table: Table, manoeuvre: Manoeuvre, trail: tuple[str, ...]) -> int:
    return next((n for n in range(len(trail), 0, -1) if _begins(table, manoeuvre, trail[-n:])), 0)


def _reward(turn: Turn, manoeuvre: Manoeuvre, loser: str, rule: str, how: str) -> None:
    progress = turn.players[loser].get(Progress)
    turn.put_on_player(loser, progress._replace(spent=progress.spent | {manoeuvre.name}))
    turn.log(f"{turn.mover} {how} {manoeuvre.name}", rule)
    turn.gain(turn.mover, turn.figure(f"{manoeuvre.key}.reward", Tokens), rule)


@hookimpl
def after_move(turn: Turn) -> None:
    if not turn.route and (progress := turn.player.get(Progress)).trail:
        turn.put_on_player(turn.mover, progress._replace(trail=()))


@hookimpl
def collect(turn: Turn) -> None:
    assert turn.route
    end = turn.route.end.station
    # Most Moves end at a Station that is part of no Manoeuvre.
    is_part = end in turn.board.termini or end in turn.rules.derived(_stations_named)
    if not is_part and Progress not in turn.player.slices:
        return
    was, keep = turn.player.get(Progress), 0
    trail = (*was.trail, end)
    for manoeuvre in _in_force(turn):
        if end in (manoeuvre.stations or turn.board.termini) and manoeuvre.name not in was.spent:
            steps = _steps_made(turn, manoeuvre, trail)
            if steps == manoeuvre.length:
                _reward(turn, manoeuvre, turn.mover, "1.18.2", "completes the")
            else:
                keep = max(keep, steps)
    if keep or was.trail:
        turn.put_on_player(turn.mover, turn.player.get(Progress)._replace(trail=trail[len(trail) - keep :]))


@slot("manoeuvre")
def read_manoeuvre(table: Table, text: str) -> str:
    names = [manoeuvre.name for manoeuvre in _manoeuvres(table.rules)]
    for name in names:
        if name_key(name) == name_key(text):
            return name
    raise unreadable(f"No Manoeuvre is called {quoted(text)}.", f"They are {listed(names)}.")


def _write_attempt(attempt: tuple[str, str], spell: Spell) -> str:
    return "{}'s {}".format(*attempt)


@slot("attempt", _write_attempt, "<player>'s <manoeuvre>")
def read_attempt(table: Table, text: str) -> tuple[str, str]:
    """A Player and a Manoeuvre. The apostrophe may be missing."""
    names = {name_key(manoeuvre.name): manoeuvre.name for manoeuvre in _manoeuvres(table.rules)}
    for gap in re.finditer(" ", text):
        if name := names.get(name_key(text[gap.end() :])):
            owner = text[: gap.start()]
            if "'" in owner[-2:] or name_key(owner) not in map(name_key, table.players):
                owner = re.sub(r"(?i)(?<=.)(?:'s|'|s)$", "", owner)
            return read_player.read(table, owner), name
    raise unreadable(f"{quoted(text)} names no Player's Manoeuvre.", f"The Manoeuvres are {listed(names.values())}.")


def _attempts(turn: Turn) -> Iterator[dict[str, Any]]:
    for name, player in turn.players.items():
        if player.get(Progress).trail:
            yield from ({"attempt": (name, manoeuvre.name)} for manoeuvre in _in_force(turn))


def _check_denial(turn: Turn, player: str, manoeuvre: Manoeuvre) -> None:
    progress, station = turn.players[player].get(Progress), turn.moved_to("1.18.4/terms").station
    left = manoeuvre.length - _steps_made(turn, manoeuvre, progress.trail)
    if player == turn.mover or manoeuvre.name in progress.spent or left != 1:
        turn.forbid("1.18.4/terms", f"{player} is not an opponent with one Move of the {manoeuvre.name} left.")
    if _steps_made(turn, manoeuvre, (*progress.trail, station)) != manoeuvre.length:
        hint = f"It ends at {manoeuvre.stations[-1]}." if manoeuvre.stations else ""
        turn.forbid("1.18.4/terms", f"{station} would not have completed the {manoeuvre.name}.", hint)


@action("denying", options=_attempts)
def denying(turn: Turn, attempt: tuple[str, str]) -> None:
    player, name = attempt
    manoeuvre = next(each for each in _manoeuvres(turn.rules) if each.name == name)
    if turn.figure(f"{manoeuvre.key}.repealed", bool):
        raise turn.illegal(f"{manoeuvre.key}.repealed", f"The {name} is not played in this game.")
    if player == DRONE and stick_holder(turn.before) == turn.mover:
        turn.forbid("1.15.1/denial", f"{turn.mover} holds the Drone Stick, so may not Deny the Drone's Manoeuvre.")
    if turn.applies("1.18.4/terms"):
        _check_denial(turn, player, manoeuvre)
    _reward(turn, manoeuvre, player, "1.18.4", f"Denies {player}'s")


@directive("set {player} trail {stations}")
def set_trail(table: Table, player: str, stations: tuple[str, ...]) -> None:
    table.put_on_player(player, table.players[player].get(Progress)._replace(trail=stations))


@directive("set {player} spent {manoeuvre}")
def set_spent(table: Table, player: str, manoeuvre: str) -> None:
    progress = table.players[player].get(Progress)
    table.put_on_player(player, progress._replace(spent=progress.spent | {manoeuvre}))


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        trail, spent = player.get(Progress)
        for manoeuvre in _in_force(table):
            if manoeuvre.name in spent:
                yield f"{name} can no longer earn the {manoeuvre.name}."
            elif steps := _steps_made(table, manoeuvre, trail):
                yield f"{name} has made {steps} of the {manoeuvre.length} Moves of the {manoeuvre.name}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        trail, spent = player.get(Progress)
        if trail:
            yield f"@set {name} trail {', '.join(trail)}"
        yield from (f"@set {name} spent {manoeuvre}" for manoeuvre in sorted(spent))
