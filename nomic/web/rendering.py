"""The table's templates, which may use those of the replay page."""

from functools import cache
from pathlib import Path
from secrets import token_hex
from typing import Any

from flask import current_app, url_for
from jinja2 import Environment, FileSystemLoader

from nomic import Game, Verdict, views
from nomic.records.map_files import maps_in
from nomic.rule_language.examples import examples
from nomic.views.explain import cited_by
from nomic.views.templates import templates

# Where the templates, scripts and style sheets are.
FOLDERS = Path(__file__).parent, Path(views.__file__).parent


def _maps_on_offer() -> dict[str, str]:
    return maps_in(current_app.extensions["server"].records.folder)


@cache
def _templates() -> Environment:
    environment = templates().overlay(loader=FileSystemLoader(FOLDERS), auto_reload=False)
    environment.globals = environment.globals | {
        "url_for": url_for,
        "token": lambda: token_hex(8),
        "maps_on_offer": _maps_on_offer,
        "rule_examples": examples,
    }
    return environment


def render(name: str, /, **values: Any) -> str:
    return _templates().get_template(name).render(**values)


def remark(verdict: Verdict) -> str:
    """A free Note as markup: its words, without the notation round them."""
    return str(_card_macros().notes(verdict))


def _card_macros() -> Any:
    return _templates().get_template("card.html.jinja").module


def card(verdict: Verdict, game: Game | None = None) -> str:
    """A Verdict as markup. Each rule of the game that it cites is a button."""
    clauses = game.so_far.referee.rules_in(game.state).clauses if game else {}
    return str(_card_macros().ruling(verdict, [number for number in cited_by(verdict) if number in clauses]))
