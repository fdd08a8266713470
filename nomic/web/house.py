"""All that one server holds: a folder's games, their links, and its clock."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from flask import current_app

from nomic.game.posting import now
from nomic.web.links import Links
from nomic.web.shelf import Shelf


class House:
    """`url` is where the public finds the server, if that is not where it listens."""

    def __init__(self, folder: Path, clock: Callable[[], datetime] = now, url: str = "") -> None:
        self.shelf, self.links, self.clock, self.url = Shelf(folder), Links(folder), clock, url.rstrip("/")
        # What each seat last sent, with the Turn that it became, so that a double tap posts once.
        self.last_posts: dict[tuple[str, str], tuple[str, str, int, str]] = {}


def the_house() -> House:
    house: House = current_app.extensions["house"]
    return house
