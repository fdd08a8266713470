"""A new game, as its record should first be written."""

from datetime import datetime
from pathlib import Path

from nomic.game.game import Game
from nomic.speaker.admitting import check_no_secret
from nomic.speaker.stamps import with_clock
from nomic.storage.links import secrets_beside


def started(game: Game, folder: Path, now: datetime) -> Game:
    """The game with its first Turn's hours running, unless it keeps its own times. Raises `Refusal` for a secret."""
    check_no_secret(game.record(), secrets_beside(folder))
    return game if game.deadline or game.last_posted else with_clock(game, now)
