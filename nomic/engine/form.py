"""What can be judged of a Play with no position: which Actions exist, their phases, repeats and figures."""

from nomic.engine import hookspecs
from nomic.engine.hooks import joined
from nomic.engine.table import Table
from nomic.engine.turn import Turn
from nomic.model.names import counted
from nomic.model.play import Action
from nomic.model.rules import ActionRow
from nomic.model.verdict import Outcome, Refusal


def check_form(turn: Turn) -> None:
    """Nothing after a lost Action is judged, since that Action might have changed anything."""
    play, rows = turn.play, turn.rules.actions
    turn.judged, turn.minutes = play.actions, 0
    for index, action in enumerate(turn.judged):
        turn.span, row = action.span, rows[action.id]
        if rule := barred_by(turn, row):
            hint = "`nomic rules --actions` lists those that may."
            raise turn.illegal(rule, "This Action may not be played in this game.", hint)
        if row.lost:
            turn.judged = play.actions[:index]
            break
        turn.minutes += row.minutes
    if len(turn.judged) >= len(play.before):
        turn.minutes += turn.figure("move.minutes", int)
    refusals = []
    try:
        for index, action in enumerate(turn.judged):
            turn.span = action.span
            row = rows[action.id]
            if row.phase == ("pre" if index >= len(play.before) else "post"):
                _forbid_phase(turn, row)
            if index:
                _check_repeats(turn, action, row, turn.judged[:index])
            if action.slots or action.choices:
                _check_figures(turn, action, row)
    except Refusal as refusal:
        refusals.append(refusal)
    turn.span = play.span
    try:
        turn.hooks.check(hookspecs.check_form, turn)
    except Refusal as refusal:
        refusals.append(refusal)
    if refusals:
        raise joined(refusals)


def barred_by(table: Table, row: ActionRow) -> str | None:
    """What takes an Action out of the game, if anything does. A rule that the Players enact outranks a Variant."""
    if table.hooks.follow_actions and row.rule not in table.rules._written:
        for rule in table.hooks.each(hookspecs.bars_action, table, row):
            if rule and table.applies(rule):
                return rule
    return table.rules.suspended.get(row.rule) or (f"{row.id}.repealed" if row.repealed else None)


def _if_amended(turn: Turn, key: str) -> list[str]:
    return [key] if key in turn.rules.amendments else []


def _forbid_phase(turn: Turn, row: ActionRow) -> None:
    message = f"This is a {row.phase.title()}-Move Action."
    hint = f"Write it {'before' if row.phase == 'pre' else 'after'} the Move."
    turn.forbid("1.3.a", message, hint, figures=_if_amended(turn, f"{row.id}.phase"))


def _check_repeats(turn: Turn, action: Action, row: ActionRow, earlier: tuple[Action, ...]) -> None:
    same = [
        other
        for other in earlier
        if (other.id == action.id or (row.group and turn.row(other).group == row.group))
        and other.slots.get(row.per) == action.slots.get(row.per)
    ]
    if len(same) >= row.repeats and turn.applies("1.3.a/repeats", action):
        often = "once" if row.repeats == 1 else counted(row.repeats, "time")
        each = f" for each {row.per.title()}" if row.per else ""
        what = f"An Action of the {row.group} kind" if row.group else "This Action"
        message = f"{what} may be played {often} a Turn{each}."
        problems = [*turn.illegal("1.3.a/repeats", message, figures=_if_amended(turn, f"{row.id}.repeats")).problems]
        if row.group or row.repeats > 1:
            limit = f"{row.id}.{'group' if row.group else 'repeats'}"
            problems.append(turn.rules.problem(limit, f"This Play has {len(same) + 1}.", span=turn.span))
        raise Refusal(Outcome.ILLEGAL, *problems)


def _check_figures(turn: Turn, action: Action, row: ActionRow) -> None:
    number = action.slots.get("number")
    if number is not None and not row.least <= number <= row.most:
        bound = f"{row.id}.{'least' if number < row.least else 'most'}"
        turn.forbid(bound, f"The figure must be from {row.least} to {row.most}; this is {number}.")
    made = set()
    for choice in action.choices:
        # A choice that names a Player may be made once for each.
        key = (choice.id, choice.slots.get("player"), choice.slots.get("piece"))
        if key in made:
            turn.forbid("1.7.1/choices", "This choice has been made already.", span=choice.span)
        made.add(key)
