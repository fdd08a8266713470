"""Read a proposal, with its author, title, changes and comment, or a vote."""

import re
from typing import NamedTuple

from nomic.assembly.meeting import Change
from nomic.assembly.proposals import VOTES, Proposal
from nomic.directives import KINDS, for_example
from nomic.engine.referee import Directive
from nomic.model import limits
from nomic.model.names import fold_space
from nomic.model.verdict import Span, unreadable
from nomic.notation.prose import BRACED, QUOTED, QUOTES, left_open

_CHANGE = rf"\s*+@?(?i:{'|'.join(name for name, kind in KINDS.items() if kind.is_change)})(?![\w-])"
_HEAD = re.compile(rf":?\s*+([^:]{{1,200}}?)[{QUOTES}]([^{QUOTES}]*+)[{QUOTES}]\s*+(?::|(?={_CHANGE}))")
# A semicolon before `set` or `ruleset` also parts changes, so that those are refused as what they are.
_PART = re.compile(
    rf"{QUOTED}|(?P<braced>{BRACED})|\[[^\[\]]*+\]|(?P<gap>;(?={_CHANGE}|\s*+(?:@\w|ruleset\s)))|(?P<set>;(?=\s*+set\s))"
)


class Ballot(NamedTuple):
    number: str
    voter: str
    vote: str


class Wording(NamedTuple):
    author: str
    author_span: Span
    title: str
    text: str
    changes: list[Change]
    comment: str

    def as_proposal(self, number: str, author: str) -> Proposal:
        changes = tuple(fold_space(change.text) for change in self.changes)
        return Proposal(number, self.title, author, self.text, changes, self.comment)


def read_ballot(directive: Directive) -> Ballot:
    text = fold_space(_after_name(directive)[0].removeprefix(":"))
    found = re.fullmatch(rf"(?i)(\S+?)[:,]? (.+?)[\s:,]+({'|'.join(VOTES)})\.?", text[:300])
    if not found:
        raise unreadable("A vote needs a proposal's number, a Voter, and FOR, AGAINST or PASS.", for_example("vote"))
    return Ballot(found[1].upper().removeprefix("#"), found[2], found[3].upper())


def read_wording(directive: Directive) -> Wording:
    return wording_in(*_after_name(directive))


def read_withdrawal(directive: Directive) -> tuple[str, str]:
    """The author and the proposal's number."""
    return _author_and_number(fold_space(_after_name(directive)[0].removeprefix(":")).removesuffix("."), "withdraw")


def read_revision(directive: Directive) -> tuple[Wording, str]:
    """The new wording, and the number of the proposal that is to have it."""
    wording = wording_in(*_after_name(directive), "revise")
    author, number = _author_and_number(wording.author, "revise")
    return wording._replace(author=author), number


def _author_and_number(text: str, name: str) -> tuple[str, str]:
    found = re.fullmatch(r"(?i)(.+?),? (?:proposal )?#?(E?[0-9]+)", text[:300])
    if not found:
        raise unreadable(f"@{name} needs the author's name and then the proposal's number.", for_example(name))
    return found[1], found[2].upper()


def _after_name(directive: Directive) -> tuple[str, int]:
    """What follows a directive's name, and how far into its text that starts."""
    start = directive.words.lower().index(directive.name) + len(directive.name)
    return directive.words[start:], start + 1


def wording_in(text: str, offset: int, name: str = "propose") -> Wording:
    head = _HEAD.match(text)
    if not head or not head[2].strip():
        raise unreadable("A proposal needs its author, a title in quotes, a colon and a change.", for_example(name))
    author, start = fold_space(head[1]), offset + head.start(1)
    title, body, offset = fold_space(head[2]), text[head.end() :], offset + head.end()
    if len(title) > limits.PROPOSAL_TITLE or len(fold_space(body)) > limits.PROPOSAL_LENGTH:
        most = f"{limits.PROPOSAL_LENGTH:,} characters, and its title {limits.PROPOSAL_TITLE}"
        raise unreadable(f"A proposal may have {most}.")
    if re.search("[\0-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", text):
        raise unreadable("A proposal may not hold a control character.")
    for at in left_open(body):
        raise unreadable(f"This {body[at]} is never closed.", span=Span(offset + at, offset + at + 1))
    changes, comment = _parted(body, offset)
    if not changes:
        raise unreadable("A proposal needs at least one change.", for_example(name))
    if len(changes) > limits.PROPOSAL_CHANGES:
        raise unreadable(f"A proposal may make {limits.PROPOSAL_CHANGES} changes.")
    return Wording(author, Span(start, start + len(author)), title, fold_space(body), changes, comment)


def _is_enactment(text: str) -> bool:
    return bool(re.match(r"(?i)\s*@?enact\b", text))


def _parted(body: str, offset: int) -> tuple[list[Change], str]:
    """A final comment stays on an enactment too, as the rule's prose."""
    pieces, start, end, comment = [], 0, len(body.rstrip()), ""
    for part in _PART.finditer(body):
        if part["gap"] or (part["set"] and not _is_enactment(body[start:])):
            pieces.append((start, part.start()))
            start = part.end()
        elif part["braced"] and part.end() == end and part[0] not in ("{player}", "{station}"):
            comment = fold_space(part[0][1:-1])
            if not _is_enactment(body[start:]):
                end = part.start()
    changes = []
    for first, last in [*pieces, (start, end)]:
        text = body[first:last].lstrip().removeprefix("@")
        if words := text.rstrip().removesuffix(";").rstrip():
            changes.append(Change(words, offset + last - len(text)))
    return changes, comment
