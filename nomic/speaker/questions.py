"""The questions that may be asked of the referee in words, by mail or at the terminal. Asking changes nothing."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nomic.game.game import Game
from nomic.game.highlights import allowed_by, why_no_actions
from nomic.game.rule_search import narrowed
from nomic.game.rulebook import rulebook
from nomic.game.way_or_plan import way_or_plan
from nomic.model.listing import ListedAction
from nomic.model.names import counted
from nomic.model.section import Section
from nomic.model.verdict import Option, unreadable
from nomic.views import rules
from nomic.views.options import action_lines, option_lines
from nomic.views.text import Styled

_MOST_RULES = 20


class Answer(NamedTuple):
    lines: Sequence[Styled] = ()
    sections: Sequence[Section] = ()


def ask(game: Game, question: str, about: str = "") -> Answer:
    """`question` is `moves`, `to`, `actions` or `rule`. Raises `Refusal` if what it is `about` cannot stand."""
    if question == "to":
        return Answer(moves_told(game, moves_asked(game, about, None)))
    if question == "moves" and about:
        return Answer(moves_told(game, moves_asked(game, None, about)))
    if question == "moves":
        return Answer(moves_told(game, moves_asked(game, None, None), game.winning_play()))
    if question == "actions":
        closed = about.lower() in ("all", "--all")
        return Answer(actions_told(game, game.actions("" if closed else about, closed=closed)))
    book = rulebook(game)
    if about:
        return Answer(sections=[rules.one_rule(rule) for rule in narrowed(book, about)["rules"][:_MOST_RULES]])
    return Answer(sections=[rules.rule_list(book["rules"]), *rules.action_table(book["actions"])])


def moves_asked(game: Game, destination: str | None, after: str | None) -> list[Option]:
    if after and game.action_ids() and not re.search(r"[\[:]", after):
        raise unreadable("Actions go in brackets.", f'Write "[{after.strip()}]".')
    if destination is not None:
        return [way_or_plan(game, destination, after or "")]
    return game.every_move() if after is None else game.legal_moves(after)


def moves_told(game: Game, options: Sequence[Option], win: Option | None = None) -> list[Styled]:
    lines = list(option_lines(options, allowed_by(game, options), win))
    if len(lines) > 1:
        lines.append([(f"{counted(len(lines), 'Play')}.", "quiet")])
    elif game.is_over and not lines:
        lines.append([("The game is over.", "quiet")])
    elif not lines:
        lines.append([("Nobody may play just now: `nomic state` says who may, and when.", "quiet")])
    return lines


def actions_told(game: Game, actions: Sequence[ListedAction]) -> list[Styled]:
    return list(action_lines(actions)) if actions else [[(why_no_actions(game), "quiet")]]
