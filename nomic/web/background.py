"""What the server does unasked: bots play and vote, and proposals are counted as they fall due."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from random import Random

from nomic import Game, Refusal
from nomic.bots import BOTS, candidates
from nomic.game.authors import authors_for, judged_for, written_by
from nomic.game.directing import with_counts
from nomic.game.record_file import RecordFile
from nomic.web.record_folder import Hosted
from nomic.web.server import Server

_ROUND_SECONDS = 0.5
# A game in which nothing has changed is looked at again after this long, since time alone may bring something due.
_REST_SECONDS = 5
# A job that takes longer than this is left to run on, while the next game has its turn.
_PATIENCE_SECONDS = 0.1
_log = logging.getLogger(__name__)


class _Duty:
    """One job, done in each game that changes, on a thread of its own. The job says if time alone might bring more."""

    def __init__(self, job: Callable[[str], bool]) -> None:
        self._job = job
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
        self._resting[name] = standing, time.monotonic() + _REST_SECONDS if waits else float("inf")
        self._busy.discard(name)


class Background:
    """No game waits for another, and votes and counts never wait for a bot that is thinking."""

    def __init__(self, server: Server) -> None:
        self.server = server
        self._stopping = threading.Event()
        self._duties = _Duty(self._tend_proposals), _Duty(self._tend_bots)

    def start(self) -> None:
        threading.Thread(target=self._go_round, name="background", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def _go_round(self) -> None:
        while not self._stopping.wait(_ROUND_SECONDS):
            for name, stamp in self.server.records.stamps().items():
                for duty in self._duties:
                    duty.look_at(name, (stamp, self.server.links.bots(name)))

    def tend(self, name: str) -> bool:
        """Do what is due in one game, with one bot's Play at most. True if time alone might bring more."""
        return any([self._tend_proposals(name), self._tend_bots(name)])

    def _tend_proposals(self, name: str) -> bool:
        server = self.server
        hosted, bots = server.records.open(name), server.links.bots(name)
        if not _is_in_play(hosted):
            return bool(hosted.house_rules)
        if _open_proposals(game := hosted.sound()) and _voted(game, bots, server.clock()) is not game:
            hosted = server.records.change(name, lambda now, _: _voted(now.sound(), bots, server.clock()))
        return bool(_open_proposals(hosted.sound()))

    def _tend_bots(self, name: str) -> bool:
        hosted, bots = self.server.records.open(name), self.server.links.bots(name)
        if not bots:
            return False
        if not _is_in_play(hosted):
            return bool(hosted.house_rules)
        self._play(hosted, bots)
        return True

    def _play(self, hosted: Hosted, bots: dict[str, str]) -> None:
        """A bot thinks with no lock held, and its Play is dropped if the game has moved on meanwhile."""
        game, clock = hosted.sound(), self.server.clock
        waiting = candidates(game)
        for seat in sorted(bots, key=lambda name: waiting.index(name) if name in waiting else len(waiting)):
            for player in dict.fromkeys(authors_for(game, seat, clock()).values()):
                bot = BOTS.get(bots[seat], BOTS["planner"])
                if play := bot(written_by(game, seat, player, clock()), player, Random()):
                    return self._post(hosted, seat, play)
        return None

    def _post(self, seen: Hosted, seat: str, play: str) -> None:
        def edit(hosted: Hosted, _: RecordFile) -> Game | str:
            if hosted.version != seen.version or seat not in self.server.links.bots(seen.name):
                return hosted.text
            ready, verdict = judged_for(hosted.sound(), seat, play, self.server.clock())
            return ready.play(play) if verdict else hosted.text

        self.server.records.change(seen.name, edit)


def _is_in_play(hosted: Hosted) -> bool:
    """One that is not can come into play only by a change to its record or to its house rules."""
    return hosted.fault is None and hosted.game is not None and not hosted.game.is_over


def _open_proposals(game: Game) -> dict[str, dict[str, str]]:
    """Each one's votes."""
    proposals = game.describe().get("proposals", {})
    return {number: each["votes"] for number, each in proposals.items() if each["status"] == "open"}


def _voted(game: Game, bots: dict[str, str], moment: datetime) -> Game:
    """The game after each bot that may vote has voted PASS, and whatever is due has been counted."""
    game = with_counts(game, moment)
    for number, votes in _open_proposals(game).items():
        for bot in [name for name in bots if name not in votes]:
            with suppress(Refusal):
                game = game.posted(moment).direct(f"@vote {number} {bot} PASS")
    return with_counts(game, moment)
