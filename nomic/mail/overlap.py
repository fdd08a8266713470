"""Which messages hold Plays that a record has already, though no `@message` says so."""

from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from nomic.game.authors import author_of, player_key
from nomic.mail.finding import gist
from nomic.model.verdict import Verdict
from nomic.records.corrections import Kept

# Agreement over so many Turns is as good as over any more.
_ENOUGH = 200


class Said(NamedTuple):
    """The Plays in one message, and when it was sent."""

    plays: Sequence[str]
    sent: datetime | None


def overlap(mail: Sequence[Said], turns: Sequence[Verdict], kept: Sequence[Kept]) -> int:
    """How many of the messages, from the first, tell of Turns that the record has."""
    places = [index for index, said in enumerate(mail) if said.plays]
    if not turns or not kept or not places:
        return 0
    told = [{gist(play): player_key(author_of(play)) for play in mail[index].plays} for index in places]
    known = [({gist(turn.text), gist(turn.reading)}, player_key(author_of(turn.text))) for turn in turns]

    def agreement(message: int, turn: int) -> int:
        """For how many Turns the two agree, going back from these, or 0 if that may be chance."""
        count, author, is_telling, floor = 0, "", False, max(-1, message - 4 * _ENOUGH)
        for plays in (told[index] for index in range(message, floor, -1)):
            before, left = count, set(plays)
            while turn >= 0 and (same := left & known[turn][0]):
                is_telling = is_telling or not min(same).endswith(("pass", "timeout"))
                left, count, author, turn = left - same, count + 1, known[turn][1], turn - 1
            if turn < 0 or count >= _ENOUGH:
                break
            # What a Player sent just before their Turn was corrected by it.
            if count == before and author not in plays.values():
                return count if is_telling and count > 1 else 0
        return count

    def may_be(message: int, turn: int) -> bool:
        """A Play is stamped when it is sent or later."""
        if kept[turn].is_marked or not known[turn][0] & told[message].keys():
            return False
        sent, posted = mail[places[message]].sent, kept[turn].posted
        return not (sent and posted and sent.replace(second=0) > posted)

    last = min(len(turns), len(kept)) - 1
    # Hand-posted Turns may have been followed by some that came by mail.
    while last > 0 and kept[last].is_marked:
        last -= 1
    ends = [(agreement(message, last), -message) for message in range(len(told)) if may_be(message, last)]
    count, message = max(ends, default=(0, 0))
    if count:
        return places[-message] + 1
    # The record may have gone on from where the mail stops.
    final = len(told) - 1
    if all(key.endswith(("pass", "timeout")) for plays in told for key in plays):
        return 0
    return len(mail) if any(may_be(final, turn) and agreement(final, turn) > 2 for turn in range(last)) else 0
