"""Infrastructure, from the Colors Galactic Games: another game, played through the `Referee` seam."""

from nomic.plugin import Ruleset, Variant, hookimpl

from .referee import Host

VARIANT = Variant.bundled("infrastructure")


@hookimpl
def referee(rules: Ruleset) -> Host:
    return Host(rules)
