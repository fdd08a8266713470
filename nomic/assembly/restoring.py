"""The `@set` lines by which a Position restores proposals and Kudos. `showing.position` writes them."""

import re

from nomic.assembly.business import check_room, numbered
from nomic.assembly.meeting import Meeting
from nomic.assembly.proposals import VOTES
from nomic.assembly.wording import wording_in
from nomic.model.names import fold_space
from nomic.model.verdict import unreadable
from nomic.notation.dates import read_moment


def restore(meeting: Meeting, words: str) -> None:
    """Nothing is tried here: a change may have become impossible, and an author or a Voter may have left."""
    text = fold_space(words).partition(" ")[2]
    if found := re.fullmatch(r"(?i)kudos (-?[0-9]{1,9}) for (?:(former) member )?(.+)", text):
        name = found[3] if found[2] else meeting.named(found[3])
        meeting.table.put(meeting.assembly.with_kudos(name, int(found[1])))
    elif found := re.fullmatch(r"(?i)proposal (E?[1-9][0-9]{0,8}) (open|passed|failed|withdrawn) by (.+)", text):
        number, status, wording = found[1].upper(), found[2].lower(), wording_in(found[3], found.start(3) + 5)
        check_room(meeting, is_open=status == "open")
        meeting.keep(wording.as_proposal(number, wording.author)._replace(status=status))
    elif found := re.fullmatch(r"(?i)proposal (\S+) closes (.+?)( unchecked)?", text):
        meeting.keep(numbered(meeting, found[1])._replace(closes=read_moment(found[2]), is_unchecked=bool(found[3])))
    elif found := re.fullmatch(r"(?i)proposal (\S+) revised ([0-9]{1,9})", text):
        meeting.keep(numbered(meeting, found[1])._replace(revisions=int(found[2])))
    elif found := re.fullmatch(rf"(?i)proposal (\S+) vote (.+) ({'|'.join(VOTES)})", text):
        proposal = numbered(meeting, found[1])
        meeting.keep(proposal._replace(votes=proposal.votes.set(found[2], found[3].upper())))
    else:
        raise unreadable("This does not set a proposal or Kudos.", "Copy the line as the GSD's Position has it.")
