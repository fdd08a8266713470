"""How each of a Lounge's games stands. A record is replayed only when its file has changed."""

import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from nomic.game.game import Game
from nomic.game.loading import replay
from nomic.game.record_file import read_record
from nomic.lounge.digest import Digest
from nomic.lounge.folder import Mark, game_files, mark_in, read_cache, set_up_of, stamp_of, write_cache
from nomic.model.lounge import Result
from nomic.model.state import State
from nomic.model.verdict import Refusal
from nomic.vanilla import people
from nomic.views.addresses import public_refusal

_CACHE = ".nomic-games.json"


class GameSummary(NamedTuple):
    """`fault` says what is wrong with the file, and anyone may see it. `points` has each Player's gain or loss."""

    title: str = ""
    players: tuple[str, ...] = ()
    to_play: str | None = None
    winners: tuple[str, ...] = ()
    is_over: bool = False
    played: int = 0
    deadline: datetime | None = None
    variants: tuple[str, ...] = ()
    fault: str = ""
    points: tuple[tuple[str, int], ...] = ()
    mark: Mark | None = None

    @property
    def result(self) -> Result:
        return Result(True, self.winners, self.points) if self.is_over else Result()


def people_of(game: Game, players: Sequence[str]) -> tuple[str, ...]:
    """In a game of two sides, the members are those who play for a side."""
    if isinstance(game.state, State):
        return tuple(players)
    return tuple(name for side in players for name in game.so_far.referee.proxies(game.state, side) or [side])


def summary_of(game: Game) -> GameSummary:
    text, points = game.record(), []
    if isinstance(game.state, State):
        at_first = dict(re.findall(r"(?m)^@set (.+) points ([0-9]{1,9})\s*$", set_up_of(text)))
        for name in people(game.state):
            if change := game.state.players[name].points - int(at_first.get(name, 0)):
                points.append((name, change))
    to_play = next(iter(people_of(game, [game.to_play] if game.to_play else [])), None)
    standing = game.title, people_of(game, game.players), to_play, people_of(game, game.winners), game.is_over
    return GameSummary(*standing, game.so_far.played, game.deadline, game.variants, "", tuple(points), mark_in(text))


def _summary_in(path: Path) -> GameSummary:
    try:
        text = read_record(path).text
    except Refusal as refusal:
        return GameSummary(fault=refusal.problems[0].message)
    if not (mark := mark_in(text)):
        return GameSummary()
    replayed = replay(text, path.parent)
    if not replayed.main_verdict:
        return GameSummary(fault=f"It does not stand: {public_refusal(replayed.main_verdict).refusal()}", mark=mark)
    if not replayed.game or replayed.game.is_fragment:
        return GameSummary(fault="It has no Players.", mark=mark)
    return summary_of(replayed.game)


def _read(row: Any) -> GameSummary:
    summary = GameSummary(*row)
    return summary._replace(
        players=tuple(summary.players),
        winners=tuple(summary.winners),
        deadline=datetime.fromisoformat(row[6]) if summary.deadline else None,
        variants=tuple(summary.variants),
        points=tuple((name, change) for name, change in summary.points),
        mark=Mark(*summary.mark) if summary.mark else None,
    )


def fault_of_mark(file: str, mark: Mark, digest: Digest) -> str:
    if mark.had is not None and (mark.had > len(digest.notices) or mark.digest != digest.of_first(mark.had)):
        return (
            "It has had changes that lounge.mn no longer holds, so it is given no more. "
            f'Set its rules right, and then give it "@lounge-game {file}".'
        )
    if mark.file != file:
        return f"It was {mark.file}, and counts in the standings only under that name."
    return ""


def summaries(folder: Path, digest: Digest) -> dict[str, GameSummary]:
    """Each game by its file's name, those that are missing too. A record that the Lounge did not start is left out."""
    kept = read_cache(folder / _CACHE, lambda data: {file: (at, _read(row)) for file, (at, row) in data.items()}) or {}
    now = {}
    for file in game_files(folder):
        stamp = stamp_of(folder / file)
        is_known = file in kept and kept[file][0] == stamp and not kept[file][1].fault
        now[file] = kept[file] if is_known else (stamp, _summary_in(folder / file))
    if now != kept:
        write_cache(folder / _CACHE, now)
    found = {}
    for file, (_, summary) in now.items():
        if summary.mark:
            is_spared = summary.is_over and summary.mark.file == file
            found[file] = summary._replace(
                fault=summary.fault or ("" if is_spared else fault_of_mark(file, summary.mark, digest))
            )
        elif file in digest.results:
            found[file] = summary._replace(fault=summary.fault or "It has lost its @lounge-game line.")
    for file, result in digest.results.items():
        if file not in now:
            found[file] = GameSummary(winners=result.winners, is_over=result.is_over, fault="Its file is missing.")
    return dict(sorted(found.items()))
