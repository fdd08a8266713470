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
from nomic.records.gsd import END, HEADING
from nomic.referees import referee_for
from nomic.storage.files import decode

_SIGN = re.compile(rf"(?m){HEADING}|{re.escape(END)}|^\W*+(?:Turns played: \d|Token Table\W*$|turns \d+\s*$)")
_TURNS = re.compile(r"Turns played: (\d{1,9})")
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
    from nomic.mail.ledger import finder_for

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
        found = [piece._replace(text=_undashed(piece.text)) for piece in pieces(parsed(data))]
    except DAMAGED:
        found = []
    inline = "\n\n".join(piece.text for piece in found if not piece.attached)
    own = split(inline).own
    if HEADING in own:
        return own
    texts = [Piece(inline), *(piece for piece in found if piece.attached)]
    if not any(HEADING in piece.text for piece in texts):
        if has_headers(as_sent(data)) and not re.search(r"(?m)^@[a-z]", own):
            raise unreadable(f"{name} is a message, and it holds no GSD.", "Its Plays can be read by nomic import.")
        return own
    if _SIGN.search(own):
        raise unreadable(f"{name} has only part of its writer's GSD, and the one that it quotes is older.", _ASK)
    return _quoted_document(texts, name)


def _undashed(text: str) -> str:
    """A signed GSD may have been copied without the lines that say it is signed."""
    return re.sub(r"(?m)^- (?=-)", "", text) if re.search(rf"{HEADING}\s*\n- -", text) else text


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
    text = "\n".join(body[newest.line : end])
    turns = [int(count) for piece in texts for count in _TURNS.findall(piece.text)]
    if (its := _TURNS.search(text)) and int(its[1]) < max(turns):
        raise unreadable(f"{name} holds GSDs of Turns {its[1]} and {max(turns)}, and neither is its writer's.", _ASK)
    return "\n" * newest.line + text
