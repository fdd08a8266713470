"""Find and load plugins. Only those that a game names are imported."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from nomic.engine.faults import BrokenPlugin, broken, place_in
from nomic.engine.rulesets import read_ruleset
from nomic.engine.variant import Plugin, Variant
from nomic.model.bundled import bundled
from nomic.model.names import did_you_mean, name_key, quoted
from nomic.model.verdict import unreadable
from nomic.notation.matching import read_phrases

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

# The Variants whose rules are lost, each with the ways to ask for it: by number, by name or by both.
_ONLY_TITLES = {
    "4.2 Czech Variant": "42|(42)?czech(42)?",
    "4.3 Hunt the Ostrich": "43|(43)?(hunt(ing)?)?ostrich(hunt)?(43)?",
}


@cache
def claimants(group: str) -> dict[str, list["EntryPoint"]]:
    """The entry points under each name. The one that is used comes first: ours, or else the last found."""
    from importlib import metadata

    found: dict[str, list[EntryPoint]] = {}
    for point in metadata.entry_points(group=group):
        found.setdefault(point.name, []).insert(0, point)
    return {
        name: sorted(points, key=lambda point: not point.value.startswith("nomic_variants."))
        for name, points in sorted(found.items())
    }


def entry_points(group: str) -> dict[str, "EntryPoint"]:
    return {name: points[0] for name, points in claimants(group).items()}


@cache
def _our_variants() -> dict[str, str]:
    """The module of each Variant that comes with the referee. A game of these need not wait for a search for others."""
    group = bundled("nomic_variants", "entry_points.txt").partition("[nomic.variants]")[2].partition("[")[0]
    return dict(re.findall(r"(\S+) = (\S+)", group))


def _plugin(module: ModuleType, trusted: bool) -> Plugin:
    variant: Variant = module.VARIANT
    return Plugin(read_ruleset(variant.ruleset), read_phrases(variant.phrases), (module, *variant.chapters), trusted)


@cache
def vanilla() -> Plugin:
    return _plugin(import_module("nomic.vanilla"), trusted=True)


@cache
def load(id: str) -> Plugin:
    if id in _our_variants():
        name = _our_variants()[id]
        load_module: Callable[[], ModuleType] = partial(import_module, name)
    elif point := entry_points("nomic.variants").get(id):
        name, load_module = point.module, point.load
    else:
        raise unreadable(f"The Variant {quoted(id)} is not installed.")
    try:
        plugin = _plugin(load_module(), trusted=False)
        if plugin.id != id:
            raise ValueError(f"its ruleset has the id {plugin.id!r}")
    except (Exception, SystemExit) as error:
        raise broken(id, error, place_in(error, [name])) from error
    return plugin


def working() -> Iterator[Plugin]:
    """Every installed Variant that loads."""
    for id in entry_points("nomic.variants"):
        try:
            yield load(id)
        except BrokenPlugin:
            continue


def _key(name: str) -> str:
    return name_key(name).removeprefix("the")


def variant_ids(names: Iterable[str]) -> tuple[str, ...]:
    """Like `named_ids`, with whatever those Variants need."""
    return with_needs(named_ids(names))


def with_needs(ids: Iterable[str]) -> tuple[str, ...]:
    found, waiting = set[str](), list(ids)
    while waiting:
        if (id := waiting.pop()) not in found:
            found.add(id)
            waiting += load(id).text.heading.needs
    return tuple(sorted(found))


def named_ids(names: Iterable[str]) -> tuple[str, ...]:
    """The ids of Variants given by id or by name, in the one order in which they are used."""
    return tuple(sorted({_id(name) for name in names if _key(name) not in ("vanilla", "none", "")}))


def _id(name: str) -> str:
    if name.strip() in _our_variants():
        return name.strip()
    installed = entry_points("nomic.variants")
    for id in installed:
        if _key(id) == _key(name):
            return id
    for plugin in working():
        if _key(plugin.text.heading.name) == _key(name):
            return plugin.id
    for title, spellings in _ONLY_TITLES.items():
        if re.fullmatch(spellings, re.sub(r"the|variant|game|rules?|section|[\W_]", "", name.lower())):
            message = f"Of {title}, only the title survives, so it cannot be played."
            raise unreadable(message, "`nomic variants` lists those that can.")
    hint = f"{did_you_mean(name, installed)} `nomic variants` lists them.".strip()
    raise unreadable(f"No Variant is called {quoted(name)}.", hint)
