"""Every front hands its Plays and directives to a Door, with who wrote them and when, and gets Receipts back."""

from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Protocol

from attrs import evolve

from nomic.assembly.timing import bots_to_pass
from nomic.crescent.referee import Crescent
from nomic.game.authors import is_same_author, is_timeout, player_of
from nomic.game.game import Game
from nomic.game.loading import Replay, loads, replay
from nomic.model.names import name_key
from nomic.model.verdict import Refusal, Verdict, unreadable
from nomic.notation.annotations import notes_in
from nomic.notation.records import Entry, directive_entry, on_one_line
from nomic.records.game_so_far import refused
from nomic.records.house_rule_files import with_hashes
from nomic.records.undo import Undone
from nomic.speaker import admitting
from nomic.speaker.growing_record import GrowingRecord
from nomic.speaker.news import Receipt
from nomic.speaker.stamps import Sent, enveloped, stamp_for, with_clock
from nomic.speaker.undoing import taken_back
from nomic.speaker.writers import SPEAKER, Barred, Writer, giver_of, name_for, written_for

_STOPPED = "An illegal Play has stopped the record, so send this again after the ruling."


class Lounge(Protocol):
    """Where a game that is in a Lounge sends its proposals, votes and absences."""

    def submit(self, text: str, writer: Writer, sent: Sent | None, is_trial: bool) -> Receipt: ...

    def tend(self) -> list[Receipt]: ...


class Door:
    """A record at one moment, `now`. `news` has the Receipt for each thing that has been taken, in order.

    `known` is the Game that the text leads to, if that is at hand. `secrets` may not go into the record. An `archive`
    is a game of the past being written down, whose times are taken as they are given.
    """

    def __init__(
        self,
        text: str,
        folder: Path | None,
        now: datetime,
        *,
        known: Game | None = None,
        secrets: Collection[str] = (),
        is_archive: bool = False,
    ) -> None:
        self.folder, self.now, self.secrets, self.is_archive = folder, now, secrets, is_archive
        self.news: list[Receipt] = []
        self.lounge: Lounge | None = None
        # What the Speaker should be told of the save.
        self.warnings: list[str] = []
        # Nothing is posted at a trial, so no die is rolled there.
        self._is_trial = False
        self._text, self._known = text, known if known and known.record() == text else None
        # The Turn has changed hands at a time before `now`, and whether that time was more than a writer's word.
        self._owes_time = False
        self._last_time_is_sure = True

    @staticmethod
    def of(game: Game, now: datetime) -> "Door":
        """A Door to a game in memory."""
        return Door(game.record(), game.so_far.folder, now, known=game)

    # The game

    @cached_property
    def replayed(self) -> Replay:
        """The record as it was at first."""
        return replay(self._text, self.folder)

    @property
    def fault(self) -> Verdict | None:
        """What stops the record, if anything does."""
        return None if self._known or self.replayed.main_verdict else self.replayed.main_verdict

    @cached_property
    def record(self) -> GrowingRecord:
        """If an illegal Play has stopped it, each such Play is skipped, so that one may be Buzzed."""
        if self.fault is None:
            game = self._known or self.replayed.game
        else:
            game = replay(self._text, self.folder, keep_going=True).game if self.fault.number else None
        if not game or (self.fault is not None and game.record() != self._text):
            raise self.replayed.main_verdict.refusal()
        return GrowingRecord(game)

    @property
    def position(self) -> Game:
        """Where the game stands, without its past."""
        return self.record.position

    def game(self) -> Game:
        """The whole game, once there is no more to submit."""
        self._give_time_owed()
        return self.record.game()

    def text(self) -> str:
        """The record to save. From edition 3, one that has changed is tied to its house-rule files."""
        if "record" not in vars(self):
            return self._text
        text = self.game().record()
        return with_hashes(text, self.folder) if text != self._text and self.position.edition >= 3 else text

    def ready(self, writer: Writer, by: str = "", sent: Sent | None = None, position: Game | None = None) -> Game:
        """The position with the envelope that a Play would have, for judging it or asking what could be played."""
        return enveloped(position or self.position, writer, by, sent, self.now, self.is_archive)

    # Submitting

    def submit(
        self, text: str, writer: Writer, sent: Sent | None = None, *, may_correct: bool = False, is_play: bool = False
    ) -> Receipt:
        """Take a Play, or a directive with its `@`, if it stands. `sent` is when it was written, if not now.

        A Play that `may_correct` replaces its Player's last one, if it is legal there and not as the next Turn.
        Text that `is_play` is never a directive, however it starts.
        """
        is_directive = not is_play and text.lstrip().startswith("@")
        kind = directive_entry(text).name if is_directive else "play"
        try:
            admitting.check_no_secret(text, self.secrets)
        except Refusal as refusal:
            return Receipt(kind, refused(refusal), is_barred=True)
        try:
            if self.fault is not None and (not is_directive or directive_entry(text).declared.room != "buzzing"):
                # The fault may quote an address, and is for the Speaker to see.
                raise self.fault.refusal() if writer.is_speaker else unreadable(_STOPPED)
            if is_directive and self.lounge and directive_entry(text).declared.is_for_lounge:
                receipt = self.lounge.submit(text, writer, sent, self._is_trial)._replace(is_for_lounge=True)
            elif is_directive:
                receipt = self._direct(directive_entry(text), writer, sent)
            else:
                receipt = self._play(text, writer, sent, may_correct)
        except Refusal as refusal:
            number = 0 if is_directive or self.fault is not None else self.position.so_far.played + 1
            return Receipt(kind, refused(refusal, text, number=number), is_barred=isinstance(refusal, Barred))
        if receipt.is_taken:
            self.news.append(receipt)
        return receipt

    def trial(self) -> "Door":
        """Another Door to the game as it stands, at which things can be tried and no die is rolled."""
        door = Door.of(self.record.game(), self.now)
        door.secrets, door.lounge, door._is_trial = self.secrets, self.lounge, True
        return door

    def mark(self, mark: str) -> None:
        """Write the `@message` by which a message will be known if it comes again."""
        self.record.added.append(f"@message {mark}\n")

    def remark(self, words: str, player: str, mark: str) -> None:
        """Take a Player's words as a Note that names them. Its mark keeps it from being read with the Play above."""
        admitting.check_no_secret(words, self.secrets)
        note = admitting.as_note(words, player)
        self.mark(mark)
        self.record.added.append(f"{note}\n")
        self.news.append(Receipt("note", Verdict(notes=notes_in(note), text=note), player, is_taken=True))

    def keep_fault(self, play: str, writer: Writer, sent: Sent | None) -> None:
        """Write a Play into an archive whether or not it stands, for a replay to show."""
        by = written_for(self.position, writer, play)
        self.record.add_fault(self.ready(writer, by, sent), play, by)

    def _play(self, play: str, writer: Writer, sent: Sent | None, may_correct: bool) -> Receipt:
        if is_timeout(play) and not self._last_time_is_sure and not self.is_archive:
            self._give_time_owed()
        after, by, verdict = self._judge(self.position, play, writer, sent)
        if verdict and not self.record.faults:
            return self._add_play(self._rolled(self.position, after, writer, by, sent), by, writer, sent)
        last = self.record.last_play() if may_correct else None
        if not last or self.position.is_over or is_timeout(play) or (last.stood and is_timeout(last.text)):
            return Receipt("play", verdict, verdict.player)
        if not is_same_author(self.position, last.text, play, may_be_misspelt=not last.stood):
            return Receipt("play", verdict, verdict.player)
        before = self.record.before(last)
        with suppress(Barred):
            after, by, instead = self._judge(before, play, writer, sent)
            if not last.by or name_key(by) == name_key(last.by):
                if instead:
                    after = self._rolled(before, after, writer, by, sent)
                    self.record.strike(last, before)
                    return self._add_play(after, by, writer, sent)._replace(replaced=last.text)
                verdict = instead
        return Receipt("play", verdict, verdict.player)

    def _judge(self, position: Game, play: str, writer: Writer, sent: Sent | None) -> tuple[Game, str, Verdict]:
        """The position after a Play, the name for its `@by`, and its Verdict."""
        by = written_for(position, writer, play)
        after, verdict = self.ready(writer, by, sent, position).attempt(play)
        if verdict and not writer.is_speaker and not self.is_archive:
            admitting.check_own_play(position, writer, player_of(position, play), verdict)
            if is_timeout(verdict.reading) and not position.deadline:
                self.start_clock()
                message = "Nobody was keeping time, so the hours before a Timeout cannot be checked."
                raise Barred(message, "They are kept from now on.")
        return after, by, verdict

    def _rolled(self, position: Game, after: Game, writer: Writer, by: str, sent: Sent | None) -> Game:
        """`after` follows from `position` by a Play that is sure to be taken. Only now are its dice rolled."""
        if self._is_trial or not after.turns[-1].die_wanted:
            return after
        return self.ready(writer, by, sent, position).play(after.turns[-1].text)

    def _add_play(self, after: Game, by: str, writer: Writer, sent: Sent | None) -> Receipt:
        self.record.add_play(after, by)
        self._owes_time = not writer.is_speaker and (sent is not None or self.is_archive)
        self._last_time_is_sure = sent is None or sent.is_sure
        return Receipt("play", after.turns[-1], after.turns[-1].player, is_taken=True)

    def _direct(self, directive: Entry, writer: Writer, sent: Sent | None) -> Receipt:
        kind, before = directive.declared, self.position
        if not kind.name:
            raise unreadable("There is no directive here.", "For example: @join Cryer")
        if not writer.is_speaker and not kind.is_players:
            raise Barred(f"Only the Speaker may give @{kind.name}.")
        directive, player = admitting.taken_whole(directive, writer), ""
        if not writer.is_speaker:
            player = name_for(writer, giver_of(directive) or "nobody")
        moment = stamp_for(before, writer, sent, self.now, kind, self.is_archive)
        if kind.name == "vote" and admitting.assembly_of(before).proposals:
            admitting.check_in_time(before, directive, moment or self.now)
        # A ruling goes back over earlier Turns, so it needs the whole record.
        start = self.record.game() if kind.room == "buzzing" else before
        after, verdict = (start.posted(moment) if moment else start).judge_directive(
            directive.text, is_new=kind.name != "count"
        )
        admitting.check_is_new(before, after)
        if kind.room == "buzzing":
            self.record.add_buzzing(after)
        else:
            after = evolve(after, text=with_hashes(after.record(), self.folder))
            if kind.room != "assembly" and not self._is_trial:
                self._check_reads_back(after)
            self.record.add_directive(after, is_bookkeeping=kind.is_private)
        if moment and after.to_play != before.to_play:
            self._start_clock_at(moment if writer.is_speaker else self.now)
        text = on_one_line(directive.text)
        return Receipt(kind.name, evolve(verdict, reading=text, text=text, number=0), player, is_taken=True)

    def _check_reads_back(self, after: Game) -> None:
        """Some directives bear on how the lines above them are read."""
        if loads(f"{self.record.text()}\n{after.record()}", self.folder).state != after.state:
            raise unreadable("With that at its end, the record would read as another game.", "Edit the record instead.")

    # The clock

    def start_clock(self) -> None:
        """If the Player's hours are not being kept, keep them from now."""
        if not self.position.deadline:
            self._start_clock_at(self.now)

    def _start_clock_at(self, moment: datetime) -> None:
        if (after := with_clock(self.position, moment)) is not self.position:
            self.record.add_directive(after, is_bookkeeping=True)

    def _give_time_owed(self) -> None:
        """A Player may not have known that it was their Turn until the record did."""
        if self._owes_time and not self.record.faults:
            self._start_clock_at(self.now)
        self._owes_time = False

    # Tending and undoing

    def tend(self, bots: Collection[str] = ()) -> None:
        """Have bots vote where that settles nothing, and count what is due. One count may bring another due."""
        if self.lounge and not self._is_trial:
            self.news += [receipt._replace(is_for_lounge=True) for receipt in self.lounge.tend()]
        referee = self.position.so_far.referee
        if self.fault is not None or not isinstance(referee, Crescent) or self.position.is_over:
            return
        for proposal in admitting.assembly_of(self.position).open_proposals:
            for bot in bots_to_pass(referee.meeting(self.position.state), proposal, set(bots)):
                self.submit(f"@vote {proposal.number} {bot} PASS", Writer((bot,)))
        for number in self.position.due_proposals(self.now):
            if number in self.position.due_proposals(self.now):
                self.submit(f"@count {number}", SPEAKER, Sent(self.now, is_sure=True))

    def undo(self, bots: Collection[str] = (), *, only_plays: bool = False, is_tended: bool = False) -> list[Undone]:
        """Take back the last thing that a person did, and whatever would only be done again after it. Latest first."""
        undone = taken_back(self.text(), self.folder, bots, only_plays, is_tended)
        self._text, self._known = undone[-1].rest, None
        vars(self).pop("replayed", None)
        vars(self).pop("record", None)
        if undone[-1].entry.declared.room != "assembly" and self.fault is None and self.position.deadline:
            self._start_clock_at(self.now)
        return undone
