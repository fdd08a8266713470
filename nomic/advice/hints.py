"""Could this Player do that now? Every hint that recommends an Action is put to that question here."""

from attrs import evolve

from nomic.engine import hookspecs
from nomic.engine.form import barred_by
from nomic.engine.phases import before_move, perform
from nomic.engine.turn import Turn
from nomic.model.names import listed
from nomic.model.play import Action, Play
from nomic.model.suggestion import Suggestion
from nomic.model.verdict import Problem, Refusal, Span
from nomic.notation.actions import write_action

_ADDED = Span(-1, -1)


def true_hint(problem: Problem, turn: Turn) -> str:
    """A Problem's hint, with nothing in it that the rules, the purse or the position forbid."""
    hint = problem.hint
    if not isinstance(hint, Suggestion):
        return hint
    ways = [way for way in hint.ways if turn.explains and all(_exists(turn, action) for action in way)]
    reasons: dict[tuple[Action, ...], str | None] = dict.fromkeys(ways)
    if turn.players and not hint.later:
        reasons = {way: _why_not(turn, way, problem, hint.instead) for way in ways if _is_allowed(turn, way)}
    if open_ways := [way for way, reason in reasons.items() if not reason]:
        written = (" ".join(f"[{write_action(action, turn.vocabulary)}]" for action in way) for way in open_ways)
        return hint.advice.replace("{}", listed(written, "or"))
    for way, reason in reasons.items():
        would = hint.would.replace("{}", listed(dict.fromkeys(write_action(each, turn.vocabulary) for each in way)))
        return f"{would}, but that is out of reach as things stand. {reason}"
    return str(hint)


def _exists(turn: Turn, action: Action) -> bool:
    row = turn.rules.actions.get(action.id)
    return row is not None and not row.lost and not barred_by(turn, row)


def _is_allowed(turn: Turn, way: tuple[Action, ...]) -> bool:
    """Whether this Player may play such Actions at all."""
    trial = turn.afresh(Play(turn.play.author))
    try:
        before_move(trial)
        for action in way:
            trial.action = action
            trial.hooks.check(hookspecs.check_action, trial, action)
    except Refusal:
        return False
    return True


def _why_not(turn: Turn, way: tuple[Action, ...], problem: Problem, instead: bool) -> str | None:
    """What stops the Play from taking these Actions. They replace any of their group, such as a change of LV."""
    groups = {turn.row(action).group for action in way} - {""}
    before, after = (
        [each for each in side if turn.row(each).group not in groups and not (instead and each.span == problem.span)]
        for side in (turn.play.before, turn.play.after)
    )
    at = next((index for index, action in enumerate(before) if action.span == problem.span), len(before))
    added = [evolve(action, span=_ADDED) for action in way]
    trial = turn.afresh(evolve(turn.play, before=(*before[:at], *added, *before[at:]), after=tuple(after)))
    try:
        if turn.moved and turn.action and all(turn.row(action).phase != "pre" for action in way):
            trial = turn.fork()
            for action in added:
                perform(trial, action)
        else:
            before_move(trial)
    except Refusal as refusal:
        first = refusal.problems[0]
        is_form = trial.before is None and first.clause != problem.clause
        if first.span == _ADDED or is_form:
            return first.message
    return None
