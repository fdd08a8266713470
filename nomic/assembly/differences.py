"""How one ruleset differs from another, in words."""

from collections.abc import Iterator

from nomic.model.rules import Ruleset

# A Lounge keeps a change that is only for one Variant's games as a clause of this ruleset, which says what it does.
FOR_A_VARIANT = "for a Variant"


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
            if was := old._written.get(number):
                said = f"replace rule {number}, {was.title}, with a new one, {rule.title}"
            else:
                said = f"add rule {number}, {rule.title}"
            meaning = rule.meaning.removesuffix(".") or "It is only prose, so Players must enforce it by Buzzing"
            yield f"{said}. {meaning}"
    yield from (f"change {figure}" for figure in figures_changed(old, new))
    if new.clauses is not old.clauses:
        yield from (c.text for ref, c in new.clauses.items() if c.ruleset == FOR_A_VARIANT and ref not in old.clauses)


def said_back(old: Ruleset, new: Ruleset) -> list[str]:
    """What a proposal would do that leads from one ruleset to the other, with a paragraph for each thing."""
    found = list(differences(old, new)) or ["leave the rules as they are"]
    return [f"It would {difference}." for difference in found]
