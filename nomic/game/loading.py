"""The ways to get a Game, or a Verdict without one."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from os import PathLike
from pathlib import Path

from attrs import Factory, evolve, field, frozen

from nomic.discovery.installed import variant_ids
from nomic.engine.editions import LATEST_EDITION
from nomic.game.game import Game
from nomic.game.record_file import record_at
from nomic.game.walking import Visit, walk
from nomic.model.city import LONDON
from nomic.model.names import fold_space, quoted
from nomic.model.verdict import Outcome, Refusal, Step, Verdict, unreadable
from nomic.records.game_so_far import GameSoFar, refused
from nomic.records.gsd import is_document
from nomic.records.house_rule_files import with_hashes
from nomic.records.map_files import city_named
from nomic.records.replay import Run, Standings, run_record
from nomic.records.steps import Asides
from nomic.referees import referee_for
from nomic.storage.files import read_file


@frozen
class Replay:
    """A record, judged. `verdict` is that on the first thing that was not legal, if anything was not.

    `rulings` has the Verdict on each Play of the main line, and on each other entry there that was refused. `game` is
    the game as far as it stood, or None if the record could not even be begun.
    """

    game: Game | None
    rulings: tuple[Verdict, ...]
    verdict: Verdict
    _asides: Asides = field(default=Factory(Asides), eq=False, repr=False)
    _text: str = field(default="", eq=False, repr=False)
    _keep_going: bool = field(default=False, eq=False, repr=False)

    @property
    def main_verdict(self) -> Verdict:
        """Like `verdict`, but heeding no side line. If it is true, the game can go on."""
        if self.verdict or not self.game:
            return self.verdict
        return next((ruling for ruling in self.rulings if not ruling), _sound(self.game.is_fragment))

    @property
    def refusals(self) -> tuple[Verdict, ...]:
        """Everything that was refused, in side lines too, in the record's order."""
        return _refusals(self.rulings, self._asides)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Everything that happened on the main line, in order: Plays, directives and free Notes, and refusals too."""
        return self._asides.steps(self.rulings)

    def walk(self) -> Iterator[Visit]:
        """Each step, those of side lines too, in the record's order: its path, itself, and the Games before and after.

        A path is `(index,)` on the main line, and `(index, which side line, index within it, ...)` below. The Games
        are like those of `Game.history`. There are none, and so no steps, if `game` is None.
        """
        if not self.game or not self.steps:
            return iter(())
        standings: Standings = {}
        run_record(self._text, self.game.so_far.folder, keep_going=self._keep_going, standings=standings)
        return walk(self.steps, standings, self.game)


def _sound(is_fragment: bool) -> Verdict:
    return Verdict(Outcome.WELL_FORMED if is_fragment else Outcome.LEGAL)


def _refusals(rulings: Iterable[Verdict], asides: Asides) -> tuple[Verdict, ...]:
    refusals = [*(ruling for ruling in rulings if not ruling), *asides.refusals()]
    return tuple(sorted(refusals, key=lambda refusal: refusal.line))


def _replayed(run: Run, text: str = "", keep_going: bool = False) -> Replay:
    verdict = next(iter(_refusals(run.rulings, run.asides)), _sound(run.fragment))
    game = Game(run.so_far, run.text, run.turns, run.fragment) if run.so_far else None
    return Replay(game, run.rulings, verdict, run.asides, text, keep_going)


def _run(
    text: str,
    folder: str | PathLike[str] | None,
    keep_going: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Run:
    if is_document(text):
        from nomic.records.gsd_reading import run_document

        return run_document(text, None if folder is None else Path(folder))
    return run_record(text, None if folder is None else Path(folder), keep_going=keep_going, progress=progress)


def _whole(run: Run) -> Game:
    result = _replayed(run)
    if not result.main_verdict or not result.game:
        raise result.main_verdict.refusal()
    return result.game


def replay(
    text: str,
    folder: str | PathLike[str] | None = None,
    *,
    keep_going: bool = False,
    progress: Callable[[float], None] | None = None,
) -> Replay:
    """Judge a whole record, and never raise for a bad one. With `keep_going`, skip each bad Play and go on.

    `folder` is where `@ruleset` may read, and `progress` is told now and then what fraction is done.
    """
    return _replayed(_run(text, folder, keep_going, progress), text, keep_going)


def loads(text: str, folder: str | PathLike[str] | None = None) -> Game:
    """The Game that a record or a plain GSD leads to. Raises `Refusal` at the main line's first refusal."""
    return _whole(_run(text, folder))


def load(path: str | PathLike[str]) -> Game:
    """The Game in a file."""
    file = record_at(Path(path))
    return loads(read_file(file).text, file.absolute().parent)


def new_game(
    players: Iterable[str] = (),
    variants: Iterable[str] = (),
    *,
    title: str = "",
    directives: Iterable[str] = (),
    folder: str | PathLike[str] | None = None,
    make_up: bool = False,
    edition: int = LATEST_EDITION,
    map: str = "",
) -> Game:
    """A game that has not begun. `directives` are further lines for its record, such as `@time Sat 1000`.

    With `make_up`, whatever Players, Teams or bases the rules need and the arguments lack are invented. `map` is a
    bundled Map's name, or that of a Map's file in `folder`.
    """
    ids = variant_ids(variants.split(",") if isinstance(variants, str) else variants)
    names = [fold_space(name) for name in ([players] if isinstance(players, str) else players)]
    names = referee_for(ids).made_up(names) if make_up else names
    extra = ["@" + fold_space(line).removeprefix("@") for line in directives]
    late = [line for line in extra if re.match(r"@(set|join|by|inactive|address)\b", line)]
    lines = [line for line in extra if re.match(r"(?i)@ ?edition\b", line)] or [f"@edition {edition}"]
    extra = [line for line in extra if line not in lines]
    if title.strip():
        lines.append(f"@game {fold_space(title)}")
    if ids:
        lines.append(f"@variants {', '.join(ids)}")
    if map.strip() and map.lower() != LONDON:
        lines.append(f"@map {fold_space(map)}")
    lines += [line for line in extra if line not in late] + referee_for(ids).set_up(names) + late
    for name in names:
        if re.search(r"(?:^|\s)#(?![0-9])", name):
            raise unreadable(f'A name may not hold "#", as {quoted(name)} does.')
    game = loads("".join(f"{line}\n" for line in lines), folder)
    return evolve(game, text=with_hashes(game.record(), game.so_far.folder))


def start_of(variants: Iterable[str], map: str = "") -> Game:
    """Rules with no position. `map` is a bundled Map's name, or the path of a Map's file."""
    city = city_named(Path(map).name, Path(map).absolute().parent) if map else None
    return Game(GameSoFar.at_start(variant_ids(variants), LATEST_EDITION, city=city), "", (), True)


def check(play: str, variants: Iterable[str] | None = None, *, map: str = "") -> Verdict:
    """Judge a Play with no game, by the latest edition. With no `variants`, try Vanilla and then each Variant."""
    try:
        start = start_of(variants or (), map)
    except Refusal as refusal:
        return refused(refusal)
    return start.attempt(play, assume=variants is None)[1]
