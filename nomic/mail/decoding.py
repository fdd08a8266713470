"""Get the text out of a message's MIME parts, however their charsets and encodings are damaged."""

import binascii
import codecs
import re
from contextlib import suppress
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from typing import NamedTuple

from nomic.model.names import fold_space
from nomic.model.verdict import Refusal
from nomic.notation.margins import plain_line_ends
from nomic.storage.files import decode

# Mail that says it is ASCII or Latin-1 is very often Windows-1252 or UTF-8. The others are no charsets at all.
_UNTRUSTED = ("ascii", "iso8859-1", "cp1252", "utf-8", "idna", "punycode", "unicode-escape", "raw-unicode-escape")
# Senders name these charsets, and use their supersets.
_WIDER = {"gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932", "big5": "cp950"}
_BASE64 = re.compile(rb"\s*+(?:[A-Za-z0-9+/]++=*+[^\S\n]*+(?:\n\s*+|\Z))*+")
_PGP_START = re.compile(r"(?m)^-----BEGIN PGP SIGNED MESSAGE-----[^\S\n]*\n(?:[\w-]+: .*\n)*+")
_PGP_SIGNATURE = re.compile(r"(?ms)^-----BEGIN PGP SIGNATURE-----.*?(?:^-----END PGP SIGNATURE-----|\Z)")
_FILES = (".mn", ".txt", ".gsd")


class Piece(NamedTuple):
    """Some text of a message. It is `attached` if it is a file, a forwarded message or a footer added on the way."""

    text: str
    attached: bool = False


def as_sent(data: bytes) -> bytes:
    """Undo what an editor may do in saving mail: UTF-16, a byte-order mark, blank lines above, and its line ends."""
    if 0 in data[:8]:
        with suppress(Refusal):
            data = decode(data, "The mail").text.encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    data = re.sub(rb"\r++\n", b"\n", data) if b"\n" in data else data.replace(b"\r", b"\n")
    return re.sub(rb"\A(?:[ \t]*+\n)++", b"", data)


def decoded(data: bytes, charset: str | None = None) -> str:
    """A byte that is not of the charset is taken for Windows-1252, so that a footer cannot spoil a Play."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup((charset or "ascii").removeprefix("x-")).name
        if name not in _UNTRUSTED:
            return data.decode(_WIDER.get(name, name), "replace").encode(errors="replace").decode()
    text = data.decode(errors="surrogateescape")
    return re.sub("[\udc80-\udcff]+", lambda bad: _as_bytes(bad[0]).decode("cp1252", "replace"), text)


def _as_bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def raw_header(value: str) -> str:
    """A header on one line, with any 8-bit bytes read."""
    return fold_space(decoded(_as_bytes(value)))


def header_words(value: str) -> str:
    """With RFC 2047's encoded words read."""

    def words(found: re.Match[str]) -> str:
        with suppress(HeaderParseError, ValueError):
            parts = decode_header(found[0])
            return "".join(decoded(part, charset) if isinstance(part, bytes) else part for part, charset in parts)
        return found[0]

    return fold_space(re.sub(r"(?:=\?[^?\s]++\?[BbQq]\?[^?]*+\?=(?:\s++(?==\?))?)++", words, value[:2000]))


def parts_of(message: Message) -> list[Message]:
    return [part for part in message.get_payload() if isinstance(part, Message)] if message.is_multipart() else []


def pieces(message: Message) -> list[Piece]:
    """Of alternatives the plain one is taken, unless it is blank or the other marks a quotation that it does not."""
    parts = parts_of(message)
    if message.get_content_type() == "multipart/alternative" and parts:
        parts.sort(key=lambda part: part.get_content_type() != "text/plain")
        return _best([each for each in map(pieces, parts) if any(piece.text.strip() for piece in each)])
    found = [piece for part in parts for piece in pieces(part)] if parts else _leaf(message)
    if message.get_content_maintype() == "message" or message.get_content_disposition() == "attachment":
        return [Piece(piece.text, True) for piece in found]
    return found


def _best(alternatives: list[list[Piece]]) -> list[Piece]:
    from nomic.mail.quotations import split

    if not alternatives:
        return []
    plain, rich = (split("\n".join(piece.text for piece in each)) for each in (alternatives[0], alternatives[-1]))
    ours, theirs = (re.sub(r"\W", "", each.own) for each in (plain, rich))
    unmarked = rich.older.strip() and not plain.older.strip() and ours != theirs
    placeholder = len(ours) < 200 and "html" in ours.lower() and "html" not in theirs.lower()
    return alternatives[-1] if unmarked or placeholder else alternatives[0]


def _leaf(message: Message) -> list[Piece]:
    kind, file = message.get_content_type(), str(message.get_filename() or "").lower()
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/") and not file.endswith(_FILES):
        return []
    data, footer = _transferred(message)
    charset = message.get_content_charset()
    if not (charset or "").startswith(("utf-16", "utf-32")):
        data = as_sent(data)
    text = plain_line_ends(decoded(data, charset))
    if text.count("\0") > 2:
        return []
    if kind == "text/html" or re.match(r"(?i)\s*+<(?:!doctype html|html[\s>])", text):
        from nomic.mail.html_text import html_text

        text = html_text(text)
    elif str(message.get_param("format")).lower() == "flowed":
        text = _unflowed(text, str(message.get_param("delsp")).lower() == "yes")
    body = Piece(unsigned(text.replace("\0", "")), bool(file))
    return [body, Piece(decoded(footer), True)] if footer else [body]


def _transferred(message: Message) -> tuple[bytes, bytes]:
    """The body's bytes, and any footer that a list has put under its base64."""
    encoding = re.split(r"[\s(;]", str(message["Content-Transfer-Encoding"] or "").strip().lower())[0].strip('"')
    del message["Content-Transfer-Encoding"]
    data = message.get_payload(decode=True)
    message["Content-Transfer-Encoding"] = encoding
    if not isinstance(data, bytes):
        return b"", b""
    if encoding == "quoted-printable":
        return binascii.a2b_qp(re.sub(rb"=[ \t]++\n", b"=\n", data)), b""
    if encoding == "base64" and (found := _BASE64.match(data)) and found[0].strip():
        runs = re.findall(rb"[^=]+", b"".join(found[0].split()))
        whole = b"".join(binascii.a2b_base64(run[: len(run) - (len(run) % 4 == 1)] + b"==") for run in runs)
        return whole, data[found.end() :]
    return data, b""


def unsigned(text: str) -> str:
    """RFC 4880: take off a clear signature, and the `- ` that it puts before any line that starts with a dash."""
    if not (start := _PGP_START.search(text)):
        return text
    signed, *below = _PGP_SIGNATURE.split(text[start.end() :], maxsplit=1)
    blank = "\n" * start[0].count("\n")
    return text[: start.start()] + blank + re.sub(r"(?m)^- ", "", signed) + "".join(below)


def _unflowed(text: str, delete_space: bool) -> str:
    """RFC 3676: a line that ends in a space runs on into the next of the same quoting depth."""
    paragraphs: list[tuple[int, list[str]]] = []
    flowing = False
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        if not flowing or depth != paragraphs[-1][0] or words in ("-- ", ""):
            paragraphs.append((depth, []))
        flowing = words.endswith(" ") and words != "-- "
        paragraphs[-1][1].append(words[:-1] if flowing and delete_space else words)
    return "\n".join(">" * depth + " " * bool(depth) + "".join(parts) for depth, parts in paragraphs)
