"""The Pre-Move Actions worth trying in order to get somewhere."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from attrs import evolve

from nomic.engine import hookspecs
from nomic.engine.options import actions_after, moves_after, played
from nomic.engine.phases import before_move, from_move
from nomic.engine.play_cost import play_cost
from nomic.engine.terrain import Blocked
from nomic.engine.turn import Turn, terrain_for
from nomic.model.phrase import Vocabulary
from nomic.model.play import Action, Move, Play
from nomic.model.verdict import Refusal

_MOST_CLEARING = 6


def _with(draft: Play, *actions: Action) -> Play:
    return evolve(draft, before=(*draft.before, *actions))


def speeds_and_changes(blank: Turn, draft: Play, vocabulary: Vocabulary) -> Iterator[Play]:
    """The draft with each change of LV and each number of Line Changes that it can take, cheapest first."""
    turn = played(blank, draft)
    if turn.granted or not (turn.place and turn.player.started):
        yield draft
        return
    faster_or_slower = actions_after(blank, draft, vocabulary, turn.rules.value("steering.speeds", tuple))
    speeds = [draft, *(each.play for each in faster_or_slower if each.player.lv)]
    change = turn.rules.value("steering.change", str)
    for _ in range(min(turn.rules.actions[change].repeats, 5) + 1):
        yield from speeds
        speeds = [each.play for speed in speeds for each in actions_after(blank, speed, vocabulary, [change])]


def _clearing(blank: Turn, draft: Play, move: Move, vocabulary: Vocabulary) -> list[Action]:
    """Those that might matter, legal as things stand or after the first of them, which may pay for the rest.

    Of an Action with a slot, only what takes an obstacle away is tried, and the three nearest the destination at most.
    """
    assert move.to
    distance, found = blank.board.distances(move.to.station), dict[Action, None]()
    starts = [draft]
    for id in blank.rules.value("steering.clearing", tuple):
        cleared: dict[Action, int] = {}
        for start in starts:
            obstacles = set(terrain_for(played(blank, start)))
            for turn in actions_after(blank, start, vocabulary, [id]):
                gone = obstacles - set(terrain_for(turn))
                if gone or not turn.done[-1].slots:
                    far = [distance[each.station] for each in gone if isinstance(each, Blocked)]
                    cleared[turn.done[-1]] = min(far, default=0)
        if cleared and not found:
            starts.append(_with(draft, next(iter(cleared))))
        found |= dict.fromkeys(sorted(cleared, key=cleared.__getitem__)[:3])
    return list(found)[:_MOST_CLEARING]


def _first_moves(blank: Turn, draft: Play, move: Move) -> list[Play]:
    """The draft with each opening that names the Move's Station, for a Player who has not started."""
    turn = played(blank, draft)
    if turn.player.started or not move.to:
        return []
    openings = turn.hooks.gather(hookspecs.openings, turn)
    return [_with(draft, *each) for each in openings if each[-1].slots.get("station") == move.to.station]


def _stands(blank: Turn, draft: Play) -> bool:
    try:
        played(blank, draft)
    except Refusal:
        return False
    return True


def drafts_for(blank: Turn, draft: Play, move: Move, vocabulary: Vocabulary) -> Iterator[list[Play]]:
    """Batches of drafts that might reach the Move's Station: with one Action at most to clear the way, then more."""
    assert move.to
    rules = blank.rules
    steering = (*rules.value("steering.speeds", tuple), *rules.value("steering.clearing", tuple))
    steering += (rules.value("steering.stop", str), rules.value("steering.change", str))
    others = [id for id, row in rules.actions.items() if row.phase == "pre" and id not in steering]
    starts = [draft, *(turn.play for turn in actions_after(blank, draft, vocabulary, others))]
    starts += _first_moves(blank, draft, move)
    clearing = _clearing(blank, draft, move, vocabulary)
    for sizes in ((0, 1), (2,), (3,)):
        cleared = [_with(start, *some) for size in sizes for some in combinations(clearing, size) for start in starts]
        yield [
            each for start in cleared if _stands(blank, start) for each in speeds_and_changes(blank, start, vocabulary)
        ]


def cheapest(blank: Turn, drafts: Iterable[Play], move: Move) -> Turn | None:
    found: list[Turn] = []
    for draft in drafts:
        with suppress(Refusal):
            found += moves_after(blank, draft, to=move.to)
    return min(found, key=play_cost, default=None)


def likely_obstacles(blank: Turn, draft: Play, move: Move, vocabulary: Vocabulary) -> Refusal:
    """Why no Play gets there: what is in the way at some LV that would do, or else that it is too far."""
    assert move.to
    drafts = list(speeds_and_changes(blank, draft, vocabulary))
    if not draft.before:
        drafts = _first_moves(blank, draft, move) or drafts
    refusals = []
    for each in [drafts[0], *drafts[:-8:-1]]:
        turn = blank.fork()
        turn.play = evolve(each, move=move)
        try:
            before_move(turn)
            from_move(turn, move)
        except Refusal as refusal:
            refusals.append(refusal)
    fallback = refusals[0] if refusals else blank.illegal("1.5.0", f"No Play was found that reaches {move.to}.")
    chosen = next((r for r in refusals if r.problems[0].rule not in ("1.5.0", "1.5.11")), fallback)
    return Refusal(chosen.outcome, *(evolve(problem, span=None) for problem in chosen.problems))
