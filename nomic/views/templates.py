"""The Jinja templates of this package, with the filters that their macros need."""

from functools import cache

from jinja2 import Environment, FunctionLoader, StrictUndefined

from nomic.model.bundled import bundled
from nomic.model.verdict import Verdict
from nomic.views.markup import visible
from nomic.views.verdicts import is_players_own


def source(name: str) -> str:
    """A template, script or style sheet."""
    return bundled("nomic.views", name)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=FunctionLoader(source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalized,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(around_culprit=_around_culprit, bare=_bare)
    environment.globals.update(is_players_own=is_players_own)
    return environment


def _finalized(value: object) -> object:
    return visible(value) if type(value) is str else value


def _around_culprit(verdict: Verdict) -> tuple[str, str, str]:
    """A refused entry, cut before and after the words at fault."""
    problem, whole = verdict.problems[0], _bare(verdict)
    start = (problem.column or 1) - 1
    before, culprit = problem.source[:start], problem.source[start : start + problem.width]
    at = whole.find(" ".join((before + culprit).split()))
    if at < 0 or not whole:
        return before, culprit, problem.source[start + problem.width :]
    end = at + len(" ".join((before + culprit).split()))
    start = end - len(" ".join(culprit.split()))
    return whole[:start], whole[start:end], whole[end:]


def _bare(verdict: Verdict) -> str:
    """An entry on one line. Its Notes are shown apart."""
    return verdict.reading or " ".join(verdict.text.split())
