"""Find what a message asks of a Lounge, or of the robot itself. Each request is the whole of a line."""

import re
from typing import NamedTuple

from nomic.mail.mail import Mail
from nomic.model.names import fold_space, plain_marks
from nomic.records.gsd import HEADING

HELP = """\
This address serves a Lounge and all its games. A Play is for the game whose mail you answer, or whose name is in
your Subject. You can also put any of these on a line of its own.

    game (a game)                       This message is for that game
    lounge                              The members, the standings, the games and the open proposals
    new game (a name) with (members)    Start a game. You may add: using (Variants)
    rematch (a game)                    Play a finished game again
    resign from (a game)                Leave one game
    resign from the Lounge              Leave the Lounge and all its games
    join as (your name)                 Ask the Speaker to make you a member

"""
_NAME = r"[^\s:\[\]{}@#,]{1,60}"
_FORMS = {
    "quiet": r"quiet|@quiet (?P<of>.+)",
    "tell": r"tell(?: me)?|@tell (?P<of>.+)",
    "ruling": r"ruling:? (?P<of>legal|illegal)",
    "resign": rf"(?:I (?:hereby )?)?resign(?: from (?P<of>(?:(?:the|this) )?(?:game )?{_NAME}?))?",
    "game": rf"game:? (?P<of>{_NAME}?)",
    "lounge": r"(?:state (?:of )?)?(?:the )?lounge",
    "new": rf"new game(?: (?!with |using )(?P<of>{_NAME}?))?(?: with (?P<others>.+?))?"
    r"(?:,? (?:using|(?:with |and )?variants?:?) (?P<variants>.+?))?",
    "rematch": rf"rematch(?: (?:of )?(?P<of>{_NAME}?))?",
    "join": r"(?:(?:may|can) I )?join(?: the lounge)?(?: as (?P<of>.{1,40}?))?|@join (?P<others>.+)",
    "admit": r"admit (?P<of>.{1,40}?)(?: (?P<others>\S+@\S+?))?",
    "decline": r"decline (?P<of>.{1,40}?)",
}
# In a lone game, the rest is the Speaker's business.
IN_ANY_GAME = ("quiet", "tell", "ruling")
_PATTERNS = {word: re.compile(rf"(?i)(?:please,? )?@?(?:{form})(?:,? please)?[.!]*") for word, form in _FORMS.items()}
_MAY_BE_A_QUESTION = ("join", "rematch", "lounge")
_RUNS_ON = re.compile(r"(?i)@(?:propose|emergency|revise|buzz)\b")
_MOST_LINES = 400


class Request(NamedTuple):
    """`of` is what the `word` is about. A new game has `others` and `variants`, and `admit` may have an address."""

    word: str
    line: str
    of: str = ""
    others: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()


def requests_in(mail: Mail, words: tuple[str, ...] = tuple(_FORMS)) -> tuple[list[Request], Mail]:
    """The requests, and the message without them. None is found in a Note, a proposal, a Buzz or a pasted GSD."""
    lines, found = (mail.own or "").split("\n"), []
    in_prose = in_note = False
    for index, line in enumerate(lines[:_MOST_LINES]):
        if HEADING in line or line.strip() == "--":
            break
        in_prose = bool(line.strip()) and (in_prose or bool(_RUNS_ON.match(line.strip())))
        if not in_prose and not in_note and (request := _request(line, words)):
            found.append(request)
            # Whether a resignation is in earnest is judged with the rest of a Player's own business.
            lines[index] = "I resign" if request.word == "resign" else ""
        if "{" in line or "}" in line:
            in_note = line.rfind("{") > line.rfind("}")
    if found:
        return found, mail._replace(own="\n".join(lines))
    request = None if mail.parents else _request(mail.subject, words)
    # A Subject such as "New game" may only head a Play.
    is_meant = request and request.word != "resign" and (request.word == "join" or not (mail.own or "").strip())
    return [request] if request and is_meant else [], mail


def _request(line: str, words: tuple[str, ...]) -> Request | None:
    if len(line) > 500:
        return None
    line = fold_space(plain_marks(line))
    for word in words:
        if found := _PATTERNS[word].fullmatch(line.rstrip("?") if word in _MAY_BE_A_QUESTION else line):
            parts = found.groupdict()
            return Request(word, line, parts.get("of") or "", _list(parts.get("others")), _list(parts.get("variants")))
    return None


def _list(words: str | None) -> tuple[str, ...]:
    return tuple(filter(None, re.split(r"(?i),? and |, ?| & ", words or "")))
