"""Find the only directives that mail may give: a Player's own proposal, vote or Buzz."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nomic.mail.votes import IN_DOUBT, is_hedged, mentions_vote, votes_in
from nomic.model.names import fold_space, plain_marks

_DIRECTIVE = re.compile(r"(?i)@(propose|emergency|vote|buzz)\b:?\s*")
_PROPOSAL = re.compile(r"(?s)([^\"\u201c\u201d:{]{0,100})([\"\u201c\u201d].*)")
_BUZZ = re.compile(r"(?si)([^:]{0,100}?)\s*(?:\bturn\s+)?(?<!\S)([0-9]+\s*(?::.*)?)")
_VOTE = re.compile(r"(?i)(E?[0-9]{1,6}):? (?:(.{1,100}?) )??(for|against|pass)[.!]?(?: #.*)?")
_SIGNED = re.compile(r"([^:]{1,60}?) ?: ?(.+)")
_SIGN_OFF = re.compile(r"(?i)--|(?:cheers|thanks|(?:best |kind )?regards|best(?: wishes)?|yours)(?:[,.!].{0,40})?")
_GOES_ON = re.compile(r"[;{]|(?:then|it needs)\b")
_AFTERTHOUGHT = re.compile(r"(?i)\W*(?:(?:but |only )*(?:if|unless|provided|assuming|when|as long as)\b|not\W*$|\?)")
_FORMS = {
    "propose": '@propose (your name) "(a title)": (the change)',
    "emergency": '@emergency (your name) "(a title)": (the change)',
    "vote": "@vote (a number) (your name) FOR",
    "buzz": "@buzz (your name) (a Turn's number): (the reason)",
}
_MOST_LINES = 400
_LONGEST_VOTE = 500


class Motion(NamedTuple):
    """A directive in two parts, between which its Player's name goes. `named` is the name as written, if one was.

    `doubt` is why it is not to be taken, if it is not.
    """

    head: str = ""
    named: str = ""
    tail: str = ""
    doubt: str = ""

    @property
    def is_proposal(self) -> bool:
        return self.head in ("@propose", "@emergency")

    def directive(self, player: str) -> str:
        return f"{self.head} {player} {self.tail}"


def starts_motion(line: str, is_player: Callable[[str], bool]) -> bool:
    return bool(_DIRECTIVE.match(line) or votes_in(_unsigned(line, is_player)[1]))


def motions_at(lines: list[str], start: int, is_player: Callable[[str], bool]) -> tuple[list[Motion], int]:
    """What starts on this line, if anything does, and the number of the line after it."""
    line, end = lines[start].strip(), start + 1
    if found := _DIRECTIVE.match(line):
        word = found[1].lower()
        if word != "vote":
            end = _end(lines, start, is_player)
        text = "\n".join([line[found.end() :], *(below.rstrip() for below in lines[start + 1 : end] if below.strip())])
        motions = [_directive(word, text.strip())]
    else:
        named, words = _unsigned(line, is_player)
        motions = [Motion(f"@vote {number}", named, way) for number, way in votes_in(words)]
        if not motions and not named and mentions_vote(words):
            motions = [Motion(doubt=IN_DOUBT)]
    if motions and _is_hedged_around(lines, start, end, is_player):
        return [Motion(doubt="the words around it may only speak of it, or make a condition of it")], end
    return motions, end


def _unsigned(line: str, is_player: Callable[[str], bool]) -> tuple[str, str]:
    """The Player's name that a line starts with, if any, and its other words."""
    if len(line) > _LONGEST_VOTE:
        return "", ""
    line = fold_space(plain_marks(line))
    found = _SIGNED.fullmatch(line)
    return (found[1], found[2]) if found and is_player(found[1]) else ("", line)


def _directive(word: str, text: str) -> Motion:
    if word == "vote":
        if found := _VOTE.fullmatch(fold_space(text)):
            return Motion(f"@vote {found[1].upper()}", found[2] or "", found[3].upper())
    elif found := (_BUZZ if word == "buzz" else _PROPOSAL).fullmatch(text):
        return Motion(f"@{word}", fold_space(found[1]), found[2])
    return Motion(doubt=f"its form is {_FORMS[word]}")


def _end(lines: list[str], start: int, is_player: Callable[[str], bool]) -> int:
    """It runs on as in a record, and over a blank line that can only be inside it."""
    end, limit = start + 1, min(len(lines), start + _MOST_LINES)
    while (at := next((index for index in range(end, limit) if lines[index].strip()), None)) is not None:
        text, line = "\n".join(lines[start:end]).rstrip(), lines[at].strip()
        is_open = text.rfind("{") > text.rfind("}")
        if is_open and (closed := next((index + 1 for index in range(at, limit) if "}" in lines[index]), 0)):
            end = closed
            continue
        name, colon, _ = line.partition(":")
        if line[0] == "@" or (colon and is_player(name)) or is_player(line) or _SIGN_OFF.fullmatch(line):
            break
        if starts_motion(line, is_player) or (at > end and text[-1] not in ";:," and not _GOES_ON.match(line)):
            break
        end = at + 1
    return end


def _is_hedged_around(lines: list[str], start: int, end: int, is_player: Callable[[str], bool]) -> bool:
    """A sentence may lead in to a list of votes from the line above, or go on below it."""
    below = lines[end].strip() if end < len(lines) else ""
    if _AFTERTHOUGHT.match(below[:100]) and (not below[0].isupper() or len(below) < 6):
        return True
    is_apart = False
    for line in (line.strip()[-_LONGEST_VOTE:] for line in reversed(lines[max(0, start - 40) : start])):
        if not line:
            is_apart = True
        elif not starts_motion(line, is_player):
            name, colon, _ = line.partition(":")
            if line.endswith(":"):
                return is_hedged(re.split(r"[.!?] ", line)[-1]) or bool(re.search(r"'s votes?\b", line))
            is_open = line[-1].isalpha() or line[-1] == ","
            is_chat = line[0] != "@" and not (colon and is_player(name)) and not mentions_vote(line)
            is_question = line.lower().strip(".?") == "check"
            is_sentence = is_open and is_chat and not is_apart and not lines[start].lstrip().startswith("@")
            return is_question or (is_sentence and is_hedged(re.split(r"[.!?] ", line)[-1]))
    return False
