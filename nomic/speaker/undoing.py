"""How far an undo goes back."""

from collections.abc import Collection
from pathlib import Path

from nomic.assembly.wording import read_ballot
from nomic.bots import seat_of
from nomic.game.authors import player_of
from nomic.game.loading import replay
from nomic.model.verdict import Refusal
from nomic.records.undo import Undone, without_last

# Where so many things running were done by no person, bots are playing among themselves.
_MOST = 20


def taken_back(
    text: str, folder: Path | None, bots: Collection[str], only_plays: bool, is_tended: bool
) -> list[Undone]:
    """What a bot did goes with what came before it, and so does a count in a game that `is_tended`."""
    undone = [without_last(text, folder, only_plays)]
    while _would_be_done_again(undone[-1], folder, bots, is_tended):
        if len(undone) == _MOST:
            return undone[:1]
        try:
            undone.append(without_last(undone[-1].rest, folder, only_plays))
        except Refusal:
            return undone[:1]
    return undone


def _would_be_done_again(undone: Undone, folder: Path | None, bots: Collection[str], is_tended: bool) -> bool:
    entry = undone.entry
    if entry.name == "count":
        return is_tended
    if not bots or (entry.kind != "play" and entry.name != "vote"):
        return False
    before = replay(undone.rest, folder)
    if not before.main_verdict or not before.game or before.game.is_fragment:
        return False
    if entry.name == "vote":
        return entry.text.upper().endswith("PASS") and read_ballot(entry).voter in bots
    return seat_of(before.game, player_of(before.game, entry.text)) in bots
