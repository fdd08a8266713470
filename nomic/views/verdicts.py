"""A Verdict as lines to read: how the Play was understood and what it changed, or which rule is in the way and why."""

from collections.abc import Iterator

from attrs import evolve

from nomic.model.names import listed
from nomic.model.rules import AMENDED
from nomic.model.verdict import Outcome, Problem, Step, Verdict
from nomic.views.text import Styled, shown, width, wrapped

_COLUMNS = 100
_CONTEXT = 70


def _paragraph(text: str, style: str = "", hanging: int = 2, indent: str = "  ") -> Iterator[Styled]:
    return ([(line, style)] for line in wrapped(indent + shown(text), _COLUMNS, hanging))


def step_lines(step: Step, source: str = "") -> Iterator[Styled]:
    """A step, with each of its side lines indented below it."""
    verdict = step.verdict
    if step.kind == "note":
        yield from _notes(verdict, indent="")
    elif step.kind == "struck":
        yield [(f"Turn {verdict.number}  ", "quiet"), ("struck", "hint"), (f"  {shown(verdict.reading)}", "quiet")]
        yield from _consequences(evolve(verdict, events=()))
    elif step.kind == "directive" and verdict:
        yield [(verdict.reading, "strong")]
        yield from _consequences(verdict)
    else:
        yield from verdict_lines(verdict, source)
    for side_line in step.variations:
        yield [(f"  Instead of Turn {verdict.number}:", "hint")]
        yield from ([("  | ", "quiet"), *line] for each in side_line for line in step_lines(each, source))


def verdict_lines(verdict: Verdict, source: str = "", numbered: bool = True) -> Iterator[Styled]:
    """`source` names the file that the lines of any Problem are in."""
    label = [(f"Turn {verdict.number}  ", "quiet")] if numbered and verdict.number else []
    if verdict.problems:
        yield from _refusal(verdict, label, source)
        return
    outcome = verdict.outcome + (" (allowed)" if verdict.allowed else "")
    yield [
        *label,
        (outcome, verdict.outcome),
        (f"  {verdict.reading} {verdict.mark}" if verdict.mark else f"  {verdict.reading}", "strong"),
    ]
    if verdict.outcome is Outcome.LEGAL:
        way = f"Route: {' > '.join(verdict.route)}." if len(verdict.route) > 1 else ""
        if way or verdict.minutes:
            yield from _paragraph(f"{way} Takes {verdict.minutes} minutes.".strip() if verdict.minutes else way)
    yield from _consequences(verdict)


def _consequences(verdict: Verdict) -> Iterator[Styled]:
    for event in verdict.events:
        yield [(f"  - {event.text}", ""), (f" ({event.rule})" if event.rule else "", "quiet")]
    for remark in verdict.remarks:
        yield from _paragraph(remark, "hint")
    if verdict.assumed_variants:
        yield from _paragraph(f"Read under the Variant {listed(verdict.assumed_variants)}.", "hint")
    if verdict.notes:
        yield from _notes(verdict)


def _notes(verdict: Verdict, indent: str = "  ") -> Iterator[Styled]:
    for first, *others in verdict.paragraphs:
        yield from _paragraph(f"Note: {first}", "note", 6, indent)
        for paragraph in others:
            yield [("", "")]
            yield from _paragraph(paragraph, "note", 0, indent + " " * 6)


def is_players_own(provenance: str | None, evidence: str) -> bool:
    """Whether a rule was enacted or amended in its game or Lounge, and so is no ruling of ours."""
    return provenance == "house" and (evidence == AMENDED or evidence.startswith("enacted in "))


def _citation(problem: Problem) -> str:
    if is_players_own(problem.provenance, problem.evidence):
        return f"rule {problem.rule}, {problem.title} (the Players' own, {problem.evidence})"
    evidence = f": {problem.evidence}" if problem.evidence else ""
    ours = " ruling, not the original's" if problem.provenance == "house" else ""
    return f"rule {problem.rule}, {problem.title} ({problem.provenance}{ours or evidence})"


def _refusal(verdict: Verdict, label: Styled, source: str) -> Iterator[Styled]:
    last: Problem | None = None
    for problem in verdict.problems:
        cited = f"  {_citation(problem)}" if problem.rule else ""
        yield (
            [("  See also", "quiet"), (cited[1:], "")]
            if last
            else [*label, (verdict.outcome, verdict.outcome), (cited, "strong")]
        )
        if problem.line and (not last or (last.line, last.column) != (problem.line, problem.column)):
            if source:
                yield [(f"  {source}, line {problem.line}:", "quiet")]
            yield from _pointed(problem)
        yield from _paragraph(problem.message, hanging=0)
        if problem.hint:
            yield from _paragraph(problem.hint, "hint", 0)
        last = problem
    if verdict.remedy:
        yield [("  This would be legal:", "hint")]
        yield from ([(f"    {shown(line)}", "strong")] for line in verdict.remedy.splitlines())
    if verdict.buzzable is not None:
        text = "It could still be Buzzed (1.16.2)." if verdict.buzzable else "It is too late to Buzz it (1.16.2)."
        yield from _paragraph(text, "quiet")


def _pointed(problem: Problem) -> Iterator[Styled]:
    """The offending line, cut down if it is long, over a row of carets."""
    start = (problem.column or 1) - 1
    end = start + min(problem.width, _CONTEXT)
    line = problem.source
    before = line[:start] if start <= _CONTEXT else "..." + line[start - _CONTEXT // 2 : start]
    after = line[end:] if len(line) - end <= _CONTEXT else line[end : end + _CONTEXT // 2] + "..."
    before, culprit, after = (shown(part.replace("\t", " ")) for part in (before, line[start:end], after))
    yield [(f"    {before}{culprit}{after}", "")]
    yield [(" " * (4 + width(before)), ""), ("^" * max(1, width(culprit)), "caret")]
