"""Put the Game State Document together: the game's own sections, the Turns so far, and the Position."""

from collections.abc import Iterator, Sequence

from nomic.model.clock import write_moment
from nomic.model.names import listed
from nomic.model.section import Section
from nomic.model.verdict import Verdict
from nomic.records.so_far import GameSoFar

HEADING = "GAME STATE DOCUMENT"
TURNS = "Turns"
POSITION = "Position"
END = "End of the Game State Document."


def document(so_far: GameSoFar, turns: Sequence[Verdict], with_position: bool = True) -> list[Section]:
    referee = so_far.referee
    names = [heading.name for heading in referee.rules.headings if heading.id in so_far.variants]
    about = [f"Game: {so_far.title}"] * bool(so_far.title)
    about += [f"Rules: {listed(names, most=99) or referee.rules.headings[0].name}", f"Turns played: {so_far.played}"]
    sections = [
        Section(HEADING, [(line,) for line in about]),
        *referee.sections(so_far.state),
        Section(TURNS, [(line,) for verdict in turns for line in _turn_lines(so_far, verdict)]),
    ]
    if with_position:
        sections += [Section(POSITION, [(line,) for line in position(so_far)]), Section("", [(END,)])]
    return [section for section in sections if section.rows]


def _turn_lines(so_far: GameSoFar, verdict: Verdict) -> Iterator[str]:
    mark = " {allowed}" if verdict.allowed else ""
    yield (
        f"{verdict.number}. {verdict.reading}{mark}" if verdict else f"{verdict.number}. {{{verdict.outcome}: skipped}}"
    )
    yield from (f"    {line}" for line in so_far.referee.annotate(verdict))


def position(so_far: GameSoFar) -> list[str]:
    """A record that starts where this game stands."""
    envelope = so_far.envelope
    return [
        f"@edition {so_far.edition}",
        *[f"@game {so_far.title}"] * bool(so_far.title),
        *[f"@variants {', '.join(so_far.variants)}"] * bool(so_far.variants),
        *so_far.referee.position(so_far.state),
        f"@turns {so_far.played}",
        *([f"@last-posted {write_moment(so_far.last_posted)}"] if so_far.last_posted else []),
        *([f"@posted {write_moment(envelope.posted)}"] if envelope.posted else []),
        *[f"@by {envelope.by}"] * bool(envelope.by),
        *["@allow"] * envelope.allowed,
    ]
