"""What a plugin declares, and the plugin as the engine holds it."""

from collections.abc import Callable, Iterator
from types import GeneratorType, ModuleType
from typing import Any, NamedTuple, TypeVar

from nomic.model.bundled import bundled
from nomic.model.phrase import Phrase
from nomic.model.rules import Clause, Figure, Heading
from nomic.model.verdict import Refusal, unreadable

T = TypeVar("T")


class Variant(NamedTuple):
    """A plugin's module names one of these `VARIANT`.

    `ruleset` is TOML text and `phrases` is in the form of a `.phrases` file. A plugin of several modules lists the
    others as `chapters`.
    """

    ruleset: str
    phrases: str = ""
    chapters: tuple[ModuleType, ...] = ()

    @staticmethod
    def bundled(id: str, *chapters: ModuleType) -> "Variant":
        """One whose text is in this distribution's `rulesets/` and `grammars/`."""
        try:
            phrases = bundled("nomic_grammars", f"{id}.phrases")
        except FileNotFoundError:
            phrases = ""
        return Variant(bundled("nomic_rulesets", f"{id}.toml"), phrases, chapters)


class Text(NamedTuple):
    """One ruleset file, read."""

    heading: Heading
    clauses: dict[str, Clause]
    figures: dict[str, Figure]


class BrokenPlugin(Refusal):
    """A fault in a plugin, not in the Play."""


def broken(id: str, error: BaseException) -> BrokenPlugin:
    what = str(error) if isinstance(error, Refusal) else f"{type(error).__name__}: {error}"
    refusal = unreadable(f"The plugin {id} is broken ({what}).", "Mend it, or play without it.")
    return BrokenPlugin(refusal.outcome, *refusal.problems)


class Plugin:
    """A loaded plugin. Faults in one that is not `trusted` are reported under its name."""

    def __init__(self, text: Text, phrases: list[Phrase], modules: tuple[ModuleType, ...], trusted: bool) -> None:
        self.id = text.heading.id
        self.text, self.phrases, self.modules, self.trusted = text, phrases, modules, trusted

    def declared(self, kind: type[T]) -> Iterator[T]:
        """The Actions, directives or slots that its modules declare."""
        return (value for module in self.modules for value in vars(module).values() if isinstance(value, kind))

    def guard(self, function: Callable[..., T]) -> Callable[..., T]:
        if self.trusted:
            return function

        def guarded(*args: Any, **kwargs: Any) -> Any:
            try:
                result = function(*args, **kwargs)
                return list(result) if isinstance(result, GeneratorType) else result
            except Refusal:
                raise
            except Exception as error:
                raise broken(self.id, error) from error

        return guarded
