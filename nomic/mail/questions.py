"""The questions that a message may ask of the referee. Answering one changes nothing."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from textwrap import fill
from typing import NamedTuple

from nomic.game.game import Game
from nomic.game.open_proposals import side_by_side
from nomic.mail.finding import Finder
from nomic.mail.intake import Intake, finder_for
from nomic.mail.mail import Mail
from nomic.model.verdict import Refusal
from nomic.notation.plays import is_signed
from nomic.records.game_so_far import refused
from nomic.speaker.door import Door
from nomic.speaker.news import what_next
from nomic.speaker.questions import ask
from nomic.speaker.stamps import Sent
from nomic.speaker.writers import SPEAKER
from nomic.views.plain import plain_document
from nomic.views.text import Styled, shown
from nomic.views.verdicts import verdict_lines

HELP = """\
This is the referee. To play, send your Play on a line of its own, like this:

    (your name) : [LV+2] (a Station)

To change your mind, send another before anyone else has played.
To propose, vote or Buzz, write from your own address, and start a line like one of these:

    @propose (your name) "(a title)": (a change, such as adopt spanging)
    @emergency (your name) "(a title)": (a change)
    (a proposal's number): FOR, AGAINST or PASS
    @buzz (your name) (a Turn's number): (the reason)

A proposal or a Buzz runs on to the next blank line.
To ask something, put one of these on a line of its own. Asking changes nothing.

    check (a Play)        Would it be legal?
    check (a proposal)    Would it be taken, and what would it change?
    moves                 Where can the Player go?
    moves to (a Station)  How can they get there?
    actions               Which Actions are open to them?
    state                 The Game State Document
    rules                 The rules and the Actions
    rule (a number)       What a rule says
    help                  This message

To hear no more reminders, or news of proposals, send "quiet". To hear them again, send "tell me".
"""
_ONLY_A_CHECK = "\nThis was only a check: nothing was posted.\n"
_MOST_QUESTIONS = 5
_QUESTION = re.compile(
    r"""[^\S\n]*+ (?:please,?[ ])?
        (?: (?P<word>help|state|moves|actions|rules)
          | (?P<lookup>moves[ ]to|rules?(?=[ ]+P?[0-9])) [ ]+ (?P<of>[^\n]{1,60}?)
        )
        (?:,?[ ]please)? [\s.?!]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_CHECK = re.compile(r"(?im)^[^\S\n]*+(?:please,? )?check\b(?:,? (?:this|it|please|my (?:play|move))\b)*+[:.,?!]*+")
# What mail programs and lists put before a Subject.
_SUBJECT_TAGS = re.compile(r"(?i)(?:\s*+(?:\[[^\]]*\]|(?:re|aw|sv|fwd?)\s*:))*+\s*+")
_NOTES = re.compile(r"\{[^{}]*\}")


class Question(NamedTuple):
    word: str
    about: str = ""


def questions_in(mail: Mail, game: Game) -> list[Question]:
    """Each stands on a line of its own, or is the whole Subject of a message that asks nothing else."""
    own, subject = mail.own or "", _SUBJECT_TAGS.sub("", mail.subject[:300], count=1)
    if _CHECK.fullmatch(subject.strip()):
        own = f"check\n{own}"
    found = [*_checks(own, game), *islice(_asked(_NOTES.sub("{}", own).split("\n")), 100)]
    return list(dict.fromkeys(found or _asked([subject])))[:_MOST_QUESTIONS]


def _asked(lines: Iterable[str]) -> Iterator[Question]:
    for line in lines:
        if found := _QUESTION.fullmatch(line):
            yield Question((found["word"] or found["lookup"]).lower(), found["of"] or "")


def _checks(own: str, game: Game) -> Iterator[Question]:
    """`check` stands before a Play, or on a line above it. Chat that only starts with the word asks nothing."""
    finder = finder_for(game)
    notes = [note.span() for note in _NOTES.finditer(own)]
    for found in islice(_CHECK.finditer(own), 100):
        if any(start < found.start() < end for start, end in notes):
            continue
        rest = _CHECK.sub("\n", own[found.end() :]).lstrip(" ")
        line = rest.partition("\n")[0].strip()
        first = rest.strip().partition("\n")[0]
        if _motions_in(first, finder) and (motions := _motions_in(rest, finder)):
            yield Question("check", motions[0])
        elif line and not is_signed(line):
            play = f"{game.to_play} : {line}"
            if line.startswith("[") or game.check(play).outcome != "unreadable":
                yield Question("check", play)
        elif not line or _plays_in(line, finder) or "[" in line:
            yield Question("check", next(iter(_plays_in(rest, finder)), line))


def _motions_in(text: str, finder: Finder) -> list[str]:
    return [posting.text for posting in finder.postings(text) if posting.motion]


def _plays_in(text: str, finder: Finder) -> list[str]:
    return [posting.text for posting in finder.postings(text) if not posting.skipped]


def as_text(lines: Iterable[Styled]) -> str:
    return "".join(shown("".join(run for run, _ in line)) + "\n" for line in lines)


def in_lines(*sentences: str) -> str:
    return as_text([(sentence, "")] for sentence in sentences if sentence)


def _example_rules() -> str:
    from nomic.rule_language.examples import examples

    said = [
        f"{each.about}:\n{fill(each.change, 76, initial_indent='    ', subsequent_indent='    ')}\n"
        for each in examples()
    ]
    return "\nA change may be a new rule, in plain words. Here are some to start from.\n\n" + "\n".join(said)


def answer_to_help() -> str:
    return HELP + _example_rules()


def state_of(game: Game) -> str:
    """What each open proposal would do, and then the GSD."""
    proposals = side_by_side(game)
    return f"{plain_document(proposals)}\n{game.gsd()}" if proposals else game.gsd()


def answer_to(question: Question, door: Door, mail: Mail) -> str:
    if question.word == "check" and question.about:
        return _tried(door, mail._replace(own=question.about, older="")) + _ONLY_A_CHECK
    if question.word in ("help", "check"):
        return answer_to_help()
    if question.word == "state":
        return state_of(door.game())
    word = {"moves to": "to", "rules": "rule"}.get(question.word, question.word)
    try:
        lines, sections = ask(door.ready(SPEAKER, sent=Sent(door.now)), word, question.about)
    except Refusal as refusal:
        return as_text(verdict_lines(refused(refusal)))
    if word == "moves":
        lines = [*lines, [(what_next(door.position), "")]]
    return plain_document(sections) if sections else as_text(lines)


def _tried(door: Door, mail: Mail) -> str:
    """What would come of a proposal, a vote or a Buzz. A Play is judged whoever asks."""
    trial, text = door.trial(), mail.own or ""
    intake = Intake(trial, passed_on=False)
    if not _motions_in(text, intake.finder):
        return as_text(verdict_lines(trial.ready(SPEAKER, sent=Sent(door.now)).check(text), numbered=False))
    intake.take(mail, intake.found_in(mail))
    verdicts = [*(receipt.verdict for receipt in trial.news), *intake.refused]
    lines = [line for verdict in verdicts for line in verdict_lines(verdict, numbered=False)]
    return as_text([*lines, *([(f"It would not be taken: {each.reason}.", "")] for each in intake.skipped)])
