"""Which routes the Move of a Play may take."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from nomic.engine import hookspecs
from nomic.engine.diagnosis import why_no_route
from nomic.engine.hooks import joined
from nomic.engine.routes import Course, Route, SearchTooLarge, every_route, find_routes
from nomic.engine.terrain import SpecialMove
from nomic.engine.turn import Turn, terrain_for
from nomic.model.board import Place
from nomic.model.play import Move, Spot
from nomic.model.verdict import Outcome, Refusal


class NoRoute(Refusal):
    """The curt refusal of a Move for which there is no route."""

    @classmethod
    def of(cls, turn: Turn) -> "NoRoute":
        return cls(Outcome.ILLEGAL, *turn.illegal("1.5.0", "No route leads there.").problems)


def special_moves(turn: Turn) -> list[SpecialMove]:
    """Where its clause is lifted, a Special Move that was demanded is only offered, and an offered one is gone."""
    specials = []
    for special in turn.hooks.gather(hookspecs.special_moves, turn):
        if turn.applies(special.rule):
            specials.append(special)
        elif not special.optional:
            specials.append(special._replace(optional=True))
    if turn.granted:
        specials.append(turn.granted if turn.applies("1.5.0/special") else turn.granted._replace(optional=True))
    return specials


def course_from(
    turn: Turn, start: Place, to: Spot | None, via: tuple[str, ...] = (), needs: tuple[str, ...] = ()
) -> Course:
    turning_meets_blocks = bool(turn.changes) and turn.applies("1.5.a/turning")
    return Course(start, turn.player.lv, turn.changes, terrain_for(turn), to, via, needs, turning_meets_blocks)


def routes_for(turn: Turn, move: Move) -> list[Route | None]:
    """The routes to try the rest of the Turn on, best first. A Pass has just None."""
    turn.hooks.check(hookspecs.check_move, turn)
    if move.timeout:
        return [None]
    if move.via and not turn.applies("1.5.b/via"):
        move = evolve(move, via=())
    specials = special_moves(turn)
    binding = [special for special in specials if not special.optional]
    for special in binding:
        if not move.to or move.to.station not in special.stations:
            refusal = turn.illegal(special.rule, f"The Move must go to {special.why}.")
            if special is turn.granted and not move.to:
                raise joined([turn.illegal("1.5.0/special", "A Special Move that is granted must be made."), refusal])
            raise refusal
    if not move.to:
        return [None]
    if binding:
        return [_leap(turn, move, move.to, binding[0])]
    offered = next((special for special in specials if move.to.station in special.stations), None)
    if not (start := turn.heading):
        if offered:
            return [_leap(turn, move, move.to, offered)]
        raise turn.illegal("1.5.0", f"{turn.piece or turn.mover} is not on the Map, so has no normal Move.")
    course = course_from(turn, start, move.to, move.via, needs_of(turn))
    try:
        if routes := _meeting_most_needs(turn, course):
            return list(routes)
        if offered:
            return [_leap(turn, move, move.to, offered)]
        if not turn.explains:
            raise NoRoute.of(turn)
        raise why_no_route(turn, course._replace(needs=()), move.to)
    except SearchTooLarge:
        message = "There are too many possible routes to search."
        raise turn.rules.undecided(
            "1.5.b/budget", message, "Ask less of the route, or use @allow.", turn.span
        ) from None


def other_routes(turn: Turn, move: Move, best: Sequence[Route | None]) -> Iterator[Route]:
    """The rest of the normal Move's routes, for a rule that minds which is taken."""
    if move.to and turn.heading and all(route and not route.special for route in best):
        via = move.via if turn.applies("1.5.b/via") else ()
        routes = every_route(turn.board, course_from(turn, turn.heading, move.to, via))
        yield from (route for route in routes if route not in best)


def needs_of(turn: Turn) -> tuple[str, ...]:
    """The Stations that the rest of the Play needs the Move to pass through."""
    needs = []
    for action in turn.judged[len(turn.play.before) :]:
        if (code := turn.action_code.get(action.id)) and code.passes:
            needs.append(action[code.passes])
    return (*needs, *turn.hooks.gather(hookspecs.waypoints, turn))


def _meeting_most_needs(turn: Turn, course: Course) -> list[Route]:
    """If no route meets every need, take one that meets the earlier ones, so that the right Action is refused."""
    if course.distance == 0:
        return []
    routes = find_routes(turn.board, course)
    if not routes:
        for count in range(len(course.needs)):
            if not (better := find_routes(turn.board, course._replace(needs=course.needs[:count]))):
                break
            routes = better
    return routes


def _leap(turn: Turn, move: Move, to: Spot, special: SpecialMove) -> Route:
    if move.via:
        raise turn.illegal("1.5.b/via", "A Special Move passes through nothing.", 'Leave out the "via".')
    place = turn.landing(to)
    return Route(0, 0, (place.station,), (place.line,), place, special)
