"""Changes of LV and of Line: how far the rules let a Player steer, and the Moves that steering opens."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from nomic.advice.next_steps import actions_from, moves_from
from nomic.engine.routes import Course, SearchTooLarge, routes_by_distance
from nomic.engine.turn import Turn
from nomic.model.board import Map, Place
from nomic.model.play import Move
from nomic.model.rules import ActionRow, Ruleset
from nomic.model.verdict import Refusal

MOST_CHANGES = 5


def speed_rows(rules: Ruleset) -> list[ActionRow]:
    """The Action that raises LV is first, and the one that lowers it last."""
    return [rules.actions[id] for id in rules.value("steering.speeds", tuple)]


def change_row(rules: Ruleset) -> ActionRow:
    return rules.actions[rules.value("steering.change", str)]


def lv_step(rules: Ruleset) -> int:
    """By how much LV may change in a Turn."""
    return max(1, *(row.most for row in speed_rows(rules)))


def at_other_speeds(blank: Turn, turn: Turn) -> Iterator[Turn]:
    return actions_from(blank, turn, [row.id for row in speed_rows(blank.rules)])


def speeds_and_changes(blank: Turn, turn: Turn) -> Iterator[Turn]:
    """A played draft with each change of LV and each number of Line Changes that it can take, cheapest first."""
    if turn.granted or not (turn.place and turn.player.started):
        yield turn
        return
    speeds = [turn, *(each for each in at_other_speeds(blank, turn) if each.player.lv)]
    change = change_row(turn.rules)
    yield from speeds
    for _ in range(min(change.repeats, MOST_CHANGES)):
        speeds = [each for speed in speeds for each in actions_from(blank, speed, [change.id])]
        yield from speeds


def reach(board: Map, course: Course) -> Iterator[tuple[int, Place, int]]:
    """Each LV up to the course's distance, where a normal Move could then end, and the fewest Line Changes it takes."""
    with suppress(SearchTooLarge):
        for lv, routes in routes_by_distance(board, course):
            fewest: dict[Place, int] = {}
            for route in routes:
                fewest[route.end] = min(route.changes, fewest.get(route.end, route.changes))
            yield from ((lv, place, changes) for place, changes in fewest.items())


def moves_after_each(blank: Turn, drafts: Iterable[Turn]) -> Iterator[Turn]:
    """Each Move at each LV, after the first of these played drafts that allows it."""
    known: dict[int, set[Move]] = {}
    for draft in drafts:
        with suppress(Refusal):
            moves = known.setdefault(draft.player.lv, set())
            for turn in moves_from(blank, draft, moves):
                moves.add(turn.play.move or Move())
                yield turn
