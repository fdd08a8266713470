"""`@propose`, `@emergency`, `@vote` and `@count`, and the settings by which a Position restores what they did."""

import re

from nomic.crescent.section_zero.counting import count
from nomic.crescent.section_zero.effect import differences, with_changes
from nomic.crescent.section_zero.timing import closing_time
from nomic.crescent.section_zero.wording import read_wording
from nomic.engine.referee import Directive
from nomic.engine.table import Table
from nomic.model import limits
from nomic.model.clock import write_moment
from nomic.model.dated import Dated
from nomic.model.names import fold_space, listed, quoted
from nomic.model.verdict import Refusal, Span, unreadable
from nomic.notation.dates import read_moment
from nomic.reading.language import Language
from nomic.vanilla import DRONE, last_posted, new_name
from nomic.vanilla.proposals import VOTES, Kudos, Proposal, keep, open_proposals, proposals, voters

_VOTE = rf"(.+?)[\s:,]+({'|'.join(VOTES)})\.?"


def carry_out(table: Table, language: Language, directive: Directive) -> Table:
    """The Table after one of these directives."""
    if not table.players:
        raise unreadable("This game has no Players.", "@players comes first.")
    words, name = directive.words, directive.name
    start = words.lower().index(name) + len(name)
    rest = fold_space(words[start:].removeprefix(":"))
    dated = table.envelope if isinstance(table.envelope, Dated) else Dated(latest=table.envelope.posted)
    if name == "set":
        _restore(table, language, rest)
        return table
    if table.winners:
        table.forbid("0.3.a/over", f"The game is over: {listed(table.winners)} won.")
    if name == "count":
        return count(table, language, _still_open(table, rest), dated.latest)
    if name == "vote":
        _vote(table, language, rest)
    else:
        _propose(table, language, words[start:], start + 1, "E" if name == "emergency" else "", dated)
    return table


def _voter(table: Table, language: Language, text: str) -> str:
    name = str(language.read(table, "player", text))
    if name not in voters(table):
        why = "The Drone is never a Voter" if name == DRONE else f"{name} is Inactive, and so is not a Voter"
        table.forbid("0.3.a", f"{why}. Only a Voter may propose or vote.")
    return name


def _numbered(table: Table, text: str) -> Proposal:
    number = text.upper().removeprefix("#")
    if number not in proposals(table):
        numbers = [proposal.number for proposal in open_proposals(table)]
        hint = f"Those open are: {listed(numbers)}." if numbers else "None is open."
        raise unreadable(f"No proposal has the number {quoted(text)}.", hint)
    return proposals(table)[number]


def _still_open(table: Table, text: str) -> Proposal:
    proposal = _numbered(table, text)
    if proposal.status != "open":
        raise table.illegal("0.5.1/counted", f"{proposal} has been counted, and {proposal.status}.")
    return proposal


def _check_room(table: Table, is_open: bool) -> None:
    if len(proposals(table)) >= limits.PROPOSALS:
        raise unreadable(f"A game may have {limits.PROPOSALS:,} proposals.")
    if is_open and len(open_proposals(table)) >= limits.OPEN_PROPOSALS:
        raise unreadable(f"A game may have {limits.OPEN_PROPOSALS} proposals open at once.", "Count one first.")


def _propose(table: Table, language: Language, text: str, offset: int, series: str, dated: Dated) -> None:
    wording = read_wording(text, offset)
    try:
        author = _voter(table, language, wording.author)
    except Refusal as refusal:
        start = offset + len(text) - len(text.lstrip())
        raise refusal.at(Span(start, start + len(wording.author))) from None
    _check_room(table, is_open=True)
    after = with_changes(table, language, wording.changes)
    earlier = [int(number.lstrip("E")) for number in proposals(table) if number.startswith("E") == bool(series)]
    proposal = wording.as_proposal(f"{series}{max(earlier, default=0) + 1}", author)
    table.log(f'{author} makes {proposal}, "{proposal.title}"', "0.4.a")
    for difference in list(differences(table.rules, after.rules)) or ["leave the rules as they are"]:
        table.remark(f"It would {difference}.")
    if made := dated.latest:
        closes = closing_time(table, proposal, made)
        is_backdated = made < (last_posted(table) or made)
        proposal = proposal._replace(closes=closes, is_unchecked=is_backdated or not dated.is_own)
        table.remark(f"Voting closes at {write_moment(closes)}.")
    keep(table, proposal)


def _vote(table: Table, language: Language, text: str) -> None:
    found = re.fullmatch(rf"(?i)(\S+?)[:,]? {_VOTE}", text[:300])
    if not found:
        message = "A vote needs a proposal's number, a Voter, and FOR, AGAINST or PASS."
        raise unreadable(message, "For example: @vote 1 Cryer FOR")
    proposal, name, vote = _still_open(table, found[1]), _voter(table, language, found[2]), found[3].upper()
    if proposal.is_emergency and name == proposal.author:
        table.forbid("0.7.2", f"{name} is the author of {proposal}, and may not vote on it.")
    was = proposal.votes.get(name, vote)
    keep(table, proposal._replace(votes=proposal.votes.set(name, vote)))
    instead = f", in place of {was}" if was != vote else ""
    table.log(f'{name} votes {vote} on {proposal}, "{proposal.title}"{instead}', "0.5.1")


def _restore(table: Table, language: Language, text: str) -> None:
    """Nothing is tried here: a change may have become impossible, and an author or a Voter may have left."""
    if found := re.fullmatch(r"(?i)kudos (-?[0-9]{1,9}) for (.+)", text):
        table.put_on_player(language.read(table, "player", found[2]), Kudos(int(found[1])))
    elif found := re.fullmatch(r"(?i)proposal (E?[1-9][0-9]{0,8}) (open|passed|failed) by (.+)", text):
        number, status, wording = found[1].upper(), found[2].lower(), read_wording(found[3], found.start(3) + 5)
        _check_room(table, is_open=status == "open")
        keep(table, wording.as_proposal(number, new_name(wording.author))._replace(status=status))
    elif found := re.fullmatch(r"(?i)proposal (\S+) closes (.+?)( unchecked)?", text):
        keep(table, _numbered(table, found[1])._replace(closes=read_moment(found[2]), is_unchecked=bool(found[3])))
    elif found := re.fullmatch(rf"(?i)proposal (\S+) vote (.+) ({'|'.join(VOTES)})", text):
        proposal = _numbered(table, found[1])
        keep(table, proposal._replace(votes=proposal.votes.set(new_name(found[2]), found[3].upper())))
    else:
        raise unreadable("This does not set a proposal or Kudos.", "Copy the line as the GSD's Position has it.")
