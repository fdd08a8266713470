"""Send whatever has not yet been told, once."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from nomic.game.game import Game
from nomic.game.loading import loads
from nomic.game.record_file import read_record
from nomic.lounge.digest import digest_of
from nomic.lounge.folder import FILE, lounge_of
from nomic.mail.alerts import Alert
from nomic.mail.due import due_in_lone_game, due_in_lounge
from nomic.mail.ledger import Ledger, ledger_of
from nomic.mail.questions import in_lines, state_of
from nomic.mail.replies import Mailbox, Reply, written
from nomic.mail.sendmail import NotSent, hand_over
from nomic.mail.wishes import Wishes, wishes_in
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
    if folder:
        text = read_record(folder / FILE).text
        addresses, due = digest_of(folder).addresses, due_in_lounge(ledger, folder, text, now)
    else:
        game = _game_in(path)
        text, addresses, due = game.record(), game.addresses, due_in_lone_game(ledger, game, path, now)
    wishes, told, letters = wishes_in(text), set(ledger.told), []
    for group in _by_reader([alert for alert in due if alert.key not in told]):
        first, keys = group[0], [alert.key for alert in group]
        reply = _addressed(first, addresses, wishes, mailbox)
        if reply.to or reply.unseen:
            subject, body = _worded(group, folder / first.file if folder else path)
            message = written(reply._replace(subject=subject, body=body), None, mailbox, now)
            letters.append(_Letter(message.decode("latin-1"), keys))
        elif not first.player and not first.is_for_speaker:
            # Only a Player or a Speaker who gives an address later is still told what waits for them.
            ledger.told += keys
    return letters


def _addressed(alert: Alert, addresses: Mapping[str, Iterable[str]], wishes: Wishes, mailbox: Mailbox) -> Reply:
    """A message with no words yet, to whoever is to hear of this."""
    blank = Reply([], "", "", file=alert.file)
    if alert.is_for_speaker:
        return blank._replace(to=[wishes.speaker] if wishes.speaker else [])
    if alert.player:
        return blank._replace(to=wishes.listening(addresses, [alert.player]))
    if mailbox.list_address:
        return blank._replace(to=[mailbox.list_address])
    return blank._replace(unseen=wishes.listening(addresses, addresses))


def _worded(group: Sequence[Alert], record: Path) -> tuple[str, str]:
    """The subject and the body. A Player is told only the first thing, and how the game in `record` stands."""
    first = group[0]
    if first.player:
        game = _game_in(record)
        return first.subject, "\n".join([first.words(), in_lines(what_next(game)), state_of(game), _HOW_TO_STOP])
    said = [alert.words() for alert in group]
    if first.is_for_speaker:
        return first.subject, "\n".join(said)
    return "news of proposals" if len(group) > 1 else first.subject, "\n".join([*said, _HOW_TO_STOP])


def _by_reader(owed: Sequence[Alert]) -> Iterable[list[Alert]]:
    """Each group makes one message."""
    groups: dict[tuple[str, str, bool], list[Alert]] = {}
    for alert in owed:
        groups.setdefault((alert.player, alert.file, alert.is_for_speaker), []).append(alert)
    return groups.values()
