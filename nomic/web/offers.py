"""The Actions that may follow a draft, as the page offers them: the likeliest first, each choice at its own price."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from nomic import Game, Option
from nomic.advice.play_cost import lost_and_gained
from nomic.bots.estimate import runner
from nomic.crescent.referee import Crescent
from nomic.model.listing import ListedAction
from nomic.model.play import Spot
from nomic.model.state import State
from nomic.model.verdict import Envelope
from nomic.web.action_words import plain_name, uses

_MOST_FILLINGS = 400


def _priced(game: Game, draft: str) -> Option:
    """What the draft costs and gains already. One with no Move yet is priced as if it ended in a Pass."""
    verdict = game.check(draft, explain=False) or game.check(f"{draft} Pass", explain=False)
    spent, gained = lost_and_gained(tuple(event.tokens for event in verdict.events if event.holder == verdict.player))
    return Option(draft, spent=dict(spent.held()), gained=dict(gained.held()))


def _slots(option: Option, action_id: str) -> Mapping[str, Any]:
    """The values in the slots of the Action that this Option adds."""
    actions = option.parsed.actions if option.parsed else ()
    return next((action.slots for action in actions if action.id == action_id and not action.span), {})


def _station(slots: Mapping[str, Any], state: State) -> str | None:
    named = (value.station if isinstance(value, Spot) else value for value in slots.values())
    return next((name for name in named if isinstance(name, str) and name in state.board.stations), None)


def _filling(option: Option, action_id: str, draft: Option, state: State) -> dict[str, Any]:
    slots = _slots(option, action_id)
    return {
        "text": option.play,
        "added": option.added,
        "station": _station(slots, state),
        "thing": slots.get("possession") if action_id == "purchasing" else None,
        "about": state.rules.derived(uses).get(slots.get("possession", ""), ""),
        "cost": Counter(option.spent) - Counter(draft.spent),
        "gain": Counter(option.gained) - Counter(draft.gained),
    }


def _offer(action: ListedAction, draft: Option, state: State) -> dict[str, Any]:
    def gains_gold(option: Option) -> bool:
        return option.gained.get("Go", 0) > draft.gained.get("Go", 0)

    options = sorted(action.fillings[:_MOST_FILLINGS], key=gains_gold, reverse=True)
    return {
        **{key: getattr(action, key) for key in ("id", "summary", "rule", "needs_move")},
        "name": plain_name(action.id, action.phrase, state.board.goal),
        "fillings": [_filling(option, action.id, draft, state) for option in options],
        "likely": state.rules.actions[action.id].targets or any(map(gains_gold, options)),
    }


def offers(game: Game, draft: str) -> list[dict[str, Any]]:
    """An Action is `likely` if it gains Gold or targets a Player. Those open on either side of the Move come last."""
    if not game.action_ids():
        return []
    listed = sorted(game.actions(draft), key=lambda action: action.phase == "neutral")
    priced = _priced(game, draft)
    found = [_offer(action, priced, game.state) for action in listed if action.fillings]
    return sorted(found, key=lambda offer: not offer["likely"])


def spellings(game: Game, stations: Iterable[str]) -> dict[str, str]:
    """What a Play must call each of these Stations, if that is not its own name."""
    if not isinstance(referee := game.so_far.referee, Crescent):
        return {}
    turn = referee.turn(game.state, Envelope())
    return {station: spelt for station in stations if (spelt := turn.spell(station)) != station}


def move_offer(move: Option) -> dict[str, Any]:
    where = {"text": move.play, "station": move.destination, "line": move.line}
    return where | {"cost": dict(move.spent), "gain": dict(move.gained), "price": move.cost, "free": not move.cost}


def may_be_about_to_win(game: Game, player: str) -> bool:
    """Whether the search for a win is worth its time, which is more than that of listing every Move.

    Under the plain rules it is not, for a Player who is out of the goal's range and lacks 2 of the Gold that opens it.
    """
    state = game.state
    if game.variants or state.rules.amendments or state.rules._written:
        return True
    racing = runner(state, player)
    if not racing or not racing.place or racing.needs < 2:
        return True
    top_speed = racing.lv + racing.step + sum(rise for _, rise in racing.meals)
    return bool(state.board.distances(state.board.goal)[racing.place.station] <= top_speed)
