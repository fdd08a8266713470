"""A Tournament is a folder: `tournament.json` and a record for each Game. All else follows from those."""

import json
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import nomic
from nomic.command import create_file, read_file
from nomic.plugin import listed, unreadable
from nomic.vanilla import people

_FILE = "tournament.json"
_FORMAT = 1


class Match(NamedTuple):
    """`status` is `not started`, `in play` or `finished`."""

    title: str
    file: str
    players: tuple[str, ...]
    status: str
    winner: str | None
    to_play: str | None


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

    @staticmethod
    def declare(folder: Path, name: str, seed: int, players: Sequence[str], variants: Sequence[str]) -> "Tournament":
        """Sign the Players up. Nothing is written unless any two of them could play."""
        pair = nomic.new_game(("A", "B"), [*variants, "tournament-play"], title=f"{name} R1-1")
        rules = pair.state.rules
        if len(players) < (needed := rules.value("tournament.entrants", int)) and "2.7.1" not in rules.suspended:
            raise rules.illegal("2.7.1", f"A Tournament needs {needed} Players; this has {len(players)}.")
        names = people(nomic.new_game(players).state)
        if len(names) != len(players):
            raise unreadable("Give each Player as one argument, and leave out the Drone.")
        tournament = Tournament(folder, name, seed, names, list(pair.variants), pair.edition)
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise unreadable(f"Cannot make the folder {folder}: {error.strerror}.") from None
        if any(folder.glob("R*-*.mn")):
            raise unreadable(f"{folder} holds a Tournament's Games already.", "Choose another folder.")
        data = {
            "format": _FORMAT,
            "name": name,
            "seed": seed,
            "players": names,
            "variants": tournament.variants,
            "edition": tournament.edition,
        }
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
                "format": 1,
                "name": str(name),
                "seed": int(seed),
                "players": [_, _, *_] as players,
                "variants": [*ids],
            }:
                if all(isinstance(each, str) for each in (*players, *ids)) and len(set(players)) == len(players):
                    return Tournament(
                        folder, name, seed, list(players), ids, _read_edition(path, data.get("edition", 1))
                    )
        raise unreadable(
            f"{path} is not a Tournament of format {_FORMAT}.", "It needs a name, seed, players and variants."
        )

    def rounds(self) -> Iterator[Round]:
        """Each Round that can be drawn. The last is unfinished, or is the Final."""
        competing: list[str] | None = self.players
        number = 0
        while competing and len(competing) > 1:
            number += 1
            drawn = self._draw(competing, number)
            pairs = zip(drawn[::2], drawn[1::2], strict=False)
            matches = [self._match(f"R{number}-{index}", pair) for index, pair in enumerate(pairs, 1)]
            round = Round(number, matches, drawn[-1] if len(drawn) % 2 else None)
            yield round
            competing = round.survivors

    def _draw(self, players: list[str], round: int) -> list[str]:
        """2.7.2. A hash, unlike `random`, gives the same draw on every Python for ever."""
        return sorted(players, key=lambda name: sha256(f"{self.seed}/{round}/{name}".encode(errors="replace")).digest())

    def _match(self, identifier: str, players: tuple[str, str]) -> Match:
        title, path = f"{self.name} {identifier}", self.folder / f"{identifier}.mn"
        if not path.exists():
            return Match(title, path.name, players, "not started", None, None)
        try:
            game = nomic.load(path)
            seated = people(game.at_turn(0).state) if game.turns else people(game.state)
        except nomic.Refusal as refusal:
            raise unreadable(f"{path} does not stand: {refusal}", f"`nomic replay {path}` shows where.") from None
        if not {*seated, *game.winners} <= set(players):
            raise unreadable(f"{path} should be between {listed(players)}.", "Has an earlier result been changed?")
        winner = game.winners[0] if game.winners else None
        return Match(title, path.name, players, "finished" if winner else "in play", winner, game.to_play)

    def start(self, match: Match) -> None:
        game = nomic.new_game(match.players, self.variants, title=match.title, edition=self.edition)
        create_file(self.folder / match.file, game.record())
