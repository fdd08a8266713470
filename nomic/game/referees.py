"""The Referee for a set of Variants."""

from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, cast

from nomic.engine import hookspecs
from nomic.engine.hooks import Hooks
from nomic.engine.referee import Referee
from nomic.engine.rulesets import combine
from nomic.engine.variant import Plugin, broken
from nomic.game import plugins
from nomic.game.crescent import Crescent
from nomic.model.verdict import Refusal


@lru_cache(maxsize=128)
def referee_for(ids: tuple[str, ...]) -> Referee[Any]:
    variants = [plugins.load(id) for id in ids]
    for plugin in variants:
        if any(hasattr(module, "referee") for module in plugin.modules) and (other := _other_game(plugin, variants)):
            return other
    try:
        return Crescent([plugins.vanilla(), *variants], partial(with_one_more, ids))
    except (ValueError, KeyError) as error:
        if len(ids) > 1:
            for id in ids:
                referee_for((id,))
        raise broken(", ".join(ids), error) from error


def _other_game(plugin: Plugin, variants: list[Plugin]) -> Referee[Any] | None:
    # Another game combines with nothing, whether or not its ruleset says so.
    alone = plugin.text._replace(heading=plugin.text.heading._replace(conflicts=("*",)))
    rules = plugin.guard(combine)([alone, *(other.text for other in variants if other is not plugin)])
    game = Hooks([plugin]).first(hookspecs.referee, rules)
    return None if game is None else cast(Referee[Any], _Guarded(game, plugin))


class _Guarded:
    """A plugin's own Referee, whose faults are reported under the plugin's name."""

    def __init__(self, referee: Referee[Any], plugin: Plugin) -> None:
        for name in dir(referee):
            if not name.startswith("_") and (name == "rules" or hasattr(Referee, name)):
                member = getattr(referee, name)
                setattr(self, name, plugin.guard(member) if callable(member) else member)


def with_one_more(ids: tuple[str, ...]) -> Iterator[tuple[Plugin, Referee[Any]]]:
    """Each other installed Variant, with a Referee that has it: together with `ids` if they agree, else alone."""
    for plugin in plugins.working():
        for together in () if plugin.id in ids else (tuple(sorted((*ids, plugin.id))), (plugin.id,)):
            try:
                referee = referee_for(together)
            except Refusal:
                continue
            yield plugin, referee
            break
