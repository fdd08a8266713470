"""A Lounge as a whole: the page that a Speaker would send round each week."""

from functools import cached_property
from pathlib import Path
from typing import Any

from attrs import evolve, frozen

from nomic.assembly.proposals import Assembly
from nomic.crescent.results import Member, members_of
from nomic.game.game import Game
from nomic.game.loading import load
from nomic.game.open_proposals import described_with_meanings, side_by_side
from nomic.lounge.digest import digest_of
from nomic.lounge.folder import FILE
from nomic.lounge.summaries import GameSummary, summaries
from nomic.model.clock import write_moment
from nomic.model.lounge import Lounge
from nomic.model.names import counted, listed
from nomic.model.section import Section
from nomic.model.state import State, with_slice

_LATEST = 5


@frozen(slots=False)
class Overview:
    folder: Path
    games: dict[str, GameSummary]

    @cached_property
    def game(self) -> Game:
        """`lounge.mn`, with any result that it has not yet been given."""
        game = load(self.folder / FILE)
        lounge = game.state.get(Lounge)
        results = lounge.results
        for file, summary in self.games.items():
            is_sound = summary.players and summary.mark and summary.mark.file == file
            if is_sound and results.get(file) != summary.result:
                results = results.without(file).set(file, summary.result)
        state: State = evolve(game.state, slices=with_slice(game.state.slices, lounge._replace(results=results)))
        return evolve(game, so_far=evolve(game.so_far, state=state))

    @cached_property
    def members(self) -> dict[str, Member]:
        return members_of(self.game.state)

    def describe(self) -> dict[str, Any]:
        games = {file: _described(summary) for file, summary in self.games.items()}
        return described_with_meanings(self.game) | {"games": games}

    def sections(self) -> list[Section]:
        standings, paused, proposals, rules = self.game.so_far.referee.sections(self.game.state)
        faults = [(f"{file}: {summary.fault}",) for file, summary in self.games.items() if summary.fault]
        sections = [
            Section("THE LOUNGE", [(self.game.title or self.folder.name,)]),
            paused,
            standings,
            self._in_play(),
            self._finished(),
            Section("Faults", faults),
            proposals,
            *side_by_side(self.game),
            self._decided(),
            rules,
        ]
        return [section for section in sections if section.rows]

    def _in_play(self) -> Section:
        rows = [
            (file, ", ".join(name for name in game.players if name != "Drone"), game.to_play or "anyone", _by(game))
            for file, game in self.games.items()
            if game.players and not game.is_over
        ]
        return Section("Games in Play", rows, ("Game", "Players", "To play", "By"))

    def _finished(self) -> Section:
        over = [(file, result) for file, result in self.game.state.get(Lounge).results.items() if result.is_over]
        rows = [(file, listed(result.winners) or "nobody") for file, result in reversed(over[-_LATEST:])]
        return Section(f"Latest Results, of {counted(len(over), 'Game')}", rows, ("Game", "Won by"))

    def _decided(self) -> Section:
        decided = [each for each in self.game.state.get(Assembly).proposals.values() if each.status != "open"]
        rows = [(each.number, f'"{each.title}"', each.author, each.status) for each in reversed(decided[-_LATEST:])]
        return Section("Latest Votes", rows, ("No.", "Title", "Author", "Outcome"))


def _by(game: GameSummary) -> str:
    return write_moment(game.deadline) if game.deadline else ""


def _described(game: GameSummary) -> dict[str, Any]:
    return {
        "title": game.title,
        "players": list(game.players),
        "to_play": game.to_play,
        "winners": list(game.winners),
        "over": game.is_over,
        "deadline": _by(game) or None,
        "fault": game.fault or None,
    }


def overview(folder: Path) -> Overview:
    """It takes no lock, and writes nothing but caches. Raises `Refusal` if `lounge.mn` does not stand."""
    folder = folder.resolve()
    return Overview(folder, summaries(folder, digest_of(folder)))
