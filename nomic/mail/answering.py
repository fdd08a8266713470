"""The referee as a mail robot: one message in, and at most one out."""

from datetime import datetime
from pathlib import Path

from nomic.game.directing import counted_up
from nomic.game.game import Game
from nomic.game.posting import what_next
from nomic.game.record_file import RecordFile, changing
from nomic.mail.ledger import finder_for
from nomic.mail.mail import Mail
from nomic.mail.messages import read_message
from nomic.mail.questions import answer_to, as_text, questions_in
from nomic.mail.replies import Desk, Reply, is_address, written
from nomic.mail.robots import is_from_robot
from nomic.mail.taking import Taken, motions_in, take
from nomic.mail.writers import writers
from nomic.model.names import quoted
from nomic.model.verdict import Refusal
from nomic.records.corrections import contents
from nomic.records.so_far import refused
from nomic.storage.files import StorageFailure
from nomic.views.verdicts import verdict_lines

_MORE = 'For what else the referee can do, send the one word "help".\n'
_ASK_AGAIN = "This news took the place of the answer to a question. Please ask it again.\n"
_SUBJECTS = {
    "@propose": "a proposal is made",
    "@emergency": "an Emergency Proposal is made",
    "@vote": "a vote is cast",
    "@count": "the votes are counted",
    "@buzz": "a Turn is Buzzed",
}


def answer(path: Path, delivered: bytes, now: datetime, desk: Desk) -> bytes:
    """The reply to a message, or nothing. Raises `Refusal` if the record cannot be read or written just now."""
    mail = read_message(delivered, "the message")
    if is_from_robot(mail, delivered, desk):
        return b""
    with changing(path) as record:
        is_stopped = not record.replayed.main_verdict
        game = record.audited()
        is_repeat = mail.mark in contents(record.text, finder_for(game).continues).marks
        questions = [] if is_repeat else questions_in(mail, game)
        acts = not is_repeat and not any(question.word == "check" for question in questions)
        if is_stopped:
            return b"" if is_repeat else written(_buzz(record, game, mail, now, desk, acts), mail, desk, now)
        taken = _act(record, game, mail if acts else None, now)
    if taken.news:
        reply = _news(taken, mail, desk, asked=any(question.word != "state" for question in questions))
    elif questions and not _faults(taken):
        answers = "\n".join(answer_to(question, game, now, mail) for question in questions)
        reply = Reply([mail.sender], "the referee's answer", answers)
    elif _faults(taken):
        reply = _refusal(taken, mail)
    else:
        return b""
    return written(reply, mail, desk, now)


def _act(record: RecordFile, start: Game, mail: Mail | None, now: datetime) -> Taken:
    """Count what is due, take the message, and count what its votes have made due.

    What is refused is remembered too, or a later delivery of it might find it legal.
    """
    game, counts = counted_up(start, now)
    taken = take(game.direct(f"@message {mail.mark}"), mail, now) if mail else Taken(game, [], [], [], [])
    if taken.news or taken.refused:
        game = taken.game
    game, later = counted_up(game, now) if taken.news else (game, [])
    return _saved(record, start, taken._replace(game=game, news=[*counts, *taken.news, *later]))


def _buzz(record: RecordFile, game: Game, mail: Mail, now: datetime, desk: Desk, acts: bool) -> Reply:
    """A record that an illegal Play has stopped takes a Buzz. Any other message must wait until it stands."""
    if not acts or not any(each.text.lower().startswith("@buzz") for each in motions_in(mail.own or "", game)):
        raise record.replayed.main_verdict.refusal()
    taken = _saved(record, game, take(game.direct(f"@message {mail.mark}"), mail, now, is_stopped=True))
    return _news(taken, mail, desk, with_gsd=False) if taken.news else _refusal(taken, mail)


def _saved(record: RecordFile, start: Game, taken: Taken) -> Taken:
    try:
        if taken.game.record() != start.record():
            record.save(taken.game.record())
    except StorageFailure:
        raise
    except Refusal as refusal:
        return Taken(start, [], [refused(refusal)], [], [])
    return taken


def _faults(taken: Taken) -> str:
    lines = [line for verdict in taken.refused for line in verdict_lines(verdict, numbered=False)]
    lines += [[(f"Not taken: {quoted(each.text)}: {each.reason}.", "")] for each in taken.doubts]
    return as_text(lines)


def _refusal(taken: Taken, mail: Mail) -> Reply:
    said = [_faults(taken), as_text([[(f"Nothing was posted. {what_next(taken.game)}".strip(), "")]]), _MORE]
    is_play = any(verdict.number for verdict in taken.refused) or not motions_in(mail.own or "", taken.game)
    return Reply([mail.sender], "your Play was not posted" if is_play else "nothing was taken", "\n".join(said))


def _news(taken: Taken, mail: Mail, desk: Desk, *, asked: bool = False, with_gsd: bool = True) -> Reply:
    """A message may do no more than bring on a count. Then a stranger who sent it is neither told nor quoted."""
    game = taken.game
    is_party = bool(writers(game, mail)) or any(not each.text.startswith("@count") for each in taken.news)
    said = [as_text(verdict_lines(verdict)) for verdict in taken.news]
    said += [as_text([[(f"That replaces {quoted(play)}.", "")]]) for play in taken.replaced]
    if is_party or taken.refused:
        said += [_faults(taken), _ASK_AGAIN if asked and not taken.posted else ""]
    said += [as_text([[(what_next(game), "")]]), game.gsd() if with_gsd else ""]
    audience = _audience(game, desk)
    if not desk.list_address and (is_party or taken.refused or not audience):
        audience.append(mail.sender)
    return Reply(audience, _subject(taken), "\n".join(part for part in said if part.strip()))


def _subject(taken: Taken) -> str:
    if taken.game.is_over:
        return "the game is over"
    parts = [f"Turn {verdict.number} is played" for verdict in taken.posted[-1:]]
    words = {verdict.text.partition(" ")[0] for verdict in taken.news}
    return "; ".join([*parts, *(said for word, said in _SUBJECTS.items() if word in words)])


def _audience(game: Game, desk: Desk) -> list[str]:
    if desk.list_address:
        return [desk.list_address]
    return [address for known in game.addresses.values() for address in known if is_address(address)]
