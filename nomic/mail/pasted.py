"""Take the Play or the GSD that a command is given out of the message that holds it."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from nomic import Game, check
from nomic.discovery.installed import variant_ids
from nomic.mail.decoding import Piece, as_sent, pieces
from nomic.mail.messages import DAMAGED, has_headers, parsed, read_message
from nomic.mail.quotations import margins, split
from nomic.model.verdict import unreadable
from nomic.notation.margins import plain_line_ends
from nomic.records.gsd import END, HEADING, is_document
from nomic.referees import referee_for
from nomic.storage.files import decode

_SIGN = re.compile(rf"(?m){HEADING}|{re.escape(END)}|^[^\w\n]*+(?:Turns played: \d|Token Table *$|turns \d+ *$)")
_TURNS = re.compile(r"(?m)^[^\w\n]*+(?:\w{1,12}> *)?(?:Turns played:|(?<=@)turns) (\d{1,9}) *$")
_ASK = "Ask for the whole GSD, or save the one that you mean in a file of its own."


class _Sign(NamedTuple):
    """A line that only a GSD has. The less deeply it is quoted, and then the higher it stands, the newer it is."""

    depth: int
    piece: int
    line: int


def own_words(data: bytes) -> str | None:
    """The writer's own words, or None if this is no message but a bare Play, quoted or not."""
    if has_headers(as_sent(data)):
        own = read_message(data, "The input").own
        if not own or not own.strip():
            raise unreadable("This message has no words of its writer's own.", "A quoted Play is not taken.")
        return own.strip("\n")
    text = plain_line_ends(decode(data, "The input").text).strip()
    words = split(text)
    # A client may wrap a quoted Play, and mark only its first line.
    wrapped = text.startswith(">") and "\n\n" not in text and not re.search(r"[:?!]", words.own)
    return words.own.strip("\n") if words.own.strip() and words.older.strip() and not wrapped else None


def play_among(own: str, game: Game | None, variants: Sequence[str]) -> str:
    """The one Play among the chat. If there is none, or more than one, the words are judged as they stand."""
    from nomic.mail.finding import Finder
    from nomic.mail.intake import finder_for

    ids = variant_ids(variants)
    finder = finder_for(game) if game else Finder(partial(check, variants=ids or None), referee_for(ids).continues, ())
    postings = list(finder.postings(own))
    plays = [posting for posting in postings if not posting.skipped]
    # Actions that are cut off from the Play may be meant as part of it.
    strays = [posting for posting in postings if posting.skipped and "[" in posting.text]
    if len(plays) > 1:
        return "\n".join(play.text for play in plays)
    return plays[0].text if plays and not strays else own


def document_in(data: bytes, name: str) -> str:
    """The newest GSD that a message shows, on the lines that it had. One that is not whole is not passed over."""
    try:
        found = pieces(parsed(data))
    except DAMAGED:
        found = []
    inline = "\n\n".join(piece.text for piece in found if not piece.attached)
    own = split(inline).own
    texts = [Piece(inline), *(piece for piece in found if piece.attached)]
    if is_document(own):
        return _newest(own, texts, name)
    if not any(HEADING in piece.text for piece in texts):
        if has_headers(as_sent(data)) and not re.search(r"(?m)^@[a-z]", own):
            raise unreadable(f"{name} is a message, and it holds no GSD.", "Its Plays can be read by nomic import.")
        return own
    if _SIGN.search(own):
        raise unreadable(f"{name} shows only part of its writer's GSD, and any that it quotes may be older.", _ASK)
    return _newest(_quoted_document(texts, name), texts, name)


def _newest(text: str, texts: list[Piece], name: str) -> str:
    turns = max((int(count) for piece in texts for count in _TURNS.findall(piece.text)), default=0)
    if 0 <= (its := max(map(int, _TURNS.findall(text)), default=-1)) < turns:
        raise unreadable(f"{name} has a GSD of Turn {its}, but also shows a newer one, of Turn {turns}.", _ASK)
    return text


def _quoted_document(texts: list[Piece], name: str) -> str:
    signs, bodies = [], []
    for number, piece in enumerate(texts):
        lines = piece.text.split("\n")
        marks = margins(lines)
        bodies.append([line[len(mark) :] for line, mark in zip(lines, marks, strict=True)])
        for index, mark in enumerate(marks):
            if _SIGN.search(bodies[-1][index]):
                signs.append(_Sign(mark.count(">") + mark.count("|") - piece.attached, number, index))
    newest = min(signs)
    body = bodies[newest.piece]
    if HEADING not in body[newest.line]:
        raise unreadable(f"{name} quotes only part of its newest GSD.", _ASK)
    end = next((at for at in range(newest.line + 1, len(body)) if HEADING in body[at]), len(body))
    # A mark such as `:` is known only by its standing before the heading.
    mark = found[0] if (found := re.match(r"[:#%\]}!](?= )", body[newest.line])) else ""
    return "\n" * newest.line + "\n".join(line.removeprefix(mark) for line in body[newest.line : end])
