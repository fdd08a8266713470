"""`attrs.evolve` in half the time, for the two values that every replayed Play copies."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

from attrs import fields_dict

T = TypeVar("T")


@cache
def _layout(kind: type) -> tuple[Callable[[object], tuple[Any, ...]], dict[str, int]]:
    names = list(fields_dict(kind))
    return attrgetter(*names), {name: index for index, name in enumerate(names)}


def copied(value: T, /, **changes: Any) -> T:
    kind: type = type(value)
    fields_of, places = _layout(kind)
    fields = [*fields_of(value)]
    for name, change in changes.items():
        fields[places[name]] = change
    copy: T = kind(*fields)
    return copy
