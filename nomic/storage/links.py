"""The links file of a folder that is served: every link's secret, and who has each seat. Only its owner may read it."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from nomic.model.verdict import Refusal, unreadable
from nomic.storage.files import read_bytes, replace_private_file

FILE = ".nomic-links.json"
FORMAT = 2


class Seat(NamedTuple):
    """A person's seat has a secret, and a bot's has the bot's name."""

    secret: str = ""
    bot: str = ""


class Opening(NamedTuple):
    """Digests of how a record begins, which tell its game from a later one with the same file name."""

    set_up: str
    plays: tuple[str, ...]


class GameLinks(NamedTuple):
    """`watch` is the watchers' secret. There is no `opening` until the record has been read.

    A game's `rematch` is a random word, which is also the `origin` of the game that is its rematch.
    """

    watch: str
    seats: dict[str, Seat]
    coach: bool = False
    opening: Opening | None = None
    rematch: str = ""
    origin: str = ""


class FolderLinks(NamedTuple):
    """The Speaker's secret, each game's links by its file name, and the secret of each member of a Lounge."""

    speaker: str
    games: dict[str, GameLinks]
    members: dict[str, str]

    def secrets(self) -> set[str]:
        found = {self.speaker, *self.members.values()}
        for game in self.games.values():
            found |= {game.watch, *(seat.secret for seat in game.seats.values() if seat.secret)}
        return found


def secrets_beside(folder: Path) -> set[str]:
    """The secret of every link that works. There are none if the folder has no links file that can be read."""
    with suppress(Refusal, OSError):
        if (folder / FILE).is_file():
            return read_links(folder).secrets()
    return set()


def read_links(folder: Path) -> FolderLinks:
    """Format 1 is format 2 with no members."""
    path = folder / FILE
    try:
        data = json.loads(read_bytes(path))
        if data["format"] not in (1, FORMAT):
            message = f"{path} is of format {data['format']!r:.20}, and this referee reads up to format {FORMAT}."
            raise unreadable(message, "Upgrade mornington-nomic.")
        games = {name: _game(each) for name, each in data["games"].items()}
        members = {} if data["format"] == 1 else {name: _checked(each) for name, each in data["members"].items()}
        return FolderLinks(_checked(data["speaker"]), games, members)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        hint = "Mend it, or delete it and send everyone a new link. The games are not in it."
        raise unreadable(f"{path} is damaged.", hint) from None


def write_links(folder: Path, links: FolderLinks) -> None:
    games = {
        name: game._asdict() | {"seats": {player: seat._asdict() for player, seat in game.seats.items()}}
        for name, game in links.games.items()
    }
    data = {"format": FORMAT, "speaker": links.speaker, "members": links.members, "games": games}
    replace_private_file(folder / FILE, json.dumps(data).encode())


def _checked(secret: object) -> str:
    if not isinstance(secret, str) or not re.fullmatch(r"[\w-]{32,}", secret):
        raise ValueError("a secret is too short")
    return secret


def _game(data: Any) -> GameLinks:
    seats = {
        player: Seat(bot=str(seat["bot"])) if seat["bot"] else Seat(_checked(seat["secret"]))
        for player, seat in data["seats"].items()
    }
    game = GameLinks(_checked(data["watch"]), seats, bool(data["coach"]))
    game = game._replace(rematch=str(data.get("rematch", "")), origin=str(data.get("origin", "")))
    if not data.get("opening"):
        return game
    set_up, plays = data["opening"]
    return game._replace(opening=Opening(set_up, tuple(plays)))
