"""Rules 2.6.1 to 2.6.3: who is on which Team."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import Any, NamedTuple

from nomic.plugin import Table, directive, hookimpl, listed, name_key
from nomic.vanilla import DRONE, new_name, people, stick_holder


class Team(NamedTuple):
    colour: str = ""


class Consent(NamedTuple):
    """Whether everyone has agreed to the `@players` or `@join` that comes next."""

    given: bool = False


def team_of(table: Table, player: str) -> str:
    member = stick_holder(table) if player == DRONE and table.applies("2.6.3") else player
    return table.players[member].get(Team).colour if member else ""


def team_mates(table: Table, player: str) -> list[str]:
    team = team_of(table, player)
    return [other for other in table.players if team and other != player and team_of(table, other) == team]


def _sizes(table: Table, but: str | None = None) -> Counter[str]:
    return Counter(team_of(table, player) for player in people(table) if player != but)


@directive("set {player} team {text}")
def set_team(table: Table, player: str, text: str) -> None:
    if player == DRONE:
        table.forbid("2.6.3", "The Drone is on the Team of whoever holds its Stick.")
    others = [colour for colour in _sizes(table, but=player) if colour]
    colour = next((colour for colour in others if name_key(colour) == name_key(text)), new_name(text))
    for other in others:
        if other != colour and other[0].casefold() == colour[0].casefold():
            table.forbid("2.6.1", f"The {other} and {colour} Teams would share an initial.")
    table.put_on_player(player, Team(colour))


@hookimpl
def enrol(table: Table, player: str, label: str) -> bool:
    colour, comma, remark = label.rpartition(",")
    if comma and name_key(remark) == "agreed":
        table.put(Consent(given=True))
        label = colour.strip()
    if label:
        set_team.perform(table, player, label)
    return True


@directive("agreed")
def agreed(table: Table) -> None:
    table.put(Consent(given=True))


@hookimpl
def check_players(table: Table, joiner: str | None) -> None:
    for player in people(table):
        if not team_of(table, player):
            table.forbid("2.6.1/terms", f"{player} has no Team.", f"Write it in brackets: {player} (Red).")
    if joiner:
        _check_join(table, joiner)
        if table.applies("2.6.1/seat", joiner):
            _seat_apart(table, joiner)
    else:
        _check_start(table)
    table.put(Consent())


def _check_start(table: Table) -> None:
    sizes, needed = _sizes(table), table.figure("teams.players", int)
    hint = "If everyone agrees to start anyway, put @agreed above @players."
    if len(sizes) < 2:
        table.forbid("2.6.1", "There must be more than one Team.")
    if table.get(Consent).given:
        return
    if len(set(sizes.values())) > 1:
        table.forbid("2.6.1", f"The Teams are unequal: {listed(f'{c} has {n}' for c, n in sizes.items())}.", hint)
    # A game with no Drone needs as many people as one with.
    if (has := len(people(table)) + 1) < needed:
        table.forbid("teams.players", f"A Team Game needs {needed} Players, counting the Drone; this has {has}.", hint)


def _check_join(table: Table, joiner: str) -> None:
    sizes, colour = _sizes(table, but=joiner), team_of(table, joiner)
    if list(sizes) == [colour]:
        table.forbid("2.6.1", f"{colour} is the only Team, so {joiner} must start another.")
    if smaller := [other for other, size in sizes.items() if size < sizes[colour]]:
        table.forbid("2.6.1", f"{joiner} may not join {colour} while {listed(smaller)} has fewer Players.")
    if not table.get(Consent).given:
        hint = f"If they have all agreed, write @join {joiner} ({colour}, agreed)."
        table.forbid("2.6.1", "Joining midway needs everyone's consent.", hint)


def _seat_apart(table: Table, joiner: str) -> None:
    """Move a late joiner to the last seat with no team-mate on either side, if there is one. The Drone stays last."""
    others, mates = [name for name in people(table) if name != joiner], team_mates(table, joiner)
    for seat in range(len(others), 0, -1):
        if others[seat - 1] not in mates and others[seat % len(others)] not in mates:
            order = [*others[:seat], joiner, *others[seat:], DRONE]
            table.players = {name: table.players[name] for name in order if name in table.players}
            return


@hookimpl
def pass_turn(table: Table) -> None:
    table.put(Consent())


@hookimpl
def seating(players: Sequence[str]) -> list[str]:
    """Seat next someone from the largest Team that did not just sit, keeping the first seat's Team off the last."""
    waiting: dict[str, list[str]] = {}
    for player in players:
        waiting.setdefault(name_key(player.partition("(")[2]), []).append(player)
    seats: list[str] = []
    teams: list[str] = []
    while any(waiting.values()):
        left = [team for team, members in waiting.items() if members]
        team = max(left, key=lambda t: (t not in teams[-1:], len(waiting[t]), t in teams[:1]))
        teams.append(team)
        seats.append(waiting[team].pop(0))
    return seats


@hookimpl
def make_up_players(players: Sequence[str]) -> Sequence[str]:
    if any("(" in player for player in players):
        return players
    spare = [name for name in ("Rushton", "Garden", "Cryer", "Trellis", "Lyttleton", "Bot0") if name not in players]
    names = [*players, *spare][: max(4, len(players) + len(players) % 2)]
    return [f"{name} ({colour})" for name, colour in zip(names, cycle(("Red", "Green")), strict=False)]


@hookimpl
def badge(table: Table, player: str) -> str | None:
    """2.6.2: Colouring."""
    if not table.applies("2.6.2"):
        return None
    return team_of(table, player)[:1].upper() or None


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for colour in filter(None, _sizes(table)):
        yield f"{colour} Team: {', '.join(name for name in table.players if team_of(table, name) == colour)}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if colour := player.get(Team).colour:
            yield f"@set {name} team {colour}"
    if table.get(Consent).given:
        yield "@agreed"


@hookimpl
def describe(table: Table, data: dict[str, Any]) -> None:
    for name, player in data["players"].items():
        player["team"] = team_of(table, name) or None
