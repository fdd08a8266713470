"""A hosted game in a few words."""

from typing import NamedTuple

from nomic import Verdict
from nomic.model.names import counted, listed
from nomic.speaker.news import what_next
from nomic.web.record_folder import Hosted


class Summary(NamedTuple):
    """`status` is whose Turn it is, the result, or what stops the record."""

    name: str
    title: str
    status: str
    facts: list[str]
    fault: Verdict | None


def summary(hosted: Hosted) -> Summary:
    game, fault = hosted.game, hosted.fault
    title, status, facts = hosted.name, "", []
    if game:
        names = [heading.name for heading in game.so_far.referee.rules.headings]
        title = game.title or title
        status = what_next(game) or "Anyone may play."
        facts = [listed(names[1:] or names), counted(game.so_far.played, "Turn")]
    if fault is not None:
        where = f" at line {fault.line}" if fault.line else ""
        status = f"Broken{where}: {fault.problems[0].message}"
    return Summary(hosted.name, title, status, [*facts, hosted.name], fault)
