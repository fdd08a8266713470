"""What commands share in taking a record or a Play from the user."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

import nomic
from nomic.cli import output
from nomic.cli.progress import progress_bar
from nomic.game.record_file import record_at
from nomic.model import limits
from nomic.model.names import counted
from nomic.model.verdict import unreadable
from nomic.notation.dates import read_moment
from nomic.notation.margins import plain_line_ends
from nomic.records.gsd import HEADING, is_document
from nomic.speaker.news import what_next
from nomic.speaker.stamps import Sent, enveloped, now
from nomic.speaker.writers import Writer, speaker_for
from nomic.storage.files import as_text, decode, read_bytes
from nomic.views.data import answer_data
from nomic.views.verdicts import verdict_lines

# These tell mail from a record or a Play, without the cost of importing the reader of mail.
_HEADER = r"(?:From|To|Date|Subject|Message-ID|Received|Content-Type|Content-Transfer-Encoding):.*+\n"
_OTHER_HEADERS = r"(?:(?:From |[!-9;-~]++:|[ \t]).*+\n)*?"
_MESSAGE = re.compile(rf"(?i)\s*+(?![@#])(?:{_OTHER_HEADERS}{_HEADER}){{2}}")
_PIPED_DOCUMENT = re.compile(rf"(?m)^ ?\|[ |>]*+{HEADING}")


def _standard_input(most: int) -> bytes:
    """One byte over the limit is enough for it to be refused."""
    return sys.stdin.buffer.read(most + 1) if sys.stdin else b""


def _is_message(data: bytes) -> bool:
    start = (as_text(data) or "")[: 1 << 15]
    return bool(_MESSAGE.match("\n".join(plain_line_ends(start).split("\n")[:300])))


class GivenPlay(NamedTuple):
    """A Play or, if it came `in_message`, the writer's own words, in which the game's rules will find it."""

    words: str
    in_message: bool = False
    # The whole message, if it has headers.
    mail: bytes = b""

    def writer(self, game: nomic.Game) -> Writer | None:
        """Who wrote the message, if it says. The Speaker is passing it on."""
        if not self.mail:
            return None
        from nomic.mail.intake import writer_of
        from nomic.mail.messages import read_message

        mail = read_message(self.mail, "The input")
        if mail.is_automatic:
            raise unreadable("This message was written by a program, so it holds nobody's Play.")
        return writer_of(mail, game, is_passed_on=True)

    def text(self, game: nomic.Game | None, variants: Sequence[str] = ()) -> str:
        if not self.in_message:
            return self.words
        from nomic.mail.pasted import play_among

        return play_among(self.words, game, variants)


def given_play(words: Sequence[str]) -> GivenPlay:
    """The Play in the arguments or, for `-`, on standard input."""
    if list(words) != ["-"]:
        return GivenPlay(" ".join(words))
    data = _standard_input(limits.MAIL_BYTES)
    if len(data) > limits.MAIL_BYTES:
        return GivenPlay("x" * (limits.PLAY_BYTES + 1))
    if _is_message(data) or len(decode(data, "The input").text.strip().splitlines()) > 1:
        from nomic.mail.pasted import own_words

        if own := own_words(data):
            return GivenPlay(own, in_message=True, mail=data if _is_message(data) else b"")
    return GivenPlay(decode(data, "The input").text)


def _record_text(data: bytes, name: str) -> str:
    """A record as it is. A GSD may be in a message, with or without its headers."""
    if not _is_message(data):
        text = decode(data, name).text
        if not is_document(text) and not (HEADING in text and text[0] not in "@#" and _PIPED_DOCUMENT.search(text)):
            return text
    from nomic.mail.pasted import document_in

    return document_in(data, name)


def replay_file(file: str, keep_going: bool = False) -> nomic.Replay:
    """Replay a record, or standard input for `-`."""
    path = record_at(Path(file))
    data = _standard_input(limits.RECORD_BYTES) if file == "-" else read_bytes(path)
    if len(data) > limits.RECORD_BYTES:
        text = "x" * len(data)
    else:
        text = _record_text(data, "The input" if file == "-" else file)
    with progress_bar("Replaying") as report:
        folder = None if file == "-" else path.absolute().parent
        return nomic.replay(text, folder, keep_going=keep_going, progress=report)


def state_of(game: nomic.Game | None) -> dict[str, Any] | None:
    return None if game is None or game.is_fragment else game.describe()


def sound_game(result: nomic.Replay, file: str, as_json: bool) -> nomic.Game:
    """The game, if its whole main line stands. Otherwise say why not, and leave."""
    if result.main_verdict and result.game:
        return result.game
    if as_json:
        output.print_json(
            answer_data(result.main_verdict, result.game.turns if result.game else (), state_of(result.game))
        )
    else:
        output.print_lines(verdict_lines(result.main_verdict, file))
    output.leave(result.main_verdict)


turn_option = click.option("--turn", type=int, metavar="N", help="As the game stood after Turn N.")


def open_game(file: str, as_json: bool = False, turn: int | None = None) -> nomic.Game:
    """With `turn`, the game as it stood after that Turn, which a fault later in the record does not spoil."""
    result = replay_file(file)
    if turn is None:
        return sound_game(result, file, as_json)
    earlier = result.game if turn < result.main_verdict.number else None
    return (earlier or sound_game(result, file, as_json)).at_turn(turn)


def sent_at(posted: str | None) -> Sent | None:
    """The Speaker's word on when something was sent."""
    return Sent(read_moment(posted), is_sure=True) if posted else None


def stamped(game: nomic.Game, posted: str | None, by: str | None) -> nomic.Game:
    """The game, with the envelope that the Speaker's next Play would have."""
    return enveloped(game, speaker_for(by), by or "", sent_at(posted), now())


def summary(result: nomic.Replay) -> str:
    game = result.game
    if not game:
        return "Nothing was replayed."
    faults = sum(not ruling for ruling in result.rulings)
    turns = counted(sum(map(bool, game.turns)), "Turn")
    aside = len(result.refusals) - faults
    refused = f"{faults} refused, and {aside} in side lines" if aside else f"{faults} refused"
    if game.is_fragment:
        return f"A fragment: {turns} well-formed, {refused}. The position was not checked."
    return f"{turns} legal, {refused}. {what_next(game)}".strip()


def map_beside(map: str, folder: Path) -> str:
    """What a record in this folder calls the Map that was given as `--map`."""
    if map.lower().endswith(".toml") and Path(map).is_file():
        path = Path(map).resolve()
        if not path.is_relative_to(folder.resolve()):
            raise unreadable(f"{map} is not beside or below the record.", f"Copy it into {folder}.")
        return path.relative_to(folder.resolve()).as_posix()
    return map
