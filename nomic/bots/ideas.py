"""The Moves that the searcher thinks of, most promising first. The referee has yet to judge them."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from nomic import Game
from nomic.bots.estimate import LV_STEP, Runner, arrived, bare_prospect, runner, turns_left, turns_to_win
from nomic.bots.evaluation import WON, stations_of
from nomic.bots.navigation import reach
from nomic.plugin import Map, Place, Prospect, State
from nomic.vanilla import DRONE, MC, home_owners, mc_is_open

# What things are reckoned to be worth, in Turns.
_PASSING = 0.3
_CHANGE = 0.08
_SHUNT = 3.0
_GUARD = 3.0
# A rival so few Turns from a win is worth Blocking.
_DANGER = 2.0


class Idea(NamedTuple):
    """Pre-Move Actions and where they lead, which is nowhere for a Pass. The fewer `turns` are left, the better."""

    turns: float
    actions: str
    place: Place | None
    lv: int

    def play(self, prospect: Prospect, first: str = "", last: str = "") -> str:
        move = f"{prospect.spell(self.place.station)} ({self.place.line})" if self.place else "Pass"
        return " ".join(filter(None, (f"{prospect.author} :", first, self.actions, move, last)))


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
    opening = "" if mc_is_open(state) else "[Opening MC]"
    if racing.place:
        found = list(_normal_moves(board, racing, prospect.blocked, prospect.barred, opening, player == DRONE))
        found += _special_moves(game, prospect, racing) if leaps else ()
    else:
        found = list(_first_moves(game, player, prospect, racing))
    rivals = [name for name in state.players if name not in side and name != DRONE]
    if player == DRONE:
        found = [_chasing(state, idea, racing, rivals) for idea in found if not idea.place or idea.place.station != MC]
    victims = {piece.place[:2] for piece in state.pieces.values() if piece.place and piece.owner in rivals}
    guards = set()
    for rival in rivals if leaps else ():
        if (turns_to_win(state, rival) or _DANGER) < _DANGER:
            guards.update(board.neighbours(MC))

    def rank(idea: Idea) -> float:
        if not idea.place:
            return idea.turns
        return idea.turns - _SHUNT * (idea.lv > 0 and idea.place[:2] in victims) - _GUARD * (idea.place[0] in guards)

    return sorted(found, key=rank)


def _chasing(state: State, idea: Idea, drone: Runner, rivals: list[str]) -> Idea:
    """The Drone cannot win, so it makes for the Station next to a rival, from which it can Block or Shunt."""
    place = idea.place or drone.place
    distance = state.board.distances(place.station if place else MC)
    away = min((distance[each] for each in stations_of(state, rivals)), default=1)
    return idea._replace(turns=0.2 * abs(away - 1) + _CHANGE * idea.actions.count("[Line") - 0.01 * idea.lv)


def _first_moves(game: Game, player: str, prospect: Prospect, racing: Runner) -> Iterator[Idea]:
    board: Map = game.state.board
    homes = home_owners(game.state)
    for station in board.stations:
        if station != MC and station not in homes and (player == DRONE or station in racing.termini):
            for line in board.open_lines(station):
                place = Place(station, line)
                actions = "" if player == DRONE else f"[Home: {prospect.spell(station)}]"
                yield Idea(turns_left(board, arrived(board, racing, place, 0, charging=False)), actions, place, 0)


def _speeds(racing: Runner) -> dict[int, tuple[str, Runner]]:
    """Each LV that can be had, with its Actions and the Runner who is left."""
    speeds: dict[int, tuple[str, Runner]] = {}
    for food, rise in [("", 0), *racing.meals]:
        left = racing._replace(meals=tuple(meal for meal in racing.meals if meal[0] != food))
        lv = racing.lv + rise
        for new in range(max(0, lv - LV_STEP), max(lv, min(lv + LV_STEP, racing.limit)) + 1):
            actions = f"[Eating {food}] " * bool(food) + f"[LV{new - lv:+}]" * (new != lv)
            speeds.setdefault(new, (actions.strip(), left._replace(lv=max(0, new - rise))))
    speeds.setdefault(0, ("[LV=0]", racing._replace(lv=0)))
    return speeds


@lru_cache(maxsize=64)
def _normal_moves(
    board: Map, racing: Runner, blocked: frozenset[str], barred: frozenset[Place], opening: str, aimless: bool
) -> tuple[Idea, ...]:
    assert racing.place
    speeds, found = _speeds(racing), []
    for lv, (actions, left) in speeds.items():
        if left.meals == racing.meals:
            here = racing.place if lv else Place(*racing.place[:2])
            found.append(Idea(_PASSING + turns_left(board, arrived(board, left, here, lv, False)), actions, None, lv))
    layers = reach(board, bare_prospect(racing.place, (), barred), blocked, racing.changes)
    for lv, places in zip(range(1, max(speeds) + 1), layers, strict=False):
        if lv not in speeds:
            continue
        speed, left = speeds[lv]
        paid = [left._replace(place=racing.place, blacks=left.blacks - each) for each in range(racing.changes + 1)]
        for place, changes in places.items():
            actions = f"{speed}{' [Line Change]' * changes}".strip()
            if place.station != MC:
                turns = 0 if aimless else turns_left(board, arrived(board, paid[changes], place, left.lv, True))
                found.append(Idea(turns + _CHANGE * changes, actions, place, lv))
            elif not racing.needs:
                found.append(Idea(-WON, f"{actions} {opening}".strip(), place, lv))
    if not racing.needs and board.distances(MC)[racing.place.station] == 1:
        walk = f"[Walking to {MC}] {opening}".strip()
        found.append(Idea(-WON, walk, Place(MC, board.lines_at(MC)[0]), 0))
    return tuple(found)


def _special_moves(game: Game, prospect: Prospect, racing: Runner) -> Iterator[Idea]:
    """The Moves that any other Pre-Move Action opens, and those that a state of play allows or demands."""
    state: State = game.state
    steering = ("lv-up", "lv-down", "lv-zero", "line-change", "eating")
    ids = [id for id, row in state.rules.actions.items() if row.phase == "pre" and id not in steering]
    start = f"{prospect.author} :"
    usual = game.legal_moves(start)
    for draft in [start, *(option.play for option in game.legal_actions(start, ids, every=False)[:16])]:
        for move in usual if draft == start else game.legal_moves(draft):
            if not (move.destination and move.line) or move.destination == MC:
                continue
            special = len(move.route) < 2
            if special or (draft != start and all(move.destination != each.destination for each in usual)):
                place, lv = Place(move.destination, move.line), 0 if special else racing.lv
                turns = turns_left(state.board, arrived(state.board, racing, place, lv, charging=not special))
                yield Idea(turns + (_PASSING if move.cost else 0), draft.partition(":")[2].strip(), place, lv)
