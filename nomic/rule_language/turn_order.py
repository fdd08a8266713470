"""Missed Turns and extra ones. Nobody has more than three in a row."""

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from nomic.engine import hookspecs
from nomic.plugin import Ruleset, Table, counted, directive, hookimpl, limits
from nomic.rule_language.scope import pending
from nomic.vanilla import last_posted, order

_MOST_IN_A_ROW = 3


class Misses(NamedTuple):
    """A Player's slice: how many Turns they have still to miss."""

    turns: int = 0


class Streak(NamedTuple):
    """Who played last, and how many Turns in a row. It is kept only where a rule changes the order of play."""

    player: str = ""
    turns: int = 0


def miss_turns(table: Table, player: str, turns: int, rule: str) -> None:
    table.put_on_player(player, Misses(min(table.players[player].get(Misses).turns + turns, limits.MISSED_TURNS)))
    table.log(f"{player} is to miss {counted(turns, 'Turn')}", rule)


def _changes_order(rules: Ruleset) -> bool:
    return any(rule.changes_order for rule in rules._written.values())


def _has_had_enough(table: Table) -> bool:
    return table.get(Streak).turns >= _MOST_IN_A_ROW


@hookimpl(trylast=True)
def pass_turn(table: Table, player: str) -> None:
    if not table.rules.derived(_changes_order):
        return
    last = table.get(Streak)
    table.put(Streak(player, last.turns + 1 if last.player == player else 1))
    if (rule := pending(table).goes_again) and not table.winners:
        if _has_had_enough(table):
            table.remark(f"{player} takes no other Turn, since nobody has more than three in a row.")
        else:
            table.to_play = player
            table.log(f"{player} takes another Turn", rule)


@hookimpl(trylast=True)
def settle(table: Table) -> None:
    """A missed Turn passes as if it had been played, but takes no time. It waits if someone would have a fourth."""
    if Streak in table.slices and table.get(Streak).player not in table.players:
        table.put(Streak())
    while (player := table.to_play) and (turns := table.players[player].get(Misses).turns):
        after = table.fork()
        after.put_on_player(player, Misses(turns - 1))
        after.log(f"{player} misses a Turn", "1.3.2")
        _pass_over(after, player)
        if _has_had_enough(table) and after.to_play == table.get(Streak).player:
            return
        table.players, table.slices, table.to_play, table.events = (
            after.players,
            after.slices,
            after.to_play,
            after.events,
        )


def _pass_over(table: Table, player: str) -> None:
    streak, plain = (
        table.get(Streak),
        Table.of(table.freeze(), table.hooks, evolve(table.envelope, posted=last_posted(table))),
    )
    plain.events = table.events
    plain.hooks.run(hookspecs.pass_turn, plain, player, plain.fork())
    order.settle(plain)
    plain.put(streak)
    table.players, table.slices, table.to_play, table.events = plain.players, plain.slices, plain.to_play, plain.events


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    for name, player in table.players.items():
        if turns := player.get(Misses).turns:
            yield f"{name} is to miss {counted(turns, 'Turn')}."


@hookimpl
def position(table: Table) -> Iterator[str]:
    if (streak := table.get(Streak)).player:
        yield f"@set {streak.player} streak {streak.turns}"
    for name, player in table.players.items():
        if turns := player.get(Misses).turns:
            yield f"@set {name} missing {turns}"


@directive("set {player} streak {number}")
def set_streak(table: Table, player: str, number: int) -> None:
    table.put(Streak(player, number))


@directive("set {player} missing {number}")
def set_misses(table: Table, player: str, number: int) -> None:
    table.put_on_player(player, Misses(min(number, limits.MISSED_TURNS)))
