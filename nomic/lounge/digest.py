"""All that a game needs to know of its Lounge. It is cached, so that no Play waits for years of votes to replay."""

from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from nomic.assembly.proposals import Assembly
from nomic.game.game import Game
from nomic.game.loading import load
from nomic.lounge.folder import FILE, read_cache, stamp_of, write_cache
from nomic.model.lounge import Lounge, Notice, Result

_CACHE = ".nomic-lounge.json"
_LONG_AGO = datetime(1970, 1, 1, tzinfo=UTC)


class Digest(NamedTuple):
    """`due` is the earliest time at which a proposal may be counted. `away` has when each such member returns."""

    notices: tuple[Notice, ...]
    results: dict[str, Result]
    addresses: dict[str, tuple[str, ...]]
    kudos: dict[str, int]
    away: dict[str, datetime]
    due: datetime | None

    @staticmethod
    def of(game: Game) -> "Digest":
        from nomic.crescent.lounge import LoungeReferee

        referee, lounge, assembly = game.so_far.referee, game.state.get(Lounge), game.state.get(Assembly)
        assert isinstance(referee, LoungeReferee)
        closes = [proposal.closes for proposal in assembly.open_proposals if proposal.closes]
        due = None if referee.is_paused(game.state) else min(closes, default=None)
        return Digest(
            lounge.notices,
            dict(lounge.results),
            {name: known for name, known in game.addresses.items() if name in game.players},
            {name: assembly.kudos_of(name) for name in game.players},
            referee.away(game.state),
            _LONG_AGO if game.due_proposals(_LONG_AGO) else due,
        )

    def of_first(self, count: int) -> str:
        """By this a game tells that the Notices that it has had are still the Lounge's first."""
        texts = "\n".join(notice.text for notice in self.notices[:count])
        return sha256(texts.encode(errors="replace")).hexdigest()[:8]


def _moment(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None


def _read(data: Any) -> Digest:
    notices, results, addresses, kudos, away, due = data
    return Digest(
        tuple(Notice(text, member, _moment(posted), *rest) for text, member, posted, *rest in notices),
        {
            file: Result(is_over, tuple(winners), tuple((name, change) for name, change in points))
            for file, (is_over, winners, points) in results.items()
        },
        {name: tuple(known) for name, known in addresses.items()},
        dict(kudos),
        {name: datetime.fromisoformat(until) for name, until in away.items()},
        _moment(due),
    )


def cached_digest(folder: Path) -> Digest | None:
    stamp = stamp_of(folder / FILE)
    return read_cache(folder / _CACHE, lambda data: _read(data["digest"]) if data["stamp"] == stamp else None)


def keep_digest(folder: Path, stamp: list[int], digest: Digest) -> None:
    write_cache(folder / _CACHE, {"stamp": stamp, "digest": digest})


def digest_of(folder: Path) -> Digest:
    """Raises `Refusal` if `lounge.mn` does not stand."""
    if digest := cached_digest(folder):
        return digest
    stamp = stamp_of(folder / FILE)
    keep_digest(folder, stamp, digest := Digest.of(load(folder / FILE)))
    return digest
