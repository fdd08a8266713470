"""What a record says of its mail: who wants quiet, and where the Speaker is. It is read without a replay."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from nomic.model.names import name_key, plain_marks
from nomic.notation.records import Record
from nomic.records.bookkeeping import read_address


class Wishes(NamedTuple):
    """`quiet` has the keys of names, and `speaker` is the address in the last `@speaker`."""

    quiet: frozenset[str]
    speaker: str

    def listening(self, addresses: Mapping[str, Iterable[str]], names: Iterable[str]) -> tuple[str, ...]:
        """The addresses of those of these people who want to be told."""
        return tuple(each for name in names if name_key(name) not in self.quiet for each in addresses.get(name, ()))


def wishes_in(text: str) -> Wishes:
    quiet, speaker = set[str](), ""
    for entry in Record(text).entries():
        if entry.name == "quiet":
            quiet.add(name_key(plain_marks(entry.value)))
        elif entry.name == "tell":
            quiet.discard(name_key(plain_marks(entry.value)))
        elif entry.name == "speaker":
            speaker = read_address(entry.value)
    return Wishes(frozenset(quiet), speaker)
