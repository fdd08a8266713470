"""Find the only directives that mail may give: a Player's own business, such as a proposal, a vote or a Buzz."""

import re
from collections.abc import Callable
from typing import NamedTuple

from nomic.mail.own_business import REVISION, business_in, is_in_jest
from nomic.mail.votes import IN_DOUBT, is_hedged, is_unnumbered_vote, mentions_vote, votes_in
from nomic.model.names import fold_space, plain_marks, quoted
from nomic.records.gsd import HEADING

_DIRECTIVE = re.compile(r"(?i)@(propose|emergency|vote|buzz|revise|withdraw|away|back|inactive|active|resign)\b:?\s*")
_RUNS_ON = ("propose", "emergency", "revise", "buzz")
_NUMBERED = re.compile(r"(?i)(?:(.{1,100}?),? )??(?:proposal )?#?(E?[0-9]{1,6})(?: to)?[.:]?")
_AWAY = re.compile(r"(?i)(?:(.{1,100}?) )?(until .{1,60}?)\.?")
_GREETING = re.compile(r"(?i)(?:hi|hello|hey|dear|sorry)(?: \w+){0,2},?")
_PROPOSAL = re.compile(r"(?s)([^\"\u201c\u201d:{]{0,100})([\"\u201c\u201d].*)")
_BUZZ = re.compile(r"(?si)([^:]{0,100}?)\s*(?:\bturn\s+)?(?<!\S)([0-9]+\s*(?::.*)?)")
_VOTE = re.compile(r"(?i)(E?[0-9]{1,6}):? (?:(.{1,100}?) )??(for|against|pass)[.!]?(?: #.*)?")
_SIGNED = re.compile(r"([^:]{1,60}?) ?: ?(.+)")
_SIGN_OFF = re.compile(r"(?i)--|(?:cheers|thanks|(?:best |kind )?regards|best(?: wishes)?|yours)(?:[,.!].{0,40})?")
_GOES_ON = re.compile(r"[;{]|(?:then|it needs)\b")
# What a rule or a change might say, and a remark on one seldom does.
_RULE_LIKE = re.compile(
    r"[a-z(\[\"*-]|[0-9]+[.)] |(?:It|Its|Then|And|Also|But|Or|If|When|Whenever|Otherwise|Each|Every|Nobody|No)\b"
    r"|.*(?:[=\[;]|\b[0-9]+ [A-Z]|\b(?i:amend|enact|repeal|adopt|set|needs?|requires?|costs?|costing|must|may|cannot"
    r"|shall|gains?|loses?|pays?|becomes?|unless|only|except|once|applies|at (?:most|least))\b)"
)
# Business in a writer's own words, at the start of a sentence.
_I_WISH = r"I(?: hereby| also| now| (?:would like|want|wish) to|'d like to| will|'ll| must)?"
_LOOSELY = {
    "buzz": rf"buzz+(?:ed|ing)?(?:\W*$| ?[-!,.:]| (?:on |to )?(?:turn|that|#?[0-9]))|(?:{_I_WISH}|I'm|I am) buzz"
    rf"|{_I_WISH} challenge (?:turn|that|\w+'s)",
    "emergency": rf"(?:{_I_WISH} (?:make|propose) an )?emergency(?: proposal\b(?: ?[-:\"]|\W*$)| ?[:\"])",
    "propose": rf"{_I_WISH} (?:propose|move that)\b|(?:(?:my|new|a) )?propos(?:al|e|ed)(?: [a-z]+)? ?[:\"]"
    r"|(?:my|new|a) proposal(?: is\b(?: that| to)| ?:)",
    "revise": rf"(?:{_I_WISH} )?revise (?:my )?(?:proposal|#?E?[0-9])",
    "withdraw": rf"(?:{_I_WISH} )?withdraw (?:my )?(?:proposal|#?E?[0-9])",
    "away": r"(?:(?:I'm|I am|I'll be|I will be) )?away (?:until|till)\b",
    "resign": rf"resign\W*$|{_I_WISH} resign(?: ?[,.!]|$)",
}
_SENTENCE_START = r"(?i)(?:^|[.!?] )(?:(?:ok|okay|well|right|also|and|so|sorry|but),? )*+"
_AFTERTHOUGHT = re.compile(r"(?i)\W*(?:(?:but |only )*(?:if|unless|provided|assuming|when|as long as)\b|not\W*$|\?)")
_FORMS = {
    "propose": '@propose (your name) "(a title)": (the change)',
    "emergency": '@emergency (your name) "(a title)": (the change)',
    "vote": "@vote (a number) (your name) FOR",
    "buzz": "@buzz (your name) (a Turn's number): (the reason)",
    "revise": '@revise (your name) (a number) "(a title)": (the change)',
    "withdraw": "@withdraw (your name) (a number)",
    "away": "@away (your name) until (a date)",
    "back": "@back (your name)",
    "inactive": "@inactive (your name)",
    "active": "@active (your name)",
    "resign": "@resign (your name)",
}
_MOST_LINES = 400
_LONGEST_VOTE = 500


class Motion(NamedTuple):
    """A directive in two parts, between which its Player's name goes. `named` is the name as written, if one was.

    `doubt` is why it is not to be taken, if it is not. One that `is_talk` may be mere talk of voting, which is worth an
    answer only to a known Player while a vote is open.
    """

    head: str = ""
    named: str = ""
    tail: str = ""
    doubt: str = ""
    is_talk: bool = False

    @property
    def is_proposal(self) -> bool:
        return self.head in ("@propose", "@emergency", "@revise")

    def directive(self, player: str) -> str:
        return f"{self.head} {player} {self.tail}".rstrip()


def starts_motion(line: str, is_player: Callable[[str], bool]) -> bool:
    words = _unsigned(line, is_player)[1]
    return bool(_DIRECTIVE.match(line) or REVISION.match(line) or votes_in(words) or business_in(words))


def motions_at(lines: list[str], start: int, is_player: Callable[[str], bool]) -> tuple[list[Motion], int]:
    """What starts on this line, if anything does, and the number of the line after it."""
    line, end = lines[start].strip(), start + 1
    named, words = _unsigned(line, is_player)
    if found := _DIRECTIVE.match(line) or REVISION.match(line):
        word = found[1].lower() if line.startswith("@") else "revise"
        if word in _RUNS_ON:
            end = _end(lines, start, is_player)
        text = "\n".join([line[found.end() :], *(below.rstrip() for below in lines[start + 1 : end] if below.strip())])
        motions = [_directive(word, text.strip())]
        if motions[0].is_proposal and (more := _left_over(lines[end : end + _MOST_LINES], is_player)):
            advice = "if so, leave no blank line before it, and if not, put it above the proposal"
            motions = [motions[0]._replace(doubt=f"{quoted(more)} may be part of it: {advice}")]
    elif business := business_in(words):
        word, tail = business
        if _is_mid_sentence(lines, start, is_player):
            return [], end
        motions = [Motion(f"@{word}", named, tail)]
        if word == "resign" and not _is_in_earnest(lines, start, is_player):
            motions = [Motion(named=named, doubt=f"if you mean it, start a line like this: {_FORMS[word]}")]
    else:
        motions = _in_own_words(line, is_player)
        if motions and motions[0].doubt and _introduces(motions[0], lines[start : start + _MOST_LINES], is_player):
            return [], end
    if any(not motion.doubt for motion in motions) and _is_hedged_around(lines, start, end, is_player):
        doubt = "the words around it may only speak of it, or make a condition of it"
        return [Motion(doubt=doubt, is_talk=not found)], end
    return motions, end


def _neighbours(lines: list[str], at: int, is_player: Callable[[str], bool]) -> tuple[str, str]:
    """The lines straight above and below this one, where they are chat."""

    def chat(line: str) -> str:
        if not line or _ends_business(line, is_player) or _GREETING.fullmatch(line) or starts_motion(line, is_player):
            return ""
        return line

    above, below = lines[at - 1] if at else "", lines[at + 1] if at + 1 < len(lines) else ""
    return chat(above.strip()[-_LONGEST_VOTE:]), chat(below.strip()[:_LONGEST_VOTE])


def _is_mid_sentence(lines: list[str], at: int, is_player: Callable[[str], bool]) -> bool:
    """Wrapping can leave a few words of a sentence on a line of their own."""
    above, below = _neighbours(lines, at, is_player)
    goes_on = below[:1].islower() and not lines[at].rstrip().endswith((".", "!"))
    return goes_on or above[-1:].isalnum() or above.endswith((",", ";", "-", "..."))


def _is_in_earnest(lines: list[str], at: int, is_player: Callable[[str], bool]) -> bool:
    """A resignation can end a game, so nothing near it may put it in doubt."""
    above = next((line.strip() for line in reversed(lines[max(0, at - 40) : at]) if line.strip()), "")
    is_led_in = above.endswith((":", ",", "...")) and not _GREETING.fullmatch(above)
    if is_led_in or is_in_jest(lines[max(0, at - 40) : at + 40]):
        return False
    return not any(is_hedged(line) for line in _neighbours(lines, at, is_player))


def _in_own_words(line: str, is_player: Callable[[str], bool]) -> list[Motion]:
    """Clear votes, or else business that is in doubt because it is not in its form."""
    named, words = _unsigned(line, is_player)
    if votes := votes_in(words):
        return [Motion(f"@vote {number}", named, way) for number, way in votes]
    # After a name comes a Play, whose Note may say anything.
    if is_player(line) or (named and re.search(r"[\[{(]", words)):
        return []
    for word, pattern in _LOOSELY.items():
        if re.search(f"{_SENTENCE_START}(?:{pattern})", words or plain_marks(line[:_LONGEST_VOTE])):
            return [Motion(named=named, doubt=f"to make it count, start a line like this: {_FORMS[word]}")]
    if is_unnumbered_vote(words) or (not named and mentions_vote(words)):
        return [Motion(named=named, doubt=IN_DOUBT, is_talk=True)]
    return []


def _introduces(motion: Motion, lines: list[str], is_player: Callable[[str], bool]) -> bool:
    """Whether the first line, like `I vote as follows:` or `I propose this.`, only leads in to the real thing."""
    below = next((line.strip() for line in lines[1:] if line.strip()), "")
    if motion.is_talk:
        return lines[0].rstrip().endswith(":") and starts_motion(below, is_player)
    return bool((found := _DIRECTIVE.match(below)) and found[1].lower() != "vote")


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
    elif word in ("withdraw", "away"):
        if found := (_AWAY if word == "away" else _NUMBERED).fullmatch(fold_space(text)):
            return Motion(f"@{word}", found[1] or "", found[2])
    elif word == "revise":
        if (found := _PROPOSAL.fullmatch(text)) and (head := _NUMBERED.fullmatch(fold_space(found[1]))):
            return Motion("@revise", head[1] or "", f"{head[2]} {found[2]}")
    elif word in ("back", "inactive", "active", "resign"):
        return Motion(f"@{word}", fold_space(text).removesuffix("."))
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
        # A wrapped rule may leave a word such as `active` on a line of its own.
        is_wrapped = at == end and line.islower() and line.rstrip(".").isalpha()
        if _ends_business(line, is_player) or (starts_motion(line, is_player) and not is_wrapped):
            break
        if at > end and text[-1] not in ";:," and not _GOES_ON.match(line):
            break
        end = at + 1
    return end


def _left_over(below: list[str], is_player: Callable[[str], bool]) -> str:
    """The first line under a proposal that may have been meant as part of it, if one may."""
    for line in filter(None, (line.strip()[:_LONGEST_VOTE] for line in below)):
        if _ends_business(line, is_player) or line == HEADING:
            break
        if _RULE_LIKE.match(line) and not line.endswith("?") and not mentions_vote(line):
            return line
    return ""


def _ends_business(line: str, is_player: Callable[[str], bool]) -> bool:
    """Whether this is a directive, a Play, or the writer's signing off."""
    name, colon, _ = line.partition(":")
    return bool(line[0] == "@" or (colon and is_player(name)) or is_player(line) or _SIGN_OFF.fullmatch(line))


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
