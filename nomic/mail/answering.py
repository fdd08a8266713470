"""The referee as a mail robot: one message in, and at most one reply out."""

from contextlib import ExitStack, suppress
from datetime import datetime
from pathlib import Path

from nomic.lounge.folder import lounge_of
from nomic.mail.acting import reply_from
from nomic.mail.ledger import Ledger, ledger_of
from nomic.mail.lounge_desk import Desk
from nomic.mail.mail import Mail
from nomic.mail.messages import read_message
from nomic.mail.replies import Mailbox, Reply, is_address, written
from nomic.mail.requests import IN_ANY_GAME, requests_in
from nomic.mail.telling import keep, send_all
from nomic.storage.files import StorageFailure


def answer(path: Path, delivered: bytes, now: datetime, mailbox: Mailbox) -> bytes:
    """The reply to a message, or nothing. Raises `Refusal` if the record cannot be read or written just now."""
    if not (mail := _worth_reading(delivered, mailbox)):
        return b""
    with ExitStack() as held:
        try:
            ledger = held.enter_context(ledger_of(path))
        except StorageFailure:
            # It may be another user's. Without it, the worst is that some news is told twice.
            ledger = Ledger(Path())
        reply = _reply(path, mail, now, mailbox, ledger)
        with suppress(StorageFailure):
            ledger.save()
    return written(reply, mail, mailbox, now) if reply else b""


def answer_and_send(path: Path, delivered: bytes, now: datetime, mailbox: Mailbox, sendmail: str) -> list[str]:
    """Send the reply, and whatever else is owed, or keep it for the next try. Gives warnings, and raises as above."""
    if not (mail := _worth_reading(delivered, mailbox)):
        return []
    with ledger_of(path) as ledger:
        reply = _reply(path, mail, now, mailbox, ledger)
        if reply and not (reply.is_repeat and mail.mark in ledger.replied):
            keep(ledger, written(reply, mail, mailbox, now), now)
            ledger.replied.append(mail.mark)
        send_all(ledger, path, sendmail, now, mailbox)
    return ledger.warnings


def _worth_reading(delivered: bytes, mailbox: Mailbox) -> Mail | None:
    mail = read_message(delivered, "the message")
    if mail.is_automatic or not is_address(mail.sender) or mail.sender == mailbox.own_address.lower():
        return None
    return mail._replace(is_doubted=mail.relayed_by not in ("", mailbox.list_address.lower()))


def _reply(path: Path, mail: Mail, now: datetime, mailbox: Mailbox, ledger: Ledger) -> Reply | None:
    if folder := lounge_of(path):
        reply = Desk(folder, mail, now, mailbox, ledger).reply(given=path.name)
    else:
        requests, mail = requests_in(mail, IN_ANY_GAME)
        reply = reply_from(path, mail, requests, now, mailbox)
    if reply:
        ledger.told += [key for key in reply.tells if key not in ledger.told]
    return reply
