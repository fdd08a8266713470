"""The secrets in the links, and who sits where. They are kept in one file that only its owner can read."""

import json
import re
import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from nomic.model.verdict import unreadable
from nomic.storage.files import read_bytes, replace_private_file

FILE = ".nomic-links.json"
FORMAT = 1


class Seat(NamedTuple):
    """A person's seat has a secret, and a bot's has the bot's name."""

    secret: str = ""
    bot: str = ""


class Table(NamedTuple):
    watch: str
    seats: dict[str, Seat]
    coach: bool = False


class Pass(NamedTuple):
    """What a link admits to: a game, as a Player or else as a watcher."""

    name: str
    player: str | None


def _secret() -> str:
    return secrets.token_urlsafe(24)


def _digest(secret: str) -> bytes:
    """Secrets are looked up by this, so that the time taken says nothing of them."""
    return sha256(secret.encode(errors="replace")).digest()


def _checked(secret: object) -> str:
    if not isinstance(secret, str) or not re.fullmatch(r"[\w-]{32,}", secret):
        raise ValueError("a secret is too short")
    return secret


def _table(data: Any) -> Table:
    seats = {
        player: Seat(bot=str(seat["bot"])) if seat["bot"] else Seat(_checked(seat["secret"]))
        for player, seat in data["seats"].items()
    }
    return Table(_checked(data["watch"]), seats, bool(data["coach"]))


class Links:
    """Every change is saved before it counts."""

    def __init__(self, folder: Path) -> None:
        self._path, self._lock = folder / FILE, threading.RLock()
        self._passes: dict[bytes, Pass] = {}
        if self._path.exists():
            self._hold(*self._read())
            with suppress(OSError):
                self._path.chmod(0o600)
        else:
            self._save(_secret(), {})

    def _read(self) -> tuple[str, dict[str, Table]]:
        try:
            data = json.loads(read_bytes(self._path))
            if data["format"] != FORMAT:
                message = f"{self._path} is of format {data['format']!r:.20}, and this referee reads format {FORMAT}."
                raise unreadable(message, "Upgrade mornington-nomic.")
            return _checked(data["speaker"]), {name: _table(each) for name, each in data["games"].items()}
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            hint = "Mend it, or delete it and send everyone a new link. The games are not in it."
            raise unreadable(f"{self._path} is damaged.", hint) from None

    def _hold(self, speaker: str, tables: dict[str, Table]) -> None:
        passes = {}
        for name, table in tables.items():
            passes[_digest(table.watch)] = Pass(name, None)
            passes |= {_digest(seat.secret): Pass(name, player) for player, seat in table.seats.items() if seat.secret}
        self.speaker, self.tables, self._passes = speaker, tables, passes

    def _save(self, speaker: str, tables: dict[str, Table]) -> None:
        games = {
            name: table._asdict() | {"seats": {player: seat._asdict() for player, seat in table.seats.items()}}
            for name, table in tables.items()
        }
        replace_private_file(self._path, json.dumps({"format": FORMAT, "speaker": speaker, "games": games}).encode())
        self._hold(speaker, tables)

    def _put(self, name: str, table: Table) -> Table:
        if table != self.tables.get(name):
            self._save(self.speaker, {**self.tables, name: table})
        return table

    def is_speaker(self, secret: str) -> bool:
        return secrets.compare_digest(_digest(secret), _digest(self.speaker))

    def find(self, secret: str) -> Pass | None:
        return self._passes.get(_digest(secret))

    def table(self, name: str, players: Iterable[str] = ()) -> Table:
        """A game's links. Any of these Players who has no seat is given one."""
        with self._lock:
            table = self.tables.get(name) or Table(_secret(), {})
            new = {player: Seat(_secret()) for player in players if player not in table.seats}
            return self._put(name, table._replace(seats=table.seats | new))

    def start(self, name: str, coach: bool = False) -> None:
        """Forget any earlier game of this name."""
        with self._lock:
            self._put(name, Table(_secret(), {}, coach))

    def seat(self, name: str, player: str, bot: str = "") -> None:
        """Give a seat to a bot, or else to a person with a new link. Its old link stops working."""
        with self._lock:
            table = self.table(name)
            self._put(name, table._replace(seats=table.seats | {player: Seat(bot=bot) if bot else Seat(_secret())}))

    def renew_watch(self, name: str) -> None:
        with self._lock:
            self._put(name, self.table(name)._replace(watch=_secret()))

    def renew_speaker(self) -> None:
        with self._lock:
            self._save(_secret(), self.tables)

    def bots(self, name: str) -> dict[str, str]:
        table = self.tables.get(name)
        return {player: seat.bot for player, seat in table.seats.items() if seat.bot} if table else {}
