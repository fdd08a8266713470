"""What a plugin asks for that has no effect. It still loads; `nomic variants` and `nomic rules` report these."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from nomic.discovery import installed
from nomic.engine import hookspecs
from nomic.engine.declarations import ActionCode, DirectiveCode
from nomic.engine.hooks import Hooks, hook_name
from nomic.engine.maps import load_map, optional_lines
from nomic.engine.turn import Turn
from nomic.engine.variant import Plugin
from nomic.model.names import did_you_mean, listed, quoted
from nomic.model.phrase import Slot
from nomic.model.verdict import Refusal

_FIXED = "which says how the game works, and cannot be lifted"


def other_packages(id: str) -> Iterator[str]:
    """The packages that claim a Variant's id and are passed over."""
    used, *others = installed.claimants("nomic.variants")[id]
    for other in others:
        if other.value != used.value:
            package = f" of the package {other.dist.name}" if other.dist else ""
            yield f"The plugin {other.value}{package} also has the id {id}, and is ignored for {used.value}."


def without_effect(plugin: Plugin, in_play: Sequence[Plugin], turn: Turn) -> list[str]:
    """A sentence for each such request. `turn` is one of a game with these plugins that has not begun."""
    earlier = in_play[: in_play.index(plugin)]
    requests = (
        *_clauses(plugin, turn),
        *_waivers(plugin, turn),
        *_figures(plugin, turn),
        *_declarations(plugin, earlier),
        *_phrases(plugin, earlier),
        *_map_changes(plugin, turn),
        *_hooks(plugin),
    )
    return [f"The plugin {plugin.id} {request}." for request in dict.fromkeys(requests)]


def _clauses(plugin: Plugin, turn: Turn) -> Iterator[str]:
    """It may name the clause of another Variant, or of a later edition."""
    clauses = {ref: clause for other in installed.working() for ref, clause in other.text.clauses.items()}
    clauses |= turn.rules.clauses
    for own in plugin.text.clauses.values():
        for verb, refs in (("suspends", own.suspends), ("changes", own.changes)):
            for ref in refs:
                if ref not in clauses and ref not in turn.rules._later:
                    guess = did_you_mean(ref, clauses).replace("Did", " (did").replace("?", "?)")
                    yield f"{verb} {ref}, which is no clause{guess}: that has no effect"
                elif verb == "suspends" and ref in clauses and clauses[ref].fixed:
                    yield f"suspends {ref}, {_FIXED}: that has no effect"


def _waivers(plugin: Plugin, turn: Turn) -> Iterator[str]:
    """Only a waiver that holds whatever its subject can be found out without a Play."""
    if "waives" not in (hook_name(key, function) for key, function in plugin.implementations):
        return
    hooks, with_actions = Hooks([plugin]), {row.rule for row in turn.rules.actions.values()}
    for ref, clause in turn.rules.clauses.items():
        with suppress(Refusal):
            if (clause.fixed or ref in with_actions) and any(hooks.each(hookspecs.waives, turn, ref, None)):
                if clause.fixed:
                    yield f"waives {ref}, {_FIXED}: that has no effect"
                else:
                    yield f"waives {ref}: that lifts what it forbids, with no effect on what its Action costs or needs"


def _figures(plugin: Plugin, turn: Turn) -> Iterator[str]:
    for key, own in plugin.text.figures.items():
        was = turn.rules.figures[key].replaces
        if was and not isinstance(own.value, type(was.value)):
            yield f"replaces {key} with {quoted(own.written)}, which is not of its kind ({was.kind})"


def _named(plugin: Plugin) -> Iterator[tuple[str, Any]]:
    yield from ((f"code for the Action {id}", code) for code in plugin.declared(ActionCode) for id in code.ids)
    yield from ((f"the slot {slot.name}", slot) for slot in plugin.declared(Slot))
    for code in plugin.declared(DirectiveCode):
        yield from ((f"the directive @{pattern}", code) for pattern in code.patterns)


def _declarations(plugin: Plugin, earlier: Sequence[Plugin]) -> Iterator[str]:
    """The first declaration of a name stands. One that a plugin has merely imported is no second."""
    first: dict[str, tuple[str, Any]] = {}
    for owner in (*earlier, plugin):
        for name, declared in _named(owner):
            id, used = first.setdefault(name, (owner.id, declared))
            if owner is plugin and used is not declared:
                instead = "; the replace_action hook does that" if isinstance(declared, ActionCode) else ""
                yield f"declares {name}, which {id} has declared already: that has no effect{instead}"


def _phrases(plugin: Plugin, earlier: Sequence[Plugin]) -> Iterator[str]:
    taken = {(phrase.of, phrase.parts): phrase.id for owner in earlier for phrase in owner.phrases}
    actions = {phrase.id for owner in (installed.vanilla(), *installed.working()) for phrase in owner.phrases}
    for phrase in plugin.phrases:
        if (other := taken.setdefault((phrase.of, phrase.parts), phrase.id)) != phrase.id:
            yield f"gives {phrase.id} the phrase {quoted(phrase.pattern)}, which is read as {other}: that has no effect"
        if phrase.of not in (None, "*", *actions):
            yield f"gives a choice to {phrase.of}, which is no Action: that has no effect"


def _map_changes(plugin: Plugin, turn: Turn) -> Iterator[str]:
    being_built = [code for code, line in load_map().lines.items() if line.construction]
    for change in Hooks([plugin]).each(hookspecs.map_change, turn.rules):
        for line in change.lines:
            if line not in optional_lines():
                yield f"adds the Line {line}, and only {listed(optional_lines())} can be added: that has no effect"
        for line in change.finished:
            if line not in being_built:
                yield f"finishes the Line {line}, which is not being built: that has no effect"


def _hooks(plugin: Plugin) -> Iterator[str]:
    for key, function in plugin.implementations:
        if not hasattr(getattr(hookspecs, name := hook_name(key, function), None), "nomic_spec"):
            yield f"has the optional hook {name}, which this referee does not call: that has no effect"
