"""Read a proposal: its author, its title, its changes and its comment."""

import re
from typing import NamedTuple

from nomic.crescent.changes import CHANGES
from nomic.model import limits
from nomic.model.names import fold_space
from nomic.model.verdict import Span, unreadable
from nomic.notation.prose import BRACED, QUOTED, QUOTES, left_open
from nomic.vanilla.proposals import Proposal

_EXAMPLE = 'For example: @propose Cryer "Cheaper opening": amend opening-mc.cost = 2 Go'
_CHANGE = rf"\s*+@?(?i:{'|'.join(CHANGES)})(?![\w-])"
_HEAD = re.compile(rf":?\s*+([^:]{{1,200}}?)[{QUOTES}]([^{QUOTES}]*+)[{QUOTES}]\s*+(?::|(?={_CHANGE}))")
# A semicolon before `set` or `ruleset` also parts changes, so that those are refused as what they are.
_PART = re.compile(
    rf"{QUOTED}|(?P<braced>{BRACED})|\[[^\[\]]*+\]|(?P<gap>;(?={_CHANGE}|\s*+(?:@\w|ruleset\s)))|(?P<set>;(?=\s*+set\s))"
)


class Change(NamedTuple):
    """`offset` is how far into its directive it starts."""

    text: str
    offset: int


class Wording(NamedTuple):
    author: str
    title: str
    text: str
    changes: list[Change]
    comment: str

    def as_proposal(self, number: str, author: str) -> Proposal:
        changes = tuple(fold_space(change.text) for change in self.changes)
        return Proposal(number, self.title, author, self.text, changes, self.comment)


def read_wording(text: str, offset: int) -> Wording:
    head = _HEAD.match(text)
    if not head or not head[2].strip():
        raise unreadable("A proposal needs its author, a title in quotes, a colon and a change.", _EXAMPLE)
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
        raise unreadable("A proposal needs at least one change.", _EXAMPLE)
    if len(changes) > limits.PROPOSAL_CHANGES:
        raise unreadable(f"A proposal may make {limits.PROPOSAL_CHANGES} changes.")
    return Wording(fold_space(head[1]), title, fold_space(body), changes, comment)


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
