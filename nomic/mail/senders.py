"""Tell who wrote a message, even where a mailing list has put its own address on the From line."""

import re
import unicodedata
from email.utils import getaddresses
from typing import NamedTuple
from urllib.parse import unquote

from nomic.mail.decoding import header_words
from nomic.mail.mail import Headers

_LONGEST = 2000


class Origin(NamedTuple):
    """Each value is as in `Mail`."""

    name: str
    sender: str
    reply_to: str
    list_address: str
    relayed_by: str


class _Person(NamedTuple):
    name: str = ""
    address: str = ""


def origin_of(headers: Headers, outer: Headers) -> Origin:
    """`outer` are the headers of the message that was delivered, which may only enclose this one."""
    list_address = _list_address(outer) or _list_address(headers)
    name, sender = _author(headers)
    carrier = _author(outer).address
    relayed_by = carrier if carrier != sender else ""
    if list_address and (sender == list_address or _spelt_into(sender, list_address)):
        name = re.sub(r"(?:---)? via .*", "", name).strip("'\"")
        sender = _spelt_into(sender, list_address) or _moved_writer(headers, name, list_address)
        relayed_by = relayed_by or list_address
    wanted = (each.address for each in _people(headers, "reply-to") if each.address != list_address)
    return Origin(name, sender, next(wanted, sender), list_address, relayed_by)


def _values(headers: Headers, name: str) -> list[str]:
    return [value[:_LONGEST] for header, value in headers if header == name]


def _people(headers: Headers, name: str) -> list[_Person]:
    """List archives write `a at b (Name)`."""
    found: list[tuple[str, str]] = []
    for value in _values(headers, name):
        value = re.sub(r"(^|<)([^\s<>@]++) at ([^\s<>@]++)(?=>|$| \()", r"\1\2@\3", value)
        # Some programs leave the quotation marks off a name that needs them.
        plain = re.fullmatch(r'([^<>"(),@]*(?:,[^<>"()@]*)?|[^<>"(),]*)<([^\s<>]+)>', value)
        found += [(plain[1], plain[2])] if plain else getaddresses([value])
    return [_Person(header_words(name), _plain_address(address)) for name, address in found if "@" in address]


def _plain_address(address: str) -> str:
    """RFC 2047 allows no encoded word in an address. Some programs write one for `zoë`, and only that kind is read."""
    local, _, domain = address.rpartition("@")
    words = header_words(local)
    if not words.isascii() and not re.search(r"[@\s]", words):
        local = words
    return unicodedata.normalize("NFC", f"{local}@{domain}".lower())


def _only(people: list[_Person]) -> str:
    addresses = {person.address for person in people}
    return addresses.pop() if len(addresses) == 1 else ""


def _author(headers: Headers) -> _Person:
    """Of two addresses on From, the receiving server may have checked either, so neither is believed."""
    if people := _people(headers, "from"):
        return _Person(people[0].name, _only(people))
    return _Person(header_words(" ".join(_values(headers, "from")).partition("<")[0]))


def _list_address(headers: Headers) -> str:
    """By List-Post (RFC 2369). Failing that, it is the address that List-Id spells with a dot (RFC 2919)."""
    for value in _values(headers, "list-post"):
        if found := re.search(r"(?i)mailto: ?([^\s<>?,]+@[^\s<>?,]+)", unquote(value)):
            return _plain_address(found[1])
    ids = [value.rpartition("<")[2].strip("> ").lower() for value in _values(headers, "list-id") if value]
    named = [person for header in ("to", "cc", "from") for person in _people(headers, header)] if ids else []
    spelt = [person for person in named if person.address.replace("@", ".") in ids]
    author = _author(headers)
    return _only(spelt) or (author.address if ids and " via " in author.name else "")


def _spelt_into(address: str, list_address: str) -> str:
    """groups.io writes `rushton=example.org@groups.io`."""
    found = re.fullmatch(r"(.+)=([^=]+\.[^=]+)@(.+)", address)
    if found and list_address.endswith((f"@{found[3]}", f".{found[3]}")):
        return f"{found[1]}@{found[2]}"
    return ""


def _moved_writer(headers: Headers, name: str, list_address: str) -> str:
    """Google Groups and Sympa name the writer. Mailman adds them to Reply-To, or to Cc if replies go to the list."""

    def others(header: str) -> list[_Person]:
        return [person for person in _people(headers, header) if person.address != list_address]

    # Mailman passes on whatever X-Original-From a writer has made up.
    if not _values(headers, "x-mailman-version") and (said := others("x-original-from") or others("x-original-sender")):
        return _only(said)
    replies = others("reply-to")
    copies = others("cc") if " via " in _author(headers).name else []
    if namesakes := [person for person in replies + copies if name and person.name == name]:
        return _only(namesakes)
    if replies and replies == _people(headers, "reply-to"):
        return _only(replies)
    return _only([person for person in copies if not person.name])
