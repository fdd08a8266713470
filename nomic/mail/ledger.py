"""A record that is growing by mail: it takes what is new in each message, and says what it leaves."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from attrs import evolve

from nomic.game.authors import author_of, is_timeout, player_key, player_of, proxies
from nomic.game.directing import judged
from nomic.game.game import Game
from nomic.game.posting import is_buzzing
from nomic.mail.finding import QUOTED, Finder, Posting, gist, has_notation
from nomic.mail.mail import Mail
from nomic.mail.motions import Motion
from nomic.mail.writers import authority, mover, writers
from nomic.model.clock import write_moment
from nomic.model.names import fold_space, name_key
from nomic.model.verdict import Outcome, Problem, Refusal, Verdict
from nomic.notation.margins import plain_line_ends
from nomic.records.corrections import contents, struck, with_struck
from nomic.records.so_far import refused
from nomic.referees import referee_for

_REPEAT = "it repeats an earlier Play"
IN_DOUBT = "it repeats an earlier Play, and may be a quotation: if it is a new Turn, send it alone"
_LONG_AGO = datetime(1971, 1, 1, tzinfo=UTC)
# A quoted Play may be wrapped, so it is known by so many letters of its gist.
_OPENING = 24


class Skipped(NamedTuple):
    message: str
    text: str
    reason: str


class _Last(NamedTuple):
    """The Play that a correction would replace. `line` is its place in `Ledger.lines`, if it is not the record's."""

    play: str
    by: str
    before: Callable[[], Game]
    line: int | None
    stood: bool = True


def bare(game: Game) -> Game:
    """The position alone, on which a Play takes no longer however long the game has been."""
    return evolve(game, text="", turns=())


def finder_for(game: Game) -> Finder:
    """It reads by the game's own rules, house rules included."""
    game, referee = bare(game), referee_for(game.variants, game.edition)
    names = []
    if not game.is_fragment:
        names = [*game.players, *game.describe().get("pieces", ()), *game.addresses]
        names += [name for player in game.players for name in proxies(game, player)]
    return Finder(lru_cache(4096)(game.check), referee.continues, names)


def _opening(line: str) -> str:
    return gist(line.partition("{")[0])[:_OPENING]


def _enveloped(game: Game, posted: datetime | None, by: str) -> Game:
    game = game.posted(posted) if posted else game
    return game.direct(f"@by {by}") if by else game


def _refused(game: Game, play: str, outcome: Outcome, message: str, hint: str = "") -> Verdict:
    number = game.check(play, explain=False).number
    return Verdict(outcome, player_of(game, play), problems=(Problem(message, hint),), number=number, text=play)


class Ledger:
    """`game` is the position as far as the Plays have stood, and `lines` is what has been added to the record.

    One that `keeps_faults` adds a Play that is not legal, and after it whatever is sent. One that `needs_hours` takes
    no Timeout whose hours cannot be checked. `news` has the Verdict on each Play and directive that stood, in order.
    """

    def __init__(self, start: Game, finder: Finder, *, keeps_faults: bool = False, needs_hours: bool = False) -> None:
        self.start, self.finder, self.keeps_faults, self.needs_hours = start, finder, keeps_faults, needs_hours
        self.game, self.text = bare(start), start.record()
        self.contents = contents(self.text, finder.continues)
        self.lines: list[str] = []
        self.posted: list[Verdict] = []
        self.news: list[Verdict] = []
        self.unmoved: list[Skipped] = []
        self.refused: list[Verdict] = []
        self.replaced: list[str] = []
        self.skipped: list[Skipped] = []
        self.plays = self.faults = 0
        self.history = [gist(turn.text) for turn in start.turns]
        self.said: set[str] = set()
        self.openings: set[str] = set()
        self.remember(text for turn in start.turns for text in (turn.text, turn.reading))
        self.remember(self.contents.corrected)
        self.last: _Last | None = None
        if self.contents.is_open and start.turns:
            kept = self.contents.plays[-1]
            self.last = _Last(kept.play.text, kept.by, lambda: self._before_last, None)

    @cached_property
    def _before_last(self) -> Game:
        return bare(self.start.at_turn(self.start.turns[-1].number - 1))

    def record(self) -> str:
        found = re.search(r"\r\n|\r|\n", self.text)
        gap = "\n" if self.lines and self.text and not self.text.endswith(("\r", "\n")) else ""
        return self.text + (gap + "".join(self.lines)).replace("\n", found[0] if found else "\n")

    def remember(self, plays: Iterable[str]) -> None:
        for key in map(gist, plays):
            self.said.add(key)
            self.openings.add(key[:_OPENING])

    def skip(self, mail: Mail, text: str, reason: str) -> None:
        self.skipped.append(Skipped(mail.label, fold_space(text[:200]), reason))

    def add(
        self,
        mail: Mail,
        found: list[Posting],
        posted: datetime | None,
        parent: Mail | None = None,
        opened: datetime | None = None,
    ) -> None:
        """Take what is new of the Postings `found` in a message. `parent` is the message that it answers.

        Voting on its proposals is timed from `opened`, if that is given.
        """
        for posting in found:
            if posting.skipped and not posting.motion:
                self.skip(mail, posting.text, posting.skipped)
        plays = [posting for posting in found if not posting.skipped]
        stopped, made = False, set[str]()
        reasons = iter(self._doubts(mail, plays, parent))
        for posting in found:
            if posting.motion:
                self._move(mail, posting.text, posting.motion, posted, opened)
            if posting.skipped:
                continue
            reason = next(reasons)
            if stopped and not reason:
                reason = "a Play above it was refused"
            if reason:
                self.skip(mail, posting.text, reason)
            else:
                stopped = not self._play(mail, posting, posted, made, is_alone=len(plays) == 1)
        self.remember(posting.text for posting in plays)
        # A new Play may have been written under a quotation that has no margin, and so have been taken for part of it.
        for line in dict.fromkeys(self.finder.quotations(mail.older)):
            is_new = (opening := _opening(line)) not in self.openings
            self.openings.add(opening)
            if (is_new and ("[" in line or self.finder.can_read(line))) or (
                not made and self.game.check(line, explain=False)
            ):
                self.skip(mail, line, QUOTED)

    def _move(self, mail: Mail, text: str, motion: Motion, posted: datetime | None, opened: datetime | None) -> None:
        player, forbidden = mover(self.game, mail, motion)
        if reason := motion.doubt or forbidden:
            self.skip(mail, text, reason)
            # Talk of a vote is not worth a reply to a stranger, or while there is nothing to vote on.
            if motion.head or text.startswith("@") or (player and self._is_voting()):
                self.unmoved.append(self.skipped[-1])
            return
        moment = opened if opened and motion.is_proposal else posted
        try:
            self._direct(motion.directive(player), moment)
        except Refusal as refusal:
            self.refused.append(refused(refusal, fold_space(text)))
            return
        if posted and moment != posted:
            # The mail that follows is not to seem older than the record.
            self.game = self.game.direct(f"@last-posted {write_moment(posted)}")
            self.lines.append(self.game.record())
            self.game = bare(self.game)

    def _is_voting(self) -> bool:
        return any(each["status"] == "open" for each in self.game.describe().get("proposals", {}).values())

    def _direct(self, directive: str, posted: datetime | None) -> None:
        """Add a directive, after which no Play can be corrected. Raises `Refusal` if it does not stand."""
        before = evolve(self.game, text=self.record()) if is_buzzing(directive) else self.game
        after, verdict = judged(_enveloped(before, posted, ""), directive)
        self.lines.append(plain_line_ends(after.record().removeprefix(before.record())).lstrip("\n"))
        self.news.append(verdict)
        self.game, self.last = bare(after), None

    def _doubts(self, mail: Mail, plays: list[Posting], parent: Mail | None) -> list[str]:
        """For each Play, why it is not to be taken for the writer's new one, if it is not."""
        gists, authors = [gist(play.text) for play in plays], [player_key(play.author) for play in plays]
        senders = writers(self.game, mail) if plays else []
        owners = {play.author: player_of(self.game, play.text) for play in plays}
        has_own = any(owner in senders for owner in owners.values())
        fresh = {author for author, key in zip(authors, gists, strict=True) if key not in self.said}
        # People paste the Turns so far above their own.
        run = next((index for index, play in enumerate(plays) if index and not play.is_joined), len(plays))
        counts = (n for n in range(min(run - 1, len(self.history)), 0, -1) if self.history[-n:] == gists[:n])
        pasted = next(counts, 0)
        reasons = [_REPEAT] * pasted
        for index in range(pasted, len(plays)):
            play, key, owner = plays[index], gists[index], owners[plays[index].author]
            is_anothers = self._is_anothers(play.text, senders)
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
                reasons.append(IN_DOUBT if not pasted and self._is_lifted(key, mail, parent) else "")
            elif "" in reasons:
                follows = play.is_joined and not reasons[-1] and [key] != self.history[-1:]
                reasons.append("" if follows else IN_DOUBT)
            else:
                is_below = index == len(plays) - 1 and parent and gists.count(key) > self._held(parent)[key[:_OPENING]]
                reasons.append("" if is_below and index else IN_DOUBT)
        return reasons

    def _is_anothers(self, play: str, senders: list[str]) -> bool:
        """Whether the sender is a Player who has no call to write this Play."""
        if not senders or senders[0] not in self.game.players or is_timeout(play):
            return False
        owner = player_of(self.game, play)
        return owner not in senders and not proxies(self.game, owner)

    def _held(self, mail: Mail) -> Counter[str]:
        lines = self.finder.quotations(f"{mail.own or ''}\n{mail.older}")
        return Counter(map(_opening, lines))

    def _is_lifted(self, key: str, mail: Mail, parent: Mail | None) -> bool:
        """Whether this Play began the message that is answered, of which no quotation has been found."""
        first = next(self.finder.quotations(parent.own or ""), "") if parent else ""
        return not mail.older.strip() and gist(first.partition("{")[0]) == key

    def _play(self, mail: Mail, posting: Posting, posted: datetime | None, made: set[str], is_alone: bool) -> bool:
        """False if the rest of the message is not to be tried. `made` has the authors of its Plays so far."""
        play, author = posting.text, player_key(posting.author)
        by, forbidden = authority(self.game, mail, play)
        stamped = _enveloped(self.game, posted, by)
        verdict = stamped.check(play)
        is_prose = verdict.outcome is Outcome.UNREADABLE and not has_notation(play)
        if is_prose and self._is_anothers(play, writers(self.game, mail)):
            self.skip(mail, play, "it was taken for a remark to that Player")
            return True
        if forbidden:
            verdict = _refused(self.game, play, Outcome.REFEREE, forbidden, "The Speaker can add an @address.")
        elif verdict and self.needs_hours and is_timeout(play) and stamped.posted(_LONG_AGO).check(play):
            message = "The last Play has no posting time, so the hours before a Timeout cannot be checked."
            verdict = _refused(self.game, play, Outcome.REFEREE, message, "The Speaker may post it.")
        if verdict and not self.faults:
            made.add(author)
            self._write(play, posted, by, self.game, stamped.play(play))
            return True
        is_echo = gist(play) in self.said and not is_alone and not self.faults
        if is_echo or ([gist(play)] == self.history[-1:] and not forbidden):
            self.skip(mail, play, _REPEAT)
            return True
        if author in made:
            self.skip(mail, play, "it is a second Play by one Player in one message")
            return True
        made.add(author)
        if (instead := self._correct(mail, play, posted)) is not None:
            if instead:
                return True
            verdict = instead
        if gist(play) in self.said and self.keeps_faults and not self.faults:
            self.skip(mail, play, _REPEAT)
            return True
        if self.keeps_faults and not forbidden:
            self._write(play, posted, by, self.game, None)
            return True
        self.refused.append(verdict)
        return False

    def _correct(self, mail: Mail, play: str, posted: datetime | None) -> Verdict | None:
        """The Verdict on a Play in the last one's place, which it takes if it is legal. None if it is no correction."""
        last = self.last
        if not last or self.game.is_over or (last.stood and is_timeout(last.play)) or is_timeout(play):
            return None
        if not self._is_same_player(last, play):
            return None
        before = last.before()
        by, forbidden = authority(before, mail, play)
        if forbidden or (last.by and name_key(by) != name_key(last.by)):
            return None
        stamped = _enveloped(before, posted, by)
        if not (verdict := stamped.check(play)):
            return verdict
        if last.line is None:
            self.text = with_struck(self.text, self.contents.plays[-1])
        else:
            self.lines[last.line] = struck(self.lines[last.line])
            self.plays -= 1
        self.faults = 0
        self.history.pop()
        self.replaced.append(last.play)
        self.skip(mail, last.play, "this message corrects it, and it is now a comment")
        self._write(play, posted, by, before, stamped.play(play))
        return verdict

    def _is_same_player(self, last: _Last, play: str) -> bool:
        """A Play that could not be read may have had its slip in the name."""
        was, now = player_of(self.game, last.play), player_of(self.game, play)
        if was == now or last.stood or was in self.game.players:
            return was == now
        from rapidfuzz import fuzz

        return fuzz.ratio(player_key(author_of(last.play)), player_key(author_of(play))) >= 80

    def _write(self, play: str, posted: datetime | None, by: str, before: Game, after: Game | None) -> None:
        envelope = [f"@posted {write_moment(posted)}"] if posted else []
        envelope += [f"@by {by}"] * bool(by)
        self.last = None if self.faults else _Last(play, by, lambda: before, len(self.lines), bool(after))
        self.lines.append("".join(f"{line}\n" for line in (*envelope, play)))
        self.history.append(gist(play))
        self.plays += 1
        if after:
            self.posted.append(after.turns[-1])
            self.news.append(after.turns[-1])
            self.game = bare(after)
        else:
            self.faults += 1
