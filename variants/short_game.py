"""Section 2.11, The Short Game. Its ruleset replaces the cost of Opening MC, and that is all there is to it."""

from nomic.plugin import Variant

VARIANT = Variant.bundled("short-game")
