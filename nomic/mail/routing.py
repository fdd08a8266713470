"""Which of a Lounge's games a message is for."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

from nomic.lounge.summaries import GameSummary
from nomic.mail.mail import Mail
from nomic.mail.replies import game_number, subject_tag
from nomic.model.verdict import Refusal
from nomic.storage.files import read_bytes


def name_of(file: str) -> str:
    return file.removesuffix(".mn")


def files_called(name: str, games: Mapping[str, GameSummary]) -> list[str]:
    return [file for file in games if name_of(name.casefold()) == name_of(file).casefold()]


def running_for(names: Collection[str], games: Mapping[str, GameSummary]) -> list[str]:
    return [file for file, game in games.items() if not game.is_over and any(name in game.players for name in names)]


def named_by(mail: Mail, names: Collection[str], games: Mapping[str, GameSummary]) -> list[str]:
    """The games that a message answers, or names in its Subject. More than one is a doubt."""
    subject = mail.subject[:300].casefold()
    if tagged := [file for file in games if subject_tag(file).casefold() in subject]:
        return tagged
    # The robot's own words name no game, but a name may have been put after its question.
    subject = re.sub(r"auto:[^?]*", " ", subject)
    spoken = [file for file, game in games.items() if _has(subject, name_of(file)) or _has(subject, game.title)]
    own = running_for(names, games)
    spoken = [file for file in spoken if file in own] or spoken
    return list(dict.fromkeys([*_answered(mail, games), *spoken]))


def likely_for(names: Collection[str], games: Mapping[str, GameSummary]) -> list[str]:
    """The games in which the writer is to play, or else those in which they are waiting."""
    running = running_for(names, games)
    return [file for file in running if games[file].to_play in (*names, None)] or running


def marked_with(mail: Mail, folder: Path, files: Collection[str]) -> str:
    """The game that has had this message already, if one has. Taking it may have changed whose Turn it is."""
    mark = f"\n@message {mail.mark}".encode()
    for file in files:
        # A game whose file is gone must not hold up the mail of the others.
        with suppress(Refusal):
            if mark in read_bytes(folder / file):
                return file
    return ""


def _has(subject: str, name: str) -> bool:
    return bool(name and re.search(rf"(?<![\w-]){re.escape(name.casefold())}(?![\w-])", subject))


def _answered(mail: Mail, games: Mapping[str, GameSummary]) -> list[str]:
    last = mail.parents[-1] if mail.parents else ""
    return [file for file in games if game_number(file) in last]
