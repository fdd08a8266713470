"""Cut a word of the Position that is too long for a line, such as a URL, so that it can be joined again exactly.

In a Player's prose, a word that would be misread at the start of a line also gets a backslash before it.
"""

import re
from collections.abc import Iterator

from nomic.notation import prose
from nomic.views.text import width

_WIDEST = 70
# A word at least so wide that ends in a backslash goes on in the next.
_NARROWEST_PIECE = 50
# Earlier releases cut a word into pieces of this width, with no mark.
_UNMARKED_PIECE = 72
_MISREAD = r"(?=\\*+(?:[@|]|\w{0,8}>|End of the Game|GAME STATE|Position -))"


def _is_piece(word: str) -> bool:
    return word.endswith("\\") and width(word) >= _NARROWEST_PIECE


def _pieces(word: str) -> Iterator[str]:
    while width(word) > _WIDEST or _is_piece(word):
        end = 1
        while end < len(word) - 1 and width(word[: end + 1]) <= _WIDEST:
            end += 1
        # A line that started with one of these would look like a quotation.
        while word[end] in ">|" and width(word[: end - 1]) >= _NARROWEST_PIECE:
            end -= 1
        yield word[:end] + "\\"
        word = word[end:]
    yield word


def cut(line: str) -> str:
    if prose.START.match(line):
        line = re.sub(f" {_MISREAD}", r" \\", line)
    return " ".join(piece for word in line.split(" ") for piece in _pieces(word))


def goes_on(line: str) -> bool:
    """Whether a line stops in the middle of a word."""
    last = line.rpartition(" ")[2]
    return _is_piece(last) or width(last) == _UNMARKED_PIECE


def joined(line: str) -> str:
    """The line as it was before it was cut."""
    words = line.split()
    line = "".join(word[:-1] if _is_piece(word) else word if goes_on(word) else f"{word} " for word in words).rstrip()
    return re.sub(rf" \\{_MISREAD}", " ", line) if prose.START.match(line) else line
