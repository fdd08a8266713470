"""Act on one message at one record, and say what came of it."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from nomic.directives import kind_of
from nomic.game.game import Game
from nomic.lounge.doors import door_to
from nomic.lounge.folder import FILE
from nomic.mail import alerts
from nomic.mail.finding import Posting
from nomic.mail.intake import Intake, writer_of
from nomic.mail.mail import Mail
from nomic.mail.motions import Motion
from nomic.mail.questions import answer_to, as_text, questions_in, state_of
from nomic.mail.replies import Mailbox, Reply, is_address
from nomic.mail.requests import Request
from nomic.mail.robots import looks_like_a_program
from nomic.mail.wishes import Wishes, wishes_in
from nomic.model.names import quoted
from nomic.model.verdict import Refusal, Verdict
from nomic.notation.records import directive_entry
from nomic.records.corrections import Marked
from nomic.records.game_so_far import refused
from nomic.speaker.door import Door
from nomic.speaker.news import Receipt, what_next
from nomic.speaker.writers import SPEAKER
from nomic.storage.files import StorageFailure
from nomic.views.verdicts import verdict_lines

_MORE = 'For what else the referee can do, send the one word "help".\n'
_ASK_AGAIN = "This news took the place of the answer to a question. Please ask it again.\n"
_AGAIN = "The message that brought this news was delivered twice, so it is sent again. Nothing was done twice.\n"
_IN_PART = "Anything else in that message was not taken.\n"
_NOT_TAKEN = "This message came before, and nothing from it stands. If you still mean it, send it as a new message.\n"
_WISHES = {
    "quiet": 'You will get no more reminders, or news of proposals. To have them again, send "tell me".\n',
    "tell": "You will be told of your Turns, and of proposals and their results.\n",
}
_SUBJECTS = {
    "propose": "a proposal is made",
    "emergency": "an Emergency Proposal is made",
    "vote": "a vote is cast",
    "count": "the votes are counted",
    "buzz": "a Turn is Buzzed",
    "ruling": "the Speaker has ruled",
    "revise": "a proposal is revised",
    "withdraw": "a proposal is withdrawn",
    "away": "a Player is away",
    "back": "a Player is back",
    "inactive": "a Player is Inactive",
    "active": "a Player is Active",
    "resign": "a Player has resigned",
}


class _Setting(NamedTuple):
    """`file` is the record's name in its Lounge, and is empty for a lone game."""

    mailbox: Mailbox
    wishes: Wishes
    file: str


def reply_from(
    path: Path, mail: Mail, requests: Sequence[Request], now: datetime, mailbox: Mailbox, lounge: Wishes | None = None
) -> Reply | None:
    """Act on a message at one record. `lounge` has the wishes of its Lounge, if it is in one.

    Raises `Refusal` if the record cannot be read or written just now.
    """
    reply = None
    try:
        with door_to(path, now) as door:
            wishes = lounge or wishes_in(door.record.start.record())
            reply = _reply(door, mail, requests, _Setting(mailbox, wishes, path.name if lounge else ""))
    except Refusal as refusal:
        if isinstance(refusal, StorageFailure) or not reply:
            raise
        # The record would be past a limit, which no later try can mend.
        reply = Reply([mail.reply_to], "nothing was taken", as_text(verdict_lines(refused(refusal))))
    return reply


def _reply(door: Door, mail: Mail, requests: Sequence[Request], setting: _Setting) -> Reply | None:
    writer = writer_of(mail, door.position, is_passed_on=False)
    if not writer.names and (writer.doubt or looks_like_a_program(mail.sender)):
        return None
    intake = Intake(door, passed_on=False)
    questions = questions_in(mail, door.position)
    if marked := door.record.contents.marks.get(mail.mark):
        return _again(door, mail, marked, setting)
    is_check = any(question.word == "check" for question in questions)
    is_speaker = mail.sender == setting.wishes.speaker and not writer.doubt
    rulings = [each for each in requests if each.word == "ruling" and is_speaker and not is_check]
    found = [] if is_check else [*intake.found_in(mail), *(_posting(each) for each in requests if each not in rulings)]
    has_buzz = any(each.motion and each.motion.head == "@buzz" for each in found)
    if door.fault is not None and not has_buzz and not rulings:
        # The message must wait until the record stands.
        raise door.fault.refusal()
    has_business = bool(rulings) or any(posting.motion or posting.is_meant or not posting.skipped for posting in found)
    place = len(door.record.added)
    door.record.added.append("")
    # A count is news for everyone, so it waits if the one reply is for the sender alone.
    if (writer.names and has_business and not writer.doubt) or not (questions or has_business):
        door.tend()
    counts = len(door.news)
    if rulings and not (verdict := door.submit(f"@ruling {rulings[0].of.lower()}", SPEAKER).verdict):
        intake.refused.append(verdict)
    intake.take(mail, found)
    if len(door.news) > counts:
        door.tend()
    faults = _faults(intake)
    if door.news or intake.refused:
        # What is refused is remembered too, or a later delivery of it might find it legal.
        fate = ""
        if faults:
            fate = " in part" if door.news else " refused"
        door.record.added[place] = f"@message {mail.mark}{fate}\n"
    if door.news and all(receipt.kind in _WISHES for receipt in door.news):
        return Reply([mail.sender], "your wish is noted", _WISHES[door.news[-1].kind] + faults)
    if door.news:
        has_played = any(receipt.kind == "play" for receipt in door.news)
        is_unanswered = any(question.word != "state" for question in questions) and not has_played
        return _news(door, door.news, mail, setting, [faults, _ASK_AGAIN if is_unanswered else ""])
    if faults:
        return _refusal(door, mail, intake)
    if questions:
        answers = "\n".join(answer_to(question, door, mail) for question in questions)
        return Reply([back_to(mail)], "the referee's answer", answers)
    return None


def _posting(request: Request) -> Posting:
    motion = Motion(f"@{request.word}", request.of)
    if request.word == "ruling":
        motion = Motion(doubt="only the Speaker may rule, from the address in the record's @speaker line")
    return Posting(request.line, "it is no Play", motion=motion, is_meant=True)


def _again(door: Door, mail: Mail, marked: Marked, setting: _Setting) -> Reply | None:
    """A mail system delivers a message again when the reply to it could not be sent. So the reply is made again."""
    if marked.fate == "refused":
        intake = Intake(door.trial(), passed_on=False)
        intake.take(mail, intake.found_in(mail))
        if intake.door.news or not _faults(intake):
            return Reply([back_to(mail)], "nothing was taken", _NOT_TAKEN, is_repeat=True)
        return _refusal(door, mail, intake)._replace(is_repeat=True)
    lines = [other.line for other in door.record.contents.marks.values() if other.line > marked.line]
    end = min(lines, default=float("inf"))
    news = [
        Receipt(step.kind if step.kind == "play" else directive_entry(step.verdict.text).name, step.verdict)
        for step in door.replayed.steps
        if marked.line < step.verdict.line < end and step.kind in ("play", "directive")
    ]
    reply = _news(door, news, mail, setting, [_IN_PART if marked.fate else "", _AGAIN]) if news else None
    return reply._replace(is_repeat=True) if reply else None


def back_to(mail: Mail) -> str:
    """Word of a forgery goes to the one whose address it bore, wherever it asked for replies to go."""
    return mail.sender if mail.is_forged or mail.is_doubted or not is_address(mail.reply_to) else mail.reply_to


def _faults(intake: Intake) -> str:
    lines = [line for verdict in intake.refused for line in verdict_lines(verdict, numbered=False)]
    lines += [[(f"Not taken: {quoted(each.text)}: {each.reason}.", "")] for each in intake.skipped if each.is_meant]
    return as_text(lines)


def _refusal(door: Door, mail: Mail, intake: Intake) -> Reply:
    said = [_faults(intake), as_text([[(f"Nothing was posted. {what_next(door.position)}".strip(), "")]]), _MORE]
    has_motion = any(posting.motion for posting in intake.found_in(mail))
    is_play = any(verdict.number for verdict in intake.refused) or not has_motion
    return Reply([back_to(mail)], "your Play was not posted" if is_play else "nothing was taken", "\n".join(said))


def _news(door: Door, news: Sequence[Receipt], mail: Mail, setting: _Setting, remarks: Sequence[str]) -> Reply | None:
    """It goes to every Player, none of whom sees another's address, or to the list."""
    game, mailbox, is_lounge = door.game(), setting.mailbox, setting.file == FILE
    said = [as_text(verdict_lines(receipt.verdict)) for receipt in news]
    said += [as_text([[(f"That replaces {quoted(each.replaced)}.", "")]]) for each in news if each.replaced]
    said += [
        *remarks,
        as_text([[(what_next(game), "")]]),
        state_of(game) if door.fault is None and not is_lounge else "",
    ]
    body, subject = "\n".join(part for part in said if part.strip()), _subject(game, news)
    due = [alert for alert in alerts.of_game(game, door.now, setting.file) if alert.player]
    tells = [alert.key for alert in due] + ([] if setting.file else alerts.told_by(news, game))
    reply = Reply(
        [], subject, body, tells=tells, lounge_news=[each for each in news if is_lounge or each.is_for_lounge]
    )
    speaker = [mail.sender] if any(receipt.kind == "ruling" for receipt in news) else []
    # Whoever something was done for hears of it, although they may not be on the list.
    concerned = [address for receipt in news for address in game.addresses.get(receipt.player, ())]
    if mailbox.list_address:
        on_list = mail.sender if mail.list_address else ""
        return reply._replace(
            to=[mailbox.list_address], unseen=[each for each in concerned + speaker if each != on_list]
        )
    everyone = [address for known in game.addresses.values() for address in known]
    if is_lounge:
        everyone = list(setting.wishes.listening(game.addresses, game.players))
    elif all(kind_of(receipt.kind).room == "assembly" for receipt in news):
        everyone = list(setting.wishes.listening(game.addresses, game.addresses))
    readers = [*everyone, *concerned, *speaker]
    return reply._replace(unseen=readers) if readers else None


def _subject(game: Game, news: Sequence[Receipt]) -> str:
    if game.is_over:
        return "the game is over"
    plays: list[Verdict] = [receipt.verdict for receipt in news if receipt.kind == "play"]
    parts = [f"Turn {verdict.number} is played" for verdict in plays[-1:]]
    parts += [said for kind, said in _SUBJECTS.items() if any(receipt.kind == kind for receipt in news)]
    return "; ".join(parts) or "news of the game"
