"""Hand what is new in each message to the door, and say what is left."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from nomic.game.authors import is_timeout, player_key, player_of, proxies
from nomic.game.game import Game
from nomic.mail.finding import QUOTED, Finder, Posting, gist, has_notation
from nomic.mail.mail import Mail
from nomic.mail.motions import Motion
from nomic.model.names import fold_space
from nomic.model.verdict import Outcome, Verdict
from nomic.records.game_so_far import refused
from nomic.speaker.admitting import assembly_of
from nomic.speaker.door import Door
from nomic.speaker.growing_record import bare
from nomic.speaker.stamps import Sent
from nomic.speaker.writers import Barred, Writer, mail_writer, name_for

_REPEAT = "it repeats an earlier Play"
_IN_DOUBT = "it repeats an earlier Play, and may be a quotation: if it is a new Turn, send it alone"
# A quoted Play may be wrapped, so it is known by so many letters of its gist.
_OPENING = 24


class Skipped(NamedTuple):
    """Something that was left, in the message with this label. If it `is_meant`, its writer should be told."""

    message: str
    text: str
    reason: str
    is_meant: bool = False


def finder_for(game: Game, members: Iterable[str] = ()) -> Finder:
    """It reads by the game's own rules, house rules included."""
    game, names = bare(game), list(members)
    if not game.is_fragment:
        names += [*game.players, *game.describe().get("pieces", ()), *game.addresses]
        names += [name for player in game.players for name in proxies(game, player)]
    return Finder(lru_cache(4096)(game.check), game.so_far.referee.continues, names)


def writer_of(mail: Mail, game: Game, is_passed_on: bool) -> Writer:
    writer = mail_writer(game, mail.sender, mail.name, is_passed_on)
    if mail.is_forged:
        return writer._replace(doubt="The mail server found that this did not come from the address on its From line.")
    if mail.is_doubted:
        return writer._replace(doubt="This came by way of a list or a forwarder that the referee has not been given.")
    return writer


def _opening(line: str) -> str:
    return gist(line.partition("{")[0])[:_OPENING]


class Intake:
    """Messages going in at one Door. They are `passed_on` if the Speaker imports them, rather than the robot.

    `refused` has the Verdict on each thing that did not stand, and `plays` counts those that were written.
    """

    def __init__(self, door: Door, passed_on: bool, finder: Finder | None = None) -> None:
        self.door, self.passed_on = door, passed_on
        self.finder = finder or finder_for(door.position)
        self.refused: list[Verdict] = []
        self.skipped: list[Skipped] = []
        self.plays = 0
        turns = door.record.start.turns
        self.history = [gist(turn.text) for turn in turns]
        self.said: set[str] = set()
        self.openings: set[str] = set()
        self.remember(text for turn in turns for text in (turn.text, turn.reading))
        self.remember(door.record.contents.corrected)

    def remember(self, plays: Iterable[str]) -> None:
        for key in map(gist, plays):
            self.said.add(key)
            self.openings.add(key[:_OPENING])

    def skip(self, mail: Mail, text: str, reason: str, is_meant: bool = False) -> None:
        self.skipped.append(Skipped(mail.label, fold_space(text[:200]), reason, is_meant))

    def found_in(self, mail: Mail) -> list[Posting]:
        return list(self.finder.postings(mail.own or ""))

    def take(self, mail: Mail, found: list[Posting], sent: Sent | None = None, parent: Mail | None = None) -> None:
        """Submit what is new of the Postings `found` in a message. `parent` is the message that it answers."""
        writer = writer_of(mail, self.door.position, self.passed_on)
        for posting in found:
            if posting.skipped and not posting.motion:
                self.skip(mail, posting.text, posting.skipped, posting.is_meant)
        plays = [posting for posting in found if not posting.skipped]
        stopped, made = False, set[str]()
        doubts = self._doubts(mail, writer, plays, parent)
        reasons = iter(doubts)
        for posting in found:
            if posting.motion:
                self._move(mail, writer, posting.text, posting.motion, sent)
            if posting.skipped:
                continue
            if reason := next(reasons):
                self.skip(mail, posting.text, reason, is_meant=reason == _IN_DOUBT and "" not in doubts)
            elif stopped:
                self.skip(mail, posting.text, "a Play above it was refused", is_meant=True)
            else:
                stopped = not self._play(mail, writer, posting, sent, made, is_alone=len(plays) == 1)
        self.remember(posting.text for posting in plays)
        self._list_quoted(mail, has_played=bool(made))

    def _list_quoted(self, mail: Mail, has_played: bool) -> None:
        """A new Play may have been written under a quotation that has no margin, and so be taken for part of it."""
        for line in dict.fromkeys(self.finder.quotations(mail.older)):
            is_new = (opening := _opening(line)) not in self.openings
            self.openings.add(opening)
            looks_new = is_new and ("[" in line or self.finder.can_read(line))
            if looks_new or (not has_played and self.door.position.check(line, explain=False)):
                self.skip(mail, line, QUOTED)

    def _move(self, mail: Mail, writer: Writer, text: str, motion: Motion, sent: Sent | None) -> None:
        if motion.doubt:
            is_voting = bool(writer.names and assembly_of(self.door.position).open_proposals)
            self.skip(mail, text, motion.doubt, is_meant=is_voting or not motion.is_talk)
            return
        try:
            verdict = self.door.submit(motion.directive(name_for(writer, motion.named)), writer, sent).verdict
        except Barred as refusal:
            verdict = refused(refusal, fold_space(text))
        if not verdict:
            self.refused.append(verdict)

    def _doubts(self, mail: Mail, writer: Writer, plays: list[Posting], parent: Mail | None) -> list[str]:
        """For each Play, why it is not to be taken for the writer's new one, if it is not."""
        gists, authors = [gist(play.text) for play in plays], [player_key(play.author) for play in plays]
        senders = writer.senders
        owners = {play.author: player_of(self.door.position, play.text) for play in plays}
        has_own = any(owner in senders for owner in owners.values())
        fresh = {author for author, key in zip(authors, gists, strict=True) if key not in self.said}
        # People paste the Turns so far above their own.
        run = next((index for index, play in enumerate(plays) if index and not play.is_joined), len(plays))
        counts = (n for n in range(min(run - 1, len(self.history)), 0, -1) if self.history[-n:] == gists[:n])
        pasted = next(counts, 0)
        reasons = [_REPEAT] * pasted
        for index in range(pasted, len(plays)):
            play, key, owner = plays[index], gists[index], owners[plays[index].author]
            is_anothers = self._is_anothers(play.text, writer)
            if key not in self.said:
                is_aside = is_anothers and (play.is_under_heading or (has_own and not play.is_joined))
                if is_aside:
                    reasons.append(f"it is {owner}'s Play in a message from {senders[0]}")
                else:
                    is_apart = play.is_under_heading and not play.is_joined and "" in reasons
                    reasons.append(QUOTED if is_apart or (play.is_joined and reasons[-1:] == [QUOTED]) else "")
            elif is_anothers or authors[index] in fresh:
                reasons.append(_REPEAT)
            elif index == pasted and not play.is_under_heading:
                reasons.append(_IN_DOUBT if not pasted and self._is_lifted(key, mail, parent) else "")
            elif "" in reasons:
                follows = play.is_joined and not reasons[-1] and [key] != self.history[-1:]
                reasons.append("" if follows else _IN_DOUBT)
            else:
                is_below = index == len(plays) - 1 and parent and gists.count(key) > self._held(parent)[key[:_OPENING]]
                reasons.append("" if is_below and index else _IN_DOUBT)
        return reasons

    def _is_anothers(self, play: str, writer: Writer) -> bool:
        """Whether the sender is a Player who has no call to write this Play."""
        game, senders = self.door.position, writer.senders
        if not senders or senders[0] not in game.players or is_timeout(play):
            return False
        owner = player_of(game, play)
        return owner not in senders and not proxies(game, owner)

    def _held(self, mail: Mail) -> Counter[str]:
        lines = self.finder.quotations(f"{mail.own or ''}\n{mail.older}")
        return Counter(map(_opening, lines))

    def _is_lifted(self, key: str, mail: Mail, parent: Mail | None) -> bool:
        """Whether this Play began the message that is answered, of which no quotation has been found."""
        first = next(self.finder.quotations(parent.own or ""), "") if parent else ""
        return not mail.older.strip() and gist(first.partition("{")[0]) == key

    def _play(
        self, mail: Mail, writer: Writer, posting: Posting, sent: Sent | None, made: set[str], is_alone: bool
    ) -> bool:
        """False if the rest of the message is not to be tried. `made` has the authors of its Plays so far."""
        door, play, author = self.door, posting.text, player_key(posting.author)
        is_prose = not has_notation(play) and self.finder.check(play).outcome is Outcome.UNREADABLE
        if is_prose and self._is_anothers(play, writer):
            self.skip(mail, play, "it was taken for a remark to that Player")
            return True
        was_said = gist(play) in self.said and not door.record.faults
        is_echo = was_said and not is_alone
        is_last = [gist(play)] == self.history[-1:]
        receipt = door.submit(play, writer, sent, may_correct=not (is_echo or is_last or author in made))
        if receipt.replaced:
            self.history.pop()
            self.skip(mail, receipt.replaced, "this message corrects it, and it is now a comment")
        if not receipt.is_taken:
            if is_echo or (is_last and not receipt.is_barred) or (was_said and door.is_archive):
                self.skip(mail, play, _REPEAT, is_meant=is_alone)
                return True
            if author in made:
                self.skip(mail, play, "it is a second Play by one Player in one message", is_meant=True)
                return True
            if receipt.is_barred or not door.is_archive:
                made.add(author)
                self.refused.append(receipt.verdict)
                return False
            door.keep_fault(play, writer, sent)
        made.add(author)
        self.history.append(gist(play))
        if not receipt.replaced or not self.plays:
            self.plays += 1
        return True
