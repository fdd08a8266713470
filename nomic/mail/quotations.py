"""Tell a writer's own words from quotations, signatures and footers."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from nomic.mail import layouts
from nomic.records.gsd import END, HEADING

# `>`, or the writer's initials or name and `>`. `LV>3` is neither, nor is an mbox's `>From`.
_MARK = r"[^\S\n]*+(?:>|[^\W\d_]\w{0,11}+>(?=[\s>]|$)|[A-Z]{2,3}>(?=[A-Z][a-z]))"
_MARGIN = re.compile(rf"(?!>From )(?:{_MARK})++[^\S\n]?")
_PIPE = re.compile(r"\s*+\|")
_PIPES = re.compile(r"\s*+\|(?: ?(?:>|\|(?![^|]{2,}+\|)))*+ ?")
_TABLE_ROW = re.compile(r"\s*+\|[^|]{2,}+\|")
# Prose has "(1)" and "(A)" too, so any code but two capitals counts only where it ends a Move.
LINE_CODE = r"\([A-Z]{2}\)|\((?![0-9]{4})[A-Z0-9]{1,5}\)(?=[^\S\n]*+(?:\n|$|\[|\{|via\b))"
_PLAY = re.compile(rf"[^:]{{1,60}}:\s*+(?:\[|Pass\b|.*(?:{LINE_CODE}))")
_OTHER_MARK = re.compile(r"[:#%\]}!](?: |$)")
_NOTE = re.compile(r"(?<![:;8]-)(?<![:;])\{[^{}]{0,4000}+\}")
# Some clients start their attribution on the reply's last line.
_RUN_ON = re.compile(r"(?m)(?<=\S) ?(?=On [\w ,./-]{6,30}\d:\d\d[^\n{}]{1,150} wrote: *$|-{5}Original Message-{5})")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u202a\u202b\u202c\ufeff"))
# How many lines a header block may take, and the least width at which a client wraps.
_WINDOW = 16
_WRAPPED = 68


class Words(NamedTuple):
    """`own` has a blank line for each line that is not the writer's own."""

    own: str
    older: str


def split(text: str) -> Words:
    lines = _RUN_ON.sub(_parted, text).split("\n")
    older = _Reply(lines).older()
    own = "\n".join("" if cut else line for line, cut in zip(lines, older, strict=True))
    runs = groupby(zip(lines, older, strict=True), key=lambda pair: pair[1])
    return Words(own, unquoted("\n\n".join("\n".join(line for line, _ in run) for cut, run in runs if cut)))


def _parted(found: re.Match[str]) -> str:
    before = found.string[max(0, found.start() - 1000) : found.start()].rpartition("\n")[2]
    return "\n" if re.search(r"\w", before) and not _MARGIN.match(before) and before[0] != "|" else found[0]


def unquoted(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(line[len(margin) :] for line, margin in zip(lines, margins(lines), strict=True))


def margins(lines: list[str]) -> list[str]:
    """The quoting marks that each line starts with. A table's `|` is not one."""
    marks = [found[0] if (found := _MARGIN.match(line)) else "" for line in lines]
    rests = [line[len(mark) :] for line, mark in zip(lines, marks, strict=True)]
    for piped, group in groupby(range(len(lines)), key=lambda index: bool(_PIPE.match(rests[index]))):
        run = list(group)
        if piped and not all(_TABLE_ROW.match(rests[index]) for index in run):
            for index in run:
                marks[index] += found[0] if (found := _PIPES.match(rests[index])) else ""
    return marks


class _Reply:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        # A line too long to be a client's is cut to one that is still too long.
        self.bare = [line[: 2 * layouts.LONGEST].translate(_INVISIBLE).replace("\u00a0", " ").strip() for line in lines]
        self.cut = [bool(margin) for margin in margins(lines)]
        self.kept = {*self._in_notes(), *self._in_documents()}
        for index in self.kept:
            self.cut[index] = False

    def _in_notes(self) -> Iterator[int]:
        """The lines of a Note that the writer opens and closes, whatever they look like."""
        text, line, at = "\n".join(self.lines), 0, 0
        for note in _NOTE.finditer(text):
            line, at = line + text.count("\n", at, note.start()), note.start()
            span = range(line, line + note[0].count("\n") + 1)
            if len(span) > 1 and not self.cut[line] and not any(map(self._heads_quotation, span[1:])):
                yield from span

    def _heads_quotation(self, index: int) -> bool:
        window = self.bare[index : index + _WINDOW]
        return bool(layouts.attribution(window) or layouts.header_block(window))

    def _in_documents(self) -> Iterator[int]:
        """The lines of a whole GSD that has no quoting marks."""
        start = None
        for index, line in enumerate(self.bare):
            if HEADING in line:
                start = None if self.cut[index] else index
            elif layouts.is_title(line):
                start = None
            elif start is not None and END in line:
                if not self.cut[index]:
                    yield from range(start, index + 1)
                start = None

    def older(self) -> list[bool]:
        """Whether each line is something other than the writer's own words."""
        index, spoken, played, signed = 0, False, False, False
        while index < len(self.lines):
            line, count = self.bare[index], 1
            if layouts.is_groupwise(line):
                return self._from(index)
            if not line or self.cut[index]:
                signed = signed and not line
            elif index in self.kept:
                self.cut[index] = signed
                spoken = played = not signed
            elif heading := self._earlier_message(index):
                # Outlook Express marks what it quotes, and then the reply may be below.
                if spoken or not self._marked_below(index + heading):
                    return self._from(self._above(index))
                count = self._cut(index, heading)
            elif heading := self._attribution(index):
                if not self._marked_below(index + heading) and "wrote: >" not in line:
                    return self._from(index)
                count = self._cut(index, heading)
            elif line in ("--", "- --", "__", "—") or layouts.is_footer(self.bare[index : index + _WINDOW]):
                if spoken:
                    return self._from(index)
                signed = self.cut[index] = True
            elif played and line.startswith("_" * 20):
                # Under a Play or a GSD, this is Outlook's rule or a footer's, whatever follows it.
                return self._from(index)
            elif signed or layouts.is_sent_from(line) or self._spilt(index):
                self.cut[index] = True
            elif not layouts.RULE.fullmatch(line):
                spoken, played = True, played or bool(_PLAY.match(line))
            index += count
        return self.cut

    def _cut(self, index: int, count: int) -> int:
        self.cut[index : index + count] = [True] * len(self.cut[index : index + count])
        return count

    def _from(self, index: int) -> list[bool]:
        self._cut(index, len(self.cut))
        return self.cut

    def _below(self, index: int) -> int | None:
        return next((at for at in range(index, min(index + _WINDOW, len(self.bare))) if self.bare[at]), None)

    def _above(self, index: int) -> int:
        """Where an earlier message starts, given where its headers do."""
        for at in range(index - 1, max(-1, index - 9), -1):
            if self.bare[at] and (at in self.kept or not layouts.is_byline(self.bare[at])):
                break
            index = at
        return index

    def _earlier_message(self, index: int) -> int:
        if layouts.is_title(self.bare[index]):
            below = self._below(index + 1)
            block = layouts.header_block(self.bare[below : below + _WINDOW]) if below else 0
            return below - index + block if below and block else 1
        return layouts.header_block(self.bare[index : index + _WINDOW])

    def _attribution(self, index: int) -> int:
        if count := layouts.attribution(self.bare[index : index + 4]):
            # Of chat that starts with `On` and the attribution under it, only the second is the client's.
            alone = count > 1 and self.bare[index + 1].startswith("On ")
            return 0 if alone else count
        if not layouts.says_wrote(self.bare[index]) or (below := self._below(index + 1)) is None:
            return 0
        saying = self.bare[below].startswith(('"', "'", "\u201c", "\u2018", "«"))
        return int(self.cut[below] or (layouts.is_name_wrote(self.bare[index]) and not saying))

    def _marked_below(self, index: int) -> bool:
        """Whether a quotation with marks comes next. Under an attribution, `:` or `#` will do for a mark."""
        if (below := self._below(index)) is None:
            return False
        if not self.cut[below] and _OTHER_MARK.match(mark := self.bare[below]):
            for at in range(below, len(self.bare)):
                if not self.bare[at].startswith(mark[0]):
                    break
                self.cut[at] = True
        return self.cut[below]

    def _spilt(self, index: int) -> bool:
        """Whether this is the end of a quoted line, which a client has wrapped without marking it."""
        line = self.bare[index]
        if not index or not self.cut[index - 1] or not _MARGIN.match(self.lines[index - 1]):
            return False
        full = len(self.bare[index - 1]) + 1 + len(line.split()[0]) > _WRAPPED and len(self.bare[index - 1]) <= 80
        return full and self.cut[index + 1 : index + 2] == [True] and not re.match(r"[^:\[]{1,60}:", line)
