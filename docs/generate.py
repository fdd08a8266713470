"""Write the pages that are made from the rulesets and the docstrings: `python docs/generate.py`."""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

import nomic.plugin
import nomic.vanilla
from nomic.game.rulebook import installed_variants, rulebook
from nomic.plugin import hookspecs
from nomic.views.rules import ACTION_COLUMNS, ACTION_KEY, action_row, clause_text, figure_text

_MADE = "<!-- Made by docs/generate.py from {}. Change that, then run it. -->"


def _actions(actions: list[dict[str, Any]]) -> Iterator[str]:
    yield f"| Id | {' | '.join(ACTION_COLUMNS)} | Choices |"
    yield "|---" * (len(ACTION_COLUMNS) + 2) + "|"
    for action in actions:
        phrase, *cells = action_row(action)
        choices = " ".join(f"`, {choice}`" for choice in action["choices"])
        yield f"| {action['id']} | `{phrase}` | {' | '.join(cells)} | {choices} |"


def _rules(book: dict[str, Any], ruleset: str) -> Iterator[str]:
    for rule in book["rules"]:
        if rule["ruleset"] == ruleset:
            yield f"\n### {rule['rule']} {rule['title']}\n"
            yield from (f"- {clause_text(clause)}" for clause in rule["clauses"])
            yield from (f"- `{figure_text(figure)}`" for figure in rule["figures"])


def rules_page() -> Iterator[str]:
    vanilla = rulebook()
    yield f"# Rules reference\n\n{_MADE.format('rulesets/')}\n"
    yield "`nomic rules` shows the same. [The README](../README.md#how-sure-are-the-rules) explains the provenances.\n"
    yield f"## Actions\n\n{ACTION_KEY} Any Action also takes `, paying <tokens>` and `, stacking on <station>`.\n"
    yield from _actions(vanilla["actions"])
    yield "\n## Vanilla"
    yield from _rules(vanilla, "vanilla")
    for variant in installed_variants():
        book = rulebook(variants=[variant["id"]])
        yield f"\n## {variant['name']}\n\n`@variants {variant['id']}`. {variant['summary']}"
        if added := [action for action in book["actions"] if action not in vanilla["actions"]]:
            yield ""
            yield from _actions(added)
        yield from _rules(book, variant["id"])


def hooks_page() -> Iterator[str]:
    yield f"# Hook reference\n\n{_MADE.format('nomic/engine/hookspecs.py')}\n"
    yield (inspect.getdoc(hookspecs) or "").partition("\n\n")[2]
    for name, hook in vars(hookspecs).items():
        if hasattr(hook, "nomic_spec"):
            signature = str(inspect.signature(hook)).replace("'", "")
            yield f"\n## {name}\n\n`{name}{signature}`\n\n{inspect.getdoc(hook)}"


# Their docstrings say that these are the engine's own.
_UNPROMISED = ("of", "freeze", "consulted", "action_code", "explains")
_SUBJECT = "str | Action | Place | tuple[str, ...] | None"


def _type(annotation: Any) -> str:
    text = annotation if isinstance(annotation, str) else inspect.formatannotation(annotation)
    return re.sub(r"\b(?:[a-z_]+\.)+(?=[A-Za-z])|[~']", "", text).replace(_SUBJECT, "Subject")


def _signature(name: str, function: Any) -> str:
    signature, shown = inspect.signature(function), list[str]()
    for each in signature.parameters.values():
        if each.kind is each.KEYWORD_ONLY and not any(part.startswith("*") for part in shown):
            shown.append("*")
        stars = "*" if each.kind is each.VAR_POSITIONAL else "**" if each.kind is each.VAR_KEYWORD else ""
        default = "" if each.default is each.empty else f" = {getattr(each.default, '__name__', repr(each.default))}"
        if each.name != "self":
            shown.append(f"{stars}{each.name}: {_type(each.annotation)}{default}")
    return f"{name}({', '.join(shown)}) -> {_type(signature.return_annotation)}"


def _member(name: str, member: Any) -> str:
    function = getattr(member, "__func__", None) or getattr(member, "fget", None) or getattr(member, "func", member)
    shown = name if isinstance(member, property | cached_property) else _signature(name, function)
    if function.__name__ != name:
        return f"- `{name}`: an older name for `{function.__name__}`."
    if not function.__doc__:
        raise ValueError(f"{function.__qualname__} is public, and has no docstring")
    return f"- `{shown}`: {' '.join(function.__doc__.split())}"


def _class(name: str, kind: type) -> Iterator[str]:
    if not kind.__doc__ or kind.__doc__.startswith(f"{name}("):
        raise ValueError(f"{name} is public, and has no docstring")
    yield f"\n### {name}\n\n{inspect.cleandoc(kind.__doc__)}\n"
    if fields := [field for field in inspect.get_annotations(kind) if field[0] != "_" and field not in _UNPROMISED]:
        yield f"Fields: {', '.join(f'`{field}`' for field in fields)}.\n"
    for member, value in vars(kind).items():
        is_code = inspect.isfunction(value) or isinstance(value, property | cached_property | staticmethod)
        if is_code and member[0] != "_" and member not in _UNPROMISED and getattr(value, "__name__", "") != "_refuse":
            yield _member(member, value)


def _names(module: ModuleType) -> Iterator[str]:
    values = {name: getattr(module, name) for name in module.__all__}
    yield ""
    yield from (_member(name, value) for name, value in values.items() if inspect.isfunction(inspect.unwrap(value)))
    for name in dict.fromkeys((*(name for name in ("Table", "Turn", "Map") if name in values), *values)):
        if inspect.isclass(values[name]):
            yield from _class(name, values[name])


def reference_page() -> Iterator[str]:
    yield f"# Plugin API reference\n\n{_MADE.format('the docstrings')}\n"
    yield "[Writing a Variant](plugins.md) is the guide, and the [hooks](hooks.md) have a page of their own."
    for module in (nomic.plugin, nomic.vanilla):
        yield f"\n## {module.__name__}\n\n{inspect.getdoc(module)}"
        yield from _names(module)
    yield "\n## Clauses that cannot be lifted\n"
    for id in ("vanilla", *(variant["id"] for variant in installed_variants())):
        rules = [rule for rule in rulebook(variants=[id])["rules"] if rule["ruleset"] == id]
        if fixed := [clause["clause"] for rule in rules for clause in rule["clauses"] if clause["fixed"]]:
            yield f"- {id}: {', '.join(fixed)}"


def pages() -> dict[Path, str]:
    folder = Path(__file__).parent
    made = {"rules.md": rules_page, "hooks.md": hooks_page, "plugin-api.md": reference_page}
    return {folder / name: re.sub(r"\n{3,}", "\n\n", "\n".join(page())) + "\n" for name, page in made.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
