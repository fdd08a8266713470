"""Turn messages into a record: each Play once, in the order sent, with its `@posted` time."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import NamedTuple

import nomic
from nomic.discovery.installed import variant_ids
from nomic.engine.editions import LATEST_EDITION
from nomic.game.authors import player_key
from nomic.mail.archives import in_order
from nomic.mail.finding import Finder, Posting
from nomic.mail.ledger import Ledger, Skipped, finder_for
from nomic.mail.mail import Mail
from nomic.mail.overlap import Said, overlap
from nomic.model.names import name_key
from nomic.model.verdict import Refusal, unreadable
from nomic.records.so_far import GameSoFar
from nomic.referees import referee_for

_HOME = re.compile(r"(?i)\[\s*home\s*:")
_EARLIEST = datetime(1980, 1, 2, tzinfo=UTC)
# How far ahead a clock that is only in the wrong zone may be.
_LEEWAY = timedelta(days=1)


class Imported(NamedTuple):
    record: str
    plays: int
    skipped: list[Skipped]


def import_mail(
    mail: Iterable[Mail],
    start: nomic.Game | None = None,
    variants: Sequence[str] = (),
    *,
    now: datetime | None = None,
    live: bool = False,
) -> Imported:
    """`start` is the game that the mail continues. Without one, the Players are those who post Actions.

    A Play that is not legal is kept, for `replay` to show, unless the record is `live`: then it is only listed.
    """
    messages = in_order(mail)
    game, finder = (start, finder_for(start)) if start else _opening(messages, variant_ids(variants))
    ledger = Ledger(game, finder, keeps_faults=not live)
    if not live:
        ledger.text = ledger.text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\n") + "\n\n"
    _Importer(ledger, messages, now).run()
    if not ledger.plays and not start:
        raise unreadable(
            "No Plays were found in this mail.", "Name the Players with --player, or the Variants with --variant."
        )
    return Imported(ledger.record(), ledger.plays, ledger.skipped)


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
    lines = [f"@edition {LATEST_EDITION}", *[f"@variants {', '.join(variants)}"] * bool(variants)]
    header = "".join(f"{line}\n" for line in lines)
    names = [play.partition(":")[0].strip() for play in acting]
    with suppress(Refusal):
        game = nomic.loads(f"{header}@players {', '.join(order.values())}\n" if order else header)
        if game.players:
            return game, Finder(check, continues, [*names, *game.players])
    empty = nomic.Game(GameSoFar.at_start(variants, LATEST_EDITION), header, ())
    return empty, Finder(check, continues, [*names, "Drone"] if names else ())


class _Importer:
    def __init__(self, ledger: Ledger, mail: list[Mail], now: datetime | None) -> None:
        self.ledger, self.now = ledger, now
        self.mail: list[Mail] = []
        self.by_id: dict[str, Mail] = {}
        marks = set[str]()
        for message in mail:
            if message.mark in marks:
                ledger.skip(message, "", "it is a second copy of a message")
            else:
                self.mail.append(message)
                self.by_id.setdefault(message.id, message)
            marks.add(message.mark)
        self.last_posted = ledger.start.last_posted
        self.older: set[str] = set()
        # A message whose Play was refused is tried again by the next import, until the game has moved on.
        self.unsettled: list[str] = []

    def run(self) -> None:
        ledger = self.ledger
        found = [list(ledger.finder.postings(message.own or "")) for message in self.mail]
        said = [
            Said([each.text for each in postings if not each.skipped], message.sent)
            for message, postings in zip(self.mail, found, strict=True)
        ]
        known = overlap(said, ledger.start.turns, ledger.contents.plays)
        for index, message in enumerate(self.mail):
            plays = said[index].plays
            if message.mark in ledger.contents.marks:
                ledger.remember(plays)
            elif index < known:
                ledger.remember(plays)
                if plays:
                    ledger.skip(message, plays[0], "the record has reached this message already")
                    ledger.lines.append(f"@message {message.mark}\n")
            elif dict(message.headers).get("auto-submitted", "no").strip().lower().startswith("auto-replied"):
                ledger.skip(message, "", "it is a robot's reply")
            elif self._is_older(message):
                self.older.add(message.mark)
                ledger.skip(message, "", "it is older than the record's last Play")
            else:
                self._take(index, found[index])

    def _parent(self, message: Mail) -> Mail | None:
        return self.by_id.get(message.parents[-1]) if message.parents else None

    def _is_older(self, message: Mail) -> bool:
        """A reply to something that the record has just dealt with is new, whatever its clock says."""
        last, parent = self.ledger.start.last_posted, self._parent(message)
        if not last or not message.sent or not _EARLIEST <= message.sent < last:
            return False
        return not (parent and parent.sent and message.sent < parent.sent and parent.mark not in self.older)

    def _doubt_on_date(self, index: int) -> str:
        sent, last = self.mail[index].sent, self.last_posted
        if not sent:
            return "it cannot be read"
        if sent < _EARLIEST:
            return f"{sent.year} is too long ago"
        if self.now and sent > self.now + _LEEWAY:
            return "it is in the future"
        if last and sent < last:
            return "it is earlier than that of the Play before"
        later = [each.sent for each in self.mail[index + 1 : index + 3] if each.sent]
        if len(later) == 2 and all((last or _EARLIEST) <= moment < sent - _LEEWAY for moment in later):
            return "it is later than that of the replies"
        parent = self._parent(self.mail[index])
        if parent and parent.sent and sent < parent.sent <= sent + _LEEWAY:
            return "it is earlier than that of the message it answers"
        return ""

    def _take(self, index: int, found: list[Posting]) -> None:
        ledger, message, doubt = self.ledger, self.mail[index], self._doubt_on_date(index)
        lines, listed, refused = len(ledger.lines), len(ledger.skipped), len(ledger.refused)
        ledger.lines.append("")
        # A Date is its writer's word, and one in the past must not shorten the vote in a game that is going on.
        opened = self.now if doubt or not ledger.keeps_faults else None
        sent = None if doubt else message.sent
        if sent and self.now and any(posting.motion for posting in found):
            # One in the future would make the others' votes look older than the record.
            sent = min(sent, self.now)
        ledger.add(message, found, sent, self._parent(message), opened)
        for verdict in ledger.refused[refused:]:
            problem = verdict.problems[0]
            rule = f" under rule {problem.rule}" if problem.rule else ""
            ledger.skip(message, verdict.text, f"it was refused{rule}: {problem.message.rstrip('.')}")
        if len(ledger.lines) > lines + 1:
            ledger.lines[lines] = "".join(f"@message {mark}\n" for mark in (*self.unsettled, message.mark))
            self.unsettled.clear()
            if doubt:
                ledger.skip(message, "Date:", f"{doubt}, so the Play has no @posted")
            else:
                self.last_posted = sent
            return
        ledger.lines.pop()
        if len(ledger.refused) > refused:
            self.unsettled.append(message.mark)
        elif any(not posting.skipped for posting in found):
            ledger.lines.append(f"@message {message.mark}\n")
        if len(ledger.skipped) == listed:
            ledger.skip(message, "", "it has no text that can be read" if message.own is None else "it holds no Play")
