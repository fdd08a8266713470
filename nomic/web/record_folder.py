"""The records in a folder. They are the only games: each is kept in memory only until its file changes."""

import logging
import os
import re
import stat
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from attrs import Factory, frozen

from nomic import Game, Refusal, Step, Verdict, replay
from nomic.game.record_file import create_record, read_record
from nomic.lounge.doors import door_to
from nomic.lounge.folder import FILE, lounge_of, mark_in
from nomic.model.verdict import unreadable
from nomic.records.game_so_far import refused
from nomic.records.house_rule_files import files_named
from nomic.records.named_files import Named
from nomic.speaker.door import Door
from nomic.storage.files import Stamp, file_stamp, stamp_of
from nomic.web.links import Links
from nomic.web.openings import opening_of

_SUFFIX = ".mn"
_MOST_KEPT = 400
_log = logging.getLogger(__name__)


def _is_record_name(name: str) -> bool:
    return name.endswith(_SUFFIX) and not name.startswith(".") and not re.search(r"[/\\]", name) and name.isprintable()


@frozen(eq=False, slots=False)
class Hosted:
    """A record as it stood when it was read. `game` is as far as it stands, and `fault` is what stops it there."""

    name: str
    text: str
    game: Game | None
    fault: Verdict | None
    steps: tuple[Step, ...] = ()
    # The house-rule files by which it was judged.
    house_rules: dict[Path, Stamp | None] = Factory(dict)
    # Whatever has been worked out from it for showing.
    shown: dict[object, Any] = Factory(dict)

    @staticmethod
    def of(name: str, text: str, folder: Path) -> "Hosted":
        paths = [folder / Named.of(entry.value).file.replace("\\", "/") for entry in files_named(text)]
        house_rules = {path: file_stamp(path) for path in paths}
        replayed = replay(text, folder)
        game, verdict = replayed.game, replayed.main_verdict
        if game and game.is_fragment:
            game, verdict = None, refused(unreadable("This is a fragment of a game, with no Players or position."))
        return Hosted(name, text, game, None if verdict else verdict, replayed.steps, house_rules)

    @cached_property
    def version(self) -> str:
        """Starting the clock, or making a remark, makes nobody's draft stale."""
        text = re.sub(r"(?m)^@clock \S+\s*|^@message \w+\s*(?:^\{ Note: [^{}]*\}\s*)?", "", self.text).rstrip()
        return sha256(f"{text}{list(self.house_rules.values())}".encode(errors="replace")).hexdigest()[:16]

    @cached_property
    def is_marked(self) -> bool:
        """Whether a Lounge started it."""
        return mark_in(self.text) is not None

    def has_its_rules(self) -> bool:
        """False once a house-rule file has changed."""
        return all(file_stamp(path) == stamp for path, stamp in self.house_rules.items())

    def sound(self) -> Game:
        """The game, if play can go on in it."""
        if self.fault is not None or not self.game:
            raise unreadable("This game's record has a fault, which the Speaker must mend before play goes on.")
        return self.game


class RecordFolder:
    """Each record that is read or changed is shown to `links`, so a link is sure only once its record is opened."""

    def __init__(self, folder: Path, links: Links) -> None:
        self.folder, self._links = folder.resolve(), links
        self._kept: dict[str, tuple[Stamp | None, Hosted]] = {}
        self._lounge: tuple[Stamp | None, bool] = None, False
        self._lock = threading.Lock()
        self._reading: WeakValueDictionary[str, threading.RLock] = WeakValueDictionary()

    @property
    def is_lounge(self) -> bool:
        if (stamp := self.stamp(FILE)) != self._lounge[0]:
            self._lounge = stamp, stamp is not None and lounge_of(self.folder) is not None
        return self._lounge[1]

    def is_in_lounge(self, name: str) -> bool:
        """A record that was only copied into a Lounge's folder is a lone game."""
        return self.is_lounge and self.is_game(name) and self.open(name).is_marked

    def is_game(self, name: str) -> bool:
        return self.stamp(name) is not None and not (name.lower() == FILE and self.is_lounge)

    def names(self) -> list[str]:
        return sorted(filter(self.is_game, self.stamps()))

    def stamps(self) -> dict[str, Stamp]:
        with suppress(OSError), os.scandir(self.folder) as entries:
            return {entry.name: stamp for entry in entries if (stamp := self.stamp(entry.name))}
        return {}

    def stamp(self, name: str) -> Stamp | None:
        """None unless the name is that of a record that really lies in the folder."""
        if not _is_record_name(name):
            return None
        if (path := self.folder / name).parent != self.folder:
            return None
        with suppress(OSError, ValueError, RuntimeError):
            status = path.lstat()
            if not stat.S_ISLNK(status.st_mode):
                return stamp_of(status)
            real = path.resolve()
            if real.parent == self.folder and _is_record_name(real.name):
                return file_stamp(real)
        return None

    def open(self, name: str) -> Hosted:
        """A record that is broken, or gone, has its `fault`."""
        with self._one_reader(name):
            stamp, kept = self.stamp(name), self._kept.get(name)
            if stamp and kept and kept[0] == stamp and kept[1].has_its_rules():
                return kept[1]
            try:
                return self._keep(stamp, self._as_of(name, read_record(self._path(name)).text))
            except Refusal as refusal:
                return Hosted(name, "", None, refused(refusal))

    def _one_reader(self, name: str) -> threading.RLock:
        """Whoever holds this may replay the record or replace it. Others wait for that, and do not replay it too."""
        with self._lock:
            return self._reading.setdefault(name, threading.RLock())

    def _as_of(self, name: str, text: str) -> Hosted:
        kept = self._kept.get(name)
        if kept and kept[1].text == text and kept[1].has_its_rules():
            return kept[1]
        return Hosted.of(name, text, self.folder)

    def _path(self, name: str) -> Path:
        if not self.stamp(name):
            raise unreadable("There is no such record in the folder.")
        return self.folder / name

    def _keep(self, stamp: Stamp | None, hosted: Hosted, is_our_change: bool = False) -> Hosted:
        if hosted.game:
            self._links.follow(hosted.name, opening_of(hosted.text), is_our_change)
        with self._lock:
            self._kept.pop(hosted.name, None)
            self._kept[hosted.name] = stamp, hosted
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return hosted

    @contextmanager
    def changing(self, name: str, now: datetime, door_for: Callable[[Hosted], Door]) -> Iterator[tuple[Hosted, Door]]:
        """The record as it is under its lock, and a Door to it. What that has taken is saved at the end."""
        was: Hosted

        def make_door(text: str, _folder: Path) -> Door:
            nonlocal was
            with self._one_reader(name):
                # With no stamp, the next reader compares the text.
                was = self._keep(None, self._as_of(name, text))
            return door_for(was)

        with ExitStack() as saving:
            door = saving.enter_context(door_to(self._path(name), now, make_door=make_door))
            yield was, door
            with self._one_reader(name):
                saving.close()
                if (text := door.text()) != was.text:
                    self._keep(None, self._after(was, door, text), is_our_change=True)
        for warning in door.warnings:
            _log.warning("%r: %s", name, warning)

    def _after(self, was: Hosted, door: Door, text: str) -> Hosted:
        """One more Play or remark needs no replay, however long the game."""
        has_only_grown = was.fault is None and text.startswith(was.text) and not mark_in(text[len(was.text) :])
        if has_only_grown and all(each.kind in ("play", "note") for each in door.news):
            steps = (*was.steps, *(Step("play" if each.kind == "play" else "note", each.verdict) for each in door.news))
            return Hosted(was.name, text, door.game(), None, steps, was.house_rules)
        return Hosted.of(was.name, text, self.folder)

    def create(self, title: str, game: Game) -> str:
        """Write a new record under a name that is free, and give that name."""
        letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "game"
        with self._lock:
            names = (f"{stem}{f'-{number}' if number > 1 else ''}{_SUFFIX}" for number in count(1))
            name = next(name for name in names if name != FILE and not os.path.lexists(self.folder / name))
            create_record(self.folder / name, game.record())
        return name
