"""Find what looks like a Play in a writer's own words, among chat, a GSD and whatever quotation is left in them."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from nomic.game.authors import author_of, player_key
from nomic.mail.motions import Motion, motions_at, starts_motion
from nomic.mail.quotations import LINE_CODE
from nomic.model.names import name_key, plain_marks
from nomic.model.verdict import Outcome, Refusal, Verdict
from nomic.notation.margins import plain_line_ends
from nomic.notation.records import laid_out
from nomic.records.game_so_far import check_size
from nomic.records.gsd import HEADING
from nomic.records.gsd_finding import documents_in

QUOTED = "it is quoted from another message, or in a signature"


class _Reason(NamedTuple):
    """Why some text is left, and whether its writer very likely meant it as a Play or as business."""

    words: str = ""
    is_meant: bool = False


_NO_PLAY = "it is a proposal, a vote or a Buzz"
_NO_COLON = _Reason("a Play needs a colon after the name", True)
_NO_NAME = _Reason("a Play starts with the Player's name and a colon", True)
_CUT_OFF = _Reason("a blank line or other text cuts it off from any Play", True)
_STRANGER = _Reason("it is not from a known Player, and holds no Action that can be read", True)
_LED_IN = _Reason("other words come before it: put a Play on a line of its own", True)

_EVERYONE = ("all", "everyone", "everybody", "here", "channel", "players", "speaker", "referee")
_RESIGNING = re.compile(
    r"(?i)I(?: hereby| must| (?:would like|want|wish|have) to|'d like to)? resign(?:\W*$| from\b|[,.!])"
)
_NAME = re.compile(r"([^\s\[\]{}:@#>][^\[\]{}:]{0,100}+):")
# Square brackets that mail has for its own ends: a footnote, a list's tag, an address or a link.
_ASIDE = r"(?:[0-9]+|(?!LV)[A-Z]{2,10}|[^\[\]@]{0,200}(?:@|://)[^\[\]]{0,500})\]"
_NOTATION = re.compile(rf"\[(?!{_ASIDE})|\{{|\([A-Za-z]{{2}}\)|{LINE_CODE}")
_PART_OF_A_PLAY = re.compile(rf"[\[\]{{}}]|{LINE_CODE}|^\s*via\b")
_PICTURE = re.compile(r"(?i)\[(?:(?:inline )?image|cid|attachment|bild|imagen?|photo)\b[^\[\]\n]{0,200}\]|\ufffc")
_EMPHASIS = re.compile(r"(?<!\w)(\*{1,3}|_{1,2}|`)(?=[^\s*_`])([^*_`]{1,2000})(?<=\S)\1(?!\w)")
_QUESTION = re.compile(r"(?i)check\b")
_NUMBERED = re.compile(r"[0-9]+\.\s")
# What comes before a Play on its line, where the writer means to make it, and where they may only be speaking of it.
_LEAD_IN = re.compile(r"(?i)(?:[:,.!;*\u2022-]|\bmy (?:move|play|turn|go)(?: is)?|\bi(?:'ll| will| shall)? play)\s*$")
_HEARSAY = re.compile(
    r"(?i)[?>|\"\u201c]|n't\b|\be\.g\.|\b(?:if|not|wrote|writes|said|says|was|were|had|played|[cw]ould|should|might|maybe"
    r"|perhaps|suppose|example|check|legal|last|next|your|subject|re)\b"
)
# In any language, the line over a quotation has an address, a time or a rule in it.
_ATTRIBUTION = re.compile(r"\w@\w|\b[0-9]{1,2}:[0-9]{2}\b|[-_=]{5}|\b(?:wrote|writes|said)\s*:$")
_SIGN_OFF = re.compile(r"(?i)\s*(?:cheers|thanks|regards|best|yours|sent|[-~])|.*[,.!?]\s*$|\s*(?:\S+\s+){3}")
# No mail client wraps a line as short as this.
_UNWRAPPED = 50
_MOST_LINES = 200


class Posting(NamedTuple):
    """Text that looks like a Play or a directive. `skipped` is why it is not to be taken as one, if it is not.

    It `is_joined` if only blank lines part it from the Play above, and `is_under_heading` if a line above it may be
    the start of a quotation. One with a `motion` is no Play, and so is always `skipped` as one. What is skipped
    `is_meant` if it was probably meant as a Play or as business, so that its writer should be told.
    """

    text: str
    skipped: str = ""
    is_joined: bool = False
    is_under_heading: bool = False
    motion: Motion | None = None
    is_meant: bool = False

    @property
    def author(self) -> str:
        return author_of(self.text)


def gist(play: str) -> str:
    """What two copies of a Play share, however they were wrapped."""
    return name_key(re.sub(r"\{[^{}]*\}", "", play).replace("+", "up"))


def has_notation(play: str) -> bool:
    return bool(_NOTATION.search(play))


class Finder:
    """`check` judges a Play, `continues` is the Referee's, and `names` are those that Plays may start with."""

    def __init__(self, check: Callable[[str], Verdict], continues: Callable[[str], bool], names: Iterable[str]) -> None:
        self.check, self.continues = check, continues
        self.names = set(map(player_key, names))

    def is_player(self, name: str) -> bool:
        return len(name) <= 100 and player_key(name) in self.names

    def can_read(self, play: str) -> bool:
        return self.check(play).outcome is not Outcome.UNREADABLE

    def holds_action(self, text: str) -> bool:
        if re.search(r"(?i)\[\s*home\s*:", text):
            return True
        name = next(iter(sorted(self.names)), "A")
        return any(self.can_read(f"{name} : Pass {action}") for action in re.findall(r"\[[^\[\]{}]*\]", text)[:5])

    def postings(self, own: str) -> Iterator[Posting]:
        """The Plays in some own words, and what might be taken for one."""
        lines = _plain(own).split("\n")
        at, joined, headed, signed, in_gsd = 0, False, False, False, False
        cited = False
        while at < len(lines):
            line, start = lines[at].strip(), at
            at += 1
            if not line:
                continue
            motions, end = ([], at) if self.continues(line) else motions_at(lines, start, self.is_player)
            if motions and (motions[0].head or motions[0].named or self._is_no_play(line, motions[0])):
                at, joined = end, False
                if signed or in_gsd or cited:
                    motions = [Motion(doubt=QUOTED, is_talk=not line.startswith("@"))]
                yield from _moved("\n".join(lines[start:end]).strip(), motions)
                continue
            cited = cited or bool(line.endswith((":", "--", "__", "==")) and _ATTRIBUTION.search(line[:300]))
            lead, rest = self._split(line)
            if not rest or (lead and in_gsd and _NUMBERED.match(line)):
                signed, in_gsd = signed or line == "--", in_gsd or line == HEADING
                headed, joined = headed or bool(_ATTRIBUTION.search(line[:300])), False
                if not in_gsd and (reason := self._why_stray(line)):
                    yield Posting(line, reason.words, is_meant=reason.is_meant)
                continue
            at = self._end(lines, start, rest)
            text = "\n".join([rest, *(below.rstrip() for below in lines[start + 1 : at])])
            play, chat = self._without_chat(re.sub(r"\A([^\n:]*:)\n+", "\\1\n", text))
            if not _QUESTION.match(lead):
                words, is_meant = (_Reason(QUOTED) if signed else self._why_not(lead, play)) or _Reason()
                yield Posting(play if words else laid_out(play), words, joined and not lead, headed, is_meant=is_meant)
            if chat:
                yield Posting(chat, "it was taken for a remark under the Play")
                for remark in chat.split("\n"):
                    yield from _moved(remark, motions_at([remark], 0, self.is_player)[0])
            joined, headed = not chat, headed or bool(_ATTRIBUTION.search(chat[:300]))

    def quotations(self, older: str) -> Iterator[str]:
        """The first line of each thing that starts like a Play, in text that is not the writer's own."""
        for line in _plain(older).split("\n"):
            name = _NAME.match(line := line.strip())
            if name and player_key(name[1]) in self.names and line[name.end() :].strip():
                yield line

    def _is_no_play(self, line: str, motion: Motion) -> bool:
        """`Proposal: [Buffers] is an Action` only looks like a stranger's Play."""
        play = self._split(line)[1]
        return not play or not (motion.is_talk or self._is_near_a_name(author_of(play)))

    def _is_near_a_name(self, author: str) -> bool:
        from rapidfuzz import fuzz

        key = player_key(author)
        return key in self.names or any(fuzz.ratio(key, name) >= 80 for name in self.names)

    def _split(self, line: str) -> tuple[str, str]:
        """What leads in to a Play on this line, and the Play. There is no Play if the second is empty."""
        name = _NAME.match(line)
        if name and player_key(name[1]) in self.names:
            return "", line
        head = re.split(r"[\[{]", line[:400], maxsplit=1)[0]
        for word in re.finditer(r"(?<!\w)\w", head):
            inner = _NAME.match(line, word.start())
            if inner and player_key(inner[1]) in self.names:
                lead, rest = line[: word.start()], line[word.start() :]
                if _NOTATION.search(rest) or self.can_read(rest) or _QUESTION.match(lead):
                    return lead, rest
        if not name or self.continues(line):
            return "", ""
        if _QUESTION.match(line):
            return line[:5], line[5:].strip()
        if self._is_near_a_name(name[1]) or _NOTATION.search(line[name.end() :]) or self._is_strangers(line):
            return "", line
        return "", ""

    def _is_strangers(self, line: str) -> bool:
        return self.can_read(line) or any(
            self.can_read(f"{name} :{line.partition(':')[2]}") for name in sorted(self.names)[:1]
        )

    def _end(self, lines: list[str], start: int, first: str) -> int:
        """The number of the line after a Play and whatever is written straight under it."""
        at, text = start + 1, first
        limit = min(len(lines), start + _MOST_LINES)
        if first.endswith(":"):
            below = next((index for index in range(at, limit) if lines[index].strip()), at)
            at = below if below < limit and not self._starts_afresh(lines[below].strip()) else at
        while at < limit:
            end = at + 1
            if text.rfind("{") > text.rfind("}"):
                end = next((index + 1 for index in range(at, limit) if "}" in lines[index]), 0)
            elif text.rfind("[") <= text.rfind("]") or "]" not in lines[at]:
                end = 0 if self._starts_afresh(lines[at].strip()) else end
            if not end:
                break
            text, at = "\n".join([text, *lines[at:end]]), end
        return at

    def _starts_afresh(self, line: str) -> bool:
        if not line or line[0] in "@#>|" or line in ("--", HEADING) or starts_motion(line, self.is_player):
            return True
        return bool(_NAME.match(line)) and not self.continues(line)

    def _without_chat(self, text: str) -> tuple[str, str]:
        """Part a Play from remarks straight under it, but never from anything that could belong to it."""
        lines = text.split("\n")
        if len(lines) > 1 and not self.can_read(text):
            for keep in range(min(len(lines) - 1, 20), 0, -1):
                play, chat = "\n".join(lines[:keep]), "\n".join(lines[keep:])
                if _PART_OF_A_PLAY.search(re.sub(rf"\[{_ASIDE}", "", chat)):
                    break
                ended = len(lines[keep - 1]) < _UNWRAPPED or re.search(r"(?i)(?:[\])}]|pass)\s*$", play)
                if (ended or _SIGN_OFF.match(lines[keep][:200])) and self.can_read(play):
                    return play, chat.strip()
        return text, ""

    def _why_not(self, lead: str, play: str) -> _Reason | None:
        try:
            check_size(play)
            laid_out(play)
        except Refusal as refusal:
            return _Reason(refusal.problems[0].message.rstrip("."), True)
        if _NUMBERED.match(lead):
            return _Reason("it is numbered like a Turn in a GSD")
        if re.search(r"[>|]\s*$", lead):
            return _Reason(QUOTED)
        if _HEARSAY.search(plain_marks(lead)):
            return _Reason("it is inside a sentence that may only speak of it")
        if lead and not _LEAD_IN.search(plain_marks(lead)):
            return _LED_IN
        is_known = self._is_near_a_name(author_of(play)) if self.names else self.check(play)
        if not is_known and not self.holds_action(play):
            return _STRANGER
        if re.sub(r"\{[^{}]*\}", "", play).rstrip().endswith("?"):
            return _Reason("it is a question")
        if not _NOTATION.search(play) and self._is_chat(play):
            return _Reason("it starts with a Player's name, but has nothing like a Move")
        return None

    def _is_chat(self, play: str) -> bool:
        """`Garden: nice move!` has a Player's name, but nothing like a Move."""
        verdict = self.check(play)
        if verdict.outcome is not Outcome.UNREADABLE or re.search(r"(?i):\s*pass\s*[-.,;!(]", play):
            return False
        problem = verdict.problems[0]
        if problem.kind == "unknown-station":
            return not problem.hint
        return not re.search("[0-9]", play) and self._is_prose(play.partition(":")[2])

    @staticmethod
    def _is_prose(words: str) -> bool:
        return sum(word.islower() for word in words.split()) > 1 or not words.strip()

    def _why_stray(self, line: str) -> _Reason | None:
        directive = re.match(r"@([a-z-]+)(?:\s|$)", line)
        if directive and (directive[1] in _EVERYONE or self.is_player(directive[1])):
            return None
        if directive or _RESIGNING.match(plain_marks(line)):
            return _Reason("mail cannot give directives: add it to the record if the Referee agrees", True)
        if line[0] in ">|" or _QUESTION.match(line):
            return None
        parts = re.match(r"(.{1,60}?)(?:\s*[-;=]\s|\s+(?=\[))(.+)", plain_marks(line))
        name, rest = parts.groups() if parts else ("", "")
        if player_key(name) in self.names and (_NOTATION.search(rest) or self.can_read(f"{name} : {rest}")):
            return _NO_COLON
        if _NOTATION.match(line) or self.continues(line) or ("[" in line and self.holds_action(line[:2000])):
            return _CUT_OFF
        if (
            len(line) < 100
            and re.search(rf"(?i:\([a-z]{{2}}\)|^pass\W*)$|(?:{LINE_CODE})$", line)
            and self._is_strangers(f"A : {line}")
        ):
            return _NO_NAME
        return None


def _moved(text: str, motions: list[Motion]) -> list[Posting]:
    return [Posting(text, _NO_PLAY, motion=motion, is_meant=not motion.is_talk) for motion in motions]


def _plain(text: str) -> str:
    """Without whole GSDs, the places of pictures, or the marks of bold type outside Notes."""
    text = plain_line_ends(text).replace("\u00a0", " ")
    for found in reversed(list(documents_in(text))):
        # Where a GSD is cut short, Plays may still follow it.
        if found.whole:
            text = text[: found.start] + text[found.end :]
    text = re.sub(r"(?m)^[^\S\n]*+([*_]{1,3}+)(\w[^\n:]{0,100}:[^\n]*\})\1[^\S\n]*$", r"\2", text)
    text = re.sub(r"(?m)^([^\n:\[\]{}]{1,60})\n[^\S\n]*+:(?=[\s\[])", r"\1 :", text)
    parts = re.split(r"(\{[^{}]*\})", text)
    parts[::2] = [_EMPHASIS.sub(r"\2", _PICTURE.sub("", part)) for part in parts[::2]]
    return "".join(parts)
