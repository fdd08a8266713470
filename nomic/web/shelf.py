"""The records in a folder. They are the only games: each is kept in memory only until its file changes."""

import os
import re
import threading
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import Any

from nomic import Game, Refusal, Replay, Step, Verdict, replay
from nomic.game.record_file import RecordFile, changing, create_record, read_record
from nomic.model.verdict import unreadable
from nomic.records.so_far import refused

_SUFFIX = ".mn"
_MOST_KEPT = 400

# What tells one state of a file from another, without reading it.
Stamp = tuple[int, int, int]


class Hosted:
    """A record as it stood when it was read. `game` is as far as it stands, and `fault` is what stops it there."""

    def __init__(self, name: str, text: str, game: Game | None, fault: Verdict | None, steps: tuple[Step, ...]) -> None:
        self.name, self.text, self.game, self.fault, self.steps = name, text, game, fault, steps
        # Whatever has been worked out from it for showing.
        self.shown: dict[object, Any] = {}

    @staticmethod
    def of(name: str, text: str, replayed: Replay) -> "Hosted":
        game, verdict = replayed.game, replayed.main_verdict
        if game and game.is_fragment:
            game, verdict = None, refused(unreadable("This is a fragment of a game, with no Players or position."))
        return Hosted(name, text, game, None if verdict else verdict, replayed.steps)

    @cached_property
    def version(self) -> str:
        return sha256(self.text.encode(errors="replace")).hexdigest()[:16]

    def sound(self) -> Game:
        """The game, if play can go on in it."""
        if self.fault is not None or not self.game:
            raise unreadable("This game's record has a fault, which the Speaker must mend before play goes on.")
        return self.game


class Shelf:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self._kept: dict[str, tuple[Stamp | None, Hosted]] = {}
        self._lock = threading.Lock()

    def names(self) -> list[str]:
        with suppress(OSError):
            return sorted(path.name for path in self.folder.iterdir() if self.stamp(path.name))
        return []

    def stamp(self, name: str) -> Stamp | None:
        """None unless the name is that of a record that really lies in the folder."""
        if not name.endswith(_SUFFIX) or name.startswith(".") or re.search(r"[/\\]", name) or not name.isprintable():
            return None
        path = self.folder / name
        with suppress(OSError, ValueError, RuntimeError):
            if path.is_file() and (not path.is_symlink() or path.resolve().parent == self.folder):
                status: os.stat_result = path.stat()
                return status.st_ino, status.st_mtime_ns, status.st_size
        return None

    def open(self, name: str) -> Hosted:
        """A record that is broken, or gone, has its `fault`."""
        stamp, kept = self.stamp(name), self._kept.get(name)
        if kept and kept[0] == stamp:
            return kept[1]
        try:
            text = read_record(self._path(name)).text
            hosted = kept[1] if kept and kept[1].text == text else Hosted.of(name, text, replay(text, self.folder))
        except Refusal as refusal:
            return Hosted(name, "", None, refused(refusal), ())
        return self._keep(stamp, hosted)

    def _path(self, name: str) -> Path:
        if not self.stamp(name):
            raise unreadable("There is no such record in the folder.")
        return self.folder / name

    def _keep(self, stamp: Stamp | None, hosted: Hosted) -> Hosted:
        with self._lock:
            self._kept.pop(hosted.name, None)
            self._kept[hosted.name] = stamp, hosted
            if len(self._kept) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return hosted

    def change(self, name: str, edit: Callable[[Hosted, RecordFile], Game | str]) -> Hosted:
        """Save what `edit` makes of the record as it is under its lock."""
        with changing(self._path(name)) as record:
            kept = self._kept.get(name)
            was = kept[1] if kept and kept[1].text == record.text else Hosted.of(name, record.text, record.replayed)
            made = edit(was, record)
            text = made if isinstance(made, str) else made.record()
            if text == was.text:
                return was
            hosted = self._after(was, made, text)
            record.save(text)
            return self._keep(self.stamp(name), hosted)

    def _after(self, was: Hosted, made: Game | str, text: str) -> Hosted:
        """One more Play needs no replay, however long the game."""
        if isinstance(made, Game) and was.game and was.fault is None and len(made.turns) == len(was.game.turns) + 1:
            directives = re.findall(r"(?m)^@(\S+)", text[len(was.text) :])
            if text.startswith(was.text) and {"posted", "by"}.issuperset(directives):
                return Hosted(was.name, text, made, None, (*was.steps, Step("play", made.turns[-1])))
        return Hosted.of(was.name, text, replay(text, self.folder))

    def create(self, title: str, game: Game) -> str:
        """Write a new record under a name that is free, and give that name."""
        letters = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
        stem = "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "game"
        with self._lock:
            names = (f"{stem}{f'-{number}' if number > 1 else ''}{_SUFFIX}" for number in count(1))
            name = next(name for name in names if not os.path.lexists(self.folder / name))
            create_record(self.folder / name, game.record())
        return name
