"""Section 2.1, The Long Game. Its ruleset replaces the cost of Opening MC (2.1.1)."""

from nomic.plugin import Table, Variant, hookimpl, read_moment
from nomic.vanilla import last_posted

VARIANT = Variant.bundled("long-game")


@hookimpl
def rule_status(table: Table, rule: str) -> str | None:
    """2.1.2: the Y2K bug."""
    posted = last_posted(table)
    if posted and posted < read_moment(table.figure("y2k.repealed-on", str)):
        return "suspended" if rule == "1.7.62" and table.applies("2.1.2") else None
    return "repealed" if rule == "2.1.2" else None
