"""`@ruleset`: a file of house rules, and the hash that ties a record to what the file said."""

import re
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from nomic.engine.amending import amendments_in
from nomic.model.names import plain_marks
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import Entry, Record, directive_entry
from nomic.records.map_files import city_named, is_bundled
from nomic.records.named_files import Named
from nomic.referees import referee_for
from nomic.storage.files import read_beside

if TYPE_CHECKING:
    from nomic.records.game_so_far import GameSoFar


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
    """The `@ruleset` and `@map` lines of a record that name a file."""
    if not re.search(r"(?i)@\s*(?:ruleset|map)", text):
        return []
    entries = Record(text).entries()
    return [each for each in entries if each.name == "ruleset" or (each.name == "map" and not is_bundled(each.value))]


def with_hashes(text: str, folder: Path | None) -> str:
    """The record, with a hash for each file that it names without one."""
    entries = [entry for entry in files_named(text) if not Named.of(entry.value).hash]
    lines = re.findall(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+", text) if entries else [text]
    for entry in entries:
        file = Named.of(entry.value).file
        hash = city_named(file, folder).hash if entry.name == "map" else _hash(_amendments(folder, file))
        hashed = f"{entry.value} sha256:{hash}"
        before, value, after = lines[entry.line - 1].partition("@")[2].partition(entry.value)
        if value:
            lines[entry.line - 1] = f"{lines[entry.line - 1].partition('@')[0]}@{before}{hashed}{after}"
    return "".join(lines)
