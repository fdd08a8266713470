"""All that one server holds: a folder's games, their links, and its clock."""

from collections.abc import Callable
from datetime import datetime
from pathlib import Path

from flask import current_app

from nomic.game.posting import now
from nomic.web.links import Links
from nomic.web.record_folder import RecordFolder


class Server:
    """`url` is where the public finds the server, if that is not where it listens."""

    def __init__(self, folder: Path, clock: Callable[[], datetime] = now, url: str = "") -> None:
        self.links, self.clock, self.url = Links(folder), clock, url
        self.records = RecordFolder(folder, self.links)
        # What each seat last sent, with the Turn that it became, so that a double tap posts once.
        self.last_posts: dict[tuple[str, str], tuple[str, str, int, str]] = {}


def the_server() -> Server:
    server: Server = current_app.extensions["server"]
    return server
