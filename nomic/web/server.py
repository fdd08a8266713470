"""All that one server holds: a folder's games, their links, and its clock."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from flask import current_app

from nomic.speaker.door import Door
from nomic.speaker.stamps import now
from nomic.web.links import Links
from nomic.web.record_folder import Hosted, RecordFolder


class Server:
    """`url` is where the public finds the server, if that is not where it listens."""

    def __init__(self, folder: Path, clock: Callable[[], datetime] = now, url: str = "") -> None:
        self.links, self.clock, self.url = Links(folder), clock, url
        self.records = RecordFolder(folder, self.links)
        # What each seat last sent, with the Turn that it became, so that a double tap posts once.
        self.last_posts: dict[tuple[str, str], tuple[str, str, int, str]] = {}
        # What the last undo in each game took back, for the Speaker's page to say.
        self.last_undone: dict[str, list[str]] = {}

    def door(self, hosted: Hosted) -> Door:
        """A Door at which things can be tried. Nothing that it takes is saved."""
        known = hosted.game if hosted.fault is None else None
        return Door(hosted.text, self.records.folder, self.clock(), known=known, secrets=self.links.secrets())

    def changing(self, name: str) -> AbstractContextManager[tuple[Hosted, Door]]:
        """A record under its lock, and a Door to it. What that takes is saved."""
        return self.records.changing(name, self.door)


def the_server() -> Server:
    server: Server = current_app.extensions["server"]
    return server
