"""A typed way to call the hooks: `hooks.gather(hookspecs.terrain, turn)`."""

from collections.abc import Callable, Iterable
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

import pluggy

from nomic.engine import hookspecs
from nomic.engine.variant import Plugin, broken
from nomic.model.verdict import Outcome, Problem, Refusal

P = ParamSpec("P")
T = TypeVar("T")


def _with_all_arguments(impl: pluggy.HookImpl, names: tuple[str, ...]) -> Callable[..., Any]:
    if impl.argnames == names:
        return impl.function
    function, wanted = impl.function, [names.index(name) for name in impl.argnames]
    if impl.argnames == names[: len(wanted)]:
        return lambda *args: function(*args[: len(wanted)])
    return lambda *args: function(*[args[index] for index in wanted])


class Forbidden(Refusal):
    """A refusal whose clause has been found to apply."""


class _Impls:
    """A module's hook implementations alone, since pluggy is slow to look over anything else."""

    def __init__(self, module: ModuleType) -> None:
        vars(self).update({name: value for name, value in vars(module).items() if hasattr(value, "nomic_impl")})

    def __dir__(self) -> list[str]:
        return list(vars(self))


def _registered(manager: pluggy.PluginManager, plugin: Plugin) -> list[str]:
    """Register each of a plugin's modules, and give their names."""
    names = [module.__name__ for module in plugin.modules]
    try:
        for module in plugin.modules:
            manager.register(_Impls(module), module.__name__)
        manager.check_pending()
        for name, caller in vars(manager.hook).items():
            if any(impl.wrapper or impl.hookwrapper for impl in caller.get_hookimpls()):
                raise ValueError(f"{name} is a hook wrapper, and those are not supported")
    except (pluggy.PluginValidationError, ValueError) as error:
        raise broken(plugin.id, error) from error
    return names


class Hooks:
    """The hooks of one set of plugins.

    pluggy finds and validates the implementations. They are called here, in the plugins' order, because a Play needs
    some thirty calls and because every plugin's refusal is wanted, not only the first.
    """

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        manager = pluggy.PluginManager("nomic")
        manager.add_hookspecs(hookspecs)
        owners = {name: plugin for plugin in plugins for name in _registered(manager, plugin)}
        self._calls: dict[object, list[Callable[..., Any]]] = {}
        for name, caller in vars(manager.hook).items():
            self._calls[getattr(hookspecs, name)] = [
                owners[impl.plugin_name].guard(_with_all_arguments(impl, caller.spec.argnames))
                for impl in caller.get_hookimpls()
            ]

    def run(self, hook: Callable[P, None], *args: P.args, **_: P.kwargs) -> None:
        for call in self._calls[hook]:
            call(*args)

    def check(self, hook: Callable[P, None], *args: P.args, **_: P.kwargs) -> None:
        """Hear every plugin, and refuse with all their Problems. An illegality outranks a doubt."""
        refusals: list[Refusal] = []
        for call in self._calls[hook]:
            try:
                call(*args)
            except Refusal as refusal:
                refusals.append(refusal)
        if refusals:
            raise joined(refusals)

    def first(self, hook: Callable[P, T | None], *args: P.args, **_: P.kwargs) -> T | None:
        for call in self._calls[hook]:
            answer: T | None = call(*args)
            if answer is not None:
                return answer
        return None

    def each(self, hook: Callable[P, T | None], *args: P.args, **_: P.kwargs) -> list[T]:
        answers: list[T] = []
        for call in self._calls[hook]:
            if (answer := call(*args)) is not None:
                answers.append(answer)
        return answers

    def gather(self, hook: Callable[P, Iterable[T]], *args: P.args, **_: P.kwargs) -> list[T]:
        items: list[T] = []
        for call in self._calls[hook]:
            items += call(*args) or ()
        return items


def joined(refusals: list[Refusal]) -> Refusal:
    """Several refusals as one: those of the gravest outcome, each clause once."""
    gravest = min((r.outcome for r in refusals), key=(Outcome.UNREADABLE, Outcome.ILLEGAL, Outcome.REFEREE).index)
    problems: dict[str, Problem] = {}
    for refusal in refusals:
        for problem in refusal.problems if refusal.outcome == gravest else ():
            problems.setdefault(problem.clause or problem.message, problem)
    return Refusal(gravest, *problems.values())
