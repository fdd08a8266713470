"""What the server does unasked: it keeps time, has bots play and vote, counts proposals, and sends mail."""

import logging
import threading
import time
from collections.abc import Callable
from random import Random

from nomic import Refusal
from nomic.lounge.doors import sweep
from nomic.lounge.folder import FILE
from nomic.mail.replies import Mailbox
from nomic.mail.telling import tell
from nomic.speaker.admitting import assembly_of
from nomic.speaker.door import Door
from nomic.speaker.seats import next_bot_play
from nomic.speaker.writers import Writer
from nomic.web.record_folder import Hosted
from nomic.web.server import Server

_ROUND_SECONDS = 0.5
# A game in which nothing has changed is looked at again after this long, since time alone may bring something due.
_REST_SECONDS = 5
# The same, for work that reads every record afresh: sweeping a Lounge, and sending mail.
_LONG_REST_SECONDS = 60
# A job that takes longer than this is left to run on, while the next game has its turn.
_PATIENCE_SECONDS = 0.1
_log = logging.getLogger(__name__)


class _Duty:
    """One job, done in each game that changes, on a thread of its own. The job says if time alone might bring more."""

    def __init__(self, job: Callable[[str], bool], rest: float = _REST_SECONDS) -> None:
        self._job, self._rest = job, rest
        self._busy: set[str] = set()
        self._resting: dict[str, tuple[object, float]] = {}

    def look_at(self, name: str, standing: object) -> None:
        was, until = self._resting.get(name, (None, 0.0))
        if name not in self._busy and (standing != was or time.monotonic() > until):
            self._busy.add(name)
            thread = threading.Thread(target=self._visit, args=(name, standing), daemon=True)
            thread.start()
            thread.join(_PATIENCE_SECONDS)

    def _visit(self, name: str, standing: object) -> None:
        waits = True
        try:
            waits = self._job(name)
        except Refusal as refusal:
            _log.warning("%r: %s", name, refusal)
        except Exception as error:
            _log.error("%r: a fault in the referee itself: %a", name, error)
        self._resting[name] = standing, time.monotonic() + self._rest if waits else float("inf")
        self._busy.discard(name)


class Background:
    """No game waits for another, and votes and counts never wait for a bot that is thinking."""

    def __init__(self, server: Server, sendmail: str | None = None, mailbox: Mailbox | None = None) -> None:
        self.server, self._sendmail, self._mailbox = server, sendmail, mailbox or Mailbox()
        self._stopping = threading.Event()
        self._warned: set[str] = set()
        self._tending, self._playing = _Duty(self._tend_record), _Duty(self._tend_bots)
        self._sweeping, self._telling = _Duty(self._sweep, _LONG_REST_SECONDS), _Duty(self.tell, _LONG_REST_SECONDS)

    def start(self) -> None:
        threading.Thread(target=self._go_round, name="background", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        self.server.links.save_openings()

    def _go_round(self) -> None:
        while not self._stopping.wait(_ROUND_SECONDS):
            self.server.links.save_openings()
            stamps = self.server.records.stamps()
            for name, stamp in stamps.items():
                standing = stamp, self.server.links.seats(name)
                self._tending.look_at(name, standing)
                if self.server.links.bots(name):
                    self._playing.look_at(name, standing)
                if self._sendmail and self.server.records.is_game(name):
                    self._telling.look_at(name, stamp)
            if self.server.records.is_lounge:
                self._sweeping.look_at(FILE, stamps.get(FILE))
                if self._sendmail:
                    self._telling.look_at(FILE, stamps)

    def _sweep(self, _name: str) -> bool:
        """Finish whatever a kill, or an edit by hand, has left undone in the Lounge."""
        self.server.end_links_of_leavers()
        for warning in sweep(self.server.records.folder, self.server.clock()):
            if warning not in self._warned:
                self._warned.add(warning)
                _log.warning("%s", warning)
        return True

    def tell(self, name: str) -> bool:
        """Send the mail that a lone game or the Lounge owes. True if time alone might bring more."""
        records = self.server.records
        if not self._sendmail or records.is_in_lounge(name):
            return False
        path = records.folder / name if records.is_game(name) else records.folder
        warnings = tell(path, self._sendmail, self.server.clock(), self._mailbox)
        for warning in warnings:
            _log.warning("%r: %s", name, warning)
        return bool(warnings) or _is_in_play(records.open(name))

    def tend(self, name: str) -> bool:
        """Do what is due in one game, with one bot's Play at most. True if time alone might bring more."""
        return any([self._tend_record(name), self._tend_bots(name)])

    def _tend_record(self, name: str) -> bool:
        """It is tried first with no lock held, since there is seldom anything to do."""
        hosted = self.server.records.open(name)
        if not _is_in_play(hosted):
            return bool(hosted.house_rules)
        self._keep_up(name, door := self.server.door(hosted))
        if door.record.added:
            with self.server.changing(name) as (_, door):
                self._keep_up(name, door)
        return bool(assembly_of(door.position).open_proposals)

    def _keep_up(self, name: str, door: Door) -> None:
        door.tend(self.server.links.bots(name))
        if self.server.links.seats(name) and door.fault is None:
            door.start_clock()

    def _tend_bots(self, name: str) -> bool:
        hosted, bots = self.server.records.open(name), self.server.links.bots(name)
        if not bots:
            return False
        if not _is_in_play(hosted):
            return bool(hosted.house_rules)
        self._play(hosted, bots)
        return True

    def _play(self, seen: Hosted, bots: dict[str, str]) -> None:
        """A bot thinks with no lock held, and its Play is dropped if the game has moved on meanwhile."""
        if found := next_bot_play(self.server.door(seen), bots, Random()):
            seat, play = found
            with self.server.changing(seen.name) as (hosted, door):
                if hosted.version == seen.version and seat in self.server.links.bots(seen.name):
                    door.submit(play, Writer((seat,)))


def _is_in_play(hosted: Hosted) -> bool:
    """One that is not can come into play only by a change to its record or to its house rules."""
    return hosted.fault is None and hosted.game is not None and not hosted.game.is_over
