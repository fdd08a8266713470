"""Give out a folder's links, replace them, and say whose a link is."""

import secrets
import threading
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from nomic.storage.files import StorageFailure
from nomic.storage.links import FILE, FolderLinks, GameLinks, Opening, Seat, read_links, write_links
from nomic.web.openings import is_same_game


class LinkHolder(NamedTuple):
    """What a link admits to: a game, as a Player or else as a watcher."""

    name: str
    player: str | None


def _secret() -> str:
    return secrets.token_urlsafe(24)


def _digest(secret: str) -> bytes:
    """Secrets are looked up by this, so that the time taken says nothing of them."""
    return sha256(secret.encode(errors="replace")).digest()


class Links:
    """A new link is saved before it works."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.RLock()
        self._openings: dict[str, Opening] = {}
        self._has_news = False
        if (folder / FILE).exists():
            self._hold(*read_links(folder))
            with suppress(OSError):
                (folder / FILE).chmod(0o600)
        else:
            self._save(_secret(), {}, {})

    def _hold(self, speaker: str, games: dict[str, GameLinks], members: dict[str, str]) -> None:
        holders = {}
        for name, game in games.items():
            holders[_digest(game.watch)] = LinkHolder(name, None)
            for player, seat in game.seats.items():
                if seat.secret:
                    holders[_digest(seat.secret)] = LinkHolder(name, player)
        self.speaker, self.games, self._holders = speaker, games, holders
        self.members, self._members = members, {_digest(secret): name for name, secret in members.items()}
        self._secrets = frozenset(FolderLinks(speaker, games, members).secrets())

    def _save(self, speaker: str, games: dict[str, GameLinks], members: dict[str, str]) -> None:
        write_links(self._folder, FolderLinks(speaker, games, members))
        self._hold(speaker, games, members)
        self._has_news = False

    def _put(self, name: str, game: GameLinks) -> GameLinks:
        if game != self.games.get(name):
            self._save(self.speaker, {**self.games, name: game}, self.members)
        return game

    def _fresh(self, name: str, coach: bool = False) -> GameLinks:
        return GameLinks(_secret(), {}, coach, self._openings.get(name))

    def is_speaker(self, secret: str) -> bool:
        return secrets.compare_digest(_digest(secret), _digest(self.speaker))

    def find(self, secret: str) -> LinkHolder | None:
        return self._holders.get(_digest(secret))

    def find_member(self, secret: str) -> str | None:
        return self._members.get(_digest(secret))

    def secrets(self) -> frozenset[str]:
        return self._secrets

    def of_game(self, name: str, players: Iterable[str] = ()) -> GameLinks:
        """A game's links. Any of these Players who has no seat is given one."""
        with self._lock:
            game = self.games.get(name) or self._fresh(name)
            new = {player: Seat(_secret()) for player in players if player not in game.seats}
            return self._put(name, game._replace(seats=game.seats | new))

    def follow(self, name: str, opening: Opening, is_our_change: bool) -> None:
        """Note how a record now begins. If another game has taken its file name, the links of the old one end."""
        with self._lock:
            self._openings[name] = opening
            game = self.games.get(name)
            if not game or game.opening == opening:
                return
            self.games, self._has_news = {**self.games, name: game._replace(opening=opening)}, True
            if game.opening and not is_our_change and not is_same_game(game.opening, opening):
                others = {other: links for other, links in self.games.items() if other != name}
                self._hold(self.speaker, others, self.members)
                self.save_openings()

    def save_openings(self) -> None:
        """Save what `follow` has noted. If it is lost, the openings are compared again at the next start."""
        with self._lock, suppress(StorageFailure):
            if self._has_news:
                self._save(self.speaker, self.games, self.members)

    def start(self, name: str, coach: bool = False) -> None:
        """Forget any earlier game of this name."""
        with self._lock:
            self._put(name, self._fresh(name, coach))

    def carry_over(self, old: str, new: str, players: Iterable[str]) -> None:
        """Make one game the rematch of another, with its bots and its coach. Its people get links of their own."""
        with self._lock:
            before, game, bots, word = self.of_game(old), self.of_game(new), self.bots(old), secrets.token_hex(8)
            seats = {player: Seat(bot=bots[player]) if player in bots else Seat(_secret()) for player in players}
            after = game._replace(seats=seats | game.seats, coach=before.coach, origin=word)
            self._save(self.speaker, self.games | {old: before._replace(rematch=word), new: after}, self.members)

    def rematch_of(self, name: str) -> str | None:
        word = self.of_game(name).rematch
        return next((new for new, game in self.games.items() if word and game.origin == word), None)

    def seat(self, name: str, player: str, bot: str = "") -> None:
        """Give a seat to a bot, or else to a person with a new link. Its old link stops working."""
        with self._lock:
            game = self.of_game(name)
            self._put(name, game._replace(seats=game.seats | {player: Seat(bot=bot) if bot else Seat(_secret())}))

    def revoke(self, name: str, player: str) -> None:
        with self._lock:
            game = self.of_game(name)
            self._put(name, game._replace(seats={each: seat for each, seat in game.seats.items() if each != player}))

    def renew_watch(self, name: str) -> None:
        with self._lock:
            self._put(name, self.of_game(name)._replace(watch=_secret()))

    def renew_speaker(self) -> None:
        with self._lock:
            self._save(_secret(), self.games, self.members)

    def give(self, members: Iterable[str]) -> None:
        """Give each of these members a new link. Any old one stops working."""
        with self._lock:
            self._save(self.speaker, self.games, self.members | {name: _secret() for name in members})

    def revoke_member(self, member: str) -> None:
        """End a member's link, and any link to a seat of theirs, since that could vote in their name."""
        with self._lock:
            games = {}
            for name, game in self.games.items():
                seats = {player: seat for player, seat in game.seats.items() if player != member or seat.bot}
                games[name] = game._replace(seats=seats)
            self._save(self.speaker, games, {name: each for name, each in self.members.items() if name != member})

    def seats(self, name: str) -> dict[str, Seat]:
        game = self.games.get(name)
        return game.seats if game else {}

    def bots(self, name: str) -> dict[str, str]:
        return {player: seat.bot for player, seat in self.seats(name).items() if seat.bot}
