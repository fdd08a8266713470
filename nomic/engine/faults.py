"""A fault in a plugin is reported under the plugin's name, with its file and line, and never as the referee's own."""

from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from types import ModuleType
from typing import Any, NamedTuple, Protocol, TypeVar

from nomic.model.verdict import Refusal, unreadable

T = TypeVar("T")


class BrokenPlugin(Refusal):
    """A fault in a plugin, not in the Play."""


class Answer(NamedTuple):
    """What a plugin's function may give, besides nothing: `fits` tests it, and `wanted` says it in words."""

    wanted: str
    fits: Callable[[Any], bool]


class Suspect(Protocol):
    id: str
    modules: tuple[ModuleType, ...]


def broken(id: str, error: BaseException, place: str = "") -> BrokenPlugin:
    what = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
    where = f", at {place}" if place else ""
    refusal = unreadable(f"The plugin {id} is broken ({what}){where}.", "Mend it, or play without it.")
    return BrokenPlugin(refusal.outcome, *refusal.problems)


def place_in(error: BaseException, packages: Sequence[str]) -> str:
    """The file and line at which an exception last passed through these packages, if it did."""
    place, trace = "", error.__traceback__
    while trace:
        module = f"{trace.tb_frame.f_globals.get('__name__')}."
        if any(module.startswith(f"{package}.") for package in packages):
            place = f"{trace.tb_frame.f_code.co_filename}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return place


def definition(function: object) -> str:
    code = getattr(function, "__code__", None)
    return f"{code.co_filename}, line {code.co_firstlineno}" if code else ""


def _fault_of(suspects: Sequence[Suspect], error: BaseException, otherwise_at: str) -> BrokenPlugin:
    for suspect in suspects:
        if place := place_in(error, [module.__name__ for module in suspect.modules]):
            return broken(suspect.id, error, place)
    return broken(" or ".join(suspect.id for suspect in suspects), error, otherwise_at)


def blamed_on(
    suspects: Sequence[Suspect], function: Callable[..., T], answer: Answer | None = None, *, theirs: bool = True
) -> Callable[..., T]:
    """The function, with whatever goes wrong in it raised as a `BrokenPlugin`. `theirs` is false if it is our own."""

    def guarded(*args: Any, **named: Any) -> Any:
        try:
            result: Any = function(*args, **named)
            if isinstance(result, Iterator):
                result = list(result)
            if answer is None or result is None or answer.fits(result):
                return result
            if not result:
                return None
            name = getattr(function, "__name__", None) or getattr(function, "name", "it")
            raise TypeError(f"{name} gave {result!r:.60}, and should give {answer.wanted}")
        except Refusal:
            raise
        except (Exception, SystemExit) as error:
            raise _fault_of(suspects, error, definition(function) if theirs else "") from error

    return wraps(function)(guarded) if hasattr(function, "__dict__") else guarded
