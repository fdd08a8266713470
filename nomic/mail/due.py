"""Which Alerts are due in a lone game or a Lounge. The Ledger forgets those that no longer are."""

import hashlib
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from nomic.game.game import Game
from nomic.lounge.overview import Overview, overview
from nomic.mail import alerts
from nomic.mail.alerts import Alert
from nomic.mail.ledger import Ledger


def due_in_lone_game(ledger: Ledger, game: Game, path: Path, now: datetime) -> list[Alert]:
    due = list(alerts.of_game(game, now))
    if game.is_over and not alerts.ended_lately(path, now):
        due = [alert for alert in due if alert.is_for_speaker]
    due += _of_proposals(ledger, game, now)
    _forget_the_rest(ledger, due)
    return due


def due_in_lounge(ledger: Ledger, folder: Path, text: str, now: datetime) -> list[Alert]:
    """Its record, `text`, is not replayed if it is as it was when all its business had been told."""
    lounge, hash = overview(folder), hashlib.sha256(text.encode()).hexdigest()
    due = _due_in_games(lounge, ledger, now)
    if hash == ledger.settled:
        _forget_the_rest(ledger, due, spared=alerts.OF_PROPOSALS)
        return due
    business = _of_proposals(ledger, lounge.game, now)
    ledger.settled = hash if {alert.key for alert in business} <= set(ledger.told) else ""
    _forget_the_rest(ledger, due + business)
    return due + business


def _of_proposals(ledger: Ledger, game: Game, now: datetime) -> list[Alert]:
    """The first time, results that are too old to be news are taken as told."""
    if not ledger.is_begun:
        ledger.told += alerts.history(game, now)
        ledger.is_begun = True
    return list(alerts.of_proposals(game))


def _forget_the_rest(ledger: Ledger, due: Iterable[Alert], spared: tuple[str, ...] = ()) -> None:
    """So what is undone and done again is told again. Keys that start in a way that is `spared` are kept too."""
    keys = {alert.key for alert in due}
    ledger.told = sorted({key for key in ledger.told if key in keys or key.startswith(spared)})


def _due_in_games(lounge: Overview, ledger: Ledger, now: datetime) -> list[Alert]:
    due = [alerts.of_applicant(name, address) for address, name in ledger.applicants.items()]
    for file, summary in lounge.games.items():
        if summary.is_over and not summary.fault:
            if alerts.ended_lately(lounge.folder / file, now):
                due += alerts.of_ending(file, summary.played, summary.players)
            continue
        if summary.mark and (game := alerts.buzzed(lounge.folder / file)):
            due += alerts.of_game(game, now, file)
        elif not summary.fault:
            due += alerts.of_turn(file, summary.played, summary.to_play, summary.deadline, now)
    return due
