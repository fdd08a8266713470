"""The referee as a mail robot: one message in, and at most one out."""

from datetime import datetime
from pathlib import Path

from nomic.game.game import Game
from nomic.game.posting import what_next
from nomic.game.record_file import RecordFile, changing
from nomic.mail.ledger import finder_for
from nomic.mail.mail import Mail
from nomic.mail.messages import read_message
from nomic.mail.questions import answer_to, as_text, questions_in
from nomic.mail.replies import Desk, Reply, is_address, written
from nomic.mail.robots import is_from_robot
from nomic.mail.taking import Taken, take
from nomic.model.names import quoted
from nomic.model.verdict import Refusal
from nomic.records.corrections import contents
from nomic.records.so_far import refused
from nomic.storage.files import StorageFailure
from nomic.views.verdicts import verdict_lines

_MORE = 'For what else the referee can do, send the one word "help".\n'


def answer(path: Path, delivered: bytes, now: datetime, desk: Desk) -> bytes:
    """The reply to a message, or nothing. Raises `Refusal` if the record cannot be read or written just now."""
    mail = read_message(delivered, "the message")
    if is_from_robot(mail, delivered, desk):
        return b""
    with changing(path) as record:
        game = record.game()
        finder = finder_for(game)
        if mail.mark in contents(record.text, finder.continues).marks:
            return b""
        questions = questions_in(mail, game)
        reply = None
        if not any(question.word == "check" for question in questions):
            reply = _act(record, game, mail, now, desk)
    if questions and not reply:
        answers = "\n".join(answer_to(question, game, now) for question in questions)
        reply = Reply([mail.sender], "the referee's answer", answers)
    return written(reply, mail, desk, now) if reply else b""


def _act(record: RecordFile, game: Game, mail: Mail, now: datetime, desk: Desk) -> Reply | None:
    """A refused Play is remembered too, or a later delivery of it might find it legal."""
    taken = take(game.direct(f"@message {mail.mark}"), mail, now)
    try:
        if taken.posted or taken.refused:
            record.save(taken.game.record())
    except StorageFailure:
        raise
    except Refusal as refusal:
        taken = Taken(game, [], [refused(refusal)], [], [])
    if taken.posted:
        return _news(taken, mail, desk)
    if faults := _faults(taken):
        said = [faults, f"Nothing was posted. {what_next(game)}".strip() + "\n", _MORE]
        return Reply([mail.sender], "your Play was not posted", "\n".join(said))
    return None


def _faults(taken: Taken) -> str:
    directives = [each for each in taken.skipped if each.text.startswith("@")]
    lines = [line for verdict in taken.refused for line in verdict_lines(verdict, numbered=False)]
    lines += [[(f"Not taken: {quoted(each.text)}: {each.reason}.", "")] for each in (*taken.doubts, *directives)]
    return as_text(lines)


def _news(taken: Taken, mail: Mail, desk: Desk) -> Reply:
    game = taken.game
    said = [as_text(verdict_lines(verdict)) for verdict in taken.posted]
    said += [as_text([[(f"That replaces {quoted(play)}.", "")]]) for play in taken.replaced]
    said += [_faults(taken), as_text([[(what_next(game), "")]]), game.gsd()]
    subject = "the game is over" if game.is_over else f"Turn {taken.posted[-1].number} is played"
    return Reply(_audience(game, mail, desk), subject, "\n".join(part for part in said if part.strip()))


def _audience(game: Game, mail: Mail, desk: Desk) -> list[str]:
    if desk.list_address:
        return [desk.list_address]
    addresses = [address for known in game.addresses.values() for address in known if is_address(address)]
    return [*addresses, mail.sender]
