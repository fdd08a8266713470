"""The Referee for a set of Variants, in one edition."""

import os
import sys
from collections.abc import Iterator
from functools import lru_cache, partial
from importlib import import_module
from threading import RLock
from typing import Any, cast

from nomic.crescent.referee import Crescent
from nomic.discovery import installed
from nomic.engine import hookspecs
from nomic.engine.answers import REFEREE_ANSWERS
from nomic.engine.cities import only_in_london
from nomic.engine.editions import LATEST_EDITION
from nomic.engine.faults import blamed_on, broken
from nomic.engine.hooks import Hooks
from nomic.engine.referee import Referee
from nomic.engine.rulesets import combine
from nomic.engine.variant import Plugin
from nomic.model.city import LONDON, City
from nomic.model.lounge import Lounge
from nomic.model.rules import Ruleset
from nomic.model.state import State
from nomic.model.verdict import Refusal

# Threads take turns to import plugins, or one could see another's half-imported package.
_building = RLock()
_METHODS = [name for name in vars(Referee) if not name.startswith("_")]


def referee_for(
    ids: tuple[str, ...], edition: int = LATEST_EDITION, state: object = None, city: City | None = None
) -> Referee[Any]:
    """A `state` that has enacted rules gets a Referee with the plugin that runs them, as does a Variant with some.

    The Map is that of the state, or else `city`, or else London.
    """
    has_rules = waives = is_lounge = False
    if isinstance(state, State):
        has_rules, is_lounge, city = bool(state.rules._written), Lounge in state.slices, state.board.city
        waives = has_rules and state.rules.derived(_has_waivers)
    if city and city.name == LONDON:
        city = None
    with _building:
        return built_referee(ids, edition, city, has_rules, waives, is_lounge)


def _has_waivers(rules: Ruleset) -> bool:
    return any(rule.waivers for rule in rules._written.values())


@lru_cache(maxsize=128)
def built_referee(
    ids: tuple[str, ...],
    edition: int,
    city: City | None,
    has_rules: bool,
    waives: bool = False,
    is_lounge: bool = False,
) -> Referee[Any]:
    variants = [installed.load(id) for id in ids]
    for plugin in variants:
        if other := _other_game(plugin, variants, edition):
            if city:
                raise only_in_london(plugin.text.heading.name, "has a board of its own", city)
            return other
    runs_rules = has_rules or any(plugin.text.enactments for plugin in variants)
    runners = [import_module("nomic.rule_language.running").plugin(waives)] if runs_rules else []
    kind: type[Crescent] = import_module("nomic.crescent.lounge").LoungeReferee if is_lounge else Crescent
    try:
        referee = kind(
            [installed.vanilla(), *variants], edition, partial(with_one_more, ids, edition, city), runners, city
        )
    except (ValueError, KeyError, TypeError) as error:
        if len(ids) > 1:
            for id in ids:
                if (alone := installed.with_needs([id])) != ids:
                    referee_for(alone, edition, city=city)
        raise broken(", ".join(ids), error) from error
    if os.environ.get("NOMIC_TRACE"):
        referee.hooks.manager.trace.root.setwriter(sys.stderr.write)
        referee.hooks.manager.enable_tracing()
    # A plugin can do harm that shows only later, in the engine: by blocking a Station that does not exist, say.
    if strangers := [plugin for plugin in variants if not plugin.is_bundled]:
        for name in _METHODS:
            setattr(referee, name, blamed_on(strangers, getattr(referee, name), theirs=False))
    return referee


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
        self.rules = referee.rules
        for name in _METHODS:
            setattr(self, name, plugin.guard(getattr(referee, name), REFEREE_ANSWERS.get(name)))


def with_one_more(
    ids: tuple[str, ...], edition: int, city: City | None = None
) -> Iterator[tuple[Plugin, Referee[Any]]]:
    """Each other installed Variant, with a Referee that has it: together with `ids` if they agree, else alone."""
    for plugin in installed.working():
        if plugin.id in ids:
            continue
        for together in ((*ids, plugin.id), (plugin.id,)):
            try:
                referee = referee_for(installed.with_needs(together), edition, city=city)
            except Refusal:
                continue
            yield plugin, referee
            break
