"""Turn messages into a record: each Play once, in the order sent, with its `@posted` time."""

import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

from attrs import evolve

import nomic
from nomic.discovery.installed import variant_ids
from nomic.engine.editions import LATEST_EDITION
from nomic.game.authors import player_key
from nomic.mail.archives import in_order
from nomic.mail.finding import Finder, Posting
from nomic.mail.intake import Intake, Skipped, finder_for
from nomic.mail.mail import Mail
from nomic.mail.overlap import Said, overlap
from nomic.model.names import name_key
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.margins import plain_line_ends
from nomic.records.game_so_far import GameSoFar
from nomic.referees import referee_for
from nomic.speaker.door import Door
from nomic.speaker.stamps import Sent

_HOME = re.compile(r"(?i)\[\s*home\s*:")
_EARLIEST = datetime(1980, 1, 2, tzinfo=UTC)
# How far out a clock that is only in the wrong zone may be.
_LEEWAY = timedelta(days=1)


class Imported(NamedTuple):
    """How many Plays were written, and what was left. The Door's `news` has the rest."""

    plays: int
    skipped: list[Skipped]


def import_into(door: Door, mail: Iterable[Mail], finder: Finder | None = None) -> Imported:
    intake = Intake(door, passed_on=True, finder=finder)
    _Importer(intake, in_order(mail)).run()
    return Imported(intake.plays, intake.skipped)


def import_anew(
    mail: Iterable[Mail],
    now: datetime,
    start: nomic.Game | None = None,
    variants: Sequence[str] = (),
    secrets: Collection[str] = (),
) -> tuple[Door, Imported]:
    """`start` is the game that the mail continues. Without one, the Players are those who post Actions.

    A Play that is not legal is kept, for `replay` to show.
    """
    messages = in_order(mail)
    game, finder = (start, finder_for(start)) if start else _opening(messages, variant_ids(variants))
    game = evolve(game, text=plain_line_ends(game.record()).rstrip("\n") + "\n\n")
    door = Door(game.record(), game.so_far.folder, now, known=game, secrets=secrets, is_archive=True)
    imported = import_into(door, messages, finder)
    if not imported.plays and not start:
        hint = "Name the Players with --player, or the Variants with --variant."
        raise unreadable("No Plays were found in this mail.", hint)
    return door, imported


def _opening(mail: list[Mail], variants: tuple[str, ...]) -> tuple[nomic.Game, Finder]:
    """The game that this mail begins. If it begins none, one with no Players, in which no Play stands."""
    check, continues = cache(lambda play: nomic.check(play, variants or None)), referee_for(variants).continues
    anyone = Finder(check, continues, ())
    plays = [each.text for message in mail for each in anyone.postings(message.own or "") if not each.skipped]
    plays = [re.sub(r"^[^\[{:\n]*:\s*(?=[^\[{:\n]+:)", "", play) if "[" in play else play for play in plays]
    acting = list(filter(anyone.holds_action, plays)) or list(filter(check, plays))
    order: dict[str, str] = {}
    for play in filter(_HOME.search, plays):
        name = check(play).player or play.partition(":")[0].strip()
        order.setdefault(player_key(name), name)
    order.pop(name_key("Drone"), None)
    header = f"@edition {LATEST_EDITION}\n"
    if variants:
        header += f"@variants {', '.join(variants)}\n"
    names = [play.partition(":")[0].strip() for play in acting]
    with suppress(Refusal):
        game = nomic.loads(f"{header}@players {', '.join(order.values())}\n" if order else header)
        if game.players:
            return game, Finder(check, continues, [*names, *game.players])
    empty = nomic.Game(GameSoFar.at_start(variants, LATEST_EDITION), header, ())
    return empty, Finder(check, continues, [*names, "Drone"] if names else ())


class _Importer:
    def __init__(self, intake: Intake, mail: list[Mail]) -> None:
        self.intake, self.door, self.record = intake, intake.door, intake.door.record
        self.mail: list[Mail] = []
        self.by_id: dict[str, Mail] = {}
        marks = set[str]()
        for message in mail:
            if message.mark in marks:
                intake.skip(message, "", "it is a second copy of a message")
            else:
                self.mail.append(message)
                self.by_id.setdefault(message.id, message)
            marks.add(message.mark)
        # When each author last posted a Play.
        self.posted: dict[str, datetime] = {}
        for kept in self.record.contents.plays:
            if kept.posted:
                self.posted[player_key(kept.play.text.partition(":")[0])] = kept.posted
        self.record_ends = self.last_sent = max(self.posted.values(), default=None)
        # A message whose Play was refused is tried again by the next import, until the game has moved on.
        self.unsettled: list[str] = []

    def run(self) -> None:
        intake = self.intake
        found = [intake.found_in(message) for message in self.mail]
        said = [
            Said([each.text for each in postings if not each.skipped], message.sent)
            for message, postings in zip(self.mail, found, strict=True)
        ]
        known = overlap(said, self.record.start.turns, self.record.contents.plays)
        for index, message in enumerate(self.mail):
            plays = said[index].plays
            if message.mark in self.record.contents.marks:
                intake.remember(plays)
            elif index < known:
                intake.remember(plays)
                if plays:
                    intake.skip(message, plays[0], "the record has reached this message already")
                    self.door.mark(message.mark)
            elif message.is_automatic:
                intake.skip(message, "", "it was written by a program")
            elif self._is_older(message, found[index]):
                intake.skip(message, "", "it is older than the record's last Play")
            else:
                self._take(index, found[index])

    def _parent(self, message: Mail) -> Mail | None:
        return self.by_id.get(message.parents[-1]) if message.parents else None

    def _is_older(self, message: Mail, found: list[Posting]) -> bool:
        """Whether its Plays belong to the record's past. A slow clock does not make them so, nor does a vote's wait."""
        sent, parent = message.received or message.sent, self._parent(message)
        plays = [posting for posting in found if not posting.skipped]
        if not plays or not self.record_ends or not sent or not _EARLIEST <= sent < self.record_ends:
            return False
        if parent and parent.sent and sent < parent.sent and parent.sent >= self.record_ends:
            return False
        own_last = self.posted.get(player_key(plays[0].author))
        return sent < self.record_ends - _LEEWAY or (own_last is not None and sent.replace(second=0) <= own_last)

    def _doubt_on_date(self, index: int) -> str:
        sent, last = self.mail[index].sent, self.last_sent
        if not sent:
            return "it cannot be read"
        if sent < _EARLIEST:
            return f"{sent.year} is too long ago"
        if sent > self.door.now + _LEEWAY:
            return "it is in the future"
        if last and sent < last and self.door.is_archive:
            return "it is earlier than that of the Play before"
        later = [each.sent for each in self.mail[index + 1 : index + 3] if each.sent]
        if len(later) == 2 and all((last or _EARLIEST) <= moment < sent - _LEEWAY for moment in later):
            return "it is later than that of the replies"
        parent = self._parent(self.mail[index])
        if parent and parent.sent and sent < parent.sent <= sent + _LEEWAY:
            return "it is earlier than that of the message it answers"
        return ""

    def _sent(self, index: int) -> tuple[Sent | None, str]:
        """When a message was sent, or else why its Date is not believed."""
        message = self.mail[index]
        if message.received:
            return Sent(message.received, is_sure=True), ""
        doubt = self._doubt_on_date(index)
        return (Sent(message.sent) if message.sent and not doubt else None), doubt

    def _take(self, index: int, found: list[Posting]) -> None:
        intake, message, added = self.intake, self.mail[index], self.record.added
        place, listed, refused = len(added), len(intake.skipped), len(intake.refused)
        done = len(self.door.news), self.record.faults
        sent, doubt = self._sent(index)
        added.append("")
        intake.take(message, found, sent, self._parent(message))
        for verdict in intake.refused[refused:]:
            problem = verdict.problems[0]
            rule = f" under rule {problem.rule}" if problem.rule else ""
            intake.skip(message, verdict.text, f"it was refused{rule}: {problem.message.rstrip('.')}")
        if done != (len(self.door.news), self.record.faults):
            added[place] = "".join(f"@message {mark}\n" for mark in (*self.unsettled, message.mark))
            self.unsettled.clear()
            if sent:
                self.last_sent = sent.at
            else:
                instead = "has no @posted" if self.door.is_archive else "is taken as sent now"
                intake.skip(message, "Date:", f"{doubt}, so the Play {instead}")
            return
        if len(intake.refused) > refused:
            self.unsettled.append(message.mark)
        elif any(not posting.skipped for posting in found):
            added[place] = f"@message {message.mark}\n"
        if len(intake.skipped) == listed:
            intake.skip(message, "", "it has no text that can be read" if message.own is None else "it holds no Play")
