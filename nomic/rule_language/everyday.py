"""Put a rule that is written as people speak into the grammar's own spelling. No structure is found here.

Names get their capitals from the Map and the game, and other words are swapped by `rule.wordings`.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from nomic.model.bundled import bundled
from nomic.model.names import unaccented_key
from nomic.plugin import TOKEN_NAMES, Span, name_key
from nomic.rule_language.names import Names
from nomic.rule_language.types import COUNTABLE, DAY_NAMES, SLOTS, TEAM, everything
from nomic.rule_language.vocabulary import WORDS, banks_of

_PROTECTED = r'"[^"]*"|\[[^\[\]]*\]|\{[^{}]*\}'
_TOKEN = re.compile(rf"{_PROTECTED}|'s\b|[^\W_]+(?:(?:[-.](?=[^\W_])|n?'(?!s\b)(?=\w)|/)[^\W_]+)*|\S")
_SHORTHANDS = {
    "START": r"(?<=[:;.}] )",
    "COLOUR": f"(?:{'|'.join(TOKEN_NAMES.values())})",
    "AMOUNT": r"[0-9]+ [A-Z]\w*(?: Tokens?)?",
    "PLACE": r'(?:"[^"]*"|\([^()]*\)|(?:an? )?[A-Z][\w-]*(?: [A-Z0-9][\w-]*)*)',
}
_NUMBERS = "zero _ two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_FIGURES = {word: str(number) for number, word in enumerate(_NUMBERS)} | {"fifteen": "15", "twenty": "20"}
_OWN_WORDS = (
    *("Turn", "Turns", "Round", "Action", "Neutral", "Manoeuvre", "Token", "Point", "Termini", "Any", "Moves"),
    *("Passes", "Piece", "Pre-Move", "Post-Move"),
)
_NEW_NAME = r"[a-z][\w-]*(?: (?!for\b|is\b|in\b|at\b|on\b|whose\b|who\b|where\b|the\b|and\b)[a-z][\w-]*){0,2}"
_DECLARED = re.compile(
    rf"(?i)\bcalled ({_NEW_NAME})|(?:[:;.}}]) (?:an? )?({_NEW_NAME}) (?:means|is an? (?:possession|manoeuvre))\b"
)
# After one of these, a word that is not known is taken for a name, so that the checker can say what is wrong with it.
_BEFORE_A_NAME = re.compile(r"(?:become|becomes|become not|becomes not|my|their|'s)")
_LONGEST_NAME = 9


class Draft(NamedTuple):
    """Some text, and for each of its characters where that came from in what was written."""

    text: str
    origins: tuple[int, ...]

    def replaced(self, start: int, end: int, new: str) -> "Draft":
        """What is put in is said to come from the first and the last of what it replaces."""
        first, last = (self.origins[min(at, len(self.origins) - 1)] for at in (start, max(start, end - 1)))
        origins = (*[first] * (len(new) - 1), last) if new else ()
        return Draft(self.text[:start] + new + self.text[end:], self.origins[:start] + origins + self.origins[end:])

    def rewritten(self, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> "Draft":
        found = list(pattern.finditer(self.text))
        if not found:
            return self
        draft, inside = self, [range(each.start() + 1, each.end() - 1) for each in re.finditer(_PROTECTED, self.text)]
        for each in reversed(found):
            if not any(each.start() in span or each.end() in span for span in inside) and new(each) != each[0]:
                draft = draft.replaced(*each.span(), new(each))
        return draft

    def source_of(self, span: Span) -> Span:
        origins = self.origins[span.start : span.end] or self.origins[-1:]
        return Span(min(origins), max(origins) + 1)


@lru_cache(maxsize=8)
def _wordings(river: str, goal: str) -> list[tuple[re.Pattern[str], str]]:
    """RIVER and GOAL in the file stand for the Map's own."""
    river = re.sub(r"(?i)^(?:the )?(?:river )?", "", river) or "river"
    found = []
    for line in bundled("nomic_grammars", "rule.wordings").splitlines():
        if line and not line.startswith("#"):
            pattern, _, new = line.partition(" =>")
            pattern = re.sub("|".join(_SHORTHANDS), lambda word: _SHORTHANDS[word[0]], pattern)
            pattern = pattern.replace("RIVER", f"(?i:{re.escape(river)})")
            new = new.replace("GOAL", goal.replace("\\", "\\\\"))
            found.append((re.compile(rf"(?:(?<![\w-])|(?!\w))(?:{pattern})(?:(?![\w-])|(?<!\w))"), new.strip()))
    return found


def spellings(text: str, names: Names) -> dict[str, str]:
    """Each name that a rule could use, by its key. Of two with one key, the game's own word comes first."""
    board = names.table.board
    found = {name_key(f"{each} Line"): f"{each} Line" for each in (line.name for line in board.lines.values())}
    for phrase in names.phrases:
        words = re.match(r"[\w ]*", phrase.pattern)
        first = re.sub(r" (?:to|on|from|at|with)$", "", words[0].strip()) if words else ""
        if not phrase.of and (" " in first or first.endswith("ing")):
            found[name_key(first)] = f"[{first}]"
    found |= {unaccented_key(station): f'"{station}"' for station in board.stations}
    found |= {name_key(station.partition(" (")[0]): f'"{station.partition(" (")[0]}"' for station in board.stations}
    found |= {name_key(station): f'"{station}"' for station in board.stations}
    found |= {name_key(name): f'Player "{name}"' for name in names.table.players if name != "Drone"}
    declared = [name.title() for each in _DECLARED.findall(re.sub(_PROTECTED, "_", text)) for name in each if name]
    slots = [name.title() for name in re.findall(r"(?i)<\w+\s+called\s+([\w ]+?)\s*>", text)]
    kinds = [word for words in WORDS.values() for word in words] + banks_of(board)
    teams = [f"{team} Team" for team in everything(names.table, TEAM)]
    plurals = [f"{word}s" for word in (*COUNTABLE, *TOKEN_NAMES.values(), *DAY_NAMES, "Interchange")]
    own = [*plurals, *_OWN_WORDS, *kinds, *COUNTABLE, *SLOTS, *DAY_NAMES, *teams, *declared, *slots]
    for name in (*names.possessions, *own, *names.memories, *names.definitions):
        found[name_key(name)] = name if _is_plain(name) else f'"{name}"'
    del found["any"]
    return found


def _is_plain(name: str) -> bool:
    return bool(re.fullmatch(r"(?!I\b)[A-Z][\w-]*(?: (?!I\b)[A-Z0-9][\w-]*)*", name))


def _longest_name(tokens: list[re.Match[str]], at: int, known: dict[str, str]) -> tuple[str, int]:
    """The name that starts at a token, and how many tokens it takes."""
    text = tokens[at].string
    for size in range(min(_LONGEST_NAME, len(tokens) - at), 0, -1):
        first, last = tokens[at], tokens[at + size - 1]
        typed = text[first.start() : last.end()]
        if not first[0][0].isalnum() or not (last[0][-1].isalnum() or typed.count("(") == typed.count(")") > 0):
            continue
        name = known.get(name_key(typed))
        if not name or re.search(r'[;:"\[{]', typed) or ("," in typed and "," not in name):
            continue
        # The ending of `Player's` or `Bank's` is no plural, and words do not run together into a name of one word.
        if (last[0] == "'s" and "'s" not in name) or (size > 1 and name.isalpha()):
            continue
        if name.startswith('Player "') and (len(typed) < 3 or typed.lower() in _grammar_words()):
            following = tokens[at + 1][0] if at + 1 < len(tokens) else ""
            if typed != name[8:-1] or typed == "I" or name_key(following) in known:
                continue
        return name, size
    return "", 0


@cache
def _grammar_words() -> frozenset[str]:
    texts = (re.sub(r"(?m)^(#|//).*", "", bundled("nomic_grammars", file)) for file in ("rule.lark", "rule.wordings"))
    return frozenset(re.findall(r"(?<![A-Za-z\\])[a-z]{2,}", " ".join(texts)))


def _spelt(text: str, start: int, known: dict[str, str]) -> Iterator[tuple[str, int, int]]:
    """Each word or name as the grammar spells it, with where it starts and ends."""
    tokens, at, last = list(_TOKEN.finditer(text, start)), 0, ""
    while at < len(tokens):
        token = tokens[at]
        name, size = _longest_name(tokens, at, known)
        if name.startswith("Player ") and last == "Player":
            name = name.removeprefix("Player ")
        elif not size and re.match(_PROTECTED, token[0]):
            name = token[0]
        elif not size:
            word = token[0].lower()
            is_new_name = word not in _grammar_words() and (token[0][0].isupper() and last not in ":;.")
            if is_new_name or re.fullmatch(r"[A-Z]{0,2}[0-9].*", token[0]) or last in ("Zone", "Quadrant"):
                name = token[0] if len(word) > 1 or word in "ai" else token[0].upper()
            elif _BEFORE_A_NAME.fullmatch(last) and word.isalpha() and word not in _grammar_words():
                name = word.title()
            else:
                name = _FIGURES.get(word, word)
            name = re.sub(r"^i\b(?!-)", "I", name)
        yield name, token.start(), tokens[at + max(size, 1) - 1].end()
        at, last = at + max(size, 1), name


def _listed(found: re.Match[str]) -> str:
    items = re.findall(r'"[^"]*"|Zone \w|[0-9]+', found[0])
    return f"({', '.join(items)})"


def _lists() -> re.Pattern[str]:
    """Several Stations, Zones or numbers in a row, unless the last of them starts a clause of its own."""
    items = (r'(?<!Player )"[^"]*"', r"Zone \w\b", r"(?<=is )[0-9]+|(?<=, )[0-9]+|(?<=or )[0-9]+")
    runs = [rf"(?:{item})(?:, (?:{item}))*,? (?:or|and) (?:{item})(?: or (?:{item}))*" for item in items]
    return re.compile(rf"(?<!\()(?:{'|'.join(runs)})(?![0-9]|'s| (?:is|has|was|become|gain|lose|give|(?!I\b)[A-Z]))")


def tidied(text: str, start: int, names: Names) -> Draft:
    """`start` is where the rule's sentences begin, after its number and its title."""
    draft = Draft(text[:start], tuple(range(start)))
    for word, first, last in _spelt(text, start, spellings(text, names)):
        gap = "" if word in ("'s", "'", ",", ";", ".", ")", "!") or draft.text.endswith("(") else " "
        origins = (*[first] * (len(gap + word) - 1), last - 1)
        draft = Draft(draft.text + gap + word, draft.origins + origins)
    for pattern, new in _wordings(names.table.board.river, names.table.board.goal):
        draft = draft.rewritten(pattern, lambda found, new=new: found.expand(new))  # type: ignore[misc]
    draft = draft.rewritten(re.compile(r"(?<=[a-z] )Zones? (\w) (or|and) (\w)\b"), _both_zones)
    draft = draft.rewritten(_lists(), _listed)
    # Quotes stay only where a name needs them, or would run into the next.
    needless = re.compile(
        r'(?<=[a-z,(] |.[(])(?<!Player )(?<!say )(?<!has )(?<!Initial is )(?<!Station )"([^"]*)"(?! ?(?!I\b)[A-Z0-9"])'
    )
    return draft.rewritten(needless, lambda found: found[1] if _is_plain(found[1]) else found[0])


def _both_zones(found: re.Match[str]) -> str:
    return f"Zone {found[1]} {found[2]} Zone {found[3]}" if found[3].isdigit() else found[0]
