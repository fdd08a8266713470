"""All that one server holds: a folder's games, their links, and its clock."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime
from pathlib import Path

from flask import current_app

from nomic.lounge.folder import FILE
from nomic.speaker.door import Door
from nomic.speaker.stamps import now
from nomic.vanilla import people
from nomic.web.forms import SentForms
from nomic.web.links import Links
from nomic.web.record_folder import Hosted, RecordFolder


class Server:
    """`url` is where the public finds the server, if that is not where it listens."""

    def __init__(self, folder: Path, clock: Callable[[], datetime] = now, url: str = "") -> None:
        self.links, self.clock, self.url = Links(folder), clock, url
        self.records = RecordFolder(folder, self.links)
        # Held while a rematch is started, so that two Players who ask together get the same one.
        self.rematching = threading.Lock()
        # What the last undo in each game took back, for the Speaker's page to say.
        self.last_undone: dict[str, list[str]] = {}
        self.sent_forms = SentForms()

    def members(self) -> list[str]:
        """Those of the Lounge. Raises `Refusal` if its record has a fault."""
        self.end_links_of_leavers()
        return people(self.records.open(FILE).sound().state) if self.records.is_lounge else []

    def member(self, secret: str) -> str | None:
        """Whose link this is, if they are still a member."""
        member = self.links.find_member(secret)
        return member if member and member in self.members() else None

    def end_links_of_leavers(self) -> None:
        """So nobody who later takes the name inherits one. Nobody is taken to have left a record that is broken."""
        linked = set(self.links.members)
        if linked and self.records.is_lounge and (hosted := self.records.open(FILE)).fault is None:
            for name in linked - set(hosted.sound().players):
                self.links.revoke_member(name)

    def door(self, hosted: Hosted) -> Door:
        """A Door at which things can be tried. Nothing that it takes is saved."""
        known = hosted.game if hosted.fault is None else None
        return Door(hosted.text, self.records.folder, self.clock(), known=known, secrets=self.links.secrets())

    def changing(self, name: str) -> AbstractContextManager[tuple[Hosted, Door]]:
        """A record under its lock, and a Door to it. What that takes is saved."""
        return self.records.changing(name, self.clock(), self.door)


def the_server() -> Server:
    server: Server = current_app.extensions["server"]
    return server
