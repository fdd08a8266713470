"""Tell a game from a later one that has its file name. A record has no number of its own, so its opening must serve."""

from hashlib import sha256

from nomic.model.names import name_key
from nomic.notation.records import Record
from nomic.storage.links import Opening

_SET_UP = ("game", "variants", "players")
_PLAYS = 3


def _digest(text: str) -> str:
    return sha256(name_key(text).encode(errors="replace")).hexdigest()[:12]


def opening_of(text: str) -> Opening:
    """A Play is taken without its Player's name or its Note, since the Speaker may mend either."""
    set_up, plays = [], []
    for entry in Record(text).entries():
        if entry.name in _SET_UP:
            set_up.append(f"{entry.name} {entry.value}")
        elif entry.kind == "play":
            plays.append(_digest(entry.text.partition(":")[2].partition("{")[0]))
            if len(plays) == _PLAYS:
                break
    return Opening(_digest(" ".join(sorted(set_up))), tuple(plays))


def is_same_game(old: Opening, new: Opening) -> bool:
    """The set-up may change if all the first Plays stand. They may change if one is left, or only one is lost."""
    kept = sum(before == after for before, after in zip(old.plays, new.plays, strict=False))
    if old.set_up != new.set_up:
        return kept == len(old.plays) > 0
    return kept > 0 or len(old.plays) <= 1
