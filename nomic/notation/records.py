"""Cut a record into entries. Each is read later, since a directive may change what the next can say."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from attrs import evolve

from nomic.model.names import fold_space, plain_marks
from nomic.model.verdict import Problem, Refusal, Span

# A line runs on past its end while a bracket or brace is open, provided that something closes it.
_LINE = re.compile(r"(?:[^\n\[{]++|\[[^\[\]{}]*+\]|\{[^{}]*+\}|[\[{])*+")
_NAME_AND_COLON = re.compile(r"[^\s\[\]{}:@#][^\n\[\]{}:]{0,100}+(?:\n[^\S\n]*)?:")
_COMMENT = re.compile(r"(?<=\s)#(?![0-9])[^\n]*")
_BLANK = re.compile(r"(?:[^\S\n]*+\n)*+")
_INDENT = re.compile(r"[^\S\n]*")


class Entry(NamedTuple):
    """A Play, a directive, or stray text that is neither. `start` is its offset in `Record.text`."""

    kind: Literal["play", "directive", "stray"]
    text: str
    line: int
    start: int

    @property
    def words(self) -> str:
        """A directive without its `@` or any comment. Offsets are those of `text`, less one."""
        return _COMMENT.sub(lambda comment: " " * len(comment[0]), plain_marks(self.text))[1:].rstrip()

    @property
    def name(self) -> str:
        """A directive's first word."""
        found = re.match(r"@\s*([\w-]*)", self.text) if self.kind == "directive" else None
        return found[1].lower() if found else ""

    @property
    def value(self) -> str:
        """What follows a directive's first word, as it was typed."""
        return fold_space(_COMMENT.sub("", re.sub(r"^@\s*[\w-]*:?", "", self.text)))


def _without_margin(text: str) -> str:
    """Take off `> ` quoting, and whatever indentation the whole text has."""
    first = _skip(_BLANK, text, 0)
    if indent := _skip(_INDENT, text, first) - first:
        text = re.sub(rf"(?m)^[^\S\n]{{1,{min(indent, 200)}}}", "", text)
    if text.startswith(">") or "\n>" in text:
        text = re.sub(r"(?m)^>(?: ?>)*+[ \u00a0]?", "", text)
    return text


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


class Record:
    """A record's text, with `\\n` line ends and no margin. Line numbers are those of the original."""

    def __init__(self, original: str) -> None:
        self._original = original.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
        self.text = _without_margin(self._original)

    def entries(self, continues: Callable[[str], bool] = lambda line: False) -> Iterator[Entry]:
        """`continues` picks out lines that belong to the Play above although they have a name and a colon."""
        text, at, line, counted = self.text, 0, 1, 0
        while (at := _skip(_INDENT, text, _skip(_BLANK, text, at))) < len(text):
            line += text.count("\n", counted, at)
            counted = at
            if text[at] == "#":
                at = self._line_end(at)
                continue
            kind: Literal["play", "directive", "stray"]
            if text[at] == "@":
                kind, end = "directive", self._directive_end(at)
            elif head := _NAME_AND_COLON.match(text, at):
                kind, end = "play", self._play_end(head.end(), continues)
            else:
                kind, end = "stray", self._line_end(at)
            yield Entry(kind, text[at:end].rstrip(), line, at)
            at = end

    def _line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def _directive_end(self, at: int) -> int:
        """A directive goes on over indented lines, and after a comma."""
        end = self._line_end(at)
        while True:
            following = self.text[end + 1 : self._line_end(end + 1)]
            words = following.strip()
            if not words or words[0] in "@#" or _NAME_AND_COLON.match(words):
                return end
            if not following[0].isspace() and not self.text[max(at, end - 80) : end].rstrip().endswith(","):
                return end
            end += 1 + len(following)

    def _play_end(self, at: int, continues: Callable[[str], bool]) -> int:
        text = self.text
        while True:
            end = _skip(_LINE, text, at)
            at = end + 1
            following = text[at : self._line_end(at)]
            if not following.strip() or following[0] in "@#" or re.match(r"\s+#(?![0-9])", following):
                return end
            if _NAME_AND_COLON.match(text, at) and not continues(following):
                return end

    @cached_property
    def _lines(self) -> list[str]:
        return self._original.split("\n")

    def locate(self, refusal: Refusal, entry: Entry) -> Refusal:
        """Give each Problem its line, its column and the line's text."""
        return Refusal(refusal.outcome, *(self._placed(problem, entry) for problem in refusal.problems))

    def _placed(self, problem: Problem, entry: Entry) -> Problem:
        start, end = problem.span or Span(0, len(entry.text))
        start = min(start, len(entry.text))
        at = entry.start + start
        line = entry.line + entry.text.count("\n", 0, start)
        source = self._lines[line - 1]
        to_end = self._line_end(at) - at
        return evolve(
            problem, line=line, column=len(source) - to_end + 1, width=max(1, min(end - start, to_end)), source=source
        )
