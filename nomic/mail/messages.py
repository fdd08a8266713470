"""Read mbox and .eml files into dated plain text."""

import codecs
import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime
from email.message import Message
from email.utils import parsedate_to_datetime
from html.parser import HTMLParser
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from nomic.model import limits
from nomic.model.verdict import Refusal
from nomic.notation.dates import read_moment
from nomic.notation.margins import plain_line_ends
from nomic.storage.files import decode, failed, read_bytes


class Mail(NamedTuple):
    """`text` is None when the message has none that can be read. Quoted lines in it start with `>`."""

    label: str
    id: str
    sent: datetime | None
    text: str | None


def read_mail(path: Path) -> Iterator[Mail]:
    """The messages in an mbox, an .eml file, or a folder of .eml files."""
    if path.is_dir():
        for file in sorted(file for file in path.iterdir() if file.suffix.lower() == ".eml" and file.is_file()):
            yield from read_mail(file)
        return
    data = _as_sent(read_bytes(path, limits.MAIL_BYTES))
    if not data.startswith(b"From "):
        yield _mail(data, path.name)
        return
    try:
        for number, message in enumerate(_in_mbox(data), 1):
            yield _mail(message, f"{path.name}, message {number}")
    except (OSError, mailbox.Error) as error:
        raise failed("read", path, error) from None


def _as_sent(data: bytes) -> bytes:
    """Undo what an editor may do in saving mail: UTF-16, a byte-order mark, blank lines above, and CR line ends."""
    if 0 in data[:8]:
        with suppress(Refusal):
            data = decode(data, "The mail").text.encode()
    data = data.removeprefix(codecs.BOM_UTF8).lstrip()
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _in_mbox(data: bytes) -> Iterator[bytes]:
    """`mailbox` reads only from a file of its own opening."""
    with TemporaryDirectory() as folder:
        (copy := Path(folder, "mbox")).write_bytes(data)
        with closing(mailbox.mbox(copy, create=False)) as box:
            for key in box.iterkeys():
                yield re.sub(rb"(?m)^>(>*From )", rb"\1", box.get_bytes(key))


def _mail(data: bytes, label: str) -> Mail:
    try:
        message = email.message_from_bytes(data, policy=email.policy.compat32)
        text = _body(message)
    except (RecursionError, ValueError, AssertionError):
        return Mail(label, "", None, None)
    return Mail(label, str(message["Message-ID"] or "").strip(), _sent(str(message["Date"] or "")), text)


def _sent(date: str) -> datetime | None:
    """The standard library takes any zone that it does not know, BST among them, for UTC. It comes second."""
    with suppress(Refusal):
        return read_moment(date)
    with suppress(ValueError, TypeError, OverflowError, Refusal):
        if (moment := parsedate_to_datetime(date)).tzinfo:
            return read_moment(moment.isoformat())
    return None


def _body(message: Message) -> str | None:
    """All the inline text. Of alternatives the plain one is taken, and a forwarded message is left out."""
    if message.get_content_maintype() == "multipart" and message.is_multipart():
        parts = [part for part in message.get_payload() if isinstance(part, Message)]
        if message.get_content_subtype() == "alternative":
            parts.sort(key=lambda part: part.get_content_type() != "text/plain")
            return next(filter(None, map(_body, parts)), None)
        return "\n\n".join(filter(None, map(_body, parts))) or None
    if encoding := message["Content-Transfer-Encoding"]:
        # The standard library decodes nothing if a space or a comment follows the encoding's name.
        message.replace_header("Content-Transfer-Encoding", re.split(r"[\s(;]", str(encoding).strip())[0])
    data = message.get_payload(decode=True)
    if message.get_content_type() not in ("text/plain", "text/html") or not isinstance(data, bytes):
        return None
    if (text := _decoded(data, message.get_content_charset())) is None:
        return None
    if message.get_content_subtype() == "html":
        return _HtmlText.of(text)
    if str(message.get_param("format")).lower() == "flowed":
        return _unflowed(text, str(message.get_param("delsp")).lower() == "yes")
    return text


def _decoded(data: bytes, charset: str | None) -> str | None:
    # Mail that says it is ASCII or Latin-1 is very often Windows-1252 or UTF-8.
    if charset and charset not in ("us-ascii", "iso-8859-1"):
        with suppress(LookupError, ValueError):
            return plain_line_ends(data.decode(charset))
    with suppress(Refusal):
        return plain_line_ends(decode(data, "The message").text)
    return None


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space runs on into the next of the same quoting depth."""
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if not flowing or depth != paragraphs[-1][0] or words == "-- ":
            paragraphs.append((depth, []))
        flowing = words.endswith(" ") and words != "-- "
        paragraphs[-1][1].append(words[:-1] if flowing and delete_space else words)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(parts) for depth, parts in paragraphs)


class _HtmlText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]
        self.open = {"blockquote": 0, "pre": 0, "style": 0, "script": 0, "title": 0}

    @classmethod
    def of(cls, html: str) -> str:
        reader = cls()
        reader.feed(html)
        reader.close()
        return "\n".join(reader.lines)

    def _tag(self, tag: str, step: int) -> None:
        if tag in self.open:
            self.open[tag] = max(0, self.open[tag] + step)
        if tag in ("p", "div", "li", "tr", "pre", "blockquote") and self.lines[-1]:
            self.lines.append("")
        if (tag, step) in (("br", 1), ("p", -1)):
            self.lines.append("")

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._tag(tag, 1)

    def handle_endtag(self, tag: str) -> None:
        self._tag(tag, -1)

    def handle_data(self, data: str) -> None:
        if self.open["style"] or self.open["script"] or self.open["title"]:
            return
        for index, part in enumerate(data.split("\n") if self.open["pre"] else [re.sub(r"[ \t\n]+", " ", data)]):
            self.lines += [""] * bool(index)
            if self.lines[-1] or part.strip():
                self.lines[-1] = (
                    self.lines[-1] + part if self.lines[-1] else "> " * self.open["blockquote"] + part.lstrip()
                )
