"""Turn messages into a record: each Play once, in the order sent, with its `@posted` time."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import NamedTuple

import nomic
from nomic.discovery.installed import variant_ids
from nomic.engine.editions import LATEST_EDITION
from nomic.mail.finding import Posting, postings
from nomic.mail.messages import Mail
from nomic.model.clock import write_moment
from nomic.model.names import fold_space, name_key
from nomic.model.verdict import Outcome, Refusal, unreadable
from nomic.notation.margins import plain_line_ends
from nomic.notation.records import laid_out
from nomic.records.so_far import check_size
from nomic.referees import referee_for

_HOME = re.compile(r"(?i)\[\s*home\s*:")
_NOTATION = re.compile(r"[\[{]|\([A-Za-z]{2}\)")


class Skipped(NamedTuple):
    message: str
    text: str
    reason: str


class Imported(NamedTuple):
    record: str
    plays: int
    skipped: list[Skipped]


def import_mail(mail: Iterable[Mail], start: nomic.Game | None = None, variants: Sequence[str] = ()) -> Imported:
    """`start` is the game that the mail continues. Without one, the Players are those who post Actions."""
    return _Importer(start, start.variants if start else variant_ids(variants)).run(_in_order(list(mail)))


def _in_order(mail: list[Mail]) -> list[Mail]:
    """By date. A message with none stays after the one before it."""
    dates, last = [], datetime.min.replace(tzinfo=UTC)
    for message in mail:
        dates.append(last := message.sent or last)
    return [message for _, _, message in sorted(zip(dates, range(len(mail)), mail, strict=True))]


def _gist(play: str) -> str:
    return name_key(re.sub(r"\{[^{}]*\}", "", play).replace("+", "up"))


def _player_key(author: str) -> str:
    """A name's key, without a Piece's number or a label in brackets."""
    return name_key(re.sub(r"\s*(?:-\s*[0-9]+|\(.*\))$", "", author))


class _Importer:
    def __init__(self, start: nomic.Game | None, variants: tuple[str, ...]) -> None:
        self.start, self.variants = start, variants
        self.check = cache(lambda play: nomic.check(play, variants or None))
        self.skipped: list[Skipped] = []
        self.history = [_gist(turn.text) for turn in start.turns] if start else []
        self.lines: list[str] = []
        self.plays = 0

    def run(self, mail: list[Mail]) -> Imported:
        continues = referee_for(self.variants).continues
        found = [(message, list(postings(message.text or "", self.check, continues))) for message in mail]
        everything = [posting for _, each in found for posting in each if not posting.skipped]
        names = self._names(everything)
        header = self._header(everything)
        game: nomic.Game | None = None
        with suppress(Refusal):
            game = self.start or nomic.loads(header)
        seen: set[str] = set()
        for message, each in found:
            if message.id in seen:
                self.skipped.append(Skipped(message.label, "", "it is a second copy of a message"))
            elif self.start and self.start.last_posted and message.sent and message.sent < self.start.last_posted:
                self.skipped.append(Skipped(message.label, "", "it is older than the record's last Play"))
            else:
                game = self._take(message, list(self._plays(message, each, names)), game)
            seen |= {message.id} - {""}
        if not self.plays and not self.start:
            raise unreadable(
                "No Plays were found in this mail.", "Name the Players with --player, or the Variants with --variant."
            )
        return Imported(header + "".join(f"{line}\n" for line in self.lines), self.plays, self.skipped)

    def _holds_action(self, text: str) -> bool:
        if _HOME.search(text):
            return True
        actions = re.findall(r"\[[^\[\]{}]*\]", text)[:5]
        return any(self.check(f"A : Pass {action}").outcome is not Outcome.UNREADABLE for action in actions)

    def _names(self, everything: list[Posting]) -> set[str]:
        state = self.start.describe() if self.start else {}
        names = {*state.get("players", ()), *state.get("pieces", ())}
        names |= {posting.author for posting in everything if self._holds_action(posting.text)}
        names = names or {posting.author for posting in everything if self.check(posting.text)}
        return set(map(_player_key, (*names, "Drone")))

    def _header(self, everything: list[Posting]) -> str:
        if self.start:
            return plain_line_ends(self.start.record()).rstrip("\n") + "\n\n"
        firsts = [self.check(p.text).player for p in everything if _HOME.search(p.text)]
        order: dict[str, str] = {}
        for name in filter(None, firsts):
            order.setdefault(name_key(name), name)
        lines = [f"@edition {LATEST_EDITION}", *[f"@variants {', '.join(self.variants)}"] * bool(self.variants)]
        # Someone whose first Play could not be read is left for the record to imply.
        lines += [f"@players {', '.join(order.values())}"] * bool(order and all(firsts))
        return "\n".join(lines) + "\n\n"

    def _is_play(self, posting: Posting, names: set[str]) -> bool:
        from rapidfuzz import fuzz

        author = _player_key(posting.author)
        return any(fuzz.ratio(author, name) >= 80 for name in names) or self._holds_action(posting.text)

    def _is_chat(self, posting: Posting) -> bool:
        """`Garden: nice move!` has a Player's name, but nothing like a Move."""
        verdict = self.check(posting.text)
        if verdict.outcome is not Outcome.UNREADABLE or _NOTATION.search(posting.text):
            return False
        return verdict.problems[0].message.startswith("No Station") and not verdict.problems[0].hint

    def _plays(self, message: Mail, found: list[Posting], names: set[str]) -> Iterator[str]:
        said, taken = len(self.skipped), False
        for posting in found:
            reason = posting.skipped
            if ":" in posting.text and posting.text[0] not in "@[{" and not self._is_play(posting, names):
                if reason or not (_NOTATION.search(posting.text) or self.check(posting.text)):
                    continue
                reason = "it is not from a known Player, and holds no Action that can be read"
            if not reason and self._is_chat(posting):
                reason = "it starts with a Player's name, but has nothing like a Move"
            if not reason:
                try:
                    check_size(posting.text)
                    yield laid_out(posting.text)
                    taken = True
                    continue
                except Refusal as refusal:
                    reason = refusal.problems[0].message
            self.skipped.append(Skipped(message.label, fold_space(posting.text[:200]), reason))
        if not taken and len(self.skipped) == said:
            reason = "it has no text that can be read" if message.text is None else "it holds no Play"
            self.skipped.append(Skipped(message.label, "", reason))

    def _take(self, message: Mail, plays: list[str], game: nomic.Game | None) -> nomic.Game | None:
        """Add a message's new Plays. `game` is where things stand, or None once something has not been legal."""
        gists = [_gist(play) for play in plays]
        if plays and not message.sent:
            reason = "it cannot be read, so the message has no @posted and keeps its place in the file"
            self.skipped.append(Skipped(message.label, "Date:", reason))
        # People paste the Turns so far above their own.
        pasted = max(
            count for count in range(max(1, len(plays))) if not count or self.history[-count:] == gists[:count]
        )
        stamp = f"@posted {write_moment(message.sent)}" if message.sent else ""
        for index, (play, gist) in enumerate(zip(plays, gists, strict=True)):
            stamped, after = game.direct(stamp) if game and stamp else game, None
            with suppress(Refusal):
                after = stamped.play(play) if stamped and index >= pasted else None
            if index < pasted or (not after and gist in (self.history if game else self.history[-1:])):
                self.skipped.append(Skipped(message.label, fold_space(play[:200]), "it repeats an earlier Play"))
                continue
            self.lines += [stamp, play] if stamp else [play]
            self.history.append(gist)
            self.plays += 1
            game = after
        return game
