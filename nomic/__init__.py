"""A referee for Mornington Nomic and other play-by-post games. docs/library.md is the guide to these names."""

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
