"""Which moves are legal, worked out on sets of stations."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from .network import Network, members, network_of
from .position import Position, other


def spreading(stretches: list[int], starts: int, interchanges: int) -> Iterator[int]:
    """The stations within one connection of `starts`, then within two, and so on while there are more."""
    reached = changes = starts
    while changes:
        before, unused = reached, []
        for stretch in stretches:
            if stretch & changes:
                reached |= stretch
            else:
                unused.append(stretch)
        yield reached
        stretches, changes = unused, (reached ^ before) & interchanges


def union(sets: Iterable[int]) -> int:
    whole = 0
    for stations in sets:
        whole |= stations
    return whole


class Board(NamedTuple):
    """A Position as the side to move sees it, from `own`. A side that has yet to open is at None."""

    network: Network
    interchanges: int
    most_connections: int | None
    own: int | None
    opponent: int | None
    used: int

    @staticmethod
    def of(position: Position, most_connections: int | None) -> "Board":
        network = network_of(position.modes)
        stops = network.numbered(name for name, mark in position.marks.items() if mark == "stop")
        interchanges = (network.interchanges | network.numbered(position.marks)) & ~stops
        own, opponent = (
            network.numbers.get(position.at.get(side, "")) for side in (position.turn, other(position.turn))
        )
        return Board(network, interchanges, most_connections, own, opponent, network.numbered(position.used))

    @property
    def blocked(self) -> int:
        return 0 if self.opponent is None else self.network.connected[self.opponent]

    def after(self, station: int) -> "Board":
        used = self.used | 1 << station
        return Board(self.network, self.interchanges, self.most_connections, self.opponent, station, used)

    def flipped(self, station: int) -> "Board":
        """With a stop taken for an interchange, or the reverse."""
        return self._replace(interchanges=self.interchanges ^ 1 << station)

    def barred(self) -> int:
        """The stations that a journey cannot enter. A side that was set down on a blocked one may leave it."""
        return self.blocked if self.own is None else self.blocked & ~(1 << self.own)

    def spread(self, start: int) -> Iterator[int]:
        """`spreading` from one station, as far as a journey may go."""
        stretches = self.network.stretches(self.barred())
        return islice(spreading(stretches, 1 << start, self.interchanges), self.most_connections)

    def _found(self) -> Iterator[int]:
        if self.own is None:
            yield self.network.served & ~(self.interchanges | self.blocked | self.used)
            return
        fresh = ~(self.network.connected[self.own] | self.used)
        for reached in self.spread(self.own):
            yield reached & fresh

    def moves(self) -> int:
        return union(self._found())

    def is_lost(self) -> bool:
        return not any(self._found())

    def allows(self, station: int) -> bool:
        return any(found >> station & 1 for found in self._found())

    def wins(self) -> Iterator[int]:
        """The moves that leave the other side with none."""
        return (station for station in members(self.moves()) if self.after(station).is_lost())
