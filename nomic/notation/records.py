"""Cut a record into entries. Each is read later, since a directive may change what the next can say."""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from attrs import evolve

from nomic.directives import Kind, kind_of
from nomic.model import limits
from nomic.model.names import fold_space, name_key, plain_marks
from nomic.model.verdict import Problem, Refusal, Span, unreadable
from nomic.notation import prose
from nomic.notation.margins import plain_line_ends, without_margin

# A line runs on past its end while a bracket or brace is open, provided that something closes it.
_LINE = re.compile(
    r"""(?: [^\n\[{]++ | \[[^\[\]{}]*+\] | \{[^{}]*+\}
          # Of many openers with no closer among them, only the last of each kind can be closed.
          | [^\n\]}]+(?=\{) | [^\n\]{}]+(?=\[)
          | [\[{]
        )*+""",
    re.VERBOSE,
)
_NAME_AND_COLON = re.compile(r"[^\s\[\]{}:@#][^\n\[\]{}:]{0,100}+(?:\n[^\S\n]*)?:")
_ENDS_A_PLAY = re.compile(r"[@#]|[^\S\n]*+(?:\n|\Z|#(?![0-9]))")
_COMMENT = re.compile(r"(?<=\s)#(?![0-9])[^\n]*")
_BLANKS_AND_COMMENTS = re.compile(r"(?:\s++|#[^\n]*+)*+")
_NOTE_START = re.compile(r"(?i)\s*+\{\s*+note\s*+:")
_FREE_NOTES = re.compile(r"(?i)(?:\{\s*+note\s*+:[^{}]*+\}[^\S\n]*+)++(?=[\n#]|\Z)")
_FIRST_WORD = re.compile(r"@\s*([\w-]*)")
_INSTEAD = re.compile(r"@\s*+(?i:instead)")
_SEATING = re.compile(r"@[^\S\n]*+(?i:(?:set[^\S\n]++)?players|join)\b:?")
_LISTED = re.compile(r"(?im)^[^\S\n]*+@[^\S\n]*+(?:set[^\S\n]++)?players\b")
_REST_OF_LINE = re.compile(r"[^\n]*")
_NARROWEST_WRAP = 60
# An entry is cut off here. It is too long to be read anyway, and what is left of it need not be gone through.
_LONGEST = 4 * limits.PLAY_BYTES


class Entry(NamedTuple):
    """A Play, a directive, a free Note, a whole side line, or stray text. `start` is its offset in `Record.text`."""

    kind: Literal["play", "directive", "note", "side line", "stray"]
    text: str
    line: int
    start: int

    @property
    def words(self) -> str:
        """A directive without its `@` or any comment. Offsets are those of `text`, less one."""
        if prose.START.match(self.text):
            return plain_marks(prose.without_comments(self.text))[1:].rstrip()
        return _COMMENT.sub(lambda comment: " " * len(comment[0]), plain_marks(self.text))[1:].rstrip()

    @property
    def name(self) -> str:
        """A directive's first word."""
        found = _FIRST_WORD.match(self.text) if self.kind == "directive" else None
        return found[1].lower() if found else ""

    @property
    def declared(self) -> Kind:
        """What sort of directive this is. Anything else is of no sort that is declared."""
        return kind_of(self.name)

    @property
    def value(self) -> str:
        """What follows a directive's first word, as it was typed."""
        if start := prose.START.match(self.text):
            return fold_space(prose.without_comments(self.text[:_LONGEST])[start.end() :].removeprefix(":"))
        return fold_space(_COMMENT.sub("", re.sub(r"^@\s*[\w-]*:?", "", self.text[:_LONGEST])))


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _matching_end(entries: Iterator[Entry]) -> Entry | None:
    depth = 1
    for entry in entries:
        depth += {"instead": 1, "end": -1}.get(entry.name, 0)
        if not depth:
            return entry
    return None


class Record:
    """A record's text, with `\\n` line ends and no margin. Line numbers are those of the original."""

    def __init__(self, original: str) -> None:
        self._original = plain_line_ends(original)
        self._last_sought = 1, 0
        self.text = without_margin(self._original)
        self.has_margins = self.text is not self._original

    def entries(
        self, continues: Callable[[str], bool] = lambda line: False, within: Entry | None = None
    ) -> Iterator[Entry]:
        """`continues` picks out lines that belong to the Play above although they have a name and a colon."""
        text = self.text
        at, line, stop = (within.start, within.line, within.start + len(within.text)) if within else (0, 1, len(text))
        counted = at
        while (at := _skip(_BLANKS_AND_COMMENTS, text, at)) < stop:
            line += text.count("\n", counted, at)
            counted = at
            kind: Literal["play", "directive", "note", "stray"]
            if text[at] == "@":
                kind, end = "directive", self._prose_end(at) if prose.START.match(text, at) else self._directive_end(at)
            elif head := _NAME_AND_COLON.match(text, at):
                kind, end = "play", self._play_end(head.end(), continues)
            elif notes := _FREE_NOTES.match(text, at):
                kind, end = "note", notes.end()
            else:
                kind, end = "stray", self._line_end(at)
            yield Entry(kind, text[at:end].rstrip(), line, at)
            at = end

    def main_line(self, continues: Callable[[str], bool]) -> Iterator[Entry]:
        """The entries, with each side line as one. Nothing follows an `@instead` that has no `@end`."""
        entries = self.entries(continues)
        return self._folded(entries) if _INSTEAD.search(self.text) else entries

    def inside(self, side_line: Entry, continues: Callable[[str], bool]) -> tuple[Entry, Iterator[Entry], Entry]:
        """A side line's `@instead`, its entries with each side line of its own as one, and its `@end`."""
        instead, *entries, end = self.entries(continues, side_line)
        return instead, self._folded(iter(entries)), end

    def _folded(self, entries: Iterator[Entry]) -> Iterator[Entry]:
        for entry in entries:
            if entry.name == "instead" and (end := _matching_end(entries)):
                yield Entry("side line", self.text[entry.start : end.start + len(end.text)], entry.line, entry.start)
            else:
                yield entry

    def _line_end(self, at: int) -> int:
        end = self.text.find("\n", at)
        return len(self.text) if end < 0 else end

    def _directive_end(self, at: int) -> int:
        """A directive goes on over indented lines, after a comma, and where a mail client may have wrapped it."""
        end = self._line_end(at)
        while end - at < _LONGEST:
            following = self.text[end + 1 : self._line_end(end + 1)]
            words = following.strip()
            if not words or words[0] in "@#" or _NAME_AND_COLON.match(words) or _NOTE_START.match(self.text, end):
                return end
            last = self.text[max(at, end - 200) : end].rpartition("\n")[2].rstrip()
            wrapped = len(last) + len(words.split()[0]) >= _NARROWEST_WRAP and "#" not in last
            if not (following[0].isspace() or last.endswith(",") or wrapped):
                return end
            end += 1 + len(following)
        return end

    def _prose_end(self, at: int) -> int:
        """It goes on to a blank line, a directive, a Play, or a free Note at the margin."""
        text, most = self.text, at + _LONGEST
        end = last = at
        while end < min(most, len(text)) and (line := prose.LINE.match(text, end, most)):
            if not re.match(r"\s*#(?![0-9])", line[0]):
                last = line.end()
            end = line.end() + 1
            words = text[end : self._line_end(end)].strip()
            if not words or words[0] == "@" or _FREE_NOTES.match(text, end):
                break
            if self._starts_a_play(text[end : end + 400].lstrip()):
                break
        return self._line_end(last)

    def _starts_a_play(self, text: str) -> bool:
        """Where the record lists its Players, other words before a colon are prose, unless set out as a Play is."""
        head = _NAME_AND_COLON.match(text)
        if not head:
            return False
        name = head[0][:-1]
        key = name_key(name.partition("(")[0])
        if {key, key.rstrip("0123456789")} & self._seated:
            return True
        if re.search(f"[;,={prose.QUOTES}]", name) or name.strip().isdigit():
            return False
        return not self._seated or name[-1].isspace()

    @cached_property
    def _seated(self) -> set[str]:
        """The keys of the names and labels in `@players` and `@join`."""
        lists, end = [], 0
        for found in _SEATING.finditer(self.text):
            before = self.text[max(0, found.start() - 200) : found.start()].rpartition("\n")[2]
            if found.start() >= end and not before.strip():
                end = self._directive_end(found.start())
                lists.append(_COMMENT.sub("", self.text[found.end() : end]))
        keys = {name_key(name) for names in lists for name in re.split("[,;()]", names)} - {""}
        return keys | {"drone"} if _LISTED.search(self.text) else set()

    def _play_end(self, at: int, continues: Callable[[str], bool]) -> int:
        text, start = self.text, at
        while True:
            end = _skip(_LINE, text, at)
            at = end + 1
            if _NAME_AND_COLON.match(text, at):
                if not continues(text[at : self._line_end(at)]):
                    return end
            elif _ENDS_A_PLAY.match(text, at):
                return end
            if end - start > _LONGEST:
                return end

    def _original_line(self, number: int, at: int) -> str:
        """Line `number` as it was given, margin and all. `at` is somewhere on it in `text`."""
        if not self.has_margins:
            return self.text[self.text.rfind("\n", 0, at) + 1 : self._line_end(at)]
        last, start = self._last_sought if self._last_sought[0] <= number else (1, 0)
        start = _skip(re.compile(rf"(?:[^\n]*+\n){{{number - last}}}+"), self._original, start)
        self._last_sought = number, start
        return self._original[start : _skip(_REST_OF_LINE, self._original, start)]

    def is_quoted(self, entry: Entry) -> bool:
        return self._original_line(entry.line, entry.start).lstrip().startswith(">")

    def locate(self, refusal: Refusal, entry: Entry) -> Refusal:
        """Give each Problem its line, its column and the line's text."""
        return Refusal(refusal.outcome, *(self._placed(problem, entry) for problem in refusal.problems))

    def _placed(self, problem: Problem, entry: Entry) -> Problem:
        start, end = problem.span or Span(0, len(entry.text))
        start = min(start, len(entry.text))
        at = entry.start + start
        line = entry.line + entry.text.count("\n", 0, start)
        source = self._original_line(line, at)
        to_end = self._line_end(at) - at
        return evolve(
            problem, line=line, column=len(source) - to_end + 1, width=max(1, min(end - start, to_end)), source=source
        )


def laid_out(play: str) -> str:
    """A Play laid out so that a record reads it back as that Play and nothing more."""
    notes = [found.span() for found in re.finditer(r"(?i)\{\s*+note\s*+:[^{}]*+\}", play)]

    def kept(gap: re.Match[str]) -> str:
        if gap[0].count("\n") > 1 and any(start < gap.start() < end for start, end in notes):
            return "\n\n    "
        return " " if gap[1] in "@#>" else "\n    "

    stored = re.sub(r"(?<=\S)[^\S\n]*+\n\s*+(?=(.))", kept, play)
    entries = [(entry.kind, entry.text) for entry in Record(stored).entries()]
    if entries != [("play", stored)] or re.search("[\0\ud800-\udfff]", stored):
        hint = "Start it with the name, and use plain text."
        raise unreadable("This could not be kept in a record as one Play.", hint)
    return stored


def directive_entry(text: str) -> Entry:
    """One directive, with or without its `@`, outside any record."""
    return Entry("directive", "@" + text.strip().removeprefix("@"), 1, 0)


def on_one_line(directive: str) -> str:
    """A directive on a single line, where nothing in it can start another entry."""
    directive = directive.strip()
    if "\n" in directive and prose.START.match(directive):
        directive = prose.without_comments(directive)
    return fold_space(directive)


def closed_off(directive: Entry) -> str:
    """A directive as it is kept in a record, so that it cannot take in what follows it."""
    text = directive.text
    if not prose.START.match(text):
        return text
    if odd := re.search("[\0-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", text):
        raise unreadable("This holds a control character.", "Use plain text.", Span(*odd.span()))
    unclosed = prose.left_open(text)
    for at in unclosed:
        if text[at] == "{":
            raise unreadable("This brace is never closed.", 'End what it starts with "}".', Span(at, at + 1))
    # No quotation runs over a blank line.
    return f"{text}\n" if unclosed else text
