"""Read users' files however they were saved, and change them without ever leaving one half written."""

import codecs
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from nomic.model import limits
from nomic.model.names import quoted
from nomic.model.verdict import Refusal, unreadable

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LOCK_SECONDS = 60


class Saved(NamedTuple):
    """A file's text, with its own line ends, and how to write it back the same way."""

    text: str
    encoding: str = "utf-8"
    mark: bytes = b""

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n|\r|\n", self.text)
        return found[0] if found else "\n"

    def encoded(self, text: str) -> bytes:
        try:
            return self.mark + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            letter = ascii(error.object[error.start])
            message = f"The record is saved as {self.encoding}, which has no {letter}."
            raise unreadable(message, "Leave that character out, or save the record as UTF-8.") from None


def decode(data: bytes, name: str) -> Saved:
    """UTF-8, UTF-16 or UTF-32, by the mark or the zero bytes; failing those, Windows-1252."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    sample = data[:400]
    if mark:
        encodings = [_MARKS[mark]]
    elif sample.count(0) > len(sample) // 3:
        encodings = ["utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"]
    else:
        encodings = ["utf-8", "cp1252"]
    for encoding in encodings:
        with suppress(UnicodeDecodeError):
            if encoding == "cp1252" and re.search(rb"[\xc2\xc3][\x80-\xbf]|\xe2\x80[\x80-\xbf]", data):
                raise unreadable(f"{name} is partly UTF-8 and partly not.", "Save all of it as UTF-8.")
            if "\0" not in (text := data[len(mark) :].decode(encoding)):
                return Saved(text, encoding, mark)
    raise unreadable(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.", "Save it as plain text, in UTF-8.")


def failed(doing: str, path: Path | str, error: Exception) -> Refusal:
    return unreadable(f"Cannot {doing} {path}: {getattr(error, 'strerror', None) or error}.")


def read_bytes(path: Path, most: int = limits.RECORD_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise failed("read", path, error) from None
    if len(data) > most:
        size = f"{most // 2**20} MB" if most >= 2**20 else f"{most // 1024} KB"
        raise unreadable(f"{path} is larger than the limit of {size}.")
    return data


def read_file(path: Path, most: int = limits.RECORD_BYTES) -> Saved:
    return decode(read_bytes(path, most), str(path))


def read_beside(folder: Path | None, name: str) -> str:
    """A house-rule file, which must lie in the record's folder or below it."""
    if folder is None:
        raise unreadable("@ruleset needs a record that is in a file.", "Load it from one, or use @amend.")
    try:
        path = (folder / name.replace("\\", "/")).resolve()
        inside, ordinary = path.is_relative_to(folder.resolve()), path.is_file()
    except (OSError, ValueError, RuntimeError) as error:
        raise failed("read", name, error) from None
    if not inside:
        raise unreadable(f"{quoted(name)} is not beside or below the record.", "Copy it into the record's folder.")
    if not ordinary:
        raise unreadable(f"There is no file {quoted(name)} beside the record.")
    return re.sub(r"\r\n?", "\n", read_file(path, limits.RULESET_BYTES).text)


@contextmanager
def locked(path: Path) -> Iterator[Path]:
    """Hold the lock on a file, and give its real path. The system frees the lock if the process dies."""
    from filelock import FileLock, Timeout

    try:
        real = path.resolve(strict=True)
        lock = FileLock(real.with_name(f".{real.name}.lock"), timeout=_LOCK_SECONDS)
        lock.acquire()
    except Timeout:
        raise unreadable(
            f"Someone else has been writing to {path} for {_LOCK_SECONDS} seconds.", "Try again."
        ) from None
    except (OSError, ValueError, RuntimeError) as error:
        raise failed("open", path, error) from None
    try:
        yield real
    finally:
        lock.release()


@contextmanager
def _written_beside(path: Path, data: bytes) -> Iterator[Path]:
    """A complete copy of `data` on the disk next to `path`, which is gone afterwards."""
    draft = path.parent / f".{path.name[:100]}.{os.getpid()}-{os.urandom(4).hex()}.tmp"
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except (OSError, ValueError) as error:
        raise failed("write", path, error) from None
    finally:
        with suppress(OSError, ValueError):
            draft.unlink()


def replace_file(path: Path, data: bytes) -> None:
    """Put `data` in a file's place in one step, keeping the file's permissions."""
    if len(data) > limits.RECORD_BYTES:
        raise unreadable(f"{path} would be larger than the limit of {limits.RECORD_BYTES // 2**20} MB.")
    with _written_beside(path, data) as draft:
        if path.exists():
            if not os.access(path, os.W_OK):
                raise unreadable(f"Cannot write {path}: it is read-only.")
            draft.chmod(stat.S_IMODE(path.stat().st_mode))
        draft.replace(path)


def create_file(path: Path, text: str) -> None:
    """Write a new file, whole or not at all, and never over another."""
    with _written_beside(path, Saved("").encoded(text)) as draft:
        try:
            try:
                os.link(draft, path)
            except FileExistsError:
                raise
            except OSError:
                # Some file systems have no hard links: claim the name, then fill it.
                path.touch(exist_ok=False)
                draft.replace(path)
        except FileExistsError:
            raise unreadable(f"{path} exists already, and is left as it is.", "Choose another name.") from None
