"""`@ruleset`: a file of house rules, and the hash that ties a record to what the file said."""

import re
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import evolve

from nomic.engine.amending import amendments_in
from nomic.model.names import plain_marks
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import Entry, Record, directive_entry
from nomic.referees import referee_for
from nomic.storage.files import read_beside

if TYPE_CHECKING:
    from nomic.records.game_so_far import GameSoFar


class Named(NamedTuple):
    """What follows `@ruleset`. The hash is empty if the record gives none."""

    file: str
    hash: str

    @staticmethod
    def of(value: str) -> "Named":
        found = re.fullmatch(r"(?is)(.+?)(?: sha256:([0-9a-f]{16}))?", value)
        return Named(found[1].strip('"'), (found[2] or "").lower()) if found else Named("", "")


def _hash(amendments: list[tuple[str, str]]) -> str:
    """It is of what the file says, so comments, line ends and the encoding may change."""
    text = "".join(f"{key} = {value}\n" for key, value in amendments)
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _placed(refusal: Refusal, where: str) -> Refusal:
    problems = (evolve(problem, message=f"In {where}: {problem.message}", span=None) for problem in refusal.problems)
    return Refusal(refusal.outcome, *problems)


def _amendments(folder: Path | None, file: str) -> list[tuple[str, str]]:
    text = read_beside(folder, file)
    try:
        return amendments_in(text)
    except Refusal as refusal:
        raise _placed(refusal, file) from None


def under_house_rules(so_far: "GameSoFar", value: str) -> Any:
    """The state after `@ruleset`."""
    named, state = Named.of(value), so_far.state
    amendments = _amendments(so_far.folder, named.file)
    if named.hash and named.hash != _hash(amendments):
        hint = (
            "Put the file back as it was, and make new changes with @amend or in another file. "
            f"To have it change the Turns already played, write sha256:{_hash(amendments)} on this line."
        )
        raise unreadable(f"{named.file} has changed since this game took its rules from it.", hint)
    for key, figure in amendments:
        referee = referee_for(so_far.variants, so_far.edition, state)
        try:
            if key in ("enact", "adopt"):
                state = referee.direct(state, directive_entry(f"{key} {figure}"), so_far.envelope)
            else:
                state = referee.amend(state, key, plain_marks(figure))
        except Refusal as refusal:
            raise _placed(refusal, f"{named.file}, at {key}") from None
    return state


def files_named(text: str) -> list[Entry]:
    """The `@ruleset` lines of a record."""
    if not re.search(r"(?i)@\s*ruleset", text):
        return []
    return [entry for entry in Record(text).entries() if entry.name == "ruleset"]


def with_hashes(text: str, folder: Path | None) -> str:
    """The record, with a hash on each `@ruleset` that has none."""
    entries = [entry for entry in files_named(text) if not Named.of(entry.value).hash]
    lines = re.findall(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+", text) if entries else [text]
    for entry in entries:
        hashed = f"{entry.value} sha256:{_hash(_amendments(folder, Named.of(entry.value).file))}"
        before, value, after = lines[entry.line - 1].partition("@")[2].partition(entry.value)
        if value:
            lines[entry.line - 1] = f"{lines[entry.line - 1].partition('@')[0]}@{before}{hashed}{after}"
    return "".join(lines)
