"""Change a record in its file. Commands, mail and browsers all come this way, and so can share one game."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from itertools import islice
from pathlib import Path

from nomic.game.game import Game
from nomic.game.loading import Replay, loads, replay
from nomic.game.posting import directed, is_buzzing
from nomic.model import limits
from nomic.model.names import counted
from nomic.model.verdict import unreadable
from nomic.notation.records import Record
from nomic.records.gsd_reading import is_document
from nomic.storage.files import Saved, create_file, locked, read_file, replace_file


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


def check_reads_back(game: Game, folder: Path) -> None:
    """Some directives bear on how the lines above them are read."""
    if loads(game.record(), folder).state != game.state:
        raise unreadable("With that at its end, the record would read as another game.", "Edit the record instead.")


class RecordFile:
    """A record whose lock is held. `text` is as it was read, and `folder` is where `@ruleset` may read.

    `warnings` has what the user should be told of a save.
    """

    def __init__(self, real: Path, folder: Path) -> None:
        self._real, self._saved = real, read_record(real)
        self.text, self.folder = self._saved.text, folder
        self.warnings: list[str] = []

    @cached_property
    def replayed(self) -> Replay:
        return replay(self.text, self.folder)

    def game(self) -> Game:
        """Raises `Refusal` unless the whole main line stands."""
        if not self.replayed.main_verdict or not self.replayed.game:
            raise self.replayed.main_verdict.refusal()
        return self.replayed.game

    def with_buzzing(self, directive: str, moment: datetime) -> str:
        """The text to `save` after a `@buzz` or `@ruling`, even where an illegal Play has stopped the record.

        It is stamped with `moment` if the record keeps times. Raises `Refusal` if it cannot stand.
        """
        if not is_buzzing(directive):
            raise unreadable("This is neither @buzz nor @ruling.")
        return directed(self.audited(), directive, moment).record()

    def audited(self) -> Game:
        """The whole record, with each illegal Play skipped: the Game in which one may be Buzzed."""
        if self.replayed.main_verdict:
            return self.game()
        game = replay(self.text, self.folder, keep_going=True).game
        if not game or game.record() != self.text or not self.replayed.main_verdict.number:
            raise self.replayed.main_verdict.refusal()
        return game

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
