"""The Moves that the searcher thinks of, most promising first. The referee has yet to judge them."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from nomic import Game, Option
from nomic.advice.steering import reach
from nomic.bots.estimate import Runner, arrived, runner, turns_left, turns_to_win
from nomic.bots.evaluation import WON, stations_of
from nomic.bots.moves import Idea, moves_after
from nomic.engine.routes import Course
from nomic.plugin import Map, Place, Prospect, State, Terrain
from nomic.vanilla import DRONE, home_owners

# What things are reckoned to be worth, in Turns.
_PASSING = 0.3
_CHANGE = 0.08
_SHUNT = 3.0
_GUARD = 3.0
# A rival so few Turns from a win is worth Blocking.
_DANGER = 2.0


def ideas(game: Game, player: str, prospect: Prospect, side: Collection[str], leaps: bool) -> list[Idea]:
    """With `leaps`, Special Moves are thought of too, which takes longer."""
    state: State = game.state
    board, racing = state.board, runner(state, player)
    if not racing:
        return []
    if player == DRONE:
        racing = racing._replace(needs=0, termini=frozenset())
    elif racing.needs and not racing.termini.isdisjoint(prospect.goals):
        racing = racing._replace(termini=frozenset(prospect.goals))
    if racing.place:
        found = list(_normal_moves(board, racing, prospect.terrain, player == DRONE))
        if leaps:
            found += _special_moves(game, prospect, racing)
    else:
        found = list(_first_moves(game, player, prospect, racing))
    rivals = [name for name in state.players if name not in side and name != DRONE]
    if player == DRONE:
        found = [
            _chasing(state, idea, racing, rivals)
            for idea in found
            if not idea.place or idea.place.station != board.goal
        ]
    victims = {piece.place[:2] for piece in state.pieces.values() if piece.place and piece.owner in rivals}
    in_danger = leaps and any((turns_to_win(state, rival) or _DANGER) < _DANGER for rival in rivals)
    guards = board.neighbours(board.goal) if in_danger else ()

    def rank(idea: Idea) -> float:
        if not idea.place:
            return idea.turns
        return idea.turns - _SHUNT * (idea.lv > 0 and idea.place[:2] in victims) - _GUARD * (idea.place[0] in guards)

    return sorted(found, key=rank)


def _chasing(state: State, idea: Idea, drone: Runner, rivals: list[str]) -> Idea:
    """The Drone cannot win, so it makes for the Station next to a rival, from which it can Block or Shunt."""
    place = idea.place or drone.place
    distance = state.board.distances(place.station if place else state.board.goal)
    away = min((distance[each] for each in stations_of(state, rivals)), default=1)
    return idea._replace(turns=0.2 * abs(away - 1) + _CHANGE * idea.changes - 0.01 * idea.lv)


def _first_moves(game: Game, player: str, prospect: Prospect, racing: Runner) -> Iterator[Idea]:
    board: Map = game.state.board
    homes = home_owners(game.state)
    for station in board.stations:
        if station != board.goal and station not in homes and (player == DRONE or station in racing.termini):
            for line in board.open_lines(station):
                place = Place(station, line)
                actions = () if player == DRONE else (f"[Home: {prospect.spell(station)}]",)
                yield Idea(turns_left(board, arrived(board, racing, place, 0, charging=False)), actions, place, 0)


def _speeds(racing: Runner) -> dict[int, tuple[tuple[str, ...], Runner]]:
    """Each LV that can be had, with its Actions and the Runner who is left."""
    speeds: dict[int, tuple[tuple[str, ...], Runner]] = {}
    for food, rise in [("", 0), *racing.meals]:
        left = racing._replace(meals=tuple(meal for meal in racing.meals if meal[0] != food))
        lv, eating = racing.lv + rise, (f"[Eating {food}]",) if food else ()
        for new in range(max(0, lv - racing.step), max(lv, min(lv + racing.step, racing.limit)) + 1):
            actions = eating if new == lv else (*eating, f"[LV{new - lv:+}]")
            speeds.setdefault(new, (actions, left._replace(lv=max(0, new - rise))))
    speeds.setdefault(0, (("[LV=0]",), racing._replace(lv=0)))
    return speeds


@lru_cache(maxsize=64)
def _normal_moves(board: Map, racing: Runner, terrain: tuple[Terrain, ...], aimless: bool) -> tuple[Idea, ...]:
    assert racing.place
    speeds, found = _speeds(racing), []
    for lv, (actions, left) in speeds.items():
        if left.meals == racing.meals:
            here = racing.place if lv else Place(*racing.place[:2])
            found.append(Idea(_PASSING + turns_left(board, arrived(board, left, here, lv, False)), actions, None, lv))
    for lv, place, changes in reach(board, Course(racing.place, max(speeds), racing.changes, terrain)):
        if lv not in speeds:
            continue
        actions, left = speeds[lv]
        if place.station != board.goal:
            paid = left._replace(blacks=left.blacks - changes)
            turns = 0 if aimless else turns_left(board, arrived(board, paid, place, left.lv, True))
            found.append(Idea(turns + _CHANGE * changes, actions, place, lv, changes))
        elif not racing.needs:
            found.append(Idea(-WON, actions, place, lv, changes))
    if not racing.needs and board.distances(board.goal)[racing.place.station] == 1:
        found.append(Idea(-WON, (f"[Walking to {board.goal}]",), Place(board.goal, board.lines_at(board.goal)[0]), 0))
    return tuple(found)


def _special_moves(game: Game, prospect: Prospect, racing: Runner) -> Iterator[Idea]:
    """The Moves that any other Pre-Move Action opens, and those that a state of play allows or demands."""
    state: State = game.state
    steering = ("lv-up", "lv-down", "lv-zero", "line-change", "eating")
    ids = [id for id, row in state.rules.actions.items() if row.phase == "pre" and id not in steering]
    start = Option(f"{prospect.author} :")
    usual = set()
    for draft, move, place in moves_after(game, [start, *game.legal_actions(start, ids, every=False)[:16]]):
        if draft is start:
            usual.add(place.station)
        special = len(move.route) < 2
        if place.station != state.board.goal and (special or place.station not in usual):
            lv = 0 if special else racing.lv
            turns = turns_left(state.board, arrived(state.board, racing, place, lv, charging=not special))
            yield Idea(turns + (_PASSING if move.cost else 0), draft.parts, place, lv)
