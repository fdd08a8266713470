"""What is turned away as it is added, in every edition, although an old record that holds the like still replays."""

import re
from collections.abc import Collection
from datetime import datetime

from attrs import evolve

from nomic.assembly.pause import Pause
from nomic.assembly.proposals import Assembly, Proposal
from nomic.assembly.wording import read_ballot
from nomic.game.game import Game
from nomic.model import limits
from nomic.model.clock import write_moment
from nomic.model.names import fold_space
from nomic.model.state import State
from nomic.model.verdict import Outcome, Refusal, Verdict, unreadable
from nomic.notation import prose
from nomic.notation.records import Entry, directive_entry
from nomic.records.buzzing import read_buzz
from nomic.speaker.writers import Barred, Writer


def assembly_of(game: Game) -> Assembly:
    """An empty one for a game that has no Section 0."""
    return game.state.get(Assembly) if isinstance(game.state, State) else Assembly()


def check_no_secret(text: str, secrets: Collection[str]) -> None:
    """Mail may have wrapped a link."""
    joined = "".join(text.split())
    if any(secret in joined for secret in secrets):
        raise unreadable("That holds a private link, and everyone can read the record.", "Leave the link out.")


def as_note(words: str, player: str) -> str:
    """A remark on one line, with no brace that could end its Note."""
    words = fold_space(re.sub("[\\x00-\\x1f\\x7f-\\x9f]", " ", words)).replace("{", "(").replace("}", ")")
    if not words:
        raise unreadable("There is nothing in that remark.")
    if len(words) > limits.REMARK:
        raise unreadable(f"A remark may have {limits.REMARK} characters, and this has {len(words):,}.")
    return f"{{ Note: {player} says: {words} }}"


def check_own_play(before: Game, writer: Writer, player: str, verdict: Verdict) -> None:
    """A Play that the rules let stand must be that of the `player` whom it seemed to name."""
    if verdict.player not in writer.senders and verdict.player != player:
        raise Barred(f"This is a Play of {verdict.player}'s, which its writer may not make.")
    if verdict.allowed and writer.names and verdict.player not in writer.names and verdict.player in before.players:
        raise Barred(f"The Speaker's @allow is for a Play by {verdict.player}, not one written for them.")
    if verdict.allowed and before.to_play not in (None, verdict.player):
        raise Barred(f"The Speaker's @allow is for the next Play of {before.to_play}, whose Turn it is.")


def taken_whole(directive: Entry, writer: Writer) -> Entry:
    """The directive, with nothing in its prose that a record would take for a comment."""
    if directive.name == "buzz":
        directive = directive_entry(re.sub(r"(?<=\s)#(?![0-9])", r"\\#", fold_space(directive.text)))
        if len(read_buzz(directive.value).reason) > limits.BUZZ_REASON:
            raise unreadable(f"The reason for a Buzz may have {limits.BUZZ_REASON:,} characters.")
    is_players_prose = directive.declared.is_prose and not writer.is_speaker
    if is_players_prose and prose.without_comments(directive.text) != directive.text:
        raise unreadable('A "#" would hide the rest of its line.', "Leave it out, or put those words in braces.")
    return directive


def check_in_time(game: Game, vote: Entry, moment: datetime) -> None:
    proposal = assembly_of(game).proposals.get(read_ballot(vote).number)
    if not proposal or proposal.status != "open":
        return
    if proposal.closes and proposal.has_closed(game.state.get(Pause).reading(moment)):
        message = f"Voting on {proposal} closed at {write_moment(proposal.closes)}."
        # The clause is a house ruling, which an older edition's rules do not list.
        problem = game.state.rules.problem("0.6.a", message)
        raise Refusal(Outcome.ILLEGAL, evolve(problem, provenance="house", evidence=""))


def check_is_new(before: Game, after: Game) -> None:
    """A proposal that is sent twice is made once."""

    def gist(proposal: Proposal) -> tuple[object, ...]:
        return proposal.author, proposal.title, proposal.changes, proposal.is_emergency

    earlier = assembly_of(before).open_proposals
    for new in assembly_of(after).open_proposals[len(earlier) :]:
        for old in earlier:
            if gist(old) == gist(new):
                raise unreadable(f"{old.author} has made this already, as {old}, and it is still open.")
