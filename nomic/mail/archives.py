"""Read the messages in a file or a folder, and put them in the order in which they were written."""

import gzip
import heapq
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from email.message import Message
from itertools import product
from pathlib import Path

from nomic.mail.decoding import as_sent, parts_of, pieces
from nomic.mail.mail import Mail
from nomic.mail.messages import DAMAGED, damaged, has_headers, mail_of, parsed, wrapped
from nomic.model import limits
from nomic.model.verdict import unreadable
from nomic.storage.files import failed, read_bytes

# A body's line may start with "From " too, but it has no time of day in it and no header under it.
_ENVELOPE = re.compile(rb"(?m)^From (?=[^\n]{0,300}\n[!-9;-~]++:)([^\n]*+)\n")
# A Maildir's flags for a draft and for a message in the trash. Windows allows no colon in a file's name.
_DRAFT_OR_TRASHED = re.compile(r"[:;!]2,[A-Z]*[DT][A-Za-z]*$")
_DIGEST_RULE = re.compile(r"(?m)^(?:-{30}|-{70})[^\S\n]*+\n\s*+")
_DIGEST_END = re.compile(r"(?i)End of .{0,100}Digest|Subject: Digest Footer")


def read_mail(path: Path) -> Iterator[Mail]:
    """The messages in a file, which may be an mbox, a digest or gzipped, or in a folder of such files or a Maildir."""
    found = False
    for mail in _in_folder(path) if path.is_dir() else _in_file(_contents(path), path.name):
        found = True
        yield mail
    if not found:
        raise unreadable(f"In {path}, no mail was found.", "Give a saved message, an mbox, or a folder of them.")


def _in_folder(top: Path) -> Iterator[Mail]:
    try:
        files = sorted((file for file in top.rglob("*") if file.is_file()), key=_by_number)
    except OSError as error:
        raise failed("read", top, error) from None
    for file in files:
        name = file.relative_to(top)
        undelivered = file.parent.name == "tmp" and (file.parent.parent / "cur").is_dir()
        if undelivered or any(part.startswith(".") or part == "__MACOSX" for part in name.parts):
            continue
        if not _DRAFT_OR_TRASHED.search(file.name) and _starts_as_mail(file):
            yield from _in_file(_contents(file), name.as_posix())


def _by_number(file: Path) -> str:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), str(file))


def _starts_as_mail(file: Path) -> bool:
    try:
        with file.open("rb") as opened:
            start = opened.read(1 << 16)
        if start.startswith(b"\x1f\x8b"):
            start = zlib.decompressobj(wbits=31).decompress(start, 1 << 16)
    except (OSError, zlib.error) as error:
        raise failed("read", file, error) from None
    return file.suffix.lower() == ".eml" or has_headers(as_sent(start))


def _contents(path: Path) -> bytes:
    data = read_bytes(path, limits.MAIL_BYTES)
    # Some list archives are served gzipped twice.
    for _ in range(2):
        if data.startswith(b"\x1f\x8b"):
            try:
                data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAIL_BYTES + 1)
            except (OSError, EOFError, zlib.error) as error:
                raise failed("unpack", path, error) from None
        if len(data) > limits.MAIL_BYTES:
            raise unreadable(f"Unpacked, {path} is larger than the limit of {limits.MAIL_BYTES // 2**20} MB.")
    return as_sent(data)


def _in_file(data: bytes, label: str) -> Iterator[Mail]:
    if data.startswith(b"From "):
        for number, message in enumerate(_in_mbox(data), 1):
            yield from _in_message(message, f"{label}, message {number}")
    elif has_headers(data) or (data.strip() and b"\0" not in data):
        yield from _in_message(data, label)


def _in_mbox(data: bytes) -> Iterator[bytes]:
    starts = [0]
    for found in _ENVELOPE.finditer(data, 1):
        below = data[found.end() : found.end() + (1 << 14)]
        dated = re.search(rb"\d:\d\d.* \d{4}\b", found[1])
        if dated or (len(found[1].split()) <= 1 and has_headers(below)) or re.match(rb"(?i)from:", below):
            starts.append(found.start())
    for start, end in zip(starts, [*starts[1:], len(data)], strict=True):
        yield re.sub(rb"(?m)^>(>*From )", rb"\1", data[start:end])


def _in_message(data: bytes, label: str) -> list[Mail]:
    try:
        message = parsed(data)
        if parts := _digested(message):
            for part, header in product(parts, ("List-Id", "List-Post")):
                part[header] = str(message[header] or "")
            return [mail_of(part, f"{label}, part {number}") for number, part in enumerate(parts, 1)]
        return [mail_of(message, label)]
    except DAMAGED:
        return [damaged(data, label)]


def _digested(message: Message) -> list[Message]:
    """The messages of a MIME digest, or of a plain one (RFC 1153). A reply that quotes a digest is not one."""
    for part in (message, *parts_of(message)):
        if part.get_content_type() == "multipart/digest":
            return [inner for each in parts_of(part) if (inner := wrapped(each))]
    if message.get_content_type() != "text/plain":
        return []
    contents, *sections = _DIGEST_RULE.split("".join(piece.text for piece in pieces(message)))
    subject = str(message["Subject"] or "")
    titled = re.search(r"(?i)\bdigest\b", subject) and not re.match(r"(?i)(?:\[.*\] *)?\w{2,3}:", subject)
    listed = re.search(r"(?im)^(?:today's topics|topics of the day|in this issue)", contents)
    if not sections or not (titled or listed or _DIGEST_END.match(sections[-1])):
        return []
    if listed and re.search(r"(?im)^(?:from:|-+ ?original message)|wrote:$", contents[: listed.start()]):
        return []
    texts: list[list[str]] = []
    for section in sections:
        if _DIGEST_END.match(section):
            break
        if has_headers(section.encode()):
            texts.append([])
        if texts:
            texts[-1].append(section)
    # The digest has decoded each body already, whatever headers it has kept.
    plain = (re.sub(r"(?im)^content-[\w-]+:.*\n(?:[ \t].*\n)*", "", f"{'-' * 30}\n".join(text)) for text in texts)
    return [parsed(text.encode()) for text in plain]


def in_order(mail: Iterable[Mail]) -> list[Mail]:
    """By date, but never a reply before what it answers. A message with no date stays after the one before it."""
    messages = list(mail)
    keys, last = [], datetime.min.replace(tzinfo=UTC)
    for index, message in enumerate(messages):
        keys.append((last := message.sent or last, index))
    places = {messages[index].id: index for _, index in sorted(keys, reverse=True)}
    replies, waiting = defaultdict(list), [0] * len(messages)
    for index, message in enumerate(messages):
        for parent in {places[each] for each in message.parents if each in places and each != message.id}:
            replies[parent].append(index)
            waiting[index] += 1
    ready = sorted(key for key in keys if not waiting[key[1]])
    # Where messages claim to answer one another in a ring, the earliest goes first.
    earliest = iter(sorted(keys))
    done: dict[int, Mail] = {}
    while len(done) < len(messages):
        _, index = heapq.heappop(ready) if ready else next(earliest)
        if index in done:
            continue
        done[index] = messages[index]
        for reply in replies[index]:
            waiting[reply] -= 1
            if not waiting[reply]:
                heapq.heappush(ready, keys[reply])
    return list(done.values())
