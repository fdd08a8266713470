"""Rule 0.10.b: bring one game up to date with its Lounge.

Each Notice goes into the record together with a `@lounge-game` line that counts it, so it can be given only once.
"""

from contextlib import suppress
from datetime import datetime

from nomic.assembly.proposals import Assembly
from nomic.lounge.digest import Digest
from nomic.lounge.folder import Mark, mark_in
from nomic.lounge.summaries import fault_of_mark, people_of
from nomic.model.lounge import Notice
from nomic.model.names import quoted
from nomic.model.state import State
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import directive_entry
from nomic.speaker.door import Door


def catch_up(door: Door, file: str, digest: Digest) -> list[str]:
    """Gives what the Speaker should be told. A game that is over, or has a fault, is left as it is."""
    if door.fault is not None or door.position.is_fragment or door.position.is_over:
        return []
    if not (mark := mark_in(door.record.text())):
        return []
    fault = fault_of_mark(file, mark, digest)
    said = [f"{file}: {fault}"] if fault else []
    if fault_of_mark(mark.file, mark, digest):
        return said
    had = len(digest.notices) if mark.had is None else mark.had
    for count, notice in enumerate(digest.notices[had:], had + 1):
        if notice.member and notice.member not in people_of(door.position, door.position.players):
            continue
        next_mark = Mark(mark.file, count, digest.of_first(count))
        try:
            _give(door, next_mark, notice, digest.notices[: count - 1])
            mark = next_mark
        except Refusal as refusal:
            if notice.is_change:
                said.append(f"{file} goes on without {quoted(notice.text)}. {refusal.problems[0].message}")
    if mark.had != len(digest.notices):
        mark = Mark(mark.file, len(digest.notices), digest.of_first(len(digest.notices)))
        door.record.add_directive(door.position.direct(str(mark)), is_bookkeeping=True)
    _copy_members(door, mark, digest)
    return said


def _give(door: Door, mark: Mark, notice: Notice, earlier: tuple[Notice, ...]) -> None:
    _check_number_is_free(door, notice, earlier)
    # An absence or a pause runs from when it was given. A Turn that changes hands starts now.
    moment = notice.posted if directive_entry(notice.text).declared.is_timed else None
    if notice.member and not moment:
        moment = door.now
    _add(door, mark, notice.text, moment)


def _add(door: Door, mark: Mark, directive: str, moment: datetime | None = None) -> None:
    """`gives` tells an undo that what follows was the Lounge's doing."""
    game = door.position.direct(f"{mark} gives")
    game = game.posted(moment) if moment else game
    door.record.add_directive(game.judge_directive(directive, is_new=True)[0])


def _check_number_is_free(door: Door, notice: Notice, earlier: tuple[Notice, ...]) -> None:
    """A rule of the Lounge's does not take the place of one that the game made for itself."""
    word, number, *_ = *notice.text.split(maxsplit=2), ""
    state = door.position.state
    if word == "@enact" and isinstance(state, State) and number in state.rules._written:
        is_a_variants = number in door.position.so_far.referee.start().rules._written
        if not is_a_variants and not any(each.text.startswith(f"@enact {number} ") for each in earlier):
            raise unreadable(f"It has a rule {number} of its own.")


def _copy_members(door: Door, mark: Mark, digest: Digest) -> None:
    """The Players' addresses, and their Kudos if a rule asks about those."""
    players, known = people_of(door.position, door.position.players), door.position.addresses
    for name in players:
        for address in digest.addresses.get(name, ()):
            if address not in known.get(name, ()):
                with suppress(Refusal):
                    door.record.add_directive(door.position.direct(f"@address {name} {address}"), is_bookkeeping=True)
    state = door.position.state
    if isinstance(state, State) and any("Kudos" in rule.text for rule in state.rules._written.values()):
        for name in players:
            if name in digest.kudos and digest.kudos[name] != state.get(Assembly).kudos_of(name):
                _add(door, mark, f"@set kudos {digest.kudos[name]} for {name}")
