"""Trainblock: another game, on the smaller seam."""

from nomic.plugin import Ruleset, Variant, hookimpl

from .referee import Trainblock

VARIANT = Variant.bundled("trainblock")


@hookimpl
def referee(rules: Ruleset) -> Trainblock:
    return Trainblock(rules)
