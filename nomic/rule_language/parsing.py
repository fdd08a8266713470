"""Parse a rule by `rule.lark`. This is syntax alone: no name is looked up."""

import re
from contextlib import suppress
from functools import cache, cached_property, lru_cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from nomic.model import limits
from nomic.model.names import did_you_mean, fold_space, listed, plain_marks, quoted
from nomic.model.verdict import Outcome, Problem, Refusal, Span, unreadable
from nomic.notation.grammars import parser_for

Syntax = Tree[Token]

_SHAPE = 'A rule reads like this: "Buffers": [Buffers] is a Post-Move Action, costing 1 Blue; then I gain 1 Green'
_QUOTES = str.maketrans(dict.fromkeys("\u201c\u201d\u201e", '"'))
# A sentence may start with a capital. What is quoted, bracketed or braced is matched only to be passed over.
_OPENER = re.compile(
    r"""(?:(?:[;.:]|\{[^{}]*+\})\s*+)++(Then|It|If|For|Each|The|No|Rule|When|Before|After|Otherwise|Every|An?(?=\s))\b
        | \{[^{}]*+\} | "[^"]*+" | \[[^\[\]]*+\]""",
    re.VERBOSE,
)
_EXPECTED = {
    "$END": (),
    "PROSE": (),
    "NAME": ("a name with a capital",),
    "QUOTED": ("words in quotes",),
    "PHRASE": ("an Action in brackets",),
    "RULE_NUMBER": ("a rule's number",),
    "INT": ("a number",),
    "TOKENS": ("Tokens such as 2 Red",),
}
_SPELT = {
    "VERB": ("is", "to be", "has", "lacks"),
    "QUANTITY": ("some", "every", "no"),
    "PLAYED": ("played",),
    "HOLDS": ("holds",),
    "RELATION": ("in", "at", "on", "next to", "more than", "less than", "at least", "at most"),
    "TIMES": ("times", "divided by"),
    "SWITCH": ("begins", "ends"),
    "ALSO": ("and", "or"),
    "WHO": ("who",),
    "EXTREME": ("the most", "the fewest"),
    "A_TURN": ("a Turn",),
    "A_MOVE": ("a Move", "a Pass"),
    "MAY_NOT": ("may not",),
    "ONCE": ("once a game",),
    "ARRIVES": ("arrives",),
    "MOVES": ("moves",),
    "THROUGH": ("passes through",),
    "PASSES": ("passes",),
    "CROSSES": ("crosses the river",),
    "LEAVES": ("leaves",),
    "PLAYS": ("plays",),
    "TURNS": ("ends their Turn",),
    "SHUNTED": ("is shunted",),
    "GAINS": ("gains",),
    "SPENDS": ("spends",),
    "MISSES": ("misses a Turn",),
    "ROLLS": ("roll a die",),
    "_AGAIN": ("takes another Turn",),
    "_SWAPS": ("swaps places with",),
    "_STEALS": ("steals",),
    "_OTHERWISE": ("otherwise",),
}
# Words that English would use, with what the language has for each.
_INSTEAD = {
    "greater above over exceeds later fewer below under earlier": 'Compare with "is more than" or "is less than".',
    "before after": 'Compare with "is more than" or "is less than". A moment such as "after a Move," opens a sentence.',
    "between": "Write: the Time is at least 900 and the Time is at most 1000.",
    "else otherwise": "Write: if CONDITION, STEPS, otherwise STEPS.",
    "must may only": "To forbid something, write a sentence of its own: nobody may Move unless their LV is at most 3.",
    "random randomly": "Chance comes only from dice: roll a die; if the Roll is 6, I gain 1 Gold.",
    "be have": "A ban is on something that a Player does: nobody may Move if their LV is more than 6.",
    "double": 'Name the Tokens: "[Blocking] costs 1 Blue more", or "I gain 1 Gold".',
    "last previous twice": "Remember it: each Player remembers a flag called Idle; after a Pass, I become Idle.",
    "starts start maximum minimum limit": "To change a figure of the game, amend it. `nomic rules` lists them.",
    "both two": "Write it for one Player: when I arrive at a Station, each Player at my Station loses 1 Red.",
    "'s": "Ask about several with whose: there is no other Player whose Gold is at least my Gold.",
    "-": "Write minus: 0 minus 1.",
}


class Unparsed(Refusal):
    """The grammar cannot take a rule beyond `at_offset`. Saying why takes a second parse, so it waits to be asked."""

    def __init__(self, text: str, error: UnexpectedInput) -> None:
        self.outcome, self._text = Outcome.UNREADABLE, text
        self._ran_out = isinstance(error, UnexpectedToken) and error.token.type == "$END"
        at = len(text) if self._ran_out else error.pos_in_stream or 0
        # The parser may have taken the start of an unknown word for a short word of its own.
        while 0 < at < len(text) and text[at].isalpha() and text[at - 1].isalpha():
            at -= 1
        self.at_offset = at

    @cached_property
    def problems(self) -> tuple[Problem, ...]:  # type: ignore[override]
        return _explained(self._text, self.at_offset, self._ran_out).problems


def plain(text: str) -> str:
    """Straight quotes, dashes and spaces. One character gives one, so positions hold."""
    return plain_marks(text).translate(_QUOTES)


def span_of(part: Syntax | Token) -> Span:
    if isinstance(part, Token):
        return Span(part.start_pos or 0, part.end_pos or 0)
    return Span(0, 0) if part.meta.empty else Span(part.meta.start_pos, part.meta.end_pos)


def mistake(part: Syntax | Token, message: str, hint: str = "", kind: str = "") -> Refusal:
    return unreadable(message, hint, span_of(part), kind)


@cache
def _parser() -> Lark:
    return parser_for("rule.lark", start="rule", propagate_positions=True)


def _lowered(found: re.Match[str]) -> str:
    return found[0].removesuffix(found[1]) + found[1].lower() if found[1] else found[0]


def check_text(text: str) -> None:
    if len(text) > 4 * limits.RULE_LENGTH or len(fold_space(text)) > limits.RULE_LENGTH:
        raise unreadable(f"A rule may be {limits.RULE_LENGTH:,} characters long.", "Make two rules of it.")
    if not fold_space(text).isprintable():
        raise unreadable("A rule may not hold a control character.")


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Syntax:
    """`text` has been made `plain`."""
    text = _OPENER.sub(_lowered, text)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise Unparsed(text, error) from None
    _check_nesting(tree)
    return tree


def _check_nesting(tree: Syntax) -> None:
    layer = [tree]
    for _ in range(limits.RULE_NESTING):
        layer = [child for part in layer for child in part.children if isinstance(child, Tree)]
    if layer:
        message = f"The parts of a rule may be nested {limits.RULE_NESTING} deep, and this is deeper."
        raise mistake(layer[0], message, "Make several sentences of it.")


def _spellings(terminal: str) -> tuple[str, ...]:
    if terminal in _EXPECTED:
        return ()
    pattern = _parser().get_terminal(terminal).pattern
    return _SPELT.get(terminal) or (
        (pattern.value,) if pattern.type == "str" else tuple(re.findall(r"\w+", pattern.value))
    )


def _expected_after(text: str) -> set[str]:
    parser = _parser().parse_interactive(text)
    with suppress(UnexpectedInput):
        parser.exhaust_lexer()
    return set(parser.accepts())  # type: ignore[no-untyped-call]


def _explained(text: str, at: int, ran_out: bool) -> Refusal:
    if not re.match(r'\s*[A-Z]{0,2}[0-9][\w./-]*\s*"[^"]*"', text):
        return unreadable("A rule starts with its title in quotes, and a colon.", _SHAPE, Span(0, len(text[:20])))
    terminals = _expected_after(text[:at])
    words = sorted({word for terminal in terminals for word in _spellings(terminal)} - {"'", "e", "er", "eir"})
    kinds = [kind for terminal, kinds in _EXPECTED.items() if terminal in terminals for kind in kinds]
    hint = f"Here may come {listed([*kinds, *map(quoted, words)], 'or', 24)}."
    if ran_out:
        end = len(text.rstrip())
        return unreadable("This rule stops short.", hint, Span(end - 1, end))
    word = next(re.finditer(r"[\w']+|.", text[at:], re.DOTALL))[0]
    span = Span(at, at + len(word))
    if word in '"[{':
        return unreadable(f"This {word} is never closed, or does not belong here.", hint, span)
    known = {each for terminal in _parser().terminals for each in _spellings(terminal.name)}
    close = did_you_mean(word, words) if word.islower() and word not in known else ""
    instead = next((advice for others, advice in _INSTEAD.items() if word in others.split()), "")
    if word.islower():
        hint += " Words that are only for people to read go in { braces }."
    if word in ("lose", "loses", "becomes") and "VERB" in terminals:
        instead = 'A condition is still being read. End it with a comma, or with "; then".'
    return unreadable(
        f"The rule language cannot take {quoted(word)} here.", instead or close or hint, span, "unknown-word"
    )
