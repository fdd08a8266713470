"""A Lounge whose lock is held. Every write to it, or to one of its games, is made in a Sitting.

`lounge.mn` is always saved first, and a game's record says how much of it the game has had. So whatever a kill leaves
undone is done by the next Sitting, and nothing is done twice.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from nomic.crescent.results import result_line
from nomic.game.authors import is_timeout
from nomic.game.game import Game
from nomic.game.record_file import RecordFile, changing
from nomic.lounge.delivering import catch_up
from nomic.lounge.digest import Digest, cached_digest, keep_digest
from nomic.lounge.folder import FILE, stamp_of
from nomic.lounge.summaries import GameSummary, summaries, summary_of
from nomic.model.verdict import Refusal, unreadable
from nomic.speaker.door import Door
from nomic.speaker.news import Receipt
from nomic.speaker.stamps import Sent
from nomic.speaker.writers import Writer
from nomic.storage.files import locked
from nomic.storage.links import secrets_beside

MakeDoor = Callable[[str, Path], Door]


def usual_door(text: str, folder: Path, now: datetime, known: Game | None = None) -> Door:
    return Door(text, folder, now, known=known, secrets=secrets_beside(folder))


class Sitting:
    """`warnings` has what the Speaker should be told. `lounge.mn` is replayed only if its `door` is asked for."""

    def __init__(self, folder: Path, now: datetime, make_door: MakeDoor | None = None) -> None:
        self.folder, self.now, self._make_door = folder, now, make_door or partial(usual_door, now=now)
        self.warnings: list[str] = []
        self._digest: tuple[object, Digest] | None = None

    @cached_property
    def _file(self) -> RecordFile:
        return RecordFile(self.folder / FILE, self.folder)

    @cached_property
    def door(self) -> Door:
        return self._make_door(self._file.text, self.folder)

    @property
    def is_opened(self) -> bool:
        return "door" in vars(self)

    @cached_property
    def _saved(self) -> Digest:
        """Of `lounge.mn` as it is on the disk."""
        if digest := cached_digest(self.folder):
            return digest
        if self.door.fault is not None:
            raise unreadable(f"{FILE} does not stand: {self.door.fault.refusal()}")
        keep_digest(self.folder, stamp_of(self.folder / FILE), digest := Digest.of(self.door.record.start))
        return digest

    def digest(self) -> Digest:
        """Of the Lounge as it now stands. Raises `Refusal` if its record has a fault."""
        saved = self._saved
        if not self.is_opened:
            return saved
        if not self._digest or self._digest[0] is not self.door.position:
            self._digest = self.door.position, Digest.of(self.door.position)
        return self._digest[1]

    def tend(self) -> list[Receipt]:
        due = self.digest().due
        if not due or due > self.now:
            return []
        earlier = len(self.door.news)
        self.door.tend()
        return self.door.news[earlier:]

    def save(self) -> None:
        if not self.is_opened or (text := self.door.text()) == self._file.text:
            return
        saved, digest = self._saved, self.digest()
        if saved.results and digest.notices[: len(saved.notices)] != saved.notices:
            hint = "Put it right with another: @repeal, @amend, @active, @back or @resume."
            raise unreadable("That has reached the games already, so it cannot be taken back.", hint)
        self._file.save(text)
        self._file.text, self._saved = text, digest
        keep_digest(self.folder, stamp_of(self.folder / FILE), digest)
        self.warnings += self._file.warnings

    def save_mended(self) -> None:
        """Save a `lounge.mn` that did not stand, and so has no digest."""
        if (text := self.door.text()) != self._file.text:
            self._file.save(text)

    def record_result(self, file: str, summary: GameSummary) -> None:
        if summary.mark and summary.mark.file == file and self.digest().results.get(file) != summary.result:
            self._keep_book(result_line(file, summary.result))

    def _keep_book(self, directive: str, moment: datetime | None = None) -> None:
        position = self.door.position.posted(moment) if moment else self.door.position
        self.door.record.add_directive(position.direct(directive), is_bookkeeping=True)

    def after_play(self, file: str, door: Door) -> None:
        """A game has been saved. Whoever has played in it is no longer away, and it may have ended or begun again."""
        for receipt in door.news:
            until = self.digest().away.get(receipt.player)
            if receipt.kind == "play" and until and until > self.now and not is_timeout(receipt.verdict.reading):
                self._keep_book(f"@back {receipt.player}", self.now)
        if door.fault is None:
            self.record_result(file, summary_of(door.game()))

    def bring_up_to_date(self) -> None:
        """Every running game has every Notice, and the Lounge has every result. One game's fault stops no other."""
        self.save()
        for file, summary in summaries(self.folder, self.digest()).items():
            if summary.fault:
                self.warnings.append(f"{file}: {summary.fault}")
            if not summary.mark or not summary.players:
                continue
            try:
                self.record_result(file, summary if summary.is_over else self._deliver(file, summary))
            except Refusal as refusal:
                self.warnings.append(f"{file} will be brought up to date later. {refusal.problems[0].message}")
        self.save()
        self.warnings = list(dict.fromkeys(self.warnings))

    def _deliver(self, file: str, summary: GameSummary) -> GameSummary:
        with changing(self.folder / file) as record:
            door = usual_door(record.text, self.folder, self.now)
            said = catch_up(door, file, self.digest())
            if (text := door.text()) != record.text:
                record.save(text)
                summary = summary_of(door.game())
        self.warnings += said
        return summary

    def has_news_for_games(self, before: Digest) -> bool:
        now = self.digest()
        return (now.notices, now.addresses, now.kudos) != (before.notices, before.addresses, before.kudos)


class Forwarder:
    """Rule 0.10.a: it takes the Lounge's business from the Door of one of its games, if `lounge.mn` `is_sound`."""

    def __init__(self, sitting: Sitting, game: Door, file: str, is_sound: bool) -> None:
        self.sitting, self.game, self.file, self.is_sound = sitting, game, file, is_sound

    def submit(self, text: str, writer: Writer, sent: Sent | None, is_trial: bool) -> Receipt:
        if is_trial:
            return self.sitting.door.trial().submit(text, writer, sent)
        receipt = self.sitting.door.submit(text, writer, sent)
        self.catch_up()
        return receipt

    def tend(self) -> list[Receipt]:
        news = self.sitting.tend() if self.is_sound else []
        self.catch_up()
        return news

    def catch_up(self) -> None:
        if self.is_sound:
            self.sitting.warnings += catch_up(self.game, self.file, self.sitting.digest())


@contextmanager
def sitting_in(folder: Path, now: datetime, make_door: MakeDoor | None = None) -> Iterator[Sitting]:
    with locked(folder / FILE):
        yield Sitting(folder, now, make_door)
