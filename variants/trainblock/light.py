"""Trainblock Light: its own heading and rule 5', over the glossary and rules of Trainblock."""

from nomic.plugin import Ruleset, Variant, hookimpl

from .referee import Trainblock

_REGULAR = Variant.bundled("trainblock").ruleset
VARIANT = Variant(Variant.bundled("trainblock-light").ruleset + _REGULAR[_REGULAR.index("\n[ruleset.glossary]") :])


@hookimpl
def referee(rules: Ruleset) -> Trainblock:
    return Trainblock(rules, most_connections=3)
