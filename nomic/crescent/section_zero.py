"""The Assembly as it sits in a game of Mornington Crescent. This is loaded only when one of its directives is met."""

from collections.abc import Callable, Iterable

from nomic.assembly.business import carry_out
from nomic.assembly.meeting import Change, Meeting
from nomic.assembly.restoring import restore
from nomic.engine import hookspecs
from nomic.engine.referee import Directive
from nomic.engine.table import Table
from nomic.model.dated import time_of
from nomic.model.names import listed
from nomic.model.verdict import unreadable
from nomic.reading.language import Language
from nomic.vanilla import last_posted, people

MakeChange = Callable[[Table, str, int], None]


def meeting_at(table: Table, language: Language, change: MakeChange) -> Meeting:
    def with_changes(before: Table, changes: Iterable[Change]) -> Table:
        after = before.fork()
        for each in changes:
            change(after, each.text, each.offset)
        after.hooks.run(hookspecs.settle, after)
        return after

    members = people(table)
    voters = [name for name in members if table.players[name].active]
    return Meeting(table, members, voters, lambda text: str(language.read(table, "player", text)), with_changes)


def after_business(meeting: Meeting, directive: Directive) -> Table:
    table = meeting.table
    if not table.players:
        raise unreadable("This game has no Players.", "@players comes first.")
    if directive.name == "set":
        restore(meeting, directive.words)
        return table
    if table.winners:
        table.forbid("0.3.a/over", f"The game is over: {listed(table.winners)} won.")
    now, is_own = time_of(table.envelope)
    last_play = last_posted(table)
    is_backdated = now is not None and last_play is not None and now < last_play
    return carry_out(meeting, directive, now, is_checked=is_own and not is_backdated)
