"""What each hook, and each other function of a plugin, may give. A wrong answer is caught where it is given."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from types import UnionType
from typing import Any

from nomic.engine.faults import Answer
from nomic.engine.terrain import MapChange, SpecialMove, Terrain
from nomic.model.advice import Advice
from nomic.model.play import Action, Author
from nomic.model.scene import Mark
from nomic.model.section import Section
from nomic.model.state import Piece
from nomic.model.tokens import Cost
from nomic.model.verdict import Option, Problem, Verdict


def _one(kind: type | UnionType) -> Answer:
    kinds: Any = getattr(kind, "__args__", (kind,))
    return Answer(" or ".join(each.__name__ for each in kinds), lambda value: isinstance(value, kind))


def _many(item: Answer) -> Answer:
    def fits(items: Any) -> bool:
        return isinstance(items, Iterable) and not isinstance(items, str) and all(map(item.fits, items))

    return Answer(f"a list of {item.wanted}", fits)


def all_answers(answer: Answer | None) -> Answer | None:
    """What a hook's wrapper gives: the list of everyone's answers."""
    return _many(answer or _one(object))


def _is_pair(value: Any, first: type, second: type) -> bool:
    return isinstance(value, tuple) and len(value) == 2 and isinstance(value[0], first) and isinstance(value[1], second)


_TEXT = _one(str)
_TEXTS = _many(_TEXT)
_MOMENT = Answer(
    "datetime with a time zone", lambda value: value is None or (isinstance(value, datetime) and bool(value.tzinfo))
)
_SECTIONS = _many(Answer("Section of text", lambda each: isinstance(each, Section) and _is_text(each)))


def _is_text(section: Section) -> bool:
    return all(isinstance(cell, str) for row in (section.columns, *section.rows, *section.spelt_out) for cell in row)


# A hook that is not here gives nothing, or only yes or no.
HOOK_ANSWERS = {
    "referee": Answer("Referee", lambda value: hasattr(value, "judge")),
    "map_change": _one(MapChange),
    "pieces_for": _many(_one(Piece)),
    "seating": _TEXTS,
    "make_up_players": _TEXTS,
    "read_name": _one(Author),
    "read_station": _TEXT,
    "write_station": _TEXT,
    "read_action": _one(Action),
    "bars_action": _TEXT,
    "discount": Answer("Discount", lambda value: _is_pair(value, str, Cost)),
    "special_moves": _many(_one(SpecialMove)),
    "terrain": _many(_one(Terrain)),
    "waypoints": _TEXTS,
    "explain_move": _many(_one(Problem)),
    "allies": _TEXTS,
    "team_of": _TEXT,
    "reprice": _one(Cost),
    "fillings": _many(_one(Action)),
    "openings": _many(_many(_one(Action))),
    "advise": _one(Advice),
    "deadline": _MOMENT,
    "badge": _one(str | int),
    "whereabouts": _one(str),
    "states_of_play": _TEXTS,
    "sections": _SECTIONS,
    "marks": _many(_one(Mark)),
    "annotate": _TEXTS,
    "preamble": _TEXTS,
    "position": _TEXTS,
    "rule_status": _TEXT,
}
PRICE = _one(Cost)
DOMAIN = _many(_one(object))
OPTIONS = _many(_one(Mapping | Action))
REFEREE_ANSWERS = {
    "check_form": _one(Verdict),
    "judge": Answer("a state and a Verdict", lambda value: _is_pair(value, object, Verdict)),
    "judge_directive": Answer("a state and a Verdict", lambda value: _is_pair(value, object, Verdict)),
    "moves": _many(_one(Option)),
    "sections": _SECTIONS,
    "position": _TEXTS,
    "describe": _one(Mapping),
    "deadline": _MOMENT,
}
