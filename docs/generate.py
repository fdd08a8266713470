"""Write the pages that are made from the rulesets and the hook specs: `python docs/generate.py`."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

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


def pages() -> dict[Path, str]:
    folder = Path(__file__).parent
    return {folder / "rules.md": "\n".join(rules_page()) + "\n", folder / "hooks.md": "\n".join(hooks_page()) + "\n"}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
