"""A typed way to have pluggy call the hooks: `hooks.gather(hookspecs.terrain, turn)`."""

from collections.abc import Callable, Generator, Iterable, Sequence
from functools import wraps
from inspect import isfunction, isroutine
from typing import Any, TypeVar, TypeVarTuple

import pluggy

from nomic.engine import hookspecs
from nomic.engine.answers import HOOK_ANSWERS, all_answers
from nomic.engine.faults import BrokenPlugin, blamed_on, broken
from nomic.engine.variant import Plugin
from nomic.model.verdict import Outcome, Problem, Refusal

Args = TypeVarTuple("Args")
T = TypeVar("T")

_ON_EACH_ACTION = (
    hookspecs.bars_action,
    hookspecs.check_action,
    hookspecs.discount,
    hookspecs.reprice,
    hookspecs.after_payment,
    hookspecs.replace_action,
    hookspecs.after_action,
)


class Forbidden(Refusal):
    """A refusal whose clause has been found to apply."""


class Hooks:
    """The hooks of one set of plugins. `manager` is pluggy's. A hook with no implementation is not called."""

    def __init__(self, plugins: Sequence[Plugin]) -> None:
        self.manager = pluggy.PluginManager("nomic")
        self.manager.add_hookspecs(hookspecs)
        wrapped_by: dict[str, list[Plugin]] = {}
        # pluggy calls the last registered first.
        for plugin in reversed(plugins):
            for name in self._register(plugin):
                wrapped_by.setdefault(name, []).append(plugin)
        for name in wrapped_by.keys() & vars(hookspecs):
            if _is_check(name):
                self.manager.register(_raising_for_wrappers(name), f"refusals of {name}")
        self._calls: dict[object, Callable[..., Any]] = {}
        for name, caller in vars(self.manager.hook).items():
            if caller.spec and caller.get_hookimpls():
                call = _through_wrappers(caller, wrapped_by[name]) if name in wrapped_by else caller
                self._calls[caller.spec.function] = _by_position(call, caller.spec.argnames)
        # Most games have no plugin for these hooks, which would be asked about many times in each Play.
        self.can_waive = self.has(hookspecs.waives)
        self.follow_actions = any(map(self.has, _ON_EACH_ACTION))

    def _register(self, plugin: Plugin) -> set[str]:
        """Register a plugin's implementations, last first, and give the names of the hooks that it wraps."""
        wrapped = set()
        try:
            for key, function in reversed(plugin.implementations):
                name = hook_name(key, function)
                if function.nomic_impl.get("wrapper") or function.nomic_impl.get("hookwrapper"):
                    wrapped.add(name)
                elif isroutine(function):
                    function = plugin.guard(function, HOOK_ANSWERS.get(name))
                    function = _returning_refusal(function) if _is_check(name) else function
                self.manager.register(_Holder(key.rpartition(".")[2], function), f"{plugin.id}: {key}")
            self.manager.check_pending()
        except (pluggy.PluginValidationError, ValueError) as error:
            raise broken(plugin.id, error) from error
        return wrapped

    def has(self, hook: object) -> bool:
        """Whether any plugin implements a hook."""
        return hook in self._calls

    def run(self, hook: Callable[[*Args], None], *args: *Args) -> None:
        """Call a hook that gives no answer."""
        if hook in self._calls and (answers := self._calls[hook](*args)) and _is_check(hook.__name__):
            _raise_refusals(answers, args)

    def check(self, hook: Callable[[*Args], None], *args: *Args) -> None:
        """Hear every plugin, and refuse with all their Problems. An illegality outranks a doubt."""
        if hook in self._calls and (answers := self._calls[hook](*args)):
            _raise_refusals(answers, args)

    def first(self, hook: Callable[[*Args], T | None], *args: *Args) -> T | None:
        """The first answer, if there is any."""
        answers = self.each(hook, *args) if hook in self._calls else None
        return answers[0] if answers else None

    def each(self, hook: Callable[[*Args], T | None], *args: *Args) -> list[T]:
        """Every answer. A hook of which only the first answer counts has one at most."""
        if hook not in self._calls or (answers := self._calls[hook](*args)) is None:
            return []
        return [answers] if hook in _FIRST_COUNTS else answers

    def gather(self, hook: Callable[[*Args], Iterable[T]], *args: *Args) -> list[T]:
        """All the items of every answer."""
        items: list[T] = []
        if hook in self._calls:
            for answer in self._calls[hook](*args) or ():
                items += answer or ()
        return items


def _by_position(call: Any, names: tuple[str, ...]) -> Callable[..., Any]:
    """pluggy takes arguments by name alone. The hooks that every Play calls have three at most.

    Naming `__call__` spares Python the packing and unpacking of the arguments on the way to it.
    """
    match names:
        case ["turn"]:
            return lambda turn: call.__call__(turn=turn)
        case [first, second]:
            return lambda one, two: call.__call__(**{first: one, second: two})
        case [first, second, third]:
            return lambda one, two, three: call.__call__(**{first: one, second: two, third: three})
    return lambda *args: call(**dict(zip(names, args, strict=True)))


_FIRST_COUNTS = {hook for hook in vars(hookspecs).values() if getattr(hook, "nomic_spec", {}).get("firstresult")}


class _Holder:
    """One implementation alone, since pluggy is slow to look over anything else."""

    def __init__(self, name: str, function: object) -> None:
        setattr(self, name, function)

    def __dir__(self) -> list[str]:
        return list(vars(self))


def hook_name(key: str, function: Any) -> str:
    """The hook that a marked function implements. `key` is its module and name."""
    return str(function.nomic_impl.get("specname") or key.rpartition(".")[2])


def _is_check(name: str) -> bool:
    return name.startswith("check_")


def _returning_refusal(function: Callable[..., object]) -> Callable[..., Refusal | None]:
    """To pluggy an exception ends the call, so a `check_` hook's refusal is handed back as its answer instead."""

    def returning(*args: Any, **named: Any) -> Refusal | None:
        try:
            function(*args, **named)
        except Refusal as refusal:
            return _unless_broken(refusal)
        return None

    def returning_on_turn(turn: Any) -> Refusal | None:
        try:
            function(turn)
        except Refusal as refusal:
            return _unless_broken(refusal)
        return None

    # Python makes a call with no `*` far sooner, and every Play is put to some twenty checks of this shape.
    takes_one = isfunction(function) and function.__code__.co_argcount == 1 and not function.__defaults__
    return wraps(function)(returning_on_turn if takes_one else returning)


def _unless_broken(refusal: Refusal) -> Refusal:
    if isinstance(refusal, BrokenPlugin):
        raise refusal
    return refusal


def _raise_refusals(answers: Any, args: Sequence[Any]) -> None:
    """Raise the refusals among a `check_` hook's answers, but for those whose clauses are lifted."""
    if answers:
        table = args[0]
        if standing := [each for each in answers if isinstance(each, Refusal) and not _is_lifted(each, table)]:
            raise joined(standing)


def _is_lifted(refusal: Refusal, table: Any) -> bool:
    if isinstance(refusal, Forbidden):
        return False
    return all(problem.clause and not table.applies(problem.clause) for problem in refusal.problems)


def _raising_for_wrappers(name: str) -> _Holder:
    """The innermost wrapper of a `check_` hook. A plugin's wrapper thus meets a refusal as an exception."""

    def on_turn(turn: Any) -> Generator[None, Any, list[Any]]:
        _raise_refusals((yield), [turn])
        return []

    def on_table(table: Any) -> Generator[None, Any, list[Any]]:
        return (yield from on_turn(table))

    function = on_table if getattr(hookspecs, name) is hookspecs.check_players else on_turn
    return _Holder(name, hookspecs.hookimpl(wrapper=True, trylast=True)(function))


def _through_wrappers(caller: pluggy.HookCaller, wrappers: list[Plugin]) -> Callable[..., Any]:
    """The call of a hook that has wrappers. What goes wrong in them, or comes out wrong, is laid at their door."""
    answer = HOOK_ANSWERS.get(caller.name)
    if not (caller.spec and caller.spec.function in _FIRST_COUNTS):
        answer = all_answers(answer)
    return blamed_on(wrappers, caller, answer)


def joined(refusals: list[Refusal]) -> Refusal:
    """Several refusals as one: those of the gravest outcome, each clause once."""
    gravest = min((r.outcome for r in refusals), key=(Outcome.UNREADABLE, Outcome.ILLEGAL, Outcome.REFEREE).index)
    problems: dict[str, Problem] = {}
    for refusal in refusals:
        if refusal.outcome == gravest:
            for problem in refusal.problems:
                problems.setdefault(problem.clause or problem.message, problem)
    return Refusal(gravest, *problems.values())
