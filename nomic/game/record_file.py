"""Change a record in its file. Commands, mail and browsers all come this way, and so can share one game."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from nomic.game.game import Game
from nomic.game.loading import Replay, replay
from nomic.model.verdict import unreadable
from nomic.records.gsd_reading import is_document
from nomic.storage.files import Saved, locked, read_file, replace_file


def read_record(path: Path) -> Saved:
    """A record that is to be changed. A GSD will not do."""
    saved = read_file(path)
    if is_document(saved.text):
        raise unreadable(
            f"{path.name} is a GSD, not a record.", f"Start a record from it: nomic new FILE --from {path.name}"
        )
    return saved


class RecordFile:
    """A record whose lock is held. `text` is as it was read, and `folder` is where `@ruleset` may read."""

    def __init__(self, real: Path, folder: Path) -> None:
        self._real, self._saved = real, read_record(real)
        self.text, self.folder = self._saved.text, folder

    @cached_property
    def replayed(self) -> Replay:
        return replay(self.text, self.folder)

    def game(self) -> Game:
        """Raises `Refusal` unless the whole record stands."""
        if not self.replayed.verdict or not self.replayed.game:
            raise self.replayed.verdict.refusal()
        return self.replayed.game

    def save(self, text: str) -> None:
        """Put this text in the record's place, whole or not at all."""
        replace_file(self._real, self._saved.encoded(text))


@contextmanager
def changing(path: Path) -> Iterator[RecordFile]:
    """Nobody else can change the record until this ends."""
    with locked(path) as real:
        yield RecordFile(real, path.absolute().parent)
