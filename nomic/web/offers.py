"""The Actions that may follow a draft, as the page offers them: the likeliest first, each choice at its own price."""

import re
from collections import Counter
from typing import Any

from nomic import Game, Option
from nomic.advice.play_cost import lost_and_gained
from nomic.model.listing import ListedAction

_MOST_FILLINGS = 400
_ACTION = r"\[[^\[\]]*\]"


def _amounts(codes: str) -> Counter[str]:
    return Counter({kind: int(count) for count, kind in re.findall(r"([0-9]+) (\w+)", codes)})


def _beyond(codes: str, already: str) -> str:
    return " ".join(f"{count} {kind}" for kind, count in (_amounts(codes) - _amounts(already)).items())


def _priced(game: Game, draft: str) -> Option:
    """What the draft costs and gains already. One with no Move yet is priced as if it ended in a Pass."""
    verdict = game.check(draft, explain=False) or game.check(f"{draft} Pass", explain=False)
    lost, gained = lost_and_gained([event.tokens for event in verdict.events if event.holder == verdict.player])
    return Option(draft, cost=lost.codes(), gain=gained.codes())


def _filling(option: Option, draft: Option) -> dict[str, str]:
    added = Counter(re.findall(_ACTION, option.play)) - Counter(re.findall(_ACTION, draft.play))
    return {
        "text": option.play,
        "label": " ".join(added.elements()),
        "cost": _beyond(option.cost, draft.cost),
        "gain": _beyond(option.gain, draft.gain),
    }


def _gains_gold(filling: dict[str, str]) -> bool:
    return "Go" in _amounts(filling["gain"])


def _offer(action: ListedAction, draft: Option, targets: bool) -> dict[str, Any]:
    fillings = [_filling(option, draft) for option in action.fillings[:_MOST_FILLINGS]]
    return {
        **{key: getattr(action, key) for key in ("id", "phrase", "summary", "rule", "cost", "needs_move")},
        "play": str(action.play),
        "fillings": sorted(fillings, key=_gains_gold, reverse=True),
        "likely": targets or any(map(_gains_gold, fillings)),
    }


def offers(game: Game, draft: str) -> list[dict[str, Any]]:
    """An Action is `likely` if it gains Gold or targets a Player. Those open on either side of the Move come last."""
    if not game.action_ids():
        return []
    listed = sorted(game.actions(draft), key=lambda action: action.phase == "neutral")
    priced, rows = _priced(game, draft), game.state.rules.actions
    found = [_offer(action, priced, rows[action.id].targets) for action in listed if action.fillings]
    return sorted(found, key=lambda offer: not offer["likely"])
