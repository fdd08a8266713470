"""Why the search found no Play to a Station."""

from collections.abc import Iterator
from contextlib import suppress

from attrs import evolve

from nomic.advice.next_steps import played
from nomic.advice.play_cost import play_cost
from nomic.advice.search import POSITIONS, WayFinder
from nomic.advice.steering import speed_rows, speeds_and_changes
from nomic.advice.trials import Miss, OutOfPositions, performed, strict
from nomic.advice.turn_end import refusal_at_end
from nomic.engine import hookspecs
from nomic.engine.phases import before_move, from_move
from nomic.model.names import counted
from nomic.model.play import Move, Play
from nomic.model.verdict import Outcome, Problem, Refusal

# The rules that a Move breaks merely by not getting there.
_GEOMETRY = ("1.5.0", "1.5.11")
_FASTEST_DRAFTS = 7


def why_no_way(finder: WayFinder) -> Refusal:
    """What stops the nearest miss; or else what lies on the track; or else that it is too far."""
    finder.trials.budget.positions = POSITIONS
    refusal = None
    with suppress(OutOfPositions):
        refusal = _at_the_end(finder) or _nearest_miss(finder) or _on_the_track(finder)
    finder.trials.budget.positions = POSITIONS
    refusal = refusal or _out_of_reach(finder)
    first, *rest = [evolve(problem, span=None) for problem in refusal.problems]
    if finder.gave_up:
        first = evolve(first, hint=f"{first.hint} The search stopped at its budget with none found.".strip())
    return Refusal(refusal.outcome, first, *rest)


def _at_the_end(finder: WayFinder) -> Refusal | None:
    if not (turn := min(filter(finder.effects.ends_there, finder.unfinished), key=play_cost, default=None)):
        return None
    turn.explains = True
    return refusal_at_end(turn)


def _nearest_miss(finder: WayFinder) -> Refusal | None:
    effects = finder.effects
    start, clearing = strict(effects.start), {each.action for each in effects.kinds.clearings}
    # To name the wrong thing, such as a Hat to eat, is no near miss.
    absurd = {action for action, _ in effects.all if action.slots.keys() - {"number"} and not performed(start, action)}
    misses = [turn for turn in finder.near_misses if absurd.isdisjoint(turn.play.before) and not turn.play.after]
    for turn in sorted(misses, key=lambda turn: (len(clearing.intersection(turn.play.before)), play_cost(turn))):
        if obstacles := finder.missing.obstacles(turn.play):
            problems = [problem for miss in obstacles for problem in miss.refusal.problems]
            if len(obstacles) > 1:
                problems[0] = evolve(problems[0], hint="What would lift that cannot be played this Turn.")
            if clearing.intersection(turn.play.before) and (lying := _on_the_track(finder)):
                problems = [evolve(lying.problems[0], hint="It cannot be cleared this Turn."), *problems]
            return Refusal(obstacles[0].refusal.outcome, *problems)
    return None


def _drafts(finder: WayFinder) -> Iterator[Play]:
    effects = finder.effects
    draft = finder.opened or effects.draft
    if not effects.real.player.started and not draft.before:
        for opening in effects.real.hooks.gather(hookspecs.openings, effects.real):
            if opening[-1].slots.get("station") == effects.goal.station:
                yield evolve(draft, before=opening)
    drafts = [each.play for each in speeds_and_changes(effects.blank, played(effects.blank, draft))]
    yield from [drafts[0], *drafts[: -_FASTEST_DRAFTS - 1 : -1]]


def _on_the_track(finder: WayFinder) -> Refusal | None:
    effects, move = finder.effects, Move(finder.effects.goal)
    for draft in _drafts(finder):
        turn = effects.blank.fork()
        turn.play = evolve(draft, move=move)
        try:
            before_move(turn)
            from_move(turn, move)
        except Refusal as refusal:
            if refusal.problems[0].rule not in _GEOMETRY or not turn.place:
                return refusal
    return None


def _out_of_reach(finder: WayFinder) -> Refusal:
    effects = finder.effects
    turn, goal = effects.real, effects.goal
    far = turn.board.distances(goal.station)[turn.place.station] if turn.place else 0
    message = f"No Play was found that goes from {turn.place or 'off the Map'} to {goal} this Turn."
    problems = [turn.rules.problem("1.5.0", message, "A normal Move is exactly LV Stations.")]
    if far > effects.top_speed:
        message = f"{goal.station} is {counted(far, 'Station')} away at the least, which is too far for this Turn."
        problems = [turn.rules.problem("1.5.0", message), *_too_slow(finder)]
    if not finder.opened:
        try:
            turn.hooks.check(hookspecs.check_arrival, turn, effects.places[0], False)
        except Refusal as refusal:
            problems += [evolve(problem, hint="") for problem in refusal.problems]
    return Refusal(Outcome.ILLEGAL, *problems)


def _too_slow(finder: WayFinder) -> Iterator[Problem]:
    """What keeps LV from rising as far as it usually may; or else how far that is."""
    effects, turn = finder.effects, finder.effects.real
    row = speed_rows(turn.rules)[0]
    for action in [each.action for each in effects.kinds.speeds if each.action.id == row.id][-1:]:
        if isinstance(tried := finder.trials.judge(effects.blank, effects.draft_with(action)), Miss):
            yield evolve(tried.refusal.problems[0], hint="")
        else:
            yield turn.rules.problem(f"{row.id}.most", f"LV is {turn.player.lv}, and rises by only {row.most} a Turn.")
