"""The `searcher` bot. It takes a win if there is one, and otherwise the Play that stands best after the replies."""

from collections.abc import Collection
from random import Random

from nomic import Game
from nomic.bots.estimate import turns_to_win
from nomic.bots.evaluation import WON
from nomic.bots.planner import planned_play
from nomic.bots.search import Plan, Search, losers, side_of
from nomic.plugin import Prospect, State, Tokens, counted
from nomic.vanilla import DRONE

# After so many Turns in which it has earned no Gold, it stops fighting and races as the planner does.
_PATIENCE = 14
_GOLD = Tokens.of("Go").counts.index(1)


def searched_play(game: Game, player: str, chance: Random) -> str | None:
    """A legal Play with a Note of its reason, or None if there is no legal Play."""
    return limited_play(game, player, chance, None)


def limited_play(game: Game, player: str, chance: Random, only: Collection[str] | None) -> str | None:
    """The searcher's Play, if it may add `only` the Actions with these ids after a Move. None allows them all."""
    if own := game.best_play(player, chance):
        return own
    # After @allow anything stands, so nothing can be learned by trying Plays.
    if not (prospects := game.prospects(player)) or game.check(f"{prospects[0].author} : Pass", explain=False).allowed:
        return planned_play(game, player, chance)
    if player != DRONE and (win := game.winning_play(player)):
        return _noted(win.play, "This wins.")
    if _is_race(game, player, prospects) and (plan := Search(game, player, prospects[0], only).best(chance)):
        return _noted(plan.play, _reason(game, player, plan))
    play = planned_play(game, player, chance)
    return _noted(play, "Keeping out of the way.") if play and player == DRONE else play


def turns_from_win(game: Game, player: str) -> float | None:
    """How many Turns a Player would take to win if left alone, as the searcher reckons it.

    None for the Drone, for one who has lost or has several Pieces, and in another game.
    """
    if game.is_fragment or not isinstance(game.state, State) or player not in game.state.players:
        return None
    turns = turns_to_win(game.state, player)
    return None if turns is None else round(turns, 1)


def _noted(play: str, reason: str) -> str:
    return f"{play}\n    {{ Note: {reason} }}"


def _is_race(game: Game, player: str, prospects: list[Prospect]) -> bool:
    """Whether the evaluation fits: one Piece, bound for Termini or MC, in a game that is getting somewhere."""
    state: State = game.state
    if len(prospects) > 1 or prospects[0].author != player:
        return False
    if any(ref == "1.1.a" for rule in state.rules._written.values() for ref, _ in rule.waivers):
        return False
    goals = prospects[0].goals
    if player != DRONE and not (goals and {state.board.goal, *state.board.termini}.issuperset(goals)):
        return False
    racers = side_of(state, player, ()) - {DRONE}
    return all(_barren_turns(game, name) < _PATIENCE for name in racers)


def _barren_turns(game: Game, player: str) -> int:
    barren = 0
    for turn in reversed(game.turns):
        if turn.player == player:
            gained = any(each.holder == player and each.tokens and each.tokens[_GOLD] > 0 for each in turn.events)
            if barren == _PATIENCE or (gained and not losers(turn) & set(game.players)):
                break
            barren += 1
    return barren


def _reason(game: Game, player: str, plan: Plan) -> str:
    if plan.after.state.winners:
        return "This wins."
    if plan.value < -WON / 2:
        return "Nothing that was tried stops a rival's win."
    reasons: list[str] = []
    for name in plan.after.state.players:
        was, now = turns_from_win(game, name), turns_from_win(plan.after, name)
        if was and now and name == player:
            reasons.insert(0, f"About {_turns(now)} from a win.")
        elif was and now and round(now) > round(was):
            reasons.append(f"This sets {name} back from {_turns(was)} to {round(now)}.")
    if player == DRONE:
        reasons.insert(0, "Getting in a rival's way.")
    if plan.replies:
        reasons.append(f"Expecting {plan.replies[0].replace(' : ', ' to play ', 1)}.")
    return " ".join(reasons)


def _turns(estimate: float) -> str:
    return counted(round(estimate), "Turn")
