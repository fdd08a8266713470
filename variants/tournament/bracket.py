"""A Tournament is a folder: `tournament.json` and a record for each Game. All else follows from those."""

import json
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import nomic
from nomic.command import create_file, read_file
from nomic.lounge.folder import lounge_of
from nomic.lounge.overview import overview
from nomic.lounge.starting import start_game
from nomic.plugin import listed, unreadable
from nomic.vanilla import people

_FILE = "tournament.json"
_FORMAT = 1
# That of a folder's second or later Tournament, whose Games have its `number` in their file names.
_LATER_FORMAT = 2


class Match(NamedTuple):
    """`status` is `not started`, `in play` or `finished`."""

    title: str
    file: str
    players: tuple[str, ...]
    status: str
    winner: str | None
    to_play: str | None

    @property
    def result(self) -> str:
        if self.winner:
            return f"won by {self.winner}"
        return f"{self.to_play} to play" if self.to_play else self.status


class Round(NamedTuple):
    number: int
    matches: list[Match]
    bye: str | None

    @property
    def is_final(self) -> bool:
        return len(self.matches) == 1 and not self.bye

    @property
    def survivors(self) -> list[str] | None:
        """Who goes through, once every Game is over."""
        winners = [match.winner for match in self.matches if match.winner]
        return [*winners, *filter(None, [self.bye])] if len(winners) == len(self.matches) else None

    @property
    def due(self) -> list[Match]:
        return [match for match in self.matches if match.status == "not started"]

    @property
    def champion(self) -> str | None:
        return self.matches[0].winner if self.is_final else None


def _read_edition(path: Path, edition: object) -> int:
    if not isinstance(edition, int) or isinstance(edition, bool) or edition < 1:
        raise unreadable(f"The edition in {path} must be a whole number from 1 up.", "With none, it is edition 1.")
    if edition > (latest := nomic.new_game(("A", "B")).edition):
        raise unreadable(
            f"{path} is of a later edition than {latest}, the last that this nomic knows.", "Upgrade nomic."
        )
    return edition


class Tournament(NamedTuple):
    folder: Path
    name: str
    seed: int
    players: list[str]
    variants: list[str]
    edition: int
    number: int = 1

    @staticmethod
    def is_in(folder: Path) -> bool:
        return (folder / _FILE).exists()

    @staticmethod
    def declare(folder: Path, name: str, seed: int, players: Sequence[str], variants: Sequence[str]) -> "Tournament":
        """Sign the Players up. Nothing is written unless any two of them could play.

        In a folder whose Tournament has been won, this is the next one, and the old file is kept under its number.
        """
        pair = nomic.new_game(("A", "B"), [*variants, "tournament-play"], title=f"{name} R1-1")
        rules = pair.state.rules
        if len(players) < (needed := rules.value("tournament.entrants", int)) and "2.7.1" not in rules.suspended:
            raise rules.illegal("2.7.1", f"A Tournament needs {needed} Players; this has {len(players)}.")
        names = people(nomic.new_game(players).state)
        if len(names) != len(players):
            raise unreadable("Give each Player as one argument, and leave out the Drone.")
        allowed = overview(folder).members if lounge_of(folder) else names
        if strangers := [name for name in names if name not in allowed]:
            raise unreadable(f"Only the Lounge's members can enter, and that leaves out {listed(strangers)}.")
        last = Tournament.open(folder) if Tournament.is_in(folder) else None
        if last and not list(last.rounds())[-1].champion:
            raise unreadable(f"{folder} holds a Tournament already.", "Finish it, or choose another folder.")
        number = last.number + 1 if last else 1
        tournament = Tournament(folder, name, seed, names, list(pair.variants), pair.edition, number)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unreadable(f"Cannot make the folder {folder}: {error.strerror}.") from None
        if any(folder.glob(f"{tournament._prefix}R[0-9]*-[0-9]*.mn")):
            raise unreadable(f"{folder} holds a Tournament's Games already.", "Choose another folder.")
        data = {
            "format": _FORMAT,
            "name": name,
            "seed": seed,
            "players": names,
            "variants": tournament.variants,
            "edition": tournament.edition,
        }
        if last:
            data |= {"format": _LATER_FORMAT, "number": number}
            try:
                (folder / _FILE).rename(folder / f"tournament-{last.number}.json")
            except OSError as error:
                raise unreadable(f"Cannot put away {folder / _FILE}: {error.strerror}.") from None
        create_file(folder / _FILE, json.dumps(data, indent=2, ensure_ascii=False) + "\n")
        return tournament

    @staticmethod
    def open(folder: Path) -> "Tournament":
        path = folder / _FILE
        try:
            data = json.loads(read_file(path).text)
        except (ValueError, RecursionError) as error:
            raise unreadable(f"{path} is not valid JSON: {error}.") from None
        match data:
            case {
                "format": 1 | 2,
                "name": str(name),
                "seed": int(seed),
                "players": [_, _, *_] as players,
                "variants": [*ids],
            }:
                number = data.get("number") if data["format"] == _LATER_FORMAT else 1
                is_text = all(isinstance(each, str) for each in (*players, *ids))
                if is_text and len(set(players)) == len(players) and isinstance(number, int):
                    edition = _read_edition(path, data.get("edition", 1))
                    return Tournament(folder, name, seed, list(players), ids, edition, number)
        raise unreadable(
            f"{path} is not a Tournament of format {_FORMAT} or {_LATER_FORMAT}.",
            "It needs a name, seed, players and variants.",
        )

    @property
    def _prefix(self) -> str:
        return f"T{self.number}-" if self.number > 1 else ""

    def rounds(self, load: Callable[[Path], nomic.Game] = nomic.load) -> Iterator[Round]:
        """Each Round that can be drawn. The last is unfinished, or is the Final."""
        competing: list[str] | None = self.players
        number = 0
        while competing and len(competing) > 1:
            number += 1
            drawn = self._draw(competing, number)
            pairs = zip(drawn[::2], drawn[1::2], strict=False)
            matches = [self._match(f"R{number}-{index}", pair, load) for index, pair in enumerate(pairs, 1)]
            round = Round(number, matches, drawn[-1] if len(drawn) % 2 else None)
            yield round
            competing = round.survivors

    def _draw(self, players: list[str], round: int) -> list[str]:
        """2.7.2. A hash, unlike `random`, gives the same draw on every Python for ever."""
        return sorted(players, key=lambda name: sha256(f"{self.seed}/{round}/{name}".encode(errors="replace")).digest())

    def _match(self, identifier: str, players: tuple[str, str], load: Callable[[Path], nomic.Game]) -> Match:
        title, path = f"{self.name} {identifier}", self.folder / f"{self._prefix}{identifier}.mn"
        if not path.exists():
            return Match(title, path.name, players, "not started", None, None)
        try:
            game = load(path)
            seated = people(game.at_turn(0).state) if game.turns else people(game.state)
        except nomic.Refusal as refusal:
            raise unreadable(f"{path} does not stand: {refusal}", f"`nomic replay {path}` shows where.") from None
        if not {*seated, *game.winners} <= set(players):
            raise unreadable(f"{path} should be between {listed(players)}.", "Has an earlier result been changed?")
        winner = game.winners[0] if game.winners else None
        return Match(title, path.name, players, "finished" if winner else "in play", winner, game.to_play)

    def advance(self, moment: datetime | None = None) -> list[Match]:
        """Start each Game that is due, and say which those were."""
        *_, last = self.rounds()
        for match in last.due:
            self._start(match, moment)
        return last.due

    def _start(self, match: Match, moment: datetime | None) -> None:
        if lounge_of(self.folder):
            name = match.file.removesuffix(".mn")
            start_game(self.folder, name, match.players, self.variants, title=match.title, moment=moment)
            return
        game = nomic.new_game(match.players, self.variants, title=match.title, edition=self.edition)
        create_file(self.folder / match.file, game.record())
