"""A feed's tables, in a zip or a folder, read a row at a time."""

import csv
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from nomic.model import limits
from nomic.model.names import listed
from nomic.model.verdict import unreadable
from nomic.storage.files import failed

Progress = Callable[[float], None]
_NEEDED = ("stops.txt", "routes.txt", "trips.txt", "stop_times.txt")
_WHAT_A_FEED_IS = f"A feed is a zip or a folder that holds {listed(_NEEDED)}."
_DAMAGE = (OSError, EOFError, NotImplementedError, zipfile.BadZipFile, zlib.error, csv.Error)
_SMALL_ZIP = 32 * 2**20


class Feed:
    """`tables` has each file's size, and a way to open it, by its name."""

    def __init__(self, name: str, tables: dict[str, tuple[int, Callable[[], IO[bytes]]]]) -> None:
        if missing := [table for table in _NEEDED if table not in tables]:
            raise unreadable(f"{name} is not a GTFS feed: it has no {listed(missing, 'or')}.", _WHAT_A_FEED_IS)
        self.name, self._tables = name, tables

    def rows(
        self, table: str, needed: Sequence[str], optional: Sequence[str] = (), progress: Progress | None = None
    ) -> Iterator[list[str]]:
        """These columns of each row. What a row lacks is empty, and a table that the feed lacks has no rows."""
        if table not in self._tables:
            return
        rows = filter(any, csv.reader(self._lines(table, progress), skipinitialspace=True))
        try:
            heading = [cell.strip().lower() for cell in next(rows, [])]
            if missing := [column for column in needed if column not in heading]:
                hint = "Its first row must name its columns, with commas between them."
                raise unreadable(f"{table} in {self.name} has no column {listed(missing, 'or')}.", hint)
            places = [heading.index(column) if column in heading else -1 for column in (*needed, *optional)]
            blanks = [""] * (len(heading) + 1)
            for row in rows:
                row += blanks
                yield [row[place].strip() for place in places]
        except UnicodeError:
            raise unreadable(f"{table} in {self.name} is not in UTF-8.", "Save it as UTF-8, as GTFS asks.") from None
        except _DAMAGE as error:
            raise failed("read", f"{table} in {self.name}", error) from None

    def _lines(self, table: str, progress: Progress | None) -> Iterator[str]:
        size, opened = self._tables[table]
        with opened() as data, io.TextIOWrapper(data, encoding="utf-8-sig", newline="") as text:
            number = 0
            while line := text.readline(limits.FEED_LINE):
                number += 1
                if len(line) == limits.FEED_LINE:
                    raise csv.Error(f"line {number} is longer than the limit of {limits.FEED_LINE:,} characters")
                if progress and number % 20_000 == 0:
                    progress(data.tell() / size)
                yield line


@contextmanager
def open_feed(path: Path) -> Iterator[Feed]:
    with ExitStack() as stack:
        try:
            feed = _in_folder(path) if path.is_dir() else _in_zip(stack.enter_context(zipfile.ZipFile(path)), path)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise unreadable(f"{path} is not a GTFS feed: it is not a whole zip file.", _WHAT_A_FEED_IS) from None
        except OSError as error:
            raise failed("read", path, error) from None
        yield feed


def _in_folder(folder: Path) -> Feed:
    def table(file: Path) -> tuple[int, Callable[[], IO[bytes]]]:
        return file.stat().st_size, lambda: file.open("rb")

    return Feed(str(folder), {file.name.lower(): table(file) for file in sorted(folder.iterdir()) if file.is_file()})


def _in_zip(archive: zipfile.ZipFile, path: Path) -> Feed:
    """zipfile unpacks no more than a file's stated size, so the sizes can be trusted."""
    size = sum(member.file_size for member in archive.infolist())
    if size > min(limits.FEED_BYTES, max(_SMALL_ZIP, limits.FEED_PACKING * path.stat().st_size)):
        limit = f"{limits.FEED_BYTES // 2**30} GB, or {limits.FEED_PACKING} times the size of the zip"
        message = f"{path} would unpack to {size // 2**20:,} MB. The limit is {limit}."
        raise unreadable(message, "If you trust it, unpack it and give the folder.")

    def table(member: zipfile.ZipInfo) -> tuple[int, Callable[[], IO[bytes]]]:
        if member.flag_bits & 1 or member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise unreadable(
                f"{path} has a password, or is packed in an unusual way.", "Unpack it and give the folder."
            )
        return member.file_size, lambda: archive.open(member)

    members = {PurePosixPath(member.filename.replace("\\", "/").lower()): member for member in archive.infolist()}
    folders = [name.parent for name in members if name.name == "stop_times.txt"]
    if len(folders) > 1 and PurePosixPath() not in folders:
        raise unreadable(f"{path} holds {len(folders)} feeds.", "Unpack it and give the folder of one.")
    folder = folders[0] if len(folders) == 1 else PurePosixPath()
    return Feed(str(path), {name.name: table(member) for name, member in members.items() if name.parent == folder})
