"""Change a record in its file. Commands, mail and browsers all come this way, and so can share one game."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path

from nomic.model import limits
from nomic.model.names import counted
from nomic.model.verdict import unreadable
from nomic.notation.records import Record
from nomic.records.gsd import is_document
from nomic.storage.files import Saved, create_file, locked, read_file, replace_file

LOUNGE_FILE = "lounge.mn"


def record_at(path: Path) -> Path:
    """A Lounge's folder stands for its record."""
    with suppress(OSError, ValueError):
        if (path / LOUNGE_FILE).is_file():
            return path / LOUNGE_FILE
    return path


def read_record(path: Path) -> Saved:
    """A record that is to be changed. A GSD will not do."""
    saved = read_file(path)
    if is_document(saved.text):
        raise unreadable(
            f"{path.name} is a GSD, not a record.", f"Start a record from it: nomic new FILE --from {path.name}"
        )
    return saved


def _check_length(text: str) -> None:
    may_be_long = text.count("\n") + text.count("\r") >= limits.ENTRIES
    if may_be_long and next(islice(Record(text).entries(), limits.ENTRIES, None), None):
        hint = "Go on in a new one: save its GSD, and give that to nomic new FILE --from GSD."
        raise unreadable(f"A record may hold {limits.ENTRIES:,} Plays and directives, and this would have more.", hint)


def create_record(path: Path, text: str) -> None:
    """Write a new record, unless it is too long to be opened."""
    _check_length(text)
    create_file(path, text)


class RecordFile:
    """A record whose lock is held. `text` is as it was read, and `folder` is where `@ruleset` may read.

    `warnings` has what the user should be told of a save.
    """

    def __init__(self, real: Path, folder: Path) -> None:
        self._real, self._saved = real, read_record(real)
        self.text, self.folder = self._saved.text, folder
        self.warnings: list[str] = []

    def save(self, text: str) -> None:
        """Put this text in the record's place, whole or not at all, and only if it would read back."""
        _check_length(text)
        if links := replace_file(self._real, self._saved.encoded(text)):
            self.warnings.append(
                f"{self._real.name} had {counted(links, 'other hard link')}, where the game stays as it was. "
                "A symbolic link would follow it."
            )


@contextmanager
def changing(path: Path) -> Iterator[RecordFile]:
    """Nobody else can change the record until this ends."""
    with locked(path) as real:
        yield RecordFile(real, path.absolute().parent)
