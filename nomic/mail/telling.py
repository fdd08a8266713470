"""Send whatever has not yet been told, once."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from nomic.game.game import Game
from nomic.game.loading import loads
from nomic.game.record_file import read_record
from nomic.mail import notices
from nomic.mail.ledger import Ledger, ledger_of
from nomic.mail.notices import Notice
from nomic.mail.questions import as_text, state_of
from nomic.mail.replies import Mailbox, Reply, written
from nomic.mail.sendmail import NotSent, hand_over
from nomic.mail.wishes import wishes_in
from nomic.model.verdict import Refusal
from nomic.speaker.news import what_next

_KEPT_FOR = timedelta(days=30)
_HOW_TO_STOP = 'To stop these messages, send the one word "quiet".\n'


class _Letter(NamedTuple):
    """A message, and the keys of the Notices in it. One with no keys is a reply from the outbox."""

    message: str
    keys: Sequence[str] = ()


def tell(path: Path, sendmail: str, moment: datetime, mailbox: Mailbox = Mailbox()) -> list[str]:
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
    """The replies that wait, and then the Notices that are owed. What goes wrong is put in the ledger's warnings."""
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


def _owed(ledger: Ledger, path: Path, now: datetime, mailbox: Mailbox) -> Iterator[_Letter]:
    game = _game_in(path)
    due = [*notices.of_proposals(game), *notices.of_game(game, now)]
    if not ledger.is_begun:
        ledger.told += notices.history(game, now)
        ledger.is_begun = True
    # A key that is no longer due is forgotten, so that what is undone and done again is told again.
    told = {notice.key for notice in due}.intersection(ledger.told)
    ledger.told = sorted(told)
    wishes = wishes_in(game.record())
    for (player, _), group in _by_reader([notice for notice in due if notice.key not in told]).items():
        readers = wishes.listening(game.addresses, [player] if player else game.addresses)
        said = [notice.words() for notice in group]
        if player:
            said += [as_text([[(what_next(game), "")]]), state_of(game)]
        subject = group[0].subject if player or len(group) == 1 else "news of proposals"
        reply = Reply([], subject, "\n".join([*said, _HOW_TO_STOP]), readers)
        if player:
            reply = reply._replace(to=readers, unseen=())
        elif mailbox.list_address:
            reply = reply._replace(to=[mailbox.list_address], unseen=())
        keys = [notice.key for notice in group]
        if reply.to or reply.unseen:
            yield _Letter(written(reply, None, mailbox, now).decode("latin-1"), keys)
        elif not player:
            ledger.told += keys


def _by_reader(owed: Sequence[Notice]) -> Mapping[tuple[str, str], list[Notice]]:
    """Each group makes one message: there is one for each game's Player, and one for everyone."""
    groups: dict[tuple[str, str], list[Notice]] = {}
    for notice in owed:
        groups.setdefault((notice.player, notice.file), []).append(notice)
    return groups
