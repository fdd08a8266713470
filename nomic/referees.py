"""The Referee for a set of Variants, in one edition."""

from collections.abc import Iterator
from functools import lru_cache, partial
from threading import RLock
from typing import Any, cast

from nomic.crescent.referee import Crescent
from nomic.discovery import installed
from nomic.engine import hookspecs
from nomic.engine.editions import LATEST_EDITION
from nomic.engine.hooks import Hooks
from nomic.engine.referee import Referee
from nomic.engine.rulesets import combine
from nomic.engine.variant import Plugin, broken
from nomic.model.verdict import Refusal

# Threads take turns to import plugins, or one could see another's half-imported package.
_building = RLock()


def referee_for(ids: tuple[str, ...], edition: int = LATEST_EDITION) -> Referee[Any]:
    with _building:
        return built_referee(ids, edition)


@lru_cache(maxsize=128)
def built_referee(ids: tuple[str, ...], edition: int) -> Referee[Any]:
    variants = [installed.load(id) for id in ids]
    for plugin in variants:
        if other := _other_game(plugin, variants, edition):
            return other
    try:
        return Crescent([installed.vanilla(), *variants], edition, partial(with_one_more, ids, edition))
    except (ValueError, KeyError) as error:
        if len(ids) > 1:
            for id in ids:
                referee_for((id,), edition)
        raise broken(", ".join(ids), error) from error


def _other_game(plugin: Plugin, variants: list[Plugin], edition: int) -> Referee[Any] | None:
    if not any(hasattr(module, "referee") for module in plugin.modules):
        return None
    # Another game combines with nothing, whether or not its ruleset says so.
    alone = plugin.text._replace(heading=plugin.text.heading._replace(conflicts=("*",)))
    rules = plugin.guard(combine)([alone, *(other.text for other in variants if other is not plugin)], edition)
    game = Hooks([plugin]).first(hookspecs.referee, rules)
    return None if game is None else cast(Referee[Any], _Guarded(game, plugin))


class _Guarded:
    """A plugin's own Referee, whose faults are reported under the plugin's name."""

    def __init__(self, referee: Referee[Any], plugin: Plugin) -> None:
        for name in dir(referee):
            if not name.startswith("_") and (name == "rules" or hasattr(Referee, name)):
                member = getattr(referee, name)
                setattr(self, name, plugin.guard(member) if callable(member) else member)


def with_one_more(ids: tuple[str, ...], edition: int) -> Iterator[tuple[Plugin, Referee[Any]]]:
    """Each other installed Variant, with a Referee that has it: together with `ids` if they agree, else alone."""
    for plugin in installed.working():
        for together in () if plugin.id in ids else (tuple(sorted((*ids, plugin.id))), (plugin.id,)):
            try:
                referee = referee_for(together, edition)
            except Refusal:
                continue
            yield plugin, referee
            break
