"""What a plugin declares, and the plugin as the engine holds it."""

from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any, NamedTuple, TypeVar

from nomic.engine.faults import Answer, blamed_on, definition
from nomic.model.bundled import bundled
from nomic.model.frozen_map import FrozenMap
from nomic.model.phrase import Phrase
from nomic.model.rules import Clause, Figure, Heading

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


class Enactment(NamedTuple):
    """A ruleset's rule in the rule language. A breach of one of its `house_conditions` cites its clause `house`."""

    sentences: str
    house_conditions: frozenset[str]


class Text(NamedTuple):
    """One ruleset file, read."""

    heading: Heading
    clauses: dict[str, Clause]
    figures: dict[str, Figure]
    # One line on what each Action does, by its id.
    summaries: FrozenMap[str, str] = FrozenMap()
    glossary: FrozenMap[str, str] = FrozenMap()
    # The rules that are written in the rule language, by number.
    enactments: FrozenMap[str, Enactment] = FrozenMap()


class Plugin:
    """A loaded plugin. Faults in one that is not `trusted` are reported under its name.

    `implementations` has its hook implementations in their order, each under its module and name.
    """

    def __init__(self, text: Text, phrases: list[Phrase], modules: tuple[ModuleType, ...], trusted: bool) -> None:
        self.id = text.heading.id
        self.text, self.phrases, self.modules, self.trusted = text, phrases, modules, trusted
        self.implementations: list[tuple[str, Any]] = [
            (f"{module.__name__}.{name}", vars(module)[name])
            for module in modules
            for name in sorted(name for name, value in vars(module).items() if hasattr(value, "nomic_impl"))
        ]

    @property
    def is_bundled(self) -> bool:
        return self.modules[0].__name__.partition(".")[0] in ("nomic", "nomic_variants")

    def place_of(self, hook: str) -> str:
        """The file and line at which it implements a hook."""
        return next((definition(code) for key, code in self.implementations if key.endswith(f".{hook}")), "")

    def declared(self, kind: type[T]) -> Iterator[T]:
        """The Actions, directives or slots that its modules declare."""
        return (value for module in self.modules for value in vars(module).values() if isinstance(value, kind))

    def guard(self, function: Callable[..., T], answer: Answer | None = None) -> Callable[..., T]:
        return function if self.trusted else blamed_on([self], function, answer)
