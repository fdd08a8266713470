"""The table's templates, scripts and style sheets, which may use those of the replay page."""

import re
from contextlib import suppress
from functools import cache
from typing import Any

from jinja2 import Environment, FunctionLoader

from nomic import Game, Verdict
from nomic.model.bundled import bundled
from nomic.views.explain import cited_by
from nomic.views.templates import templates


def source(name: str) -> str | None:
    for package in ("nomic.web", "nomic.views") if re.fullmatch(r"[a-z_-]{1,40}\.(?:js|css|html\.jinja)", name) else ():
        with suppress(FileNotFoundError):
            return bundled(package, name)
    return None


@cache
def _templates() -> Environment:
    return templates().overlay(loader=FunctionLoader(source))


def render(name: str, /, **values: Any) -> str:
    return _templates().get_template(name).render(**values)


def card(verdict: Verdict, game: Game | None = None) -> str:
    """A Verdict as markup. Each rule of the game that it cites is a button."""
    clauses = game._so_far.referee.rules_in(game.state).clauses if game else {}
    return render(
        "verdict.html.jinja", verdict=verdict, rules=[number for number in cited_by(verdict) if number in clauses]
    )
