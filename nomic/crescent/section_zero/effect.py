"""Rule 0.4.5: make a proposal's changes, all together or not at all."""

from collections.abc import Iterable, Iterator

from nomic.crescent.changes import apply_change
from nomic.crescent.section_zero.wording import Change
from nomic.engine import hookspecs
from nomic.engine.table import Table
from nomic.model.rules import Ruleset
from nomic.reading.language import Language


def with_changes(table: Table, language: Language, changes: Iterable[Change]) -> Table:
    """A fork, so that a refusal leaves the Table as it was."""
    after = table.fork()
    for change in changes:
        apply_change(after, language, change.text, change.offset)
    after.hooks.run(hookspecs.settle, after)
    return after


def figures_changed(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """Each amendment, such as `opening-mc.cost from 3 Go to 2 Go`."""
    for key, value in new.amendments.items():
        if old.amendments.get(key) != value:
            try:
                yield f"{key} from {old.figure(key).written} to {value}"
            except KeyError:
                yield f"{key} to {value}"


def differences(old: Ruleset, new: Ruleset) -> Iterator[str]:
    """What it takes to get from one ruleset to the other, each to follow "it would"."""
    for number, rule in old._written.items():
        if number not in new._written:
            yield f"repeal rule {number}, {rule.title}"
    for number, rule in new._written.items():
        if old._written.get(number) != rule:
            yield f"{'replace' if number in old._written else 'add'} rule {number}, {rule.title}"
    yield from (f"change {figure}" for figure in figures_changed(old, new))
