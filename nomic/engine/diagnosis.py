"""Why no route reaches a Move's Station: find the rule that is really in the way."""

from collections.abc import Sequence
from itertools import pairwise
from typing import cast

from nomic.engine import hookspecs
from nomic.engine.form import barred_by
from nomic.engine.hooks import joined
from nomic.engine.routes import Course, Route, changes_by_distance, find_routes
from nomic.engine.terrain import Barrier, Blocked, Halt
from nomic.engine.turn import Turn
from nomic.model.board import Place
from nomic.model.names import counted, listed
from nomic.model.play import Action, Spot
from nomic.model.suggestion import OtherSpeeds, suggest
from nomic.model.verdict import Outcome, Problem, Refusal

_FASTEST_TRIED = 20
_MOST_CHANGES_TRIED = 5
_MOST_SUSPECTS = 12

Obstacle = Blocked | Barrier


def why_no_route(turn: Turn, course: Course, to: Spot) -> Refusal:
    problems = _via(turn, course) or _obstacles(turn, course) or _halt(turn, course) or _out_of_reach(turn, course, to)
    refusals = [Refusal(Outcome.ILLEGAL, *problems, *turn.hooks.gather(hookspecs.explain_move, turn))]
    try:
        turn.hooks.check(hookspecs.check_arrival, turn, turn.landing(to), False)
    except Refusal as refusal:
        if refusal.problems[0].rule != "1.17.4":
            refusals.append(refusal)
    return joined(refusals).at(turn.span)


def _best(turn: Turn, course: Course) -> Route | None:
    routes = find_routes(turn.board, course) if course.distance else []
    return routes[0] if routes else None


def _via(turn: Turn, course: Course) -> list[Problem]:
    if not course.via or not (route := _best(turn, course._replace(via=()))):
        return []
    if blocked := _obstacles(turn, course):
        return blocked
    order = ", in that order" if len(course.via) > 1 else ""
    message = f"No route to {course.to} passes through {listed(course.via)}{order}."
    return [
        turn.rules.problem(
            "1.5.b" if order else "1.5.b/via", message, f"Without the via, it goes {', '.join(route.stations)}."
        )
    ]


def _meets(route: Route, obstacle: Obstacle) -> bool:
    if isinstance(obstacle, Blocked):
        return obstacle.station in route.passed
    steps = zip(pairwise(route.stations), route.lines[1:], strict=True)
    return any(Place(station, line, before) in obstacle.steps for (before, station), line in steps)


def _met_without(turn: Turn, course: Course, removed: Sequence[Obstacle]) -> list[Obstacle]:
    """Which of these obstacles lie on the best route that there would be without them."""
    route = _best(turn, course._replace(terrain=tuple(each for each in course.terrain if each not in removed)))
    return [obstacle for obstacle in removed if route and _meets(route, obstacle)]


def _obstacles(turn: Turn, course: Course) -> list[Problem]:
    """The one obstacle that alone prevents the Move, if there is one; else all those on a route that would do."""
    obstacles = [feature for feature in course.terrain if isinstance(feature, Obstacle)]
    met = suspects = _met_without(turn, course, obstacles)
    if not met and any(isinstance(obstacle, Blocked) for obstacle in obstacles):
        # Another Block may be what the route needs to rebound off.
        distance = turn.board.distances(course.start.station)
        suspects = [
            each for each in obstacles if isinstance(each, Barrier) or distance[each.station] <= course.distance
        ]
    if len(met) != 1:
        # Whatever shuts the Move's own Station is in the way of every route.
        at_the_end = [
            each for each in suspects if isinstance(each, Blocked) and course.to and each.station == course.to.station
        ]
        alone = (_met_without(turn, course, [suspect]) for suspect in at_the_end or suspects[:_MOST_SUSPECTS])
        met = next(filter(None, alone), met)
    return [turn.rules.problem(obstacle.rule, obstacle.why, obstacle.hint) for obstacle in met]


def _reach(turn: Turn, course: Course) -> list[str]:
    routes = find_routes(turn.board, course._replace(to=None, via=())) if course.distance else []
    return list(dict.fromkeys(str(route.end) for route in routes))


def _halt(turn: Turn, course: Course) -> list[Problem]:
    for feature in course.terrain:
        if isinstance(feature, Halt):
            reach = _reach(turn, course)
            hint = f"It would rebound at {listed(reach, 'or')}." if reach else "It would not rebound at all."
            return [turn.rules.problem(feature.rule, feature.why, hint)]
    return []


def _not_reached(turn: Turn, course: Course, to: Spot) -> str:
    start, lv = course.start, course.distance
    if not lv:
        return "At LV 0 there is no normal Move."
    if course.changes:
        fact = f"with {counted(course.changes, 'Line Change')} does not reach {to}"
    elif reach := _reach(turn, course):
        fact = f"reaches {listed(reach, 'or', 6)}, not {to}"
    else:
        return f"At LV {lv} there is no normal Move from {start}."
    return f"A normal Move is exactly LV Stations. LV {lv} from {start} {fact}."


def _out_of_reach(turn: Turn, course: Course, to: Spot) -> list[Problem]:
    """Would another LV do it, or more Line Changes, or both?"""
    start, lv, problem = course.start.station, course.distance, turn.rules.problem
    changing = turn.rules.actions[turn.rules.value("steering.change", str)]
    can_change = not barred_by(turn, changing)
    most = max(course.changes, min(changing.repeats, _MOST_CHANGES_TRIED) if can_change else 0)
    turning = turn.applies("1.5.a/turning")
    freer = course._replace(distance=max(lv, _FASTEST_TRIED), changes=most, turning_meets_blocks=turning)
    needed = changes_by_distance(turn.board, freer)
    speeds = sorted(needed, key=lambda speed: (needed[speed] > course.changes, abs(speed - lv)))
    if not speeds:
        hint = f"{to.station} is {counted(turn.board.distances(start)[to.station], 'Station')} away at the least."
    elif (
        not lv
        and turn.before.players[turn.mover].lv
        and (was := cast(Turn, turn.before).heading)
        and was.station == start
    ):
        # It was only the LV of 0 that freed the Piece's direction.
        hint = OtherSpeeds.of(changes_by_distance(turn.board, freer._replace(start=was)))
    else:
        hint = OtherSpeeds.of(needed)
    message = _not_reached(turn, course, to)
    if lv in needed:
        why = f"Reaching {to} at LV {lv} means turning round or changing Line."
        why += f" That takes {counted(needed[lv], 'change')}; this Play has {course.changes or 'none'}."
        more = [Action(changing.id)] * (needed[lv] - course.changes)
        change = problem("1.5.11", why, suggest("Add {} before the Move.", more) if more else "")
        step = max(turn.rules.actions[id].most for id in turn.rules.value("steering.speeds", tuple))
        lv_would_do = speeds[0] != lv and abs(speeds[0] - lv) <= step
        return [problem("1.5.0", message, hint), change] if lv_would_do else [change, problem("1.5.0", message)]
    if can_change and to.line and _best(turn, course._replace(to=Spot(to.station))):
        last = f"The Move reaches {to.station}, but not on {to.line}, and no change is made at the last Station."
        return [problem("1.5.11", last, "Write the Line that it arrives on."), problem("1.5.0", message, hint)]
    return [problem("1.5.0", message, hint)]
