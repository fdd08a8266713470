"""The Pre-Move Actions worth trying in order to get somewhere."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations

from attrs import evolve

from nomic.engine.options import actions_after, moves_after, played
from nomic.engine.phases import before_move, from_move
from nomic.engine.play_cost import play_cost
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.phrase import Vocabulary
from nomic.model.play import Action, Move, Play
from nomic.model.verdict import Refusal

_SPEEDS = ("lv-up", "lv-down")
_STEERING = (*_SPEEDS, "lv-zero", "line-change")
# Actions that clear the way rather than change how the Piece goes. Token Running may pay for the rest.
_CLEARING = ("token-running", "sidestep", "bridges-down", "opening-mc", "purchasing", "rent")
_MOST_CLEARING = 6


def _with(draft: Play, *actions: Action) -> Play:
    return evolve(draft, before=(*draft.before, *actions))


def speeds_and_changes(blank: Turn, draft: Play, vocabulary: Vocabulary) -> Iterator[Play]:
    """The draft with each change of LV and each number of Line Changes that it can take, cheapest first."""
    turn = played(blank, draft)
    if turn.granted or not (turn.place and turn.player.started):
        yield draft
        return
    speeds = [draft, *(each.play for each in actions_after(blank, draft, vocabulary, _SPEEDS) if each.player.lv)]
    for _ in range(min(turn.rules.actions["line-change"].repeats, 5) + 1):
        yield from speeds
        speeds = [each.play for speed in speeds for each in actions_after(blank, speed, vocabulary, ["line-change"])]


def _clearing(blank: Turn, draft: Play, move: Move) -> list[Action]:
    """Those that might matter, legal or not as yet. Rent is tried for the Homes nearest the destination."""
    turn = played(blank, draft)
    distance = turn.board.distances(move.to.station) if move.to else {}
    owners = sorted((distance[p.home], name) for name, p in turn.players.items() if p.home and name != turn.mover)
    slots = {"purchasing": [{"possession": "Hard Hat"}], "rent": [{"player": name} for _, name in owners[:3]]}
    actions = [Action(id, FrozenMap(each)) for id in _CLEARING for each in slots.get(id, [{}])]
    funded = [draft, *filter(lambda each: _stands(blank, each), [_with(draft, actions[0])])]
    return [action for action in actions if any(_stands(blank, _with(each, action)) for each in funded)][
        :_MOST_CLEARING
    ]


def _stands(blank: Turn, draft: Play) -> bool:
    try:
        played(blank, draft)
    except Refusal:
        return False
    return True


def drafts_for(blank: Turn, draft: Play, move: Move, vocabulary: Vocabulary) -> Iterator[list[Play]]:
    """Batches of drafts that might reach the Move's Station: with one Action at most to clear the way, then more."""
    assert move.to
    others = [id for id, row in blank.rules.actions.items() if row.phase == "pre" and id not in _STEERING + _CLEARING]
    starts = [draft, *(turn.play for turn in actions_after(blank, draft, vocabulary, others))]
    if not played(blank, draft).player.started:
        starts.append(_with(draft, Action("declare-home", FrozenMap(station=move.to.station))))
    clearing = _clearing(blank, draft, move)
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
    if not played(blank, draft).player.started and not draft.before:
        drafts = [_with(draft, Action("declare-home", FrozenMap(station=move.to.station)))]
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
