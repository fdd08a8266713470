"""Parse a rule by `rule.lark`. This is syntax alone: no name is looked up."""

import re
from contextlib import suppress
from functools import cache, lru_cache

from lark import Lark, Token, Tree, UnexpectedInput, UnexpectedToken

from nomic.model import limits
from nomic.model.bundled import bundled
from nomic.model.names import did_you_mean, fold_space, listed, plain_marks, quoted
from nomic.model.verdict import Refusal, Span, unreadable

Syntax = Tree[Token]

_SHAPE = (
    'A rule reads like this: 1.7.60 "Buffers": [Buffers] is a Post-Move Action, costing 1 Blue; then I gain 1 Green'
)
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
}
# Words that English would use, with what the language has for each.
_INSTEAD = {
    "greater above over exceeds later fewer below under earlier": 'Compare with "is more than" or "is less than".',
    "before after": 'Compare with "is more than" or "is less than". A moment such as "after a Move," opens a sentence.',
    "between": "Write: the Time is at least 900 and the Time is at most 1000.",
    "each every all for everyone": 'Write "each Player remembers", or: for each Player, the Player gains 1 Blue.',
    "any": 'Write "a Station", or in a condition "some Station".',
    "unless": 'Write "if not".',
    "else otherwise": "Write: if CONDITION, STEPS, otherwise STEPS.",
    "then": 'A comma follows the condition of an "if", and a ; comes before "then".',
    "be cannot can only": "To forbid something, say what it needs: before a Move, it needs my LV to be at most 3.",
    "miss misses skip skips": "Remember a flag, and make er Pass: before a Move, it needs me not to be Stunned.",
    "'s": "Ask about several with whose: there is no other Player whose Gold is at least my Gold.",
    "-": "Write minus: 0 minus 1.",
}


def plain(text: str) -> str:
    """Straight quotes, dashes and spaces. One character gives one, so positions hold."""
    return plain_marks(text).translate(_QUOTES)


def span_of(part: Syntax | Token) -> Span:
    if isinstance(part, Token):
        return Span(part.start_pos or 0, part.end_pos or 0)
    return Span(0, 0) if part.meta.empty else Span(part.meta.start_pos, part.meta.end_pos)


def mistake(part: Syntax | Token, message: str, hint: str = "") -> Refusal:
    return unreadable(message, hint, span_of(part))


@cache
def _parser() -> Lark:
    grammar = bundled("nomic_grammars", "rule.lark")
    return Lark(grammar, start="rule", parser="lalr", propagate_positions=True)


def _lowered(found: re.Match[str]) -> str:
    return found[0].removesuffix(found[1]) + found[1].lower() if found[1] else found[0]


@lru_cache(maxsize=256)
def parse_rule(text: str) -> Syntax:
    """`text` has been made `plain`."""
    if len(text) > 4 * limits.RULE_LENGTH or len(fold_space(text)) > limits.RULE_LENGTH:
        raise unreadable(f"A rule may be {limits.RULE_LENGTH:,} characters long.", "Make two rules of it.")
    if not fold_space(text).isprintable():
        raise unreadable("A rule may not hold a control character.")
    text = _OPENER.sub(_lowered, text)
    try:
        tree = _parser().parse(text)
    except UnexpectedInput as error:
        raise _explained(text, error) from None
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


def _explained(text: str, error: UnexpectedInput) -> Refusal:
    if not re.match(r'\s*[A-Z]{0,2}[0-9][\w./-]*\s*"[^"]*"', text):
        return unreadable("A rule starts with its number, and its title in quotes.", _SHAPE, Span(0, len(text[:20])))
    ran_out = isinstance(error, UnexpectedToken) and error.token.type == "$END"
    at = len(text) if ran_out else error.pos_in_stream or 0
    # The parser may have taken the start of an unknown word for a short word of its own.
    while 0 < at < len(text) and text[at].isalpha() and text[at - 1].isalpha():
        at -= 1
    terminals = _expected_after(text[:at])
    words = sorted({word for terminal in terminals for word in _spellings(terminal)} - {"'"})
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
        hint += ' A name with small words in it goes in "quotes", and prose in { braces }.'
    if word in ("gain", "gains", "lose", "loses", "becomes") and "VERB" in terminals:
        instead = 'A condition is still being read. End it with a comma, or with "; then".'
    return unreadable(f"The rule language cannot take {quoted(word)} here.", instead or close or hint, span)
