"""What commands share in taking a record or a Play from the user."""

import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import nomic
from nomic.cli import output
from nomic.cli.progress import progress_bar
from nomic.model import limits
from nomic.model.names import counted, listed
from nomic.storage.files import decode, read_file
from nomic.views.data import answer_data
from nomic.views.verdicts import verdict_lines


def read_input(most: int) -> str:
    """Standard input, in whatever encoding. One byte over the limit is enough for it to be refused."""
    data = sys.stdin.buffer.read(most + 1) if sys.stdin else b""
    return "x" * (most + 1) if len(data) > most else decode(data, "The input").text


def play_text(words: Sequence[str]) -> str:
    return read_input(2 * limits.PLAY_BYTES) if list(words) == ["-"] else " ".join(words)


def replay_file(file: str, keep_going: bool = False) -> nomic.Replay:
    """Replay a record, or standard input for `-`."""
    text = read_input(limits.RECORD_BYTES) if file == "-" else read_file(Path(file)).text
    with progress_bar("Replaying") as report:
        folder = None if file == "-" else Path(file).absolute().parent
        return nomic.replay(text, folder, keep_going=keep_going, progress=report)


def state_of(game: nomic.Game | None) -> dict[str, Any] | None:
    return None if game is None or game.is_fragment else game.describe()


def what_next(game: nomic.Game) -> str:
    if game.is_over:
        return f"Won by {listed(game.winners)}." if game.winners else "The game is over."
    return f"{game.to_play} is to play." if game.to_play else ""


def sound_game(result: nomic.Replay, file: str, as_json: bool) -> nomic.Game:
    """The game, if its whole record stands. Otherwise say why not, and leave."""
    if result.verdict and result.game:
        return result.game
    if as_json:
        output.print_json(answer_data(result.verdict, result.game.turns if result.game else (), state_of(result.game)))
    else:
        output.print_lines(verdict_lines(result.verdict, file))
    output.leave(result.verdict)


def open_game(file: str, as_json: bool = False) -> nomic.Game:
    return sound_game(replay_file(file), file, as_json)


def stamped(game: nomic.Game, posted: str | None, by: str | None) -> nomic.Game:
    """The game, with what is known of how the next Play was sent."""
    if posted:
        game = game.direct(f"@posted {posted}")
    elif game.needs_posting_time():
        game = game.posted(datetime.now(UTC).replace(microsecond=0))
    return game.direct(f"@by {by}") if by else game


def summary(result: nomic.Replay) -> str:
    game = result.game
    if not game:
        return "Nothing was replayed."
    faults = sum(not ruling for ruling in result.rulings)
    turns = counted(sum(map(bool, game.turns)), "Turn")
    if game.is_fragment:
        return f"A fragment: {turns} well-formed, {faults} refused. The position was not checked."
    return f"{turns} legal, {faults} refused. {what_next(game)}".strip()
