"""A refused rule comes back mended, where a few small changes make it one that would be taken."""

import re
from collections.abc import Callable, Iterator

from attrs import evolve

from nomic.model.names import fold_space
from nomic.plugin import Problem, Refusal

_MOST_TRIALS = 40
_MOST_CHANGES = 3
_LONGEST = 1500
# A word that may have been written for another.
_MEANT = {
    "before": ["after"],
    "is": ["becomes"],
    "am": ["become"],
    "are": ["become"],
    "has": ["gains"],
    "have": ["gain"],
    "a": ["each"],
    "an": ["each"],
    "another": ["each other"],
    "the": ["my"],
}


class Mended(Refusal):
    """The refusal of a rule, which would be taken if it were this `text`."""

    def __init__(self, refusal: Refusal, text: str) -> None:
        super().__init__(refusal.outcome, *refusal.problems)
        self.text = text


def mended(refusal: Refusal, text: str, check: Callable[[str], None]) -> Refusal:
    """The nearest rule is sought first. A change is followed up only if it leaves a different fault."""
    waiting, tried = [(text, refusal.problems[0], 0)], {text}
    while waiting and len(text) < _LONGEST:
        was, problem, changes = waiting.pop(0)
        for attempt in _changes(was, problem):
            if attempt in tried or len(tried) > _MOST_TRIALS:
                continue
            tried.add(attempt)
            try:
                check(attempt)
            except Refusal as failure:
                if failure.problems[0].message != problem.message and changes + 1 < _MOST_CHANGES:
                    waiting.append((attempt, failure.problems[0], changes + 1))
                continue
            return Mended(refusal, attempt)
    return Refusal(refusal.outcome, *(evolve(each) for each in refusal.problems))


def _changes(text: str, problem: Problem) -> Iterator[str]:
    if not problem.span:
        return
    start, end = problem.span
    typed, title = fold_space(text[start:end]), re.search(r'["\u201d]\s*:?', text[text.find('"') + 1 :])
    body = text.find('"') + 1 + title.end() if title else 0
    sentence = max(body, *(text.rfind(mark, 0, start) + 1 for mark in ";.}"))

    def put(new: str, first: int = start, last: int = end) -> str:
        return text[:first] + new + text[last:]

    declarations = list(_declarations(typed, text[sentence:start])) if problem.kind == "unknown-name" else []
    # A slip of the pen is likelier than a new name, unless the name is being set.
    is_set = re.search(r"(?i)becomes?(?: not)?\s+$", text[:start]) and not _is_a_slip(typed, problem)
    if is_set:
        yield from (put(f" {each};", body, body) for each in declarations)
    if problem.typed and (slip := re.search(re.escape(problem.typed.strip("[]")), text[start:end], re.IGNORECASE)):
        for meant in problem.candidates:
            yield put(meant.strip("[]"), start + slip.start(), start + slip.end())
    yield from (put(f" {each};", body, body) for each in declarations)
    if problem.kind == "unknown-action":
        yield put(f" {typed} is a Neutral Action;", body, body)
    if problem.kind == "no-moment":
        yield put(" when a Turn ends,", sentence, sentence)
    if problem.kind == "no-roll":
        yield put(" then roll a die;", sentence, sentence)
        yield put("roll a die then ", *[start - len(re.split(r",\s*", text[sentence:start])[-1])] * 2)
    yield put(f"all {typed}")
    yield put(f"my {typed}")
    if re.fullmatch(r"[0-9]+(?: [Tt]okens?)?", typed):
        yield put(f"{typed.split()[0]} Bronze")
    for word in reversed(list(re.finditer(r"\w+", text[:end]))):
        if word.start() >= start or (word[0].lower() == "before" and word.start() >= body):
            yield from (put(meant, *word.span()) for meant in _MEANT.get(word[0].lower(), ()))


def _is_a_slip(typed: str, problem: Problem) -> bool:
    from rapidfuzz.distance import DamerauLevenshtein

    return any(DamerauLevenshtein.distance(typed.lower(), meant.lower()) == 1 for meant in problem.candidates)


def _declarations(typed: str, before: str) -> Iterator[str]:
    """The sentences that could bring in a name, the likeliest first."""
    name = re.sub(r"(?i)^[0-9]+ | (?:station|player)s?$", "", typed).title()
    if re.search(r"(?i)\b(?:gains?|loses?|has|have|carr(?:y|ies)) an?\s+$", before):
        yield f"{name} is a Possession"
    if re.search(r"(?i)\b(?:become|becomes|is|am|are|be|not|an?|each)\s+$", before):
        yield from (f"each {holder} remembers a flag called {name}" for holder in ("Player", "Station", "Line"))
    for type in ("a Number", "a Station", "a Player", "Tokens", "a flag"):
        yield from (f"{holder} remembers {type} called {name}" for holder in ("each Player", "the game"))
