"""The Actions that may follow a draft, as the page offers them: the likeliest first, each choice at its own price."""

from collections import Counter
from typing import Any

from nomic import Game, Option
from nomic.advice.play_cost import lost_and_gained
from nomic.model.listing import ListedAction

_MOST_FILLINGS = 400


def _codes(tokens: Counter[str]) -> str:
    return " ".join(f"{count} {kind}" for kind, count in tokens.items())


def _priced(game: Game, draft: str) -> Option:
    """What the draft costs and gains already. One with no Move yet is priced as if it ended in a Pass."""
    verdict = game.check(draft, explain=False) or game.check(f"{draft} Pass", explain=False)
    spent, gained = lost_and_gained(tuple(event.tokens for event in verdict.events if event.holder == verdict.player))
    return Option(draft, spent=dict(spent.held()), gained=dict(gained.held()))


def _filling(option: Option, draft: Option) -> dict[str, str]:
    return {
        "text": option.play,
        "label": " ".join(option.added),
        "cost": _codes(Counter(option.spent) - Counter(draft.spent)),
        "gain": _codes(Counter(option.gained) - Counter(draft.gained)),
    }


def _offer(action: ListedAction, draft: Option, targets: bool) -> dict[str, Any]:
    def gains_gold(option: Option) -> bool:
        return option.gained.get("Go", 0) > draft.gained.get("Go", 0)

    options = sorted(action.fillings[:_MOST_FILLINGS], key=gains_gold, reverse=True)
    return {
        **{key: getattr(action, key) for key in ("id", "phrase", "summary", "rule", "cost", "needs_move")},
        "play": str(action.play),
        "fillings": [_filling(option, draft) for option in options],
        "likely": targets or any(map(gains_gold, options)),
    }


def offers(game: Game, draft: str) -> list[dict[str, Any]]:
    """An Action is `likely` if it gains Gold or targets a Player. Those open on either side of the Move come last."""
    if not game.action_ids():
        return []
    listed = sorted(game.actions(draft), key=lambda action: action.phase == "neutral")
    priced, rows = _priced(game, draft), game.state.rules.actions
    found = [_offer(action, priced, rows[action.id].targets) for action in listed if action.fillings]
    return sorted(found, key=lambda offer: not offer["likely"])
