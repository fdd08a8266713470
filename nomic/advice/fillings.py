"""The ways to fill in an Action: the few worth trying in a search, or every one that its domains allow."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product
from math import prod
from typing import Any

from nomic.engine import hookspecs
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.phrase import Gap, Phrase
from nomic.model.play import Action
from nomic.model.tokens import TOKEN_NAMES

# The most that are made by combining domains, for an Action and for a choice. Past these a plugin lists its own.
_MOST_FILLINGS = 1000
_MOST_CHOICES = 100
_MOST_NUMBERS = 21


def _numbers(turn: Turn, id: str) -> range:
    row = turn.rules.actions[id]
    return range(row.least, row.most + 1)[:_MOST_NUMBERS]


def _domain(turn: Turn, id: str, gap: Gap) -> Sequence[Any]:
    if gap.slot == "number":
        return _numbers(turn, id)
    if (code := turn.action_code.get(id)) and code.passes == gap.name and turn.passed:
        return list(dict.fromkeys(turn.passed))
    domain = turn.vocabulary.slots[gap.slot].domain
    return list(domain(turn)) if domain else ()


def _filled(phrase: Phrase, values: Iterable[Iterable[Any]]) -> Iterator[Action]:
    names = [gap.name for gap in phrase.gaps]
    return (Action(phrase.id, FrozenMap(zip(names, each, strict=True))) for each in product(*values))


def from_domains(turn: Turn, id: str) -> Iterator[Action]:
    """The Action in each wording that has slots of its own, with each value of their domains."""
    for phrase in {frozenset(each.gaps): each for each in turn.vocabulary.wordings[id]}.values():
        yield from islice(_filled(phrase, [_domain(turn, id, gap) for gap in phrase.gaps]), _MOST_FILLINGS)


def worth_trying(turn: Turn, id: str) -> list[Action]:
    """What the Action's own `options` suggest, or else the values of its slots that lie to hand."""
    code, phrase = turn.action_code.get(id), turn.vocabulary.wordings[id][0]
    if code and code.options:
        return [o if isinstance(o, Action) else Action(id, FrozenMap(o)) for o in code.options(turn)]
    if not phrase.gaps:
        return [Action(id)]
    near: dict[str, Iterable[Any]] = {
        "player": turn.players,
        "piece": turn.pieces,
        "token": TOKEN_NAMES,
        "possession": dict.fromkeys(turn.player.possessions),
        "line": turn.board.lines_at(turn.place.station) if turn.place else (),
        "station": dict.fromkeys(turn.passed) or ([turn.place.station] if turn.place else ()),
    }
    values = [near[gap.slot] if gap.slot in near else _domain(turn, id, gap) for gap in phrase.gaps]
    return list(islice(_filled(phrase, values), _MOST_FILLINGS))


def every_filling(turn: Turn, id: str) -> list[Action]:
    """Those worth trying, those that plugins add, and for an Action with no `options` all that its domains give."""
    found = [*worth_trying(turn, id), *turn.hooks.gather(hookspecs.fillings, turn, id)]
    code = turn.action_code.get(id)
    if not (code and code.options):
        found += from_domains(turn, id)
    return found


def every_choice(turn: Turn, id: str) -> Iterator[tuple[Phrase, Action]]:
    """Each choice that the Action might carry: those that plugins list for it, or else what its domains give."""
    for phrase in {choice.id: choice for choice in turn.vocabulary.choices_of(id)}.values():
        choices = turn.hooks.gather(hookspecs.fillings, turn, phrase.id)
        if not choices:
            domains = [_domain(turn, id, gap) for gap in phrase.gaps]
            choices = list(_filled(phrase, domains)) if prod(map(len, domains)) <= _MOST_CHOICES else []
        yield from ((phrase, choice) for choice in choices)
