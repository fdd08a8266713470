"""Send whatever has not yet been told, once."""

import hashlib
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from nomic.game.game import Game
from nomic.game.loading import loads
from nomic.game.record_file import read_record
from nomic.lounge.digest import digest_of
from nomic.lounge.folder import FILE, lounge_of
from nomic.lounge.overview import Overview, overview
from nomic.mail import alerts
from nomic.mail.alerts import Alert
from nomic.mail.ledger import Ledger, ledger_of
from nomic.mail.questions import in_lines, state_of
from nomic.mail.replies import Mailbox, Reply, written
from nomic.mail.sendmail import NotSent, hand_over
from nomic.mail.wishes import wishes_in
from nomic.model.verdict import Refusal
from nomic.speaker.news import what_next

_NO_MAILBOX = Mailbox()
_KEPT_FOR = timedelta(days=30)
_HOW_TO_STOP = 'To stop these messages, send the one word "quiet".\n'


class _Letter(NamedTuple):
    """A message, and the keys of the Alerts in it. One with no keys is a reply from the outbox."""

    message: str
    keys: Sequence[str] = ()


def tell(path: Path, sendmail: str, moment: datetime, mailbox: Mailbox = _NO_MAILBOX) -> list[str]:
    """For a lone game or a Lounge. It gives warnings, and never raises. Do not call it with a Door open."""
    try:
        with ledger_of(path) as ledger:
            send_all(ledger, path, sendmail, moment, mailbox)
    except Refusal as refusal:
        return [f"Nobody could be told the news: {refusal}"]
    return ledger.warnings


def keep(ledger: Ledger, message: bytes, now: datetime) -> None:
    """Put a reply in the outbox."""
    ledger.outbox[message.decode("latin-1")] = now.timestamp()


def send_all(ledger: Ledger, path: Path, sendmail: str, now: datetime, mailbox: Mailbox) -> None:
    """The replies that wait, and then the Alerts that are owed. What goes wrong is put in the ledger's warnings."""
    letters = [_Letter(message) for message in ledger.outbox]
    try:
        letters += _owed(ledger, path, now, mailbox)
    except Refusal as refusal:
        ledger.warnings.append(f"Nobody could be told the news: {refusal}")
    ledger.save()
    for letter in letters:
        try:
            hand_over(sendmail, letter.message.encode("latin-1"))
        except NotSent as failure:
            if not letter.keys and now.timestamp() - ledger.outbox[letter.message] > _KEPT_FOR.total_seconds():
                ledger.warnings.append(f"A reply is given up after {_KEPT_FOR.days} days: {failure}.")
            else:
                if (warning := f"Mail was not sent, and is kept for the next try: {failure}.") not in ledger.warnings:
                    ledger.warnings.append(warning)
                if failure.is_stuck:
                    return
                continue
        ledger.outbox.pop(letter.message, None)
        ledger.told += letter.keys
        ledger.save()


def _game_in(path: Path) -> Game:
    return loads(read_record(path).text, path.absolute().parent)


def _owed(ledger: Ledger, path: Path, now: datetime, mailbox: Mailbox) -> list[_Letter]:
    folder = lounge_of(path)
    text = read_record(folder / FILE if folder else path).text
    wishes = wishes_in(text)
    if folder:
        lounge = overview(folder)
        addresses, due = digest_of(folder).addresses, _due_in_games(lounge, ledger, now)
        digest = hashlib.sha256(text.encode()).hexdigest()
        game = None if digest == ledger.settled else lounge.game
    else:
        game, digest = _game_in(path), ""
        addresses, due = game.addresses, list(alerts.of_game(game, now))
        if game.is_over and not alerts.ended_lately(path, now):
            due = [alert for alert in due if alert.is_for_speaker]
    if game:
        business = list(alerts.of_proposals(game))
        if not ledger.is_begun:
            ledger.told += alerts.history(game, now)
        ledger.is_begun = True
        ledger.settled = digest if {alert.key for alert in business} <= set(ledger.told) else ""
        due += business
    # A key that is no longer due is forgotten, so that what is undone and done again is told again.
    keys = {alert.key for alert in due}
    told = {key for key in ledger.told if key in keys or (not game and key.startswith(alerts.OF_PROPOSALS))}
    ledger.told = sorted(told)
    letters = []
    for group in _by_reader([alert for alert in due if alert.key not in told]):
        first, said = group[0], [alert.words() for alert in group]
        reply = Reply([], first.subject, "", file=first.file)
        if first.is_for_speaker:
            reply = reply._replace(to=[wishes.speaker] if wishes.speaker else [])
        elif first.player:
            reply = reply._replace(to=wishes.listening(addresses, [first.player]))
        elif mailbox.list_address:
            reply = reply._replace(to=[mailbox.list_address])
        else:
            members = game.players if game and folder else addresses
            reply = reply._replace(unseen=wishes.listening(addresses, members))
        if not reply.to and not reply.unseen:
            # A Player or a Speaker who gives an address later is still told what waits for them.
            if not first.player and not first.is_for_speaker:
                ledger.told += [alert.key for alert in group]
            continue
        if first.player:
            played = _game_in(folder / first.file if folder else path)
            said = [said[0], in_lines(what_next(played)), state_of(played)]
        elif len(group) > 1 and not first.is_for_speaker:
            reply = reply._replace(subject="news of proposals")
        if not first.is_for_speaker:
            said.append(_HOW_TO_STOP)
        message = written(reply._replace(body="\n".join(said)), None, mailbox, now)
        letters.append(_Letter(message.decode("latin-1"), [alert.key for alert in group]))
    return letters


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


def _by_reader(owed: Sequence[Alert]) -> Iterable[list[Alert]]:
    """Each group makes one message."""
    groups: dict[tuple[str, str, bool], list[Alert]] = {}
    for alert in owed:
        groups.setdefault((alert.player, alert.file, alert.is_for_speaker), []).append(alert)
    return groups.values()
