"""The `planner` bot. It earns Gold, opens MC and gets there, Shunting and Blocking when that pays."""

from collections.abc import Iterator
from itertools import islice, takewhile
from random import Random

from nomic import Game, Option
from nomic.advice.steering import lv_step, reach
from nomic.bots.chance import random_play
from nomic.bots.estimate import MOST_CHANGES
from nomic.bots.moves import Idea, made_legal, moves_after
from nomic.bots.navigation import Remaining, turns_needed, ways_on
from nomic.bots.tactics import Tactics
from nomic.engine.routes import Course
from nomic.plugin import Blocked, Place, Prospect, Spot, State
from nomic.vanilla import DRONE, home_owners

_TRIED = 12
_PATIENCE = 5
_RENT = 2.5
_LEAP = 0.5


def planned_play(game: Game, player: str, chance: Random) -> str | None:
    """A legal Play with a Note of its reason, or None if there is no legal Play."""
    if own := game.best_play(player, chance):
        return own
    prospects = game.prospects(player)
    if player == DRONE or not prospects:
        return random_play(game, player, chance)
    if game.state.rules._written and (win := game.winning_play(player)):
        return f"{win.play}\n    {{ Note: This wins. }}"
    # A Player's Pieces share one LV, so it is simplest to bring them round one at a time.
    prospect = next((each for each in prospects if each.start), prospects[0])
    tactics = Tactics(game, player, prospect.allies)
    found = _travelling(game, tactics, prospect, chance) if prospect.start else _entering(game, prospect, chance)
    if not found:
        play = random_play(game, player, chance)
        return play and f"{play}\n    {{ Note: There is no way forward just now. }}"
    play = found[0]
    for action in prospect.actions:
        if (verdict := game.check(f"{play} {action}", explain=False)) and not verdict.allowed:
            play = f"{play} {action}"
    play, reasons = tactics.finish(play)
    return f"{play}\n    {{ Note: {' '.join([found[1], *reasons])} }}"


def _entering(game: Game, prospect: Prospect, chance: Random) -> tuple[str, str] | None:
    moves = [move for move in game.legal_moves(f"{prospect.author} :") if move.destination]
    wanted = [move for move in moves if move.destination in prospect.goals] or moves
    if not wanted:
        return None
    distance = game.state.board.distances(game.state.board.goal)
    best = min(wanted, key=lambda move: distance[str(move.destination)] * chance.uniform(1, 3))
    return best.play, f"Starting from {best.destination}."


def _travelling(game: Game, tactics: Tactics, prospect: Prospect, chance: Random) -> tuple[str, str] | None:
    # After each Pass it is less willing to make another, and less particular about the LV that it waits at.
    own = (turn for turn in reversed(game.turns) if turn.player == tactics.player)
    passes = min(sum(1 for _ in takewhile(lambda turn: not turn.route, own)), _PATIENCE)

    def rank(idea: Idea) -> float:
        return idea.turns + chance.uniform(0, 0.2) + (0 if idea.place else passes * chance.uniform(1, 4))

    ways = dict(_ideas(game, tactics, prospect))
    refused: set[object] = set()
    untried = (idea for idea in sorted(ways, key=rank) if (idea.place and idea.place[:2]) not in refused)
    for idea in islice(untried, _TRIED * (1 + passes)):
        if play := made_legal(game, prospect, idea):
            return play, _reason(ways[idea], prospect)
        if passes:
            refused.add(idea.place and idea.place[:2])
    moves = game.legal_moves(f"{prospect.author} :")
    return (_nearest(game, moves, prospect).play, "Making the best of it.") if moves else None


def _nearest(game: Game, moves: list[Option], prospect: Prospect) -> Option:
    def distance(move: Option) -> int:
        far = game.state.board.distances(move.destination) if move.destination else {}
        return min((far.get(goal, 99) for goal in prospect.goals), default=0)

    return min(moves, key=distance)


def _reason(way: Remaining | None, prospect: Prospect) -> str:
    if not way:
        return "Collecting what there is."
    if not way.stations:
        return f"At {way.goal}, {prospect.why}."
    return f"Making for {way.goal}, {way.stations} on, {prospect.why}."


def _ideas(game: Game, tactics: Tactics, prospect: Prospect) -> Iterator[tuple[Idea, Remaining | None]]:
    """Each with the way on from where it ends."""
    assert prospect.start
    state: State = game.state
    board, start = state.board, prospect.start
    tolls = _tolls(game, prospect)
    free = {home for home, rent in tolls.items() if not rent.cost}
    remaining = ways_on(board, prospect.goals, prospect.barred, prospect.blocked - free)

    def weighed(idea: Idea) -> tuple[Idea, Remaining | None]:
        place, lv = idea.place or start._replace(towards=None), idea.lv
        arrived = place.station in prospect.goals and bool(idea.place or place.station != board.goal)
        way = Remaining(place.station, 0, 0.0) if arrived else remaining.get(place if lv else Place(*place[:2]))
        # Stopping at a Terminus is soon over, and the next leg starts best at speed.
        turns = -0.02 * lv if arrived else turns_needed(way, lv, state.rules.derived(lv_step))
        worth = 0 if place.station == board.goal else tactics.place_worth(place, can_shunt=bool(idea.place and lv))
        return idea._replace(turns=idea.turns + turns - worth), way

    speeds: dict[int, tuple[str, ...]] = {prospect.lv: ()}
    for option in _drafts(game, prospect, ["lv-up", "lv-down", "lv-zero"]):
        speeds.setdefault(option.lv, option.parts)
    # A Pass gets nowhere, so it must be clearly better than a Move to be chosen.
    yield from (weighed(Idea(0.3, actions, None, lv)) for lv, actions in speeds.items())
    blacks = state.players[tactics.player].tokens["Bk"]
    for home, rent in [(None, Option("")), *tolls.items()]:
        terrain = tuple(each for each in prospect.terrain if not (isinstance(each, Blocked) and each.station == home))
        toll = (0.25 if home else 0) + (_RENT if rent.cost else 0)
        for lv, place, changes in reach(board, Course(start, max(speeds), min(MOST_CHANGES, blacks), terrain)):
            if lv in speeds:
                bother = toll + changes * (0.1 if blacks > 5 else 0.25)
                yield weighed(Idea(bother, (*speeds[lv], *rent.parts), place, lv, changes))
    for draft, _, place in moves_after(game, _drafts(game, prospect, ["walking", "home", "wild"])):
        yield weighed(Idea(0.1, draft.parts, place, 0))
    # Of many enacted Actions that might grant a Special Move, those that name a goal are tried.
    enacted = _drafts(game, prospect, [id for id in state.rules._enacted if state.rules.actions[id].phase == "pre"])
    enacted.sort(key=lambda draft: not any(goal in _named(draft) for goal in prospect.goals))
    for draft, move, place in moves_after(game, enacted[:_TRIED]):
        if len(move.route) < 2:
            yield weighed(Idea(_LEAP, draft.parts, place, 0))


def _drafts(game: Game, prospect: Prospect, ids: list[str]) -> list[Option]:
    return game.legal_actions(f"{prospect.author} :", ids, every=False) if ids else []


def _named(draft: Option) -> list[object]:
    """What fills the slots of the draft's last Action."""
    assert draft.parsed
    return [value.station if isinstance(value, Spot) else value for value in draft.parsed.before[-1].slots.values()]


def _tolls(game: Game, prospect: Prospect) -> dict[str, Option]:
    """The Homes within reach that Rent would open, each with the draft that pays it."""
    assert prospect.start
    distance, far = game.state.board.distances(prospect.start.station), prospect.lv + lv_step(game.state.rules)
    homes = {home: owner for home, owner in home_owners(game.state).items() if home in prospect.blocked}
    return {
        home: rent
        for rent in _drafts(game, prospect, ["rent"])
        for home, owner in homes.items()
        if owner in _named(rent) and (not rent.cost or distance[home] <= far)
    }
