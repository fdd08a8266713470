"""The `planner` bot. It earns Gold, opens MC and gets there, Shunting and Blocking when that pays."""

from collections.abc import Iterator
from itertools import islice, takewhile
from random import Random
from typing import NamedTuple

from nomic import Game, Option
from nomic.bots.chance import random_play
from nomic.bots.navigation import Remaining, reach, turns_needed, ways_on
from nomic.bots.tactics import Tactics
from nomic.plugin import Place, Prospect, State
from nomic.vanilla import DRONE, MC, home_owners, mc_is_open

_TRIED = 12
_PATIENCE = 5
_RENT = 2.5
_LEAP = 0.5


class Idea(NamedTuple):
    """A Play that may be legal. The fewer `turns` it is reckoned to leave, the better."""

    turns: float
    actions: str
    move: str
    way: Remaining | None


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
    play, reasons = tactics.finish(found[0])
    return f"{play}\n    {{ Note: {' '.join([found[1], *reasons])} }}"


def _entering(game: Game, prospect: Prospect, chance: Random) -> tuple[str, str] | None:
    moves = [move for move in game.legal_moves(f"{prospect.author} :") if move.destination]
    wanted = [move for move in moves if move.destination in prospect.goals] or moves
    if not wanted:
        return None
    distance = game.state.board.distances(MC)
    best = min(wanted, key=lambda move: distance[str(move.destination)] * chance.uniform(1, 3))
    return best.play, f"Starting from {best.destination}."


def _travelling(game: Game, tactics: Tactics, prospect: Prospect, chance: Random) -> tuple[str, str] | None:
    # After each Pass it is less willing to make another, and less particular about the LV that it waits at.
    own = (turn for turn in reversed(game.turns) if turn.player == tactics.player)
    passes = min(sum(1 for _ in takewhile(lambda turn: not turn.route, own)), _PATIENCE)

    def rank(idea: Idea) -> float:
        return idea.turns + chance.uniform(0, 0.2) + (passes * chance.uniform(1, 4) if idea.move == "Pass" else 0)

    refused: set[str] = set()
    untried = (idea for idea in sorted(_ideas(game, tactics, prospect), key=rank) if idea.move not in refused)
    for idea in islice(untried, _TRIED * (1 + passes)):
        if play := _made_legal(game, tactics.player, prospect, idea):
            return play, _reason(idea.way, prospect)
        if passes:
            refused.add(idea.move)
    moves = game.legal_moves(f"{prospect.author} :")
    return (_nearest(game, moves, prospect).play, "Making the best of it.") if moves else None


def _made_legal(game: Game, player: str, prospect: Prospect, idea: Idea) -> str | None:
    """The idea as a Play, with whatever gets it past a Loop or a Cascade. Gold is changed only if there is no Blue."""
    opening = "[Opening MC]" if idea.way and idea.way[:2] == (MC, 0) and not mc_is_open(game.state) else ""
    helps = [("", ""), ("[Sidestep]", ""), ("", "[Terminating Cascade]")]
    helps += [] if game.state.players[player].tokens["Bu"] else [("[Gold to Blue]", "")]
    for before, after in helps:
        play = " ".join(filter(None, (f"{prospect.author} :", before, idea.actions, opening, idea.move, after)))
        if verdict := game.check(play, explain=False):
            # After @allow anything stands, which says nothing of whether it is legal.
            return None if verdict.allowed else play
        if verdict.problems[0].rule in game.state.rules._written:
            return game.check(play).remedy
        if not (before or after) and verdict.problems[0].rule not in ("1.8.1", "1.8.2"):
            break
    return None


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


def _ideas(game: Game, tactics: Tactics, prospect: Prospect) -> Iterator[Idea]:
    assert prospect.start
    state: State = game.state
    board, start = state.board, prospect.start
    tolls = _tolls(game, prospect)
    free = frozenset(home for home, (_, bother) in tolls.items() if not bother)
    remaining = ways_on(board, prospect, prospect.blocked - free)

    def idea(actions: str, place: Place, lv: int, bother: float, moves: bool = True) -> Idea:
        arrived = place.station in prospect.goals and (moves or place.station != MC)
        way = Remaining(place.station, 0, 0.0) if arrived else remaining.get(place if lv else Place(*place[:2]))
        # Stopping at a Terminus is soon over, and the next leg starts best at speed.
        turns = -0.02 * lv if arrived else turns_needed(way, lv)
        move = f"{prospect.spell(place.station)} ({place.line})" if moves else "Pass"
        worth = 0 if place.station == MC else tactics.place_worth(place, can_shunt=moves and lv > 0)
        return Idea(turns + bother - worth, actions, move, way)

    speeds = {prospect.lv: ""}
    for option in game.legal_actions(f"{prospect.author} :", ["lv-up", "lv-down", "lv-zero"], every=False):
        change = option.play.rpartition("[LV")[2].rstrip("]")
        speeds.setdefault(0 if change == "=0" else max(0, prospect.lv + int(change)), f"[LV{change}]")
    # A Pass gets nowhere, so it must be clearly better than a Move to be chosen.
    here = start._replace(towards=None)
    yield from (idea(actions, here, lv, 0.3, moves=False) for lv, actions in speeds.items())
    blacks = state.players[tactics.player].tokens["Bk"]
    for paid, (rent, bother) in [(None, ("", 0.0)), *tolls.items()]:
        layers = reach(board, prospect, prospect.blocked - {paid}, min(3, blacks))
        for lv, places in zip(range(1, max(speeds) + 1), layers, strict=False):
            for place, changes in places.items() if lv in speeds else ():
                actions = " ".join(filter(None, (speeds[lv], rent, *["[Line Change]"] * changes)))
                yield idea(actions, place, lv, bother + 0.25 * bool(paid) + changes * (0.1 if blacks > 5 else 0.25))
    for option in game.legal_actions(f"{prospect.author} :", ["walking", "home", "wild"], every=False):
        for move in game.legal_moves(option.play):
            if move.destination and move.line:
                actions = option.play.partition(":")[2].strip()
                yield idea(actions, Place(move.destination, move.line), 0, 0.1)
    for actions, place in _enacted_leaps(game, prospect):
        yield idea(actions, place, 0, _LEAP)


def _enacted_leaps(game: Game, prospect: Prospect) -> Iterator[tuple[str, Place]]:
    """Where the Special Moves go that enacted Actions grant. Of many Actions, those that name a goal are tried."""
    state: State = game.state
    ids = [id for id in state.rules._enacted if state.rules.actions[id].phase == "pre"]
    options = game.legal_actions(f"{prospect.author} :", ids, every=False) if ids else []
    options.sort(key=lambda option: not any(goal in option.play for goal in prospect.goals))
    for option in options[:_TRIED]:
        for move in game.legal_moves(option.play):
            if move.destination and move.line and len(move.route) < 2:
                yield option.play.partition(":")[2].strip(), Place(move.destination, move.line)


def _tolls(game: Game, prospect: Prospect) -> dict[str, tuple[str, float]]:
    """The Homes within reach that Rent would open, each with the Action and what it is reckoned to cost."""
    assert prospect.start
    distance = game.state.board.distances(prospect.start.station)
    homes = {owner: home for home, owner in home_owners(game.state).items() if home in prospect.blocked}
    tolls = {}
    for option in game.legal_actions(f"{prospect.author} :", ["rent"], every=False):
        owner = option.play.rpartition("[Rent to ")[2].rstrip("]")
        if owner in homes and (not option.cost or distance[homes[owner]] <= prospect.lv + 3):
            tolls[homes[owner]] = f"[Rent to {owner}]", _RENT if option.cost else 0.0
    return tolls
