"""A Turn from start to end: Pre-Move Actions, the Move, Token collection, Post-Move Actions."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain

from nomic.engine import hookspecs
from nomic.engine.form import check_form
from nomic.engine.hooks import joined
from nomic.engine.moving import other_routes, routes_for
from nomic.engine.payment import pay_for
from nomic.engine.routes import Route
from nomic.engine.table import Table
from nomic.engine.turn import Turn
from nomic.model.buzz import Buzz
from nomic.model.play import Action, Move
from nomic.model.verdict import Outcome, Refusal


def before_move(turn: Turn) -> None:
    check_form(turn)
    begin(turn)
    for action in turn.play.before:
        perform(turn, action)


def begin(turn: Turn) -> None:
    """Refuse the Play as a whole, or start its Turn."""
    if Buzz in turn.slices:
        raise turn.illegal("1.16.1", turn.get(Buzz).waiting(), "It is @ruling legal or @ruling illegal.")
    turn.hooks.check(hookspecs.check_play, turn)
    turn.hooks.run(hookspecs.start_turn, turn)
    turn.before = turn.before or turn.fork()


def from_move(turn: Turn, move: Move, routes: Sequence[Route | None] = ()) -> Turn:
    """Play the Move and what follows it on each route in turn, and give the first Turn that stands.

    If none does, the refusal is that of the route which got furthest. Either way `turn` is used up.
    """
    turn.span = move.span
    if routes or not turn.hooks.each(hookspecs.minds_route, turn):
        return _on_routes(turn, routes or routes_for(turn, move))
    routes = routes_for(turn, move)
    for route in chain(routes, other_routes(turn, move, routes)):
        with suppress(Refusal):
            attempt = _on_routes(turn.fork(), [route])
            # A rule may also refuse the route as the Turn ends.
            attempt.hooks.run(hookspecs.end_turn, attempt.fork())
            return attempt
    # What is wrong is best told by the usual routes, and the Turn's end may yet be mended by more Actions.
    return _on_routes(turn, routes)


def _on_routes(turn: Turn, routes: Sequence[Route | None]) -> Turn:
    furthest: tuple[int, Refusal] | None = None
    for route in routes:
        attempt = turn if route is routes[-1] else turn.fork()
        try:
            _make_move(attempt, route)
            for action in turn.play.after:
                perform(attempt, action)
            return attempt
        except Refusal as refusal:
            progress = 2 * len(attempt.done) + attempt.moved
            if furthest is None or progress > furthest[0]:
                furthest = progress, refusal
    assert furthest
    raise furthest[1]


def end_turn(turn: Turn) -> None:
    turn.span = turn.play.move.span if turn.play.move else None
    turn.hooks.run(hookspecs.end_turn, turn)
    pass_turn(turn, turn.mover, turn.before, turn.minutes)


def pass_turn(table: Table, player: str, before: Table, minutes: int) -> None:
    table.time = table.time.later(minutes, table.figure("clock.dawn", int))
    table.hooks.run(hookspecs.pass_turn, table, player, before)
    table.hooks.run(hookspecs.settle, table)


def perform(turn: Turn, action: Action) -> None:
    """Check an Action, pay for it, and let it take effect."""
    turn.action, turn.span = action, action.span
    row, hooks = turn.rules.actions[action.id], turn.hooks
    if hooks.follow_actions:
        hooks.check(hookspecs.check_action, turn, action)
    try:
        turn.paid = pay_for(turn, action, row)
    except Refusal as unpaid:
        # If the Action could not be played at any price, that is the thing to say first.
        try:
            _take_effect(turn.fork(), action)
        except Refusal as refusal:
            if refusal.outcome is Outcome.ILLEGAL:
                raise joined([refusal, unpaid]) from None
        raise
    if action.choices:
        hooks.run(hookspecs.paid_with_choices, turn, action)
    if hooks.follow_actions:
        hooks.run(hookspecs.after_payment, turn, action)
    _take_effect(turn, action)
    turn.gain(turn.mover, row.gain, row.rule)
    if row.stops:
        turn.set_lv(turn.mover, 0, row.rule)
    if hooks.follow_actions:
        hooks.run(hookspecs.after_action, turn, action)
    turn.done += (action,)
    turn.action = None


def _take_effect(turn: Turn, action: Action) -> None:
    if turn.hooks.follow_actions and turn.hooks.first(hookspecs.replace_action, turn, action):
        return
    if code := turn.action_code.get(action.id):
        code.perform(turn, **action.slots)


def _make_move(turn: Turn, route: Route | None) -> None:
    if route:
        if not turn.piece:
            raise turn.illegal("1.5.0", f"{turn.mover} has several Pieces, and must name the one that Moves.")
        turn.hooks.check(hookspecs.check_route, turn, route)
        if not route.special:
            turn.hooks.check(hookspecs.check_arrival, turn, route.end, False)
        elif not route.special.unstoppable:
            turn.check_leap(route.end)
        if route.special:
            turn._shift(turn.piece, route.end, "makes a Special Move to")
        else:
            turn._stand(turn.piece, route.end)
        turn.free_direction_at_lv_zero(turn.piece)
        if not turn.player.started:
            turn.update(turn.mover, started=True)
    turn.route, turn.moved = route, True
    turn.hooks.run(hookspecs.after_move, turn)
    if route:
        turn.hooks.run(hookspecs.collect, turn)
