"""Read users' files however they were saved, and change them without ever leaving one half written."""

import math
import os
import re
import stat
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakValueDictionary

from nomic.model import limits
from nomic.model.names import quoted
from nomic.model.verdict import Outcome, Problem, Refusal, unreadable

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_WIDE_ENCODINGS = ["utf_16_le", "utf_16_be"]
# What the commonest letters and marks of UTF-8 come to in Windows-1252.
_MISREAD_UTF_8 = re.compile("[\xc2\xc3][\xa0-\xbf]|\xe2\u20ac")
_LOCK_SECONDS = 60
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1)
_DRAFT_SECONDS = 3600
_DRAFT_NAME_LENGTH = 100
_DRAFT_ENDING = re.compile(r"\.[0-9]+-[0-9a-f]{8}\.tmp")

# On some file systems a lock belongs to the whole process, so its threads need one of their own.
_thread_locks: "WeakValueDictionary[Path, threading.Lock]" = WeakValueDictionary()
_choosing_a_lock = threading.Lock()


class StorageFailure(Refusal):
    """A file could not be locked, read or written. Nothing is wrong with what it says, so a later try may work."""


def _failure(message: str, hint: str = "") -> StorageFailure:
    return StorageFailure(Outcome.UNREADABLE, Problem(message, hint))


class Saved(NamedTuple):
    """A file's text, with its own line ends."""

    text: str

    def encoded(self, text: str) -> bytes:
        """What to write in its place, which is always UTF-8."""
        if odd := re.search("[\0\ud800-\udfff]", text):
            raise unreadable(f"{odd[0]!a} is not a character that a record can hold.", "Use plain text.")
        return text.encode()


def as_text(data: bytes) -> str | None:
    """What these bytes say, or None if they are not text. Plain ASCII is spared the library's start-up time."""
    if data.isascii() and b"\0" not in data:
        return data.decode()
    from charset_normalizer import from_bytes

    if data.count(0) > len(data) // 3 and (wide := from_bytes(data, cp_isolation=_WIDE_ENCODINGS).best()):
        return str(wide).removeprefix("\ufeff")
    # Tokens, boxes and arrows look like a mess to the library, so its order of preference gives way to ours.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    return next((str(each) for encoding in _ENCODINGS for each in readings if each.encoding == encoding), None)


def decode(data: bytes, name: str) -> Saved:
    text, hint = as_text(data), "Save it as plain text, in UTF-8."
    if text is None:
        raise unreadable(f"{name} is not text in UTF-8, UTF-16 or Windows-1252.", hint)
    if not text.isascii() and _MISREAD_UTF_8.search(text) and text.encode(errors="replace") not in data:
        raise unreadable(f"{name} is partly UTF-8 and partly not.", "Save all of it as UTF-8.")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise unreadable(f"{name} is not text in UTF-8: line {line} holds a zero byte.", hint)
    return Saved(text)


def failed(doing: str, path: Path | str, error: Exception) -> StorageFailure:
    return _failure(f"Cannot {doing} {path}: {getattr(error, 'strerror', None) or error}.")


# What tells one state of a file from another, without reading it.
Stamp = tuple[int, int, int]


def stamp_of(status: os.stat_result) -> Stamp | None:
    """Only an ordinary file has one."""
    return (status.st_ino, status.st_mtime_ns, status.st_size) if stat.S_ISREG(status.st_mode) else None


def file_stamp(path: Path) -> Stamp | None:
    try:
        return stamp_of(path.stat())
    except (OSError, ValueError):
        return None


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


def read_beside(folder: Path | None, name: str, most: int = limits.RULESET_BYTES) -> str:
    """A house-rule file or a Map, which must lie in the record's folder or below it."""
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
    return re.sub(r"\r\n?", "\n", read_file(path, most).text)


def _patiently(step: Callable[[], object]) -> None:
    """Permission may be lacking for a moment: Windows denies it while a virus scanner has the file open."""
    for pause in _PAUSES:
        with suppress(PermissionError):
            step()
            return
        time.sleep(pause)
    step()


def _give_owners(file: Path | int, model: os.stat_result) -> None:
    """Give a file the group and the owner of another, as far as this user may."""
    if sys.platform != "win32":
        for owners in (-1, model.st_gid), (model.st_uid, -1):
            with suppress(OSError):
                os.chown(file, *owners, follow_symlinks=isinstance(file, int))


@contextmanager
def locked(path: Path) -> Iterator[Path]:
    """Hold the lock on a file against other processes and threads, and give its real path.

    Whoever may write the file may take the lock. The system frees it if the process dies.
    """
    from filelock import FileLock, Timeout

    with ExitStack() as held:
        try:
            real = path.resolve(strict=True)
            status, lock_file = real.stat(), real.with_name(f".{real.name}.lock")
            with _choosing_a_lock:
                among_threads = _thread_locks.setdefault(real, threading.Lock())
            if not among_threads.acquire(timeout=_LOCK_SECONDS):
                raise Timeout(str(lock_file))
            held.callback(among_threads.release)
            lock = FileLock(lock_file, timeout=_LOCK_SECONDS, mode=status.st_mode & 0o666 | 0o600)
            _patiently(lock.acquire)
            held.callback(lock.release)
        except Timeout:
            message = f"Someone else has been writing to {path} for {_LOCK_SECONDS} seconds."
            raise _failure(message, "Try again.") from None
        except PermissionError as error:
            hint = f"You must be able to write to the file, its folder and any .{path.name}.lock there."
            raise _failure(f"Cannot open {path}: {error.strerror}.", hint) from None
        except (OSError, ValueError, RuntimeError) as error:
            raise failed("open", path, error) from None
        _give_owners(lock_file, status)
        _tidy(real, is_locked=True)
        yield real


def _tidy(path: Path, is_locked: bool = False) -> None:
    """Remove the drafts that killed writers have left. Without the lock, a recent one may still be in use."""
    all_stale = is_locked and len(path.name) < _DRAFT_NAME_LENGTH
    start = f".{path.name[:_DRAFT_NAME_LENGTH]}"
    with suppress(OSError, ValueError):
        for name in os.listdir(path.parent):  # noqa: PTH208 (a Path for each of many games is slow)
            if name.startswith(start) and _DRAFT_ENDING.fullmatch(name, len(start)):
                with suppress(OSError):
                    draft = path.parent / name
                    if all_stale or time.time() - draft.stat().st_mtime > _DRAFT_SECONDS:
                        draft.unlink()


@contextmanager
def _written_beside(
    path: Path, data: bytes, like: os.stat_result | None = None, is_private: bool = False
) -> Iterator[Path]:
    """A complete copy of `data` on the disk next to `path`, which is gone afterwards."""
    if len(data) > limits.RECORD_BYTES:
        raise unreadable(f"{path} would be larger than the limit of {limits.RECORD_BYTES // 2**20} MB.")
    _tidy(path)
    draft = path.parent / f".{path.name[:_DRAFT_NAME_LENGTH]}.{os.getpid()}-{os.urandom(4).hex()}.tmp"
    try:
        draft.touch(0o600 if is_private else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            if like:
                _give_owners(file.fileno(), like)
                draft.chmod(stat.S_IMODE(like.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    except (OSError, ValueError) as error:
        raise failed("write", path, error) from None
    finally:
        with suppress(OSError, ValueError):
            draft.unlink()


def replace_private_file(path: Path, data: bytes) -> None:
    """Like `replace_file`, for a file that none but its owner may ever read."""
    with _written_beside(path, data, is_private=True) as draft:
        _patiently(lambda: draft.replace(path))


def replace_file(path: Path, data: bytes) -> int:
    """Put `data` in a file's place in one step, keeping its permissions, its group and if possible its owner.

    Gives the number of other hard links that the file had, which keep what it held before.
    """
    try:
        old = path.stat() if path.exists() else None
    except OSError as error:
        raise failed("write", path, error) from None
    if old and not os.access(path, os.W_OK):
        raise _failure(f"Cannot write {path}: it is read-only.")
    with _written_beside(path, data, old) as draft:
        _patiently(lambda: draft.replace(path))
    return max(0, old.st_nlink - 1) if old else 0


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
                _patiently(lambda: draft.replace(path))
        except FileExistsError:
            raise unreadable(f"{path} exists already, and is left as it is.", "Choose another name.") from None
