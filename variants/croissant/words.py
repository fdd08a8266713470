"""A name as the reader sees it: plain lower-case words."""

import re
import unicodedata

from nomic.plugin import plain_marks

_WORD = re.compile(r"[^\W_]+|&")
_SPELT_OUT = {"&": "and", "rd": "road", "saint": "st", "1": "one", "2": "two", "3": "three", "4": "four"}

Words = tuple[str, ...]


def words_of(text: str) -> Words:
    """Without case, accents or apostrophes."""
    text = plain_marks(text).casefold().replace("'", "")
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return tuple([_SPELT_OUT.get(word, word) for word in _WORD.findall(text)])
