"""A referee for Mornington Nomic and other play-by-post games. docs/library.md is the guide to these names."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nomic.game.game import Game
    from nomic.game.loading import Replay, check, load, loads, new_game, replay
    from nomic.model.listing import ListedAction
    from nomic.model.verdict import Event, Option, Outcome, Problem, Refusal, Step, Verdict

__version__ = "3.0.0"

__all__ = [
    "Event",
    "Game",
    "ListedAction",
    "Option",
    "Outcome",
    "Problem",
    "Refusal",
    "Replay",
    "Step",
    "Verdict",
    "check",
    "load",
    "loads",
    "new_game",
    "replay",
]


def _public(name: str) -> Any:
    """Each name is imported when it is first used, so that the command can set its process up first."""
    if name in __all__:
        for module in ("model.verdict", "model.listing", "game.loading"):
            if name in (found := vars(import_module(f"nomic.{module}"))):
                return globals().setdefault(name, found[name])
    raise AttributeError(f"module 'nomic' has no attribute {name!r}")


if not TYPE_CHECKING:
    __getattr__ = _public


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
