"""From a rule as it was written to a checked Rule: as it stands if it can be, and otherwise as everyday speech."""

import re
from collections.abc import Callable
from itertools import count

from attrs import evolve

from nomic.model.lounge import Lounge
from nomic.plugin import Refusal, Span, Table
from nomic.rule_language.checking import checked
from nomic.rule_language.everyday import Draft, tidied
from nomic.rule_language.lacking import check_on_map
from nomic.rule_language.names import Names
from nomic.rule_language.parsing import Unparsed, check_text, parse_rule, plain
from nomic.rule_language.rule import Rule

_HEAD = re.compile(
    r"""\s*(?:[Rr]ule\s+)?([A-Z]{0,2}[0-9][\w./-]*?)?[.:]?\s*(?:"([^"]*)"\s*[:,-]?|([^\W\d][\w' -]{0,59}):)"""
)
_MOST_REPAIRS = 40


def number_in(text: str, table: Table) -> str:
    """The number that a rule gives itself, or else the next that is free.

    The original has no Section 5 or 6. A game's own rules go in the first and a Lounge's in the second, so never clash.
    """
    found = _HEAD.match(plain(text))
    if found and found[1]:
        return found[1]
    lounge = table.get(Lounge)
    taken = {*table.rules.clauses, *(notice.text.split()[1] for notice in lounge.notices if notice.variant)}
    section = 6 if lounge.is_open else 5
    return next(number for each in count(1) if (number := f"{section}.{each}") not in taken)


def with_number(text: str, table: Table) -> str:
    found = _HEAD.match(plain(text))
    return text if found and found[1] else f"{number_in(text, table)} {text}"


def read_rule(text: str, number: str, new_names: Callable[[], Names]) -> Rule:
    """Its `text` is in the grammar's own spelling, so that it means the same whoever is playing."""
    text = plain(text)
    check_text(text)
    head = _HEAD.match(text)
    try:
        return _checked_on_map(text, new_names())
    except Refusal as refusal:
        if not head:
            raise
        as_it_stands = refusal
    title = (head[2] or head[3] or "").strip()
    draft = tidied(text, head.end(), new_names())
    draft = draft.replaced(0, head.end(), f'{number} "{title}":')
    try:
        draft = _punctuated(draft)
        return _checked_on_map(draft.text, new_names())
    except Refusal as refusal:
        if not isinstance(as_it_stands, Unparsed) and isinstance(refusal, Unparsed):
            raise as_it_stands from None
        raise _traced(refusal, draft, text) from None


def _checked_on_map(text: str, names: Names) -> Rule:
    """What the Map lacks is the better reason, but can be told only once the rule's own names are known."""
    tree = parse_rule(text)
    try:
        rule = checked(text, tree, names)
    except Refusal:
        check_on_map(tree, names)
        raise
    if names.is_new:
        check_on_map(tree, names)
    return rule


def _traced(refusal: Refusal, draft: Draft, text: str) -> Refusal:
    """The refusal, pointing at whole words of what was written."""
    problems = []
    for problem in refusal.problems:
        start, end = draft.source_of(problem.span) if problem.span else (0, len(text))
        while start and text[start - 1].isalnum() and text[start].isalnum():
            start -= 1
        while end < len(text) and text[end].isalnum() and text[end - 1].isalnum():
            end += 1
        problems.append(evolve(problem, span=Span(start, end)))
    return Refusal(refusal.outcome, *problems)


def _stuck_at(text: str) -> int | None:
    try:
        parse_rule(text)
    except Unparsed as refusal:
        return refusal.at_offset
    return None


def _repairs(draft: Draft, at: int) -> list[Draft]:
    """Each way to supply the punctuation that may be missing here."""
    text, end = draft.text, len(draft.text[:at].rstrip())
    found = [draft.replaced(end, end, ",")]
    if text.startswith(",", at):
        found = [draft.replaced(at, at + 1, " and"), draft.replaced(at, at + 1, "")]
        if re.match(r", (?:it needs|then|when|roll)\b", text[at:]):
            found.append(draft.replaced(at, at + 1, ";"))
    elif text[:end].endswith(",") and re.match(r"(?:it needs|then|if|roll)\b", text[at:]):
        found = [draft.replaced(end - 1, end, ";")]
    elif re.match(r"(?:it needs|then)\b", text[at:]):
        found.append(draft.replaced(end, end, ";"))
    elif text.startswith("and ", at):
        found.append(draft.replaced(end, at + 3, ","))
    return found


def _punctuated(draft: Draft) -> Draft:
    """A repair is kept if the parser then gets further. If none helps, the draft is left to be refused."""
    at = _stuck_at(draft.text)
    for _ in range(_MOST_REPAIRS):
        if at is None:
            break
        left = len(draft.text) - at
        for repaired in _repairs(draft, at):
            at = _stuck_at(repaired.text)
            if at is None or len(repaired.text) - at < left - 2:
                draft = repaired
                break
        else:
            break
    return draft
