"""Get the text out of a message's MIME parts, each read by its label."""

import binascii
import codecs
import re
from contextlib import suppress
from email.headerregistry import HeaderRegistry
from email.message import Message
from typing import NamedTuple

from nomic.model.names import fold_space
from nomic.notation.margins import plain_line_ends
from nomic.storage.files import as_text

# Senders name these charsets, and use their supersets.
_WIDER = {"iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
# ASCII is what a part with no label is said to be. The others are codecs of Python's, and no charsets.
_NO_LABEL = ("ascii", "idna", "punycode", "unicode-escape", "raw-unicode-escape")
_BASE64 = re.compile(rb"\s*+(?:[A-Za-z0-9+/]++=*+[^\S\n]*+(?:\n\s*+|\Z))*+")
_PGP_START = re.compile(r"(?m)^-----BEGIN PGP SIGNED MESSAGE-----[^\S\n]*\n(?:[\w-]+: .*\n)*+")
_PGP_SIGNATURE = re.compile(r"(?ms)^-----BEGIN PGP SIGNATURE-----.*?(?:^-----END PGP SIGNATURE-----|\Z)")
_FILES = (".mn", ".txt", ".gsd")


class Piece(NamedTuple):
    """Some text of a message. It is `attached` if it is a file, a forwarded message or a footer added on the way."""

    text: str
    attached: bool = False
    has_struck_words: bool = False


def as_sent(data: bytes) -> bytes:
    """Undo what an editor may do in saving mail: UTF-16, a byte-order mark, blank lines above, and its line ends."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = decoded(data).encode()
    data = data.removeprefix(codecs.BOM_UTF8)
    data = re.sub(rb"\r++\n", b"\n", data) if b"\n" in data else data.replace(b"\r", b"\n")
    return re.sub(rb"\A(?:[ \t]*+\n)++", b"", data)


def decoded(data: bytes, charset: str | None = None) -> str:
    """By its label, or like any file if it has none. A stray byte, as in a list's footer, spoils only itself."""
    with suppress(LookupError, ValueError):
        name = codecs.lookup((charset or "ascii").removeprefix("x-")).name
        if name not in _NO_LABEL:
            return data.decode(_WIDER.get(name, name), "replace").encode(errors="replace").decode()
    return as_text(data) or data.decode(errors="replace")


def raw_header(value: str) -> str:
    """A header on one line, with any 8-bit bytes read."""
    return fold_space(decoded(value.encode(errors="surrogateescape")))


def header_words(value: str) -> str:
    """With RFC 2047's encoded words read."""
    value = value[:2000]
    if "=?" in value:
        with suppress(ValueError):
            value = str(HeaderRegistry()("subject", value))
    return fold_space(value)


def parts_of(message: Message) -> list[Message]:
    return [part for part in message.get_payload() if isinstance(part, Message)] if message.is_multipart() else []


def pieces(message: Message) -> list[Piece]:
    """Of alternatives the plain one is taken, unless the other shows better which words are the writer's."""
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
    is_struck = any(piece.has_struck_words for piece in alternatives[-1])
    return alternatives[-1] if unmarked or placeholder or is_struck else alternatives[0]


def _leaf(message: Message) -> list[Piece]:
    kind, file = message.get_content_type(), str(message.get_filename() or "").lower()
    if kind not in ("text/plain", "text/html") and not kind.startswith("multipart/") and not file.endswith(_FILES):
        return []
    data, footer = _transferred(message)
    text, has_struck_words = plain_line_ends(decoded(data, message.get_content_charset())), False
    if text.count("\0") > 2:
        return []
    if kind == "text/html" or re.match(r"(?i)\s*+<(?:!doctype html|html[\s>])", text):
        from nomic.mail.html_text import html_text

        text, has_struck_words = html_text(text)
    elif str(message.get_param("format")).lower() == "flowed":
        text = _unflowed(text, str(message.get_param("delsp")).lower() == "yes")
    body = Piece(unsigned(text.replace("\0", "")), bool(file), has_struck_words)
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
    return "\n".join((">" * depth + " " if depth else "") + "".join(parts) for depth, parts in paragraphs)
