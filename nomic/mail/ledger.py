"""A private file beside a record, of what its members have been told and of the replies that wait to be sent."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from attrs import Factory, asdict, define, field
from attrs.validators import deep_iterable, deep_mapping, instance_of

from nomic.lounge.folder import FILE, lounge_of
from nomic.storage.files import failed, locked, read_bytes, replace_private_file

_REMEMBERED = 1000
_TEXT = instance_of(str)
_TEXTS = deep_iterable(_TEXT, instance_of(list))


@define
class Ledger:
    """`told` has the keys of the Alerts that need no more sending. It `is_begun` once history has been put there.

    `outbox` gives the time at which each waiting message was written. A Lounge's `settled` is the hash of its record
    when all its business had been told, and `applicants` has the name under which each address asks to join.
    Of the latest messages, `replied` has the marks of those whose reply went into the outbox. `handled` has those that
    left no mark in a record, each with the game that it started, if it started one.
    """

    path: Path
    is_begun: bool = False
    told: list[str] = field(factory=list, validator=_TEXTS)
    outbox: dict[str, float] = field(factory=dict, validator=deep_mapping(_TEXT, instance_of(float), instance_of(dict)))
    settled: str = ""
    handled: dict[str, str] = field(factory=dict, validator=deep_mapping(_TEXT, _TEXT, instance_of(dict)))
    replied: list[str] = field(factory=list, validator=_TEXTS)
    applicants: dict[str, str] = field(factory=dict, validator=deep_mapping(_TEXT, _TEXT, instance_of(dict)))
    warnings: list[str] = Factory(list)

    def save(self) -> None:
        self.replied = self.replied[-_REMEMBERED:]
        self.handled = dict(list(self.handled.items())[-_REMEMBERED:])
        data = json.dumps(asdict(self, filter=lambda each, _: each.name not in ("path", "warnings"))).encode()
        if data != read_bytes(self.path):
            replace_private_file(self.path, data)


@contextmanager
def ledger_of(record: Path) -> Iterator[Ledger]:
    """Nobody else can tell anyone anything until this ends. Its lock comes before the record's, never after."""
    if folder := lounge_of(record):
        record = folder / FILE
    try:
        real = record.resolve(strict=True)
        path = real.with_name(f".{real.name}.told")
        if not path.exists():
            path.touch(0o600)
    except (OSError, ValueError, RuntimeError) as error:
        raise failed("open", record, error) from None
    with locked(path):
        try:
            ledger = Ledger(path, **json.loads(read_bytes(path) or b"{}"))
        except (ValueError, TypeError):
            ledger = Ledger(path, warnings=[f"{path} was damaged, so some news may be sent a second time."])
        yield ledger
