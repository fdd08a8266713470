"""What the server does unasked: bots play and vote, and proposals are counted as they fall due."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from random import Random

from nomic import Game, Refusal
from nomic.bots import BOTS, candidates
from nomic.game.authors import authors_for, judged_for, written_by
from nomic.game.directing import with_counts
from nomic.game.record_file import RecordFile
from nomic.web.house import House
from nomic.web.shelf import Hosted

_ROUND_SECONDS = 0.5
# A game in which nothing has changed is looked at again after this long, since time alone may bring something due.
_REST_SECONDS = 5
_CLERKS, _THINKERS = 2, 3
_log = logging.getLogger(__name__)


class _Duty:
    """One job, done in each game that changes, on threads of its own. The job says if time alone might bring more."""

    def __init__(self, job: Callable[[str], bool], threads: int) -> None:
        self._job, self._pool = job, ThreadPoolExecutor(threads, "steward")
        self._busy: set[str] = set()
        self._resting: dict[str, tuple[object, float]] = {}

    def look_at(self, name: str, standing: object) -> None:
        was, until = self._resting.get(name, (None, 0.0))
        if name not in self._busy and (standing != was or time.monotonic() > until):
            self._busy.add(name)
            with suppress(RuntimeError):
                self._pool.submit(self._visit, name, standing)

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

    def stop(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)


class Steward:
    """Votes and counts never wait for a bot that is thinking."""

    def __init__(self, house: House) -> None:
        self.house = house
        self._stopping = threading.Event()
        self._duties = _Duty(self._tend_proposals, _CLERKS), _Duty(self._tend_bots, _THINKERS)

    def start(self) -> None:
        threading.Thread(target=self._go_round, name="steward", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        for duty in self._duties:
            duty.stop()

    def _go_round(self) -> None:
        while not self._stopping.wait(_ROUND_SECONDS):
            for name, stamp in self.house.shelf.stamps().items():
                for duty in self._duties:
                    duty.look_at(name, (stamp, self.house.links.bots(name)))

    def tend(self, name: str) -> bool:
        """Do what is due in one game, with one bot's Play at most. True if time alone might bring more."""
        return any([self._tend_proposals(name), self._tend_bots(name)])

    def _tend_proposals(self, name: str) -> bool:
        house, bots = self.house, self.house.links.bots(name)
        hosted = house.shelf.open(name)
        if not _is_in_play(hosted):
            return bool(hosted.house_rules)
        if _open_proposals(game := hosted.sound()) and _voted(game, bots, house.clock()) is not game:
            hosted = house.shelf.change(name, lambda now, _: _voted(now.sound(), bots, house.clock()))
        return bool(_open_proposals(hosted.sound()))

    def _tend_bots(self, name: str) -> bool:
        if not (bots := self.house.links.bots(name)):
            return False
        if not _is_in_play(hosted := self.house.shelf.open(name)):
            return bool(hosted.house_rules)
        self._play(hosted, bots)
        return True

    def _play(self, hosted: Hosted, bots: dict[str, str]) -> None:
        """A bot thinks with no lock held, and its Play is dropped if the game has moved on meanwhile."""
        game, clock = hosted.sound(), self.house.clock
        waiting = candidates(game)
        for seat in sorted(bots, key=lambda name: waiting.index(name) if name in waiting else len(waiting)):
            for player in dict.fromkeys(authors_for(game, seat, clock()).values()):
                bot = BOTS.get(bots[seat], BOTS["planner"])
                if play := bot(written_by(game, seat, player, clock()), player, Random()):
                    return self._post(hosted, seat, play)
        return None

    def _post(self, seen: Hosted, seat: str, play: str) -> None:
        def edit(hosted: Hosted, _: RecordFile) -> Game | str:
            if hosted.version != seen.version or seat not in self.house.links.bots(seen.name):
                return hosted.text
            ready, verdict = judged_for(hosted.sound(), seat, play, self.house.clock())
            return ready.play(play) if verdict else hosted.text

        self.house.shelf.change(seen.name, edit)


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
