"""Find the GSDs in a text, however they are quoted, and settle which is the newest."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from nomic.model.names import plain_marks
from nomic.model.verdict import Outcome, Problem, Refusal
from nomic.records.gsd import END, HEADING, SHORT, SHORT_END
from nomic.views.forums import as_typed

_GAP = r"[^\S\n]"
# One level of quoting. Some mail clients put the writer's initials before the `>`.
_MARK = r"\w{0,8}>|\|"
_MARGIN = rf"(?:{_GAP}*+(?:{_MARK})){{0,200}}+{_GAP}*+"


def _spaced(words: str) -> str:
    return f"{_GAP}++".join(map(re.escape, words.split()))


_HEADING = re.compile(rf"{_spaced(HEADING)}(?P<short>{_GAP}++{re.escape(SHORT)})?(?:\*|\[/b\]|{_GAP})*+$", re.MULTILINE)
_UNDERLINE = re.compile(
    rf"(?:\n{_MARGIN}(?=\n)){{0,9}}+\n(?P<margin>{_MARGIN})(?P<signed>-{_GAP})?[-\u2010-\u2015]{{5,}}+{_GAP}*+$",
    re.MULTILINE,
)
_ONLY_MARGIN = re.compile(_MARGIN)
_END = re.compile(rf"(?m)^({_MARGIN}){_spaced(END)}")
_SHORT_END = re.compile(rf"(?m)^({_MARGIN}){_spaced(SHORT_END)}.*")
_TURNS = re.compile(rf"(?m)^{_MARGIN}@turns{_GAP}++([0-9]{{1,9}})")
_ANY_COUNT = re.compile(rf"(?:Turns\s++(?:{_MARGIN})played:|@turns)\s++(?:{_MARGIN})([0-9]{{1,9}})")
_NOTE = re.compile(rf"\{{{_GAP}Note:[^{{}}]*+\}}")
# Above an earlier message that has no quoting marks: a ruled line, or a header that holds an address.
_EARLIER_MESSAGE = re.compile(
    rf"(?m)^{_MARGIN}(?:-{{2,}}+{_GAP}*+(?!BEGIN|END)\w.{{0,80}}--|_{{8}}|\*?\w{{1,20}}{_GAP}?[:\uff1a].{{0,200}}\w@\w)"
)


class Found(NamedTuple):
    """One GSD in a text: where it starts and ends, how deeply it is quoted, and whether its last line is there.

    `turns` is how many Turns it says were played. A `signed` one has `- ` before each line that starts with a dash.
    """

    start: int
    end: int
    depth: int
    whole: bool
    turns: int | None = None
    marks: tuple[str, ...] = ()
    signed: bool = False
    short: bool = False


def fault(message: str, line: int, source: str, hint: str = "", column: int = 1, width: int = 0) -> Refusal:
    problem = Problem(message, hint, line=line, column=column, width=width or len(source), source=source)
    return Refusal(Outcome.UNREADABLE, problem)


def gist(text: str) -> str:
    """What a line says, however it was spaced, wrapped or boxed."""
    return re.sub(r"[-+]{2,}|\s", "", unicodedata.normalize("NFC", plain_marks(text)))


def _marks(margin: str) -> tuple[str, ...]:
    return tuple(re.findall(_MARK, margin))


def _without_notes(text: str) -> str:
    """A Note under a Turn may say anything, so it is blanked. Every offset holds."""

    def blanked(note: re.Match[str]) -> str:
        for heading in _HEADING.finditer(note[0]):
            if _UNDERLINE.match(note[0], heading.end()):
                return note[0]
        return re.sub(".", "~", note[0])

    return _NOTE.sub(blanked, text)


def _headings(text: str) -> Iterator[Found]:
    """A heading is underlined, or else stands alone on its line."""
    last: Found | None = None
    for heading in _HEADING.finditer(text):
        start = text.rfind("\n", 0, heading.start()) + 1
        before = text[start : heading.start()].removesuffix("[code]")
        if underline := _UNDERLINE.match(text, heading.end()):
            marks = _marks(underline["margin"])
            if not _ONLY_MARGIN.fullmatch(before):
                start = heading.start()
        elif _ONLY_MARGIN.fullmatch(before):
            marks = _marks(before)
            inside = last and not last.short and last.marks == marks and not _END.search(text, last.end, start)
            if last and inside and not heading["short"]:
                # It is a wrapped line of someone's text.
                last = last._replace(end=start)
                continue
        else:
            continue
        signed = bool(underline and underline["signed"])
        last = Found(start, heading.end(), len(marks), False, None, marks, signed, bool(heading["short"]))
        yield last


def _count(text: str, start: int, end: int) -> int | None:
    found = _ANY_COUNT.search(text, start, end)
    return int(found[1]) if found else None


def _documents(text: str) -> Iterator[Found]:
    for found, following in pairwise([*_headings(text), Found(len(text), len(text), 0, False)]):
        stop = following.start
        turns = None if found.short else _TURNS.search(text, found.end, stop)
        last = (_SHORT_END if found.short else _END).search(text, turns.end() if turns else found.end, stop)
        if last and len(_marks(last[1])) == found.depth:
            count = int(turns[1]) if turns else _count(text, found.end, last.end())
            yield found._replace(end=last.end(), whole=True, turns=count)
        else:
            yield found._replace(end=stop, turns=_count(text, found.end, stop))


def documents_in(text: str) -> Iterator[Found]:
    """One that is cut short runs on to the next, or to the end of the text."""
    return _documents(_without_notes(text)) if _HEADING.search(text) else iter(())


def lines_of(text: str, found: Found) -> list[str]:
    """A GSD's lines as they were written. Only its own quoting comes off, so `A>B` and the side of a table stay."""
    own = "".join(rf"(?:\s*+{re.escape(mark)})?" for mark in found.marks)
    margin = re.compile(rf"{own}>*+")
    lines = [margin.sub("", line, count=1) for line in text[found.start : found.end].split("\n")]
    indent = next((len(line) - len(line.lstrip()) for line in lines[1:] if line.strip()), 0)
    lines = [line[:indent].lstrip() + line[indent:] for line in lines]
    lines = [re.sub(r"\s", " ", line).rstrip() for line in lines]
    return [HEADING, *(as_typed(line.removeprefix("- ") if found.signed else line) for line in lines[1:])]


def _remnants(text: str, documents: list[Found]) -> Iterator[Found]:
    """Outside the whole GSDs: each last line that has lost its heading, and each count of Turns."""
    edges = [0, *(edge for found in documents if found.whole for edge in found[:2]), len(text)]
    for start, stop in zip(edges[::2], edges[1::2], strict=True):
        for count in _ANY_COUNT.finditer(text, start, stop):
            yield Found(count.start(), count.end(), 0, False, int(count[1]), short=True)
        for last in _END.finditer(text, start, stop):
            yield Found(last.start(), last.end(), len(_marks(last[1])), False, _count(text, start, last.start()))
            start = last.end()


def newest(text: str) -> Found:
    """The least quoted GSD. Refuses if the text shows any sign of one that may be newer."""
    bare = _without_notes(text)
    documents = list(_documents(bare))

    def refusal(found: Found, message: str, hint: str) -> Refusal:
        start = text.rfind("\n", 0, found.start) + 1
        source = text[start : start + 200].partition("\n")[0]
        return fault(message, text.count("\n", 0, start) + 1, source, hint)

    def unusable(found: Found, than: str = "") -> Refusal:
        if found.short and found in documents:
            hint = "`nomic state`, without --short, gives the one that does."
            return refusal(found, f"This is a short GSD, which does not read back{than}.", hint)
        hint = f'Copy all of it, from "{HEADING}" down to the line "{END}"'
        return refusal(found, f"This GSD is cut short or damaged{than}.", hint)

    whole = [found for found in documents if found.whole and not found.short]
    if not whole:
        raise unusable(min(documents, key=lambda found: found.depth))
    best = min(whole, key=lambda found: found.depth)
    played, words = best.turns or 0, gist("".join(lines_of(text, best)))
    divider = _EARLIER_MESSAGE.search(bare, best.end)
    for other in (*documents, *_remnants(bare, documents)):
        is_quoted = other.depth > best.depth or bool(divider and divider.start() < other.start)
        if other is best or (is_quoted and (other.turns or 0) <= played):
            continue
        if not other.whole or other.short:
            if (other.turns or 0) > played:
                raise unusable(other, f", and with {other.turns} Turns it is newer than the whole one, with {played}")
            if not other.short and other.turns in (None, played):
                raise unusable(other, ", and it may be newer than the whole one")
        elif is_quoted:
            message = f"This quoted GSD has {other.turns} Turns, so it may be newer than the other, with {played}."
            raise refusal(other, message, "Keep just one.")
        elif gist("".join(lines_of(text, other))) != words:
            raise refusal(other, "This is a second GSD, and it differs from the first.", "Keep just one.")
    return best
