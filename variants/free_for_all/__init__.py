"""Section 2.12, Free for All."""

from nomic.plugin import Variant

from . import forcing, rounds, waiting

VARIANT = Variant.bundled("free-for-all", waiting, rounds, forcing)
