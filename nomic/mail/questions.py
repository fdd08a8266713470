"""The questions that a message may ask of the referee. Answering one changes nothing."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import islice
from typing import NamedTuple

from nomic.game.game import Game
from nomic.game.pointers import allowed_by, why_no_actions
from nomic.game.posting import what_next
from nomic.game.rule_search import narrowed
from nomic.game.rulebook import rulebook
from nomic.mail.mail import Mail
from nomic.mail.taking import motions_in, plays_in, take
from nomic.model.verdict import Refusal
from nomic.notation.plays import is_signed
from nomic.records.so_far import refused
from nomic.views.options import action_lines, option_lines
from nomic.views.plain import plain_document
from nomic.views.rules import one_rule
from nomic.views.text import Styled, shown
from nomic.views.verdicts import verdict_lines

HELP = """\
This is the referee. To play, send your Play on a line of its own, like this:

    (your name) : [LV+2] Angel (NT)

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
    moves to (a Station)  How can e get there?
    actions               Which Actions are open to em?
    state                 The Game State Document
    rule (a number)       What a rule says
    help                  This message
"""
_ONLY_A_CHECK = "\nThis was only a check: nothing was posted.\n"
_MOST_QUESTIONS = 5
_MOST_RULES = 20
_QUESTION = re.compile(
    r"""[^\S\n]*+ (?:please,?[ ])?
        (?: (?P<word>help|state|moves|actions)
          | (?P<lookup>moves[ ]to|rules?(?=[ ]+P?[0-9])) [ ]+ (?P<of>[^\n]{1,60}?)
        )
        (?:,?[ ]please)? [\s.?!]*+""",
    re.IGNORECASE | re.VERBOSE,
)
_CHECK = re.compile(r"(?im)^[^\S\n]*+(?:please,? )?check\b(?:,? (?:this|it|please|my (?:play|move))\b)*+[:.,?!]*+")
_NOTES = re.compile(r"\{[^{}]*\}")


class Question(NamedTuple):
    word: str
    about: str = ""


def questions_in(mail: Mail, game: Game) -> list[Question]:
    """Each stands on a line of its own, or is the whole Subject of a message that asks nothing else."""
    own = mail.own or ""
    if mail.subject.strip().lower() == "check":
        own = f"check\n{own}"
    found = [*_checks(own, game), *islice(_asked(_NOTES.sub("{}", own).split("\n")), 100)]
    return list(dict.fromkeys(found or _asked([mail.subject])))[:_MOST_QUESTIONS]


def _asked(lines: Iterable[str]) -> Iterator[Question]:
    for line in lines:
        if found := _QUESTION.fullmatch(line):
            yield Question((found["word"] or found["lookup"]).lower(), found["of"] or "")


def _checks(own: str, game: Game) -> Iterator[Question]:
    """`check` stands before a Play, or on a line above it. Chat that only starts with the word asks nothing."""
    notes = [note.span() for note in _NOTES.finditer(own)]
    for found in islice(_CHECK.finditer(own), 100):
        if any(start < found.start() < end for start, end in notes):
            continue
        rest = _CHECK.sub("\n", own[found.end() :]).lstrip(" ")
        line = rest.partition("\n")[0].strip()
        first = rest.strip().partition("\n")[0]
        if motions_in(first, game) and (motions := motions_in(rest, game)):
            yield Question("check", motions[0].text)
        elif line and not is_signed(line):
            play = f"{game.to_play} : {line}"
            if line.startswith("[") or game.check(play).outcome != "unreadable":
                yield Question("check", play)
        elif not line or plays_in(line, game) or "[" in line:
            yield Question("check", next(iter(plays_in(rest, game)), line))


def as_text(lines: Iterable[Styled]) -> str:
    return "".join(shown("".join(run for run, _ in line)) + "\n" for line in lines)


def answer_to(question: Question, game: Game, now: datetime, mail: Mail | None = None) -> str:
    try:
        if mail and question.word == "check" and motions_in(question.about, game):
            return _tried(game, mail._replace(own=question.about, older=""), now) + _ONLY_A_CHECK
        return _answer(question, game, now)
    except Refusal as refusal:
        return as_text(verdict_lines(refused(refusal)))


def _tried(game: Game, mail: Mail, now: datetime) -> str:
    """What would come of a message's proposal, vote or Buzz."""
    taken = take(game, mail, now)
    lines = [line for verdict in (*taken.news, *taken.refused) for line in verdict_lines(verdict, numbered=False)]
    return as_text([*lines, *([(f"It would not be taken: {each.reason}.", "")] for each in taken.skipped)])


def _answer(question: Question, game: Game, now: datetime) -> str:
    match question.word:
        case "check" if question.about:
            verdict = game.posted(now).check(question.about)
            return as_text(verdict_lines(verdict, numbered=False)) + _ONLY_A_CHECK
        case "moves":
            ready = game.posted(now)
            moves = ready.every_move()
            lines = option_lines(moves, allowed_by(ready, moves), ready.winning_play())
            return as_text([*lines, [(what_next(game), "")]])
        case "actions":
            actions = game.posted(now).actions()
            return as_text(action_lines(actions) if actions else [[(why_no_actions(game), "")]])
        case "moves to":
            return as_text(option_lines([game.posted(now).way_to(question.about)]))
        case "rule" | "rules":
            return plain_document(map(one_rule, narrowed(rulebook(game), question.about)["rules"][:_MOST_RULES]))
        case "state":
            return game.gsd()
    return HELP
