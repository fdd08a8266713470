"""Read a Player's own business as people write it: `withdraw 3`, `away until 10 January`, `I'm back`, `I resign`."""

import re

# Each must be the whole of its line, so that talk of these things is never taken for doing them.
_LEAD = r"(?:(?:ok|okay|right|well|sorry|also|hi|hello)(?: all| everyone| folks)?[,.!]? ){0,3}"
_END = r"(?:,? (?:please|thanks|sorry))?[.!]?"
_I_DO = r"I(?: hereby| now| (?:would like|want|wish) to|'d like to)?"
_I_AM = r"(?:I'm|I am|I'll be|I will be)"
_MAKE_ME = r"(?:please )?(?:make|mark|set) me(?: as)?"
_NUMBER = r"(?:my )?(?P<emergency>emergency )?(?:proposal )?#?(?P<number>E?[0-9]{1,6})"
_FORMS = {
    "withdraw": rf"(?:(?:{_I_DO} |please )?withdraw|(?:I'm|I am) withdrawing) {_NUMBER}",
    "away": rf"(?:{_I_AM} )?(?:going )?(?:away|on holiday) (?:until|till?) (?P<day>(?=.*[0-9])[\w ,:/.+-]{{3,40}}?)",
    "back": r"(?:(?:I'm|I am) )?back(?: now| again)?",
    "inactive": rf"(?:(?:I'm|I am|{_MAKE_ME}) )?(?:going |now )?inactive(?: for now)?|{_I_DO} go inactive",
    "active": rf"(?:(?:I'm|I am|{_MAKE_ME}) )?(?:going |now )?active(?: again)?|{_I_DO} go active",
    "resign": rf"{_I_DO} resign(?: from (?:the|this) (?:game|lounge))?",
}
_PATTERNS = {name: re.compile(rf"(?i){_LEAD}(?:{form}){_END}") for name, form in _FORMS.items()}
REVISION = re.compile(
    rf"(?i)(?:{_I_DO} |please )?revise (?=(?:my )?(?:proposal )?#?E?[0-9]{{1,6}}(?: to)?:? ?[\"\u201c\u201d])(?:my )?"
)
_JEST = re.compile(r"(?i)\b(?:kidding|jok(?:e|es|ing)|jk|lol|ha ?ha|not really|only teasing|as if)\b|[:;]-?[)P](?!\w)")


def business_in(words: str) -> tuple[str, str] | None:
    """The name of the directive that a line amounts to, and what follows the Player's name in it."""
    for name, pattern in _PATTERNS.items():
        if not (found := pattern.fullmatch(words)):
            continue
        if name == "withdraw":
            number = found["number"].upper()
            return name, f"E{number.removeprefix('E')}" if found["emergency"] else number
        return name, f"until {found['day']}" if name == "away" else ""
    return None


def is_in_jest(lines: list[str]) -> bool:
    return any(_JEST.search(line) for line in lines)
