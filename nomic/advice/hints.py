"""Could this Player do that now? Every hint that recommends an Action is put to that question here."""

from attrs import evolve

from nomic.engine import hookspecs
from nomic.engine.form import barred_by
from nomic.engine.phases import before_move, begin, perform
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.names import counted, listed
from nomic.model.play import Action, Play
from nomic.model.rules import ActionRow
from nomic.model.suggestion import OtherSpeeds, Suggestion, suggest
from nomic.model.verdict import Problem, Refusal, Span
from nomic.notation.actions import write_action

_ADDED = Span(-1, -1)


def true_hint(problem: Problem, turn: Turn) -> str:
    """A Problem's hint, with nothing in it that the rules, the purse or the position forbid."""
    hint = problem.hint
    if isinstance(hint, OtherSpeeds):
        hint = _speed_hint(turn, hint.needed)
    if not isinstance(hint, Suggestion):
        return hint
    ways = [way for way in hint.ways if turn.explains and all(_exists(turn, action) for action in way)]
    reasons: dict[tuple[Action, ...], str | None] = dict.fromkeys(ways)
    if turn.players and not hint.later:
        reasons = {way: _why_not(turn, way, problem, hint.instead) for way in ways if _is_allowed(turn, way)}
    if open_ways := [way for way, reason in reasons.items() if not reason]:
        written = (" ".join(f"[{write_action(action, turn.vocabulary)}]" for action in way) for way in open_ways)
        return hint.advice.replace("{}", listed(written, "or"))
    if not reasons:
        return str(hint)
    held = _held_by_remedy(turn)
    way = next((way for way in reasons if held.issuperset(action.id for action in way)), next(iter(reasons)))
    would = hint.would.replace("{}", listed(dict.fromkeys(write_action(each, turn.vocabulary) for each in way)))
    if held.issuperset(action.id for action in way):
        return f"{would}, but that needs another Action first. {reasons[way]}"
    return f"{would}, but that is out of reach as things stand. {reasons[way]}"


def _held_by_remedy(turn: Turn) -> set[str]:
    """The ids of the Actions in the nearest legal Play. No hint may say that one of those is out of reach."""
    from nomic.advice.nearest_play import nearest_legal

    play = nearest_legal(turn)
    return {action.id for action in play.actions} if play else set()


def _speed_hint(turn: Turn, needed: dict[int, int]) -> str:
    """The LV that would do, for choice one that this Turn can bring."""
    from nomic.advice.steering import change_row, speed_rows

    if not (needed and turn.place and turn.play.move and turn.play.move.to):
        return ""
    rows, now = speed_rows(turn.rules), turn.player.lv
    lv = turn.before.players[turn.mover].lv if any(turn.played(row.id) for row in rows) else now

    def row_for(speed: int) -> ActionRow:
        return rows[0] if speed > lv else rows[-1]

    def too_much(speed: int) -> bool:
        return speed != lv and not row_for(speed).least <= abs(speed - lv) <= row_for(speed).most

    speed = min(needed, key=lambda n: (too_much(n), needed[n] > turn.changes, abs(n - now)))
    way = [Action(change_row(turn.rules).id)] * (needed[speed] - turn.changes)
    how = f"LV {speed} with {counted(needed[speed], 'Line Change')}" if way else f"LV {speed} from {turn.place.station}"
    if too_much(speed):
        why = _why_too_much(turn, row_for(speed), lv, speed)
        return f"It would take {how}, but a change of LV will not bring that this Turn. {why}"
    if speed != lv:
        way.insert(0, Action(row_for(speed).id, FrozenMap({"number": abs(speed - lv)})))
    return suggest(f"{how} reaches {turn.play.move.to.station}.", way, would=f"It would take {how}")


def _why_too_much(turn: Turn, row: ActionRow, lv: int, wanted: int) -> str:
    """A rule against having this LV at all, or else the size of the change."""
    try:
        turn.action_code[row.id].perform(turn.before.fork(), number=abs(wanted - lv))
    except Refusal as refusal:
        return refusal.problems[0].message
    return f"LV {'rises' if wanted > lv else 'falls'} by only {row.most} a Turn, and it began at {lv}."


def _exists(turn: Turn, action: Action) -> bool:
    row = turn.rules.actions.get(action.id)
    return row is not None and not row.lost and not barred_by(turn, row)


def _is_allowed(turn: Turn, way: tuple[Action, ...]) -> bool:
    """Whether this Player may play such Actions at all."""
    trial = turn.afresh(Play(turn.play.author))
    trial.judged = way
    try:
        begin(trial)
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
