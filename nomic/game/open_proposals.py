"""What each open proposal would do if it passed now, as the referee understands it.

This is worked out only when it is shown. It is no part of the GSD, whose words must not change with the referee's.
"""

from functools import lru_cache
from typing import Any

from attrs import field, frozen

from nomic.assembly.differences import said_back
from nomic.assembly.meeting import Change
from nomic.assembly.proposals import Assembly
from nomic.crescent.referee import Crescent
from nomic.game.game import Game
from nomic.model.rules import Ruleset
from nomic.model.section import Section
from nomic.model.state import State
from nomic.model.verdict import Envelope, Refusal
from nomic.records.gsd import END, HEADING, SHORT_END


@frozen
class _Setting:
    """All that a change's meaning rests on. The rest of the `state` is not compared, so a Play spoils no cache."""

    referee: Crescent
    rules: Ruleset
    players: tuple[str, ...]
    state: State = field(eq=False)


def meanings(game: Game) -> dict[str, tuple[str, ...]]:
    """For each open proposal's number, a paragraph on each thing that it would do to the rules now in force."""
    referee = game.so_far.referee
    if not isinstance(referee, Crescent):
        return {}
    setting = _Setting(referee, game.state.rules, game.players, game.state)
    proposals = game.state.get(Assembly).open_proposals
    return {proposal.number: _meaning(setting, proposal.changes) for proposal in proposals}


def described_with_meanings(game: Game) -> dict[str, Any]:
    """The `state` object of the JSON, with a `meaning` for each open proposal."""
    data = game.describe()
    for number, meaning in meanings(game).items():
        data["proposals"][number]["meaning"] = list(meaning)
    return data


@lru_cache(maxsize=512)
def _meaning(setting: _Setting, changes: tuple[str, ...]) -> tuple[str, ...]:
    table = setting.referee.table(setting.state, Envelope(explain=False))
    try:
        after = setting.referee.meeting_on(table).with_changes(table, map(Change, changes))
    except Refusal as refusal:
        return (f"As things stand it could not take effect. {refusal.problems[0].message}",)
    return tuple(said_back(table.rules, after.rules))


def side_by_side(game: Game) -> list[Section]:
    """A Section for each open proposal, with its author's words and then the referee's."""
    sections = []
    for number, meaning in meanings(game).items():
        proposal = game.state.get(Assembly).proposals[number]
        title = _unlike_a_gsd(f'{proposal}, "{proposal.title}"')
        lines = [f"{proposal.author} wrote: {proposal.text}", *meaning]
        sections.append(Section(title, [(_unlike_a_gsd(line),) for line in lines]))
    return sections


def _unlike_a_gsd(line: str) -> str:
    """Words that open or close a GSD go in small letters, or the true one beside them would not read back."""
    for words in (HEADING, END, SHORT_END):
        line = line.replace(words, words.lower())
    return line
