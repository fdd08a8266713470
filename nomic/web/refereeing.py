"""What the Speaker may do to a record. Each gives the text to save, or raises `Refusal`."""

from collections.abc import Container
from datetime import datetime
from pathlib import Path

from nomic import loads, replay
from nomic.bots import seat_of
from nomic.game.posting import as_directive, directed, is_buzzing
from nomic.game.record_file import RecordFile, check_reads_back
from nomic.model.buzz import Buzz
from nomic.model.dated import DATED
from nomic.model.names import fold_space
from nomic.model.verdict import unreadable
from nomic.notation.records import Entry
from nomic.records.undo import without_last_play
from nomic.web.record_folder import Hosted

# Where bots have made so many Plays running, they are playing among themselves.
LONGEST_UNDO = 20


def undone(record: RecordFile, bots: Container[str]) -> str:
    """Take back the last person's Play, with those that bots made after it, since they would only make them again.

    Where no person has played lately, or the record is stopped, only the last Play goes.
    """
    text = without_last_play(record.text, record.folder).rest
    if not record.replayed.main_verdict:
        return text
    game = record.game()
    if all(seat_of(game, turn.player) in bots for turn in game.turns[-LONGEST_UNDO:]):
        return text
    earlier = loads(text, record.folder)
    while earlier.turns and seat_of(earlier, game.turns[-1].player) in bots:
        text = without_last_play(text, record.folder).rest
        game, earlier = earlier, loads(text, record.folder)
    return text


def with_directive(record: RecordFile, directive: str, moment: datetime) -> str:
    """It is stamped if the record keeps times, and always if its time matters, as a proposal's does."""
    if not directive.strip().removeprefix("@"):
        raise unreadable("There is no directive here.", "For example: @join Cryer")
    if is_buzzing(directive):
        return record.with_buzzing(directive, moment)
    game = record.game()
    if Entry("directive", as_directive(directive), 1, 0).name in DATED and not game.last_posted:
        game = game.posted(moment)
    game = directed(game, directive, moment)
    check_reads_back(game, record.folder)
    return game.record()


def as_it_stands(hosted: Hosted, folder: Path) -> tuple[Buzz | None, dict[int, str]]:
    """Any Buzz that awaits a ruling, and the last Plays by Turn. In a stopped record these lie beyond the fault."""
    game = hosted.game if hosted.fault is None else replay(hosted.text, folder, keep_going=True).game
    if not game or game.is_fragment:
        return None, {}
    plays = {turn.number: turn.reading or fold_space(turn.text) for turn in game.turns}
    return game.so_far.buzz or None, plays
